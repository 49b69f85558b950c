"""Whose conda installations the facts run."""

import os
import pwd

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils.facts import host, layout, pythons, toolkit, tools

OTHER = pwd.getpwnam("nobody")


@pytest.fixture
def conda(tmp_path, monkeypatch):
    prefix = tmp_path / "miniconda3"
    for name in ("bin/python3", "bin/protoc", "bin/nvcc", "envs/ml/bin/nvcc"):
        (prefix / name).parent.mkdir(parents=True, exist_ok=True)
        (prefix / name).write_text(f"#!/bin/sh\necho {name} >> {tmp_path}/ran\n")
        (prefix / name).chmod(0o755)
    (tmp_path / "ran").touch()
    monkeypatch.setattr(host, "_CONDA_PLACES", (str(tmp_path),))
    for name in ("CONDA_PREFIX", "SUDO_UID"):
        monkeypatch.delenv(name, raising=False)
    return prefix


def programs_run(conda):
    live = host.Host("/")
    pythons.pythons(live, "/opt/edgeml")
    tools.protobuf(live)
    for home in layout.homes(live):
        toolkit.describe(live, home)
    return set((conda.parent / "ran").read_text().split())


def test_roots_installation_is_run(conda):
    assert programs_run(conda) == {"bin/python3", "bin/protoc", "bin/nvcc", "envs/ml/bin/nvcc"}


@pytest.mark.parametrize(
    ("part", "user", "group", "mode"),
    [
        (".", OTHER.pw_uid, 0, 0o755),
        ("bin", OTHER.pw_uid, 0, 0o755),
        (".", 0, OTHER.pw_gid, 0o775),
        ("bin", 0, 0, 0o777),
    ],
)
def test_one_that_another_user_can_change_is_not(conda, part, user, group, mode):
    os.chown(conda / part, user, group)
    (conda / part).chmod(mode)
    assert programs_run(conda) == set()


def test_nor_is_their_environment_in_roots_installation(conda):
    os.chown(conda / "envs/ml", OTHER.pw_uid, 0)
    assert programs_run(conda) == {"bin/python3", "bin/protoc", "bin/nvcc"}


@pytest.mark.parametrize("variable", ["CONDA_PREFIX", "PATH", "SUDO_UID"])
def test_one_that_the_login_uses_or_owns_is_run(conda, monkeypatch, variable):
    os.chown(conda, OTHER.pw_uid, 0)
    values = {"CONDA_PREFIX": conda, "PATH": f"{os.environ['PATH']}:{conda}/bin", "SUDO_UID": OTHER.pw_uid}
    monkeypatch.setenv(variable, str(values[variable]))
    assert "bin/python3" in programs_run(conda)
