"""A frozen encoder, run by sentence-transformers, and a cache of its vectors. Needs the `neural` extra."""

import hashlib
import re
import sqlite3
import warnings
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import torch

from clausewise._utils.devices import best_device, has_bfloat16
from clausewise._utils.files import cache_dir
from clausewise.data import huggingface

_PROBE = "A Café's 42 WORDS, 你好!"  # shows a tokenizer's treatment of letter case, accents and scripts
_E5_SMALL = "99a738efcd2c97d7"  # of the default teacher's first word embeddings


class SentenceEncoder:
    """Gives each text a vector of unit length. `prefix` is what is put before each text."""

    def __init__(self, source: str) -> None:
        self.name, self.model = source, huggingface.load_sentence_encoder(source)
        self.prefix, device = _prefix(source, self.model), best_device()
        precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
        vocabulary: dict = getattr(getattr(self.model, "tokenizer", None), "get_vocab", dict)()
        limits = self.model.max_seq_length, self.model.truncate_dim
        reading = sorted(vocabulary.items()), self.model.preprocess([_PROBE]), self.prefix, limits
        digest = hashlib.sha256(repr((self.model, reading, precision)).encode())
        for name, weights in self.model.state_dict().items():
            if ".pooler." not in name:  # unused, and random where a checkpoint has none
                digest.update(weights.float().contiguous().numpy())
        self._cache = VectorCache(digest.hexdigest()[:32])
        self.model.to(device, precision)

    def word_embeddings(self) -> tuple[list[str], np.ndarray]:
        """Return the words that are one token each, and their input embeddings, if it has a transformer."""
        if (network := self.model.transformers_model) is None:
            return [], np.empty((0, 0))
        return huggingface.word_embeddings(network, self.model.tokenizer)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Return (texts, size) vectors."""
        keys = {text: hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts}
        vectors = self._cache.get(keys.values())
        if new := [text for text, key in keys.items() if key not in vectors]:
            given = [text or " " for text in new]  # GPT-2 gives an empty text no token
            pooled = self.model.encode(
                given, prompt=self.prefix, convert_to_tensor=True, show_progress_bar=False
            )
            # Rounded as the cache rounds, so that a first run and a second give the same result.
            unit = torch.nn.functional.normalize(pooled.float()).half().cpu().numpy()
            found = {keys[text]: vector for text, vector in zip(new, unit, strict=True)}
            self._cache.put(found)
            vectors |= found
        return np.array([vectors[keys[text]] for text in texts], np.float32)


def _prefix(source: str, model: Any) -> str:
    """Return the model's prompt for classification, else its default prompt, else that of the E5 models."""
    prompts = {name.lower(): text for name, text in model.prompts.items()}
    if prompt := prompts.get("classification") or model.prompts.get(model.default_prompt_name):
        return prompt
    # E5 states its prefix only in its card. A copy has no card, so its own name or its weights must tell.
    card = huggingface.find_file(source, "README.md")
    in_card = card and b'Each input text should start with "query: "' in card.read_bytes()
    in_name = re.search(r"(^|[_-])e5-(small|base|large)(?!.*instruct)", Path(source).name)
    first_words = next(model.parameters(), torch.zeros(1)).detach()[:200].half().numpy().tobytes()
    return (
        "query: " if in_card or in_name or hashlib.sha256(first_words).hexdigest()[:16] == _E5_SMALL else ""
    )


class VectorCache:
    """One encoder's vectors, in half precision, in an SQLite file that several processes may share."""

    def __init__(self, fingerprint: str) -> None:
        self.fingerprint = fingerprint
        self.usable = True

    def get(self, keys: Iterable[bytes]) -> dict[bytes, np.ndarray]:
        """Return the vectors of those keys that are stored."""
        rows = self._run("SELECT key, vector FROM vectors WHERE key = ?", [(key,) for key in keys])
        return {key: np.frombuffer(vector, "<f2") for key, vector in rows}

    def put(self, vectors: dict[bytes, np.ndarray]) -> None:
        """Store vectors under their keys."""
        rows = [(key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()]
        self._run("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    def _run(self, statement: str, rows: list[Any]) -> list[Any]:
        """Run a statement for each row. A full, damaged or read-only cache costs time, and never the run."""
        if not self.usable:
            return []
        try:
            path = cache_dir("sentences") / f"{self.fingerprint}.db"
            with closing(sqlite3.connect(path, timeout=60)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                return [found for row in rows for found in database.execute(statement, row)]
        except (OSError, sqlite3.Error) as error:
            self.usable = False
            warnings.warn(
                f"Sentence vectors cannot be cached ({error}). Set CLAUSEWISE_CACHE to a folder with room "
                "for them, or delete its folder 'sentences'.",
                stacklevel=1,
            )
            return []
