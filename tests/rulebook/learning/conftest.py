import numpy as np
import pytest

KEYWORDS = {
    "delivery": ["arrived", "arriving", "arrival", "courier", "parcel"],
    "fee": ["charge", "charged", "cost", "fee", "fees"],
    "theft": ["stolen", "thief", "robbed", "mugged", "pickpocket"],
    "pin": ["passcode", "digits", "unblock"],
}
FILLER = ["my", "card", "the", "today", "please", "help", "is", "a", "bank", "why", "with", "money"]


@pytest.fixture(scope="session")
def messages():
    """Make texts that each have one keyword of their label among filler words."""

    def make(n_texts, seed=0, labels=("delivery", "fee", "theft")):
        rng = np.random.default_rng(seed)
        chosen = rng.choice(labels, n_texts).tolist()
        words = [[rng.choice(KEYWORDS[label]), *rng.choice(FILLER, 4)] for label in chosen]
        return [" ".join(rng.permutation(own)) for own in words], chosen

    return make
