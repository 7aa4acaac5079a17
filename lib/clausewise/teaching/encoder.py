"""A frozen Hugging Face encoder, used as its model card says. Needs the `neural` extra."""

import hashlib
import re
import sqlite3
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np
import torch
from torch import Tensor

from clausewise._utils.devices import best_device, has_bfloat16
from clausewise._utils.files import cache_dir
from clausewise._utils.progress import progress
from clausewise.data import huggingface

_TEXTS_AT_ONCE = 8192
_MAX_TOKENS = 512
# Each takes (texts, tokens, size). The keys are those of sentence-transformers' pooling settings.
_POOLINGS: dict[str, Callable[[Tensor], Tensor]] = {
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.amax(dim=1),
    "mean": lambda tokens: tokens.mean(dim=1),
    "mean_sqrt_len": lambda tokens: tokens.sum(dim=1) / tokens.shape[1] ** 0.5,
    "weightedmean": lambda tokens: (
        torch.einsum("bts,t->bs", tokens, torch.arange(1, tokens.shape[1] + 1).to(tokens))
        / sum(range(tokens.shape[1] + 1))
    ),
    "lasttoken": lambda tokens: tokens[:, -1],
}


class SentenceEncoder:
    """Gives each text a vector of unit length.

    Attributes
    ----------
    pooling : list of str
        How token vectors are combined: as the model's sentence-transformers settings say, else by the mean.
    prefix : str
        What is put before each text.
    limit : int
        The most tokens of a text that are read.
    """

    def __init__(self, source: str) -> None:
        self.name = source
        self.network, self.tokenizer = huggingface.load_encoder(source)
        self.pooling, self.prefix = _pooling(source), _prefix(source)
        settings = huggingface.read_settings(source, "sentence_bert_config.json")
        self.lowercase = bool(settings.get("do_lower_case"))
        limit = huggingface.token_limit(self.network, self.tokenizer)
        self.limit = min(limit, settings.get("max_seq_length") or _MAX_TOKENS)
        device = best_device()
        precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
        digest = hashlib.sha256(repr((self.pooling, precision)).encode())
        for name, weights in self.network.state_dict().items():
            if not name.startswith("pooler."):  # unused, and random where a checkpoint has none
                digest.update(weights.contiguous().numpy())
        self._cache = VectorCache(digest.hexdigest()[:32])
        self.network.to(device, precision)

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Return (texts, size) vectors."""
        return np.concatenate(list(self.blocks(texts)))

    def blocks(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        """Yield the vectors of some thousands of texts at a time, in order. A slow run shows its progress."""
        with progress(description="Encoding", total=len(texts), delay=2) as bar:
            for start in range(0, len(texts), _TEXTS_AT_ONCE):
                yield self._block(texts[start : start + _TEXTS_AT_ONCE], bar.update)

    def word_embeddings(self) -> tuple[list[str], np.ndarray]:
        """Return the words that are one token each, and their input embeddings."""
        return huggingface.word_embeddings(self.network, self.tokenizer)

    @torch.inference_mode()
    def _block(self, texts: Sequence[str], advance: Callable[[int], object]) -> np.ndarray:
        given = [self.prefix + (text.lower() if self.lowercase else text) for text in texts]
        encoded = huggingface.token_ids(self.tokenizer, given, self.limit)
        # The tokens are all that the network sees, so this key covers the tokenizer, prefix and limit.
        keys = [hashlib.blake2b(np.array(ids, "<i4").tobytes(), digest_size=16).digest() for ids in encoded]
        vectors = self._cache.get(keys)
        new = {key: ids for key, ids in zip(keys, encoded, strict=True) if key not in vectors}
        advance(len(texts) - len(new))
        new_keys = list(new)
        for rows, inputs in huggingface.unpadded_batches(list(new.values()), self.network.device):
            tokens = self.network(**inputs).last_hidden_state.float()
            pooled = torch.cat([_POOLINGS[mode](tokens) for mode in self.pooling], dim=1)
            # Rounded as the cache rounds, so that a first run and a second give the same result.
            unit = torch.nn.functional.normalize(pooled).half().cpu().numpy()
            batch = {new_keys[row]: vector for row, vector in zip(rows, unit, strict=True)}
            self._cache.put(batch)
            vectors |= batch
            advance(len(rows))
        return np.array([vectors[key] for key in keys], np.float32)


def _pooling(source: str) -> list[str]:
    modules = huggingface.read_settings(source, "modules.json")
    folder = next((module["path"] for module in modules if module["type"].endswith("Pooling")), None)
    settings = huggingface.read_settings(source, f"{folder}/config.json") if folder else {}
    chosen = settings.get("pooling_mode") or [key for key, value in settings.items() if value is True]
    names = [chosen] if isinstance(chosen, str) else chosen
    modes = {re.sub(r"^pooling_mode_|_tokens?$", "", name) for name in names}
    return [mode for mode in _POOLINGS if mode in modes] or ["mean"]


def _prefix(source: str) -> str:
    """Return the model's prompt for classification, else its default prompt."""
    settings = huggingface.read_settings(source, "config_sentence_transformers.json")
    prompts = {name.lower(): text for name, text in (settings.get("prompts") or {}).items()}
    if prompt := prompts.get("classification") or prompts.get(
        str(settings.get("default_prompt_name")).lower()
    ):
        return prompt
    # The E5 models state theirs only in the text of their card.
    card = huggingface.find_file(source, "README.md")
    in_card = card and b'Each input text should start with "query: "' in card.read_bytes()
    return "query: " if in_card or re.search(r"(^|[/\\-])e5-(small|base|large)(?!.*instruct)", source) else ""


class VectorCache:
    """One encoder's vectors, in half precision, in an SQLite file that several processes may share."""

    def __init__(self, fingerprint: str) -> None:
        self.fingerprint = fingerprint
        self.usable = True

    def get(self, keys: Iterable[bytes]) -> dict[bytes, np.ndarray]:
        """Return the vectors of those keys that are stored."""
        found = {}
        with self._connection() as database:
            for key in keys:
                if row := database.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone():
                    found[key] = np.frombuffer(row[0], "<f2")
        return found

    def put(self, vectors: dict[bytes, np.ndarray]) -> None:
        """Store vectors under their keys."""
        rows = [(key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()]
        with self._connection() as database, database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """Yield the database. A full, damaged or read-only cache costs time, and never the run."""
        try:
            database = _open(str(cache_dir("sentences") / f"{self.fingerprint}.db") if self.usable else "")
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)
            database = _open("")
        try:
            with closing(database):
                yield database
        except sqlite3.Error as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        self.usable = False
        warnings.warn(
            f"Sentence vectors cannot be cached ({error}). Set CLAUSEWISE_CACHE to a folder with room for "
            "them, or delete its folder 'sentences'.",
            stacklevel=1,
        )


def _open(path: str) -> sqlite3.Connection:
    database = sqlite3.connect(path or ":memory:", timeout=60)
    try:
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
    except sqlite3.Error:
        database.close()
        raise
    return database
