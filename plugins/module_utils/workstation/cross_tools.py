"""x86-64 programs that stand in for the board's compiler, assembler, linker, ccache, nvcc and pip.

The compiler's driver stays the board's own, and so do all headers, libraries and default options.
"""

import os
import re
import zipfile
from pathlib import Path
from typing import Dict, Iterator, List, Optional

from .. import activity, files, process
from ..causes import catalogued
from ..checksums import fingerprint, sha256_of
from ..download import DownloadError, download
from ..failure import Failure
from . import cross_python, debs
from .apt import Apt
from .copies import Record
from .entering import Chroot
from .toolchain import Sources, Toolchain

TARGET = "aarch64-linux-gnu"

_LIBRARIES = "usr/lib/x86_64-linux-gnu"
_LOADER = "ld-linux-x86-64.so.2"
_DEBIANS_NVCC = "nvidia-cuda-toolkit"
_BINUTILS = ("ar", "as", "ld.bfd", "ld.gold", "nm", "objcopy", "ranlib", "strip")
_OF_GCC = ("cc1", "cc1plus", "lto1", "liblto_plugin.so*")
# The driver too: only the x86-64 one tells cicc that it cross-compiles. Else long double is folded wrongly.
_OF_NVCC = ("nvcc", "cicc", "cudafe++", "fatbinary", "nvlink", "ptxas")
_NVCC_FOLDERS = ("bin", "nvvm/bin", "lib/nvidia-cuda-toolkit/bin")
# They serve every target as they are.
_WHEREVER_INSTALLED = ("ccache", "mold")


def provide(chroot: Chroot, record: Record, toolchain: Toolchain, sources: Sources) -> bool:
    """Whether anything changed."""
    copy, installed = chroot.copy, debs.installed(chroot.copy.root)
    compiler = re.fullmatch(r"/usr/bin/g\+\+-(\d+)", toolchain.cxx)
    gcc = installed.get(f"g++-{compiler.group(1)}") if compiler else None
    extras = [name for name in _WHEREVER_INSTALLED if name in installed]
    debians_nvcc = installed.get(_DEBIANS_NVCC) if toolchain.toolkit == "/usr" and not sources.nvcc else None
    versions = [package and package.field("Version") for package in (gcc, debians_nvcc)]
    checksums = [sha256 for _, sha256 in sources.nvcc]
    python = cross_python.version(installed, toolchain)
    wanted = fingerprint(
        toolchain.cxx, toolchain.toolkit, versions, python, extras, sources.mirror, checksums
    )
    # A running build would lose the libraries of its compiler.
    if record.tools == wanted or copy.is_building():
        return False
    record.tools = record.tested = None
    copy.save(record)
    apt, unpacked = Apt(chroot, "x86", sources.mirror), copy.work / "tools"
    files.renew(unpacked)
    apt.update()
    cross_gcc = _matching_gcc(apt, gcc) if gcc else []
    if gcc and not cross_gcc:
        apt.require_lists("the cross compiler")
    exactly = [*cross_gcc, *([f"{_DEBIANS_NVCC}={versions[1]}"] if _is_offered(apt, debians_nvcc) else [])]
    of_python = cross_python.offered_packages(apt, toolchain) if python else []
    names = ["libstdc++6", *extras, *of_python, *(entry.partition("=")[0] for entry in cross_gcc)]
    archives = [*apt.fetch(names, exactly), *(_download(copy.work, *each) for each in sources.nvcc)]
    for archive in archives:
        _unpack(archive, unpacked)
    _merge(unpacked / "lib/x86_64-linux-gnu", unpacked / _LIBRARIES)
    files.remove(copy.tools)
    unpacked.rename(copy.tools)

    of_gcc = _of_gcc(copy.root, copy.tools, compiler.group(1)) if compiler and cross_gcc else {}
    of_nvcc = _of_nvcc(copy.root, copy.tools, toolchain.toolkit)
    loader = (copy.tools / _LIBRARIES / _LOADER).resolve().relative_to(copy.tools.resolve())
    libraries = {f"/{_LIBRARIES}": _LIBRARIES, f"/lib64/{_LOADER}": str(loader)}
    record.replacements = {
        **libraries,
        **(cross_python.replacements(chroot, toolchain, libraries) if of_python else {}),
        **{f"/usr/bin/{name}": f"usr/bin/{name}" for name in extras},
        **of_gcc,
        **of_nvcc,
    }
    record.unmatched = [
        name for name, found in ((toolchain.cxx, of_gcc), (toolchain.nvcc, of_nvcc)) if not found
    ]
    record.tools = wanted
    copy.save(record)
    return True


