"""What the workbench answers with, where a table is not enough. Each shows itself in a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, assert_never

import numpy as np
import pandas as pd
from markupsafe import Markup

from clausewise._utils.markup import as_html
from clausewise._utils.templates import render
from clausewise.data.labels import quoted
from clausewise.data.tokens import token_spans
from clausewise.evaluation.sample import Rows, as_list
from clausewise.rulebook.language import And, Condition, Except, ListRef, Near, Not, Or, Term
from clausewise.rulebook.matching import TokenIndex
from clausewise.workbench.versions import Version

_N_SHOWN = 5
_LONGEST = 320  # characters of a text that are shown
_LEAD = 100  # of them, before the first match


class Trial:
    """What one rule would do to the book.

    Attributes
    ----------
    label, when, points
        The rule. Unless they were given, a new rule's points are those that fit the labelled texts best.
    support : int
        The number of texts that it applies to.
    precision : float
        The share of those that have its label. NaN if none of them is labelled.
    matches, fixed, broken, changed : DataFrame
        The texts that it applies to, makes right, makes wrong, and gives any other answer. Each has the
        user's index, and `text`, `label`, and the book's answer `before` and `after`.
    """

    def __init__(self, before: Version, after: Version, number: int) -> None:
        self._before, self._after, self._rule = before, after, after.rule(number)
        self._rows = {"matches": after.columns[after.place(number)], **after.differences(before)}
        self.label, self.when, self.points = self._rule.label, str(self._rule.when), self._rule.points
        self.support = len(self._rows["matches"])
        self.precision = after.sample.precision(self.label, self._rows["matches"])

    def _table(self, rows: Rows) -> pd.DataFrame:
        return self._after.table(rows, before=self._before.answers(rows), after=self._after.answers(rows))

    matches = cached_property(lambda self: self._table(self._rows["matches"]))
    fixed = cached_property(lambda self: self._table(self._rows["fixed"]))
    broken = cached_property(lambda self: self._table(self._rows["broken"]))
    changed = cached_property(lambda self: self._table(self._rows["changed"]))

    def _verdict(self) -> str:
        sizes = {name: len(rows) for name, rows in self._rows.items()}
        found = f"It applies to {self.support:,} of {len(self._after.keys):,} texts"
        if np.isnan(self.precision):
            return f"{found}, and would change the answer for {sizes['changed']:,}."
        effect = f"It would fix {sizes['fixed']:,} and break {sizes['broken']:,}."
        return f"{found}, with a precision of {self.precision:.0%}. {effect}"

    def __repr__(self) -> str:
        return f"{self.points:+} to {self.label} when {self.when}\n{self._verdict()}"

    def _repr_html_(self) -> str:
        sections = []
        for name in [name for name in ("fixed", "broken") if len(self._rows[name])] or ["matches"]:
            table = self._table(self._rows[name][:_N_SHOWN])
            table["text"] = marked(table.text.tolist(), [self._rule.when])
            sections.append((name, len(self._rows[name]), table))
        return as_page("trial.html", trial=self, verdict=self._verdict(), sections=sections)


@dataclass(frozen=True)
class AsideScore:
    """The accuracy on the texts that were kept aside.

    Attributes
    ----------
    accuracy, low, high : float
        Of the current book, with its 95% interval.
    original, p : float
        The accuracy of the original book, and McNemar's test of the difference.
    texts, seen, asked : int
        The number of texts, how many of them the original is known to have been fitted on, and how often this
        workbench has scored them, this time included.
    """

    accuracy: float
    low: float
    high: float
    original: float
    p: float
    texts: int
    seen: int
    asked: int

    def __repr__(self) -> str:
        asked = "once" if self.asked == 1 else f"{self.asked} times, and each look makes them a weaker test"
        return (
            f"On the {self.texts:,} texts kept aside, the book gets {self.accuracy:.1%} right "
            f"(95% interval {self.low:.1%} to {self.high:.1%}).\nThe original gets {self.original:.1%}. "
            f"The difference is {'' if self.p < 0.05 else 'not '}significant.\nThey have been scored {asked}."
            + f" The book was fitted on {self.seen:,} of them, which flatters it."
            * bool(self.seen)
        )


def summary(original: Version, now: Version, n_aside: int) -> str:
    """Say in a few lines how a book stands."""
    book, sizes = now.book, {name: len(rows) for name, rows in now.differences(original).items()}
    accepted, covered = sum(rule.locked for rule in book.rules), now.covered.mean()
    lines = [
        f"Workbench: {len(book.rules):,} rules ({accepted:,} accepted), {book.n_terms:,} terms, "
        f"{len(book.labels):,} labels.",
        f"A rule applies to {covered:.1%} of {len(now.keys):,} texts.",
    ]
    if now.has_labels:
        lines[1] += f" Another {n_aside:,} are kept aside."
        lines.append(
            f"Accuracy: {original.accuracy:.1%} at first, {now.accuracy:.1%} now. "
            f"Texts fixed: {sizes['fixed']:,}. Broken: {sizes['broken']:,}."
        )
        if unknown := [label for label in now.sample.rows_of if label not in book.labels]:
            lines.append(f"The book lacks the labels {quoted(unknown, 4)}, so their texts count as wrong.")
    elif sizes["changed"]:
        lines.append(f"Texts whose answer has changed: {sizes['changed']:,}.")
    return "\n".join([*lines, book.approval]).strip()


def marked(texts: list[str], conditions: Sequence[Condition]) -> list[list[str]]:
    """Cut each text into pieces, of which every second is something that the conditions ask for."""
    spans = [token_spans(text) for text in texts]
    index, flat = TokenIndex([[token for token, *_ in own] for own in spans]), list(chain(*spans))
    matches: list[list[tuple[int, int]]] = [[] for _ in texts]
    wanted = tuple(part for condition in conditions for part in _wanted(condition))
    for run in index.spans(Or(wanted)) if wanted and flat else []:
        matches[index.rows[run.start]].append((flat[run.start][1], flat[run.stop - 1][2]))
    return list(map(_cut, texts, matches))


def _wanted(condition: Condition) -> list[Condition]:
    match condition:
        case Term() | ListRef() | Near() | Except():
            return [condition]
        case And(operands) | Or(operands):
            return [part for operand in operands for part in _wanted(operand)]
        case Not():
            return []
        case _:
            assert_never(condition)


def _cut(text: str, matches: list[tuple[int, int]]) -> list[str]:
    """Of a long text, keep the part with the first match."""
    start = max(min(matches[0][0] - _LEAD, len(text) - _LONGEST), 0) if matches else 0
    stop, cuts = start + _LONGEST, [start]
    for first, last in matches:
        if len(cuts) > 1 and first <= cuts[-1]:
            cuts[-1] = max(cuts[-1], min(last, stop))
        elif first < stop:
            cuts += [first, min(last, stop)]
    pieces = [text[first:last] for first, last in zip(cuts, [*cuts[1:], stop], strict=True)]
    pieces[0] = "…" * (start > 0) + pieces[0]
    pieces[-1] += "…" * (stop < len(text))
    return pieces


def in_words(label: Any) -> str:
    """Write a label, or a list of them."""
    return ", ".join(map(str, as_list(label))) or "(none)"


def as_page(template: str, **values: Any) -> str:
    """Fill one of the workbench's templates. Its filter `words` keeps JupyterLab from reading a formula."""
    return render(f"workbench/{template}", {"words": lambda text: Markup(as_html(in_words(text)))}, **values)
