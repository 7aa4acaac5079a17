"""Word vectors by name or path. What is slow to parse or compute is cached."""

import hashlib
import importlib.util
import json
import os
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from clausewise._utils.extras import require
from clausewise._utils.files import cache_dir, cache_root, replacing
from clausewise.data import RESOURCES
from clausewise.data.downloads import Download, fetch, find
from clausewise.data.spacy_vectors import find_vocab, read_spacy_vectors
from clausewise.data.vector_files import keyed, read_vector_file

BUNDLED = RESOURCES / "bundled.npz"
_ENCODER_PREFIX = "hf:"
_SPACY_PREFIX = "spacy:"
_CACHE_VERSION = 1


def _gensim_data(file: str, release: str, md5: str) -> Download:
    url = f"https://github.com/RaRe-Technologies/gensim-data/releases/download/{release}/{release}.gz"
    return Download(f"vectors/{file}", url, f"md5:{md5}")


def _stanford(file: str, sha256: str) -> Download:
    return Download(f"vectors/{file}", f"https://nlp.stanford.edu/data/{file}", sha256)


# The MD5 sums are those of gensim-data's catalogue. Its own downloader also fetches and runs a script.
DOWNLOADS = {
    "glove.6B.50d": _gensim_data(
        "glove.6B.50d.txt.gz", "glove-wiki-gigaword-50", "c289bc5d7f2f02c6dc9f2f9b67641813"
    ),
    "glove.6B.100d": _gensim_data(
        "glove.6B.100d.txt.gz", "glove-wiki-gigaword-100", "40ec481866001177b8cd4cb0df92924f"
    ),
    "glove.6B.200d": _gensim_data(
        "glove.6B.200d.txt.gz", "glove-wiki-gigaword-200", "59652db361b7a87ee73834a6c391dfc1"
    ),
    "glove.6B.300d": _gensim_data(
        "glove.6B.300d.txt.gz", "glove-wiki-gigaword-300", "29e9329ac2241937d55b852e8284e89b"
    ),
    "glove.42B.300d": _stanford(
        "glove.42B.300d.zip", "03d5d7fa28e58762ace4b85fb71fe86a345ef0b5ff39f5390c14869da0fc1970"
    ),
    "glove.840B.300d": _stanford(
        "glove.840B.300d.zip", "c06db255e65095393609f19a4cfca20bf3a71e20cc53e892aafa490347e3849f"
    ),
    "word2vec-google-news-300": _gensim_data(
        "word2vec-google-news-300.bin.gz", "word2vec-google-news-300", "a5e5354d40acb95f9ec66d5977d140ef"
    ),
}


def load_vectors(
    source: str | os.PathLike[str] | KeyedVectors, *, words: Iterable[str] | None = None
) -> KeyedVectors:
    """Return word vectors as gensim KeyedVectors, in the source's order, which is commonest word first.

    Parameters
    ----------
    source : str, path or KeyedVectors
        "bundled"; a download (glove.6B.50d, .100d, .200d or .300d, glove.42B.300d, glove.840B.300d,
        word2vec-google-news-300); a GloVe, word2vec or fastText file; "spacy:" and the name of an installed
        spaCy model, or such a model's folder; or "hf:" and the name or folder of a Hugging Face encoder, from
        which vectors are distilled. KeyedVectors are used as they are.
    words : iterable of str, optional
        The words to distil from an encoder, commonest first. By default, those of the bundled vectors.

    Examples
    --------
    >>> "superb" in load_vectors("bundled")
    True
    """
    if isinstance(source, str) and source.startswith(_ENCODER_PREFIX):
        return _distilled(source.removeprefix(_ENCODER_PREFIX), words)
    if words is not None:
        raise ValueError(f"words can only be set for an encoder, named as '{_ENCODER_PREFIX}NAME'.")
    if isinstance(source, KeyedVectors):
        return _with_words_only(source)
    if not isinstance(source, str | os.PathLike):
        raise ValueError(f"Vectors are a name, a path or gensim KeyedVectors, not {type(source).__name__}.")
    if source == "bundled":
        return _load(BUNDLED)
    path = _locate(source)
    if path.is_dir():
        vocab = find_vocab(path)
        stamps: list[object] = [_stamp(file) for file in sorted(vocab.iterdir())]
        return _cached(stamps, lambda: keyed(*read_spacy_vectors(vocab)))
    return _cached(_stamp(path), lambda: read_vector_file(path))


