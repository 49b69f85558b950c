"""A workstation's folder: its copies of boards' roots, and what each records about itself."""

import contextlib
import json
import os
import re
from pathlib import Path
from typing import Dict, Iterator, List, Optional

from .. import files
from ..causes import catalogued
from ..engine import stop
from ..engine.tree import Tree, trees
from ..failure import Failure
from .layout import BUILDS, tree_ending

FORMAT = 1
_ROOTS = "roots"


class Record:
    """Each fingerprint is set only once its work is on disk."""

    def __init__(self) -> None:
        self.format = FORMAT
        self.board: Optional[str] = None
        self.stamp: Optional[str] = None  # of the board's toolchain, when it was copied
        self.tools: Optional[str] = None
        self.replacements: Dict[str, str] = {}  # by path in the root, the file of `tools/` that stands for it
        self.unmatched: List[str] = []  # the tools that stay emulated, since no cross tool matches
        self.tested: Optional[str] = None


class Copy:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        self.builds = folder / BUILDS
        self.path = folder / _ROOTS / name
        self.root = self.path / "root"
        self.tools = self.path / "tools"
        self.work = self.path / "work"  # Programs in the root see it at this same path.
        self.incoming = self.path / "incoming"
        self._record = self.path / "root.json"

    def exists(self) -> bool:
        return self._record.is_file()

    def create(self) -> None:
        """The record comes first, since it is what shows that the folder is ours."""
        if self.exists():
            return
        if not files.is_empty(self.path):
            raise catalogued(
                "folder_in_use",
                f"The copy of the root needs {self.path}, which this collection did not create.",
            )
        for folder in (self.builds, self.path):
            folder.mkdir(parents=True, exist_ok=True)
        self.save(Record())

    def load(self) -> Record:
        record = Record()
        vars(record).update(files.read_json(self._record) or {})
        if record.format != FORMAT:
            message = f"{self.path} has format {record.format}, and this collection knows format {FORMAT}."
            raise Failure("bad_request", message, "Run build_clean.yml with the release that made it.")
        return record

    def save(self, record: Record) -> None:
        os.sync()
        files.write(self._record, json.dumps(vars(record), indent=1).encode())

    @property
    def trees(self) -> List[Tree]:
        return [tree for tree in trees(self.builds) if tree.name.endswith(tree_ending(self.name))]

    def is_building(self) -> bool:
        return any(tree.is_running() for tree in self.trees)

    def remove_trees(self) -> None:
        """Their objects were compiled against files that are about to change under the same names."""
        for tree in self.trees:
            if tree.name in stop.clean(self.builds, tree.name, False, False)["kept"]:
                raise catalogued("build_busy", f"This host is already building {tree.name} in {self.root}.")

    @contextlib.contextmanager
    def changing(self) -> Iterator[Record]:
        with files.locked(self.path):
            self.work.mkdir(exist_ok=True)
            yield self.load()


def workstation_folder(path: str) -> Path:
    folder = Path(os.path.expanduser(path))
    if not folder.is_absolute() or not re.fullmatch(r'[^"\x00-\x1f]+', str(folder)):
        raise Failure("bad_request", f"edgeml_workstation_dir is {path!r}.", "Start it with / or ~/.")
    return folder


def clean(folder: Path, name: Optional[str], everything: bool, check_mode: bool) -> stop.Cleaned:
    """The idle trees, and the copies that no tree is left in. `everything` takes the caches too."""
    result = stop.clean(folder / BUILDS, name, everything, check_mode)
    found = [Copy(folder, path.parent.name) for path in sorted(folder.glob(f"{_ROOTS}/*/root.json"))]
    idle = [] if name else [copy for copy in found if not copy.is_building()]
    for copy in [] if check_mode else idle:
        with copy.changing():
            copy.save(Record())
            for path in (copy.root, copy.tools, copy.work, copy.incoming, copy.path):
                files.remove(path)
    for path in [folder / _ROOTS, folder / BUILDS, folder] if (idle or result["removed"]) else ():
        with contextlib.suppress(OSError):
            if not check_mode:
                path.rmdir()  # if it is empty
    removed = [*result["removed"], *(str(copy.path) for copy in idle)]
    return {**result, "changed": bool(removed), "removed": removed}
