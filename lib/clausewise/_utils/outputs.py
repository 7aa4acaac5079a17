"""A command's folder of results, written so that nothing a person wrote or edited is lost.

The folder's `clausewise-files.json` records which command wrote each file, and the file's SHA-256.
"""

import hashlib
import json
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from clausewise._utils.files import replacing

RECORD = "clausewise-files.json"

Paths = Iterable[str | os.PathLike[str]]
Digests = dict[str, dict[str, list[str]]]  # by command and file. A file has two while it is being replaced


def checksum(path: Path) -> str:
    """Return a file's SHA-256, as `sha256sum` prints it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_not_input(output: Path, inputs: Paths) -> None:
    """Refuse to write over a file that the command reads."""
    paths = (Path(path).expanduser() for path in inputs)
    if output.is_file() and any(path.exists() and output.samefile(path) for path in paths):
        raise ValueError(f"A result would replace the input {output}. Choose another --output")


def check_folder(folder: Path, command: str, names: Iterable[str], inputs: Paths = ()) -> None:
    """Refuse a folder that cannot be written to, or where these files would replace someone's work."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OSError(f"Cannot write to {folder}: {error.strerror}. Choose another --output") from None
    own, inputs = _read_record(folder).get(command, {}), list(inputs)
    for name in names:
        check_not_input(folder / name, inputs)
        if (folder / name).exists() and not _is_unedited(folder / name, own.get(name, [])):
            change = "has been edited" if name in own else "is not from an earlier run of this command"
            raise ValueError(
                f"{folder / name} {change}, and a result would replace it. "
                "Move it, or choose another --output"
            )


def write_folder(
    folder: Path,
    command: str,
    files: Mapping[str, str | bytes | Path],
    inputs: Paths = (),
    stale: Iterable[str] = (),
) -> None:
    """Write all the files or none, each from its text, its bytes or a file to copy.

    The `stale` files of an earlier run are removed, unless they have been edited or are inputs.
    """
    inputs = [Path(path).expanduser().resolve() for path in inputs]
    check_folder(folder, command, files, inputs)
    with _holding_signals(), ExitStack() as renames:
        new = {}
        for name, content in files.items():
            scratch = renames.enter_context(replacing(folder / name))
            if isinstance(content, Path):
                shutil.copyfile(content, scratch)
            else:
                scratch.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
            new[name] = [checksum(scratch)]
        # After a kill between two renames, the next run must know the old files and the new as its own.
        old = _read_record(folder).get(command, {})
        record_files(folder, command, old | {name: old.get(name, []) + new[name] for name in new})
        renames.close()
        for name in stale:
            path = (folder / name).resolve()
            within = path.is_relative_to(folder.resolve())
            if within and path not in inputs and _is_unedited(path, old.pop(name, [])):
                path.unlink()
        record_files(folder, command, old | new)


def record_files(folder: Path, command: str, digests: dict[str, list[str]]) -> None:
    """Record these files, and no others, as the command's."""
    text = json.dumps(_read_record(folder) | {command: digests}, indent=1, sort_keys=True)
    with replacing(folder / RECORD) as scratch:
        scratch.write_text(f"{text}\n", encoding="utf-8")


def _read_record(folder: Path) -> Digests:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return {command: {name: list(own[name]) for name in own} for command, own in record.items()}
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError, AttributeError):
        raise ValueError(f"{folder / RECORD} is damaged. Choose another --output") from None


def _is_unedited(path: Path, digests: list[str]) -> bool:
    return path.is_file() and checksum(path) in digests


@contextmanager
def _holding_signals() -> Iterator[None]:
    """Let Ctrl-C and SIGTERM take effect only after the block."""
    held: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    earlier = {number: signal.signal(number, lambda number, _: held.append(number)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])
