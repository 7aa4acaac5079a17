from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

GOOD, BAD = ["warm", "funny", "clever", "moving"], ["dull", "slow", "flat", "crude"]


@pytest.fixture(scope="session")
def reviews():
    """32 sentences whose parts disagree and whose label is B's, then 8 without a marker."""
    rows = []
    for (good, bad), flipped in product(product(GOOD, BAD), (False, True)):
        a, b = (good, bad) if flipped else (bad, good)
        rows.append((f"The cast is {a}, but its plot’s {b}.", "negative" if flipped else "positive"))
    rows += [(f"so {word}", "positive" if word in GOOD else "negative") for word in GOOD + BAD]
    return pd.DataFrame(rows, columns=["text", "label"])


@pytest.fixture(scope="session")
def lexicon():
    """Builds a function from texts to P(positive) that reads the part before the marker, after it, or all."""

    def build(reads="all", marker="but"):
        def part(text):
            before, found, after = text.partition(marker)
            return {"A": before, "B": after, "all": text}[reads] if found else text

        def predict(texts):
            parts = [part(text) for text in texts]
            return expit(
                np.array([sum(w in p for w in GOOD) - 1.1 * sum(w in p for w in BAD) for p in parts])
            )

        return predict

    return build
