"""Which package indexes pip is set to use, and the links on their pages (PEP 503)."""

import configparser
import contextlib
import os
import re
from html.parser import HTMLParser
from pathlib import Path
from typing import Callable, Dict, List, Mapping, NamedTuple, Optional, Sequence, Tuple
from urllib.parse import unquote, urljoin, urlsplit

from . import pypi_addresses
from .credentials import login_of, with_login, without_login
from .failure import Failure

# A later one wins, as for pip.
_SYSTEM_FILES = ("/etc/xdg/pip/pip.conf", "/etc/pip.conf")

# Each URL, and whether it is yanked.
Links = List[Tuple[str, bool]]


class PipSettings(NamedTuple):
    indexes: List[str]  # none under no-index
    find_links: List[str]


def pip_settings(machine: str, variables: Mapping[str, str], users_files: Sequence[str] = ()) -> PipSettings:
    """By the variables, and then by pip.conf. `machine` is for the message."""
    named = variables.get("PIP_CONFIG_FILE", "")
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read([] if named == os.devnull else [*_SYSTEM_FILES, *users_files, named], "utf-8-sig")
    except (configparser.Error, UnicodeError) as error:
        # Not the error's text, which quotes a line that may hold a login.
        message = f"The {machine}'s {getattr(error, 'source', 'pip.conf')} cannot be read."
        raise Failure("bad_request", message, "Run `pip config list` there, and correct the file.") from None
    saved = {
        name.replace("-", "_"): value
        for section in filter(parser.has_section, ("global", "install"))
        for name, value in parser.items(section)
    }

    def setting(name: str) -> List[str]:
        return (variables.get(f"PIP_{name.upper()}") or saved.get(name, "")).split()

    indexes = [*(setting("index_url") or [pypi_addresses.INDEX]), *setting("extra_index_url")]
    no_index = "".join(setting("no_index")).lower() in ("1", "true", "yes", "on")
    return PipSettings([] if no_index else indexes, setting("find_links"))


def as_url(typed: str) -> str:
    return typed if "://" in typed else Path(typed).expanduser().absolute().as_uri()


def links_at(page: str, read: Callable[[str], Links], pattern: str = "*") -> Links:
    """A folder stands for its index.html, or else for its files that match. `read` gets a page's links."""
    if not page.startswith("file:"):
        return read(page)
    path = Path(unquote(urlsplit(page).path))
    if not path.is_dir():
        return read(page) if path.exists() else []
    if (path / "index.html").exists():
        return read((path / "index.html").as_uri())
    return [(file.as_uri(), False) for file in sorted(path.glob(pattern))]


def links_in(text: str, address: str) -> Links:
    """`address` is the page's own, after any redirect."""
    parser, found = _Anchors(), []
    parser.feed(text)
    for anchor in parser.anchors:
        with contextlib.suppress(ValueError):
            url = urljoin(address, anchor.get("href") or "")
            # A page on the web must not name a file of this machine.
            if urlsplit(url).scheme in ("http", "https", urlsplit(address).scheme):
                found.append((url, "data-yanked" in anchor))
    return found


def sha256_in(url: str) -> Optional[str]:
    found = re.search(r"\bsha256=([0-9a-f]{64})\b", url.partition("#")[2].lower())
    return found.group(1) if found else None


def with_login_of(page: str, url: str) -> str:
    """The index's login goes only to its own server."""
    login = login_of(page)
    is_same = urlsplit(without_login(page))[:2] == urlsplit(url)[:2]
    return with_login(url, login) if login and is_same else url


class _Anchors(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.anchors: List[Dict[str, Optional[str]]] = []

    def handle_starttag(self, tag: str, attrs: List[Tuple[str, Optional[str]]]) -> None:
        if tag == "a":
            self.anchors.append(dict(attrs))
