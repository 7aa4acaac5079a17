import re
from zlib import crc32

import numpy as np
import pytest

from clausewise import RuleBook

GOOD = ["fine", "warm", "witty", "superb", "moving", "clever", "lovely", "sharp"]
BAD = ["dull", "cold", "stale", "awful", "boring", "clumsy", "ugly", "flat"]
NOUNS = [f"{first}{second}" for first in ("ba", "ko", "mi", "zu", "te", "ra") for second in "bdgklmnprs"]


class Encoder:
    """Knows which words are praise and which are blame, and notes what it is shown."""

    def __init__(self, knowledge=3.0):
        self.knowledge, self.seen = knowledge, []

    def encode(self, texts):
        self.seen += texts
        rows = []
        for text in texts:
            words = re.findall(r"\w+", text.lower())
            meaning = sum((word in GOOD) - (word in BAD) for word in words)
            noise = np.random.default_rng(crc32(text.encode())).normal(size=4)
            rows.append([self.knowledge * meaning, *noise])
        return np.array(rows)


@pytest.fixture
def encoder():
    return Encoder()


@pytest.fixture
def reviews():
    """Make different texts and their labels, with the first `n_words` words of praise and of blame."""

    def make(n_texts, n_words=8, seed=0):
        rng, rows = np.random.default_rng(seed), {}
        while len(rows) < n_texts:
            label, words = [("good", GOOD), ("bad", BAD)][len(rows) % 2]
            rows[" ".join([rng.choice(words[:n_words]), *rng.choice(NOUNS, 3)])] = label
        return list(rows), list(rows.values())

    return make


@pytest.fixture
def spy():
    """A student whose class notes the texts and targets of every fit, and the texts of every prediction."""

    class Spy(RuleBook):
        fits, predictions = [], []

        def fit(self, texts, labels):
            self.shown = list(texts)
            self.fits.append((self.shown, labels))
            return super().fit(texts, labels)

        def predict(self, texts):
            self.predictions.append((self.shown, list(texts)))
            return super().predict(texts)

    return Spy(16)
