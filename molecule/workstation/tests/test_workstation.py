"""A workstation builds for an arm64 board. The tests run in order, each from what the last one left."""

import json
import os
import time
from pathlib import Path

import pytest
from support import miniature, plays, workstations
from testhosts.arm64 import ROOT

FOLDER = "/home/owner/.local/share/edgeml/workstation"
SECRET = "planted-0f3a9c"
# Readable by all, so that only their place keeps them out.
PLANTED = (
    "home/owner/.ssh/id_ed25519",
    "etc/NetworkManager/system-connections/wifi",
    "etc/apt/auth.conf.d/fleet.conf",
    "usr/local/bin/deploy",
    "usr/lib/python3.13/secrets.txt",
    "opt/robot/token",
)
# Keeps the compile waiting, and notes what it sees.
HOLD = """
uname -m > ../seen && grep -m1 Features /proc/cpuinfo >> ../seen && id -u >> ../seen
touch ../waiting && until [ -e ../released ]; do sleep 1; done
"""


@pytest.fixture(scope="module")
def board(machines):
    board = machines["workstation-board"]
    for path in PLANTED:
        board.sh(f"echo {SECRET} | install -D -m 644 /dev/stdin {ROOT}/{path}")
    board.sh(f"echo '# {SECRET}' >> {ROOT}/etc/bash.bashrc")
    source = f"deb https://apt.example/{SECRET}/fleet/ubuntu noble main"
    board.sh(f"echo '{source}' > {ROOT}/etc/apt/sources.list.d/fleet.list")
    return board


@pytest.fixture(scope="module")
def desk(machines):
    return machines["workstation-desk"]


