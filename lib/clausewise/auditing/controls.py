"""Controls: classifiers whose behaviour is known, which show what a score is worth on the same texts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from clausewise._utils.checks import plain_labels
from clausewise.adapters.labels import distinct
from clausewise.auditing.sentences import Sentence, after_marker
from clausewise.data.tokens import as_texts
from clausewise.features.contrast import folded_tokens, marker_places

Predict = Callable[[Sequence[str]], np.ndarray]  # from texts to an object array of their labels
Reads = Literal["B", "all", "A"]
_NAMES: dict[Reads, str] = {"B": "reads only B", "all": "blind to order", "A": "reads only A"}


@dataclass(frozen=True)
class NaiveBayes:
    """Naive Bayes on word presence, which the controls are made from. Log odds are against class 0."""

    classes: tuple[Any, ...]
    prior: np.ndarray
    vocabulary: dict[str, int] = field(repr=False)
    log_odds: np.ndarray = field(repr=False)  # (words + 1, classes); the last row is for unknown words

    @classmethod
    def fit(cls, texts: Any, labels: Any) -> "NaiveBayes":
        labels = plain_labels(labels)
        classes = distinct(labels)
        if len(classes) < 2:
            raise ValueError("The controls need training texts of at least two classes.")
        counter = CountVectorizer(analyzer=folded_tokens, binary=True)
        codes = {label: code for code, label in enumerate(classes)}
        bayes = MultinomialNB().fit(counter.fit_transform(as_texts(texts)), [codes[one] for one in labels])
        prior, likelihood = bayes.class_log_prior_, bayes.feature_log_prob_
        log_odds = np.vstack([(likelihood - likelihood[0]).T, np.zeros(len(classes))])
        words = counter.get_feature_names_out().tolist()
        return cls(tuple(classes), prior - prior[0], {word: row for row, word in enumerate(words)}, log_odds)

    def evidence(self, words: Iterable[str]) -> np.ndarray:
        """Return the (words, classes) log odds that each word adds."""
        return self.log_odds[[self.vocabulary.get(word, -1) for word in words]]

    def codes(self, texts: Sequence[str]) -> np.ndarray:
        """Return the place in `classes` of each text's label."""
        sums = [self.evidence(sorted(set(folded_tokens(text)))).sum(axis=0) for text in texts]
        return (self.prior + np.reshape(sums, (len(texts), len(self.classes)))).argmax(axis=1)

    def predict(self, texts: Sequence[str]) -> np.ndarray:
        return np.array(self.classes, dtype=object)[self.codes(texts)]


@dataclass(frozen=True)
class Control:
    """A control of the contrast test. It knows where each word stood, even when LIME deletes the marker."""

    reads: Reads
    bayes: NaiveBayes

    def on_perturbations(self, sentences: list[Sentence], kept: list[np.ndarray]) -> np.ndarray:
        """Return (sentences, samples, classes) probabilities, given a (samples, tokens) mask for each."""
        sides = [{"A": one.a, "B": one.b, "all": slice(None)}[self.reads] for one in sentences]
        return np.array(list(map(self._read, sentences, kept, sides)))

    def on_rearranged(self, sentence: Sentence) -> np.ndarray:
        """Return (4, classes) probabilities for the texts of `Sentence.rearranged`."""
        kept = np.ones((1, len(sentence.words)), dtype=bool)
        a, b, both = (self._read(sentence, kept, side)[0] for side in (sentence.a, sentence.b, slice(None)))
        return np.array({"A": [a, a, b, b], "B": [b, a, b, a], "all": [both, a, b, both]}[self.reads])

    def _read(self, sentence: Sentence, kept: np.ndarray, side: slice) -> np.ndarray:
        words, numbers = np.unique(sentence.words[side], return_inverse=True)
        present = kept[:, side] @ np.eye(len(words))[numbers] > 0
        return softmax(self.bayes.prior + present @ self.bayes.evidence(words), axis=1)


def contrast_controls(bayes: NaiveBayes) -> dict[str, Control]:
    """Return the three controls of the contrast test, by name."""
    return {f"control: {name}": Control(reads, bayes) for reads, name in _NAMES.items()}


def fit_controls(train: pd.DataFrame) -> dict[str, Control]:
    """Fit the three controls, by name, on a table of `text` and `label` without the sentences to audit."""
    return contrast_controls(NaiveBayes.fit(train.text, train.label))


@dataclass(frozen=True)
class WithoutA:
    """A rule model that reads only what follows the first marker, and all of a text that has none."""

    model: Any
    marker: str

    @property
    def classes_(self) -> np.ndarray:
        return self.model.classes_

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        return self.model.predict_proba([after_marker(text, self.marker) for text in texts])

    def token_weights(self, tokens: list[str], label: Any) -> np.ndarray:
        places = marker_places(tokens, self.marker)
        start = places[0][1] if places else 0
        return np.concatenate([np.zeros(start), self.model.token_weights(tokens[start:], label)])
