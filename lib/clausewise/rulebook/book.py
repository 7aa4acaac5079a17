"""A rule book as data: everything that its file holds, and all that prediction needs."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise._utils.checks import check_number
from clausewise.rulebook.language import LIST_NAME, Condition, Lists, Term, bind, canonical, lists_in, size
from clausewise.rulebook.matcher import Matcher
from clausewise.rulebook.plan import Plan

MAX_POINTS = 1_000_000


@dataclass(frozen=True)
class Rule:
    """Adds `points` to `label`, once, for a text on which `when` holds and no rule of higher priority."""

    label: Any
    points: int
    when: Condition
    locked: bool = False
    note: str = ""
    priority: int = 0  # above 0, it needs positive points


def check_rule(rule: Rule) -> None:
    """Raise a ValueError if a rule file could not hold this rule's numbers."""
    check_number("points", rule.points, -MAX_POINTS, MAX_POINTS, whole=True)
    check_number("priority", rule.priority, 0, MAX_POINTS, whole=True)
    if rule.priority and rule.points <= 0:
        raise ValueError("A rule with a priority needs points above 0. To veto a text, use NOT.")


class Rejected(NamedTuple):
    """A rule that a person turned down, and that is never learned or suggested again."""

    label: Any
    when: Condition


class Example(NamedTuple):
    """A text that must get its label. With several labels, `label` is the sorted tuple of them."""

    text: str
    label: Any


class Approval(NamedTuple):
    """Who signed a book, when, and the fingerprint that it had then."""

    by: str
    date: str  # as in 2027-01-15
    fingerprint: str


class Votes(NamedTuple):
    """Each rule's position in `labels`, points and priority, and each label's starting points."""

    codes: NDArray[np.int64]
    points: NDArray[np.float64]
    priorities: NDArray[np.int64]
    start: NDArray[np.float64]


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
    lists : mapping
        The terms of each list, by its name in lower case. Change them through `with_lists`.
    otherwise : label or None
        One of `labels`, for a text to which no rule applies. With several labels, it replaces an empty list.
    min_precision : float or None
        The precision that `update` demands of a learned rule.
    rejected : tuple of Rejected
    examples : tuple of Example
    approved : Approval or None
        It holds only while its fingerprint is the book's.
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
    lists: Mapping[str, tuple[Term, ...]] = field(default_factory=dict)
    otherwise: Any = None
    min_precision: float | None = None
    rejected: tuple[Rejected, ...] = ()
    examples: tuple[Example, ...] = ()
    approved: Approval | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in fields(self)}  # and nothing cached

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update({"lists": {}} | state)  # what else an older pickle lacks has a class default

    @property
    def n_terms(self) -> int:
        """The size: each term, each time that it is written. Each use of a list counts as one more."""
        return sum(size(rule.when) for rule in self.rules) + sum(map(len, self.lists.values()))

    @cached_property
    def fingerprint(self) -> str:
        """Twelve hex digits that change with all that can change a label, a probability or an `unsure`.

        The order of rules and operands, the names of lists, and what only guides learning do not count.
        """
        votes, leads = self.votes, self.min_lead or {}
        conditions = [canonical(rule.when) for rule in self.rules]
        rules = zip(
            votes.codes.tolist(), votes.points.tolist(), votes.priorities.tolist(), conditions, strict=True
        )
        content = [
            sorted(rules),
            [(label, int(self.start.get(label, 0)), float(leads.get(label, 0))) for label in self.labels],
            None if self.otherwise is None else self.labels.index(self.otherwise),
            [float(self.temperature), bool(self.multilabel), int(self.tokeniser), self.min_lead is None],
        ]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]

    @property
    def approval(self) -> str:
        """Say whether the book is as it was signed. A book that was never signed says nothing."""
        if self.approved is None:
            return ""
        by, date, fingerprint = self.approved
        if fingerprint == self.fingerprint:
            return f"Approved by {by} on {date}."
        return f"Not approved: the book has changed since {by} approved it on {date}."

    @cached_property
    def matcher(self) -> Matcher:
        """The rules' conditions, compiled."""
        return Matcher(Plan(rule.when for rule in self.rules))

    @cached_property
    def votes(self) -> Votes:
        """The book's numbers, as arrays."""
        codes = {label: code for code, label in enumerate(self.labels)}
        return Votes(
            np.array([codes[rule.label] for rule in self.rules], np.int64),
            np.array([rule.points for rule in self.rules], float),
            np.array([rule.priority for rule in self.rules], np.int64),
            np.array([self.start.get(label, 0) for label in self.labels], float),
        )

    def with_lists(self, lists: Lists) -> "Book":
        """Return the book with these lists in place of its own, in its rules too."""
        for name in sorted({name for rule in self.rules for name in lists_in(rule.when)} - lists.keys()):
            raise ValueError(f"A rule uses the list @{name}. Change or remove that rule first.")
        for name in (name for name, terms in lists.items() if not terms or not LIST_NAME.fullmatch(name)):
            raise ValueError(f"The list {name!r} needs a term, and a name of letters, digits, _ and - alone.")
        return replace(
            self,
            lists={name: tuple(terms) for name, terms in lists.items()},
            rules=tuple(replace(rule, when=bind(rule.when, lists)) for rule in self.rules),
            rejected=tuple(Rejected(label, bind(when, lists)) for label, when in self.rejected),
        )
