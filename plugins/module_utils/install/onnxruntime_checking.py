"""Whether ONNX Runtime can use the GPU. Like `checking`, this travels to the checked Python."""

import importlib
import importlib.util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING or "." in __name__:  # Before Python 3.10, a module from a zip has no __package__ yet.
    from . import checking
else:
    import checking

PROVIDER = "CUDAExecutionProvider"

# An ONNX model that takes the Relu of two numbers.
_RELU = bytes.fromhex(
    "08073a330a0c0a0178120179220452656c75120167"
    "5a0f0a0178120a0a08080112040a020802620f0a0179120a0a08080112040a0208024202100b"
)


def uses_gpu(onnxruntime: Any) -> str:
    if PROVIDER not in onnxruntime.get_available_providers():
        raise checking.Failed("cpu_only_package", f"onnxruntime has no {PROVIDER}.")
    checking.check_gpu_access(f"{PROVIDER} cannot be tried")
    _load_pips_cuda(onnxruntime)
    session = onnxruntime.InferenceSession(_RELU, providers=[PROVIDER])
    if PROVIDER not in session.get_providers():  # It has gone on with the CPU.
        raise SystemExit(f"{PROVIDER} did not start.")  # What it printed before says why.
    values = importlib.import_module("numpy").array([-1, 2], "float32")
    result = session.run(None, {"x": values})[0].tolist()
    if result != [0, 2]:
        raise checking.Failed("verification_failed", f"onnxruntime computed {result}, and not [0, 2].")
    return f"{PROVIDER} runs a model"


def _load_pips_cuda(onnxruntime: Any) -> None:
    """The loader does not look among pip's packages. These are the two ways that applications take."""
    if not importlib.util.find_spec("nvidia"):
        return
    if importlib.util.find_spec("torch"):
        importlib.import_module("torch")
    elif hasattr(onnxruntime, "preload_dlls"):
        onnxruntime.preload_dlls()
