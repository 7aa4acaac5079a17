"""Classifiers whose behaviour is known, to show what a PERCY score is worth on the same sentences."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from clausewise.adapters.labels import as_labels, distinct
from clausewise.auditing.sentences import Sentence
from clausewise.features.contrast import folded_tokens
from clausewise.features.tokens import as_texts

Reads = Literal["B", "all", "A"]
_NAMES: dict[Reads, str] = {"B": "reads only B", "all": "blind to order", "A": "reads only A"}


@dataclass(frozen=True)
class Control:
    """Naive Bayes on word presence. It knows where each word stood, even when LIME deletes the marker."""

    reads: Reads
    classes: tuple[Any, ...]
    prior: float
    log_odds: dict[str, float] = field(repr=False)  # toward the second class

    def on_copies(self, sentence: Sentence, kept: np.ndarray) -> np.ndarray:
        """Return the second class's probability for each row of a Boolean (samples, tokens) matrix."""
        return self._read(sentence, kept, {"A": sentence.a, "B": sentence.b, "all": slice(None)}[self.reads])

    def on_rearranged(self, sentence: Sentence) -> np.ndarray:
        """Return it for the four texts of `Sentence.rearranged`."""
        kept = np.ones((1, len(sentence.words)), dtype=bool)
        a, b, both = (self._read(sentence, kept, side)[0] for side in (sentence.a, sentence.b, slice(None)))
        return np.array({"A": [a, a, b, b], "B": [b, a, b, a], "all": [both, a, b, both]}[self.reads])

    def _read(self, sentence: Sentence, kept: np.ndarray, side: slice) -> np.ndarray:
        words, numbers = np.unique(sentence.words[side], return_inverse=True)
        present = kept[:, side] @ np.eye(len(words))[numbers] > 0
        return expit(self.prior + present @ np.array([self.log_odds.get(word, 0.0) for word in words]))


def fit_controls(train: pd.DataFrame) -> dict[str, Control]:
    """Fit the three controls, by name, on a table of `text` and `label` without the sentences to audit."""
    labels = as_labels(train.label)
    classes = distinct(labels)
    if len(classes) != 2:
        raise ValueError(f"The controls need training texts of two classes, and these have {len(classes)}.")
    counter = CountVectorizer(analyzer=folded_tokens, binary=True)
    presence = counter.fit_transform(as_texts(train.text))
    bayes = MultinomialNB().fit(presence, [label == classes[1] for label in labels])
    odds = np.diff(bayes.feature_log_prob_, axis=0)[0]
    log_odds = dict(zip(counter.get_feature_names_out().tolist(), odds.tolist(), strict=True))
    prior = float(np.diff(bayes.class_log_prior_)[0])
    return {
        f"control: {name}": Control(reads, tuple(classes), prior, log_odds) for reads, name in _NAMES.items()
    }
