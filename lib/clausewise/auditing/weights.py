"""LIME weights (Ribeiro et al. 2016), with the settings of Gupta et al.

The sampling, kernel and regression are those of lime's `LimeTextExplainer`. A test compares the two.
"""

import hashlib
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import Ridge

from clausewise.auditing.sentences import Sentence

_KERNEL_WIDTH = 25


@dataclass(frozen=True)
class Neighbourhood:
    """Perturbations of a sentence, each with some words deleted. The first is the whole sentence."""

    features: np.ndarray  # (tokens,) the feature that each token belongs to
    kept: np.ndarray  # (samples, features) Boolean

    @classmethod
    def draw(cls, sentence: Sentence, n_samples: int, by_position: bool, seed: int) -> "Neighbourhood":
        """Delete n features from each sample, n uniform on 1 to all. Only seed and sentence decide which."""
        if by_position:
            features = np.arange(len(sentence.words))
        else:
            numbers = {word: number for number, word in enumerate(dict.fromkeys(sentence.words))}
            features = np.array([numbers[word] for word in sentence.words])
        n_features = features.max() + 1
        digest = hashlib.sha256(" ".join(sentence.words).encode()).digest()
        rng = np.random.default_rng([seed, int.from_bytes(digest)])
        n_deleted = rng.integers(1, n_features + 1, size=(n_samples, 1))
        n_deleted[0] = 0
        return cls(features, rng.permuted(np.arange(n_features) >= n_deleted, axis=1))

    @property
    def kept_tokens(self) -> np.ndarray:
        return self.kept[:, self.features]

    def weights(self, probabilities: np.ndarray) -> np.ndarray:
        """Return (models, tokens) weights, given each model's probability of one class: (models, samples)."""
        cosine_distances = 100 * (1 - np.sqrt(self.kept.mean(axis=1)))
        closeness = np.exp(-(cosine_distances**2) / (2 * _KERNEL_WIDTH**2))
        ridge = Ridge(alpha=1).fit(self.kept.astype(float), probabilities.T, sample_weight=closeness)
        # The t-test ignores scale, so the rounding errors of a constant model could otherwise pass it.
        return np.atleast_2d(ridge.coef_).round(14)[:, self.features]
