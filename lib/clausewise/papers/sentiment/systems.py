"""The sixteen sentiment systems as settings. Importing needs no torch."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from clausewise.data.vectors import load_vectors
from clausewise.features.contrast import folded_tokens
from clausewise.papers.neural.pretrained import Pretrained, find_pretrained

EMBEDDINGS = ("word2vec", "GloVe", "ELMo", "BERT")
_TO_SUPPLY = {
    "ELMo": "no ELMo weights: set elmo to a folder with its options (.json) and weights (.hdf5)",
    "BERT": "no encoder: set bert to a Hugging Face name or folder, such as google-bert/bert-base-uncased",
}


@dataclass(frozen=True)
class Training:
    """How one system is trained. The optimiser is Adam."""

    rates: tuple[float, ...] = (2e-3,)  # learning rates; each outer fold chooses one on its inner folds
    encoder_rate: float | None = None  # for a fine-tuned encoder; None is the CNN's learning rate
    epochs: int = 8
    patience: int = 3
    batch_size: int = 32
    decay: float | None = None  # None: pi reaches in `epochs` what a decay of 0.95 gives it in 20
    min_epochs: int | None = None  # None: see `first_kept_epoch`

    @property
    def pi_decay(self) -> float:
        return 0.95 ** (20 / self.epochs) if self.decay is None else self.decay

    @property
    def first_kept_epoch(self) -> int:
        """The earliest epoch that may be kept: unless `decay` is set, the first that ends with pi >= 0.5.

        A student that stopped earlier would say little about distillation. The same limit holds without
        distillation, so that the two networks of a pair differ in their loss alone.
        """
        if self.min_epochs is not None:
            return min(self.min_epochs, self.epochs)
        return math.ceil(math.log(0.5, self.pi_decay)) if self.decay is None else 1


@dataclass(frozen=True)
class SentimentSystem:
    """Kim's CNN over one embedding, static or fine-tuned, with or without distillation."""

    embedding: str
    fine_tuned: bool
    distilled: bool
    source: str  # the vectors or the encoder actually used, for tables
    weights: KeyedVectors | Pretrained | None = field(repr=False)
    training: Training
    gain: float
    title: str  # the embedding's name or, for a stand-in, the stand-in's

    @property
    def setting(self) -> str:
        return ("fine-tuned" if self.fine_tuned else "static") + (" distilled" if self.distilled else "")

    @property
    def name(self) -> str:
        return ", ".join([self.title, *self.setting.split()])

    @property
    def missing(self) -> str | None:
        """What the user must supply before this system can run."""
        return _TO_SUPPLY.get(self.embedding) if self.weights is None else None

    def coverage(self, texts: Sequence[str]) -> dict[str, float]:
        """Return the percentages of tokens and of distinct words that have a pretrained word vector."""
        if not isinstance(self.weights, KeyedVectors):
            return {}
        counts = Counter(word for text in texts for word in folded_tokens(text))
        known = [count for word, count in counts.items() if word in self.weights]
        return {
            "dimensions": self.weights.vector_size,
            "tokens covered": 100 * sum(known) / counts.total(),
            "words covered": 100 * len(known) / len(counts),
        }