def _matching_gcc(apt: Apt, own: debs.Package) -> List[str]:
    """As `name=version`, of the same release of GCC. The distribution's own revision differs by design."""
    major, release = own.field("Package").partition("-")[2], own.field("Version").partition("-")[0]
    offered = apt.versions(f"g++-{major}-{TARGET}")
    version = next((each for each in offered if each.partition("-")[0] == release), None)
    return [f"{part}-{major}-{TARGET}={version}" for part in ("cpp", "gcc", "g++")] if version else []


def _is_offered(apt: Apt, package: Optional[debs.Package]) -> bool:
    return bool(package and package.field("Version") in apt.versions(package.field("Package")))


def _of_gcc(root: Path, tools: Path, major: str) -> Dict[str, str]:
    found = {f"/usr/bin/{TARGET}-{name}": f"usr/bin/{TARGET}-{name}" for name in _BINUTILS}
    found = {
        own: cross for own, cross in found.items() if _is_program(root / cross) and _is_program(tools / cross)
    }
    for pattern in _OF_GCC:
        crosses = list(filter(_is_program, tools.glob(f"usr/lib*/gcc-cross/{TARGET}/{major}/{pattern}")))
        for own in filter(_is_program, root.glob(f"usr/lib*/gcc/{TARGET}/{major}/{pattern}")):
            found.update({f"/{own.relative_to(root)}": str(cross.relative_to(tools)) for cross in crosses})
    # The cross cc1plus has other include folders built in. These lead them to the board's, in the same order.
    links = {
        f"usr/lib/gcc-cross/{TARGET}/{major}/include": f"/usr/lib/gcc/{TARGET}/{major}/include",
        f"usr/lib/gcc-cross/{TARGET}/{major}/include-fixed": f"/usr/lib/gcc/{TARGET}/{major}/include-fixed",
        f"usr/{TARGET}/include/c++/{major}": f"/usr/include/c++/{major}",
        f"usr/include/c++/{major}/{TARGET}": f"/usr/include/{TARGET}/c++/{major}",
        f"usr/local/include/{TARGET}": "/usr/local/include",
    }
    for name, target in links.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(root / name):
            (root / name).symlink_to(target)
    return found


def _of_nvcc(root: Path, tools: Path, toolkit: str) -> Dict[str, str]:
    """By name, since packages and wheels lay the same programs out differently."""
    crosses = {path.name: path for path in _nvcc_programs(tools.glob("**/bin/*"))}
    owns = _nvcc_programs(path for each in _NVCC_FOLDERS for path in (root / toolkit[1:] / each).glob("*"))
    return {
        f"/{own.relative_to(root)}": str(crosses[own.name].relative_to(tools))
        for own in owns
        if own.name in crosses
    }


def _nvcc_programs(paths: Iterator[Path]) -> List[Path]:
    return [path for path in paths if path.name in _OF_NVCC and _is_program(path)]


def _is_program(path: Path) -> bool:
    """Neither a link nor a script that leads to one."""
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def _download(folder: Path, address: str, sha256: str) -> Path:
    target = folder / sha256
    if not (target.is_file() and sha256_of(target) == sha256):
        try:
            with activity.shown() as shown:
                download(address, target, sha256, shown.downloaded, retries=False)  # The relay is tried next.
        except DownloadError as error:
            fix = (
                "Check the workstation's network and edgeml_environment, or set edgeml_cross_nvcc to a path."
            )
            raise Failure("download_failed", str(error), fix) from None
    return target


def _unpack(archive: Path, folder: Path) -> None:
    with archive.open("rb") as file:
        is_wheel = file.read(2) == b"PK"
    if is_wheel:
        with zipfile.ZipFile(archive) as wheel:
            for name in wheel.namelist():
                os.chmod(wheel.extract(name, folder), 0o755)
        return
    done = process.run(["dpkg-deb", "--extract", str(archive), str(folder)], 3600)
    if not done.ok:
        raise catalogued("no_cross_tools", f"Cannot unpack a cross tool: {done.output.strip()[-500:]}")


def _merge(source: Path, target: Path) -> None:
    """Older releases keep some libraries in /lib."""
    for path in list(source.iterdir()) if source.is_dir() else ():
        if not (target / path.name).is_dir():
            path.replace(target / path.name)
