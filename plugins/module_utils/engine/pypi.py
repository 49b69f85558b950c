"""Find a source package in the places where pip is told to look.

`pip download` would run the project's set-up, before its patches and with PyPI's torch.
"""

import re
from functools import partial
from typing import Iterator, Optional, Tuple
from urllib.parse import unquote, urlsplit

from .. import files
from ..failure import Failure
from ..indexes import Links, as_url, links_at, links_in, pip_settings, sha256_in, with_login_of
from ..install.distributions import name_in, satisfies
from ..versions import parse
from .downloads import download
from .request import download_environment
from .supervisor import Supervisor

_SOURCE_PACKAGE = re.compile(r"(.+)-([0-9][^-]*)\.(?:tar\.gz|zip)")


def find(supervisor: Supervisor, name: str, version: str) -> Tuple[str, Optional[str]]:
    """Its URL, and its SHA-256 if the index gives one."""
    others, failures = [], []
    # A build has a home folder of its own, so no user's settings count.
    settings = pip_settings("builder", download_environment(supervisor.tree, supervisor.request))
    pages = [*settings.find_links, *(f"{index.rstrip('/')}/{name}/" for index in settings.indexes)]
    for page in map(as_url, pages):
        try:
            links = links_at(page, partial(_read, supervisor))
        except Failure as failure:
            if not re.search("HTTP Error 404|No such file", failure.message):
                failures.append(failure)
            continue
        for found, url in _source_packages(links, name):
            if found == version or (
                _is_final(found) and _is_final(version) and satisfies(found, f"=={version}")
            ):
                return with_login_of(page, url), sha256_in(url)
            others.append(found)
    if failures:
        raise failures[0]
    if not settings.indexes:
        message = (
            f"pip is set to use no index, and its find-links have no source package of {name} {version}."
        )
        raise Failure(
            "bad_request", message, "Put it there, or give its archive as the source in edgeml_packages."
        )
    alike = [each for each in others if parse(each)[:2] == parse(version)[:2]] or others
    raise Failure(
        "bad_request",
        f"The package index has no source package of {name} {version}.",
        f"Set its version in edgeml_packages to one of {', '.join(sorted(set(alike), key=parse)[-5:])}."
        if alike
        else "Check the name in edgeml_packages. If it publishes only wheels, give its git address.",
    )


def _read(supervisor: Supervisor, page: str) -> Links:
    file = supervisor.tree.tmp / "index.html"
    address = download(supervisor, page, None, file)
    return links_in(files.read_text(file), address)


def _source_packages(links: Links, name: str) -> Iterator[Tuple[str, str]]:
    """Each version, with its URL."""
    for url, _ in links:
        found = _SOURCE_PACKAGE.fullmatch(unquote(urlsplit(url).path.rpartition("/")[2]))
        if found and name_in(found.group(1)) == name:
            yield found.group(2), url


def _is_final(version: str) -> bool:
    return bool(re.fullmatch(r"[0-9.]+", version))
