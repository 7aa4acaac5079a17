"""A rule book as data: everything that its file holds, and all that prediction needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from clausewise.rulebook.language import Condition, Term, terms_in


@dataclass(frozen=True)
class Rule:
    """Adds `points` to `label`, once, for a text on which `when` holds."""

    label: Any
    points: int
    when: Condition
    locked: bool = False
    note: str = ""


@dataclass(frozen=True)
class Book:
    """A whole rule book.

    Attributes
    ----------
    rules : tuple of Rule
    labels : tuple
        Every label, in sorted order: all text, all numbers or all Booleans. A tie goes to the first.
    start : mapping
        The whole points that a label has before any rule applies. A label that it lacks has 0.
    banned : tuple of Term
        What learning must never use.
    temperature : float
        Points are divided by it to give probabilities.
    multilabel : bool
        Whether every label with points above 0 applies, in place of the one with most.
    min_lead : mapping or None
        The lead over the runner-up that a label needs to be answered, once a precision is set.
    tokeniser : int
        The version of the tokeniser that splits texts for these rules.
    max_terms : int or None
        The size that `update` keeps to. None is about the present size.
    """

    rules: tuple[Rule, ...]
    labels: tuple[Any, ...]
    start: Mapping[Any, int] = field(default_factory=dict)
    banned: tuple[Term, ...] = ()
    temperature: float = 1.0
    multilabel: bool = False
    min_lead: Mapping[Any, float] | None = None
    tokeniser: int = 2
    max_terms: int | None = None

    @property
    def n_terms(self) -> int:
        """The size: each word, prefix or phrase, each time that it is written."""
        return sum(len(terms_in(rule.when)) for rule in self.rules)
