"""The six claims of Gupta et al., each put to a stated test.

Differences are paired by sentence, averaged over the systems concerned and resampled over sentences. A claim
is "undecided" when its 95% interval allows both answers.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import pearsonr

from clausewise._utils.statistics import bootstrap_interval, paired_test
from clausewise.auditing.report import AuditReport

SMALL = 3.0  # points: a smaller gain is "almost nothing"
_NEARLY_ALL = 0.75
_WEAK = 0.3  # a correlation smaller than this is "none"
_UNTESTABLE = "not testable here"

Scores = dict[tuple[str, bool, bool], np.ndarray]  # (embedding, fine-tuned, distilled): 0 or 100 by sentence
Finding = tuple[str, str]  # the verdict and the evidence


def judge_claims(
    fits: Iterable[Any], reports: Mapping[str, AuditReport], rows: pd.DataFrame, *, blind: AuditReport
) -> pd.DataFrame:
    """Return each claim with its test in words, its verdict and the evidence.

    `fits` and `rows` are those of `fit_sentiment`, `reports` holds the fits' audits by name, and `blind` is
    the audit of the control that is blind to order. Accuracy is taken on all A-but-B rows, audited or not.
    """
    ran = {(fit.embedding, fit.fine_tuned, fit.distilled): fit for fit in fits if fit.name in reports}
    accuracy = {key: 100.0 * fit.correct[rows.contrast.to_numpy()] for key, fit in ran.items()}
    percy = {key: 100.0 * reports[fit.name].sentences.passes.to_numpy() for key, fit in ran.items()}
    claims = {
        "(a) Distillation adds almost nothing to accuracy or PERCY": (
            f"Both mean gains are significantly below {SMALL:.0f} points. "
            "It fails if either is significantly above",
            *_distillation(accuracy, percy),
        ),
        "(b) Fine-tuning raises accuracy significantly in nearly all systems": (
            f"McNemar's test finds a gain in {_NEARLY_ALL:.0%} of the pairs. It fails if too many gains are "
            f"significantly below {SMALL:.0f} points for that",
            *_fine_tuning(accuracy),
        ),
        "(c) BERT is more accurate than ELMo, and ELMo than word2vec and GloVe": (
            "All three differences are significantly positive. It fails if one is significantly negative",
            *_ranking(accuracy),
        ),
        "(d) Distilled ELMo beats distilled BERT on PERCY when static, and loses when fine-tuned": (
            "Both differences are significant. It fails if one is significant with the opposite sign",
            *_crossing(percy),
        ),
        "(e) Accuracy and PERCY are uncorrelated": (
            f"The interval of Pearson's r lies within ±{_WEAK}. It fails if the interval excludes 0",
            *_correlation(accuracy, percy),
        ),
        "(f) What is captured of the rule comes from the network, not from distillation": (
            "The undistilled networks lead the order-blind control on PERCY, by significantly more than "
            "distillation adds. It fails if distillation adds significantly more",
            *_origin(percy, 100.0 * blind.sentences.passes.to_numpy()),
        ),
    }
    table = pd.DataFrame.from_dict(claims, orient="index", columns=["test", "verdict", "evidence"])
    return table.rename_axis("claim")


class _Gap:
    """A mean difference, in points, with its interval."""

    def __init__(self, differences: Any) -> None:
        self.mean, self.low, self.high = bootstrap_interval(np.atleast_2d(differences).mean(axis=0))

    def __str__(self) -> str:
        return f"{self.mean:+.1f} ({self.low:+.1f} to {self.high:+.1f})"


def _verdict(*, held: bool, failed: bool) -> str:
    return "failed" if failed else "held" if held else "undecided"


def _distilled_pairs(scores: Scores) -> list[tuple[np.ndarray, np.ndarray]]:
    return [
        (s, scores[e, t, False])
        for (e, t, distilled), s in scores.items()
        if distilled and (e, t, False) in scores
    ]


def _distillation(accuracy: Scores, percy: Scores) -> Finding:
    if not (pairs := _distilled_pairs(percy)):
        return _UNTESTABLE, "No system ran both with and without distillation."
    gaps = [
        _Gap([after - before for after, before in _distilled_pairs(scores)]) for scores in (accuracy, percy)
    ]
    verdict = _verdict(
        held=all(gap.high < SMALL for gap in gaps), failed=any(gap.low > SMALL for gap in gaps)
    )
    return (
        verdict,
        f"Over {len(pairs)} pairs of systems it adds {gaps[0]} to accuracy and {gaps[1]} to PERCY.",
    )


def _fine_tuning(accuracy: Scores) -> Finding:
    pairs = [
        (s, accuracy[e, False, d])
        for (e, tuned, d), s in accuracy.items()
        if tuned and (e, False, d) in accuracy
    ]
    if not pairs:
        return _UNTESTABLE, "No system ran both static and fine-tuned."
    raised = sum(
        tuned.mean() > static.mean() and paired_test(tuned > 0, static > 0) < 0.05 for tuned, static in pairs
    )
    flat = sum(_Gap(tuned - static).high < SMALL for tuned, static in pairs)
    needed = _NEARLY_ALL * len(pairs)
    overall = _Gap([tuned - static for tuned, static in pairs])
    return _verdict(held=raised >= needed, failed=raised < needed and len(pairs) - flat < needed), (
        f"The gain is significant in {raised} of {len(pairs)} pairs, "
        f"significantly below {SMALL:.0f} points in {flat}, and {overall} on average."
    )


def _ranking(accuracy: Scores) -> Finding:
    means = {e: np.mean([s for key, s in accuracy.items() if key[0] == e], axis=0) for e, _, _ in accuracy}
    steps = [("BERT", "ELMo"), ("ELMo", "word2vec"), ("ELMo", "GloVe")]
    missing = [name for name in ("word2vec", "GloVe", "ELMo", "BERT") if name not in means]
    if "ELMo" in missing:
        steps = [("BERT", "word2vec"), ("BERT", "GloVe")]
    gaps = {(a, b): _Gap(means[a] - means[b]) for a, b in steps if a in means and b in means}
    evidence = [f"{a} vs {b}: {gap}." for (a, b), gap in gaps.items()]
    if missing:
        return _UNTESTABLE, " ".join([f"Not run: {', '.join(missing)}.", *evidence])
    failed = any(gap.high < 0 for gap in gaps.values())
    return _verdict(held=all(gap.low > 0 for gap in gaps.values()), failed=failed), " ".join(evidence)


def _crossing(percy: Scores) -> Finding:
    if any((name, tuned, True) not in percy for name in ("ELMo", "BERT") for tuned in (False, True)):
        return _UNTESTABLE, "It needs both ELMo and BERT."
    static, tuned = (_Gap(percy["ELMo", mode, True] - percy["BERT", mode, True]) for mode in (False, True))
    verdict = _verdict(held=static.low > 0 > tuned.high, failed=static.high < 0 or tuned.low > 0)
    return verdict, f"ELMo vs BERT: {static} static, {tuned} fine-tuned."


def _correlation(accuracy: Scores, percy: Scores) -> Finding:
    x, y = ([values.mean() for values in scores.values()] for scores in (accuracy, percy))
    if len(x) < 4 or min(np.ptp(x), np.ptp(y)) == 0:
        return _UNTESTABLE, "It needs at least four systems, and they must differ in both scores."
    result = pearsonr(x, y)
    low, high = result.confidence_interval()
    verdict = _verdict(held=low > -_WEAK and high < _WEAK, failed=low > 0 or high < 0)
    return verdict, f"Pearson's r over {len(x)} systems is {result.statistic:.2f} ({low:.2f} to {high:.2f})."


def _origin(percy: Scores, blind: np.ndarray) -> Finding:
    if not (pairs := _distilled_pairs(percy)):
        return _UNTESTABLE, "No system ran both with and without distillation."
    distilled, plain = np.mean(pairs, axis=0)
    network, distillation = plain - blind, distilled - plain
    lead = _Gap(network - distillation)
    verdict = _verdict(
        held=lead.low > 0 and _Gap(network).low > 0, failed=lead.high < 0 < _Gap(distillation).low
    )
    return verdict, (
        f"PERCY of the undistilled networks vs the control that is blind to order: {_Gap(network)}. "
        f"Distilled vs undistilled: {_Gap(distillation)}."
    )
