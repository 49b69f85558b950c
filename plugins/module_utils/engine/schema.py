"""What the engine is given, and what it reports. docs/development/recipes.md describes each field.

A recipe may leave out what it does not need. `recipe.py` checks it and fills in the rest.
"""

from typing import Dict, List, Optional

from ..typed import TypedDict


class _Kind(TypedDict):
    kind: str  # git, url, pypi, archive, folder or none. Of a prebuilt wheel: url, path or vendor.


class Source(_Kind, total=False):
    """Where the code or the prebuilt wheel comes from, without credentials."""

    url: str
    query: str  # a hash of the URL's query
    sha256: Optional[str]
    ref: str  # for pypi, the version
    resolved: str  # the commit, where it is part of the key
    on: str  # control or host
    path: str
    digest: str  # of what is at `path`
    is_project: bool  # of a folder, which is hashed and uploaded without what builds and tools leave in it
    left_out: List[str]  # more paths in such a folder
    # Only in a manifest.
    commit: Optional[str]  # the commit that was built
    name: str  # a prebuilt wheel's file name
    # Only of a ready-made wheel that the plan has chosen.
    publisher: str
    project: str  # on PyPI. The file is looked up in the index that pip is set to use.
    soname: str  # a pattern for the library that is taken out of it
    index: str  # the user's own
    beside: List["Source"]  # what that index offered for this wheel


class TextFile(TypedDict):
    """A patch, or a file to add to the source."""

    name: str
    content: str


class Edit(TypedDict, total=False):
    name: str
    files: List[str]
    find: str
    replace: str
    done: str
    required: bool


class Condition(TypedDict):
    file: str
    matches: str


class Expectation(TypedDict):
    """A value that a step must leave in a file, such as CMakeCache.txt."""

    file: str
    pattern: str
    accept: str
    cause: str
    message: str


class _Command(TypedDict):
    name: str
    argv: List[str]


class Step(_Command, total=False):
    cwd: str
    only_if: Condition
    unless: Condition
    expect: List[Expectation]
    expect_after: str
    downloads: bool
    large: bool


class Collect(TypedDict, total=False):
    folder: str
    names: str
    archive: str
    to: str
    optional: bool


class Bazel(TypedDict):
    version: str
    configs: List[str]


class Recipe(TypedDict, total=False):
    name: str
    key: str
    source: Source
    patches: List[TextFile]
    edits: List[Edit]
    files: List[TextFile]
    requirements: List[str]
    env: Dict[str, str]
    bazel: Bazel
    steps: List[Step]
    stale: List[str]
    collect: List[Collect]
    label: Optional[str]
    outputs: List[str]


class BazelSettings(TypedDict, total=False):
    origin: Optional[str]
    repository_cache: Optional[str]
    heap_mb: int


class Settings(TypedDict, total=False):
    """What differs between builders, and so is not part of the key."""

    python: str
    jobs: int
    large_jobs: int
    memory_per_job_mb: int
    env: Dict[str, str]
    path: List[str]
    root: str
    enter: List[str]
    cross_pip: List[str]
    bazel: BazelSettings


class OutputFile(TypedDict):
    name: str
    size: int
    sha256: str


class Output(OutputFile):
    path: str  # on the builder


class BuildProgress(TypedDict):
    step: str
    done: Optional[int]
    total: int
    seconds_left: Optional[int]
    jobs: int
    paused: Optional[str]  # the reason
    downloads: str  # one of the stages in progress.py


class BuildFailure(TypedDict):
    cause: str
    msg: str
    fix: str
    evidence: str
    line: Optional[int]  # in the log


class Build(TypedDict):
    name: str
    key: Optional[str]
    state: str  # absent, running, interrupted, succeeded, failed or cancelled
    outputs: List[Output]
    commit: Optional[str]
    seconds: int
    resumes_at_boot: bool
    progress: Optional[BuildProgress]  # while it runs
    failure: Optional[BuildFailure]
    host_log: str


class ListedBuild(Build):
    summary: str  # one line


class _LogPart(TypedDict, total=False):
    log: str
    log_offset: int


class BuildList(_LogPart):
    builds: List[ListedBuild]  # the latest last


class Started(TypedDict, total=False):
    """Has `build`, or else says what the control node must upload first."""

    changed: bool
    build: Build
    upload_to: str
    ccache_to: str
    system: str
