"""The format of recipes and settings. A bad one is refused at once, not hours into a build."""

import json
import os
import re
from typing import Any, Dict, Iterator, TypeVar, cast

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ..causes import CAUSES
from ..failure import Failure
from ..spelling import megabytes
from ..typed import TypedDict
from .request import Request
from .schema import Recipe, Settings

T = TypeVar("T", Recipe, Settings)

_TEXT = {"type": "str", "required": True}
_OPTIONAL_TEXT = {"type": "str"}
_TEXTS = {"type": "list", "elements": "str", "default": []}
_VARIABLES = {"type": "dict", "default": {}}
_CONDITION = {"type": "dict", "options": {"file": _TEXT, "matches": _TEXT}}


def _list_of(**options: Any) -> Dict[str, Any]:
    return {"type": "list", "elements": "dict", "default": [], "options": options}


_SOURCE = {
    "type": "dict",
    "required": True,
    "options": {
        "kind": {**_TEXT, "choices": ["git", "url", "pypi", "archive", "folder", "none"]},
        "is_project": {"type": "bool"},
        "left_out": {"type": "list", "elements": "str"},
        "on": {"type": "str", "choices": ["control", "host"]},
        **dict.fromkeys(("url", "query", "ref", "resolved", "sha256", "path", "digest"), _OPTIONAL_TEXT),
    },
    "required_if": [
        ("kind", "git", ["url", "ref"]),
        ("kind", "url", ["url"]),
        ("kind", "pypi", ["url", "ref"]),
        ("kind", "archive", ["path", "on"]),
        ("kind", "folder", ["path", "on"]),
    ],
}
_RECIPE = {
    "name": _TEXT,
    "key": _TEXT,
    "source": _SOURCE,
    "patches": _list_of(name=_TEXT, content=_TEXT),
    "edits": _list_of(
        name=_TEXT, files=_TEXTS, find=_TEXT, replace=_TEXT, done=_TEXT, required={"type": "bool"}
    ),
    "files": _list_of(name=_TEXT, content=_TEXT),
    "requirements": _TEXTS,
    "env": _VARIABLES,
    "bazel": {"type": "dict", "options": {"version": _TEXT, "configs": _TEXTS}},
    "steps": _list_of(
        name=_TEXT,
        argv=_TEXTS,
        cwd=_OPTIONAL_TEXT,
        only_if=_CONDITION,
        unless=_CONDITION,
        expect=_list_of(file=_TEXT, pattern=_TEXT, accept=_TEXT, cause=_TEXT, message=_TEXT),
        expect_after=_OPTIONAL_TEXT,
        downloads={"type": "bool"},
        large={"type": "bool"},
    ),
    "stale": _TEXTS,
    "collect": _list_of(
        folder=_TEXT, names=_TEXT, archive=_OPTIONAL_TEXT, to=_OPTIONAL_TEXT, optional={"type": "bool"}
    ),
    "label": _OPTIONAL_TEXT,
    "outputs": _TEXTS,
}
_SETTINGS = {
    "python": _TEXT,
    "jobs": {"type": "int", "required": True},
    "large_jobs": {"type": "int", "default": 1},
    "memory_per_job_mb": {"type": "int", "required": True},
    "env": _VARIABLES,
    "path": _TEXTS,
    "root": _OPTIONAL_TEXT,
    "enter": _TEXTS,
    "cross_pip": _TEXTS,
    "bazel": {
        "type": "dict",
        "apply_defaults": True,
        "options": {
            "origin": _OPTIONAL_TEXT,
            "repository_cache": _OPTIONAL_TEXT,
            "heap_mb": {"type": "int", "default": 2048},
        },
    },
}


class StartOptions(TypedDict):
    recipe: Recipe
    settings: Settings
    stall_minutes: float
    cache_size: str
    network: str  # JSON


def parse_request(params: StartOptions) -> Request:
    """Optional fields are filled in."""
    network = json.loads(params["network"])
    variables = network.get("environment") or {}
    request = Request(
        recipe=_validated("build_recipe", _RECIPE, params["recipe"]),
        settings=_validated("build_settings", _SETTINGS, params["settings"]),
        stall_minutes=params["stall_minutes"],
        cache_mb=megabytes("build_cache_size", params["cache_size"]),
        network={name: str(value) for name, value in variables.items() if value is not None},
        relay=network.get("relay") or {},
        source_url=_address(str(network.get("source_url"))),
    )
    problem = next(_problems(request.recipe), None)
    if problem:
        raise Failure(
            "bad_request",
            f"The recipe {request.recipe['name']} {problem}.",
            "Correct the recipe. docs/development/recipes.md has the format.",
        )
    for name, value in (
        ("edgeml_jobs", request.settings["jobs"]),
        ("build_stall_minutes", request.stall_minutes),
    ):
        if value <= 0:
            raise Failure("bad_request", f"{name} is {value:g}.", "Give a number above zero.")
    return request


def _address(typed: str) -> str:
    """Without pip's `git+` and a `#sha256=`. Empty for a path, which has no credentials."""
    match = re.match(r"\s*(?:git\+)?([a-z]+://[^#\s]+)", typed, re.IGNORECASE)
    return match.group(1) if match else ""


def _validated(name: str, spec: Dict[str, Any], value: T) -> T:
    checked = ArgumentSpecValidator(spec).validate(value)
    if checked.error_messages:
        raise Failure(
            "bad_request",
            f"{name}: {checked.error_messages[0]}",
            "See docs/development/recipes.md for the format.",
        )
    return cast(T, checked.validated_parameters)


def _problems(recipe: Recipe) -> Iterator[str]:
    steps, edits = recipe["steps"], recipe["edits"]
    expectations = [expected for step in steps for expected in step["expect"]]
    if not re.fullmatch("[0-9a-f]{16}", recipe["key"]):
        yield "has a key that is not 16 hex digits"
    for path in (
        *recipe["stale"],
        *recipe["outputs"],
        *(file["name"] for file in recipe["files"]),
        *(pattern for edit in edits for pattern in edit["files"]),
        *(entry[name] for entry in recipe["collect"] for name in ("folder", "archive", "to") if entry[name]),
    ):
        if os.path.isabs(path) or os.path.normpath(path) == "." or ".." in path.split("/"):
            yield f"names {path!r}, which is not inside its folder"
    for pattern in (
        *(edit[name] for edit in edits for name in ("find", "done")),
        *(expected[name] for expected in expectations for name in ("pattern", "accept")),
        *(step[name]["matches"] for step in steps for name in ("only_if", "unless") if step[name]),
        *(entry["names"] for entry in recipe["collect"]),
        *(step["expect_after"] for step in steps if step["expect_after"]),
    ):
        try:
            re.compile(pattern)
        except re.error as error:
            yield f"has the bad regular expression {pattern!r}: {error}"
    for expected in expectations:
        if expected["cause"] not in CAUSES:
            yield f"names the unknown cause {expected['cause']!r}"
        if not re.compile(expected["pattern"]).groups:
            yield f"has no group in the pattern {expected['pattern']!r}"
    for step in steps:
        if not step["argv"]:
            yield f"has no command in step '{step['name']}'"
