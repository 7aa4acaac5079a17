"""The outcomes of trials, kept in the user's cache as one zip file each."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from clausewise._utils.files import cache_dir, replacing


@dataclass
class Outcome:
    """What a trial produced.

    Attributes
    ----------
    scores : dict
        Numbers and short texts, by name.
    arrays : dict of ndarray
        Per-row predictions, learning curves and the like.
    files : dict of bytes
        Anything larger, such as a saved model.
    error : str or None
        Why the trial failed. A failed trial is not stored, so the next run tries it again.
    unavailable : bool
        Whether it failed for lack of an extra or of weights.
    """

    scores: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    error: str | None = None
    unavailable: bool = False


def pack(outcome: Outcome) -> bytes:
    """Return an outcome as a zip archive that holds JSON, .npy arrays and files, but no pickle."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        contents = {"scores": outcome.scores, "arrays": list(outcome.arrays), "files": list(outcome.files)}
        archive.writestr("contents.json", json.dumps(contents, default=_plain))
        for number, values in enumerate(outcome.arrays.values()):
            array = np.asarray(values)
            with archive.open(f"arrays/{number}.npy", "w", force_zip64=True) as member:
                np.save(
                    member, np.array(array.tolist()) if array.dtype == object else array, allow_pickle=False
                )
        for number, content in enumerate(outcome.files.values()):
            archive.writestr(f"files/{number}", content)
    return buffer.getvalue()


def unpack(packed: bytes) -> Outcome:
    """Undo `pack`. Every member is read whole, so that the archive's checksums reveal damage."""
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        contents = json.loads(archive.read("contents.json"))
        arrays = {
            name: np.load(io.BytesIO(archive.read(f"arrays/{number}.npy")), allow_pickle=False)
            for number, name in enumerate(contents["arrays"])
        }
        files = {name: archive.read(f"files/{number}") for number, name in enumerate(contents["files"])}
    return Outcome(contents["scores"], arrays, files)


def fetch(key: str) -> Outcome | None:
    """Return a stored outcome, or None if it is missing or damaged."""
    try:
        return unpack(_path(key).read_bytes())
    except Exception:  # damage shows as errors of many kinds, and the cure for each is to run the trial
        return None


def keep(key: str, packed: bytes) -> None:
    """Store an outcome in one step. Of two runs that store the same key, the later wins."""
    with replacing(_path(key)) as scratch:
        scratch.write_bytes(packed)


def _path(key: str) -> Path:
    return cache_dir("trials") / f"{key}.zip"


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"A score must be a number or a text, not a {type(value).__name__}")
