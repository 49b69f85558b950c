"""Choose the entries that pip gets on one kind of board. Those that the board provides are left out."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from packaging.markers import Marker, UndefinedEnvironmentName
from packaging.specifiers import SpecifierSet

from ...module_utils.failure import Failure
from ...module_utils.install import provided
from ...module_utils.install.application import VERSION, Wheel
from ...module_utils.install.distributions import name_in
from .model import Application, Entry, parse, refused
from .text_files import DESKTOP_CUDA

_COMPILED_FOR_THE_FRAMEWORK = ("grpcio", "h5py", "numpy")
_TENSORRT_PARTS = re.compile(r"tensorrt(-cu\d+)?-(libs|bindings)")


class Board(NamedTuple):
    """What a kind of board has, whatever the application says."""

    markers: Mapping[str, str]
    wheels: Sequence[Wheel]  # ours
    offers: Sequence[Wheel]  # ours, if the application needs them
    provided: Mapping[str, str]  # the versions of JetPack's packages, and of our wheels' other names
    limits: Sequence[str]
    packages: Sequence[str] = ()  # the names in edgeml_packages

    @property
    def versions(self) -> dict[str, str]:
        return {**self.provided, **{each.name: each.version for each in (*self.offers, *self.wheels)}}

    def is_for(self, entry: Entry) -> bool:
        try:
            return not entry.marker or Marker(entry.marker).evaluate({**self.markers, "extra": ""})
        except (ValueError, UndefinedEnvironmentName) as error:
            raise refused(f"The marker of {entry} is not valid: {error}.", "Correct it.") from None

    def can_install(self, file: str) -> bool:
        """Roughly, since pip decides. It tells a laptop's wheel from a board's."""
        if not (tags := re.search(r"-([^-]+)-([^-]+)-([^-]+)\.whl($|[?#])", file)):
            return True
        python, abi, platform = tags.group(1, 2, 3)
        own = "cp" + self.markers["python_version"].replace(".", "")
        fits_system = platform == "any" or (
            "linux" in platform and "musl" not in platform and self.markers["platform_machine"] in platform
        )
        return fits_system and (abi in ("none", "abi3") or own in python.split("."))

    def clash(self, name: str, version: str) -> str | None:
        """The limit of the board or of one of our wheels that this version breaks."""
        for line in (*self.limits, *(line for each in self.wheels for line in each.requirements or ())):
            if name_in(line) == name:
                with suppress(ValueError):
                    limit = parse(line)
                    if self.is_for(limit) and not SpecifierSet(limit.specifier).contains(
                        version, prereleases=True
                    ):
                        return limit.text
        return None


class Chosen(NamedTuple):
    entries: list[Entry]
    options: list[str]
    warnings: list[str]


def brought_along(application: Application, board: Board) -> set[str]:
    """The packages of which the user names a build of their own, in place of JetPack's or an offer."""
    entries = [each for each in application.entries if each.name in board.versions and board.is_for(each)]
    own = {
        each.name for each in entries if each.address and not each.refusal and board.can_install(each.address)
    }
    # edgeml_pip_packages is the way to PyPI's OpenCV.
    own |= {
        each.name
        for each in entries
        if each.is_listed
        and each.name in provided.OPENCV
        and not provided.fits(board.versions[each.name], each.text)
    }
    return own - {each.name for each in board.wheels}


def choose(application: Application, board: Board) -> Chosen:
    python = board.markers["python_full_version"]
    if not SpecifierSet(application.python).contains(python.rstrip("+"), prereleases=True):
        message = f"edgeml_requirements needs Python {application.python}, but the host's is {python}."
        raise Failure(
            "python_version", message, "Lower requires-python and lock again, or set edgeml_python."
        )
    kept, replaced, dropped, unhashed = [], [], [], []
    for entry in filter(board.is_for, application.entries):
        version = board.versions.get(entry.name)
        if version:
            if entry.address:
                # A project's source is met by our build of it.
                differs = entry.name not in board.packages or ".whl" in entry.address
            else:
                differs = bool(VERSION.fullmatch(version)) and not provided.fits(version, entry.text)
            if differs:
                if not entry.is_locked:
                    raise _conflict(entry, version, board)
                replaced.append(f"{entry.name} {version} in place of {entry}")
            entry = Entry(
                entry.name, entry.extras, is_constraint=entry.is_constraint, is_locked=entry.is_locked
            )
        elif entry.is_locked and _is_for_a_desktop(entry.name, board):
            dropped.append(entry.name)
            continue
        elif (
            entry.is_locked
            and entry.is_pinned
            and (limit := board.clash(entry.name, entry.specifier.lstrip("=")))
        ):
            replaced.append(f"{limit} in place of {entry}")
            entry = Entry(entry.name, entry.extras, is_constraint=entry.is_constraint, is_locked=True)
        elif entry.refusal:
            raise refused(entry.refusal, "Correct edgeml_requirements.")
        elif entry.files and not any(map(board.can_install, entry.files)):
            unhashed.append(entry.name)
            entry = entry._replace(
                hashes=(), options=tuple(each for each in entry.options if "--find-links" not in each)
            )
        kept.append(entry)
    warnings = [
        *_listed("edgeml_requirements gives way to what this host has: {}.", replaced),
        *_listed("Left out of edgeml_requirements, since they are for a desktop's GPU: {}.", dropped),
        *_listed(
            "The lock has only another platform's files of {}, so no hash is checked.",
            unhashed,
        ),
    ]
    options = [*application.options, *(line for each in kept for line in each.options)]
    return Chosen(kept, list(dict.fromkeys(options)), warnings)


def _is_for_a_desktop(name: str, board: Board) -> bool:
    """Without a framework of ours, the lock's own torch needs them."""
    if _TENSORRT_PARTS.fullmatch(name):
        return "tensorrt" in board.provided
    return bool(DESKTOP_CUDA.fullmatch(name)) and (
        "torch" in board.versions or "tensorflow" in board.versions
    )


def _conflict(entry: Entry, version: str, board: Board) -> Failure:
    variable = "edgeml_pip_packages" if entry.is_listed else "edgeml_requirements"
    if entry.name in provided.OPENCV:
        other = "compile another opencv with edgeml_packages"
    elif entry.name in board.packages:
        other = "its entry in edgeml_packages"
    elif entry.name in provided.NAMES["tensorrt"]:
        other = "install another JetPack"
    elif entry.name.startswith("onnxruntime"):
        other = "remove its version, since the ready-made wheel is the one for this JetPack"
    elif entry.name in _COMPILED_FOR_THE_FRAMEWORK and not entry.is_listed:
        other = "move it to edgeml_pip_packages, which decides the version that is compiled"
    else:
        other = "choose another <framework>_version"
    message = f"{variable} asks for {entry}, which conflicts with this host's {entry.name} {version}."
    return Failure("unresolvable_packages", message, f"Change that requirement, or {other}.")


def _listed(sentence: str, items: Iterable[str]) -> list[str]:
    text = ", ".join(dict.fromkeys(items))
    return [sentence.format(text)] if text else []
