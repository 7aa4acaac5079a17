"""Where derived files go, and how any file is written."""

import atexit
import errno
import logging
import os
import platform
import re
import shutil
import signal
import tempfile
import threading
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FrameType

import platformdirs

# A scratch file's name says which machine and process made it.
_SCRATCH = f".clausewise-{zlib.crc32(os.fsencode(platform.node())):08x}"
_scratch_files: set[Path] = set()
_n_replaced = 0


def cache_root() -> Path:
    """Return the user's cache, which `CLAUSEWISE_CACHE` moves. It may be absent or read-only."""
    return Path(os.environ.get("CLAUSEWISE_CACHE") or platformdirs.user_cache_dir("clausewise")).expanduser()


def exists(path: Path) -> bool:
    """Tell whether a path exists. Unlike `Path.exists`, say no if a folder on the way may not be entered."""
    return os.path.exists(path)  # noqa: PTH110


def is_writable(folder: Path) -> bool:
    """Tell whether files can be made in a folder, which need not exist yet."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if exists(path))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def cache_dir(name: str) -> Path:
    """Return a writable folder for files that can be made again: the cache, or else a temporary one."""
    root = cache_root()
    folder = (root if is_writable(root / name) else _temporary_cache(root)) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@cache
def _temporary_cache(root: Path) -> Path:
    logging.getLogger("clausewise").warning(
        "The cache %s is read-only, so nothing is kept for the next run. Set CLAUSEWISE_CACHE to move it.",
        root,
    )
    folder = tempfile.mkdtemp(prefix="clausewise-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends well.

    A full disk or a kill thus leaves the earlier file whole. That file's permissions stay, and a symbolic
    link is followed. The scratch name keeps the suffix, from which numpy and pandas choose a format.
    """
    global _n_replaced
    given = Path(path).expanduser()
    if given.exists() and not given.is_file():  # a pipe or a device is written to, and a folder is refused
        yield given
        return
    target = Path(os.path.realpath(given))
    scratch = target.with_name(f"{_SCRATCH}-{os.getpid()}-{uuid.uuid4().hex}{given.suffix}")
    _remove_abandoned(target.parent)
    with _removing(scratch):
        try:
            _create(scratch, target)
        except OSError as error:
            raise _cannot_write(path, error) from None
        try:
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            if target.exists():  # again, because some libraries write a new file
                shutil.copymode(target, scratch)
            _n_replaced += 1
            scratch.replace(target)
        except OSError as error:
            no_room = error.errno in (errno.ENOSPC, errno.EFBIG)
            # An error without `strerror` comes from an inner block, which has named its own file.
            if error.strerror and (no_room or str(error.filename) == str(scratch)):
                raise _cannot_write(path, error) from None
            raise


def n_replaced() -> int:
    """Count the files that this process has written."""
    return _n_replaced


def _remove_abandoned(folder: Path) -> None:
    """Remove the scratch files that killed processes left."""
    with suppress(OSError):
        for path in folder.glob(f"{_SCRATCH}-*"):
            import psutil

            owner = re.match(rf"{_SCRATCH}-(\d{{1,9}})-", path.name)
            if owner and not psutil.pid_exists(int(owner[1])):
                path.unlink()


def _create(scratch: Path, target: Path) -> None:
    if not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    if not target.exists():
        scratch.touch()
        return
    if not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only")
    status = target.stat()
    scratch.touch(status.st_mode & 0o777 | 0o600)
    with suppress(OSError, AttributeError):  # not every user may, and Windows has no owners of this kind
        os.chown(scratch, status.st_uid, status.st_gid)


def _cannot_write(path: str | os.PathLike[str], error: OSError) -> OSError:
    named = type(error)(f"Cannot write {os.fspath(path)}: {error.strerror}. Choose another file or folder.")
    named.errno = error.errno
    return named


@contextmanager
def _removing(scratch: Path) -> Iterator[None]:
    """Remove a file after the block, or at SIGTERM, which by default ends Python without any clean-up."""
    handle = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    )
    _scratch_files.add(scratch)
    if handle:
        signal.signal(signal.SIGTERM, _terminate)
    try:
        yield
    finally:
        with suppress(OSError):
            scratch.unlink()
        _scratch_files.discard(scratch)
        if handle:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _terminate(number: int, _: FrameType | None) -> None:
    for scratch in list(_scratch_files):
        with suppress(OSError):
            scratch.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    raise SystemExit(128 + number)  # a container's first process ignores the signal
