"""The steps that make a copy of a board's root ready for a build."""

import os
from pathlib import Path
from typing import Any, Dict, List, Mapping, Optional

from .. import files
from ..causes import catalogued
from ..engine.schema import Settings
from ..failure import Failure
from ..typed import TypedDict
from . import apt, cross_python, cross_tools, entering
from .copies import Copy, workstation_folder
from .self_test import self_test
from .toolchain import Sources, Toolchain
from .unpacking import unpack


class Root(TypedDict):
    """The `root` of a job."""

    name: str
    board: str
    stamp: str
    is_in_use: bool
    may_emulate: bool
    shared: List[str]
    directory: str
    toolchain: Dict[str, Any]  # the fields of a Toolchain
    sources: Dict[str, Any]  # and of Sources


class Result(TypedDict, total=False):
    changed: bool
    packages: List[str]  # those that the workstation lacks
    is_current: bool  # The copy is there, and the board's toolchain has not changed since.
    incoming: str
    installed: List[str]
    notes: List[str]
    settings: Settings


class Preparation:
    """`variables` are the user's own for downloads, with the relay's."""

    def __init__(self, folder: str, root: Root, variables: Mapping[str, str]) -> None:
        self._root, self._variables = root, variables
        self._copy = Copy(workstation_folder(folder), root["name"])
        self._toolchain = Toolchain(**root["toolchain"])

    def take(self, step: str, archive: Optional[str]) -> Result:
        os.umask(0o022)
        try:
            if archive:
                return self._unpack(Path(archive))
            return {"inspect": self._inspect, "packages": self._packages, "tools": self._tools}[step]()
        except OSError as error:
            cause = "disk_full" if files.is_disk_full(error) else "needs_administrator"
            fix = "Set edgeml_workstation_dir to a folder of your own, on a disk with free space."
            raise Failure(cause, f"Cannot use {self._copy.path}: {error}.", fix) from None

    def _inspect(self) -> Result:
        self._copy.create()
        stamp = self._copy.load().stamp
        return {
            "packages": entering.missing_packages(self._toolchain.machine),
            "is_current": stamp == self._root["stamp"] or bool(stamp and self._root["is_in_use"]),
            "incoming": str(self._copy.incoming),
        }

    def _unpack(self, archive: Path) -> Result:
        unpack(self._copy, archive, self._root["board"], self._root["stamp"])
        return {"changed": True}

    def _packages(self) -> Result:
        with self._copy.changing():
            chroot = self._chroot()
            chroot.check()
            installed = apt.install(chroot, self._toolchain.wanted_packages)
        return {"changed": bool(installed), "installed": installed}

    def _tools(self) -> Result:
        os.environ.update(self._variables)  # For the download of nvcc.
        with self._copy.changing() as record:
            chroot, sources = self._chroot(), Sources(**self._root["sources"])
            is_emulated = entering.is_emulated(self._toolchain.machine)
            fetched = is_emulated and cross_tools.provide(chroot, record, self._toolchain, sources)
            lack = f"No x86-64 cross tool matches the board's {' or '.join(record.unmatched)}"
            if record.unmatched and not self._root["may_emulate"]:
                raise catalogued("no_cross_tools", f"{lack}, and the board is quicker than emulation.")
            tested = self_test(chroot, record, self._toolchain)
        return {
            "changed": fetched or tested,
            "notes": [f"{lack}, so that is emulated, at about an eighth of the speed."]
            if record.unmatched
            else [],
            "settings": {
                "python": self._toolchain.python,
                "root": str(self._copy.root),
                "enter": chroot.command(record.replacements),
                "cross_pip": cross_python.pip(self._copy.root, self._toolchain, record.replacements),
            },
        }

    def _chroot(self) -> entering.Chroot:
        return entering.Chroot(self._copy, self._toolchain.machine, self._variables, self._root["shared"])
