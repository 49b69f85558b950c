"""A stand-in has one defect at a time. The real ONNX Runtime runs the model on the CPU."""

import subprocess
import sys
import zipfile

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils.install import (
    checking,
    onnxruntime_checking,
)
from ansible_collections.edgeml.jetson.plugins.module_utils.install.checks import with_modules
from ansible_collections.edgeml.jetson.plugins.module_utils.install.explaining import explained
from ansible_collections.edgeml.jetson.plugins.modules import _framework_checks
from support.environments import Home, publish
from testhosts import software

RUNTIME = """
import checking, os, signal, sys
from types import SimpleNamespace as Space

def no_device(symptom):
    raise checking.NotChecked("no GPU device")

def InferenceSession(model, providers):
    values = Space(tolist=lambda: computed)
    return Space(get_providers=lambda: started, run=lambda *all: [values])

checking.check_gpu_access = lambda symptom: None
get_available_providers = lambda: available
available = started = ["CUDAExecutionProvider", "CPUExecutionProvider"]
computed = [0, 2]
"""
NO_CUDNN = "libcudnn.so.9: cannot open shared object file: No such file or directory"


def installed(folder, *requirements):
    home, files = Home(folder), {"onnxruntime/__init__.py": b""}
    publish(home.index, "numpy", "2.2.0", files={"numpy/__init__.py": b"array = lambda *all: all"})
    for name in ("onnxruntime", "onnxruntime_gpu"):
        publish(home.index, name, "1.24.0", files=files)
    home.install("2.6.0", ["numpy", *requirements])
    return home


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return installed(tmp_path_factory.mktemp("onnxruntime"), "onnxruntime-gpu")


def check(home, defect, ignore=()):
    (home.site / "onnxruntime/__init__.py").write_text(RUNTIME + defect)
    asked = {
        "pythons": [str(home.current / "bin/python")],
        "script": "",
        "expectations": {},
        "ignore": ignore,
    }
    unset = dict.fromkeys(("user", "require_gpu", "commands", "home"))
    checks = explained(_framework_checks.check(asked | unset, print)["checks"], True)
    return [each for each in checks if each["name"] == "onnxruntime GPU"]


@pytest.mark.parametrize(
    ("defect", "result", "fact"),
    [
        ("", "passed", "runs a model"),
        ("checking.check_gpu_access = no_device", "not checked", "no GPU device"),
        ("InferenceSession = lambda *a, **k: os.kill(os.getpid(), signal.SIGKILL)", "not checked", "memory"),
        (
            "available = ['CPUExecutionProvider']; checking.check_gpu_access = no_device",
            "failed",
            "has no CUDA",
        ),
        (
            f"started = ['CPUExecutionProvider']; print({NO_CUDNN!r}, file=sys.stderr)",
            "failed",
            "libcudnn.so.9",
        ),
        ("computed = [-1, 2]", "failed", "[-1, 2]"),
    ],
)
def test_only_a_model_that_ran_on_the_gpu_passes(home, defect, result, fact):
    (found,) = check(home, defect)
    assert (found["result"], fact in found["message"]) == (result, True)
    assert found.get("cause") == ("onnxruntime_on_cpu" if result == "failed" else None)
    assert ("onnxruntime_on_cpu" in found.get("fix", "")) == (result == "failed")


def test_the_cpu_can_be_accepted(home):
    (found,) = check(home, "started = ['CPUExecutionProvider']", ignore=["onnxruntime_on_cpu"])
    assert (found["result"], found["cause"]) == ("not checked", "onnxruntime_on_cpu")


def test_torch_is_imported_first_where_pip_brought_cuda(home):
    needs_torch = (
        "def InferenceSession(*a, start=InferenceSession, **k): sys.modules['torch']; return start(*a, **k)"
    )
    assert check(home, needs_torch)[0]["result"] == "failed"
    (home.site / "nvidia").mkdir()
    assert check(home, needs_torch)[0]["result"] == "passed"


def test_the_cpu_package_over_it_is_named(tmp_path):
    (found,) = check(installed(tmp_path, "onnxruntime-gpu", "onnxruntime"), "available = []")
    assert "has replaced the files" in found["fix"]


def test_the_cpu_package_alone_is_not_checked(tmp_path):
    assert check(installed(tmp_path, "onnxruntime"), "available = []") == []


def test_the_real_runtime_computes_what_is_expected(tmp_path):
    with zipfile.ZipFile(software.wheel("onnxruntime==1.20.1", "{}.{}".format(*sys.version_info))) as wheel:
        wheel.extractall(tmp_path)
    script = """
import checking, onnxruntime, onnxruntime_checking
checking.check_gpu_access, onnxruntime_checking.PROVIDER = str, "CPUExecutionProvider"
print(onnxruntime_checking.uses_gpu(onnxruntime))
"""
    argv = [sys.executable, "-Bc", with_modules([checking, onnxruntime_checking], script)]
    assert "runs a model" in subprocess.check_output(argv, cwd=tmp_path, text=True)
