"""From a model's answers to the contrast test's tables: by sentence, in total and by marker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr

from clausewise._utils.statistics import share
from clausewise.auditing.evidence import Evidence
from clausewise.auditing.markers import TREEBANK, Marker
from clausewise.auditing.sentences import Sentence
from clausewise.auditing.verdict import conflicts, judge

_LABELS = ["label", "predicted", "a_alone", "b_alone", "swapped"]
_COLUMNS = (
    *("text", "label", "predicted", "probability", "correct"),
    *("weight_a", "weight_b", "p_value", "passes", "passes_by_sum", "support_a", "support_b", "wrong_reason"),
    *("a_alone", "b_alone", "swapped", "swap_shift", "words", "weights", "marker"),
)
_TOP = 5
_LEVEL = 0.05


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
                row |= _percy_columns(sentence, evidence.weights[place], probability, row["correct"])
        rows.append(row)
    # Labels keep their own types, even where a column happens to hold only one of them.
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_LABELS, object))


def _percy_columns(sentence: Sentence, weights: np.ndarray, probability: float, correct: bool) -> dict:
    sides = compare(weights, probability, sentence.a, sentence.b)
    support_a, support_b = weights[sentence.a].sum(), weights[sentence.b].sum()
    return {
        "weight_a": sides.weight_a,
        "weight_b": sides.weight_b,
        "p_value": sides.p_value,
        "passes": correct and sides.b_wins,
        "passes_by_sum": correct and sides.b_wins_by_sum,
        "support_a": support_a,
        "support_b": support_b,
        "wrong_reason": correct and bool(support_a > max(support_b, 0)),
    }


def with_interval(name: str, outcomes: ArrayLike) -> dict[str, float]:
    """Return a share and its interval as the columns `name`, `name_low` and `name_high`."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), share(outcomes), strict=True))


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


@dataclass(frozen=True)
class Comparison:
    """How A and B of one sentence compare, whether or not the prediction was right."""

    weight_a: float  # the mean of A's five largest contributions
    weight_b: float
    p_value: float
    b_wins: bool  # by the authors' code: the means of the five largest
    b_wins_by_sum: bool  # by their paper: the sums over all tokens


def compare(weights: np.ndarray, probability: float, a: slice, b: slice) -> Comparison:
    """Compare the two sides, given token weights toward a class and the probability of that class."""
    contributions = np.abs(weights) * np.where(weights > 0, probability, 1 - probability)
    all_a, all_b = contributions[a], contributions[b]
    top_a, top_b = np.sort(all_a)[-_TOP:], np.sort(all_b)[-_TOP:]
    p_value = student_test(top_a, top_b)
    return Comparison(
        float(top_a.mean()),
        float(top_b.mean()),
        p_value,
        bool(top_b.mean() > top_a.mean() and p_value < _LEVEL),
        bool(all_b.sum() > all_a.sum() and student_test(all_a, all_b) <= _LEVEL),
    )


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
