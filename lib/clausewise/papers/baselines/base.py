"""What the baselines written here have in common."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from clausewise.data.splits import hold_out
from clausewise.data.tokens import as_texts


class Baseline(ClassifierMixin, BaseEstimator):
    """An estimator on raw texts. A subclass works with class numbers, in `_fit` and `_predict`."""

    random_state: int

    def load(self) -> None:
        """Import what fitting needs, so that a timed fit does not include it."""

    def fit(self, texts: Any, labels: Any, **extra: Any) -> "Baseline":
        self.load()
        texts = as_texts(texts, paired=True)
        self.classes_, targets = np.unique(np.asarray(labels), return_inverse=True)
        if len(texts) != len(targets) or len(self.classes_) < 2:
            raise ValueError(
                "Fitting needs one label for each text and two classes or more, "
                f"not {len(texts)} texts, {len(targets)} labels and {len(self.classes_)} classes."
            )
        self._fit(texts, targets, **extra)
        return self

    def predict(self, texts: Any) -> np.ndarray:
        texts = as_texts(texts)
        return self.classes_[self._predict(texts) if texts else []]

    def split(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows to train on, and the tenth that chooses settings and stops the training."""
        train, validation = hold_out(targets, 0.1, self.random_state)
        if not len(validation):
            raise ValueError("There are too few texts to hold any out for validation.")
        return train, validation

    def _fit(self, texts: list[str], targets: np.ndarray) -> None:
        raise NotImplementedError

    def _predict(self, texts: list[str]) -> np.ndarray:
        raise NotImplementedError
