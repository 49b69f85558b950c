"""Real interpreters, run as real users. Like the other unit tests, these run as root."""

import json
import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils.doctor import examining
from ansible_collections.edgeml.jetson.plugins.module_utils.doctor.examining import Candidate, Examiner
from ansible_collections.edgeml.jetson.plugins.module_utils.install import checking, onnxruntime_checking
from ansible_collections.edgeml.jetson.plugins.module_utils.install.checks import with_modules
from ansible_collections.edgeml.jetson.plugins.module_utils.install.users import acting_as
from support import real_torch
from support.plays import ROOT
from testhosts import software

SCRIPT = (ROOT / "roles/_doctor/files/gpu_questions.py").read_text()
OWNER, OTHER = pwd.getpwnam("nobody"), pwd.getpwnam("daemon")
TELLS_ITS_USER = "import os; __version__ = str((os.getresuid(), os.getgroups(), os.getenv('TOKEN')))\n"
CPU_ONLY = "def get_available_providers(): return ['CPUExecutionProvider']\n"


@pytest.fixture
def folder():
    """pytest's own is closed to other users."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        os.chmod(name, 0o755)
        yield Path(name)


def venv(path, **modules):
    subprocess.run(["/usr/bin/python3", "-m", "venv", "--without-pip", path], check=True)
    for name, source in modules.items():
        (site_of(path) / f"{name}.py").write_text(source)
    return path


def site_of(path):
    return next(path.glob("lib/*/site-packages"))


def examine(path, script=SCRIPT):
    return Examiner(script, None, ["8.7"]).examine(Candidate(str(Path(path, "bin/python"))))


@pytest.mark.parametrize("part", ["itself", "the folder above", "its packages"])
def test_root_runs_it_as_the_user_who_can_change_it(folder, monkeypatch, part):
    path = venv(folder / "venv", onnxruntime=TELLS_ITS_USER + CPU_ONLY)
    shutil.chown({"itself": path, "the folder above": folder, "its packages": site_of(path)}[part], "nobody")
    monkeypatch.setenv("TOKEN", "root's")
    found = examine(path)
    assert found["user"] == "nobody"
    assert found["findings"]["onnxruntime"]["version"] == str(((OWNER.pw_uid,) * 3, [OWNER.pw_gid], None))
    assert os.getresuid() == (0, 0, 0)


@pytest.mark.parametrize(
    "fault", ["no account", "two owners", "in another's folder", "open to all", "another user", "odd name"]
)
def test_one_that_cannot_run_as_its_owner_is_not_run(folder, fault):
    path = venv(folder / ("a\x1b[2J" if fault == "odd name" else "venv"))
    (folder / "ran").touch()
    (folder / "ran").chmod(0o666)
    (site_of(path) / "start.pth").write_text(f"import os; open('{folder}/ran', 'w').write('yes')")
    if fault in ("two owners", "in another's folder"):
        shutil.chown(folder, "daemon")
        shutil.chown(site_of(path) if fault == "two owners" else path, "nobody")
    elif fault == "open to all":
        site_of(path).chmod(0o777)
    else:
        os.chown(path, 54321 if fault == "no account" else OWNER.pw_uid, -1)
    examiner = Examiner(SCRIPT, None, [])
    with acting_as(OTHER if fault == "another user" else pwd.getpwuid(0)):
        found = examiner.examine(Candidate(str(path / "bin/python")))
    assert found["not_examined"]
    assert (folder / "ran").read_text() == ""


def test_a_package_that_crashes_or_hangs_hides_no_other_and_nothing_is_left(folder, monkeypatch):
    path = venv(
        folder / "venv",
        torch="import os; os.kill(os.getpid(), 4)",
        torchvision="import ctypes; ctypes.string_at(0)",
        tensorflow="import time; time.sleep(60)",
        cv2="import ctypes; ctypes.CDLL('libcudnn.so.5')",
        onnxruntime=f"import os; open(os.path.expanduser('~/settings'), 'w'); print('FOUND it')\n{CPU_ONLY}",
    )
    (site_of(path) / "tensorrt").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setattr(examining, "PACKAGE_SECONDS", 4)
    before = sorted(folder.rglob("*"))
    assert {name: each["cause"] for name, each in examine(path)["findings"].items()} == {
        "torch": "illegal_instruction",
        "torchvision": "unknown",
        "tensorflow": "stalled",
        "cv2": "cudnn_not_found",
        "onnxruntime": "cpu_only_package",
    }
    assert sorted(folder.rglob("*")) == before


def test_a_python_that_has_gone_is_not_examined(folder):
    (folder / "bin").mkdir()
    (folder / "bin/python").symlink_to("/usr/bin/python3.5")
    assert "No such file" in examine(folder)["not_examined"]


def test_the_questions_run_on_python_3_6():
    script = with_modules([checking, onnxruntime_checking], SCRIPT)
    argv = [software.python("3.6") / "bin/python", "-Bc", script, '{"system_python": null}', "survey"]
    said = json.loads(subprocess.check_output(argv, text=True).partition("FOUND")[2])
    assert (said["version"], bool(said["pip"])) == ("3.6", True)


def test_the_real_torch_computes_what_is_expected_of_a_gpu():
    """The CPU is in the GPU's place."""
    on_cpu = "ones = torch.ones; torch.ones = lambda *shape, device=None: ones(*shape)\n"
    script = with_modules([checking, onnxruntime_checking], real_torch.CPU_AS_GPU + on_cpu + SCRIPT)
    output = subprocess.check_output([real_torch.python(), "-Bc", script, '{"gpus": []}', "torch"], text=True)
    assert '"result": "passed"' in output


def test_what_it_says_of_its_version_reaches_no_command(folder):
    path = venv(folder / "venv")
    found = examine(path, SCRIPT.replace("version=version,", "version='3.{{ 1 }}',"))
    assert "version" in found["not_examined"]
