"""What is read on the control node, and what of it pip gets on a board."""

import subprocess
import tarfile

import pytest
from ansible_collections.edgeml.jetson.plugins.module_utils.failure import Failure
from ansible_collections.edgeml.jetson.plugins.module_utils.install.application import Wheel
from ansible_collections.edgeml.jetson.plugins.module_utils.install.preview import Resolution
from ansible_collections.edgeml.jetson.plugins.module_utils.pypi_addresses import FILES_HOST
from ansible_collections.edgeml.jetson.plugins.plugin_utils.plan.plan import build_plan
from ansible_collections.edgeml.jetson.plugins.plugin_utils.requirements import choosing, reading, uploads
from ansible_collections.edgeml.jetson.plugins.plugin_utils.requirements.resolver import Resolver
from packaging.markers import default_environment
from support import applications, declarations
from support.environments import publish, wanted_for
from support.hosts import facts

MARKERS = default_environment() | {
    "platform_machine": "aarch64",
    "python_version": "3.10",
    "python_full_version": "3.10.12",
}
ORIN = choosing.Board(
    MARKERS, [Wheel("torch", "2.6.0+jetson", "key", [])], [], {"opencv-python": "4.8.0"}, ["numpy<2"]
)
HASH = "sha256:" + "a" * 64
PYLOCK = f"""
lock-version = "1.0"
requires-python = ">=3.13"
default-groups = ["main"]
[[packages]]
name = "labels"
version = "1.0"
marker = "'main' in dependency_groups"
[[packages.wheels]]
url = "https://{FILES_HOST}/a/labels-1.0-py3-none-any.whl"
hashes = {{sha256 = "{HASH[7:]}"}}
[[packages]]
name = "pytest"
version = "1.0"
marker = "'dev' in dependency_groups"
sdist = {{url = "https://{FILES_HOST}/a/pytest-1.0.tar.gz", hashes = {{sha256 = "b"}}}}
[[packages]]
name = "scipy"
version = "1.15"
[[packages.wheels]]
url = "https://{FILES_HOST}/a/scipy-1.15-cp313-cp313-macosx_14_0_arm64.whl"
hashes = {{sha256 = "c"}}
[[packages]]
name = "torch"
version = "2.9.0+cpu"
index = "https://download.example/cpu"
wheels = [{{url = "https://download.example/t/torch-2.9.0-py3-none-any.whl", hashes = {{sha256 = "d"}}}}]
"""


@pytest.fixture
def read(tmp_path, new_run):
    def read(content=None, name="requirements.txt"):
        new_run()
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        file = reading.read_file(name, [str(tmp_path)], [tmp_path / "store"])
        return file, reading.application_of(file, [])

    return read


def for_orin(application):
    return [each.text for each in choosing.choose(application, ORIN).entries]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_comments_order_line_ends_and_tokens_are_no_change(read, encoding):
    plain, _ = read("-i https://me:old@index.example/simple\nonnx>=1.16\nPillow\n")
    typed = "# Café\r\npillow  # for é\r\n\r\nonnx \\\r\n  >= 1.16\r\n--index-url=https://me:new@index.example/simple"
    assert read(typed.encode(encoding))[0] == plain
    assert read("-i https://index.example/simple\nonnx>=1.17\nPillow\n")[0] != plain


def test_included_files_are_found_beside_the_one_that_names_them(read, tmp_path):
    publish(tmp_path / "more/wheels", "lidar", "1.0")
    (tmp_path / "more/base.txt").write_text(
        "-c limits.txt\nwheels/lidar-1.0-py3-none-any.whl[fast]\n-f wheels"
    )
    (tmp_path / "more/limits.txt").write_text("onnx<2")
    _, application = read(
        "-rmore/base.txt\npywin32 ; sys_platform == 'win32'\n-e git+https://git.example/t.git@v1#egg=Tracker"
    )
    assert for_orin(application) == [
        "onnx<2",
        "${EDGEML_FILES}/0/lidar-1.0-py3-none-any.whl[fast]",
        "tracker @ git+https://git.example/t.git@v1#egg=Tracker",
    ]
    assert application.entries[0].is_constraint
    assert len(application.uploads.contents) == 2


