"""Figures that compare systems."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from clausewise.pages.style import MARKERS, PALETTE


def plot_intervals(tables: dict[str, pd.DataFrame], *, xlabel: str, ax: Axes | None = None) -> Axes:
    """Draw one line for each system, with a point and a bar from each table that has it.

    A table is indexed by system and has the columns accuracy, low and high. Its key is its legend entry.
    """
    names = list(dict.fromkeys(name for table in tables.values() for name in table.index))
    if ax is None:
        _, ax = plt.subplots(figsize=(7.5, 1.2 + (0.16 + 0.08 * len(tables)) * len(names)))
    for number, (label, table) in enumerate(tables.items()):
        offset = 0.2 * (number - (len(tables) - 1) / 2)
        heights = [names.index(name) + offset for name in table.index]
        colour = PALETTE[number % len(PALETTE)]
        ax.hlines(heights, table.low, table.high, color=colour, linewidth=1.2)
        ax.plot(
            table.accuracy, heights, MARKERS[number % len(MARKERS)], color=colour, markersize=5, label=label
        )
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel=xlabel, ylim=(len(names) - 0.5, -0.5))
    if len(tables) > 1:
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(tables))
    return ax


def plot_cost(scores: pd.DataFrame, *, highlight: list[str]) -> Axes:
    """Draw accuracy against the time to fit, from `score_systems`, with the points numbered by rank."""
    _, ax = plt.subplots(figsize=(9, max(4.5, 0.8 + 0.2 * len(scores))))
    seconds = scores["fit seconds"].clip(lower=0.01)
    for rank, (name, row) in enumerate(scores.iterrows(), start=1):
        colour, shape = (PALETTE[1], "s") if name in highlight else (PALETTE[0], "o")
        ax.vlines(seconds[name], row.low, row.high, color=colour, linewidth=1, alpha=0.6)
        label = f"{rank}  {name}" + (" (sees test texts)" if row["sees test texts"] else "")
        ax.plot(seconds[name], row.accuracy, shape, color=colour, markersize=11, label=label)
        ax.text(
            seconds[name], row.accuracy, str(rank), color="white", size=7, ha="center", va="center_baseline"
        )
    ax.set(xscale="log", xlabel="Processor time to fit (seconds, one thread)")
    ax.set(ylabel="Test accuracy (%), with 95% interval")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize=8, markerscale=0.5)
    return ax
