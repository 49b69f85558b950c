"""When pip may run natively. The scenario `workstation` runs the real one."""

from types import SimpleNamespace

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils.process import Result
from ansible_collections.edgeml.jetson.plugins.module_utils.workstation import cross_python, debs

OWN = Result(0, "3.10.12 aarch64 glibc 2.35")


@pytest.mark.parametrize(
    ("answer", "is_used"),
    [
        (OWN, True),
        (Result(0, "3.10.12 aarch64 glibc 2.39"), False),
        (Result(1, "ImportError: libssl.so.3"), False),
    ],
)
def test_it_must_say_the_same_as_the_boards_python(board, answer, is_used):
    chroot = SimpleNamespace(copy=board, run=lambda argv, seconds, replaced: answer if replaced else OWN)
    replaced = cross_python.replacements(chroot, board.toolchain, {})
    assert bool(cross_python.pip(board.root, board.toolchain, replaced)) == is_used


@pytest.mark.parametrize(
    ("python", "version"), [("/usr/bin/python3", "3.10.12-1"), ("/opt/py/bin/python", "")]
)
def test_only_the_distributions_python_has_one(board, python, version):
    board.package("python3.10-minimal", "usr/bin/python3.10", fields="Version: 3.10.12-1\n")
    toolchain = board.toolchain._replace(python=python)
    assert cross_python.version(debs.installed(board.root), toolchain) == version
