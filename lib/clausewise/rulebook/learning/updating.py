"""Retraining a book while changing little, and nothing that a person decided."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.language import Or, lists_in
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.decisions import (
    answers,
    cancellations,
    decides_by_single_rules,
    default_label,
    overruled,
    unwanted,
    wins_alone,
    without_banned,
)
from clausewise.rulebook.learning.examples import Examples, as_examples
from clausewise.rulebook.learning.fitting import (
    finish,
    in_reading_order,
    name_some,
    new_search,
    warn_of_labels_without_rules,
)
from clausewise.rulebook.learning.precise import PreciseSearch
from clausewise.rulebook.learning.rounding import choose_unit, fix, offsets, round_points
from clausewise.rulebook.learning.search import START, Search
from clausewise.rulebook.learning.synonyms import WordSpace, add_neighbours
from clausewise.rulebook.matching import applies, failing_examples
from clausewise.rules.targets import Targets

INCUMBENCY = 1.5  # a new term must be worth this many times the one that it replaces
WORTH_CHANGING = 1  # nats that a change of points must gain; it must also be a whole point
_DECISIVE = 15.0  # log-odds at which a locked rule settles a text, whatever else applies
_MUTED = 1e-6  # the weight of a text that counts for a rule's precision, and for nothing else
_EXAMPLE_WEIGHT = 25.0  # in texts
_EVIDENCE = 12.0  # nats, which chance gives to about one term in 100,000
_AMPLE_HITS = 8
_SIGN = 8  # the factor by which such a rule must raise the odds of its label
_LEAD = 2.0  # log-odds by which a book of such rules is taken to prefer its answer


def update_book(
    book: Book, texts: Sequence[str], targets: Targets, vectors: Any, add_terms: int | None = None
) -> Book:
    """Return the book retrained on these texts, and warn of all that its owner should know."""
    _check_labels(book, targets)
    labels, examples = targets.classes.tolist(), as_examples(texts, targets)
    budget = _budget(book, labels) if add_terms is None else book.n_terms + add_terms
    allowed = replace(without_banned(book), max_terms=book.max_terms and budget, min_lead=None)
    space = None if vectors is None else WordSpace(vectors, book.banned)
    newer = _retrain(allowed, examples, labels, budget, space)
    if failing_examples(newer):
        insisted = _retrain(
            allowed, as_examples(*_with_examples(book, texts, targets)), labels, budget, space
        )
        newer = min(newer, insisted, key=lambda one: len(failing_examples(one)))
    needless = [default_label(book)] if decides_by_single_rules(book) else []
    wanted = tuple(label for label in newer.labels if label not in needless)
    warn_of_labels_without_rules(
        replace(newer, labels=wanted, max_terms=budget, min_precision=_floor(book, examples))
    )
    for message in _cautions(book, newer, examples, labels):
        warnings.warn(message, stacklevel=4)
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
    if absent := sorted(set(book.labels) - {*labels, book.otherwise}):
        warnings.warn(
            f"No text has the label {name_some(absent)}, whose rules stay as they are. "
            "Give update the old texts as well as the new ones.",
            stacklevel=5,
        )


def _budget(book: Book, labels: Sequence[Any]) -> int:
    """Without `max_terms`, keep the present size, and give each new label an average share."""
    n_labels = len({*book.labels, *labels})
    return book.max_terms or max(round(book.n_terms * n_labels / len(book.labels)), n_labels)


def _with_examples(book: Book, texts: Sequence[str], targets: Targets) -> tuple[list[str], Targets]:
    """Add the book's examples to the training texts, each with the weight of many."""
    wanted = [example.label if book.multilabel else (example.label,) for example in book.examples]
    matrix = np.array([[label in own for label in targets.classes.tolist()] for own in wanted], float)
    weights = _EXAMPLE_WEIGHT * targets.weights.mean() * (matrix.any(axis=1) | book.multilabel)
    return [*texts, *(example.text for example in book.examples)], replace(
        targets,
        matrix=vstack([targets.matrix, csr_array(matrix)], format="csr"),
        weights=np.r_[targets.weights, weights],
    )


def _truth(book: Book, examples: Examples, labels: Sequence[Any]) -> NDArray[np.bool_]:
    """Tell which of a book's labels the texts have, (text, label)."""
    best = examples.targets.argmax(axis=0) == np.arange(len(labels))[:, None]
    by_label = dict(zip(labels, examples.targets > 0.5 if book.multilabel else best, strict=True))
    return np.column_stack([by_label.get(x, np.zeros(len(examples.texts), bool)) for x in book.labels])


