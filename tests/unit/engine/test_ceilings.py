"""A build's tools stay the same, whatever is released later."""

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils.engine import ceilings
from ansible_collections.edgeml.jetson.plugins.module_utils.install.distributions import by_name, name_in
from ansible_collections.edgeml.jetson.plugins.plugin_utils.frameworks.pytorch.releases import RELEASES
from ansible_collections.edgeml.jetson.plugins.plugin_utils.plan.plan import build_plan
from support import wheels
from support.hosts import facts
from testhosts import software

PYTHONS = [f"3.{minor}" for minor in range(6, 16)]


@pytest.mark.parametrize(
    ("name", "python", "requirements", "expected"),
    [
        ("pip", "3.6", [], "21.3.1"),
        ("pip", "3.8", [], "25.0.1"),
        ("cmake", "3.10", ["cmake>=3.27"], "4.5.2"),
        ("cmake", "3.10", ["cmake>=3.18", "CMake<4"], "3.31.10"),
        ("numpy", "3.6", ["numpy!=1.19.5"], "1.19.4"),
        ("numpy", "3.11", ["numpy", "numpy<2; python_version < '3.9'"], "2.4.6"),
        ("cmake", "3.10", ["cmake>=3.27", "cmake>=99"], None),
        ("numpy", "3.10", ["numpy @ file:///numpy-99-py3-none-any.whl"], None),
        ("numpy", "3.99", ["numpy"], None),
    ],
)
def test_the_ceiling_fits_the_python_and_yields_to_the_user(name, python, requirements, expected):
    assert ceilings.ceiling(name, python, requirements) == expected


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.version)
def test_all_that_pytorch_builds_with_has_a_ceiling(release):
    checked = set()
    for python in filter(release.python.holds, PYTHONS):
        plan = build_plan(
            facts("orin"),
            version=release.version,
            python=python,
            outputs="all",
            companions={"torchvision": True, "torchaudio": "2.0.2"},
            ignore_blockers=("cuda_too_new", "cudnn_version", "unsupported_gpu_arch", "compiler_too_new"),
        )
        for artifact in plan["artifacts"]:
            requirements = ["pip", *artifact["recipe"]["requirements"], *artifact["builder"]["requirements"]]
            names = set(map(name_in, requirements))
            assert names <= set(map(name_in, ceilings.constraints(python, requirements))), python
            checked |= names
    assert {"cmake", "ninja", "setuptools", "wheel"} <= checked


# These two are fetched before the engine's fixture empties the environment.
@pytest.fixture(scope="module")
def old_python():
    return str(software.python("3.6") / "bin" / "python")


@pytest.fixture(scope="module")
def its_pip():
    return software.wheel("pip==21.3.1", "3.6")


@pytest.fixture
def index(old_python, engine, tmp_path):
    """Publish releases on an index that the engine's pip has for its only one."""
    folder = tmp_path / "index"
    folder.mkdir()
    engine.settings["python"] = old_python
    variables = {"PIP_CONFIG_FILE": "/dev/null", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder)}
    engine.network = {"environment": variables}

    def publish(*releases):
        for name, version in map(str.split, releases):
            content = wheels.wheel(name, version, "py3-none-any")
            (folder / f"{name}-{version}-py3-none-any.whl").write_bytes(content)
        return folder

    return publish


def installed(engine):
    return {name: each.version for name, each in by_name(engine.tree.venv).items()}


def test_next_years_releases_are_left_and_the_systems_setuptools_is_replaced(its_pip, engine, index):
    folder = index("pip 99", "cmake 3.28.4", "cmake 99", "setuptools 59.6.0", "setuptools 99", "ninja 99")
    (folder / "pip-21.3.1-py3-none-any.whl").write_bytes(its_pip.read_bytes())
    engine.run(requirements=["cmake>=3.27", "setuptools", "ninja==99"])
    assert installed(engine) == {"pip": "21.3.1", "cmake": "3.28.4", "setuptools": "59.6.0", "ninja": "99"}


def test_an_index_that_has_only_newer_releases_still_serves(engine, index):
    index("cmake 99")
    engine.run(requirements=["cmake>=3.27"])
    assert installed(engine)["cmake"] == "99"


@pytest.mark.parametrize(("script", "is_used"), [('exec "$0" -m pip "$@" ninja', True), ("exit 1", False)])
def test_a_workstations_cross_pip_comes_first_and_cannot_fail_the_build(engine, index, script, is_used):
    index("cmake 3.28.4", "ninja 1.11.1")
    engine.settings["cross_pip"] = ["sh", "-c", script]
    engine.run(requirements=["cmake"])
    assert "cmake" in installed(engine)
    assert ("ninja" in installed(engine)) == is_used


def test_a_missing_build_requirement_is_not_told_to_patch_the_source(engine, index):
    index()
    fix = engine.run("unresolvable_packages", requirements=["reqests"])["fix"]
    assert "_build_requirements" in fix
    assert "_patches" not in fix
    assert "edgeml_pip_packages" not in fix


def test_a_venv_is_made_again_only_when_its_own_limits_change(engine, index, monkeypatch):
    index("cmake 3.28.4", "cmake 3.29")
    engine.run(requirements=["cmake"])
    for row, version, made in (({"99": "3.15"}, "3.28.4", 1), ({"3.29": "3.6"}, "3.29", 2)):
        monkeypatch.setitem(ceilings.RELEASES, "cmake", ceilings.RELEASES["cmake"] | row)
        engine.run()
        assert installed(engine)["cmake"] == version
        assert engine.tree.log.read_text().count("install build requirements") == made
