"""`clausewise evaluate`: score a saved model on a labelled table, alone or against another."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.statistics import paired_test, share
from clausewise.adapters.loading import load_model
from clausewise.data.labels import all_labels, is_multilabel, quoted
from clausewise.data.tables import read_examples
from clausewise.evaluation.scores import is_right, micro_f1, score_classes
from clausewise.evaluation.split import as_classes
from clausewise.rulebook.changes import compare_books
from clausewise.rulebook.estimator import RuleBook


class _Scored:
    """A model's answers on the table."""

    def __init__(self, path: Path, rows: pd.DataFrame, table: str) -> None:
        self.name, self.model = str(path), load_model(path)
        self.labels = as_classes(rows.label, self.model)
        found, classes = all_labels(self.labels).unique().tolist(), self.model.classes_.tolist()
        self.unknown = [label for label in found if label not in classes]
        if len(self.unknown) == len(found):
            raise ValueError(
                f"No label of {table} ({quoted(found, 4)}) is a class of {path.name} ({quoted(classes, 4)}). "
                "Choose another --label-column or, for several labels in a cell, give --label-separator."
            )
        self.predicted = list(self.model.predict(rows.text))
        self.right = is_right(self.labels, self.predicted)

    def summary(self, texts: pd.Series) -> list[str]:
        accuracy, low, high = share(self.right)
        size = f" ({self.model.n_terms_:,} terms)" if isinstance(self.model, RuleBook) else ""
        lines = [f"{self.name}{size}: accuracy {accuracy:.1%}, 95% interval {low:.1%} to {high:.1%}"]
        if is_multilabel(self.labels) or self.model.multilabel_:
            f1 = micro_f1(self.labels, self.predicted)
            lines.append(f"  A text counts as right if all its labels are. Micro-F1: {f1:.1%}")
        if self.model.min_lead_ is not None:
            sure = ~self.model.is_unsure(texts)
            precision = f", with a precision of {self.right[sure].mean():.1%}" if sure.any() else ""
            lines.append(f"  At its saved threshold it answers {sure.mean():.1%} of the texts{precision}")
        if self.unknown:
            lines.append(f"  It lacks the labels {quoted(self.unknown)}, so their texts count as wrong")
        return lines


def evaluate(model_file: Path, table: Path, against: Path | None, n_shown: int, **options: Any) -> str:
    """Return the report as plain text. `options` are those of `read_examples`."""
    examples = read_examples(table, **options)
    rows = examples.rows
    new = _Scored(model_file, rows, examples.name)
    lines = [*examples.notes, f"Labelled texts in {examples.name}: {len(rows):,}", *new.summary(rows.text)]
    if against is None:
        lines += ["", *_class_lines(new)]
    else:
        old = _Scored(against, rows, examples.name)
        lines += [*old.summary(rows.text), _paired(new, old), *_rule_lines(new, old, n_shown)]
        lines += [*_flip_lines(new, old, rows, n_shown), *_flip_lines(old, new, rows, n_shown)]
        lines += ["", *_class_lines(new, old)]
    return "\n".join(map(_printable, lines))


def _class_lines(scored: _Scored, other: _Scored | None = None) -> list[str]:
    table = score_classes(scored.labels, scored.predicted)
    if other:
        scores = score_classes(other.labels, other.predicted)
        table["other f1"] = table.label.map(str).map(
            dict(zip(map(str, scores.label), scores.f1, strict=True))
        )
    columns = table.columns.drop(["label", "texts"])
    lines = ["".join(f"{name:>10}" for name in [*columns, "texts"]) + "  label (worst first)"]
    for label, n_texts, shares in zip(table.label, table.texts, table[columns].to_numpy(), strict=True):
        cells = ["-" if np.isnan(share) else f"{share:.1%}" for share in shares]
        lines.append("".join(f"{cell:>10}" for cell in [*cells, f"{n_texts:,}"]) + f"  {label}")
    return lines


def _paired(new: _Scored, old: _Scored) -> str:
    gain, p = 100 * (new.right.mean() - old.right.mean()), paired_test(new.right, old.right)
    reading = "significant" if p < 0.05 else "not significant"
    return f"Difference: {gain:+.1f} points, {reading} (McNemar's paired test, p = {p:.2g})"


def _rule_lines(new: _Scored, old: _Scored, n_shown: int) -> list[str]:
    if not (isinstance(new.model, RuleBook) and isinstance(old.model, RuleBook)):
        return []
    changes, lines = compare_books(old.model.book_, new.model.book_), []
    for change in changes.itertuples():
        points = " -> ".join(f"{x:+}" for x in (change.old_points, change.new_points) if not pd.isna(x))
        lines.append(f"  {change.change:<8} {change.label}: {change.rule} ({points})")
    return ["", f"Rules that differ from {old.name}: {len(changes):,}", *_first(lines, n_shown)]


def _flip_lines(winner: _Scored, loser: _Scored, rows: pd.DataFrame, n_shown: int) -> list[str]:
    flipped = np.flatnonzero(winner.right & ~loser.right)
    lines = [
        f"  row {rows.row[i]}, {rows.label[i]} (not {loser.predicted[i]}): {rows.text[i]:.200}"
        for i in flipped
    ]
    return ["", f"Right only in {winner.name}: {len(flipped):,}", *_first(lines, n_shown)]


def _first(lines: list[str], n_shown: int) -> list[str]:
    more = len(lines) - n_shown
    return [*lines[:n_shown], f"  and {more:,} more (--show {len(lines)} lists all)"] if more > 0 else lines


def _printable(line: str) -> str:
    """Keep a user's line breaks and terminal control codes from acting."""
    return line.translate(dict.fromkeys([*range(32), *range(127, 160)], " "))
