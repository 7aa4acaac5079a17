"""The costly half of an audit: asking the model. What it gathers is scored without the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Literal, get_args

import numpy as np

from clausewise.adapters.labels import match
from clausewise.auditing.controls import Control
from clausewise.auditing.models import Scorer
from clausewise.auditing.sentences import Sentence
from clausewise.auditing.weights import Neighbourhood

Weights = Literal["word", "position", "exact"]
MAX_SAMPLES = 50_000
_TOKENS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Probe:
    """How a model is questioned. The fields are `audit`'s arguments."""

    n_samples: int = 1000
    weights: Weights = "word"
    batch_size: int = 2048
    random_state: int = 0

    def __post_init__(self) -> None:
        if self.weights not in get_args(Weights):
            raise ValueError(f"weights must be 'word', 'position' or 'exact', not {self.weights!r}.")
        ranges = {"n_samples": (2, MAX_SAMPLES), "batch_size": (1, 10**9), "random_state": (0, 2**64 - 1)}
        for name, (low, high) in ranges.items():
            value = getattr(self, name)
            if not isinstance(value, Integral) or not low <= int(value) <= high:
                raise ValueError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")

    def neighbourhood(self, sentence: Sentence) -> Neighbourhood:
        return Neighbourhood.draw(sentence, self.n_samples, self.weights != "word", self.random_state)


@dataclass(frozen=True)
class Evidence:
    """What a model said about some sentences. Probabilities and weights are toward `pair[1]`."""

    pair: list[Any]
    probabilities: np.ndarray  # (sentences, 4): the sentence, A alone, B alone, "B but A"
    weights: list[np.ndarray]  # for each sentence, one weight for each token
    notes: list[str]


def gather(
    models: Sequence[Any], sentences: Sequence[Sentence], labels: list[Any], classes: Any, probe: Probe
) -> list[Evidence]:
    """Question models on the same samples, given the data's distinct labels and names for their outputs."""
    askers = [
        model if isinstance(model, Control) else Scorer(model, labels, classes, probe.batch_size)
        for model in models
    ]
    found, sampled = [], []
    for model, asker in zip(models, askers, strict=True):
        if probe.weights == "exact" and isinstance(asker, Scorer):
            weights = _exact(model, asker, sentences)
        else:
            weights = []
            sampled.append((asker, weights))
        if isinstance(asker, Control):
            pair = list(match(labels, asker.classes).values())
            found.append(Evidence(pair, np.array([asker.on_rearranged(s) for s in sentences]), weights, []))
        else:
            answers = asker([text for sentence in sentences for text in sentence.rearranged()])
            found.append(Evidence(asker.pair, answers.reshape(-1, 4), weights, asker.notes))
    for group in _groups(sentences, probe.n_samples) if sampled else []:
        samples = [probe.neighbourhood(sentence) for sentence in group]
        kept = [sample.kept_tokens for sample in samples]
        for asker, weights in sampled:
            rows = (
                map(asker.on_copies, group, kept)
                if isinstance(asker, Control)
                else asker.on_copies(group, kept)
            )
            weights += map(Neighbourhood.weights, samples, rows)
    return found


def _exact(model: Any, score: Scorer, sentences: Sequence[Sentence]) -> list[np.ndarray]:
    if not (hasattr(model, "token_weights") and score.own):
        raise ValueError(
            "Only clausewise's rule models have exact weights. Use weights='word' or 'position'."
        )
    label = model.classes_[score.outputs[1]]
    return [np.asarray(model.token_weights(s.words, label), dtype=float) for s in sentences]


def _groups(sentences: Sequence[Sentence], n_samples: int) -> list[list[Sentence]]:
    """Bound the copies held at once, while leaving enough of them to fill batches of like length."""
    groups: dict[int, list[Sentence]] = {}
    total = 0
    for sentence in sentences:
        groups.setdefault(total // _TOKENS_AT_ONCE, []).append(sentence)
        total += len(sentence.words) * n_samples
    return list(groups.values())
