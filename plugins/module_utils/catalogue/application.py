"""The user's own requirements and checks."""

from .entry import Cause

CAUSES = {
    "hash_mismatch": Cause(
        "A package does not have any of the hashes that `edgeml_requirements` lists for it.",
        "If the hashes are only those of another machine's wheels, lock for all platforms, as `uv lock` and "
        "`uv pip compile --generate-hashes` do. Otherwise the index has changed the file: do not trust it.",
    ),
    "import_failed": Cause(
        "A package that you asked for was installed, but does not import.",
        "Pin a version that works on this host. If it can only be imported with a display or a device, set "
        "`edgeml_ignore_blockers: [import_failed]`.",
    ),
    "onnxruntime_on_cpu": Cause(
        "`onnxruntime-gpu` was installed, but cannot run a model on the GPU.",
        "Ask for `onnxruntime-gpu` without a version, so that a Jetson gets the wheel for its JetPack. "
        "Elsewhere, pin a version for this host's CUDA and cuDNN. If the CPU is enough, set "
        "`edgeml_ignore_blockers: [onnxruntime_on_cpu]`.",
    ),
    "verify_command_failed": Cause(
        "A command in `edgeml_verify_commands` failed.",
        "Correct the application or the command, and run again. To give the command more time, or files from "
        "the control node, write it as `{cmd: COMMAND, timeout: SECONDS, files: [PATH]}`.",
    ),
}
