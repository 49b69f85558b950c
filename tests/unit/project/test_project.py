"""Rules that hold across the whole collection."""

import subprocess

import pytest
import yaml
from docs.pages import PAGES
from docs.variables import ROLES, settings
from support.cores import core
from support.plays import ROOT
from testhosts import software


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_a_generated_page_is_fresh(path):
    assert path.read_text("utf-8") == PAGES[path](), "Run `make docs`."


@pytest.mark.parametrize("role", ROLES)
def test_a_roles_defaults_are_those_of_its_spec(role):
    defaults = yaml.safe_load((ROOT / "roles" / role / "defaults" / "main.yml").read_text())
    assert defaults == {name: option["default"] for name, option in settings(role).items()}


def test_all_that_runs_on_hosts_imports_on_python_3_6():
    script = """
import importlib, pathlib, runpy, sys
sys.path.append(sys.argv[1])
for path in pathlib.Path("plugins").glob("module*/**/*.py"):
    importlib.import_module(".".join(path.with_suffix("").parts))
for name in ("checking", "onnxruntime_checking"):
    sys.modules[name] = sys.modules["plugins.module_utils.install." + name]
for path in pathlib.Path("roles").glob("*/files/*.py"):
    runpy.run_path(str(path))
"""
    ansible = next(core("2.16").parent.glob("lib/*/site-packages"))
    subprocess.run([software.python("3.6") / "bin" / "python", "-Bc", script, ansible], cwd=ROOT, check=True)
