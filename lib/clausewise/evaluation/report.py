"""What `evaluate` found, and its forms: text, a notebook's display, a page and JSON."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from clausewise._utils.outputs import write_folder
from clausewise._utils.statistics import Interval
from clausewise._utils.templates import brief, percent, render
from clausewise.data.labels import quoted
from clausewise.rulebook.book import Book

FILES = ("index.html", "evaluation.json")
_TABLES = ("classes", "rules", "problems", "examples", "differences", "changed")
_CONTROL_CODES = dict.fromkeys(
    [*range(32), *range(127, 160)], " "
)  # a user's text must not act on a terminal


@dataclass(frozen=True, eq=False)
class Scored:
    """One model on the table.

    Attributes
    ----------
    name, sha256 : str
        The model's file and its checksum. A model in memory has no checksum.
    book : Book or None
    scores : dict
        Shares, each with its 95% interval: `accuracy` and `macro_f1`, and those that apply of `micro_f1`,
        `answered` (the texts on which it is not unsure), `precision` (the accuracy on those) and
        `unseen_accuracy` (without the texts that it was fitted on).
    n_uncovered, n_fitted_on : int or None
        The texts to which no rule applies, and those that it was fitted on. None if that cannot be known.
    unknown_labels : list
        The table's labels that the model lacks.
    answers : DataFrame
        For each text: its `label` as the model spells it, the `predicted` one, `right` and `unsure`.
    """

    name: str
    sha256: str | None
    book: Book | None
    scores: dict[str, Interval]
    n_uncovered: int | None
    n_fitted_on: int | None
    unknown_labels: list[Any]
    has_threshold: bool
    answers: pd.DataFrame

    def sentences(self) -> list[str]:
        """Give the accuracy, and then all that qualifies it."""
        scores, size = self.scores, f" ({self.book.n_terms:,} terms)" if self.book else ""
        found = [f"{self.name}{size}: accuracy {_with_interval(scores['accuracy'])}"]
        if self.n_fitted_on:
            rest = scores.get("unseen_accuracy")
            others = f"On the others: {_with_interval(rest)}" if rest else "Score it on other texts"
            found.append(f"That flatters it: it was fitted on {self.n_fitted_on:,} of these texts. {others}")
        if "micro_f1" in scores:
            found.append(
                f"A text counts as right if all its labels are. Micro-F1: {scores['micro_f1'][0]:.1%}"
            )
        if "answered" in scores:
            uncovered = f"No rule applies to {self.n_uncovered:,} of the texts. " if self.n_uncovered else ""
            answers = "At its saved threshold it answers" if self.has_threshold else "It is sure of"
            right = f", with a precision of {scores['precision'][0]:.1%}" if "precision" in scores else ""
            found.append(f"{uncovered}{answers} {scores['answered'][0]:.1%} of the texts{right}")
        if self.unknown_labels:
            found.append(f"It lacks the labels {quoted(self.unknown_labels)}, so their texts count as wrong")
        return found

    def to_dict(self) -> dict[str, Any]:
        names = ("name", "sha256", "n_uncovered", "n_fitted_on", "unknown_labels")
        values = {name: getattr(self, name) for name in names}
        for name, bounds in self.scores.items():
            values[name] = dict(
                zip(("value", "low", "high"), [x if x == x else None for x in bounds], strict=True)
            )
        if book := self.book:
            signed = book.approved
            approved = signed and signed._asdict() | {"matches": signed.fingerprint == book.fingerprint}
            values |= {"fingerprint": book.fingerprint, "n_terms": book.n_terms, "approved": approved}
        return values


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """A model's scores on a table. Printed, or last in a cell, it shows itself.

    Attributes
    ----------
    model, against : Scored
        `against` and `p`, from McNemar's test between the two, are None without a second model.
    data : dict
        The table's `name`, `sha256`, `n_texts` and `notes`.
    classes : DataFrame
        Each label's precision, recall and F1, worst first.
    rules, problems, examples : DataFrame or None
        For a rule book: each rule by its `number`, with its evidence; what is wrong with the rules; and
        whether each of the book's examples `passed`.
    differences, changed : DataFrame or None
        With `against`: what differs between two books, and each text whose answer does.
    """

    model: Scored
    data: dict[str, Any]
    classes: pd.DataFrame
    rules: pd.DataFrame | None = None
    problems: pd.DataFrame | None = None
    examples: pd.DataFrame | None = None
    against: Scored | None = None
    p: float | None = None
    differences: pd.DataFrame | None = None
    changed: pd.DataFrame | None = None
    fail_under: float | None = None
    date: str = field(default_factory=lambda: datetime.now().astimezone().isoformat(timespec="seconds"))
    version: str = field(default_factory=lambda: version("clausewise"))

    @property
    def failures(self) -> list[str]:
        """Why the command ends with status 1: an accuracy below `fail_under`, or a failed example."""
        found, right = [], self.model.answers.right
        if self.fail_under is not None and right.mean() < self.fail_under:
            found.append(
                f"the accuracy is below {self.fail_under:g} ({right.sum():,} of {len(right):,} right)"
            )
        if self.examples is not None and (n_failed := (~self.examples.passed).sum()):
            found.append(f"{n_failed:,} of the book's {len(self.examples):,} examples failed")
        return found

    def comparison(self) -> str:
        """Say whether the model is more accurate than the other, if there is one."""
        if self.against is None or self.p is None:
            return ""
        gain = 100 * (self.model.scores["accuracy"][0] - self.against.scores["accuracy"][0])
        reading = "significant" if self.p < 0.05 else "not significant"
        p = "p < 0.001" if self.p < 0.001 else f"p = {self.p:.2g}"
        return f"Difference: {gain:+.1f} points, {reading} (McNemar's paired test, {p})"

    def problem_counts(self) -> str:
        """Count the book's problems by kind, gravest first."""
        counts = Counter(() if self.problems is None else self.problems.kind)
        return "; ".join(f"{kind}: {count:,}" for kind, count in counts.items())

    def text(self, n_shown: int = 20) -> str:
        """Return the report with `n_shown` lines in each list. The verdict is last, so it stays on screen."""
        lines = [*self.data["notes"], *self._class_lines()]
        for title, items in self._lists():
            more = [f"and {len(items) - n_shown:,} more (--show {len(items)} lists all)"]
            shown = items[:n_shown] + (more if len(items) > n_shown else [])
            lines += ["", f"{title}: {len(items):,}", *(f"  {item}" for item in shown)]
        lines += ["", f"Labelled texts in {self.data['name']}: {self.data['n_texts']:,}"]
        if book := self.model.book:
            lines.append(f"Fingerprint {book.fingerprint}. {book.approval or 'Not approved.'}")
        for scored in filter(None, [self.model, self.against]):
            first, *rest = scored.sentences()
            lines += [first, *(f"  {sentence}" for sentence in rest)]
        lines += filter(None, [self.comparison()])
        return "\n".join(line.translate(_CONTROL_CODES) for line in lines)

    def _class_lines(self) -> list[str]:
        table = self.classes.filter(["precision", "recall", "f1", "other_f1"])
        lines = ["".join(f"{name:>10}" for name in [*table, "texts"]) + "  label (worst first)"]
        for label, n_texts, shares in zip(
            self.classes.label, self.classes.texts, table.to_numpy(), strict=True
        ):
            cells = [*(percent(share).replace("–", "-") for share in shares), f"{n_texts:,}"]
            lines.append("".join(f"{cell:>10}" for cell in cells) + f"  {label}")
        return lines

    def _lists(self) -> Iterable[tuple[str, list[str]]]:
        if self.problems is not None and len(self.problems) and not self.against:
            lines = [f"rule {x.rule}, {x.kind}: {x.message}" for x in self.problems.itertuples()]
            yield f"Problems ({self.problem_counts()})", lines
        if self.against and self.differences is not None:
            lines = list(map(_difference, self.differences.itertuples()))
            yield f"Rules and settings that differ from {self.against.name}", lines
        for title, rows in self.changed_by_kind():
            lines = [
                f"{x.file}, row {x.row}, {brief(x.label)} ({brief(x.before)}{' unsure' * x.was_unsure} -> "
                f"{brief(x.after)}{' unsure' * x.is_unsure}): {x.text:.200}"
                for x in rows.itertuples()
            ]
            yield title, lines
        if self.examples is not None and not self.examples.passed.all():
            failed = self.examples[~self.examples.passed].itertuples()
            yield (
                "Failed examples",
                [f"{brief(x.label)} (not {brief(x.predicted)}): {x.text:.200}" for x in failed],
            )

    def changed_by_kind(self) -> list[tuple[str, pd.DataFrame]]:
        """Return the changed texts under their headings."""
        if self.against is None or self.changed is None:
            return []
        titles = {
            "fixed": f"Right only in {self.model.name}",
            "broken": f"Right only in {self.against.name}",
            "still wrong": "From one wrong answer to another",
            "now unsure": "The same answer, now unsure",
            "now sure": "The same answer, no longer unsure",
        }
        groups = {kind: self.changed[self.changed.change == kind] for kind in titles}
        return [(titles[k], rows) for k, rows in groups.items() if len(rows) or k in ("fixed", "broken")]

    def to_dict(self) -> dict[str, Any]:
        """Return plain values, as in evaluation.json."""
        values = {name: getattr(self, name) for name in ("version", "date", "data", "fail_under", "failures")}
        values |= {"passed": not self.failures, "model": self.model.to_dict()}
        values |= {"against": self.against and self.against.to_dict(), "p": self.p}
        for name in _TABLES:
            table = getattr(self, name)
            values[name] = None if table is None else json.loads(table.to_json(orient="records"))
        return values

    def json(self) -> str:
        """Return the content of evaluation.json."""
        return json.dumps(self.to_dict(), indent=1, ensure_ascii=False) + "\n"

    def html(self) -> str:
        """Return the page: one file that needs no network, runs no script, and hides nothing in print."""
        return render("pages/evaluation.html", report=self, data=self.to_dict())

    def save(self, folder: str | os.PathLike[str], inputs: Iterable[Path] = ()) -> Path:
        """Write index.html and evaluation.json, unless that would replace someone's work. Return the page."""
        folder = Path(folder).expanduser()
        write_folder(folder, "evaluate", dict(zip(FILES, [self.html(), self.json()], strict=True)), inputs)
        return folder / FILES[0]

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        html = render("pages/evaluation_summary.html", report=self, data=self.to_dict())
        return html.replace("$", "<span>$</span>")  # JupyterLab would read a formula between two


def _difference(change: Any) -> str:
    label = "" if change.label == "" else f"{change.label}: "
    return f"{change.change:<8} {label}{change.rule} ({' -> '.join(filter(None, [change.old, change.new]))})"


def _with_interval(bounds: Interval) -> str:
    return "{:.1%}, 95% interval {:.1%} to {:.1%}".format(*bounds)
