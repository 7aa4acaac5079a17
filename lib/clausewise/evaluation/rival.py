"""The linear SVM that a user's models are set beside."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from clausewise.data.tokens import as_texts, tokenize
from clausewise.features.stems import stemmer
from clausewise.rules.base import TextClassifier, record_fit
from clausewise.rules.targets import as_targets

RARE = 0.1  # a class with less than this share of the commonest class's texts


def linear_svm() -> Pipeline:
    """A linear SVM on TF-IDF of words and of pairs of adjacent words. Times are measured against it."""
    pairs = TfidfVectorizer(tokenizer=tokenize, token_pattern=None, ngram_range=(1, 2), sublinear_tf=True)
    return make_pipeline(pairs, LinearSVC())


def stem_svm(language: bool | str = True) -> Pipeline:
    """The same SVM on the stems that `RuleClassifier` uses, and their pairs."""
    return linear_svm().set_params(tfidfvectorizer__tokenizer=partial(_stems, language=language))


def _stems(text: str, language: bool | str) -> list[str]:
    return list(map(stemmer(language), tokenize(text)))


class LinearRival(TextClassifier):
    """The SVM on stems behind our models' interface, so that it takes several labels and abstains alike.

    Parameters
    ----------
    class_weight : dict, "balanced" or None, default=None
        None is "balanced" if a class has under a tenth of the commonest one's texts. `{}` weights no class.
    stems : bool or language, default=True
        As in `RuleClassifier`.
    """

    temperature_ = 1.0

    def __init__(self, class_weight: Any = None, *, stems: bool | str = True) -> None:
        self.class_weight = class_weight
        self.stems = stems

    def fit(self, texts: Iterable[str], labels: Any) -> Self:
        """Fit one SVM for each label against the rest."""
        texts = as_texts(texts, paired=True)
        targets = as_targets(labels, len(texts), class_weight=self.class_weight)
        vectorizer, svm = stem_svm(self.stems)
        features = vectorizer.fit_transform(texts)

        def fitted(task: NDArray) -> LinearSVC:
            sizes = np.bincount(task)
            balance = self.class_weight is None and sizes.min() < RARE * sizes.max()
            model = clone(svm).set_params(class_weight="balanced" if balance else None, random_state=0)
            return model.fit(features, task, targets.weights)

        tasks = targets.matrix.toarray().T.astype(int) if targets.multilabel else [targets.codes]
        self._svms = [fitted(task) if np.ptp(task) else 2.0 * task[0] - 1 for task in tasks]
        self.classes_, self.multilabel_, self._vectorizer = targets.classes, targets.multilabel, vectorizer
        self.min_lead_ = None
        record_fit(self, texts, targets)
        return self

    def class_sums(self, texts: Iterable[str]) -> NDArray[np.float64]:
        features = self._vectorizer.transform(list(texts))
        sums = np.column_stack(
            [  # a number stands for a label that every training text has, or none
                np.full(features.shape[0], svm) if isinstance(svm, float) else svm.decision_function(features)
                for svm in self._svms
            ]
        )
        return np.column_stack([-sums, sums]) if sums.shape[1] == 1 else sums

    def knows(self, texts: Iterable[str]) -> NDArray[np.bool_]:
        return np.diff(self._vectorizer.transform(list(texts)).indptr) > 0
