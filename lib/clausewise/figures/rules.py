"""Figures of a classifier's errors, confidence and growth."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.stats import binomtest

_MOST_CLASSES = 10


def plot_confusion(labels: ArrayLike, predicted: ArrayLike) -> pd.DataFrame:
    """Draw and return the counts of (true, predicted). Past the ten largest classes, the rest are pooled."""
    pairs = pd.DataFrame({"True class": np.asarray(labels), "Predicted class": np.asarray(predicted)}).astype(
        str
    )
    names = list(
        pairs.iloc[:, 0].value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    )
    names += sorted(set(pairs.iloc[:, 1]) - set(names))
    if len(names) > _MOST_CLASSES + 1:
        rest = f"({len(names) - _MOST_CLASSES} others)"
        names = [*names[:_MOST_CLASSES], rest]
        pairs = pairs.where(pairs.isin(names), rest)
    counts = pd.crosstab(pairs.iloc[:, 0], pairs.iloc[:, 1]).reindex(index=names, columns=names, fill_value=0)
    _, ax = plt.subplots(figsize=(3.6 + 0.42 * len(names), 2 + 0.4 * len(names)))
    shares = 100 * counts.div(counts.sum(axis=1).clip(lower=1), axis=0)
    bar = {"label": "Share of the true class (%)"}
    sns.heatmap(shares, annot=counts, fmt="d", cmap="Blues", vmin=0, vmax=100, cbar_kws=bar, ax=ax)
    ax.grid(False)
    ax.tick_params(axis="y", rotation=0)
    return counts


def plot_reliability(confidence: ArrayLike, correct: ArrayLike) -> pd.DataFrame:
    """Draw and return accuracy against confidence, in up to ten bins of about equal size, in percent."""
    rows = pd.DataFrame({"confidence": np.asarray(confidence), "correct": np.asarray(correct)})
    bins = (rows.confidence.rank(method="min") - 1) * np.clip(len(rows) // 30, 1, 10) // len(rows)
    table = pd.DataFrame(
        [
            (
                part.confidence.mean(),
                part.correct.mean(),
                *binomtest(int(part.correct.sum()), len(part)).proportion_ci(),
            )
            for _, part in rows.groupby(bins)
        ],
        columns=["confidence", "accuracy", "low", "high"],
    )
    table = (100 * table).assign(texts=rows.groupby(bins).size().to_numpy())
    _, ax = plt.subplots(figsize=(4.8, 4.2))
    least = min(table.confidence.min(), table.low.min())
    ax.plot([least, 100], [least, 100], ":", color="grey", label="perfect calibration")
    bars = [table.accuracy - table.low, table.high - table.accuracy]
    ax.errorbar(table.confidence, table.accuracy, bars, marker="o", label="the model, with 95% intervals")
    ax.set(xlabel="Probability given to the predicted class (%)", ylabel="Accuracy (%)")
    ax.legend()
    return table


def plot_growth(table: pd.DataFrame, x: str, by: str, *, xlabel: str, ylabel: str) -> Axes:
    """Draw `accuracy` against x on a log scale, shaded from `low` to `high`, for each value of `by`."""
    _, ax = plt.subplots()
    for (name, part), marker in zip(table.groupby(by, sort=False), "osD^v" * len(table), strict=False):
        (line,) = ax.plot(part[x], part.accuracy, marker=marker, label=str(name))
        ax.fill_between(part[x], part.low, part.high, color=line.get_color(), alpha=0.15, linewidth=0)
    ax.set(xscale="log", xlabel=xlabel, ylabel=ylabel)
    ax.set_xticks(table[x].unique())
    ax.minorticks_off()
    ax.legend()
    return ax
