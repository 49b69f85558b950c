"""Run a framework's checks in a Python, and read their results.

The script gets its expectations as a JSON argument. It prints one line for each check: `CHECK ` and a JSON
object with `name`, `result` (passed, failed or not checked), `message` and, for a failure, `cause`.
After a line `SEPARATELY NAME`, it is started again with NAME as a second argument, for that check alone.
It can `import checking`, which does all that for it. explaining.py completes the failures.

Packages that need torch are checked after it in the same process, as its import takes a board many seconds.
Each other package has a process of its own.
"""

import fcntl
import inspect
import json
import os
import pwd
import re
import signal
from pathlib import Path
from types import ModuleType
from typing import Callable, Iterable, List, Optional, Sequence

from .. import process
from ..engine import stack
from ..failure import Failure
from ..files import locked
from . import checking, journal, package_checking, users
from .schema import Check, Expectations

MOST_OUTPUT = 200_000
SECONDS = 15 * 60

_MARK = "CHECK "
_SEPARATELY = "SEPARATELY "
_CHECKING = "CHECKING"
_PACKAGES = """
import json, sys, package_checking
for name, package in json.loads(sys.argv[1]).get("packages", {{}}).items():
    if {condition}:
        package_checking.report(name, package)
"""
_NO_MEMORY = re.compile(r"out of memory|OUT_OF_MEMORY|_ALLOC_FAILED|ResourceExhaustedError|MemoryError")


def run_checks(
    python: str,
    script: str,
    expectations: Optional[Expectations],
    user: Optional[pwd.struct_passwd] = None,
    warn: Callable[[str], None] = lambda warning: None,
) -> List[Check]:
    """A virtual environment of ours has `expectations`, if only empty ones."""
    is_ours, user = expectations is not None, user or users.account(None)
    # Ours must work with no help. Another Python is checked as its user would start it.
    flags = ["-B", "-I"] if is_ours else ["-B"]
    packages = (expectations or {}).get("packages", {})

    def command(code: str, condition: str) -> List[str]:
        code += _PACKAGES.format(condition=condition) if packages else ""
        modules = [checking, package_checking] if packages else [checking]
        return [
            os.path.expanduser(python),
            *flags,
            "-c",
            with_modules(modules, code),
            json.dumps(expectations or {}),
        ]

    argv = command(script, 'package["needs_torch"] and not sys.argv[2:]')
    stack.raise_limit()  # NumPy's OpenBLAS crashes under 1,024 KB, even in a good wheel.
    result = run_as(user, argv)
    with users.acting_as(user):
        is_closed = not os.access(argv[0], os.X_OK)
    if is_ours and is_closed and os.access(argv[0], os.X_OK):
        fix = "Give that user access to the folders above it, or set edgeml_prefix to /opt/edgeml."
        denied = Failure("bad_request", f"{user.pw_name} has no permission to run {python}.", fix)
        return _with_groups([_failed("import", denied)], user, warn)
    checks = _results(result)
    package = _unfinished_package(result)
    if package or (not result.ok and (is_ours or result.status != process.NOT_STARTED)):
        name = package or ("run" if checks else "import")
        checks.append(_crashed(name, f"The check of {name}" if package else f"The {name}", result))
    for name in (name for name, package in packages.items() if not package["needs_torch"]):
        alone = run_as(user, [*command("", "name == sys.argv[2]"), name])
        checks += _results(alone)
        if not alone.ok or _unfinished_package(alone):
            checks.append(_crashed(name, f"The check of {name}", alone))
    if is_ours:  # The separate checks do not count here: they run only once the GPU has opened.
        checks = _with_groups(checks, user, warn)
    for line in result.output.splitlines():
        if line.startswith(_SEPARATELY):
            name = line[len(_SEPARATELY) :]
            separate = run_as(user, [*argv, name])
            checks += separate_results(name, separate)
    return checks


def run_as(user: pwd.struct_passwd, argv: Sequence[str]) -> process.Result:
    variables = {"CUDA_CACHE_DISABLE": "1", "LC_ALL": "C.UTF-8", **users.variables(user)}
    with users.acting_as(user):
        return process.run(argv, SECONDS, variables, cwd="/")


