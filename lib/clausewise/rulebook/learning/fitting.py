"""Learning a new book: grow it beside held-out texts, finish it on all the texts, and round it."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clausewise._utils.progress import progress
from clausewise.data.tokens import token_ids
from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.language import And, Condition, Not, Term
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.examples import N_FOLDS, Examples, as_examples
from clausewise.rulebook.learning.kernels import Rules
from clausewise.rulebook.learning.lists import with_named_lists
from clausewise.rulebook.learning.precise import PreciseSearch
from clausewise.rulebook.learning.rounding import choose_unit, round_points
from clausewise.rulebook.learning.search import START, Search
from clausewise.rulebook.learning.synonyms import WordSpace, add_neighbours, join_forms
from clausewise.rulebook.learning.terms import NO_WORD, find_terms
from clausewise.rulebook.learning.validation import MIN_TEXTS, HeldOut, calibrate, choose_size, size_curve
from clausewise.rules.targets import Targets

LARGEST_CHOICE = 2_500  # terms, or 30 for each label if that is more
_GROWTH = 1.6
_SURPLUSES = np.geomspace(0.3, 0.05, 8)  # the exchanges at the final size grow ever smaller
_HEADROOM = 1.1
_WANTED_TEXTS = 2_000  # held-out texts, over all the folds that choose a size
_MAX_TERMS = 3  # in a narrowed rule, or a new precise one
_MAX_OVERLAP = 0.2  # of the texts that a narrowing drops, the share that an earlier one may have dropped


def learn_book(
    texts: Sequence[str],
    targets: Targets,
    max_terms: int | None,
    banned: Sequence[Term],
    vectors: Any,
    min_precision: float | None = None,
) -> tuple[Book, pd.DataFrame]:
    """Return a book, and its held-out accuracy at each size on the way."""
    examples, labels = as_examples(texts, targets), tuple(targets.classes.tolist())
    space = None if vectors is None else WordSpace(vectors, banned)
    weights = examples.weights * (examples.folds != 0)
    search = new_search(examples, labels, banned, min_precision, weights=weights, space=space)
    sizes = _sizes(len(labels), max_terms or max(LARGEST_CHOICE, 30 * len(labels)))
    # Calibration needs fewer held-out texts than choosing a size does.
    wanted = _WANTED_TEXTS // 10 if max_terms else _WANTED_TEXTS
    folds = range(min(int(np.ceil(wanted * N_FOLDS / len(examples.texts))), N_FOLDS))
    paths = [list(_grow(search, examples, fold, sizes)) for fold in folds]
    steps = [_pooled(paths, step) for step in range(max(map(len, paths)))]

    size = max_terms or sizes[-1]
    if not max_terms and len(steps[0].rows) >= MIN_TEXTS:
        # The last fit has more texts than a fold's did, and so has use for more terms.
        size = min(max(_round_up(choose_size(steps, examples) * _HEADROOM), len(labels)), size)
    nearest = int(np.argmin([abs(step.n_terms - size) for step in steps]))

    search.restart(examples.weights, paths[0][min(nearest, len(paths[0]) - 1)][1])
    finish(search, size)
    if space is not None:
        add_neighbours(search, space, max_terms or 2 * size)
    unit = choose_unit(search)
    points = round_points(search, unit)
    is_start = search.rules["condition"] == START
    start = points[is_start] - (0 if examples.multilabel else points[is_start].max())
    rules = [
        Rule(labels[rule["label"]], int(worth), search.condition(rule["condition"]))
        for rule, worth in zip(search.rules[~is_start], points[~is_start], strict=True)
    ]
    book = Book(
        rules=in_reading_order(rules),
        labels=labels,
        start=dict(zip(labels, start.tolist(), strict=True)),
        banned=tuple(banned),
        temperature=float(f"{calibrate(steps[nearest], examples) / unit:.3g}"),
        multilabel=examples.multilabel,
        max_terms=max_terms,
        min_precision=min_precision,
    )
    book = with_named_lists(book, search.terms.commonest) if min_precision else book
    warn_of_labels_without_rules(book)
    return book, size_curve(steps, examples)


def new_search(
    examples: Examples,
    labels: Sequence[Any],
    banned: Sequence[Term],
    min_precision: float | None,
    *,
    rejected: Iterable[tuple[Any, Condition]] = (),
    forbidden: Iterable[tuple[Term, Any]] = (),
    weights: NDArray[np.float64] | None = None,
    space: WordSpace | None = None,
) -> Search:
    """Prepare the search for a plain or a precise book. It gives no label a rule that is refused here."""
    tokens, weights = token_ids(examples.texts), examples.weights if weights is None else weights
    terms = find_terms(tokens, banned, short=min_precision is not None)
    search: Search
    if min_precision is None:
        search = Search(terms, examples.targets, weights, examples.multilabel)
    else:
        vectors = None if space is None else space.of(terms.spellings)
        search = PreciseSearch(terms, tokens, examples, weights, labels, min_precision, vectors)
    for label, when in (*rejected, *((label, term) for term, label in forbidden)):
        if label in labels:
            search.refuse(labels.index(label), when)
    return search


def _sizes(n_labels: int, largest: int) -> list[int]:
    smallest = min(max(n_labels, 8), largest)
    n_sizes = 1 + int(np.ceil(np.log(largest / smallest) / np.log(_GROWTH)))
    return np.geomspace(smallest, largest, n_sizes).round().astype(int).tolist()


def _round_up(size: float) -> int:
    """Round up to two significant digits."""
    step = 10 ** max(len(str(int(size))) - 2, 0)
    return int(np.ceil(size / step) * step)


def _grow(search: Search, examples: Examples, fold: int, sizes: list[int]) -> Iterator[tuple[HeldOut, Rules]]:
    """Grow a book without one fold, until it has the last size or no term is worth adding."""
    rows = np.flatnonzero(examples.folds == fold)
    search.restart(examples.weights * (examples.folds != fold))
    for size in progress(sizes, "Growing the book", delay=2):
        before = search.n_terms
        search.step(size)
        yield HeldOut(search.n_terms, rows, search.scores()[:, rows]), search.rules.copy()
        if search.n_terms < 0.8 * size and search.n_terms <= 1.1 * before:
            break


def _pooled(paths: list[list[tuple[HeldOut, Rules]]], step: int) -> HeldOut:
    """Join the folds at one size. A fold that stopped growing gives its last book."""
    parts = [path[min(step, len(path) - 1)][0] for path in paths]
    return HeldOut(
        round(np.mean([part.n_terms for part in parts])),
        np.concatenate([part.rows for part in parts]),
        np.hstack([part.scores for part in parts]),
    )


def finish(search: Search, n_terms: int) -> None:
    """Exchange rules for better ones at the final size, and give every label a rule."""
    if isinstance(search, PreciseSearch):
        search.finish(n_terms)
        return
    for round_, surplus in enumerate(progress(_SURPLUSES, "Refining the book", delay=2)):
        if round_ % 2:
            narrow(search)
        search.step(n_terms, surplus)
    if search.cover():
        search.refit()
        search.prune(n_terms)
    join_forms(search)


def in_reading_order(rules: Sequence[Rule]) -> tuple[Rule, ...]:
    """Sort rules by label, with the strongest first."""
    return tuple(sorted(rules, key=lambda rule: (rule.label, -rule.points, str(rule.when))))


def name_some(labels: Sequence[Any]) -> str:
    """List labels in a message."""
    return ", ".join(map(repr, labels[:100])) + (f" and {len(labels) - 100:,} more" if labels[100:] else "")


def warn_of_labels_without_rules(book: Book) -> None:
    """Name the labels that no rule speaks for."""
    if bare := sorted(set(book.labels) - {rule.label for rule in book.rules} - {book.otherwise}):
        spare = (book.max_terms or np.inf) - book.n_terms
        if book.min_precision and spare < _MAX_TERMS:
            remedy = "The book is full. Raise max_terms, and if that does not help, lower min_precision."
        elif not book.min_precision and (spare <= 0 or (book.max_terms or np.inf) < len(book.labels)):
            remedy = f"Raise max_terms to at least {book.n_terms + len(bare):,} to give each label a rule."
        elif book.min_precision:
            remedy = (
                "No wording is precise enough in several of their texts. Label more, or lower min_precision."
            )
        else:
            remedy = "Their texts have no word that may be used."
        warnings.warn(f"No rule speaks for {name_some(bare)}. {remedy}", stacklevel=5)


def narrow(search: Search) -> None:
    """Add a word to a rule with AND or AND NOT, where that gains more than the weakest rules do."""
    rules, terms = search.rules, search.terms
    places = np.flatnonzero(~rules["stays"] & ~rules["adopted"] & (rules["size"] < _MAX_TERMS))
    n_words = int((terms.words[:, 1] == NO_WORD).sum())
    by_text = kernels.unsigned(terms.texts[:n_words].tocsc())
    words, merits = kernels.narrowings(
        search.state, search.pool, rules[places], *by_text, terms.prices[:n_words] ** 2
    )
    best = merits.max(axis=1)
    dropped = np.zeros(search.targets.shape, bool)
    changed, conditions, rows, prices = [], [], [], []
    for at in np.argsort(-best, kind="stable")[: (best > search.least_merit).sum()]:
        rule, negated = rules[places[at]], bool(merits[at].argmax())
        word, own = words[at, int(negated)], search.rows(rule)
        keeps = terms.texts[[word]].toarray()[0, own] != negated
        if dropped[rule["label"], own[~keeps]].mean() > _MAX_OVERLAP:
            continue
        when = search.condition(rule["condition"])
        parts = when.operands if isinstance(when, And) else (when,)
        when = And((*parts, Not(terms[word]) if negated else terms[word]))
        if search.refuses(rule["label"], when):
            continue
        dropped[rule["label"], own[~keeps]] = True
        conditions.append(when)
        changed.append(places[at])
        rows.append(own[keeps])
        prices.append(terms.prices[word])
    search.reword(changed, conditions, rows)
    search.rules["price"][changed] += prices
