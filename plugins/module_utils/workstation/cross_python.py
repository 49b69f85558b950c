"""An x86-64 Python of the board's version, which runs a build's pip without emulation.

It takes the name of the board's Python, so the scripts that pip writes, and the source packages that it
builds, run the board's own.
"""

from pathlib import Path
from typing import Dict, List, Mapping

from . import debs
from .apt import Apt
from .entering import Chroot
from .toolchain import Toolchain

_PROGRAM, _MODULES = "/opt/x86-64/python", "/opt/x86-64/lib-dynload"
# The first word after the code is the Python to stand in for. The variable is how CPython cross-compiles.
_START = f'_PYTHON_SYSCONFIGDATA_NAME=$0 exec -a "$2" {_PROGRAM} -c "$1" "${{@:3}}"'
# pip takes both its wheel tags and its environment markers from uname.
_AS_THE_BOARD = f"""
import os, sys
sys.path[0] = "{_MODULES}"
uname = os.uname_result((*os.uname()[:4], "aarch64"))
os.uname = lambda: uname
"""
_PIP = "import runpy; runpy.run_module('pip', run_name='__main__', alter_sys=True)"
_DESCRIBE = """
import bz2, ctypes, hashlib, lzma, os, platform, ssl, sys, sysconfig, zlib
print(sys.executable, platform.python_version(), platform.machine(), os.confstr("CS_GNU_LIBC_VERSION"))
print(sysconfig.get_platform(), sysconfig.get_config_var("EXT_SUFFIX"), sysconfig.get_paths())
"""


def version(installed: Mapping[str, debs.Package], toolchain: Toolchain) -> str:
    """Of the board's package. Empty for a Python that apt did not install."""
    package = installed.get(_packages(toolchain)[0])
    return package.field("Version") if package and toolchain.has_packaged_python else ""


def offered_packages(apt: Apt, toolchain: Toolchain) -> List[str]:
    """Empty for a Python from a PPA."""
    return _packages(toolchain) if apt.versions(_packages(toolchain)[0]) else []


def replacements(chroot: Chroot, toolchain: Toolchain, libraries: Mapping[str, str]) -> Dict[str, str]:
    """Empty unless both Pythons say the same of all that pip chooses wheels by."""
    name = f"python{toolchain.python_series}"
    found = {_PROGRAM: f"usr/bin/{name}", _MODULES: f"usr/lib/{name}/lib-dynload"}
    own = chroot.run([toolchain.python, "-c", _DESCRIBE], 600, {})
    argv = [*_command(chroot.copy.root, toolchain, _DESCRIBE), toolchain.python]
    cross = chroot.run(argv, 600, {**libraries, **found})
    return found if cross.ok and cross.output == own.output else {}


def pip(root: Path, toolchain: Toolchain, replaced: Mapping[str, str]) -> List[str]:
    """The command, to be followed by a virtual environment's Python and pip's arguments. It may be empty."""
    return _command(root, toolchain, _PIP) if _PROGRAM in replaced else []


def _packages(toolchain: Toolchain) -> List[str]:
    return [f"python{toolchain.python_series}-minimal", f"libpython{toolchain.python_series}-stdlib"]


def _command(root: Path, toolchain: Toolchain, code: str) -> List[str]:
    configurations = root.glob(f"usr/lib/python{toolchain.python_series}/_sysconfigdata_*aarch64*.py")
    name = min((path.stem for path in configurations), default="")
    return ["/bin/bash", "-c", _START, name, _AS_THE_BOARD + code]
