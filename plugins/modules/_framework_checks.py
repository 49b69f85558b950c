# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: _framework_checks
short_description: Run a framework's checks in one or more Pythons
description:
  - Internal. The checks run from a neutral folder, and write nothing.
  - A check that fails is in the result, and does not fail the task.
author: The edgeml.jetson maintainers (!UNKNOWN)
options:
  pythons:
    description: The interpreters to check.
    type: list
    elements: str
    required: true
  script:
    description: The source of the framework's checks.
    type: str
    required: true
  expectations:
    description: What the plan expects. Without them, a Python that lacks the framework has no checks.
    type: dict
  user:
    description: As whom to run the checks. For another than the module's own, the module must run as root.
    type: str
    default: auto
  require_gpu:
    description: Whether a GPU check that cannot run counts as failed.
    type: bool
    default: false
  home:
    description: A framework's folder. A switch that a run left unfinished there counts as a failed check.
    type: path
  commands:
    description: C(edgeml_verify_commands), to run once all else has passed. The action uploads their files.
    type: raw
  ignore:
    description: The causes that only warn.
    type: list
    elements: str
    default: []
extends_documentation_fragment: edgeml.jetson.attributes.read_only
"""

EXAMPLES = "\n# See its uses in the roles.\n"

import json
from pathlib import Path
from typing import Any, Callable, Dict

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.failure import exit_with
from ..module_utils.install import checks, commands, imports, onnxruntime_gpu, users


def check(params: Dict[str, Any], warn: Callable[[str], None]) -> Dict[str, Any]:
    user, expectations = users.account(params["user"]), params["expectations"]
    results = []
    for python in params["pythons"]:
        found = checks.run_checks(python, params["script"], expectations, user, warn)
        if params["require_gpu"]:
            parts = [
                name for kind in ("libraries", "packages") for name in (expectations or {}).get(kind, ())
            ]
            found = checks.with_gpu_required(found, parts)
        environment = Path(python).expanduser().parents[1]
        if expectations is not None and not checks.has_failed(found):
            found += imports.check(environment, user, imports.CAUSE in params["ignore"])
        if expectations is not None and not checks.has_failed(found):
            found += onnxruntime_gpu.check(environment, user, onnxruntime_gpu.CAUSE in params["ignore"])
        if params["commands"] and not checks.has_failed(found):
            found += commands.run(environment, json.loads(params["commands"]), user)
        if params["home"]:
            found += checks.unfinished_switch(Path(params["home"]))
        results += [{"python": python, **each} for each in found]
    return {"checks": results}


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "pythons": {"type": "list", "elements": "str", "required": True},
            "script": {"type": "str", "required": True},
            "expectations": {"type": "dict"},
            "user": {"type": "str", "default": "auto"},
            "require_gpu": {"type": "bool", "default": False},
            "home": {"type": "path"},
            "commands": {"type": "raw", "no_log": True},
            "ignore": {"type": "list", "elements": "str", "default": []},
        },
        supports_check_mode=True,
    )
    exit_with(module, lambda: check(module.params, module.warn))


if __name__ == "__main__":
    main()
