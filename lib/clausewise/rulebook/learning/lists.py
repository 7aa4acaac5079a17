"""Named lists for the groups of alternatives that are long, or that several rules share."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from clausewise.rulebook.book import Book
from clausewise.rulebook.language import (
    LIST_NAME,
    Condition,
    ListRef,
    Or,
    Term,
    Word,
    operands_of,
    parts_of,
    with_operands,
)

_LONG = 7
_SHARED = 3  # the fewest terms of a list that several rules use


def with_named_lists(book: Book, spell: Callable[[Word], str]) -> Book:
    """Give such groups the name of their first term, as `spell` has it, as far as `max_terms` allows."""
    groups = [part for rule in book.rules for part in parts_of(rule.when) if _terms(part)]
    uses, spare = Counter(map(_terms, groups)), (book.max_terms or 2 * book.n_terms) - book.n_terms
    lists: dict[frozenset[Term], ListRef] = {}
    for group in sorted(groups, key=lambda group: -uses[_terms(group)]):
        key, terms = _terms(group), tuple(x for x in operands_of(group) if isinstance(x, Term))
        cost = len(key) + uses[key] - len(key) * uses[key]
        if key not in lists and len(key) >= (_SHARED if uses[key] > 1 else _LONG) and cost <= spare:
            stem = "_".join([*map(spell, terms[0].words), "words"]).replace("'", "")
            stem = stem if LIST_NAME.fullmatch(stem) else "words"
            taken = {own.name for own in lists.values()}
            name = next(
                x for n in range(len(taken) + 1) if (x := f"{stem}_{n + 1}" if n else stem) not in taken
            )
            lists[key], spare = ListRef(name, terms), spare - cost

    def named(when: Condition) -> Condition:
        return lists.get(_terms(when)) or with_operands(when, [named(x) for x in operands_of(when)])

    rules = tuple(replace(rule, when=named(rule.when)) for rule in book.rules)
    return replace(book, rules=rules, lists=dict(sorted((own.name, own.terms) for own in lists.values())))


def _terms(when: Condition) -> frozenset[Term]:
    """Give the terms of a group that holds nothing else."""
    terms = [x for x in when.operands if isinstance(x, Term)] if isinstance(when, Or) else []
    return frozenset(terms if len(terms) == len(operands_of(when)) else ())