def _cautions(book: Book, newer: Book, examples: Examples, labels: Sequence[Any]) -> list[str]:
    found, scores = [], []
    for one in (book, newer):
        applied, truth = applies(one, examples.texts), _truth(one, examples, labels)
        scores.append(np.average((answers(one, applied) == truth).all(axis=1), weights=examples.weights))
    if scores[1] < scores[0] - 0.0005:
        found.append(
            f"The new book is worse than the one that it was given: it gets {scores[1]:.1%} of these texts "
            f"right, against {scores[0]:.1%}. Keep the old one, or give it more room with add_terms."
        )
    wrong, support = overruled(newer, applied, truth).sum(axis=0), applied.sum(axis=0)
    if doubted := sorted(np.flatnonzero(wrong > support / 2 + 1), key=lambda place: -wrong[place]):
        rule, others = newer.rules[doubted[0]], f" So are {len(doubted) - 1:,} more." * (len(doubted) > 1)
        found.append(
            f"The locked rule {str(rule.when)!r:.80} for {rule.label!r} is wrong on {wrong[doubted[0]]:,} of "
            f"its {support[doubted[0]]:,} texts.{others} No update cancels it: unlock or edit it."
        )
    if failing := [example.text for example, _ in failing_examples(newer)]:
        found.append(f"These examples do not get their labels: {name_some(failing)}.")
    if book.min_lead:
        found.append("The precision was set for the old rules, and is removed. Call set_precision again.")
    return found


def _retrain(
    book: Book, examples: Examples, labels: Sequence[Any], budget: int, space: WordSpace | None
) -> Book:
    """Search from the book's rules. If new starting points would outvote a locked rule, the old ones stay."""
    if not decides_by_single_rules(book):
        newer = _search(book, examples, labels, budget, space, keep_start=False)
        if all(wins_alone(newer, rule) for rule in book.rules if rule.locked and wins_alone(book, rule)):
            return newer
    return _search(book, examples, labels, budget, space, keep_start=True)


def _search(
    book: Book,
    examples: Examples,
    labels: Sequence[Any],
    budget: int,
    space: WordSpace | None,
    keep_start: bool,
) -> Book:
    search, places, unit = _open(book, examples, labels, space)
    starts = {label: book.start.get(label, 0) for label in book.labels}
    if keep_start:
        starts = dict.fromkeys(labels, min(starts.values())) | starts
    if decides_by_single_rules(book):
        unit = _model_single_rules(search, book, labels, places)
    elif keep_start and unit:
        own = np.arange(len(labels))
        fix(search, own, (np.array([starts[label] for label in labels]) - offsets(search)[own]) * unit)
    n_terms = budget - book.n_terms + search.n_terms
    finish(search, n_terms)
    if space is not None:
        add_neighbours(search, space, n_terms)

    unit = unit or choose_unit(search)
    origins = {meaning: book.rules[place] for meaning, place in places.items()}
    _keep_points(search, unit, origins, [np.nan if keep_start else starts.get(x, np.nan) for x in labels])
    kept, added = {n: book.rules[n] for n in set(range(len(book.rules))) - set(places.values())}, []
    for rule, points in zip(search.rules, round_points(search, unit).tolist(), strict=True):
        label, origin = labels[rule["label"]], origins.get(rule["meaning"])
        if rule["condition"] == START:
            starts[label] = starts[label] if keep_start else points
            continue
        when = search.condition(rule["condition"])
        if origin is None:
            added.append(Rule(label, points, when))
        else:
            kept[places[rule["meaning"]]] = (
                origin if origin.locked else replace(origin, points=points, when=when)
            )
    rules = _merge([kept[place] for place in sorted(kept)], added)
    used, in_use = (
        {name for x in own for name in lists_in(x.when)} for own in (book.rules, rules + book.rejected)
    )
    return replace(
        book,
        rules=rules,
        lists={name: terms for name, terms in book.lists.items() if name in in_use or name not in used},
        labels=tuple(sorted(starts)),
        start=dict(sorted(starts.items())),
        # The book may have seen these texts, so they cannot calibrate it. A written book has temperature 1.
        temperature=float(f"{1 / unit:.3g}") if book.temperature == 1 else book.temperature,
    )