def _results(result: process.Result) -> List[Check]:
    lines = result.output.splitlines()
    return [json.loads(line[len(_MARK) :]) for line in lines if line.startswith(_MARK)]


def _unfinished_package(result: process.Result) -> str:
    """The one in whose check the process ended, even if it exited with 0."""
    return "".join(re.findall(rf"(?m)^{_CHECKING} ?(.*)$", result.output)[-1:])


def separate_results(name: str, result: process.Result) -> List[Check]:
    """Kernels have run by now. If a library's do not fit in memory, the wheel is not at fault."""
    if result.ok:
        return _results(result)
    last_lines = "\n".join(result.output.splitlines()[-10:])
    if result.status == -signal.SIGKILL or _NO_MEMORY.search(last_lines):
        message = "there was too little free memory: stop other programs or add swap, and run again"
        return _results(result) or [{"name": name, "result": "not checked", "message": message}]
    return [_crashed(name, f"The {name} check", result)]


def _crashed(name: str, doing: str, result: process.Result) -> Check:
    rest = [
        line for line in result.output.splitlines() if not line.startswith((_MARK, _SEPARATELY, _CHECKING))
    ]
    if result.status == -signal.SIGILL:
        rest.append("Illegal instruction (core dumped)")  # As a shell would have said.
    if result.status == -signal.SIGSEGV:
        rest += filter(None, [stack.low_limit_warning()])
    output = "\n".join(rest).strip() or f"Exit status {result.status}"
    return Check(
        name=name, result="failed", cause="verification_failed", message=doing, output=output[-MOST_OUTPUT:]
    )


def with_modules(modules: Sequence[ModuleType], script: str) -> str:
    """The script's Python has none of our files, so the modules travel with it."""
    sources = {each.__name__.rpartition(".")[2]: inspect.getsource(each) for each in modules}
    return (
        "".join(
            f"import sys, types; sys.modules[{name!r}] = types.ModuleType({name!r}); "
            f"exec({source!r}, vars(sys.modules[{name!r}])); "
            for name, source in sources.items()
        )
        + f"\n{script}"
    )


def _with_groups(checks: List[Check], user: pwd.struct_passwd, warn: Callable[[str], None]) -> List[Check]:
    """A missing group comes first, as the cause. Where all has passed without it, it is only a warning."""
    missing = users.missing_groups(user)
    if missing and any(check["result"] != "passed" for check in checks):
        return [_failed("groups", missing), *checks]
    if missing:
        warn(str(missing))
    return checks


def has_failed(checks: Iterable[Check]) -> bool:
    return any(check["result"] == "failed" for check in checks)


def with_gpu_required(checks: List[Check], libraries: Iterable[str] = ()) -> List[Check]:
    """A GPU check that could not run has failed, unless another failure may be the reason for that."""
    if has_failed(checks):
        return checks
    required = {checking.gpu_check_name(), *map(checking.gpu_check_name, libraries)}
    return [
        _without_gpu(check) if check["result"] == "not checked" and check["name"] in required else check
        for check in checks
    ]


def _without_gpu(check: Check) -> Check:
    message = f"The GPU could not be checked: {check['message']}."
    return Check(name=check["name"], result="failed", cause="gpu_unavailable", message=message)


def unfinished_switch(home: Path) -> List[Check]:
    if not journal.read(home):
        return []
    with locked(home, fcntl.LOCK_SH):  # Another run may be in the middle of it.
        begun = journal.read(home)
    if not begun:
        return []
    if begun.is_rollback:
        what, fix = "rollback", "Run rollback.yml again, with edgeml_framework=<framework>."
    else:
        what, fix = "install", "Run the install playbook again."
    message = f"The last {what} was interrupted before its services had started."
    return [_failed("services", Failure("service_failed", message, fix))]


def _failed(name: str, failure: Failure) -> Check:
    return Check(name=name, result="failed", cause=failure.cause, message=failure.message, fix=failure.fix)
