"""From a model's answers to the contrast test's tables: by sentence, in total and by marker.

PERCY reads attributions, which can favour B in a model that cannot even see order, so the verdict reads
behaviour. A sentence is a conflict when the model gives A alone and B alone different labels. A model that
follows the rule then gives "A but B" the label of B, and "B but A" that of A. A bag of words cannot.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from clausewise._utils.statistics import more_often, share
from clausewise.auditing.check import DOES_NOT_FOLLOW, FOLLOWS, IN_PART, TOO_FEW
from clausewise.auditing.evidence import Evidence
from clausewise.auditing.markers import TREEBANK, Marker
from clausewise.auditing.sentences import Sentence
from clausewise.auditing.tables import with_interval

_LABELS = ["label", "predicted", "a_alone", "b_alone", "swapped"]
_COLUMNS = (
    *("text", "label", "predicted", "probability", "correct"),
    *("weight_a", "weight_b", "p_value", "passes", "passes_by_sum", "support_a", "support_b", "wrong_reason"),
    *("a_alone", "b_alone", "swapped", "swap_shift", "words", "weights", "marker"),
)
_TOP = 5
_LEVEL = 0.05
_UNMOVED = 1e-6
_PLENTY = 100  # conflicts, at which an even split between the parts is a finding


def score_sentences(
    sentences: Sequence[Sentence], labels: Sequence[Any] | None, evidence: Evidence
) -> pd.DataFrame:
    """Return the table that `AuditReport.sentences` describes. What needs labels or weights may be NaN."""
    rows = []
    for place, sentence in enumerate(sentences):
        predicted, a_alone, b_alone, swapped = (evidence.classes[code] for code in evidence.codes[place])
        probability, _, _, after_swap = evidence.probabilities[place]
        row = {
            "text": sentence.text,
            "predicted": predicted,
            "probability": probability,
            "a_alone": a_alone,
            "b_alone": b_alone,
            "swapped": swapped,
            "swap_shift": abs(after_swap - probability),
            "words": sentence.words,
            "marker": sentence.marker.text,
        }
        if evidence.weights:
            row["weights"] = evidence.weights[place].tolist()
        if labels is not None:
            row |= {"label": labels[place], "correct": bool(predicted == labels[place])}
            if evidence.weights:
                row |= percy_columns(
                    evidence.weights[place], probability, sentence.a, sentence.b, row["correct"]
                )
        rows.append(row)
    # Labels keep their own types, even where a column happens to hold only one of them.
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_LABELS, object))


def percy_columns(weights: np.ndarray, probability: float, a: slice, b: slice, correct: bool = True) -> dict:
    """Compare A and B, given token weights toward the predicted class and the probability of that class."""
    contributions = np.abs(weights) * np.where(weights > 0, probability, 1 - probability)
    all_a, all_b = contributions[a], contributions[b]
    top_a, top_b = np.sort(all_a)[-_TOP:], np.sort(all_b)[-_TOP:]
    p_value, support_a, support_b = student_test(top_a, top_b), weights[a].sum(), weights[b].sum()
    return {
        "weight_a": top_a.mean(),
        "weight_b": top_b.mean(),
        "p_value": p_value,
        # The authors' code compares the five largest contributions, and their paper the sums of all.
        "passes": bool(correct and top_b.mean() > top_a.mean() and p_value < _LEVEL),
        "passes_by_sum": bool(correct and all_b.sum() > all_a.sum() and student_test(all_a, all_b) <= _LEVEL),
        "support_a": support_a,
        "support_b": support_b,
        "wrong_reason": bool(correct and support_a > max(support_b, 0)),
    }


def student_test(a: np.ndarray, b: np.ndarray) -> float:
    """Return the two-sided p-value of Student's equal-variance t-test, or NaN where it is undefined.

    scipy's `ttest_ind` gives the same, but warns on constant samples and is several times as slow.
    """
    freedom, difference = a.size + b.size - 2, abs(a.mean() - b.mean())
    if freedom == 0:
        return np.nan
    if np.ptp(a) == np.ptp(b) == 0:
        return 0.0 if a[0] != b[0] else np.nan
    variance = (a.var() * a.size + b.var() * b.size) / freedom
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(2 * stdtr(freedom, -difference / np.sqrt(variance * (1 / a.size + 1 / b.size))))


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


def summarise(sentences: pd.DataFrame) -> dict[str, Any]:
    """Return one row of `AuditReport.summary`."""
    contested = conflicts(sentences)
    return {
        "sentences": len(sentences),
        **with_interval("accuracy", sentences.correct),
        **with_interval("percy", sentences.passes),
        "percy_when_correct": share(sentences.passes[sentences.correct == 1])[0],
        "percy_by_sum": share(sentences.passes_by_sum)[0],
        "swap_changes": share(sentences.predicted != sentences.swapped)[0],
        "conflicts": len(contested),
        **with_interval("last_wins", contested.b_wins),
        "verdict": judge(sentences)[0],
    }


def summarise_markers(sentences: pd.DataFrame, markers: Sequence[Marker]) -> pd.DataFrame:
    """Return `AuditReport.by_marker`."""
    rows = []
    for marker in markers:
        own = sentences[sentences.marker == marker.text]
        contested = conflicts(own)
        agreeing, judged = TREEBANK.get((marker.folded, marker.decides), (0, 0))
        rows.append(
            {
                "decides": marker.decides,
                "sentences": len(own),
                "conflicts": len(contested),
                **with_interval("both_orders", contested.b_wins),
                **with_interval("as_written", contested.predicted == contested.b_alone),
                **with_interval("people", pd.Series(np.arange(judged) < agreeing)),
                "verdict": judge(own)[0],
            }
        )
    return pd.DataFrame(rows, index=pd.Index([marker.text for marker in markers], name="marker"))
