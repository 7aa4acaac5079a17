"""The linear SVM that a user's models are set beside."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Self

import numpy as np
from gensim.parsing.porter import PorterStemmer
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from clausewise.data.tokens import tokenize
from clausewise.rules.base import TextClassifier
from clausewise.rules.targets import as_targets


def linear_svm() -> Pipeline:
    """A linear SVM on TF-IDF of words and of pairs of adjacent words."""
    pairs = TfidfVectorizer(tokenizer=tokenize, token_pattern=None, ngram_range=(1, 2), sublinear_tf=True)
    return make_pipeline(pairs, LinearSVC())


def stem_svm() -> Pipeline:
    """The same SVM on Porter stems and their pairs."""
    return linear_svm().set_params(tfidfvectorizer__tokenizer=_stems)


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    return PorterStemmer().stem(word)


def _stems(text: str) -> list[str]:
    return [_stem(word) for word in tokenize(text)]


class LinearRival(TextClassifier):
    """The baseline SVM behind our models' interface, so that it takes several labels and abstains alike."""

    temperature_ = 1.0

    def __init__(self, class_weight: Any = None) -> None:
        self.class_weight = class_weight

    def fit(self, texts: Iterable[str], labels: Any) -> Self:
        """Fit one SVM for each label against the rest."""
        texts, pipeline = list(texts), linear_svm().set_params(linearsvc__random_state=0)
        targets = as_targets(labels, len(texts), class_weight=self.class_weight)
        self.classes_, self.multilabel_, self._vectorizer = targets.classes, targets.multilabel, pipeline[0]
        features = self._vectorizer.fit_transform(texts)
        tasks = targets.matrix.toarray().T > 0 if self.multilabel_ else [targets.codes]
        self._svms = [
            clone(pipeline[1]).fit(features, task, targets.weights) if not task.all() else None
            for task in tasks
        ]
        return self

    def class_sums(self, texts: Iterable[str]) -> NDArray[np.float64]:
        features = self._vectorizer.transform(list(texts))
        always = np.ones(features.shape[0])  # for a label that every training text has
        sums = np.column_stack([svm.decision_function(features) if svm else always for svm in self._svms])
        return np.column_stack([-sums, sums]) if sums.shape[1] == 1 else sums

    def knows(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        return np.diff(self._vectorizer.transform(list(texts)).indptr) > 0
