"""What packages need of the engine: source packages, a default branch, globs and the paths of a builder."""

import base64
import hashlib
import http.server
import shutil
import subprocess
import threading
from functools import partial
from pathlib import Path

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils.engine.progress import Progress
from ansible_collections.edgeml.jetson.plugins.module_utils.git_refs import commits
from ansible_collections.edgeml.jetson.plugins.module_utils.pypi_addresses import PROJECTS

PYPI = {"kind": "pypi", "url": f"{PROJECTS}fast-ops", "ref": "1.10"}


@pytest.fixture
def index(engine, tmp_path, monkeypatch):
    """It wants a login, and only the second of its two indexes has the package."""
    monkeypatch.setattr("ansible_collections.edgeml.jetson.plugins.module_utils.indexes._SYSTEM_FILES", ())

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.headers["Authorization"] != f"Basic {base64.b64encode(b'me:very-secret').decode()}":
                return self.send_error(401)
            return super().do_GET()

    archive = Path(shutil.make_archive(str(tmp_path / "web/Fast_Ops-1.10.0"), "gztar", tmp_path, "project"))
    with http.server.HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "web")) as web:
        threading.Thread(target=web.serve_forever, args=[0.01], daemon=True).start()
        server = f"127.0.0.1:{web.server_port}"
        links = ["fast_ops-1.10.0-py3-none-any.whl", "fast-ops-1.10.0rc1.tar.gz", "fast-ops-1.1.tar.gz"]
        links.append(
            f"http://{server}/{archive.name}#sha256={hashlib.sha256(archive.read_bytes()).hexdigest()}"
        )
        (tmp_path / "web/second/fast-ops").mkdir(parents=True)
        (tmp_path / "web/second/fast-ops/index.html").write_text(
            "".join(f'<a href="{each}">' for each in links)
        )
        (tmp_path / "pip.conf").write_text(
            f"[global]\nextra-index-url = http://me:very-secret@{server}/second\n"
        )
        variables = {
            "PIP_INDEX_URL": f"http://me:very-secret@{server}/first",
            "PIP_CONFIG_FILE": f"{tmp_path}/pip.conf",
        }
        engine.network = {"environment": variables}
        yield archive
        web.shutdown()


def test_a_source_package_comes_from_the_index_that_pip_would_use(engine, index):
    engine.run(source=PYPI)
    assert (engine.tree.source / "word").read_text() == "one\n"
    assert "very-secret" not in engine.tree.log.read_text()


def test_one_that_does_not_match_the_indexs_checksum_is_not_used(engine, index):
    index.write_bytes(index.read_bytes() + b"\0")
    assert "SHA-256" in engine.run("download_failed", source=PYPI)["msg"]


def test_a_version_that_the_index_lacks_is_answered_with_those_that_it_has(engine, index):
    assert "1.10.0" in engine.run("bad_request", source=PYPI | {"ref": "2.0"})["fix"]


def test_a_page_cannot_name_a_file_of_the_builder(engine, index):
    (index.parent / "second/fast-ops/index.html").write_text(f'<a href="{index.as_uri()}">')
    assert "no source package" in engine.run("bad_request", source=PYPI)["msg"]


def test_without_an_index_only_the_find_links_are_used(engine, index, tmp_path):
    folder = tmp_path / "wheelhouse"
    folder.mkdir()
    engine.network["environment"] |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"{tmp_path}/gone {folder}"}
    assert "find-links" in engine.run("bad_request", source=PYPI)["msg"]
    shutil.move(index, folder)
    engine.run(source=PYPI)
    assert (engine.tree.source / "word").read_text() == "one\n"


def test_a_damaged_pip_conf_is_named(engine, index, tmp_path):
    (tmp_path / "pip.conf").write_text("index-url = http://me:very-secret@a.example\n")
    message = engine.run("bad_request", source=PYPI)["msg"]
    assert ("pip.conf" in message, "very-secret" in message) == (True, False)


def test_head_is_the_default_branch(engine):
    script = (
        "git init -qb trunk; git add .; git -c user.name=a -c user.email=a@b commit -qm a; git rev-parse HEAD"
    )
    commit = subprocess.check_output(["/bin/sh", "-ec", script], cwd=engine.project, text=True).strip()
    assert commits(str(engine.project), ["HEAD", "trunk"], {}) == {"HEAD": commit, "trunk": commit}
    assert engine.run(source={"kind": "git", "url": str(engine.project), "ref": "HEAD"})["commit"] == commit


def test_an_expectation_finds_its_file_by_a_glob_and_ends_the_step_early(engine):
    engine.settings["env"] = {"CUDA_HOME": "/opt/cuda"}
    expected = {
        "file": "b/*/cache",
        "pattern": "(^/opt/cuda ON)",
        "accept": ".+",
        "cause": "feature_left_out",
        "message": "No.",
    }

    def step(word, rest=""):
        script = f"mkdir -p b/linux; echo @CUDA_HOME@ {word} > b/linux/cache; echo '  -- written'; {rest}"
        return engine.step("compile", script, expect=[expected], expect_after="written")

    engine.run(steps=[step("ON")])
    engine.run("feature_left_out", steps=[step("OFF", "sleep 20; touch compiled")])
    assert not (engine.tree.source / "compiled").exists()


def test_progress_is_read_through_pips_indent():
    progress = Progress()
    progress.read(b"  [3/10] Building CXX object a.o")
    assert (progress.done, progress.total) == (3, 10)
