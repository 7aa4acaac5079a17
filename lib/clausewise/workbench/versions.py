"""A book as measured on some texts. The next version is scored only on the texts that its changes touch."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress
from statistics import median_low
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array
from scipy.special import log_expit

from clausewise.evaluation.sample import Rows, Sample
from clausewise.rulebook.book import MAX_POINTS, Book, Rule
from clausewise.rulebook.language import Condition
from clausewise.rulebook.matching import points

_MAX_CELLS = 200_000_000
_BATCH = 50_000  # texts
_FEW = 10  # rules, beyond which it is quicker to match them together
_ENOUGH = 300  # texts, from which to choose a rule's points
_LEAST_SPREAD = 2.0  # in log-odds, of the prior on a new rule's points


Measured = tuple[Rule, Rows]  # a rule, and the texts that it applies to


@dataclass(frozen=True, eq=False)
class Version:
    """A book on some texts. Versions share whatever does not differ between them.

    Attributes
    ----------
    names : Index
        The user's index of the texts.
    numbers, columns : list
        Each rule's lasting number, and the texts that it applies to.
    totals : dict
        For each label, the points that its rules give to each text.
    counts : ndarray of shape (2, n_texts)
        How many rules apply to each text, and how many of those have a priority.
    keys : ndarray of shape (n_texts,)
        Each text's answer, as `Sample` holds it.
    """

    sample: Sample
    names: pd.Index
    book: Book
    numbers: list[int]
    columns: list[Rows]
    totals: dict[Any, NDArray[np.int64]]
    counts: NDArray[np.int32]
    keys: NDArray[np.int64]

    @classmethod
    def first(cls, book: Book, sample: Sample, names: pd.Index) -> "Version":
        """Measure a whole book, and number its rules from 1."""
        if len(names) * len(book.labels) > _MAX_CELLS:
            raise ValueError(f"Texts times labels may be {_MAX_CELLS:,} at most. Use a sample of the texts.")
        counts, keys = np.zeros((2, len(names)), np.int32), np.zeros(len(names), np.int64)
        empty = cls(sample, names, Book((), ()), [], [], {}, counts, keys)
        return empty.moved(book, list(range(1, len(book.rules) + 1)))

    @property
    def right(self) -> NDArray[np.bool_]:
        return self.keys == self.sample.truth

    @property
    def covered(self) -> NDArray[np.bool_]:
        return self.counts[0] > 0

    @property
    def has_labels(self) -> bool:
        return bool(self.sample.labelled.any())

    @property
    def accuracy(self) -> float:
        return float(self.right[self.sample.labelled].mean()) if self.has_labels else np.nan

    def on(self, rows: Rows) -> csr_array:
        """Give some rows of the (text, rule) matrix."""
        cells, edges = np.concatenate([rows[:0], *self.columns]), np.cumsum([0, *map(len, self.columns)])
        whole = csc_array((np.ones(len(cells), bool), cells, edges), (len(self.keys), len(self.columns)))
        return whole[rows].tocsr()

    def _added(self, rows: Rows, book: Book) -> NDArray[np.int64]:
        """Add up a book's starting points and those of all this version's rules that apply, (text, label)."""
        sums = np.zeros((len(book.labels), len(rows)), np.int64)
        for own, label in zip(sums, book.labels, strict=True):
            if label in self.totals:
                own[:] = self.totals[label][rows]
        return sums.T + np.array([book.start.get(label, 0) for label in book.labels], np.int64)

    def sums(self, rows: Rows) -> NDArray[np.int64]:
        """Give points with the answers of `matching.points`, from the totals and not the slower matrix."""
        book, sums = self.book, self._added(rows, self.book)
        if book.otherwise is not None:
            unanswered = (sums <= 0).all(axis=1) if book.multilabel else ~self.covered[rows]
            sums[unanswered] = [label == book.otherwise for label in book.labels]
        if (urgent := self.counts[1, rows] > 0).any():
            sums[urgent] = points(book, self.on(rows[urgent]))
        return sums

    def answers(self, rows: Rows) -> list[Any]:
        """Give the book's labels for some texts."""
        if self.book.multilabel:
            return [list(compress(self.book.labels, own)) for own in self.sums(rows) > 0]
        labels = {self.sample.key_of[label]: label for label in self.book.labels}
        return [labels[key] for key in self.keys[rows].tolist()]

    def matches(self, when: Condition) -> Rows:
        """Give the texts on which a condition holds."""
        return np.flatnonzero(self.sample.holds(when))

    def place(self, number: Any) -> int:
        """Find a rule by its number."""
        if isinstance(number, bool) or not isinstance(number, int | np.integer) or number not in self.numbers:
            raise ValueError(f"The book has no rule {number!r:.40}. Use a number from the index of rules().")
        return self.numbers.index(int(number))

    def rule(self, number: Any) -> Rule:
        return self.book.rules[self.place(number)]

    def moved(self, book: Book, numbers: list[int]) -> "Version":
        """Measure any other book, whose rules have these numbers."""
        old = dict(zip(self.numbers, zip(self.book.rules, self.columns, strict=True), strict=True))
        columns, fresh = [], {}
        for number, rule in zip(numbers, book.rules, strict=True):
            if number in old and (rule is old[number][0] or effect(rule) == effect(old[number][0])):
                columns.append(old.pop(number)[1])
            else:
                fresh[len(columns)] = rule
                columns.append(np.empty(0, int))
        if len(fresh) > _FEW:
            found = self.sample.index.applies([rule.when for rule in fresh.values()]).tocsc()
            matches = np.split(found.indices, found.indptr[1:-1])
        else:
            matches = [self.matches(rule.when) for rule in fresh.values()]
        for place, rows in zip(fresh, matches, strict=True):
            columns[place] = rows
        return self._scored(
            book, numbers, columns, [*old.values()], [*zip(fresh.values(), matches, strict=True)]
        )

    def with_rule(self, number: int, rule: Rule | None, **changes: Any) -> "Version":
        """Put a rule in place of the one with this number, or after the last of its label. None removes.

        `changes` are to the rest of the book.
        """
        rules, numbers, columns = list(self.book.rules), self.numbers.copy(), self.columns.copy()
        if number in numbers:
            at = slice(place := numbers.index(number), place + 1)
        else:
            own = [place for place, old in enumerate(rules, 1) if rule and old.label == rule.label]
            at = slice(end := max(own, default=len(rules)), end)
        removed = [*zip(rules[at], columns[at], strict=True)]
        added = [(rule, self.matches(rule.when))] if rule else []
        rules[at], numbers[at], columns[at] = ([rule], [number], [added[0][1]]) if rule else ([], [], [])
        book = replace(with_labels(self.book, [rule.label] if rule else []), rules=tuple(rules), **changes)
        return self._scored(book, numbers, columns, removed, added)

    def _scored(
        self,
        book: Book,
        numbers: list[int],
        columns: list[Rows],
        removed: list[Measured],
        added: list[Measured],
    ) -> "Version":
        counts, keys, zeros = self.counts.copy(), self.keys.copy(), np.zeros(len(self.keys), np.int64)
        totals = {
            label: self.totals.get(label, zeros).copy()
            for label in {rule.label for rule, _ in removed + added}
        }
        touched = np.full(len(keys), _frame(book) != _frame(self.book))
        for sign, measured in ((-1, removed), (1, added)):
            for rule, rows in measured:
                totals[rule.label][rows] += sign * rule.points
                counts[: 1 + (rule.priority > 0), rows] += sign
                touched[rows] = True
        after = Version(self.sample, self.names, book, numbers, columns, self.totals | totals, counts, keys)
        for rows in np.array_split(np.flatnonzero(touched), 1 + touched.sum() // _BATCH):
            keys[rows] = self.sample.keys(book, after.sums(rows))
        return after

    def best_points(self, label: Any, rows: Rows) -> int:
        """Give the points for a new rule that make its texts' labels likeliest, with all others fixed."""
        book, rows = with_labels(self.book, [label]), rows[self.sample.labelled[rows]]
        usual = median_low(
            [rule.points for rule in book.rules[:: 1 + len(book.rules) // 100] if rule.points > 0] or [1]
        )
        if not len(rows):
            return usual
        rows = rows[:: 1 + len(rows) // _ENOUGH]
        sums, code = self._added(rows, book) / book.temperature, book.labels.index(label)
        if book.multilabel or len(book.labels) == 1:
            margins = sums[:, code] - 0.5 / book.temperature
        else:
            others = np.delete(sums, code, axis=1)
            best = others.max(axis=1)
            margins = sums[:, code] - best - np.log(np.exp(others - best[:, None]).sum(axis=1))
        spread = max(_LEAST_SPREAD, usual / book.temperature, -np.median(margins))
        tried = np.unique(np.geomspace(1, np.clip(4 * spread * book.temperature, 1, MAX_POINTS), 48).round())
        steps, signs = tried / book.temperature, np.where(self.sample.has(label, rows), 1, -1)
        fits = log_expit(signs * (margins + steps[:, None])).sum(axis=1) - (steps / spread) ** 2 / 2
        return int(tried[fits.argmax()])

    def differences(self, before: "Version") -> dict[str, Rows]:
        """Give the texts that are `fixed`, `broken`, and `changed` in any way, since another version."""
        rows = np.flatnonzero(self.keys != before.keys)
        fixed, broken = (rows[each.keys[rows] == self.sample.truth[rows]] for each in (self, before))
        return {"fixed": fixed, "broken": broken, "changed": rows}

    def table(self, rows: Rows, **columns: Any) -> pd.DataFrame:
        """Show some texts and their labels, under the user's index."""
        cells = {"text": [self.sample.texts[row] for row in rows.tolist()]}
        if self.has_labels:
            cells["label"] = [self.sample.labels[row] for row in rows.tolist()]
        return pd.DataFrame(cells | columns, self.names[rows], dtype=object)


def with_labels(book: Book, labels: Iterable[Any]) -> Book:
    """Give a book the labels that it lacks. As in `update`, a new one needs the largest lead that is set.

    It starts level with the lowest label, or below if it would win the tie, so it takes no uncovered text.
    """
    if not (new := [label for label in labels if label not in book.labels]):
        return book
    start = {label: book.start.get(label, 0) for label in book.labels}
    lowest, tied = min(start.values()), book.otherwise is None and len(set(start.values())) == 1
    start |= {label: 0 if book.multilabel else lowest - (tied and label < book.labels[0]) for label in new}
    leads = book.min_lead and dict.fromkeys(new, max(book.min_lead.values())) | dict(book.min_lead)
    return replace(book, labels=tuple(sorted(start)), start=dict(sorted(start.items())), min_lead=leads)


def effect(rule: Rule) -> tuple[Any, ...]:
    """Give all of a rule that can change an answer."""
    return rule.label, rule.points, rule.priority, rule.when


def _frame(book: Book) -> tuple[Any, ...]:
    """Give what bears on every text."""
    return book.labels, book.start, book.otherwise, book.multilabel
