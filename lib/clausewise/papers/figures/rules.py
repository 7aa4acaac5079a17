"""Figures of a classifier's errors, confidence and growth."""

import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.stats import binomtest

from clausewise.pages.style import MARKERS

_MOST_CLASSES = 12
_LABEL_WIDTH = 50  # characters on a line of a label


def plot_confusion(labels: ArrayLike, predicted: ArrayLike) -> pd.DataFrame:
    """Draw and return the counts of (true, predicted).

    With more than 13 classes, the 12 in the most frequent errors are shown, and the rest pooled.
    """
    pairs = pd.DataFrame({"True class": np.asarray(labels), "Predicted class": np.asarray(predicted)})
    true, guess = (pairs[column].astype(str) for column in pairs)
    names = _by_count(true) + sorted(set(guess) - set(true))
    if len(names) > _MOST_CLASSES + 1:
        errors = _by_count(pd.Series(zip(true[true != guess], guess[true != guess], strict=True)))
        confused = [name for pair in errors for name in pair]
        rest = f"({len(names) - _MOST_CLASSES} others)"
        names = [*list(dict.fromkeys(confused + names))[:_MOST_CLASSES], rest]
        true, guess = true.where(true.isin(names), rest), guess.where(guess.isin(names), rest)
    counts = pd.crosstab(true, guess).reindex(index=names, columns=names, fill_value=0)

    # Names are written once, beside the rows. The columns carry the rows' numbers, so long names fit.
    numbers = [str(number) for number in range(1, len(names) + 1)]
    wrapped = [textwrap.fill(name, _LABEL_WIDTH, max_lines=2, placeholder="…") for name in names]
    rows = [f"{name}   {number}" for name, number in zip(wrapped, numbers, strict=True)]
    figure, ax = plt.subplots(figsize=(2.8 + 0.46 * len(names), 1.6 + 0.42 * len(names)))
    shares = 100 * counts.div(counts.sum(axis=1).clip(lower=1), axis=0)
    style = {"cmap": "Blues", "vmin": 0, "vmax": 100, "cbar_kws": {"label": "Share of the true class (%)"}}
    sns.heatmap(shares, annot=counts, fmt="d", xticklabels=numbers, yticklabels=rows, ax=ax, **style)
    ax.set_xlabel("Predicted class, by its number")
    ax.grid(False)
    ax.tick_params(rotation=0)
    widest = max(label.get_window_extent().width for label in ax.get_yticklabels()) / figure.dpi
    figure.set_figwidth(figure.get_figwidth() + widest)
    return counts


def _by_count(values: pd.Series) -> list:
    """List the distinct values, the most frequent first and ties in sorted order."""
    return values.value_counts().sort_index().sort_values(ascending=False, kind="stable").index.tolist()


def plot_reliability(confidence: ArrayLike, correct: ArrayLike) -> pd.DataFrame:
    """Draw and return accuracy against confidence, in up to ten bins of about equal size, in percent."""
    rows = pd.DataFrame({"confidence": np.asarray(confidence), "correct": np.asarray(correct)})
    bins = (rows.confidence.rank(method="min") - 1) * np.clip(len(rows) // 30, 1, 10) // len(rows)
    summaries = []
    for _, part in rows.groupby(bins):
        low, high = binomtest(int(part.correct.sum()), len(part)).proportion_ci()
        summaries.append(
            (100 * part.confidence.mean(), 100 * part.correct.mean(), 100 * low, 100 * high, len(part))
        )
    table = pd.DataFrame(summaries, columns=["confidence", "accuracy", "low", "high", "texts"])
    _, ax = plt.subplots(figsize=(4.8, 4.2))
    least = min(table.confidence.min(), table.low.min())
    ax.plot([least, 100], [least, 100], ":", color="grey", label="perfect calibration")
    bars = [table.accuracy - table.low, table.high - table.accuracy]
    ax.errorbar(table.confidence, table.accuracy, bars, marker="o", label="the model, with 95% intervals")
    ax.set(xlabel="Probability given to the predicted class (%)", ylabel="Accuracy (%)")
    ax.legend()
    return table


def plot_growth(
    table: pd.DataFrame, x: str, by: str, *, xlabel: str, ylabel: str, ax: Axes | None = None
) -> Axes:
    """Draw `accuracy` against x on a log scale, with bars from `low` to `high`, for each value of `by`."""
    if ax is None:
        _, ax = plt.subplots()
    groups = table.groupby(by, sort=False)
    step = max(table[x].max() / table[x].min(), 1.1) ** 0.015  # shifts each line, so that its bars show
    for number, (name, part) in enumerate(groups):
        places = part[x] * step ** (number - (len(groups) - 1) / 2)
        marker = MARKERS[number % len(MARKERS)]
        (line,) = ax.plot(places, part.accuracy, marker=marker, markersize=5, label=str(name))
        ax.vlines(places, part.low, part.high, color=line.get_color(), linewidth=1, alpha=0.6)
    ax.set(xscale="log", xlabel=xlabel, ylabel=ylabel)
    ax.set_xticks(table[x].unique())
    ax.minorticks_off()
    ax.legend()
    return ax
