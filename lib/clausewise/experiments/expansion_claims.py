"""The claims of Yadav et al. (2021), each put to a stated test on one corpus."""

import numpy as np
import pandas as pd

from clausewise.experiments.statistics import bootstrap_interval, mean_interval

_UNTESTABLE = "not testable here"
Finding = tuple[str, str]  # the verdict and the evidence


def judge_expansion(results: pd.DataFrame, curves: pd.DataFrame) -> pd.DataFrame:
    """Give each claim a verdict and its evidence, from `run_rule_trials` with the tags setting and seed.

    Settings are named "k=3" or "φ=0.5". The best is chosen on validation texts and judged on test texts.
    """
    results = results[results.setting.str.match(r"k=\d+$|φ=[\d.]+$")]
    test = results.pivot(index="seed", columns="setting", values="test")
    ks = sorted((name for name in test if name[0] == "k"), key=_value)
    phis = [name for name in test if name[0] == "φ"]

    def best(names: list[str]) -> str | None:
        if len(names) > 1 and "validation" in results:
            return results.groupby("setting").validation.mean()[names].idxmax()
        return names[0] if len(names) == 1 else None

    def ahead(first: str | None, second: str | None) -> Finding:
        """Seeds can agree closely on a lead that other test texts would undo, so allow for both."""
        by_text = {
            name: 100 * np.mean([correct["test"] for correct in fits], axis=0)
            for name, fits in results.groupby("setting").correct
        }
        return _above(test, first, second, "points", pd.DataFrame(by_text))

    coverage = results.pivot(index="seed", columns="setting", values="texts_per_clause")
    peaks = curves.loc[curves.groupby(["setting", "seed"]).test.idxmax()]
    peaks = peaks.pivot(index="seed", columns="setting", values="epoch")
    expanded, most = [name for name in test if name != "k=0"], ks[-1] if ks else None
    low, high = [name for name in phis if _value(name) <= 0.7], [name for name in phis if _value(name) > 0.7]
    findings = {
        "Expansion raises accuracy": ahead(best(expanded), "k=0"),
        "Too many neighbours hurt (claimed of R8 and R52)": ahead(
            best([name for name in ks[:-1] if name != "k=0"]), most
        ),
        "A threshold from 0.5 to 0.7 beats a higher one": ahead(best(low), best(high)),
        "k=10 peaks in an earlier epoch than k=5 (claimed of TREC)": _above(peaks, "k=5", "k=10", "epochs"),
        "An expanded clause covers more texts": _above(coverage, most, "k=0", "texts in 100"),
    }
    return pd.DataFrame(list(findings.values()), pd.Index(findings, name="claim"), ["verdict", "evidence"])


def _value(setting: str) -> float:
    return float(setting[2:])


def _above(
    table: pd.DataFrame, first: str | None, second: str | None, unit: str, by_text: pd.DataFrame | None = None
) -> Finding:
    if first not in table or second not in table or first == second:
        return _UNTESTABLE, "the sweep lacks the settings, or validation texts to choose among them"
    mean, low, high = mean_interval(table[first] - table[second])
    evidence = f"{first} less {second}: {mean:+.1f} {unit}"
    if len(table) < 2:
        return "undecided", f"{evidence}, from one seed"
    if by_text is not None:
        _, least, most = bootstrap_interval(by_text[first] - by_text[second])
        low, high = min(low, least), max(high, most)
    return (
        "held" if low > 0 else "failed" if high < 0 else "undecided",
        f"{evidence} ({low:+.1f} to {high:+.1f})",
    )