def _with_words_only(vectors: KeyedVectors) -> KeyedVectors:
    """Drop the rows whose key is no word. gensim's loader leaves a None for each repeated word."""
    rows = [row for row, key in enumerate(vectors.index_to_key) if isinstance(key, str)]
    if len(rows) == len(vectors.index_to_key):
        return vectors
    if not rows:
        raise ValueError("These KeyedVectors have no words as their keys. Pass word vectors.")
    return keyed([vectors.index_to_key[row] for row in rows], vectors.vectors[rows])


def _locate(source: str | os.PathLike[str]) -> Path:
    if isinstance(source, str) and source.startswith(_SPACY_PREFIX):
        return _locate_spacy(source.removeprefix(_SPACY_PREFIX))
    for name, download in DOWNLOADS.items():
        if isinstance(source, str) and source.lower() == name.lower():
            return find(f"vectors/{name}.txt") or fetch(download)
    path = Path(source).expanduser()
    if found := path if path.exists() else find(f"vectors/{source}.txt"):
        return found
    raise FileNotFoundError(
        f"{str(source)!r} is neither a file nor the name of vectors (bundled, {', '.join(DOWNLOADS)}). "
        f"Put '{_ENCODER_PREFIX}' before the name of a Hugging Face encoder, and '{_SPACY_PREFIX}' before "
        "that of a spaCy model."
    )


def _locate_spacy(name: str) -> Path:
    # For a name without dots, find_spec imports nothing.
    package = importlib.util.find_spec(name) if name.isidentifier() else None
    if package and package.submodule_search_locations:
        return Path(next(iter(package.submodule_search_locations)))
    folder = find(f"vectors/{name}") or Path(name).expanduser()
    if not name or not folder.is_dir():
        raise FileNotFoundError(
            f"The spaCy model {name!r} is not installed. Install it (python -m spacy download {name}), "
            "or give the path of its folder."
        )
    return folder


def _distilled(encoder: str, words: Iterable[str] | None) -> KeyedVectors:
    if isinstance(words, str):
        raise ValueError("words must be a list of words, not one string.")
    chosen = list(dict.fromkeys(_load(BUNDLED).index_to_key if words is None else words))

    def compute() -> KeyedVectors:
        require("neural", "Distilling word vectors from an encoder")
        from clausewise.data.encoder_vectors import distil

        return keyed(chosen, distil(encoder, chosen))

    files = sorted(Path(encoder).iterdir()) if Path(encoder).is_dir() else []
    return _cached([encoder, [_stamp(file) for file in files], chosen], compute)


def _stamp(path: Path) -> list[object]:
    status = path.stat()
    return [str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _cached(key: list[object], compute: Callable[[], KeyedVectors]) -> KeyedVectors:
    digest = hashlib.sha256(json.dumps([_CACHE_VERSION, key]).encode()).hexdigest()
    name = f"{digest[:32]}.npz"
    absent_or_damaged = (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile)
    with suppress(*absent_or_damaged):
        return _load(cache_root() / "vectors" / name)
    path = cache_dir("vectors") / name  # another folder, if the cache is read-only
    with suppress(*absent_or_damaged):
        return _load(path)
    vectors = compute()
    with replacing(path) as scratch:
        np.savez(scratch, words=pack_words(vectors.index_to_key), matrix=vectors.vectors)
    return vectors


def pack_words(words: list[str]) -> np.ndarray:
    """Turn words into bytes for an .npz file, where an array of strings would need padding or pickle."""
    return np.frombuffer(json.dumps(words).encode(), dtype=np.uint8)


def _load(path: Path) -> KeyedVectors:
    with path.open("rb") as file, np.load(file) as arrays:
        words, matrix = json.loads(arrays["words"].tobytes()), arrays["matrix"]
    if matrix.dtype == np.int8:  # quantised directions
        matrix = matrix / np.linalg.norm(matrix.astype(np.float32), axis=1, keepdims=True)
    return keyed(words, matrix)
