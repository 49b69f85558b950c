"""A build's downloads: logged, and open to cancelling while they wait."""

from functools import partial
from pathlib import Path
from typing import Iterator, Optional

from .. import download as http
from .. import files
from ..causes import catalogued
from ..failure import Failure
from .progress import UNDER_WAY
from .supervisor import Supervisor


def attempts(supervisor: Supervisor) -> Iterator[None]:
    """For a command that downloads. Loop over this, and leave the loop on success."""
    yield
    for pause in http.PAUSES_SECONDS:
        _wait(supervisor, pause)
        yield


def _wait(supervisor: Supervisor, seconds: float, reason: str = "") -> None:
    supervisor.log.note(f"Trying again in {seconds} s{reason and ': '}{reason}")
    supervisor.sleep(seconds)


def download_failed(message: str) -> Failure:
    return catalogued("download_failed", message)


def download(supervisor: Supervisor, url: str, sha256: Optional[str], target: Path) -> str:
    """Returns the address after any redirect."""

    def progress(done: int, total: Optional[int]) -> None:
        supervisor.mark_downloads(UNDER_WAY)
        supervisor.tick()

    part = target.with_suffix(".part")
    try:
        address = http.download(url, part, sha256, progress, partial(_wait, supervisor))
    except http.DownloadError as error:
        files.remove(part)
        raise download_failed(str(error)) from None
    supervisor.checkpoint()
    part.replace(target)
    return address