@pytest.fixture(scope="module")
def wanted(desk, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wanted")
    return {
        "pytorch_version": "2.9.1",
        "pytorch_source": miniature.archive(folder, "2.9.1"),
        "pytorch_prepare_commands": [["sh", "-ec", HOLD]],
        "pytorch_build_requirements": [workstations.source_package(desk.box)],
        "pytorch_torchvision": True,
        "pytorch_torchvision_source": str(miniature.vision(folder / "vision")),
        "edgeml_store": str(folder / "store"),
        "build_log_dir": str(folder / "logs"),
        "edgeml_build_dir": "/dev/shm/build",  # As on a full eMMC, the board has no room to build.
        "edgeml_cross_nvcc": workstations.cross_nvcc(desk.box, "13.0.88"),
    }


def start(playbook, wanted, *options, **more):
    inventory = os.environ["MOLECULE_INVENTORY_FILE"]
    return plays.start(playbook, "-i", inventory, *options, variables=wanted | more)


def play(playbook, wanted, *options, fails=False, **more):
    return plays.finish(start(playbook, wanted, *options, **more), fails)


def on_board(board):
    return board.sh(f"find {ROOT} -xdev -type d -print -o -printf '%p %T@\\n' | sort")


def outside_home(desk):
    return {line for line in desk.files() if not line.startswith(("/home/owner", "/tmp", "/mnt/work"))}


def test_a_mismatched_nvcc_is_refused_before_the_build(board, desk, wanted):
    before = on_board(board)
    other = workstations.cross_nvcc(desk.box, "13.0.48")
    run = play("jetson_torch.yml", wanted, fails=True, edgeml_cross_nvcc=other)
    assert "[cross_tools_disagree]" in run.text
    assert "V13.0.48" in run.text
    assert "V13.0.88" in run.text
    assert desk.sh(f"ls {FOLDER}/builds") == ""
    assert on_board(board) == before


def test_the_copy_holds_no_secret_and_no_account(desk):
    assert desk.sh(f"grep -rlsF {SECRET} {FOLDER}/roots/*/root || true") == ""
    assert desk.sh(f"cd {FOLDER}/roots/*/root && cut -d: -f1 etc/passwd").split() == ["root", "builder"]
    assert desk.sh(f"cd {FOLDER}/roots/*/root && ls -d etc/*shadow* etc/ssh etc/sudoers* || true") == ""


def test_it_is_built_there_through_a_kill_and_verified_on_the_board(board, desk, wanted):
    before = outside_home(desk)
    process = start("jetson_torch.yml", wanted, "--skip-tags", "always")  # torchvision needs a second round.
    while not desk.sh(f"ls {FOLDER}/builds/torch-*/waiting || true"):
        assert process.poll() is None, process.stdout.read()
        time.sleep(2)
    engine = desk.sh("grep -ls 'engine[.]pyz' /proc/[0-9]*/cmdline | cut -d/ -f3")
    assert desk.sh(f"stat --format=%U /proc/{engine}") == "owner"
    desk.sh(f"kill -KILL {engine} && cd {FOLDER}/builds/torch-2* && touch released")
    run = plays.finish(process)

    assert "copying its root" not in run.text
    assert "PyTorch 2.9.1 installed" in run.text
    assert f"built by {desk.name} in a copy of {board.name}'s root" in run.text
    assert "The last attempt was interrupted" in desk.sh(f"cat {FOLDER}/builds/torch-2*/build.log")
    assert outside_home(desk) == before
    assert (
        board.sh(f"ls -d /dev/shm/build {ROOT}/usr/bin/ccache {ROOT}/usr/include/python3*/Python.h || true")
        == ""
    )


def test_the_build_saw_the_boards_processor_and_ran_cross_tools(desk):
    machine, features, user = desk.sh(f"cat {FOLDER}/builds/torch-2*/seen").splitlines()
    assert (machine, user) == ("aarch64", "1000")
    assert "asimddp" in features
    assert "sve" not in features
    record = json.loads(desk.sh(f"cat {FOLDER}/roots/*/root.json"))
    replaced = {os.path.basename(path).removeprefix("aarch64-linux-gnu-") for path in record["replacements"]}
    assert replaced >= {"cc1plus", "as", "ld.bfd", "ccache", "nvcc", "cicc", "ptxas", "python"}
    assert record["unmatched"] == []


def test_the_cross_pip_installed_what_the_boards_would_have(desk):
    venv = desk.sh(f"echo {FOLDER}/builds/torch-2*/venv")
    assert "with the board's own Python" not in desk.sh(f"cat {FOLDER}/builds/*/build.log")
    installed = {name.partition("-")[0] for name in desk.sh(f"ls {venv}/lib/*/site-packages").split()}
    assert installed & {"probe", "idna", "mpmath"} == {"probe", "idna"}
    assert "aarch64" in desk.sh(f"grep Tag: {venv}/lib/*/site-packages/numpy-*/WHEEL")
    assert f"{venv}/bin/python" in desk.sh(f"head -2 {venv}/bin/wheel")


def test_the_artifacts_have_the_boards_keys_and_say_where_they_were_built(board, desk, wanted):
    paths = Path(wanted["edgeml_store"]).glob("*/manifest.json")
    manifests = [json.loads(path.read_text()) for path in paths]
    assert sorted(manifest["name"] for manifest in manifests) == ["torch", "torchvision"]
    for manifest in manifests:
        assert manifest["built_on"] == {"host": desk.name, "root_of": board.name}
        assert manifest["files"][0]["name"].endswith("linux_aarch64.whl")
    record = json.loads(board.sh(f"cat {ROOT}/opt/edgeml/pytorch/environments/*/edgeml.json"))
    assert sorted(record["keys"]) == sorted(manifest["key"] for manifest in manifests)


def test_a_second_run_changes_nothing(wanted):
    assert play("jetson_torch.yml", wanted).changed == 0


def test_the_playbooks_for_builds_see_it_and_take_the_copy_away(desk):
    assert "succeeded after" in desk.play("build_status.yml").text
    desk.sh(f"cd {FOLDER}/builds/torch-2* && rm seen waiting released")  # They would keep the folder.
    assert "/roots/" in desk.play("build_clean.yml").text
    assert desk.sh(f"cd {FOLDER} && ls -d * builds/*").split() == ["builds", "builds/ccache"]
    desk.play("remove.yml")
    assert not desk.host.file(FOLDER).exists
