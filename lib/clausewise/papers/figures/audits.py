"""Tables and figures that compare audits."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from clausewise.auditing.report import AuditReport
from clausewise.auditing.summary import summarise
from clausewise.auditing.tables import in_percent
from clausewise.pages.style import PALETTE

_MEASURES = {"accuracy": "Accuracy (%)", "percy": "PERCY (%)", "last_wins": "Last part wins (% of conflicts)"}


def audit_table(reports: Mapping[str, AuditReport], *, formatted: bool = False) -> pd.DataFrame:
    """Return a row for each report, as in `AuditReport.summary`, or `formatted` in percent for reading."""
    rows = [summarise(report.sentences) for report in reports.values()]
    table = pd.DataFrame(rows, index=pd.Index(list(reports), name="system"))
    return in_percent(table) if formatted else table


def plot_audits(
    reports: Mapping[str, AuditReport], *, published: pd.DataFrame | None = None, file: Path | None = None
) -> None:
    """Draw accuracy, PERCY and the swap test with their intervals, a row for each report.

    `published` has the columns accuracy and percy, in percent, under the names of some of the reports.
    The figure is also saved as `file`, if that is given.
    """
    table = audit_table(reports)
    figure, axes = plt.subplots(1, 3, sharey=True, figsize=(10, 1.3 + 0.29 * len(table)))
    places, is_control = np.arange(len(table)), table.index.str.startswith("control:")
    for panel, (measure, title) in zip(axes, _MEASURES.items(), strict=True):
        value, low, high = (100 * table[measure + end].to_numpy() for end in ("", "_low", "_high"))
        reach = np.abs([value - low, high - value])
        for rows, label, shape, colour in (
            (~is_control, "measured", "o", 0),
            (is_control, "control", "s", 7),
        ):
            if rows.any():
                style = {"fmt": shape, "color": PALETTE[colour], "label": f"{label}, with 95% interval"}
                panel.errorbar(value[rows], places[rows], xerr=reach[:, rows], clip_on=False, **style)
        if published is not None and len(published) and measure in published:
            theirs = published[measure].reindex(table.index)
            panel.plot(theirs, places, "x", color=PALETTE[1], label="published by Gupta et al.", zorder=3)
        panel.set_xlabel(title)
    axes[0].set_yticks(places, table.index)
    axes[0].set_ylim(len(table) - 0.5, -0.5)
    axes[1].set_xlim(left=0)
    axes[2].set_xlim(0, 100)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    if file:
        figure.savefig(file)
    plt.show()


def compare_weights(estimated: AuditReport, exact: AuditReport) -> pd.Series:
    """Say how near one audit's word weights are to another's, for one model on the same sentences."""
    ours, theirs = estimated.sentences, exact.sentences
    if list(ours.text) != list(theirs.text):
        raise ValueError("The two audits must be of the same sentences, in the same order.")
    pairs = [(np.array(a), np.array(b)) for a, b in zip(ours.weights, theirs.weights, strict=True)]
    pairs = [(a, b) for a, b in pairs if a.std() and b.std()]
    correlations = pd.Series([np.corrcoef(a, b)[0, 1] for a, b in pairs], dtype=float)
    same_top = pd.Series([np.isclose(abs(b[abs(a).argmax()]), abs(b).max()) for a, b in pairs], dtype=float)
    return pd.Series(
        {
            "median correlation": correlations.median(),
            "worst tenth is below": correlations.quantile(0.1),
            "same heaviest word (%)": 100 * same_top.mean(),
            "same pass or fail, when correct (%)": 100 * (ours.passes == theirs.passes)[ours.correct].mean(),
        }
    )
