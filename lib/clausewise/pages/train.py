"""The page that `clausewise train` writes. It is one file, and its only script is the exported book."""

import base64
import hashlib
import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from clausewise._utils.files import replacing
from clausewise._utils.templates import render
from clausewise.evaluation.scores import NO_LABEL
from clausewise.evaluation.split import Split
from clausewise.pages.style import PALETTE
from clausewise.rulebook.estimator import RuleBook

_LONGEST_TEXT = 300  # characters shown; the tables beside the page hold whole texts


def write_rulebook_page(
    path: Path,
    split: Split,
    book: RuleBook,
    findings: Sequence[str],
    size_figure: Figure,
    tables: Mapping[str, pd.DataFrame],
) -> None:
    """Write the page from notebook 06's tables, under the names that it saves them by."""
    script = book.export("javascript") + render("pages/rulebook.js")
    picture = io.BytesIO()
    size_figure.savefig(picture, format="png", dpi=200)
    page = render(
        "pages/rulebook.html",
        {"percent": _percent, "brief": _brief},
        split=split,
        book=book.book_,
        findings=findings,
        no_label=NO_LABEL,
        tables={name: table.reset_index().to_dict("records") for name, table in tables.items()},
        picture=_base64(picture.getvalue()),
        script=script,
        script_digest=_base64(hashlib.sha256(script.encode()).digest()),
    )
    with replacing(path) as scratch:
        scratch.write_bytes(page.encode())


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _percent(share: float, decimals: int = 1) -> str:
    return "–" if math.isnan(share) else f"{share:.{decimals}%}"


def _brief(value: Any) -> str:
    """Show a text, a label or a list of labels."""
    text = (", ".join(map(str, value)) or NO_LABEL) if isinstance(value, list) else str(value)
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"


def plot_size_curve(curve: pd.DataFrame, n_terms: int, measure: str = "Validation accuracy") -> Figure:
    """Draw a book's `size_curve_`, and mark the size that it has."""
    figure, axes = plt.subplots(figsize=(5.6, 3))
    axes.plot(curve.terms, curve.accuracy, marker="o", markersize=4)
    axes.axvline(max(n_terms, 1), color=PALETTE[1], linestyle="--", label=f"This book: {n_terms:,} terms")
    axes.set(xscale="log", xlabel="Terms in the book", ylabel=measure)
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    return figure
