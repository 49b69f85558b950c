"""Check a virtual environment's onnxruntime-gpu, which goes on with the CPU where CUDA fails."""

import pwd
from pathlib import Path
from typing import List

from . import checking, onnxruntime_checking, record
from .checks import run_as, separate_results, with_modules
from .schema import Check

CAUSE = "onnxruntime_on_cpu"

_NAME = "onnxruntime"
_CHECK = checking.gpu_check_name(_NAME)
_SCRIPT = f"""
import checking, onnxruntime_checking
check = lambda package, expected: onnxruntime_checking.uses_gpu(package)
checking.report_separately({_CHECK!r}, check, {_NAME!r}, {{}})
"""
_REPLACED = (
    "The package onnxruntime has replaced the files of onnxruntime-gpu. "
    "Take it out of your requirements, or out of the package that requires it."
)


def check(environment: Path, user: pwd.struct_passwd, only_warns: bool) -> List[Check]:
    found = record.load(environment)
    if not (found and f"{_NAME}-gpu" in found["packages"]):
        return []
    script = with_modules([checking, onnxruntime_checking], _SCRIPT)
    result = run_as(user, [str(environment / "bin/python"), "-BIc", script])
    checks = separate_results(_CHECK, result)
    for each in (each for each in checks if each["result"] == "failed"):
        if (
            each["cause"] == "cpu_only_package"
            and _NAME in found["packages"]
            and _NAME not in found["provided"]
        ):
            each["fix"] = _REPLACED
        if each["cause"] != "missing_group":
            each["cause"], each["result"] = CAUSE, "not checked" if only_warns else "failed"
    return checks
