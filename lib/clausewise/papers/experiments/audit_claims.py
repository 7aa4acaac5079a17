"""The six claims of Gupta et al., each put to a stated test.

Differences are paired by sentence, averaged over the systems concerned and resampled over sentences. A claim
is "undecided" when its 95% interval allows both answers.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import pearsonr

from clausewise._utils.statistics import bootstrap_interval
from clausewise.auditing.report import AuditReport
from clausewise.papers.experiments.expansion_claims import UNLEARNED, has_learned

SMALL = 3.0  # points: a smaller gain is "almost nothing"
_NEARLY_ALL = 0.75
_WEAK = 0.3  # a correlation smaller than this is "none"
_UNTESTABLE = "not testable here"
_LACKING = "It needs the scores of BERT and of both word vectors."
_WITHOUT_ELMO = " in the half that needs no ELMo"

Scores = dict[tuple[str, bool, bool], np.ndarray]  # (embedding, fine-tuned, distilled): percent by sentence
Finding = tuple[str, str]  # the verdict and the evidence


def judge_claims(
    fits: Iterable[Any], reports: Mapping[str, AuditReport], rows: pd.DataFrame, *, blind: AuditReport
) -> pd.DataFrame:
    """Return each claim with its test in words, its verdict and the evidence.

    `fits` and `rows` are those of `fit_sentiment`, `reports` holds the fits' audits by name, and `blind` is
    the audit of the control that is blind to order. Accuracy is taken on all A-but-B rows, audited or not.
    Fits that differ only in their seed are averaged. An audit without LIME gives no PERCY.
    """
    ran: dict[tuple[str, bool, bool], list[Any]] = {}
    for fit in fits:
        if fit.name in reports:
            ran.setdefault((fit.embedding, fit.fine_tuned, fit.distilled), []).append(fit)
    contrast, accuracy, percy = rows.contrast.to_numpy(), {}, {}
    for key, seeds in ran.items():
        accuracy[key] = 100 * np.mean([fit.correct[contrast] for fit in seeds], axis=0)
        passes = np.array([reports[fit.name].sentences.passes for fit in seeds], float)
        if not np.isnan(passes).any():
            percy[key] = 100 * passes.mean(axis=0)
    claims = {
        "(a) Distillation adds almost nothing to accuracy or PERCY": (
            f"Both mean gains are significantly below {SMALL:.0f} points. "
            "It fails if either is significantly above",
            *_distillation(accuracy, percy),
        ),
        "(b) Fine-tuning raises accuracy significantly in nearly all systems": (
            f"The gain is significant in {_NEARLY_ALL:.0%} of the pairs. It fails if too many gains are "
            f"significantly below {SMALL:.0f} points for that",
            *_fine_tuning(accuracy),
        ),
        "(c) BERT is more accurate than ELMo, and ELMo than word2vec and GloVe": (
            "Each difference is significantly positive. It fails if one is significantly negative. "
            "Without ELMo, BERT is compared with word2vec and GloVe",
            *_ranking(accuracy),
        ),
        "(d) Distilled ELMo beats distilled BERT on PERCY when static, and loses when fine-tuned": (
            "Both differences are significant. It fails if one is significant with the opposite sign. "
            "Without ELMo, distilled BERT must lead the distilled word vectors, as it does in the paper",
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
    if accuracy:
        majority = (rows.label == rows.label.mode().iloc[0]).to_numpy()[contrast]
        plain = (
            np.mean([scores for key, scores in accuracy.items() if not key[2]] or [majority], axis=0) / 100
        )
        if not has_learned(plain, majority):
            tested = table.verdict != _UNTESTABLE
            table.loc[tested, "verdict"] += UNLEARNED
            scores = f"networks score {plain.mean():.1%}, the majority class {majority.mean():.1%}"
            table.loc[tested, "evidence"] += f" The undistilled {scores}."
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
    return verdict, (
        f"It adds {gaps[0]} to accuracy over {len(_distilled_pairs(accuracy))} pairs of systems, "
        f"and {gaps[1]} to PERCY over {len(pairs)}."
    )


def _fine_tuning(accuracy: Scores) -> Finding:
    pairs = [
        (s, accuracy[e, False, d])
        for (e, tuned, d), s in accuracy.items()
        if tuned and (e, False, d) in accuracy
    ]
    if not pairs:
        return _UNTESTABLE, "No system ran both static and fine-tuned."
    gaps = [_Gap(tuned - static) for tuned, static in pairs]
    raised, flat = sum(gap.low > 0 for gap in gaps), sum(gap.high < SMALL for gap in gaps)
    needed = _NEARLY_ALL * len(pairs)
    overall = _Gap([tuned - static for tuned, static in pairs])
    return _verdict(held=raised >= needed, failed=raised < needed and len(pairs) - flat < needed), (
        f"The gain is significant in {raised} of {len(pairs)} pairs, "
        f"significantly below {SMALL:.0f} points in {flat}, and {overall} on average."
    )


def _leads(scores: Scores, steps: list[tuple[str, str]]) -> Finding:
    """Judge whether each first embedding leads its second, in the settings in which both ran."""
    gaps = {}
    for a, b in steps:
        pairs = [s - scores[b, t, d] for (e, t, d), s in scores.items() if e == a and (b, t, d) in scores]
        if not pairs:
            return _UNTESTABLE, f"{a} and {b} did not both run."
        gaps[f"{a} vs {b}"] = _Gap(pairs)
    held, failed = all(gap.low > 0 for gap in gaps.values()), any(gap.high < 0 for gap in gaps.values())
    return _verdict(held=held, failed=failed), " ".join(f"{name}: {gap}." for name, gap in gaps.items())


def _bert_leads(scores: Scores) -> Finding:
    verdict, evidence = _leads(scores, [("BERT", "word2vec"), ("BERT", "GloVe")])
    return (verdict, _LACKING) if verdict == _UNTESTABLE else (verdict + _WITHOUT_ELMO, evidence)


def _ranking(accuracy: Scores) -> Finding:
    if not any(embedding == "ELMo" for embedding, _, _ in accuracy):
        return _bert_leads(accuracy)
    return _leads(accuracy, [("BERT", "ELMo"), ("ELMo", "word2vec"), ("ELMo", "GloVe")])


def _crossing(percy: Scores) -> Finding:
    if any((name, tuned, True) not in percy for name in ("ELMo", "BERT") for tuned in (False, True)):
        return _bert_leads({key: passes for key, passes in percy.items() if key[2]})
    static, tuned = (_Gap(percy["ELMo", mode, True] - percy["BERT", mode, True]) for mode in (False, True))
    verdict = _verdict(held=static.low > 0 > tuned.high, failed=static.high < 0 or tuned.low > 0)
    return verdict, f"ELMo vs BERT: {static} static, {tuned} fine-tuned."


def _correlation(accuracy: Scores, percy: Scores) -> Finding:
    x, y = ([scores[key].mean() for key in percy] for scores in (accuracy, percy))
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