def _open(
    book: Book, examples: Examples, labels: Sequence[Any], space: WordSpace | None
) -> tuple[Search, dict[int, int], float | None]:
    """Give a search that holds the book's rules, their positions by meaning, and the log-odds of a point."""
    applied, truth = applies(book, examples.texts), _truth(book, examples, labels)
    # Nothing that is learned may change these answers. A text with a new label is the exception.
    settled = (overruled(book, applied, truth).sum(axis=1) > 0) & (truth.any(axis=1) | book.multilabel)
    settled |= (applied @ book.votes.priorities > 0) & (not book.multilabel)
    search = new_search(
        examples,
        labels,
        book.banned,
        _floor(book, examples),
        rejected=[*unwanted(book), *cancellations(book, labels)],
        weights=examples.weights * np.where(settled, _MUTED, 1),
        space=space,
    )
    codes, by_rule = {label: code for code, label in enumerate(labels)}, applied.tocsc()
    rows = np.split(by_rule.indices, by_rule.indptr[1:-1])
    # The texts say nothing about a rule that applies to none of them, or whose label they lack.
    tested = [n for n, x in enumerate(book.rules) if x.label in codes and len(rows[n]) and not x.priority]
    old = [book.rules[place] for place in tested]
    adopted = search.new_rules(
        [x.when for x in old], [rows[n] for n in tested], [codes[x.label] for x in old]
    )
    return search, dict(zip(adopted["meaning"].tolist(), tested, strict=True)), _adopt(search, adopted, old)


def _floor(book: Book, examples: Examples) -> float | None:
    """A rule that decides by itself must be right half of the time or, by class weight, 15 times in 16."""
    if book.min_precision or not decides_by_single_rules(book):
        return book.min_precision
    by_label = (examples.targets @ examples.weights + 1e-9) / (examples.targets.sum(axis=1) + 1e-9)
    return min(0.5, 15 / (15 + float(by_label.max() / by_label.min())))


def _model_single_rules(search: Search, book: Book, labels: Sequence[Any], places: dict[int, int]) -> float:
    """Make the search model a book in which any one rule decides. Give the log-odds of a point.

    Such a book's starting points are level, and one label answers for want of a rule. So in the search that
    label starts ahead, and each other label needs rules, however common it is.
    """
    assert isinstance(search, PreciseSearch)
    rules, default, standards = search.rules, default_label(book), search.standards
    # With few texts, some word is precise by accident, and no other rule would hold it in check.
    beyond_chance = np.minimum(
        _EVIDENCE / -np.log(standards.shares), np.minimum(standards.n_own / 3, _AMPLE_HITS)
    )
    standards.least_hits = np.maximum(standards.least_hits, np.ceil(beyond_chance)).astype(int).tolist()
    odds = _SIGN * standards.shares / (1 - standards.shares)
    standards.floors = np.maximum(standards.floors, np.minimum(odds / (1 + odds), 0.95)).tolist()
    starts = rules["weight"][: len(labels)] * book.multilabel
    if book.multilabel:
        starts = np.minimum(starts, -_LEAD)
    elif default in labels:
        code = labels.index(default)
        starts = np.minimum(rules["weight"][: len(labels)] - rules["weight"][code], -_LEAD)
        starts[code] = 0
        if all(rule.label != default for rule in book.rules):  # its rules could only outvote the others
            standards.floors[code] = 2
    fix(search, np.arange(len(labels)), starts)
    unit = float(_LEAD - starts.min()) / float(np.median([x.points for x in book.rules if x.points > 0]))
    old = {n: book.rules[places[meaning]] for n, meaning in enumerate(rules["meaning"]) if meaning in places}
    locked = [n for n, rule in old.items() if rule.locked]
    fix(search, np.array(locked, np.intp), unit * np.array([old[n].points for n in locked], float))
    search.refit()
    return unit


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
        weights[search.rows(rule)] *= _MUTED
    search.restart(weights, search.rules)
    search.refit()
    return unit


def _keep_points(search: Search, unit: float, origins: dict[int, Rule], starts: Sequence[float]) -> None:
    """Hold each old rule at its old points, unless other points are clearly better."""
    rules = search.rules
    is_start = rules["condition"] == START
    points = np.array([origins[n].points if n in origins else np.nan for n in rules["meaning"].tolist()])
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
