"""Pretrained weights as a value that a trial can carry to a worker. Needs no torch."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from gensim.models import KeyedVectors

from clausewise.features.contrast import folded_tokens

_SUFFIXES = {
    "elmo": {".json", ".hdf5"},
    # Settings, weights, and every kind of file that transformers' tokenizers name in `vocab_files_names`.
    "transformer": {".json", ".safetensors", ".txt", ".model", ".codes", ".spm", ".tokenizer"},
}


@dataclass(frozen=True)
class Pretrained:
    """A contextual encoder: the name of a Hugging Face model, or the files of a folder."""

    kind: Literal["elmo", "transformer"]
    name: str
    files: dict[str, bytes] = field(default_factory=dict, repr=False)

    @contextmanager
    def location(self) -> Iterator[str]:
        """Yield the name, or a folder that holds the files while the block lasts."""
        if not self.files:
            yield self.name
            return
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as parent:
            folder = Path(parent, self.name)  # so that errors give the name that the user knows
            folder.mkdir(exist_ok=True)
            for name, content in self.files.items():
                (folder / name).write_bytes(content)
            yield str(folder)


def find_pretrained(kind: Literal["elmo", "transformer"], source: str | Path) -> Pretrained:
    """Read a folder's files, so that they decide a trial's identity and no worker needs the folder."""
    folder = Path(source).expanduser()
    if not folder.is_dir():
        if kind == "elmo" or folder.is_absolute() or folder.exists() or str(source).startswith("."):
            raise FileNotFoundError(f"{source} is not a folder: give the folder that holds the model's files")
        return Pretrained(kind, str(source))
    paths = sorted(path for path in folder.iterdir() if path.suffix in _SUFFIXES[kind] and path.is_file())
    suffixes = [path.suffix for path in paths]
    if kind == "elmo" and sorted(suffixes) != [".hdf5", ".json"]:
        raise ValueError(
            f"{source} must hold one .json file of ELMo options and one .hdf5 file of weights, "
            f"but has {', '.join(path.name for path in paths) or 'neither'}"
        )
    if kind == "transformer" and ".safetensors" not in suffixes:
        raise ValueError(f"{source} has no .safetensors file: save the model there with save_pretrained")
    return Pretrained(kind, folder.resolve().name, {path.name: path.read_bytes() for path in paths})


def vectors_for(vectors: KeyedVectors, texts: list[str], n_common: int = 10_000) -> KeyedVectors:
    """Cut an embedding down to its commonest words and those that `texts` will look up.

    A text gets the same vectors from the result as from the whole embedding, so nothing is learned from it.
    """
    used = {word for text in texts for word in folded_tokens(text) if word in vectors}
    if not used:
        raise ValueError("The word vectors have no word in common with the texts: are they of one language?")
    words = sorted(used.union(vectors.index_to_key[:n_common]))
    small = KeyedVectors(vectors.vector_size)
    small.add_vectors(words, vectors[words])
    return small
