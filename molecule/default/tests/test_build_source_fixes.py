"""The source fixes, on the real PyTorch 1.13.1."""

import shutil
import subprocess

from ansible_collections.edgeml.jetson.plugins.module_utils.engine.edits import apply_edits
from ansible_collections.edgeml.jetson.plugins.plugin_utils.plan.plan import build_plan
from support.hosts import facts
from testhosts.software import debian_source


def test_the_fixes_apply_twice_over_with_the_same_result(tmp_path):
    real = debian_source("pytorch", "bookworm", "tar -xf pytorch_*.orig.tar.* -C /out --strip-components=1")
    for folder in ("aten/src/ATen/cpu", "aten/src/ATen/cuda", "torch/distributed/rpc", "torch/utils"):
        shutil.copytree(real / folder, tmp_path / folder)

    def changed_lines():
        diff = subprocess.run(["diff", "-r", real, tmp_path], capture_output=True, text=True).stdout
        return [line[1:].strip() for line in diff.splitlines() if line.startswith(">")]

    request = {"version": "1.13.1", "python": "3.8", "extra_env": {"USE_TENSORPIPE": "0"}}
    edits = [
        edit
        for host in (facts("nano"), facts("orin-jp5"))
        for edit in build_plan(host, **request)["artifacts"][0]["recipe"]["edits"]
    ]
    assert len(apply_edits(tmp_path, edits)) == 5
    once = changed_lines()
    assert once == [
        "#if defined(__aarch64__) && (defined(__clang__) || __GNUC__ > 8)",
        "device_prop.maxThreadsPerBlock /= 2;",
        "constexpr int CUDA_NUM_THREADS = 512;",
        "return False  # built without TensorPipe",
        "'7.0', '7.2', '7.5', '8.0', '8.6', '8.7']",
    ]
    assert apply_edits(tmp_path, edits) == []
    assert changed_lines() == once
