"""Which SST-2 sentences people find clear, by the crowd votes of Krishna et al. (2018)."""

import pandas as pd

from clausewise.data.benchmarks import load_crowd_labels
from clausewise.features.contrast import kim_clean

_NEAR = 0.25


def crowd_agrees(sentences: pd.DataFrame) -> pd.Series:
    """Say for each SST-2 row whether the crowd's mean vote is within 0.25 of its label.

    The value is missing for a sentence without votes, and for all of them if the votes cannot be fetched.
    """
    try:
        crowd = load_crowd_labels()
    except FileNotFoundError:
        return pd.Series(pd.NA, index=sentences.index, dtype="boolean")
    votes = crowd.mean_vote.groupby(crowd.text.map(kim_clean)).mean()
    distance = (sentences.text.map(kim_clean).map(votes) - (sentences.label == "positive")).abs()
    return (distance <= _NEAR).astype("boolean").mask(distance.isna())
