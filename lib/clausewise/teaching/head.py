"""The classifier that is fitted on top of a frozen encoder's sentence vectors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import normalize

from clausewise.rules.calibration import fit_temperature

N_FOLDS = 5
MAX_TEXTS = 12_000  # the search for neighbours takes time in proportion to the square of this
_N_NEIGHBOURS = 10
_NEIGHBOURS_SHARE = 0.75
_N_STEPS = 8
_MIN_UNLABELLED = 200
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


def fit_head(labelled: NDArray, codes: NDArray[np.intp], unlabelled: NDArray) -> Head:
    """Fit a logistic regression to (texts, size) vectors. Cross-validation chooses penalty and temperature.

    Given more unlabelled texts than labelled ones, its answers for them are smoothed over nearest
    neighbours and it is fitted again to those (label propagation), unless that does worse on held-out labels.
    """
    # Some encoders give all texts nearly the same direction, so one penalty would not suit them all.
    centre = labelled.mean(axis=0)
    scale = np.linalg.norm(labelled - centre, axis=1).mean() or 1.0
    vectors, n = (np.concatenate([labelled, unlabelled]) - centre) / scale, len(labelled)
    folds = stratified_folds(codes)
    trials = [_cross_validate(vectors[:n], codes, folds, strength) for strength in _STRENGTHS]
    best = min(trials, key=lambda trial: trial.loss)
    weights, bias = (best.factor * part for part in _regression(vectors[:n], codes, best.strength))
    held_out_codes = best.codes

    if len(unlabelled) >= max(n, _MIN_UNLABELLED):
        graph, smoothed_codes = _neighbour_graph(vectors), codes.copy()
        for fold, (fold_weights, fold_bias) in best.fits.items():
            chances = softmax(best.factor * (vectors @ fold_weights + fold_bias), axis=1)
            known, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            smoothed_codes[held] = _propagate(graph, chances, known, codes[known])[held].argmax(axis=1)
        if np.sum(smoothed_codes == codes) >= np.sum(held_out_codes == codes):
            chances = _propagate(graph, softmax(vectors @ weights + bias, axis=1), np.arange(n), codes)
            weights, bias = _regression(vectors, chances.argmax(axis=1), best.strength, chances.max(axis=1))
            held_out_codes = smoothed_codes
    return Head(weights / scale, bias - centre @ weights / scale, held_out_codes)


def stratified_folds(codes: NDArray[np.intp]) -> NDArray[np.intp]:
    """Deal each class's texts to the folds in turn. A class's only text is in no fold, and gets -1.

    scikit-learn's folds warn of or refuse such small classes, and `data.splits` only holds out one part.
    A rule book's folds go by the digests of texts, and the head sees only vectors.
    """
    order = np.lexsort((np.random.default_rng(0).random(len(codes)), codes))
    order = order[np.bincount(codes)[codes[order]] > 1]
    folds = np.full(len(codes), -1)
    folds[order] = np.arange(len(order)) % N_FOLDS
    return folds


class _Trial(NamedTuple):
    strength: float
    loss: float
    factor: float  # of the logits
    codes: NDArray[np.intp]
    fits: dict[int, tuple[NDArray, NDArray]]  # by the fold that each was fitted without


def _cross_validate(vectors: NDArray, codes: NDArray[np.intp], folds: NDArray, strength: float) -> _Trial:
    logits, held, fits = np.eye(codes.max() + 1)[codes], folds >= 0, {}
    for fold in np.unique(folds[held]):
        weights, bias = fits[fold] = _regression(vectors[folds != fold], codes[folds != fold], strength)
        logits[folds == fold] = vectors[folds == fold] @ weights + bias
    fitted = fit_temperature(logits[held], np.eye(logits.shape[1])[codes[held]], prior=1)
    return _Trial(strength, fitted.loss, 1 / fitted.temperature, logits.argmax(axis=1), fits)


def _regression(
    vectors: NDArray, codes: NDArray[np.intp], strength: float, row_weights: NDArray | None = None
) -> tuple[NDArray, NDArray]:
    model = LogisticRegression(C=strength, tol=5e-4, max_iter=1000).fit(vectors, codes, row_weights)
    weights, bias = model.coef_.T, model.intercept_
    if len(bias) == 1:
        return np.hstack([-weights, weights]) / 2, np.r_[-bias, bias] / 2
    return weights, bias


def _neighbour_graph(vectors: NDArray) -> csr_array:
    """Return the (texts, texts) matrix that averages over each text's neighbours."""
    vectors = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    # Partial whitening keeps a few strong directions from deciding every distance.
    damped = vectors @ axes / (variances.clip(min=0) + (variances.mean() or 1.0)) ** 0.25
    return csr_array(kneighbors_graph(normalize(damped), _N_NEIGHBOURS)) / _N_NEIGHBOURS


def _propagate(graph: csr_array, chances: NDArray, known: NDArray, codes: NDArray) -> NDArray:
    """Smooth (texts, classes) probabilities. The texts at `known` stay with the classes in `codes`."""
    smoothed, labels = chances.copy(), np.eye(chances.shape[1])[codes]
    for _ in range(_N_STEPS):
        smoothed[known] = labels
        smoothed = (1 - _NEIGHBOURS_SHARE) * chances + _NEIGHBOURS_SHARE * (graph @ smoothed)
    smoothed[known] = labels
    return smoothed
