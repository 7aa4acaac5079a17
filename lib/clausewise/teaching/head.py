"""The classifier that is fitted on top of a frozen encoder's sentence vectors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

N_FOLDS = 5
_STRENGTHS = (2.0, 20.0)  # scikit-learn's C, for centred vectors whose mean length is 1


@dataclass(frozen=True)
class Head:
    """A linear map from vectors to logits, with its cross-validated class for each training text."""

    weights: NDArray
    bias: NDArray
    held_out_codes: NDArray[np.intp]

    def logits(self, vectors: NDArray) -> NDArray:
        """Return (texts, classes) logits."""
        return vectors @ self.weights + self.bias


def fit_head(vectors: NDArray, codes: NDArray[np.intp]) -> Head:
    """Fit a logistic regression, whose penalty and temperature are chosen by cross-validation."""
    # Some encoders give all texts nearly the same direction, so one penalty would not suit them all.
    centre = vectors.mean(axis=0)
    scale = np.linalg.norm(vectors - centre, axis=1).mean() or 1.0
    vectors, folds = (vectors - centre) / scale, stratified_folds(codes)
    held = folds >= 0
    trials = []
    for strength in _STRENGTHS:
        logits = np.eye(codes.max() + 1)[codes]
        for fold in np.unique(folds[held]):
            weights, bias = _regression(vectors[folds != fold], codes[folds != fold], strength)
            logits[folds == fold] = vectors[folds == fold] @ weights + bias
        trials.append((*_calibrate(logits[held], codes[held]), strength, logits.argmax(axis=1)))
    _, factor, strength, held_out_codes = min(trials, key=lambda trial: trial[0])
    weights, bias = _regression(vectors, codes, strength)
    return Head(factor * weights / scale, factor * (bias - centre @ weights / scale), held_out_codes)


def stratified_folds(codes: NDArray[np.intp]) -> NDArray[np.intp]:
    """Deal each class's texts to the folds in turn. A class's only text is in no fold, and gets -1."""
    order = np.lexsort((np.random.default_rng(0).random(len(codes)), codes))
    order = order[np.bincount(codes)[codes[order]] > 1]
    folds = np.full(len(codes), -1)
    folds[order] = np.arange(len(order)) % N_FOLDS
    return folds


def _regression(vectors: NDArray, codes: NDArray[np.intp], strength: float) -> tuple[NDArray, NDArray]:
    model = LogisticRegression(C=strength, tol=5e-4, max_iter=1000).fit(vectors, codes)
    weights, bias = model.coef_.T, model.intercept_
    if len(bias) == 1:
        return np.hstack([-weights, weights]) / 2, np.r_[-bias, bias] / 2
    return weights, bias


def _calibrate(logits: NDArray, codes: NDArray[np.intp]) -> tuple[float, float]:
    """Return the least cross-entropy that a multiple of the logits has, and that multiple."""

    def loss(log_factor: float) -> float:
        right = log_softmax(logits * np.exp(log_factor), axis=1)[np.arange(len(codes)), codes]
        return log_factor**2 - right.sum()  # the prior decides when few texts are held out

    best = minimize_scalar(loss, bounds=(-3, 3), method="bounded", options={"xatol": 0.01})
    return float(best.fun), float(np.exp(best.x))
