"""Asking models about sentences, which is the costly step. The answers are scored without the models."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from sklearn.linear_model import Ridge

from clausewise._utils.checks import check_choice, check_number
from clausewise.adapters.labels import find
from clausewise.auditing.controls import Control
from clausewise.auditing.model import AuditedModel
from clausewise.auditing.sentences import Sentence

Weights = Literal["word", "position", "exact"]
MAX_SAMPLES = 50_000
_SAMPLES_PER_WORD = 4
_TOKENS_AT_ONCE = 500_000
_KERNEL_WIDTH = 25


@dataclass(frozen=True)
class Probe:
    """How a model is questioned. The fields are `audit`'s arguments."""

    n_samples: int = 1000
    weights: Weights = "word"
    batch_size: int = 2048
    random_state: int = 0

    def __post_init__(self) -> None:
        check_choice("weights", self.weights, *get_args(Weights))
        check_number("n_samples", self.n_samples, 0, MAX_SAMPLES, whole=True)
        if self.n_samples == 1:
            raise ValueError("n_samples=1 leaves LIME no perturbation. Use hundreds, or 0 to leave LIME out.")
        check_number("batch_size", self.batch_size, 1, whole=True)
        check_number("random_state", self.random_state, 0, 2**64, whole=True)

    def too_few_samples(self, sentences: Sequence[Sentence]) -> str | None:
        """Return a warning if LIME has too few samples for these sentences."""
        if self.weights == "exact" or not self.n_samples or not sentences:
            return None
        counts = [len(one.words if self.weights == "position" else set(one.words)) for one in sentences]
        needed = _SAMPLES_PER_WORD * int(np.median(counts))
        if self.n_samples >= needed:
            return None
        return (
            f"LIME has {self.n_samples:,} samples for sentences of about {np.median(counts):.0f} words, so "
            f"its weights and PERCY are unreliable. Set n_samples to {needed:,} or more."
        )


@dataclass
class Evidence:
    """What a model said about some sentences. Each has four forms: as written, A alone, B alone, swapped."""

    classes: list[Any]
    codes: np.ndarray  # (sentences, 4): the place in `classes` of each form's label
    probabilities: np.ndarray  # (sentences, 4): each form's probability of the sentence's predicted class
    weights: list[np.ndarray]  # each token's weight toward that class; an empty list if none were asked for


def gather(
    models: Sequence[AuditedModel | Control], sentences: Sequence[Sentence], labels: list[Any], probe: Probe
) -> list[Evidence]:
    """Question models on the same perturbations. `labels` are the data's distinct labels."""
    found = [_ask(model, sentences, labels) for model in models]
    by_lime = []
    for model, evidence in zip(models, found, strict=True):
        if probe.weights == "exact" and isinstance(model, AuditedModel):
            words = [sentence.words for sentence in sentences]
            evidence.weights = list(map(model.exact_weights, words, evidence.codes[:, 0]))
        elif probe.n_samples:
            by_lime.append((model, evidence))
    if by_lime:
        _add_lime_weights(by_lime, sentences, probe)
    return found


def _ask(model: AuditedModel | Control, sentences: Sequence[Sentence], labels: list[Any]) -> Evidence:
    if isinstance(model, Control):
        spelt = {find(label, model.bayes.classes): label for label in labels}
        classes = [spelt.get(code, name) for code, name in enumerate(model.bayes.classes)]
        probabilities = np.reshape([model.on_rearranged(one) for one in sentences], (-1, len(classes)))
        codes = probabilities.argmax(axis=1)
    else:
        texts = [text for sentence in sentences for text in sentence.rearranged()]
        probabilities, codes, classes = model.probabilities(texts), model.codes(texts), model.classes
    predicted = np.repeat(codes[::4], 4)
    of_predicted = probabilities[np.arange(len(codes)), predicted]
    return Evidence(classes, codes.reshape(-1, 4), of_predicted.reshape(-1, 4), [])


def _add_lime_weights(
    models: list[tuple[AuditedModel | Control, Evidence]], sentences: Sequence[Sentence], probe: Probe
) -> None:
    by_position = probe.weights != "word"
    for rows in _batches(sentences, probe.n_samples):
        batch = [sentences[row] for row in rows]
        samples = [Neighbourhood.draw(one, probe.n_samples, by_position, probe.random_state) for one in batch]
        kept = [sample.kept_tokens for sample in samples]
        answers = [  # (models, sentences, samples)
            model.on_perturbations(batch, kept)[np.arange(len(rows)), :, evidence.codes[rows, 0]]
            for model, evidence in models
        ]
        for sample, probabilities in zip(samples, np.swapaxes(answers, 0, 1), strict=True):
            for (_, evidence), weights in zip(models, sample.weights(probabilities), strict=True):
                evidence.weights.append(weights)


def _batches(sentences: Sequence[Sentence], n_samples: int) -> Iterator[list[int]]:
    """Yield the positions of a few sentences at a time, which bounds the perturbations held in memory."""
    rows, n_tokens = [], 0
    for row, sentence in enumerate(sentences):
        rows.append(row)
        n_tokens += len(sentence.words) * n_samples
        if n_tokens >= _TOKENS_AT_ONCE or row == len(sentences) - 1:
            yield rows
            rows, n_tokens = [], 0


@dataclass(frozen=True)
class Neighbourhood:
    """Perturbations of a sentence, each with some words deleted. The first is the whole sentence.

    The sampling, kernel and regression are those of lime's `LimeTextExplainer`. A test compares the two.
    """

    features: np.ndarray  # (tokens,) the feature that each token belongs to
    kept: np.ndarray  # (samples, features) Boolean

    @classmethod
    def draw(cls, sentence: Sentence, n_samples: int, by_position: bool, seed: int) -> "Neighbourhood":
        """Delete n features from each sample, n uniform on 1 to all. Only seed and sentence decide which."""
        if by_position:
            features = np.arange(len(sentence.words))
        else:
            numbers = {word: number for number, word in enumerate(dict.fromkeys(sentence.words))}
            features = np.array([numbers[word] for word in sentence.words])
        n_features = features.max() + 1
        digest = hashlib.sha256(" ".join(sentence.words).encode()).digest()
        rng = np.random.default_rng([seed, int.from_bytes(digest)])
        n_deleted = rng.integers(1, n_features + 1, size=(n_samples, 1))
        n_deleted[0] = 0
        return cls(features, rng.permuted(np.arange(n_features) >= n_deleted, axis=1))

    @property
    def kept_tokens(self) -> np.ndarray:
        return self.kept[:, self.features]

    def weights(self, probabilities: np.ndarray) -> np.ndarray:
        """Return (models, tokens) weights, given each model's probability of one class: (models, samples)."""
        cosine_distances = 100 * (1 - np.sqrt(self.kept.mean(axis=1)))
        closeness = np.exp(-(cosine_distances**2) / (2 * _KERNEL_WIDTH**2))
        ridge = Ridge(alpha=1).fit(self.kept.astype(float), probabilities.T, sample_weight=closeness)
        # The t-test ignores scale, so the rounding errors of a constant model could otherwise pass it.
        return np.atleast_2d(ridge.coef_).round(14)[:, self.features]
