"""The virtual environment that a build's steps run in."""

import os
import re
from typing import List, Optional, Sequence

from .. import files
from ..catalogue.steps import BUILD_TOOLS
from ..checksums import fingerprint
from . import ceilings
from .downloads import attempts
from .explain import explain
from .log import read_from
from .request import download_environment
from .supervisor import Supervisor

_UNRESOLVED = re.compile(rb"ResolutionImpossible|No matching distribution")
_NO_INDEX = re.compile(rb"connection broken by|Could not fetch URL")


def provide(supervisor: Supervisor) -> None:
    tree, state, request = supervisor.tree, supervisor.state, supervisor.request
    python, requirements = request.settings["python"], request.recipe["requirements"]
    if state.venv == _fingerprint(supervisor) and (os.path.lexists if request.root else os.path.exists)(
        tree.python
    ):
        return
    supervisor.begin("install build requirements")
    state.venv = state.configuration = None
    supervisor.checkpoint()
    files.remove(tree.venv)
    _run(supervisor, [python, "-m", "venv", *([] if requirements else ["--without-pip"]), str(tree.venv)])
    if requirements:
        _install(supervisor, ["pip"])
        tree.venv.chmod(0o700)  # pip writes down a package's URL, with any token in it.
        _install(supervisor, requirements)
        for origin in tree.venv.glob("lib/python*/site-packages/*.dist-info/direct_url.json"):
            origin.unlink()
        tree.venv.chmod(0o755)
    state.venv = _fingerprint(supervisor)
    supervisor.checkpoint()


def _fingerprint(supervisor: Supervisor) -> str:
    request = supervisor.request
    python, requirements = request.settings["python"], request.recipe["requirements"]
    interpreter = python if request.root else os.path.realpath(python)
    return fingerprint(interpreter, requirements, str(supervisor.tree.venv), _limits(supervisor))


def _limits(supervisor: Supervisor) -> List[str]:
    """For the virtual environment's own Python, which may not run outside a copy of a root."""
    requirements, lib = supervisor.request.recipe["requirements"], supervisor.tree.venv / "lib"
    python = next((path.name[len("python") :] for path in lib.glob("python*")), None)
    return ceilings.constraints(python, requirements) if python and requirements else []


def _install(supervisor: Supervisor, wanted: Sequence[str]) -> None:
    tree = supervisor.tree
    # In a file, since a requirement can be a URL with credentials.
    listing, limits = tree.tmp / "requirements.txt", tree.tmp / "constraints.txt"
    files.write(listing, "\n".join(wanted).encode(), mode=0o600)
    files.write(limits, "\n".join(_limits(supervisor)).encode())
    # A build imports a small part of what it installs, and compiling all of torch takes a board minutes.
    install = ["install", "--disable-pip-version-check", "--no-compile"]
    # Without --upgrade, the setuptools that came with the system's venv module would stay.
    install += ["--upgrade", "--requirement", str(listing)]
    pip, limited = [str(tree.python), "-m", "pip"], [*install, "--constraint", str(limits)]
    if not _run_cross_pip(supervisor, limited):
        _run(supervisor, [*pip, *limited], if_unresolved=[*pip, *install])


def _run_cross_pip(supervisor: Supervisor, arguments: List[str]) -> bool:
    """Whether it succeeded. Only the board's own Python may fail a build."""
    tree, request = supervisor.tree, supervisor.request
    if not request.settings.get("cross_pip"):
        return False
    argv = request.in_root([*request.settings["cross_pip"], str(tree.python), *arguments])
    if supervisor.run(argv, download_environment(tree, request)):
        return True
    supervisor.log.note("Trying again with the board's own Python, which is emulated")
    return False


def _run(supervisor: Supervisor, argv: List[str], if_unresolved: Optional[List[str]] = None) -> None:
    request, log = supervisor.request, supervisor.log
    for _ in attempts(supervisor):
        start = log.size()
        if supervisor.run(request.in_root(argv), download_environment(supervisor.tree, request)):
            return
        output = read_from(log.path, start)
        if if_unresolved and _UNRESOLVED.search(output) and not _NO_INDEX.search(output):
            log.note("pip found no solution within our limits on the tools' versions: trying without them")
            _run(supervisor, if_unresolved)
            return
        failure = explain(log, start, "Installing the build requirements", BUILD_TOOLS)
        if failure.cause != "download_failed":
            break
    raise failure
