"""Where derived files go, and how any file is written."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def cache_dir(name: str) -> Path:
    """Return a folder of the user's cache, which `CLAUSEWISE_CACHE` moves. All in it can be made again."""
    folder = Path(os.environ.get("CLAUSEWISE_CACHE") or platformdirs.user_cache_dir("clausewise")) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends well.

    A full disk or a kill thus leaves the earlier file whole. The scratch name keeps the suffix, from which
    numpy and pandas choose a format.
    """
    target = Path(path).expanduser()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    try:
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
