"""Conditions compiled to tables, so that all the rules of a book are matched together.

Proximity is followed from left to right, one term at a time. Listing every match would take the square of
the distance or worse, but what may come next depends only on where a match stops. So a *state* holds just the
places where the matches so far can stop, each with its earliest start. `a BEFORE/n b` is the state of `b`,
entered from the state of `a`; NEAR is both orders. `a EXCEPT b` is `a`, with the matches of `b` as *walls*
that none of its terms or gaps may touch.
"""

from collections.abc import Iterable
from typing import NamedTuple, assert_never

from clausewise.rulebook.language import And, Condition, Except, ListRef, Near, Not, Or, Term

NONE = -1  # in place of a state
ALWAYS = 0  # the node that holds on every text


class Step(NamedTuple):
    """Take each occurrence of `term` that touches no match of `walls`.

    Unless `after` is NONE, a match of that state must stop 0 to `distance` tokens before the occurrence, with
    no token of `gap_walls` between.
    """

    term: int
    after: int
    distance: int
    gap_walls: int
    walls: int


class Gate(NamedTuple):
    """Holds where the nodes of `plus` that hold outnumber those of `minus` by `needed` or more."""

    plus: tuple[int, ...]
    minus: tuple[int, ...]
    needed: int


Steps = frozenset[Step]
_Entry = tuple[int, int, int]  # a step's after, distance and gap_walls
_ANYWHERE = (NONE, 0, NONE)


class Plan:
    """Terms, states and Boolean nodes, each numbered from 0 and held once.

    Attributes
    ----------
    terms : dict
        The number of each Term.
    states : dict
        The number of each state, which is the union of its steps.
    nodes : dict
        The number of each node: a Gate, ("term", number), ("state", number), or ("always", 0).
    state_levels, node_levels : list of int
        Each state and node depends only on those of lower levels.
    outputs : list of int
        The node of each condition.
    """

    def __init__(self, conditions: Iterable[Condition]) -> None:
        self.terms: dict[Term, int] = {}
        self.states: dict[Steps, int] = {}
        self.nodes: dict[Gate | tuple[str, int], int] = {("always", 0): ALWAYS}
        self.state_levels: list[int] = []
        self.node_levels = [0]
        self._covers: dict[Condition, Steps] = {}
        self.outputs = [self._node(condition) for condition in conditions]

    def state(self, condition: Condition) -> int:
        """Return the state that holds the matches of a condition with no AND or NOT in it."""
        return self._state(self._cover(condition))

    def _term(self, term: Term) -> int:
        return self.terms.setdefault(term, len(self.terms))

    def _node(self, condition: Condition) -> int:
        node: Gate | tuple[str, int]
        match condition:
            case Term():
                node = "term", self._term(condition)
            case Near() | Except():
                node = "state", self.state(condition)
            case Or(operands) | ListRef(_, operands):
                node = Gate(tuple(map(self._node, operands)), (), 1)
            case Not(operand):
                node = Gate((ALWAYS,), (self._node(operand),), 1)
            case And(operands):
                plus = tuple(self._node(part) for part in operands if not isinstance(part, Not)) or (ALWAYS,)
                minus = tuple(self._node(part.operand) for part in operands if isinstance(part, Not))
                node = Gate(plus, minus, len(plus))
            case _:
                assert_never(condition)
        if node not in self.nodes:
            self.nodes[node] = len(self.nodes)
            inputs = node.plus + node.minus if isinstance(node, Gate) else ()
            self.node_levels.append(max((self.node_levels[number] + 1 for number in inputs), default=0))
        return self.nodes[node]

    def _state(self, steps: Steps) -> int:
        if steps and steps not in self.states:
            self.states[steps] = len(self.states)
            inputs = {state for step in steps for state in (step.after, step.gap_walls, step.walls)} - {NONE}
            self.state_levels.append(max((self.state_levels[state] + 1 for state in inputs), default=0))
        return self.states.get(steps, NONE)

    def _cover(self, condition: Condition) -> Steps:
        if condition not in self._covers:
            self._covers[condition] = self._steps(condition, _ANYWHERE, frozenset())
        return self._covers[condition]

    def _steps(self, condition: Condition, entry: _Entry, walls: Steps) -> Steps:
        """Return the last steps of the matches that begin at `entry`, and keep clear of `walls`."""
        match condition:
            case Term():
                return frozenset([Step(self._term(condition), *entry, self._state(walls))])
            case Or(operands) | ListRef(_, operands):
                return frozenset(step for operand in operands for step in self._steps(operand, entry, walls))
            case Except(operand, exception):
                return self._steps(operand, entry, walls | self._cover(exception))
            case Near(left, right, distance, ordered):
                steps: Steps = frozenset()
                for first, second in [(left, right)] if ordered else [(left, right), (right, left)]:
                    after = self._state(self._steps(first, entry, walls))
                    steps |= self._steps(second, (after, distance, self._state(walls)), walls)
                return steps
            case And() | Not():
                raise ValueError(
                    f"{condition} has no place in a text, so it cannot stand under NEAR or EXCEPT."
                )
            case _:
                assert_never(condition)
