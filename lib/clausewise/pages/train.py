"""The page that `clausewise train` writes. It is one file, and its only script is the exported book."""

import base64
import hashlib
import io
import os
import shlex
import subprocess
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from clausewise._utils.files import replacing
from clausewise._utils.templates import NO_LABEL, render
from clausewise.evaluation.split import Split
from clausewise.pages import DESTINATION
from clausewise.pages.style import PALETTE
from clausewise.rulebook.estimator import RuleBook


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
    records = {name: table.reset_index().to_dict("records") for name, table in tables.items()}
    for row in records["rule_scores"]:  # its index is the rule's place in the book
        row["number"] = row["index"] + 1
    uncovered = defaultdict(list)
    for row in records.get("uncovered", []):
        uncovered[str(row["label"])].append(row)
    page = render(
        "pages/rulebook.html",
        split=split,
        book=book.book_,
        findings=findings,
        no_label=NO_LABEL,
        tables=records,
        uncovered=sorted(uncovered.values(), key=len, reverse=True),
        commands=_next_commands(Path(path).parent, split),
        picture=_base64(picture.getvalue()),
        script=script,
        script_digest=_base64(hashlib.sha256(script.encode()).digest()),
    )
    with replacing(path) as scratch:
        scratch.write_bytes(page.encode())


def _next_commands(written: Path, split: Split) -> dict[str, str]:
    """Return commands that run as they stand, from the working folder."""
    folder = Path(os.environ.get(DESTINATION, written))
    rules, held_out = folder / "rules.yaml", folder / "held_out.csv"
    # An older copy of the notebook saves no original, but its workbook holds the same book.
    original = folder / (
        "rules.original.yaml" if (written / "rules.original.yaml").exists() else "rules.xlsx"
    )
    table: list[str | Path] = [split.path or held_out]
    for name, value in split.options.items():
        if name == "header" and value is not True:
            table.append("--no-header" if value is False else f"--header-row={value}")
        elif name != "header" and value is not None:
            table.append(f"--{name.replace('_', '-')}={value}")
    commands: dict[str, list[str | Path]] = {
        "edit": [rules, *table],
        "evaluate": [rules, held_out, "--against", original, "--output", folder / "evaluation"],
        "export": [rules, "--to", "postgresql", "--output", folder / "rules.sql"],
        "predict": [folder / "model.clausewise", *table, "--output", folder / "labelled.csv"],
    }
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return {name: join(["clausewise", name, *map(_argument, words)]) for name, words in commands.items()}


def _argument(word: str | Path) -> str:
    if isinstance(word, str):
        return word
    shown = str(word.relative_to(Path.cwd()) if word.is_relative_to(Path.cwd()) else word)
    return f"./{shown}" if shown.startswith("-") else shown


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def plot_size_curve(curve: pd.DataFrame, n_terms: int, measure: str = "Validation accuracy") -> Figure:
    """Draw a book's `size_curve_`, and mark the size that it has."""
    figure, axes = plt.subplots(figsize=(5.6, 3))
    axes.plot(curve.terms, curve.accuracy, marker="o", markersize=4)
    axes.axvline(max(n_terms, 1), color=PALETTE[1], linestyle="--", label=f"This book: {n_terms:,} terms")
    axes.set(xscale="log", xlabel="Terms in the book", ylabel=measure)
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)
    return figure
