"""Give failed checks their cause and their fix. The control node does it, so that hosts load no catalogue."""

from typing import Iterable, List, Optional

from ..catalogue.steps import VERIFY, StepFixes
from ..causes import fix_for
from . import imports, onnxruntime_gpu
from .output import failure_in
from .schema import Check

# These stay, whatever the output shows, since edgeml_ignore_blockers names them.
_KEPT = (imports.CAUSE, onnxruntime_gpu.CAUSE)


def explained(checks: Iterable[Check], is_ours: bool) -> List[Check]:
    """In a virtual environment of ours, the fixes name this collection's variables."""
    return [_explained(check.copy(), VERIFY if is_ours else None) for check in checks]


def _explained(check: Check, step: Optional[StepFixes]) -> Check:
    if "output" in check:
        found = failure_in(check.pop("output"), check["message"], step, check["cause"])
        check["message"], check["fix"] = found.message, found.fix
        if check["cause"] in _KEPT:
            general = fix_for(check["cause"])
            check["fix"] = general if found.cause == check["cause"] else f"{found.fix} {general}"
        else:
            check["cause"] = found.cause
    if check["result"] == "failed":
        check.setdefault("fix", fix_for(check["cause"], step))
    return check