def test_the_output_of_pip_freeze_loses_only_what_is_for_a_desktop(read):
    frozen = "torch==2.9.0+cu128 triton==3.5 nvidia-cudnn-cu12==9.1 nvidia-ml-py==13.0"
    frozen += " numpy==2.2.6 opencv-python==4.12.0.88 onnx"
    assert for_orin(read(frozen.replace(" ", "\n"))[1]) == [
        "torch",
        "nvidia-ml-py==13.0",
        "numpy",
        "opencv-python",
        "onnx",
    ]


def test_a_pylock_keeps_the_hashes_that_can_apply(read):
    chosen = choosing.choose(read(PYLOCK, "pylock.toml")[1], ORIN)
    assert [(each.text, each.hashes) for each in chosen.entries] == [
        ("labels==1.0", (HASH,)),
        ("scipy==1.15", ()),
        ("torch", ()),
    ]
    assert chosen.options == []
    assert "scipy" in chosen.warnings[-1]


def test_a_project_goes_without_what_is_ignored_hidden_or_ours(read, tmp_path):
    applications.project(tmp_path)
    for name in (
        ".env",
        "data/big",
        "venv/pyvenv.cfg",
        "store/wheel",
        "build/lib",
        "wheelhouse/orin1/apt.txt",
        "robot/build/keep.py",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("")
    (tmp_path / ".gitignore").write_text("/data")
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    before, application = read(None, "pyproject.toml")
    with tarfile.open(application.uploads.archive()) as archive:
        names = {name.removeprefix("0/folder/") for name in archive.getnames()}
    assert names == {"backend.py", "pyproject.toml", "robot.py", "robot/build/keep.py"}
    (tmp_path / "robot.py").touch()
    assert read(None, "pyproject.toml")[0] == before
    (tmp_path / "robot.py").write_text("SPEED = 2")
    after = read(None, "pyproject.toml")[0]
    assert (after["listing"], after["digest"] != before["digest"]) == (before["listing"], True)


@pytest.mark.parametrize(
    ("name", "content", "facts"),
    [
        ("missing.txt", None, ["missing.txt"]),
        ("requirements.txt", "onnx\nnumpy=1.26", ["Line 2", "numpy=1.26"]),
        ("requirements.txt", "--indx https://me:secret@index.example", ["Line 1", "--indx"]),
        ("requirements.txt", "-r requirements.txt", ["itself"]),
        ("requirements.txt", "-r nowhere.txt", ["nowhere.txt"]),
        ("requirements.txt", "./nowhere", ["nowhere", "edgeml_pip_packages"]),
        ("requirements.txt", f"onnx==1 --hash={HASH}\nscipy==1", ["scipy", "hash"]),
        ("requirements.txt", b"\x89PNG\r\n\x1a\n\0", ["Line 1"]),
        ("requirements.txt", "\n", ["empty"]),
        ("poetry.lock", "[[package]]", ["poetry.lock"]),
        ("pyproject.toml", "[project", ["pyproject.toml"]),
        ("pyproject.toml", "[tool.ruff]", ["[project]"]),
        ("pyproject.toml", "[project]\ndependencies = 'onnx'", ["list"]),
        ("pyproject.toml", "[project]\nrequires-python = '>=3.12'", [">=3.12", "3.10.12"]),
        (
            "pyproject.toml",
            "[project]\ndependencies = ['own']\n[tool.uv.sources]\nown = {index = 'x'}",
            ["own", "uv.lock"],
        ),
        ("pylock.toml", "packages = []", ["lock-version"]),
    ],
)
def test_bad_input_is_refused_with_its_cause(read, name, content, facts):
    with pytest.raises(Failure) as raised:
        for_orin(read(content, name)[1])
    assert [fact for fact in facts if fact not in str(raised.value)] == []
    assert "secret" not in str(raised.value)


def test_a_lock_that_is_older_than_its_project_is_refused(read, index, tmp_path):
    applications.lock(tmp_path, index, "labels>=1.0")
    assert for_orin(read(None, "uv.lock")[1]) == ["labels==1.0", "labels>=1.0"]
    project = tmp_path / "pyproject.toml"
    project.write_text(project.read_text().replace("'labels>=1.0'", "'labels>=1.0', 'onnx'"))
    with pytest.raises(Failure, match="onnx"):
        read(None, "uv.lock")


def test_too_much_to_upload_is_refused_before_it_is_read(read, tmp_path):
    with (applications.project(tmp_path) / "recording").open("wb") as file:
        file.truncate(uploads.MOST_BYTES + 1)
    with pytest.raises(Failure, match="4 GB"):
        read(None, "pyproject.toml")


def test_a_host_that_was_installed_with_the_indexs_torchvision_compiles_nothing_unasked():
    def names(plan):
        return [each["name"] for each in plan["artifacts"]]

    asked = {"version": "2.6", "pip_packages": "torchvision"}
    assert names(build_plan(facts("orin"), **asked)) == ["torch", "torchvision"]
    earlier = build_plan(facts("orin"), required=[], **asked)["environment"]
    host = facts("orin", installed={"environments": {"pytorch": earlier | {"intact": True}}})
    plan = build_plan(host, **asked)
    assert (names(plan), plan["environment"]["is_installed"]) == (["torch"], True)
    file = {"name": "uv.lock", "listing": "a", "digest": "b"}
    assert "edgeml_requirements" in build_plan(host, requirements=file, **asked)["differences"][0]


@pytest.mark.parametrize(
    "line", ["-e ./voxels", "./voxels\nonnx==1.16", "voxels @ git+https://git.example/v.git"]
)
def test_the_source_of_a_compiled_package_is_met_by_our_build(read, tmp_path, line):
    declarations.project(tmp_path / "voxels")
    board = ORIN._replace(wheels=[Wheel("voxels", "1.0+jetson", "key", [])], packages=["voxels"])
    chosen = choosing.choose(read(line)[1], board)
    assert (chosen.entries[0].text, chosen.warnings) == ("voxels", [])
    with pytest.raises(Failure) as raised:
        choosing.choose(read("voxels>=2")[1], board)
    assert "edgeml_packages" in raised.value.fix


def test_another_h5py_than_the_compiled_one_is_sent_to_the_variable_that_chooses_it(read):
    board = ORIN._replace(wheels=[Wheel("h5py", "3.1.0", "key", None)])
    with pytest.raises(Failure) as raised:
        choosing.choose(read("h5py<3")[1], board)
    assert ("3.1.0" in raised.value.message, "edgeml_pip_packages" in raised.value.fix) == (True, True)


def test_another_onnxruntime_is_not_blamed_on_the_framework(read):
    board = ORIN._replace(offers=[Wheel("onnxruntime-gpu", "1.24.0", "key", None)])
    with pytest.raises(Failure) as raised:
        choosing.choose(read("onnxruntime-gpu<1.20")[1], board)
    assert ("1.24.0" in raised.value.message, "_version" in raised.value.fix) == (True, False)


def test_a_package_that_is_built_is_resolved_again_with_what_it_requires():
    """Else no run would ever plan the torchvision that it turns out to need."""
    wanted = wanted_for("id", requirements_file=None, expectations={"packages": {"voxels": {}}})
    system = {"python": "python3.10", "modules": {}, "limits": {}}
    found = {"markers": MARKERS, "system": system, "versions": {}}

    def resolver(requirements):
        wheels = [Wheel("voxels", "1.0", "key", requirements)]
        return Resolver(reading.application_of(None, []), wanted, found, wheels, [])

    before = resolver(None).resolve(None, lambda question: Resolution({}))
    assert resolver(None).among([before], is_final=False) == before
    assert resolver(["torchvision"]).among([before], is_final=False) is None
