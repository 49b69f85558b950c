"""What the tests of a workstation give it."""

import hashlib
import shutil
import zipfile

from testhosts import software
from testhosts.hosts import DISK

from . import wheels

_PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
_BACKEND = """
import os, shutil, sys

def build_wheel(folder, *options):
    assert sys.implementation._multiarch == "aarch64-linux-gnu"
    return os.path.basename(shutil.copy("probe-1.0-py3-none-any.whl", folder))
"""


def cross_nvcc(host, version):
    """For `edgeml_cross_nvcc`: NVIDIA's x86-64 wheels, put on the host's disk."""
    found = [software.wheel(f"nvidia-{part}=={version}", "3.13") for part in ("cuda-nvcc", "nvvm")]
    for wheel in found:
        shutil.copy(wheel, host.disk)
    return [f"{DISK}/{wheel.name}#sha256={hashlib.sha256(wheel.read_bytes()).hexdigest()}" for wheel in found]


def source_package(host):
    """A requirement that only an arm64 Python builds. It needs idna there, and mpmath on x86-64."""
    requires = ['idna; platform_machine == "aarch64"', 'mpmath; platform_machine == "x86_64"']
    wheel = wheels.wheel("probe", "1.0", "py3-none-any", requires=requires)
    with zipfile.ZipFile(host.disk / "probe-1.0.zip", "w") as archive:
        archive.writestr("probe/pyproject.toml", _PYPROJECT)
        archive.writestr("probe/backend.py", _BACKEND)
        archive.writestr("probe/probe-1.0-py3-none-any.whl", wheel)
    host.shell(f"systemd-run python3 -m http.server --bind=127.0.0.1 --directory={DISK} 8000")
    return "probe @ http://127.0.0.1:8000/probe-1.0.zip"
