"""The CPU time of real torchvision on a workstation builder, beside a native build and full emulation.

`jetson_torch.yml` builds the whole package both ways at once, and installs and verifies each. Then two
files are compiled alone.
"""

import platform
import shutil
import tempfile
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import workstation_hosts as hosts
from ansible_collections.edgeml.jetson.plugins.module_utils import files
from ansible_collections.edgeml.jetson.plugins.module_utils.engine.tree import Tree
from testhosts import software
from testhosts.cache import cached
from testhosts.hosts import DISK, Host
from testhosts.podman import podman
from timing import running, time_inventory

TORCH = "torch==2.11.0"  # PyPI's first for aarch64 that has CUDA
VISION = "0.21.0"  # Debian 13's

HEADERS = f"{hosts.SOURCES}/torch/include"
OPTIONS = f"-std=c++17 -DWITH_CUDA -I{HEADERS} -I{HEADERS}/torch/csrc/api/include"
# With the options that torchvision's own build gives them.
SAMPLE = {
    "cpu/nms_kernel.cpp": "g++-13 -O2 -g -fPIC",
    "cuda/nms_kernel.cu": "/usr/local/cuda/bin/nvcc -ccbin g++-13 -arch=sm_110 --expt-relaxed-constexpr "
    "-Xcompiler -fPIC -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ "
    "-D__CUDA_NO_HALF2_OPERATORS__",
}
# It enters the copy by the collection's own code, as a build does.
TIMED = f"""
import os, subprocess, sys
from pathlib import Path

way, *argv = sys.argv[1:]
if way != "native":
    sys.path.insert(0, "/srv/collection")
    from plugins.module_utils.workstation.copies import Copy
    from plugins.module_utils.workstation.entering import Chroot

    copy = Copy(Path("{hosts.FOLDER}"), os.listdir("{hosts.FOLDER}/roots")[0])
    tools = copy.load().replacements if way == "workstation" else dict()
    argv = Chroot(copy, "aarch64", dict(), ["{hosts.SOURCES}"]).command(tools) + argv
before = sum(os.times()[2:4])
subprocess.run(argv, check=True, cwd="/")
print(sum(os.times()[2:4]) - before)
"""


def unpack(folder: Path) -> None:
    with zipfile.ZipFile(software.wheel(TORCH, "3.13")) as wheel:
        wheel.extractall(folder, [name for name in wheel.namelist() if name.startswith("torch/include/")])
    shutil.unpack_archive(software.upstream_archive("pytorch-vision", "trixie"), folder / "vision")


def wanted(machine: str, store: Path) -> dict[str, Any]:
    return {
        "pytorch_wheel": str(software.wheel(TORCH, "3.13", machine)),
        "pytorch_torchvision": VISION,
        "pytorch_torchvision_source": str(software.upstream_archive("pytorch-vision", "trixie")),
        "edgeml_store": str(store / machine),
        "edgeml_report_dir": str(store / "reports" / machine),
    }


def build_whole(inventory: dict[str, Any], builder: Host, builds: Path) -> Counter[str]:
    """The CPU seconds of all that runs on the builder, the engine and Ansible's modules too, by step."""
    seconds: Counter[str] = Counter()
    step, used = None, 0
    with ThreadPoolExecutor() as pool:
        run = pool.submit(time_inventory, "jetson_torch.yml", inventory)
        while not run.done():
            if (now := _step(builds)) != step:
                before, used = used, _cpu_seconds(builder)
                if step:
                    seconds[step] += used - before
                print(f"{builder.name}, {step or 'before the build'}: {used - before} s", flush=True)
                step = now
            time.sleep(0.25)
    print(*(line for line in run.result().output.splitlines() if "checks passed" in line), sep="\n")
    return seconds


def _step(builds: Path) -> str | None:
    for folder in builds.glob("torchvision-*"):
        tree = Tree(builds, folder.name)
        if tree.is_running():
            return str((files.read_json(tree.progress) or {"step": "start"})["step"])
    return None


def _cpu_seconds(host: Host) -> int:
    return round(int(podman("stats", "--no-stream", "--format={{.CPUNano}}", host.container)) / 1e9)


def compile_sample(native: Host, desk: Host, sources: Path) -> Counter[str]:
    operators = next(sources.glob("vision/*/torchvision/csrc/ops")).relative_to(sources)
    seconds: Counter[str] = Counter()
    for name, compiler in SAMPLE.items():
        command = f"{compiler} {OPTIONS} -c {hosts.SOURCES}/{operators}/{name} -o /tmp/sample.o"
        for way, host in (("native", native), ("workstation", desk), ("emulated", desk)):
            taken = round(float(host.shell(f"runuser -u owner -- python3 -B - {way} {command}", stdin=TIMED)))
            seconds[way] += taken
            print(f"{name}, {way}: {taken} s", flush=True)
    return seconds


def main() -> None:
    sources = cached("sources/workstation-benchmark", unpack)
    native, board, desk = hosts.native(sources), hosts.board(), hosts.desk(sources)
    with (
        tempfile.TemporaryDirectory() as store,
        running(native) as to_native,
        running(board) as to_board,
        running(desk) as to_desk,
        ThreadPoolExecutor() as pool,
    ):
        to_native |= {"edgeml_build_dir": f"{DISK}/build", "cuda_architectures": "11.0"}
        # Emulated, the byte code of all of torch would take longer than the checks.
        to_board |= {"edgeml_environment": {"PIP_COMPILE": "false"}}
        alone = {"all": {"hosts": {"native": to_native}, "vars": wanted(platform.machine(), Path(store))}}
        pair = {
            "all": {"hosts": {"board": to_board}, "vars": wanted("aarch64", Path(store))},
            "builders": {"hosts": {"desk": to_desk | hosts.desk_variables(desk)}},
        }
        natively = pool.submit(build_whole, alone, native, native.disk / "build")
        on_desk = build_whole(pair, desk, desk.disk / "workstation/builds")
        sample = compile_sample(native, desk, sources)
    print(f"whole: {on_desk.total() / natively.result().total():.2f} of native")
    for way in ("native", "emulated"):
        print(f"sample: {sample['workstation'] / sample[way]:.2f} of {way}")


if __name__ == "__main__":
    main()
