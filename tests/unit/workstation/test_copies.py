"""From a board's files to a copy on the workstation, and its removal."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from ansible_collections.edgeml.jetson.plugins.action import _board_root as board_root
from ansible_collections.edgeml.jetson.plugins.module_utils.engine.tree import State, Tree
from ansible_collections.edgeml.jetson.plugins.module_utils.failure import Failure
from ansible_collections.edgeml.jetson.plugins.module_utils.files import locked
from ansible_collections.edgeml.jetson.plugins.module_utils.workstation import cross_tools
from ansible_collections.edgeml.jetson.plugins.module_utils.workstation.copies import Copy, clean
from ansible_collections.edgeml.jetson.plugins.module_utils.workstation.layout import tree_ending
from ansible_collections.edgeml.jetson.plugins.module_utils.workstation.listing import Listing, listing
from ansible_collections.edgeml.jetson.plugins.module_utils.workstation.preparation import Preparation
from ansible_collections.edgeml.jetson.plugins.module_utils.workstation.toolchain import Sources
from ansible_collections.edgeml.jetson.plugins.module_utils.workstation.unpacking import unpack

NAME = "0123abcd"


@pytest.fixture
def copy(tmp_path):
    copy = Copy(tmp_path / "workstation", NAME)
    copy.create()
    return copy


def send(copy, found, content=b"", stamp="first"):
    copy.incoming.mkdir(exist_ok=True)
    (copy.incoming / "root").write_bytes(found.as_line().encode() + content)
    unpack(copy, copy.incoming / "root", "orin", stamp)


def add_tree(copy):
    tree = Tree(copy.builds, f"torch-2.6.0{tree_ending(NAME)}")
    tree.records.mkdir(parents=True)
    tree.save(State())
    return tree


def fetch(archive, found):
    """The action's own commands, run here. Returns how many bytes they carried."""
    carried = []

    def exec_command(command, in_data, sudoable):
        done = subprocess.run(f"echo Welcome; {command}", shell=True, input=in_data, capture_output=True)
        carried.append(len(done.stdout))
        return done.returncode, done.stdout, done.stderr

    def fetch_file(source, target):
        carried.append(os.path.getsize(shutil.copy(source, target)))

    connection = SimpleNamespace(exec_command=exec_command, fetch_file=fetch_file)
    with archive.open("ab") as file:
        action = board_root.ActionModule(None, connection, None, None, None)
        action._complete(file, found.as_line(), sys.executable, "orin")
    return sum(carried)


@pytest.mark.parametrize(("missing", "most"), [(0, 0), (1, 600), (2500, 5600), (6001, 6600), (6520, 6600)])
def test_a_fetch_that_was_cut_off_carries_only_the_rest(tmp_path, monkeypatch, missing, most):
    monkeypatch.setattr(board_root, "BATCH_BYTES", 2048)
    contents = {"a é": b"a" * 1000, "empty": b"", "large": bytes(range(250)) * 20, "z": b"z" * 500}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    files = [(str(tmp_path / name)[1:], len(content), 0o644, 0) for name, content in contents.items()]
    found, archive = Listing(files, [], {}, {}), tmp_path / "archive"
    whole = found.as_line().encode() + b"".join(contents.values())
    archive.write_bytes(whole[: len(whole) - missing])
    assert fetch(archive, found) <= most
    assert archive.read_bytes() == whole


def test_a_file_that_changes_under_the_fetch_stops_it(tmp_path):
    (tmp_path / "a").write_text("short")
    with pytest.raises(Failure) as caught:
        fetch(tmp_path / "archive", Listing([(str(tmp_path / "a")[1:], 99, 0o644, 0)], [], {}, {}))
    assert caught.value.cause == "board_not_copied"


def test_files_keep_their_bytes_times_and_links_and_lose_setuid(board, copy):
    nvcc = board.write("usr/local/cuda-12.6/bin/nvcc", "the compiler", 0o4755)
    found = listing(board.root, board.toolchain)
    send(copy, found, b"".join((board.root / file[0]).read_bytes() for file in found.files))
    copied = copy.root / nvcc.relative_to(board.root)
    assert (copied.read_text(), copied.stat().st_mode & 0o7777) == ("the compiler", 0o755)
    assert copied.stat().st_mtime == int(nvcc.stat().st_mtime)
    assert (copy.root / "lib/libc.so.6").is_file()
    assert not copy.incoming.exists()


@pytest.mark.parametrize("kind", ["parent", "absolute", "link"])
def test_a_listing_cannot_write_outside_the_copy(copy, tmp_path, kind):
    found = {
        "parent": Listing([("../../../../escaped", 0, 0o644, 0)], [], {}, {}),
        "absolute": Listing([], [], {}, {str(tmp_path / "escaped"): "text"}),
        "link": Listing([], [], {"a": str(tmp_path), "a/escaped": "/"}, {}),
    }[kind]
    with pytest.raises(Failure, match="escaped"):
        send(copy, found)
    assert [path.name for path in tmp_path.iterdir()] == ["workstation"]
    assert copy.load().stamp is None


@pytest.mark.parametrize(
    ("stamp", "is_in_use", "is_current"), [("first", False, True), ("new", False, False), ("new", True, True)]
)
def test_a_changed_toolchain_asks_for_a_new_copy_unless_its_build_has_begun(
    board, copy, stamp, is_in_use, is_current
):
    send(copy, Listing([], [], {}, {}))
    root = {"name": NAME, "stamp": stamp, "is_in_use": is_in_use, "toolchain": board.toolchain._asdict()}
    assert Preparation(str(copy.builds.parent), root, {}).take("inspect", None)["is_current"] == is_current


def test_a_running_build_keeps_its_cross_tools_when_others_are_wanted(board, copy):
    record = copy.load()
    record.tools = "earlier"
    copy.save(record)
    with locked(add_tree(copy).records):
        changed = cross_tools.provide(SimpleNamespace(copy=copy), record, board.toolchain, Sources("", []))
    assert (changed, copy.load().tools) == (False, "earlier")


def test_a_new_copy_takes_the_old_trees_away_but_never_a_running_one(copy):
    send(copy, Listing([], [], {}, {"old": ""}))
    tree = add_tree(copy)
    with locked(tree.records), pytest.raises(Failure) as caught:
        send(copy, Listing([], [], {}, {}), stamp="second")
    assert (caught.value.cause, (copy.root / "old").exists()) == ("build_busy", True)
    send(copy, Listing([], [], {}, {}), stamp="second")
    assert not tree.path.exists()
    assert not (copy.root / "old").exists()


def test_cleaning_keeps_a_running_build_with_its_copy_and_the_users_folders(copy):
    folder, tree = copy.builds.parent, add_tree(copy)
    (folder / "roots/mine").mkdir()
    with locked(tree.records):
        assert clean(folder, None, True, False) == {"changed": False, "removed": [], "kept": [tree.name]}
    assert clean(folder, None, True, check_mode=True)["removed"] == [str(tree.path), str(copy.path)]
    assert copy.exists()
    clean(folder, None, True, False)
    assert [str(path.relative_to(folder)) for path in folder.rglob("*")] == ["roots", "roots/mine"]


def test_a_copy_of_a_later_format_is_refused(copy):
    (copy.path / "root.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(Failure, match="format 2"):
        copy.load()
