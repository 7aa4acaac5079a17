"""The word vectors of a spaCy model, read from its folder. Neither spaCy nor the model's code is run."""

import json
import struct
from pathlib import Path

import msgpack
import numpy as np

_MULTIPLIER = 0xC6A4A7935BD1E995
_MASK = 2**64 - 1


def string_id(word: str) -> int:
    """Compute the key under which spaCy stores a word: MurmurHash64A of its UTF-8 bytes, with seed 1.

    Examples
    --------
    >>> string_id("coffee")
    3197928453018144401
    """
    data = word.encode(errors="surrogatepass")
    n_blocks = len(data) // 8
    state = 1 ^ (len(data) * _MULTIPLIER & _MASK)
    for block in struct.unpack_from(f"<{n_blocks}Q", data):
        block = block * _MULTIPLIER & _MASK
        block = (block ^ block >> 47) * _MULTIPLIER & _MASK
        state = (state ^ block) * _MULTIPLIER & _MASK
    if tail := data[8 * n_blocks :]:
        state = (state ^ int.from_bytes(tail, "little")) * _MULTIPLIER & _MASK
    state = (state ^ state >> 47) * _MULTIPLIER & _MASK
    return state ^ state >> 47


def find_vocab(folder: Path) -> Path:
    """Find the `vocab` folder of a saved spaCy pipeline, or of the Python package that holds one."""
    found = [file.parent for depth in ("", "*/") for file in folder.glob(f"{depth}vocab/key2row")]
    if len(found) != 1:
        raise ValueError(
            f"{folder} is a folder, but not that of one spaCy model, which holds vocab/key2row. "
            "Give the model's own folder, or a file of vectors."
        )
    return found[0]


def read_spacy_vectors(vocab: Path) -> tuple[list[str], np.ndarray]:
    """Return a model's words, lowercased, and their vectors.

    The words come in the order of spaCy's keys, which is most frequent first; the stored rows are not.
    A word takes the vector of its lowercase key or, if it has none, that of its first cased key.
    """
    try:
        key_to_row = msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False)
        spellings = {string_id(word): word for word in json.loads((vocab / "strings.json").read_bytes())}
        rows: dict[str, int] = {}
        for key, row in key_to_row.items():
            word = spellings.get(key)  # None for spaCy's reserved symbols, whose keys are not hashes
            if word and (word.islower() or word.lower() not in rows):
                rows[word.lower()] = row
        if not rows:
            raise ValueError("it has no vectors for whole words; use a model such as en_core_web_lg")
        matrix = np.load(vocab / "vectors", mmap_mode="r")[list(rows.values())]
        if matrix.ndim != 2 or not np.isfinite(matrix).all():
            raise ValueError("its vectors are not a matrix of finite numbers")
    except (ValueError, TypeError, AttributeError, IndexError, EOFError, OSError) as error:
        raise ValueError(f"The spaCy model {vocab.parent.name} cannot be read: {error}.") from error
    return list(rows), np.asarray(matrix)
