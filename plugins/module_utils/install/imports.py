"""Check that the packages that were asked for import."""

import pwd
from pathlib import Path
from typing import Iterable, List

from .. import process
from . import record, users
from .checks import MOST_OUTPUT, SECONDS
from .schema import COMPANIONS, Check, Record

CAUSE = "import_failed"

_SCRIPT = """
import importlib, sys
for name in sys.argv[1:]:
    importlib.import_module(name)
"""


def check(environment: Path, user: pwd.struct_passwd, only_warns: bool) -> List[Check]:
    """The modules come from the record, so a rollback checks those of the release that it goes to."""
    found = record.load(environment)
    if not (found and found["imports"]):
        return _of_an_earlier_release(found) if found and found["imports"] is None else []

    def run(modules: Iterable[str]) -> process.Result:
        argv = [str(environment / "bin" / "python"), "-BIc", _SCRIPT, *modules]
        with users.acting_as(user):
            return process.run(argv, SECONDS, {"LC_ALL": "C.UTF-8", **users.variables(user)}, cwd="/")

    # Together they load torch once. Alone, none can fail because of one before it.
    for module in () if run(found["imports"]).ok else found["imports"]:
        result = run([module])
        if not result.ok:
            verdict = "not checked" if only_warns else "failed"
            output = result.output.strip()[-MOST_OUTPUT:] or f"Exit status {result.status}"
            return [
                Check(name="imports", result=verdict, cause=CAUSE, message=f"import {module}", output=output)
            ]
    return [{"name": "imports", "result": "passed", "message": ", ".join(found["imports"])}]


def _of_an_earlier_release(found: Record) -> List[Check]:
    """It took these from the index. Nothing is replaced unasked, since that can mean a compile."""
    ours = record.wheels_in(found)
    foreign = [name for name in COMPANIONS if name in found["packages"] and name not in ours]
    if "torch" not in ours or not foreign:
        return []
    message = (
        f"{' and '.join(foreign)} came from pip, and may not work with this torch. "
        f"To get a build that does, set {' and '.join(f'pytorch_{name}' for name in foreign)} to true"
    )
    return [{"name": "imports", "result": "not checked", "message": message}]
