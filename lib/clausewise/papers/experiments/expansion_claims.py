"""The claims of Yadav et al. (2021), each put to a stated test on one corpus."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from clausewise._utils.statistics import Interval, bootstrap_interval, statistic_interval

UNLEARNED = ", but its baseline has not learned"


def has_learned(correct: np.ndarray, majority: np.ndarray) -> bool:
    """Tell whether a model is significantly more often right than the commonest label is, text by text."""
    return bootstrap_interval(correct.astype(float) - majority)[1] > 0


def judge_expansion(results: pd.DataFrame, curves: pd.DataFrame) -> pd.DataFrame:
    """Give each claim its test, verdict and evidence, from `run_rule_trials` with the tag `setting`.

    A claim says that a difference between two settings is positive. It *held* if the 95% interval of that
    difference, over test texts with the seeds averaged, lies above zero, and *failed* if it lies below.
    Where a claim allows several settings, the one with the best validation accuracy is judged, on the seeds
    that all settings have. A verdict on accuracy says so if its baseline does not beat the majority class.
    `curves` is not read: `results` holds the same epochs text by text.
    """
    # Of two settings with the same expansion, the later is a variant that changes something else.
    settings = results.drop_duplicates(["neighbours", "similarity"]).set_index("setting")
    phi = settings.similarity.dropna().astype(float)
    k = settings.neighbours.drop(phi.index).sort_values()
    largest = k[(k == k.max()) & (k > 0)]
    by_setting = results.groupby("setting")
    alike = by_setting.head(by_setting.size().min())

    def best(candidates: pd.Series) -> str | None:
        if len(candidates) > 1 and "validation" in results:
            return alike.groupby("setting").validation.mean()[candidates.index].idxmax()
        return candidates.index[0] if len(candidates) == 1 else None

    def compare(
        first: pd.Series, second: pd.Series, array: str, difference: Callable[..., Interval], unit: str
    ) -> tuple[str, str]:
        names = best(first), best(second)
        if None in names:
            return (
                "not testable here",
                "The sweep lacks the settings, or validation texts to choose among them",
            )
        means = [
            np.mean([fit[array] for fit in results.correct[results.setting == name]], 0) for name in names
        ]
        estimate, low, high = difference(*means)
        verdict = "held" if low > 0 else "failed" if high < 0 else "undecided"
        evidence = f"{names[0]} vs {names[1]}: {estimate:+.1f} {unit} ({low:+.1f} to {high:+.1f})"
        majority = results.correct.iloc[0].get("majority")
        if array == "test" and majority is not None and not has_learned(means[1], majority):
            verdict += UNLEARNED
            evidence += f"; {names[1]} scores {means[1].mean():.1%}, the majority class {majority.mean():.1%}"
        return verdict, evidence

    accuracy = "test", _accuracy_gain, "points"
    claims = {
        "Expansion raises accuracy": (
            "The best expansion is more accurate than k=0",
            *compare(pd.concat([k[k > 0], phi]), k[k == 0], *accuracy),
        ),
        "Too many neighbours hurt (claimed of R8 and R52)": (
            "The best smaller k above 0 is more accurate than the largest k",
            *compare(k[(k > 0) & (k < k.max())], largest, *accuracy),
        ),
        "A threshold from 0.5 to 0.7 beats a higher one": (
            "The best φ from 0.5 to 0.7 is more accurate than the best higher φ",
            *compare(phi[phi.between(0.5, 0.7)], phi[phi > 0.7], *accuracy),
        ),
        "k=10 peaks in an earlier epoch than k=5 (claimed of TREC)": (
            "The learning curve of k=5 reaches its maximum later than that of k=10",
            *compare(k[k == 5], k[k == 10], "test by epoch", _peak_delay, "epochs"),
        ),
        "An expanded clause covers more texts": (
            "With the largest k, the mean rule applies to a larger share of the texts than with k=0",
            *compare(largest, k[k == 0], "coverage", _coverage_gain, "points"),
        ),
    }
    table = pd.DataFrame.from_dict(claims, orient="index", columns=["test", "verdict", "evidence"])
    return table.rename_axis("claim")


def _accuracy_gain(first: np.ndarray, second: np.ndarray) -> Interval:
    return bootstrap_interval(100 * (first - second))


def _coverage_gain(first: np.ndarray, second: np.ndarray) -> Interval:
    return bootstrap_interval(first - second)


def _peak_delay(first: np.ndarray, second: np.ndarray) -> Interval:
    """Count the epochs by which the first curve peaks after the second. Both are (epoch, text)."""

    def delay(texts: np.ndarray) -> float:
        return float(first[:, texts].sum(axis=1).argmax() - second[:, texts].sum(axis=1).argmax())

    return statistic_interval(delay, first.shape[1])
