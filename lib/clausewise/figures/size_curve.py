"""A rule book's accuracy against its size."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from clausewise.figures.style import PALETTE


def plot_size_curve(curve: pd.DataFrame, n_terms: int, measure: str = "Validation accuracy") -> Figure:
    """Draw a book's `size_curve_`, and mark the size that it has."""
    figure, axes = plt.subplots(figsize=(5.6, 3))
    axes.plot(curve.terms, curve.accuracy, marker="o", markersize=4)
    axes.axvline(max(n_terms, 1), color=PALETTE[1], linestyle="--", label=f"This book: {n_terms:,} terms")
    axes.set(xscale="log", xlabel="Terms in the book", ylabel=measure)
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    return figure
