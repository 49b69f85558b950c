"""What the doctor asks a user's own Python, 3.6 too; see module_utils/doctor/examining.py.

An exception ends the script, so that its traceback is diagnosed.
"""

import contextlib
import glob
import importlib
import importlib.util
import json
import os
import re
import site
import subprocess
import sys
import sysconfig
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, Callable, Dict, List, Optional

from checking import Failed, NotChecked, any_runs_on, check_gpu_access
from onnxruntime_checking import uses_gpu

_OF_THE_SYSTEM = ("cv2", "tensorrt")
_ASK_SYSTEM = "import sys; print('%d.%d' % sys.version_info[:2], *sys.path, sep='\\n')"


def found(**facts: object) -> None:
    print("\nFOUND", json.dumps(facts), flush=True)


def survey(system_python: Optional[str]) -> None:
    version = "{}.{}".format(*sys.version_info)
    is_virtual = sys.prefix != getattr(sys, "real_prefix", sys.base_prefix)
    is_system = sys.prefix in ("/usr", "/usr/local")
    folder = site.getusersitepackages() if is_system else sysconfig.get_path("purelib")
    specs = {name: importlib.util.find_spec(name) for name in QUESTIONS}
    modules = {name: path for name, path in zip(specs, map(_place, specs.values())) if path}
    folders = _system_folders(system_python, version)
    copies = {name: _place(PathFinder.find_spec(name, folders)) for name in _OF_THE_SYSTEM}
    listed = [
        (each, re.match(r"(.+?)-(\d[^-]*?)(-.*)?\.(dist-info|egg-info|egg)$", os.path.basename(path)))
        for each in filter(None, sys.path)
        for path in sorted(glob.glob(os.path.join(glob.escape(each), "*-*")))
    ]
    names = [(re.sub("[-_.]+", "-", match[1]).lower(), match[2], each) for each, match in listed if match]
    marker = os.path.join(sysconfig.get_path("stdlib"), "EXTERNALLY-MANAGED")
    found(
        version=version,
        site=folder,
        pip=next((number for name, number, _ in names if name == "pip"), None),
        has_ensurepip=bool(_place(importlib.util.find_spec("ensurepip"))),
        is_managed=not is_virtual and os.path.exists(marker),
        modules=modules,
        system_modules={
            name: path
            for name, path in copies.items()
            if path and os.path.realpath(path) != os.path.realpath(modules.get(name, "/"))
        },
        distributions=[{"name": name, "folder": each} for name, _, each in names],
        read_only=[
            each
            for each in {folder, *(each for _, _, each in names)}
            if os.path.exists(each) and not os.access(each, os.W_OK)
        ],
    )


def _place(spec: Optional[ModuleSpec]) -> Optional[str]:
    """An empty folder that pip left behind imports too, and is no package."""
    if not (spec and spec.has_location and spec.origin):
        return None
    return os.path.dirname(spec.origin) if spec.submodule_search_locations else spec.origin


def _system_folders(system_python: Optional[str], version: str) -> List[str]:
    """Where apt and `make install` put packages, if they are for this version of Python."""
    if not system_python:
        return []
    its_version, *path = subprocess.check_output([system_python, "-BIc", _ASK_SYSTEM]).decode().splitlines()
    folders = [each for each in path if each.endswith("-packages") and its_version == version]
    return [each for each in folders if not glob.glob(f"{glob.escape(each)}/opencv*python*.dist-info")]


def _check_kernels(codes: List[str], cuda: str, gpus: List[str]) -> None:
    for gpu in gpus if codes else ():
        if any_runs_on(codes, gpu, cuda) is False:
            raise Failed("unsupported_gpu_arch", f"It has kernels for {' '.join(codes)}, and not for {gpu}.")


def _expect(result: object, right: object) -> None:
    if result != right:
        raise Failed("verification_failed", f"It computed {result}, and not {right}.")


def _torch(torch: Any, gpus: List[str]) -> str:
    found(cuda=torch.version.cuda)
    if not torch.version.cuda:
        raise Failed("cpu_only_torch", "It was built without CUDA.")
    if importlib.util.find_spec("numpy"):
        torch.from_numpy(importlib.import_module("numpy").ones(2))
    flags = getattr(torch._C, "_cuda_getArchFlags", str)() or ""
    _check_kernels(flags.split(), torch.version.cuda, gpus)
    if not torch.cuda.is_available():
        check_gpu_access("torch.cuda.is_available() is False")
        torch.cuda.init()  # It raises the reason.
    ones = torch.ones(1, 1, 2, 2, device="cuda")
    # One of its own kernels, then cuBLAS and cuDNN.
    _expect(torch.nn.functional.conv2d((ones + ones) @ ones, ones).item(), 16)
    return f"computes on {torch.cuda.get_device_name(0)}"


