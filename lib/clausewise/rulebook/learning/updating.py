"""Retraining a book while changing little: locks, notes and bans are honoured."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from clausewise.data.tokens import token_ids
from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.language import And, Condition, Not, Or, Term, terms_in
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.examples import as_examples
from clausewise.rulebook.learning.fitting import (
    finish,
    in_reading_order,
    name_some,
    warn_of_labels_without_rules,
)
from clausewise.rulebook.learning.rounding import choose_unit, fix, offsets, round_points
from clausewise.rulebook.learning.search import START, Search
from clausewise.rulebook.learning.synonyms import WordSpace, add_neighbours
from clausewise.rulebook.learning.terms import find_terms, is_banned
from clausewise.rulebook.matching import applies
from clausewise.rules.targets import Targets

INCUMBENCY = 1.5  # a new term must be worth this many times the one that it replaces
WORTH_CHANGING = 1  # nats that a change of points must gain; it must also be a whole point
_DECISIVE = 15.0  # log-odds at which a locked rule settles a text, whatever else applies


def update_book(book: Book, texts: Sequence[str], targets: Targets, vectors: Any) -> Book:
    """Return the book retrained on these texts."""
    labels = targets.classes.tolist()
    _check_labels(book, targets)
    examples = as_examples(texts, targets)
    terms = find_terms(token_ids(examples.texts), book.banned)
    search = Search(terms, examples.targets, examples.weights, book.multilabel)

    allowed = [rule for rule in (_without_banned(rule, book.banned) for rule in book.rules) if rule]
    codes = {label: code for code, label in enumerate(labels)}
    applied = applies([rule.when for rule in allowed], examples.texts).tocsc()
    rows = np.split(applied.indices, applied.indptr[1:-1])
    # The texts say nothing about a rule that applies to none of them, or whose label they lack.
    tested = [rule.label in codes and len(own) > 0 for rule, own in zip(allowed, rows, strict=False)]
    untested = [rule for rule, is_tested in zip(allowed, tested, strict=True) if not is_tested]
    old = [rule for rule, is_tested in zip(allowed, tested, strict=True) if is_tested]
    adopted = search.new_rules(
        [rule.when for rule in old],
        [own for own, is_tested in zip(rows, tested, strict=False) if is_tested],
        [codes[rule.label] for rule in old],
    )
    origins = dict(zip(adopted["condition"].tolist(), old, strict=True))
    unit = _adopt(search, adopted, old)
    n_terms = _budget(book, labels) - sum(len(terms_in(rule.when)) for rule in untested)
    finish(search, n_terms)
    if vectors is not None:
        add_neighbours(search, WordSpace(vectors, book.banned), n_terms)

    unit = unit or choose_unit(search)
    _keep_points(
        search, unit, origins, [book.start.get(x, 0) if x in book.labels else np.nan for x in labels]
    )
    start, kept, added = dict.fromkeys(book.labels, 0) | dict(book.start), {}, []
    for rule, points in zip(search.rules, round_points(search, unit).tolist(), strict=True):
        origin = origins.get(rule["condition"])
        if rule["condition"] == START:
            start[labels[rule["label"]]] = points
        elif origin:
            kept[id(origin)] = origin if origin.locked else replace(origin, points=points)
        else:
            added.append(Rule(labels[rule["label"]], points, search.condition(rule["condition"])))
    kept |= {id(rule): rule for rule in untested}
    newer = replace(
        book,
        rules=_merge([kept[id(rule)] for rule in allowed if id(rule) in kept], added),
        labels=tuple(sorted(start)),
        start=dict(sorted(start.items())),
        # The book may have seen these texts, so they cannot calibrate it. A written book has temperature 1.
        temperature=float(f"{1 / unit:.3g}") if book.temperature == 1 else book.temperature,
        min_lead=book.min_lead
        and dict.fromkeys(sorted(start), max(book.min_lead.values())) | dict(book.min_lead),
    )
    warn_of_labels_without_rules(newer)
    if book.min_lead:
        warnings.warn("The precision was set for the old rules. Call set_precision again.", stacklevel=4)
    return newer


def _check_labels(book: Book, targets: Targets) -> None:
    labels = targets.classes.tolist()
    if targets.multilabel and not book.multilabel:
        raise ValueError(
            "These texts have lists of labels, and the book gives one label to each text. "
            "Add several_labels: true to its file, or fit a new book."
        )
    if type(labels[0]) is not type(book.labels[0]):
        raise ValueError(
            f"These labels, such as {labels[0]!r}, are of another type than the book's, such as "
            f"{book.labels[0]!r}. Convert them to {type(book.labels[0]).__name__}."
        )
    if absent := sorted(set(book.labels) - set(labels)):
        warnings.warn(
            f"No text has the label {name_some(absent)}, whose rules stay as they are. "
            "Give update the old texts as well as the new ones.",
            stacklevel=5,
        )


def _budget(book: Book, labels: Sequence[Any]) -> int:
    """Without `max_terms`, keep the present size, and give each new label an average share."""
    n_labels = len({*book.labels, *labels})
    return book.max_terms or max(round(book.n_terms * n_labels / len(book.labels)), n_labels)


def _without_banned(rule: Rule, banned: Sequence[Term]) -> Rule | None:
    """Take banned terms out of a rule that is not locked. None is a rule that cannot do without them."""
    when = rule.when if rule.locked or not banned else _strip(rule.when, banned)
    if when is None and rule.note:
        warnings.warn(
            f"The rule {str(rule.when)!r} was removed for its banned term, and with it the note "
            f"{rule.note!r}. Lock the rule to keep it.",
            stacklevel=6,
        )
    return None if when is None else replace(rule, when=when)


def _strip(when: Condition, banned: Sequence[Term]) -> Condition | None:
    if isinstance(when, Term):
        return None if is_banned(when, banned) else when
    if isinstance(when, Not):
        operand = _strip(when.operand, banned)
        return operand and Not(operand)
    stripped = [(part, _strip(part, banned)) for part in when.operands]
    if isinstance(when, And) and any(left is None and not isinstance(part, Not) for part, left in stripped):
        return None
    parts = tuple(left for _, left in stripped if left)
    return (Or if isinstance(when, Or) else And)(parts) if len(parts) > 1 else next(iter(parts), None)


def _adopt(search: Search, adopted: kernels.Rules, old: Sequence[Rule]) -> float | None:
    """Start the search from the old rules. Give the log-odds that one of their points stands for."""
    points = np.array([rule.points for rule in old], float)
    adopted["stays"] = [rule.locked or bool(rule.note) for rule in old]
    # An OR may list words that these texts lack, so it is priced as one term.
    adopted["price"][np.array([isinstance(rule.when, Or) for rule in old], bool)] = 1
    adopted["price"] /= INCUMBENCY
    adopted["low"][points < 0], adopted["high"][points < 0] = -np.inf, 0
    search.adopt(adopted)
    search.refit(16)
    rules = search.rules[search.n_labels :]
    ratios = np.divide(rules["weight"], points, out=np.zeros(len(points)), where=points != 0)
    if not old:
        return None
    unit = min(float(np.median(ratios[ratios > 0])), 1.0) if ratios.any() else 0.5
    locked = np.array([rule.locked for rule in old])
    for field in ("weight", "low", "high"):
        rules[field][locked] = points[locked] * unit
    weights = search.weights.copy()
    for rule in rules[locked & (rules["weight"] > _DECISIVE)] if not search.multilabel else []:
        weights[search.rows(rule)] = 0
    search.restart(weights, search.rules)
    search.refit()
    return unit


def _keep_points(search: Search, unit: float, origins: dict[int, Rule], starts: Sequence[float]) -> None:
    """Hold each old rule at its old points, unless other points are clearly better."""
    rules = search.rules
    is_start = rules["condition"] == START
    points = np.array([origins[n].points if n in origins else np.nan for n in rules["condition"].tolist()])
    points[is_start] = np.array(starts)[rules["label"][is_start]]
    weights = (points - offsets(search)) * unit
    if not search.multilabel and (is_start & ~np.isnan(points)).any():
        # Only the differences between starting points matter.
        rules["weight"][is_start] += np.nanmedian((weights - rules["weight"])[is_start])
        rules["l2"][is_start] = 1e-6
    for place in np.flatnonzero(~np.isnan(points) & (rules["low"] < rules["high"])):
        rule, step = rules[place], weights[place] - rules["weight"][place]
        penalty = rule["l2"] * (weights[place] ** 2 - rule["weight"] ** 2) / 2
        if abs(step) < unit or (
            abs(step) < _DECISIVE
            and penalty - kernels.gain(search.state, rule["label"], search.rows(rule), step) < WORTH_CHANGING
        ):
            fix(search, np.array([place]), weights[[place]])
    search.refit()


def _merge(kept: list[Rule], added: list[Rule]) -> tuple[Rule, ...]:
    """Keep the old rules in their order, and put each new one after the last of its label."""
    last = {rule.label: place for place, rule in enumerate(kept)}
    places = [
        *enumerate(kept),
        *((last.get(rule.label, len(kept)), rule) for rule in in_reading_order(added)),
    ]
    return tuple(rule for _, rule in sorted(places, key=lambda pair: pair[0]))
