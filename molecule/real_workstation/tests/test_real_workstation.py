"""Real PyTorch 2.6.0 for an Orin, compiled on x86-64. It takes hours, and resumes if stopped."""

import json
import os
from pathlib import Path

import pytest
import yaml
from support import plays, real_pytorch
from testhosts.arm64 import ROOT

# As upstream's source would have them on a Jetson. Debian's allows all four.
WHOLE = ("USE_CUDNN", "USE_DISTRIBUTED", "USE_KINETO", "USE_PYTORCH_QNNPACK")
USES = """
import platform, torch
print(torch.__config__.show())
print(platform.machine(), torch._C._cuda_getArchFlags(), torch.backends.cudnn.is_available(),
      torch.distributed.is_gloo_available(), torch.autograd.kineto_available(),
      "qnnpack" in torch.backends.quantized.supported_engines)
"""


@pytest.fixture(scope="module")
def wanted(tmp_path_factory):
    debians = yaml.safe_load(real_pytorch.SETTINGS_FILE.read_text())
    env = {name: value for name, value in debians["pytorch_extra_env"].items() if name not in WHOLE}
    return {
        **debians,
        **real_pytorch.variables(tmp_path_factory.mktemp("store")),
        "pytorch_cudnn": True,
        "pytorch_extra_packages": f"{debians['pytorch_extra_packages']} libgloo-cuda-dev",
        "pytorch_extra_env": env | {"USE_TENSORPIPE": 0},
        "edgeml_build_dir": "/dev/shm/build",  # The board has no room to build.
        "edgeml_workstation_dir": "/mnt/work/workstation",
    }


@pytest.fixture(scope="module")
def provision(wanted):
    inventory = ("-i", os.environ["MOLECULE_INVENTORY_FILE"])
    return lambda: plays.play("jetson_torch.yml", *inventory, variables=wanted)


@pytest.fixture(scope="module")
def first_run(provision):
    return provision()


def test_it_is_built_on_the_workstation_and_verified_on_the_board(first_run, wanted):
    assert "PyTorch 2.6.0 installed" in first_run.text
    (path,) = Path(wanted["edgeml_store"]).glob("*/manifest.json")
    print(path.read_text())
    manifest = json.loads(path.read_text())
    assert manifest["built_on"] == {"host": "real-desk", "root_of": "real-board"}
    assert {manifest["options"][name] for name in WHOLE} == {"1"}


def test_it_has_all_its_parts_and_code_for_orin_alone(first_run, machines):
    python = f"arm64 chroot {ROOT} /opt/edgeml/pytorch/current/bin/python -"
    said = machines["real-board"].box.shell(python, stdin=USES)
    print(said)
    assert said.endswith("aarch64 sm_87 True True True True")


def test_a_second_run_changes_nothing(first_run, provision):
    assert provision().changed == 0
