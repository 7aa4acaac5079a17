"""What a person's locks and bans mean for retraining."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, assert_never

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.language import (
    And,
    Condition,
    Except,
    ListRef,
    Near,
    Not,
    Or,
    Term,
    flattened,
    lists_in,
)
from clausewise.rulebook.learning.terms import is_banned
from clausewise.rulebook.matching import counted, points


def without_banned(book: Book) -> Book:
    """Take banned terms out of every rule that is not locked, and of every list that no locked rule uses."""
    if not book.banned:
        return book
    fixed = {name for rule in book.rules if rule.locked for name in lists_in(rule.when)}
    allowed = {
        name: terms if name in fixed else tuple(x for x in terms if not is_banned(x, book.banned)) or terms
        for name, terms in book.lists.items()
    }
    book, rules = book.with_lists(allowed), []
    for rule in book.rules:
        if when := rule.when if rule.locked else _strip(rule.when, book.banned):
            rules.append(replace(rule, when=when))
        elif rule.note:
            warnings.warn(
                f"The rule {str(rule.when)!r} was removed for its banned term, and with it the note "
                f"{rule.note!r}. Lock the rule to keep it.",
                stacklevel=5,
            )
    return replace(book, rules=tuple(rules))


def _strip(when: Condition, banned: Sequence[Term]) -> Condition | None:
    """None is a condition that cannot do without its banned terms."""
    match when:
        case Term():
            return None if is_banned(when, banned) else when
        case ListRef(_, terms):
            return _strip(Or(terms), banned) if any(is_banned(term, banned) for term in terms) else when
        case Not(operand):
            kept = _strip(operand, banned)
            return kept and Not(kept)
        case Near(left, right):
            one, other = _strip(left, banned), _strip(right, banned)
            return one and other and replace(when, left=one, right=other)
        case Except(operand, exception):
            kept, excepted = _strip(operand, banned), _strip(exception, banned)
            return Except(kept, excepted) if kept and excepted else kept
        case And(operands) | Or(operands):
            stripped = [(part, _strip(part, banned)) for part in operands]
            if isinstance(when, And) and any(not x and not isinstance(part, Not) for part, x in stripped):
                return None
            parts = tuple(x for _, x in stripped if x)
            return type(when)(parts) if len(parts) > 1 else next(iter(parts), None)
        case _:
            assert_never(when)


def unwanted(book: Book) -> list[tuple[Any, Condition]]:
    """List the rules never to learn: the rejected, and those with a priority, which no search holds."""
    return [*book.rejected, *((rule.label, rule.when) for rule in book.rules if rule.priority)]


def cancellations(book: Book, labels: Sequence[Any]) -> Iterator[tuple[Any, Condition]]:
    """Yield the rules that would undo a locked one: its condition, or an alternative, with the other vote."""
    for rule in (rule for rule in book.rules if rule.locked and rule.points):
        rivals = [] if book.multilabel else [label for label in labels if label != rule.label]
        for when in dict.fromkeys([rule.when, *flattened(rule.when, Or)]):
            yield from ((label, when) for label in (rivals if rule.points > 0 else [rule.label]))


def answers(book: Book, applied: csr_array) -> NDArray[np.bool_]:
    """Tell which labels a book gives, (text, label)."""
    sums = points(book, applied)
    return sums > 0 if book.multilabel else sums.argmax(axis=1)[:, None] == np.arange(len(book.labels))


def overruled(book: Book, applied: csr_array, truth: NDArray[np.bool_]) -> csr_array:
    """Mark, (text, rule), where a book follows a locked rule against the text's own label.

    Only a rule that cancels the locked one could mend such a text. `truth` is (text, label of the book).
    """
    rows, rules = counted(book, applied).nonzero()
    cells, is_for = (rows, book.votes.codes[rules]), book.votes.points[rules] > 0
    found = np.array([rule.locked for rule in book.rules], bool)[rules] & (truth[cells] != is_for)
    found &= answers(book, applied)[cells] == is_for
    return csr_array((found[found], (rows[found], rules[found])), applied.shape)


def wins_alone(book: Book, rule: Rule) -> bool:
    """Tell whether a rule outvotes the starting points, on a text to which no other rule applies."""
    if rule.priority:
        return True
    sums, code = book.votes.start.copy(), book.labels.index(rule.label)
    sums[code] += rule.points
    return rule.points > 0 and bool(sums[code] > 0 if book.multilabel else sums.argmax() == code)


def decides_by_single_rules(book: Book) -> bool:
    """Tell whether each rule decides by itself, and some are locked, as when people bring their own.

    A learned book may look the same once a rule is locked. Only a written one has a temperature of 1, and
    after an update it still has what learning never gives: no start points, beside `otherwise`, several
    labels or locked rules of one point.
    """
    positive = [rule for rule in book.rules if rule.points > 0]
    locked = [rule.points for rule in positive if rule.locked]
    is_written = book.temperature == 1 or (
        not book.votes.start.any() and (book.otherwise is not None or book.multilabel or 1 in locked)
    )
    return is_written and bool(locked) and all(wins_alone(book, rule) for rule in positive)


def default_label(book: Book) -> Any:
    """Give the label of a text to which no rule applies. With several labels, there may be none."""
    if book.otherwise is not None or book.multilabel:
        return book.otherwise
    return book.labels[book.votes.start.argmax()]
