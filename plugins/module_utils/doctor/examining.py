"""Ask each Python what it has, and then each of its packages, in a process of its own, about the GPU.

The script prints `FOUND ` and a JSON object whenever it learns something, so a crash loses only the rest.
"""

import contextlib
import glob
import json
import os
import pwd
import re
import signal
import tempfile
import time
from typing import Any, Dict, Iterator, List, NamedTuple, Optional, Sequence, Tuple, cast

from .. import process
from ..engine import stack
from ..install import checking, onnxruntime_checking, users
from ..install.checks import with_modules
from ..install.output import failure_in
from ..spelling import is_nothing, items
from . import owners, search
from .owners import NotExamined
from .schema import Environment, Finding, Survey

# A Nano takes more than a minute to import TensorFlow and start its GPU.
PACKAGE_SECONDS = 180.0
SURVEY_SECONDS = 20.0
ALL_SECONDS = 15 * 60.0

_MARK = "FOUND "


class Candidate(NamedTuple):
    python: str
    is_system: bool = False
    is_named: bool = False
    user: Optional[pwd.struct_passwd] = None  # whose ~/.local it is to see, if not the owner's


def named_paths(typed: object) -> Sequence[str]:
    """A name may have spaces. So in one string, only a comma or a space before `/` or `~` ends a path."""
    if isinstance(typed, str) and not typed.lstrip().startswith("[") and not is_nothing(typed):
        typed = re.split(r",|\s+(?=[/~])", typed)
    return items(typed, "doctor_pythons")


def candidates(system: Sequence[str], named: Sequence[str], found: Sequence[str]) -> Iterator[Candidate]:
    """Each once. A relative path starts in the home folder."""
    home, seen = os.path.expanduser("~"), set()
    paths = (os.path.normpath(os.path.join(home, os.path.expanduser(each))) for each in named)
    for candidate in (
        *(Candidate(python, is_system=True) for python in system),
        *(Candidate(search.python_in(path) or path, is_named=True) for path in paths),
        *map(Candidate, found),
    ):
        identity = (os.path.realpath(os.path.dirname(candidate.python)), os.path.realpath(candidate.python))
        if identity not in seen:
            seen.add(identity)
            yield candidate
    for user in pwd.getpwall():
        for python in system if user.pw_uid != os.geteuid() else ():
            name = os.path.basename(os.path.realpath(python))
            if glob.glob(f"{glob.escape(user.pw_dir)}/.local/lib/{name}/site-packages/*"):
                yield Candidate(python, is_system=True, user=user)


class Examiner:
    def __init__(self, script: str, system_python: Optional[str], gpus: Sequence[str]) -> None:
        self._script = with_modules([checking, onnxruntime_checking], script)
        self._host = {"system_python": system_python, "gpus": list(gpus)}
        self._deadline = time.monotonic() + ALL_SECONDS

    def examine(self, candidate: Candidate) -> Environment:
        python = candidate.python
        found = Environment(
            python=python if python.isprintable() else ascii(python),
            user=candidate.user.pw_name if candidate.user else "",
            is_system=candidate.is_system,
            is_named=candidate.is_named,
            not_examined="",
            survey=None,
            findings={},
            system_findings={},
        )
        try:
            if not python.isprintable():
                raise NotExamined("Its path has characters that cannot be shown. Rename its folder.")
            user = owners.reachable(candidate.user) if candidate.user else owners.runner_of(python)
            found["user"] = user.pw_name
            survey = found["survey"] = self._survey(python, user)
        except NotExamined as reason:
            found["not_examined"] = str(reason)
            return found
        found["findings"] = {name: self._try(python, user, name) for name in survey["modules"]}
        if found["findings"] or candidate.is_named:
            for name, path in survey["system_modules"].items():
                found["system_findings"][name] = self._try(python, user, name, os.path.dirname(path))
        return found

    def _survey(self, python: str, user: pwd.struct_passwd) -> Survey:
        said, rest = self._ask(python, user, SURVEY_SECONDS, "survey")
        if not (rest.ok and set(said) == set(Survey.__annotations__)):
            last = rest.output.strip().rpartition("\n")[2][:300] or f"exit status {rest.status}"
            raise NotExamined(f"It does not start: {last}")
        # It goes into a command for the control node, where Ansible would take it for a template.
        if not re.fullmatch(r"3\.[0-9]+", str(said["version"])):
            raise NotExamined("It does not tell its version.")
        return cast(Survey, said)

    def _try(self, python: str, user: pwd.struct_passwd, *arguments: str) -> Finding:
        try:
            said, rest = self._ask(python, user, PACKAGE_SECONDS, *arguments)
        except NotExamined as reason:
            return Finding(result="not checked", message=str(reason))
        # Some releases of torch crash as they exit, when all is done.
        return cast(Finding, said if "result" in said else {**said, **_ended(rest)})

    def _ask(
        self, python: str, user: pwd.struct_passwd, seconds: float, *arguments: str
    ) -> Tuple[Dict[str, Any], process.Result]:
        """What it found, and the rest of its output."""
        if time.monotonic() > self._deadline:
            raise NotExamined(f"The doctor had used its {ALL_SECONDS / 60:g} minutes.")
        argv = [python, "-B", "-c", self._script, json.dumps(self._host), *arguments]
        is_own = user.pw_uid == os.geteuid()
        stack.raise_limit()
        with users.acting_as(user), tempfile.TemporaryDirectory(prefix="edgeml-", dir="/tmp") as scratch:
            result = process.run(argv, seconds, _variables(user, scratch, is_own), scratch, inherit=is_own)
        said: Dict[str, Any] = {}
        rest: List[str] = []
        for line in result.output.splitlines():
            if line.startswith(_MARK):
                with contextlib.suppress(ValueError, TypeError):
                    said.update(json.loads(line[len(_MARK) :]))
            else:
                rest.append(line)
        return said, process.Result(result.status, "\n".join(rest))


def _variables(user: pwd.struct_passwd, scratch: str, is_own: bool) -> Dict[str, str]:
    """Packages write settings and caches to the home folder as they start, so they get another."""
    return {
        **({} if is_own else {"PATH": "/usr/local/bin:/usr/bin:/bin"}),
        **users.variables(user),
        **dict.fromkeys(("HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"), scratch),
        "PYTHONUSERBASE": (is_own and os.environ.get("PYTHONUSERBASE")) or f"{user.pw_dir}/.local",
        "PYTHONDONTWRITEBYTECODE": "1",
        "CUDA_CACHE_DISABLE": "1",
        "TF_FORCE_GPU_ALLOW_GROWTH": "true",
        "LC_ALL": "C.UTF-8",
    }


def _ended(rest: process.Result) -> Finding:
    """For a process that gave no result."""
    if rest.status == process.TIMED_OUT:
        return Finding(result="failed", cause="stalled", message=f"No answer in {PACKAGE_SECONDS:g} seconds.")
    if rest.status == -signal.SIGKILL:
        return Finding(result="not checked", message="it was killed, most likely for lack of memory")
    as_a_shell_says = {-signal.SIGILL: "Illegal instruction", -signal.SIGSEGV: "Segmentation fault"}
    output = f"{rest.output}\n{as_a_shell_says.get(rest.status, '')}".strip()
    failure = failure_in(output or f"Exit status {rest.status}", "It", None)
    message, _, evidence = failure.message.partition(":\n")
    return Finding(result="failed", cause=failure.cause, message=f"{message}.", evidence=evidence)