def _torchvision(torchvision: Any, gpus: List[str]) -> str:
    torch = importlib.import_module("torch")

    def try_nms(device: str) -> None:
        boxes = torch.tensor([[0.0, 0, 10, 10], [1, 1, 11, 11]], device=device)
        _expect(torchvision.ops.nms(boxes, torch.tensor([0.8, 0.9], device=device), 0.5).tolist(), [1])

    try_nms("cpu")
    if not torch.version.cuda:
        raise Failed("cpu_only_torch", "Its torch was built without CUDA.")
    if not any(b".nv_fatbin" in path.read_bytes() for path in Path(torchvision.__file__).parent.glob("*.so")):
        raise Failed("torchvision_mismatch", "It was built without CUDA, and its torch with CUDA.")
    if not torch.cuda.is_available():
        raise NotChecked("it fits torch and has CUDA kernels, but torch sees no GPU")
    try_nms("cuda")
    return "nms runs on the GPU"


def _tensorflow(tf: Any, gpus: List[str]) -> str:
    if not tf.test.is_built_with_cuda():
        raise Failed("cpu_only_tensorflow", "It was built without CUDA.")
    if hasattr(tf.sysconfig, "get_build_info"):
        found(cuda=tf.sysconfig.get_build_info().get("cuda_version"))
    device = tf.test.gpu_device_name()
    if not device:
        check_gpu_access("TensorFlow sees no GPU")
        sys.exit("TensorFlow sees no GPU.")  # What it printed before says why.
    with tf.device(device):
        total = tf.reduce_sum(tf.matmul(tf.ones((2, 2)), tf.ones((2, 2))))
    _expect(float(total if tf.executing_eagerly() else tf.Session().run(total)), 8)
    return f"computes on {device}"


def _opencv(cv2: Any, gpus: List[str]) -> str:
    features = re.findall(r"(?m)^ *(?:NVIDIA )?(CUDA|GStreamer): +YES", cv2.getBuildInformation())
    found(features=features)
    if "CUDA" not in features:
        raise Failed("cpu_only_package", "It was built without CUDA.")
    if cv2.cuda.getCudaEnabledDeviceCount() < 1:
        check_gpu_access("OpenCV sees no GPU")
    image = cv2.cuda_GpuMat()
    image.upload(importlib.import_module("numpy").ones((2, 2), "uint8"))
    # Adding needs a module of opencv_contrib, which a build may lack.
    if hasattr(cv2.cuda, "add"):
        _expect(int(cv2.cuda.add(image, image).download().sum()), 8)
    return "uses the GPU"


def _tensorrt(tensorrt: Any, gpus: List[str]) -> str:
    if importlib.util.find_spec("numpy"):
        tensorrt.nptype(tensorrt.float32)  # Up to JetPack 5, this uses a name that NumPy 1.24 removed.
    check_gpu_access("TensorRT cannot be tried")
    tensorrt.Builder(tensorrt.Logger()).create_builder_config()
    return "its builder starts on the GPU"


QUESTIONS: Dict[str, Callable[[Any, List[str]], str]] = {
    "torch": _torch,
    "torchvision": _torchvision,
    "tensorflow": _tensorflow,
    "cv2": _opencv,
    "onnxruntime": lambda onnxruntime, gpus: uses_gpu(onnxruntime),
    "tensorrt": _tensorrt,
}


def ask(name: str, gpus: List[str], folder: str = "") -> None:
    """With `folder`, the package comes from there, and NumPy still from this Python."""
    # If memory runs out, the kernel is to end this process and not the user's service.
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    if folder:
        with contextlib.suppress(ImportError):
            importlib.import_module("numpy")
        sys.path.insert(0, folder)
    package = importlib.import_module(name)
    found(version=str(getattr(package, "__version__", "")))
    try:
        found(result="passed", message=QUESTIONS[name](package, gpus))
    except NotChecked as reason:
        found(result="not checked", message=str(reason))
    except Failed as failure:
        found(**failure.fields)


if __name__ == "__main__":
    host, subject = json.loads(sys.argv[1]), sys.argv[2]
    if subject == "survey":
        survey(host["system_python"])
    else:
        ask(subject, host["gpus"], *sys.argv[3:])
