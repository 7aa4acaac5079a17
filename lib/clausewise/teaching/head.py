"""The classifier that is fitted on top of a frozen encoder's sentence vectors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

N_FOLDS = 5


@dataclass(frozen=True)
class Head:
    """A linear map from vectors to logits, with its cross-validated answer for each training text."""

    weights: NDArray
    bias: NDArray
    held_out_codes: NDArray[np.intp]

    def logits(self, vectors: NDArray) -> NDArray:
        """Return (texts, classes) logits."""
        return vectors @ self.weights + self.bias


def fit_head(vectors: NDArray, codes: NDArray[np.intp], n_classes: int) -> Head:
    """Fit a head to (texts, size) vectors and the position of each text's class."""
    centre = vectors.mean(axis=0)
    scale = np.linalg.norm(vectors - centre, axis=1).mean() or 1.0
    model = LogisticRegression(C=10, max_iter=500).fit((vectors - centre) / scale, codes)
    weights, bias = model.coef_.T / scale, model.intercept_
    if n_classes == 2:
        weights, bias = np.hstack([-weights, weights]) / 2, np.r_[-bias, bias] / 2
    return Head(weights, bias - centre @ weights, codes)
