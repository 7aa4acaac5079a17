"""The swap test, and the verdict that rests on it.

PERCY reads attributions, which can favour B in a model that cannot even see order. The swap test reads
behaviour. A sentence is a conflict when the model gives A alone and B alone different labels. A model that
follows the rule then sides with B in "A but B" and with A in "B but A". One that is blind to order never can.
"""

import numpy as np
import pandas as pd
from scipy.stats import binomtest

_UNMOVED = 1e-6


def share(outcomes: pd.Series) -> tuple[float, float, float]:
    """Return the share of true values with its 95% Wilson interval, which has a width even at 0 and 1."""
    if outcomes.empty:
        return np.nan, np.nan, np.nan
    low, high = binomtest(int(outcomes.sum()), len(outcomes)).proportion_ci(method="wilson")
    return float(outcomes.mean()), float(low), float(high)


def conflicts(sentences: pd.DataFrame) -> pd.DataFrame:
    """Return the conflicts, marking those where the last part, or the first, won in both orders."""
    rows = sentences[sentences.a_alone != sentences.b_alone]
    flips = rows.predicted != rows.swapped
    return rows.assign(
        last=flips & (rows.predicted == rows.b_alone), first=flips & (rows.predicted == rows.a_alone)
    )


def judge(sentences: pd.DataFrame) -> tuple[str, str]:
    """Return the verdict in a few words, and the reason for it."""
    contested = conflicts(sentences)
    # Without a conflict, a handful of unchanged answers could be chance.
    if sentences.swap_shift.max() < _UNMOVED and (len(contested) or len(sentences) >= 10):
        return "does not follow the rule", "swapping A and B changes none of its answers"
    if contested.empty:
        return "too few sentences to tell", "it gives A and B the same label in every sentence"
    last, first = int(contested["last"].sum()), int(contested["first"].sum())
    _, low, high = share(contested["last"])
    reason = (
        f"in {last:,} of the {len(contested):,} sentences whose parts it labels differently, it sides with "
        f"the last part in both orders, and in {first:,} with the first"
    )
    prefers_last = last > first and binomtest(last, last + first).pvalue < 0.05
    if prefers_last:
        return "follows the rule" if low > 0.5 else "follows the rule in part", reason
    return "does not follow the rule" if high < 0.5 else "too few sentences to tell", reason
