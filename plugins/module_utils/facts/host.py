"""All that a section of the facts may use to learn about a host or an image."""

import os
import stat
from typing import Dict, List, Optional

from .. import process
from .dpkg import Packages
from .text import unique
from .tree import Tree

COMMAND_SECONDS = 10.0

# A login without a terminal often has a shorter PATH than its owner is used to.
_USUAL_PATH = [
    "/usr/local/bin",
    "/usr/bin",
    "/bin",
    "/usr/sbin",
    "/sbin",
    "/opt/homebrew/bin",
    "/usr/lib/wsl/lib",
]
_CONDA_PLACES = ("/opt", "/usr/local")
_CONDA_NAMES = ("*conda", "*conda2", "*conda3", "miniforge*", "mambaforge", "micromamba")


class Host(Tree):
    """An image has files only: it has no environment variables, and runs no command."""

    def __init__(self, root: str, command_seconds: float = COMMAND_SECONDS) -> None:
        super().__init__(root)
        self.environ: Dict[str, str] = dict(os.environ) if self.live else {}
        self.home = os.path.expanduser("~") if self.live else None
        self.packages = Packages(self)
        self.warnings: List[str] = []
        self.command_seconds = command_seconds

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def run(self, *argv: str, **env: str) -> process.Result:
        if not self.live:
            return process.Result(process.NOT_STARTED, "")
        result = process.run(argv, self.command_seconds, env, cwd="/")
        if result.status == process.TIMED_OUT:
            self.warn(f"{result.output}.")
        return result

    def output(self, *argv: str) -> str:
        """What a command prints, if it succeeds."""
        result = self.run(*argv)
        return result.output if result.ok else ""

    def program_folders(self) -> List[str]:
        path = self.environ.get("PATH", "").split(":") + _USUAL_PATH
        return unique(folder.rstrip("/") for folder in path if folder.startswith("/"))

    def which(self, name: str) -> Optional[str]:
        return self.first_file(f"{folder}/{name}" for folder in self.program_folders())

    def conda_prefixes(self) -> List[str]:
        """The active conda environment, and the trusted installations in the usual places."""
        places = unique([self.home, *_CONDA_PLACES])
        found = [prefix for parent in places for prefix in self.glob(*_CONDA_NAMES, under=parent)]
        prefixes = [self.environ.get("CONDA_PREFIX"), *filter(self.is_trusted, found)]
        return unique(self.real(prefix) for prefix in prefixes if prefix)

    def is_trusted(self, prefix: str) -> bool:
        """Whoever can change its programs would get this login's rights, unless they are on PATH anyway."""
        programs = self.real(f"{prefix}/bin")
        if not (self.live and programs) or programs in map(self.real, self.program_folders()):
            return True
        logins = {os.geteuid(), int(self.environ.get("SUDO_UID") or 0)} - {0}
        return all(each.st_uid in logins or _is_roots(each) for each in map(os.stat, (prefix, programs)))


def _is_roots(status: os.stat_result) -> bool:
    """Or also of a group that this login is in."""
    writers = stat.S_IWOTH | (0 if status.st_gid in (0, os.getegid(), *os.getgroups()) else stat.S_IWGRP)
    return status.st_uid == 0 and not status.st_mode & writers
