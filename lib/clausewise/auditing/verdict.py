"""The verdict of the swap test.

PERCY reads attributions, which can favour B in a model that cannot even see order. The swap test reads
behaviour. A sentence is a conflict when the model gives A alone and B alone different labels. A model that
follows the rule then gives "A but B" the label of B, and "B but A" that of A. A bag of words cannot.
"""

import pandas as pd

from clausewise._utils.statistics import more_often, share

FOLLOWS = "follows the rule"
IN_PART = "follows the rule in part"
DOES_NOT_FOLLOW = "does not follow the rule"
TOO_FEW = "too few sentences to tell"
NOT_RUN = "not run"

_UNMOVED = 1e-6
_PLENTY = 100  # conflicts, at which an even split between the parts is a finding


def conflicts(sentences: pd.DataFrame) -> pd.DataFrame:
    """Return the conflicts, with whether the part in B's place, or in A's, wins in both orders."""
    rows = sentences[sentences.a_alone != sentences.b_alone]
    return rows.assign(
        b_wins=(rows.predicted == rows.b_alone) & (rows.swapped == rows.a_alone),
        a_wins=(rows.predicted == rows.a_alone) & (rows.swapped == rows.b_alone),
    )


def judge_wins(b_wins: pd.Series, a_wins: pd.Series) -> str:
    """Return the verdict on some conflicts."""
    _, low, high = share(b_wins)
    if more_often(b_wins, a_wins):
        return FOLLOWS if low > 0.5 else IN_PART
    return DOES_NOT_FOLLOW if high < 0.5 or len(b_wins) >= _PLENTY else TOO_FEW


def judge(sentences: pd.DataFrame, *, b_is_last: bool = True) -> tuple[str, str]:
    """Return the swap test's verdict on a table of sentences, and the reason for it."""
    if sentences.empty:
        return TOO_FEW, "no text has two parts joined by a marker"
    contested = conflicts(sentences)
    # Without a conflict, a handful of unchanged answers could be chance.
    if sentences.swap_shift.max() < _UNMOVED and (len(contested) or len(sentences) >= 10):
        return DOES_NOT_FOLLOW, "swapping A and B changes none of its answers"
    if contested.empty:
        return TOO_FEW, "it gives A and B the same label in every sentence"
    b, a = ("last part", "first") if b_is_last else ("deciding part", "other")
    reason = (
        f"in {contested.b_wins.sum():,} of the {len(contested):,} sentences whose parts it labels "
        f"differently, it sides with the {b} in both orders, and in {contested.a_wins.sum():,} with the {a}"
    )
    return judge_wins(contested.b_wins, contested.a_wins), reason


def verdict_line(verdict: str, reason: str) -> str:
    """Put a verdict and its reason into one sentence."""
    opening = {TOO_FEW: "There are", NOT_RUN: "The test was"}.get(verdict, "The model")
    return f"{opening} {verdict}: {reason}."
