"""LIME weights (Ribeiro et al. 2016), with the settings of Gupta et al.

The samples follow lime's distribution but are drawn in one step. lime weighs them and fits the line.
"""

import hashlib
from dataclasses import dataclass

import numpy as np
from lime.lime_text import LimeTextExplainer

from clausewise.auditing.sentences import Sentence

_LIME = LimeTextExplainer(kernel_width=25, random_state=0).base


class _Ridge:
    """lime's default regressor, ridge with alpha 1, without the input checks that take most of its time."""

    def fit(self, x: np.ndarray, y: np.ndarray, sample_weight: np.ndarray) -> None:
        shares = sample_weight / sample_weight.sum()
        x_mean, y_mean = shares @ x, shares @ y
        centred = x - x_mean
        weighted = centred.T * sample_weight
        self.coef_ = np.linalg.solve(weighted @ centred + np.eye(x.shape[1]), weighted @ (y - y_mean))
        self.intercept_ = y_mean - x_mean @ self.coef_

    def predict(self, x: np.ndarray) -> np.ndarray:
        return x @ self.coef_ + self.intercept_

    def score(self, x: np.ndarray, y: np.ndarray, sample_weight: np.ndarray) -> float:
        return np.nan  # lime asks for the fit's R², which the audit does not use


@dataclass(frozen=True)
class Neighbourhood:
    """Copies of a sentence with words deleted. The first copy is whole."""

    features: np.ndarray  # (tokens,) the feature that each token belongs to
    kept: np.ndarray  # (samples, features) Boolean

    @classmethod
    def draw(cls, sentence: Sentence, n_samples: int, by_position: bool, seed: int) -> "Neighbourhood":
        """Delete n features from each copy, n uniform on 1 to all. Only seed and sentence decide which."""
        keys = range(len(sentence.words)) if by_position else sentence.words
        numbers: dict[int | str, int] = {}
        features = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        digest = hashlib.sha256(" ".join(sentence.words).encode()).digest()
        rng = np.random.default_rng([seed, int.from_bytes(digest)])
        n_deleted = rng.integers(1, len(numbers) + 1, size=(n_samples, 1))
        n_deleted[0] = 0
        return cls(features, rng.permuted(np.arange(len(numbers)) >= n_deleted, axis=1))

    @property
    def kept_tokens(self) -> np.ndarray:
        return self.kept[:, self.features]

    def weights(self, probabilities: np.ndarray) -> np.ndarray:
        """Return each token's weight toward the class whose probability is given for every copy."""
        n_features = self.kept.shape[1]
        cosine_distances = 100 * (1 - np.sqrt(self.kept.mean(axis=1)))
        _, ranked, _, _ = _LIME.explain_instance_with_data(
            self.kept.astype(float), probabilities[:, None], cosine_distances, 0, n_features, "none", _Ridge()
        )
        weights = np.array([weight for _, weight in sorted(ranked)])
        # The t-test ignores scale, so the rounding errors of a constant model could otherwise pass it.
        return weights.round(14)[self.features]
