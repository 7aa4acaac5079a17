"""Finding a data file on this machine, or fetching it."""

import os
from dataclasses import dataclass
from pathlib import Path

from clausewise._utils.files import cache_dir, cache_root, exists, is_writable


@dataclass(frozen=True)
class Download:
    """A file's place under the data folder, its address, and its checksum (SHA-256 unless prefixed)."""

    name: str
    url: str
    checksum: str


def _folders() -> list[Path]:
    chosen = os.environ.get("CLAUSEWISE_DATA")
    return [*([Path(chosen).expanduser()] if chosen else []), cache_root() / "data"]


def find(name: str) -> Path | None:
    """Return the file or folder of that name under `CLAUSEWISE_DATA` or the user's cache, if there is one."""
    return next((folder / name for folder in _folders() if exists(folder / name)), None)


def fetch(download: Download) -> Path:
    """Return the file, which is used as it is when at hand, and otherwise downloaded and verified.

    A download goes to `CLAUSEWISE_DATA`, or to the user's cache when that is unset or read-only.
    """
    if found := find(download.name):
        return found
    import pooch  # only now, because in a notebook without widgets importing it prints a warning

    places = (folder / download.name for folder in _folders())
    target = next((path for path in places if is_writable(path.parent)), None)
    target = target or cache_dir("data") / download.name
    try:
        pooch.retrieve(download.url, download.checksum, fname=target.name, path=target.parent)
    except (OSError, ValueError) as error:  # requests raises OSError, and a wrong checksum ValueError
        raise FileNotFoundError(
            f"Could not download {download.url}. Fetch it by hand and save it as {target}. Cause: {error}"
        ) from error
    return target
