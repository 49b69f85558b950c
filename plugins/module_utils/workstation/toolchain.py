"""What a build takes from a board, as the control node describes it to the board and to the workstation."""

from typing import Any, List, NamedTuple

from ..packages.wanted import Package, parse


class Sources(NamedTuple):
    """Of the cross tools."""

    mirror: str  # apt's, for x86-64; empty for the board's own
    nvcc: List[List[str]]  # addresses with their SHA-256


class Toolchain(NamedTuple):
    machine: str
    cc: str
    cxx: str
    toolkit: str
    aliases: List[str]  # the links that lead to the toolkit
    nvcc: str
    cudnn: List[str]  # the folders of its headers and of its libraries
    tensorrt: bool
    static_cuda: bool
    python: str
    python_series: str
    architectures: List[str]
    packages: List[Any]  # as system_packages takes them
    home: str  # of the board's login user

    @property
    def has_packaged_python(self) -> bool:
        return self.python.startswith("/usr/bin/")

    @property
    def wanted_packages(self) -> List[Package]:
        """Whether or not the board has them."""
        parts = ("dev", "venv") if self.has_packaged_python else ()
        of_python = [f"python{self.python_series}-{part}" for part in parts]
        return parse([*self.packages, *of_python])

    def is_private(self, path: str) -> bool:
        return f"{path}/".startswith(("/home/", "/root/", f"{self.home.rstrip('/') or '/root'}/"))