def sentiment_systems(
    *,
    word2vec: str | Path | KeyedVectors | None = None,
    glove: str | Path | KeyedVectors = "bundled",
    elmo: str | Path | None = None,
    bert: str | Path | None = None,
    static_bert: str | Path | None = None,
    training: Mapping[str, Mapping[str, Any]] | None = None,
    gain: float = 12.0,
) -> list[SentimentSystem]:
    """Return the sixteen systems of Gupta et al.: four embeddings, static or fine-tuned, distilled or not.

    A system is named for the weights that it uses, so one with a stand-in is not called GloVe or BERT.

    Parameters
    ----------
    word2vec, glove : a name, a path or KeyedVectors
        Without `word2vec`, gensim trains vectors on each fold's training text.
    elmo : a folder with the options (.json) and weights (.hdf5)
    bert : a Hugging Face name or folder
        Systems without their weights are listed, and reported as not run.
    static_bert : a Hugging Face name or folder
        Adds a seventeenth system: this encoder, static and not distilled.
    training : mapping
        Changes to `rates`, `encoder_rate`, `epochs`, `min_epochs`, `patience`, `batch_size` or `decay`,
        under a key such as "BERT", "BERT static" or "BERT fine-tuned".
    gain : float
        The most that the teacher adds to a logit, or takes from it.
    """
    if not 0 <= gain < math.inf:
        raise ValueError(f"gain must be zero or more, not {gain}")
    changes = {key: _checked(key, settings) for key, settings in (training or {}).items()}
    weights = {
        "word2vec": None if word2vec is None else load_vectors(word2vec),
        "GloVe": load_vectors(glove),
        "ELMo": None if elmo is None else find_pretrained("elmo", elmo),
        "BERT": None if bert is None else find_pretrained("transformer", bert),
    }
    sources = {name: found.name if isinstance(found, Pretrained) else "" for name, found in weights.items()}
    sources["word2vec"] = "trained on each fold" if word2vec is None else vectors_name(word2vec)
    sources["GloVe"] = vectors_name(glove)

    titles: dict[str, str] = {}
    for embedding, source in sources.items():
        title = embedding if weights[embedding] is None else _title(embedding, source)
        titles[embedding] = f"{title} as {embedding}" if title in titles.values() else title

    systems = []
    for embedding, distilled, fine_tuned in product(EMBEDDINGS, (False, True), (False, True)):
        settings = Training()
        if embedding in ("ELMo", "BERT"):
            settings = Training(rates=(1e-3,), epochs=6, patience=2)
            if fine_tuned:
                settings = replace(settings, encoder_rate=1e-4 if embedding == "ELMo" else 5e-5, epochs=2)
        for key in (embedding, f"{embedding} {'fine-tuned' if fine_tuned else 'static'}"):
            settings = replace(settings, **changes.get(key, {}))
        source, found, title = sources[embedding], weights[embedding], titles[embedding]
        systems.append(
            SentimentSystem(embedding, fine_tuned, distilled, source, found, settings, float(gain), title)
        )
    if static_bert is not None:
        encoder = find_pretrained("transformer", static_bert)
        static = next(system for system in systems if system.embedding == "BERT")
        title = encoder.name.rpartition("/")[2]
        title += " again" * (title in titles.values())
        systems.append(replace(static, source=encoder.name, weights=encoder, title=title))
    return systems


def _title(embedding: str, source: str) -> str:
    """Keep the paper's name only for weights whose own name starts with it, as glove.6B.50d does."""
    own = source.rpartition("/")[2].removeprefix("spacy:")
    if embedding == "ELMo" or own.lower().startswith(embedding.lower()):
        return embedding
    return "bundled vectors" if own == "bundled" else own


def vectors_name(vectors: str | Path | KeyedVectors) -> str:
    return "given vectors" if isinstance(vectors, KeyedVectors) else Path(vectors).name


def _checked(key: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    if key not in [embedding + mode for embedding in EMBEDDINGS for mode in ("", " static", " fine-tuned")]:
        raise ValueError(
            f"training has the key {key!r}: use one of {', '.join(EMBEDDINGS)}, "
            "alone or followed by 'static' or 'fine-tuned'"
        )
    names = [setting.name for setting in fields(Training)]
    if not isinstance(settings, Mapping) or not set(settings) <= set(names):
        raise ValueError(f"training for {key} is {settings!r}: it may set {', '.join(names)}")
    checked: dict[str, Any] = {}
    for name, value in settings.items():
        if name == "rates":
            checked[name] = tuple(_positive(name, rate) for rate in np.ravel(value).tolist() or [None])
        elif value is None and name in ("encoder_rate", "decay", "min_epochs"):
            checked[name] = None
        else:
            checked[name] = _positive(name, value)
    return checked


def _positive(name: str, value: Any) -> float:
    try:
        number = float(value)  # YAML reads 1e-3 as text
    except (TypeError, ValueError):
        number = math.nan
    if name in ("epochs", "min_epochs", "patience", "batch_size"):
        if number >= 1 and number.is_integer():
            return int(number)
        raise ValueError(f"In training, {name} must be a whole number above 0, not {value!r}")
    if 0 < number <= 1:
        return number
    raise ValueError(f"In training, {name} must be above 0 and at most 1, not {value!r}")
