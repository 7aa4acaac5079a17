"""Help for someone who edits a book: the best next rules, better points, and rules for the gaps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.language import Condition, Term
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.decisions import unwanted
from clausewise.rulebook.learning.examples import as_examples
from clausewise.rulebook.learning.fitting import in_reading_order, new_search
from clausewise.rulebook.learning.precise import PreciseSearch
from clausewise.rulebook.learning.rounding import choose_unit, offsets, round_points
from clausewise.rulebook.learning.search import START, Search
from clausewise.rules.calibration import fit_temperature
from clausewise.rules.targets import Targets

_FLOOR = 0.5  # for a book without `min_precision`
_MANY_RULES = 20  # fewer do not show what kind of book it is
_SETTLED = 3.0  # log-odds
_LARGEST_UNIT = 4.0  # in log-odds, of one point


class Suggestion(NamedTuple):
    """A new rule, or a new wording for the book's rule at the position `replaces`. `gain` is in nats."""

    replaces: int | None
    label: Any
    when: Condition
    points: int
    gain: float


class Adviser:
    """Studies some labelled texts once, and then advises on any number of books.

    Each method takes the book's (text, rule) matrix `applied`, in the order of `texts`. What it proposes
    has no banned term and no rejected rule, and meets the book's `min_precision`, or else 0.5. A book that
    adds up weak terms, most of them less precise than that, is offered more of those.
    """

    def __init__(self, texts: Sequence[str], targets: Targets) -> None:
        self._examples, self._labels = as_examples(texts, targets), targets.classes.tolist()
        self._searches: dict[tuple[float | None, tuple[Term, ...]], Search] = {}

    def suggest(self, book: Book, applied: csr_array, n_wanted: int) -> list[Suggestion]:
        """List the changes that would gain most for their wording, each by itself, best first."""
        search, unit, places = self._open(book, applied)
        if not isinstance(search, PreciseSearch):
            return [self._weighed(search, rule, unit) for rule in search.offers(n_wanted)[0]]
        found: dict[tuple[int, int], Suggestion] = {}
        for draft, result in search.best_moves(n_wanted):
            place = None if draft.place is None else places[draft.place - search.n_labels]
            points = max(round(result.weight / unit), 1) if place is None else book.rules[place].points
            when, key = (
                search.parts.condition(result.shape),
                (draft.label, search.parts.matches(result.shape)),
            )
            found.setdefault(key, Suggestion(place, self._labels[draft.label], when, points, result.gain))
            if len(found) >= n_wanted:
                break
        return list(found.values())[:n_wanted]

    def _weighed(self, search: Search, rule: np.void, unit: float) -> Suggestion:
        weight, gain = kernels.best_weight(search.state, rule["label"], search.rows(rule), rule["l2"])
        when = search.condition(rule["condition"])
        return Suggestion(None, self._labels[rule["label"]], when, max(round(weight / unit), 1), gain)

    def refit(self, book: Book, applied: csr_array) -> Book:
        """Return the book with the best whole points for its start and for the rules that are not locked."""
        search, unit, places = self._open(book, applied)
        if book.otherwise is not None and not book.multilabel:  # no points bear on an uncovered text
            search.state.weights[np.diff(applied.indptr)[self._examples.rows] == 0] = 0
        is_free = np.r_[
            np.ones(search.n_labels, bool), [not book.rules[place].locked for place in places]
        ].astype(bool)
        signs = np.sign(search.rules["weight"]) * (search.rules["condition"] != START)
        search.rules["low"][is_free] = np.where(signs > 0, 0, -np.inf)[is_free]
        search.rules["high"][is_free] = np.where(signs < 0, 0, np.inf)[is_free]
        search.refit(16)
        if book.temperature == 1 and is_free.all() and len(places) == len(book.rules):
            unit = min(unit, abs(choose_unit(search)))  # a written book's few points would be too coarse
        points = round_points(search, unit).tolist()
        new = dict(zip(places, points[search.n_labels :], strict=True))
        return replace(
            book,
            rules=tuple(
                replace(rule, points=new.get(place, rule.points)) for place, rule in enumerate(book.rules)
            ),
            start=dict(book.start)
            | {x: n for x, n in zip(self._labels, points, strict=False) if x in book.labels},
            temperature=float(f"{1 / unit:.3g}"),
        )

    def grow(self, book: Book, applied: csr_array, n_terms: int) -> Book:
        """Return the book with new rules of at most `n_terms` in all. Its own stay as they are.

        None is for the label of `otherwise`, which is no subject: its rules would name whatever is common.
        """
        search, unit, _ = self._open(book, applied)
        search.rules["stays"] = True
        (search.finish if isinstance(search, PreciseSearch) else search.step)(search.n_terms + n_terms)
        added = [
            Rule(self._labels[rule["label"]], points, search.condition(rule["condition"]))
            for rule, points in zip(search.rules, round_points(search, unit).tolist(), strict=True)
            if not rule["stays"] and self._labels[rule["label"]] != book.otherwise
        ]
        labels = tuple(sorted({*book.labels, *(rule.label for rule in added)}))
        start = dict.fromkeys(labels, 0) | dict(book.start) if book.start else book.start
        return replace(book, rules=book.rules + in_reading_order(added), labels=labels, start=start)

    def _open(self, book: Book, applied: csr_array) -> tuple[Search, float, list[int]]:
        """Give a search that holds the book at its points, the log-odds of a point, and its rules' positions.

        A rule that the texts say nothing about is left out, and so is one with a priority, and its texts.
        """
        examples, codes = self._examples, {label: code for code, label in enumerate(self._labels)}
        by_rule = applied[examples.rows].tocsc()
        rows = np.split(by_rule.indices, by_rule.indptr[1:-1])
        places = [n for n, x in enumerate(book.rules) if x.label in codes and len(rows[n]) and not x.priority]
        old = [book.rules[place] for place in places]
        precisions = [examples.targets[codes[book.rules[n].label], rows[n]].mean() for n in places]
        adds_up = len(old) >= _MANY_RULES and np.median(precisions) < _FLOOR
        key = book.min_precision or (None if adds_up else _FLOOR), book.banned
        if key not in self._searches:
            self._searches = {key: new_search(examples, self._labels, book.banned, key[0])}
        search = self._searches[key]
        search.clear()
        for label, when in unwanted(book):
            if label in codes:
                search.refuse(codes[label], when)
        rules = search.new_rules(
            [x.when for x in old], [rows[n] for n in places], [codes[x.label] for x in old]
        )
        rules["stays"] = [rule.locked for rule in old]
        search.adopt(rules)
        points = np.array([*(book.start.get(label, 0) for label in self._labels), *(x.points for x in old)])
        search.rules["weight"] = points - offsets(search)
        unit = 1 / book.temperature
        if book.temperature == 1 and old:  # which a written book has
            fitted = fit_temperature(
                search.scores().T, examples.targets.T, examples.weights, multilabel=examples.multilabel
            )
            unit = float(
                np.clip(
                    1 / fitted.temperature, 1 / _LARGEST_UNIT / np.abs(points).max(initial=1), _LARGEST_UNIT
                )
            )
        for field in ("low", "high", "weight"):
            search.rules[field] = (points - offsets(search)) * unit
        search.reset()
        if book.otherwise in codes:  # the texts that it gets right need no rule
            code, uncovered = codes[book.otherwise], np.diff(applied.indptr)[examples.rows] == 0
            settled = np.flatnonzero(uncovered & (examples.targets[code] > 0.5)).astype(np.uint32)
            kernels.shift(search.state, code, settled, _SETTLED + np.log(search.n_labels))
        weights = examples.weights.copy()
        for place in (n for n, rule in enumerate(book.rules) if rule.priority and not examples.multilabel):
            weights[rows[place]] = 0
        search.state = search.state._replace(weights=weights)
        return search, unit, places
