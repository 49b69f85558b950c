"""The wheels that package indexes offer to the control node."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ...module_utils.credentials import public_url, with_netrc_login
from ...module_utils.download import DownloadError, download
from ...module_utils.failure import Failure
from ...module_utils.indexes import Links, as_url, links_at, links_in, pip_settings, sha256_in, with_login_of
from ..locks import locked
from ..this_run import note_on
from ..toolchain.wheel_names import WheelName, parse_name

MOST_PAGE_MB = 32
_USERS_FILES = ("~/.pip/pip.conf", "~/.config/pip/pip.conf")


class Link(NamedTuple):
    name: WheelName
    address: str  # it may hold a login or a token
    sha256: str | None
    is_yanked: bool = False


def wheels_of(index: str, project: str) -> list[Link]:
    """Empty if the index does not know the project. devpi has these pages under +simple."""
    base, mark, query = index.partition("?")
    usual, devpis = (f"{base.rstrip('/')}/{folder}{project}/{mark}{query}" for folder in ("", "+simple/"))
    if not (links := links_on(usual)):
        with suppress(DownloadError):
            return links_on(devpis)
    return links


def pips_wheels(project: str) -> Iterator[Link]:
    """From each place that pip would look in, by the variables and then by pip.conf. One may be down."""
    settings = pip_settings("control node", os.environ, [*map(os.path.expanduser, _USERS_FILES)])
    errors = []
    for place in (*settings.find_links, *settings.indexes):
        url = as_url(place)
        try:
            yield from wheels_of(url, project) if place in settings.indexes else links_on(url)
        except DownloadError as error:
            errors.append(error)
    if errors:
        raise errors[0]


def links_on(page: str) -> list[Link]:
    return _links(links_at(page, _read_once, "*.whl"))


def _read_once(page: str) -> Links:
    """A run asks for a page once, however many hosts need it."""
    note = note_on("page", page)
    with locked(note.with_suffix(".lock")):
        if not note.exists():
            note.write_text(json.dumps(_read(with_netrc_login(page), note.with_suffix(".html"))))
        found = json.loads(note.read_text())
    if isinstance(found, dict):
        raise DownloadError(page, **found)
    return [(with_netrc_login(with_login_of(page, url)), is_yanked) for url, is_yanked in found]


def _read(page: str, file: Path) -> Links | dict[str, object]:
    """Its links and whether each is yanked, or why it cannot be read."""

    def limit(done: int, total: int | None) -> None:
        if max(done, total or 0) > MOST_PAGE_MB << 20:
            raise DownloadError(page, f"the page is over {MOST_PAGE_MB} MB")

    try:
        address = download(page, file, progress=limit, retries=not page.startswith("file:"))
    except DownloadError as error:
        return [] if error.status == 404 else {"reason": error.reason, "status": error.status}
    return links_in(file.read_text("utf-8", "replace"), address)


def _links(found: Links) -> list[Link]:
    links = []
    for url, is_yanked in found:
        address = url.partition("#")[0]
        with suppress(Failure):  # It is not a wheel.
            name = parse_name(unquote(public_url(address).rpartition("/")[2]))
            links.append(Link(name, address, sha256_in(url), is_yanked))
    return links
