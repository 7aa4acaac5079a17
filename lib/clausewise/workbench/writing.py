"""From what a person writes to a checked rule, and small rewordings of a condition."""

import warnings
from difflib import get_close_matches
from typing import Any

from clausewise._utils.checks import as_labels
from clausewise.data.tokens import tokenize
from clausewise.rulebook.book import Book, Rule, check_rule
from clausewise.rulebook.language import (
    And,
    Condition,
    Except,
    Not,
    Or,
    Term,
    Word,
    canonical,
    doubts,
    lists_in,
    operands_of,
    parse,
    parts_of,
    with_operands,
)
from clausewise.workbench.versions import Version

NEW = 0  # the number of a rule that is only being tried


def with_written(
    now: Version, number: int, when: Any, label: Any, points: int | None, **rest: Any
) -> Version:
    """Check a rule, and measure the book that has it under this number. `rest` are further fields of Rule."""
    label, priority = as_label(now, label), rest.pop("priority", 0)
    when = when if isinstance(when, Condition) else as_condition(now, when)
    if points is None:
        others = now.with_rule(number, None) if number in now.numbers else now
        points = others.best_points(label, now.matches(when))
    if not isinstance(rest.get("note", ""), str):
        raise ValueError(f"A note is a string, not {rest['note']!r:.40}.")
    check_rule(Rule(label, points, when, priority=priority))
    rule, key = Rule(label, int(points), when, priority=int(priority), **rest), canonical(when)
    rejected = (old for old in now.book.rejected if old.label != label or canonical(old.when) != key)
    return now.with_rule(int(number), rule, rejected=tuple(rejected))


def as_condition(now: Version, when: Any) -> Condition:
    """Read a condition that may use the book's lists."""
    if not isinstance(when, str):
        raise ValueError(f"A condition is a string, such as 'card AND lost', not {when!r:.40}.")
    for doubt in doubts(condition := parse(when, now.book.lists)):
        warnings.warn(f"In this rule, {doubt}.", stacklevel=4)
    return condition


def as_label(now: Version, label: Any) -> Any:
    """Return a label as the book spells it. A new one is taken, with a warning if it looks like a slip."""
    known, kind = [*now.book.labels, *now.sample.rows_of], type(now.book.labels[0])
    [label] = as_labels([label]).tolist()
    if isinstance(label, str) != (kind is str) or kind(label) != label or not str(label).strip():
        raise ValueError(f"{label!r:.40} is not like this book's labels, such as {known[0]!r}.")
    if kind is not str or label in known:
        return kind(label)
    if same := {each.casefold().strip(): each for each in known}.get(label.casefold().strip()):
        return same
    for close in get_close_matches(label, known, 1, 0.8):
        warnings.warn(f"{label!r} is a new label. Did you mean {close!r}?", stacklevel=4)
    return label.strip()


def written_terms(condition: Condition) -> list[Condition]:
    """List the terms and lists of a condition, in the order in which they are written."""
    return [part for part in parts_of(condition) if not operands_of(part)]


def listed_terms(book: Book, condition: Condition) -> list[tuple[str, Term, tuple[Term, ...]]]:
    """For each term of a condition's lists, give the list's name, the term, and the list without it."""
    lists = {name: book.lists[name] for name in sorted(lists_in(condition)) if len(book.lists[name]) > 1}
    return [
        (name, term, own[:at] + own[at + 1 :])
        for name, own in lists.items()
        for at, term in enumerate(own[:100])
    ]


def without(condition: Condition, place: int) -> Condition | None:
    """Leave out one of the `written_terms`. None is a condition of which nothing is left.

    >>> str(without(parse("card NEAR/3 (lost OR stolen) AND NOT pin"), 1))
    '(card NEAR/3 stolen) AND NOT pin'
    """
    left = []
    for operand in operands_of(condition):
        size = len(written_terms(operand))
        left.append(without(operand, place) if 0 <= place < size else operand)
        place -= size
    kept = [operand for operand in left if operand]
    if len(kept) == len(left) > 0 or len(kept) > 1:
        return with_operands(condition, kept)
    return kept[0] if kept and not (isinstance(condition, Except) and left[0] is None) else None


def joined(condition: Condition | None, operator: str | None, words: str) -> Condition:
    """Make a term of some words of a text, and join it to a condition by OR, AND or AND NOT."""
    if not (term := Term(tuple(map(Word, tokenize(words))))).words:
        raise ValueError("The selection holds no word.")
    if condition is None:
        return term
    kind = Or if operator == "OR" else And
    parts = operands_of(condition) if isinstance(condition, kind) else (condition,)
    return kind((*parts, Not(term) if operator == "AND NOT" else term))
