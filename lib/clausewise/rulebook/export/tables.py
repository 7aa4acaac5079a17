"""A book's plan as the rows that every SQL dialect reads. No dialect knows the rule language.

A text collects *tags*. A term gives its tags wherever it occurs, a step wherever it finds its terms after an
earlier tag, and a gate if the text has some tags and lacks another. Alternatives share a tag, so OR costs
nothing. A rule applies to the texts with its tag.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import Any, NamedTuple

from clausewise.rulebook import plan as planning
from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.language import (
    And,
    Condition,
    ListRef,
    Near,
    Not,
    Or,
    Term,
    Word,
    operands_of,
    with_operands,
)

WINDOW = 3  # a query compares this many tokens at once
EVERY_TEXT, NO_TEXT = 0, 1  # two tags; neither has a place in a text
Row = dict[str, Any]


class Step(NamedTuple):
    """As `plan.Step`, with a tag for each operand. One that follows nothing comes after EVERY_TEXT."""

    terms: int
    after: int
    distance: int
    gap_walls: int
    walls: int

    @property
    def needs(self) -> tuple[int, ...]:
        return self.terms, self.after


class Gate(NamedTuple):
    """Holds on a text that has every tag of `needs`, and lacks `veto`."""

    needs: tuple[int, ...]
    veto: int


Source = int | Step | Gate  # what gives a tag; a number is a term's
_ALWAYS = -1  # the source of EVERY_TEXT


class Tables:
    """The rows of a query.

    Attributes
    ----------
    terms : list of (Term, tags)
    steps, gates : list of dict
        Each has its fields, the `tags` that it gives, and a `level` above those of its kind that it reads.
        Its `cue` and `partner` are the rarest tags that it needs. Steps run before gates. A step's `reach`
        is the most tokens that one of its walls can have.
    rules, labels : list of dict
        A label's `rank` is its place in sorted order, from 1.
    """

    def __init__(self, book: Book) -> None:
        word = Term((Word("a"),))  # SQL has no empty VALUES, so an empty book gets a rule that never applies
        rules = book.rules or (Rule(book.labels[0], 0, And((word, Not(word)))),)
        plan = planning.Plan(_in_windows(rule.when) for rule in rules)
        self._sources: list[frozenset[Source]] = [frozenset([_ALWAYS]), frozenset()]  # of each tag
        self._tags = {sources: tag for tag, sources in enumerate(self._sources)}
        self._levels: dict[Step | Gate, int] = {}
        self._lengths: dict[Source, int] = {number: len(term.words) for term, number in plan.terms.items()}
        nodes = self._nodes(plan, self._states(plan))

        ranks = {label: rank for rank, label in enumerate(book.labels, 1)}
        self.rules = [
            {"rule": number, "rank": ranks[rule.label], "points": int(rule.points)}
            | {"priority": int(rule.priority), "tag": self._tag(nodes[node])}
            for number, (rule, node) in enumerate(zip(rules, plan.outputs, strict=True), 1)
        ]
        self.labels = [
            {"rank": rank, "label": label, "start": int(book.start.get(label, 0))}
            | {"min_lead": float((book.min_lead or {}).get(label, 0))}
            for label, rank in ranks.items()
        ]
        given = defaultdict(list)
        for tag, sources in enumerate(self._sources):
            for source in sources:
                given[source].append(tag)
        self.terms = [(term, given[number]) for term, number in plan.terms.items() if given[number]]
        self.steps: list[Row] = []
        self.gates: list[Row] = []
        # A term that many rules use is likely to be common in texts too, and so a poor cue.
        uses = Counter(source for part in self._levels for tag in part.needs for source in self._sources[tag])
        commonness = [sum(uses[source] ** 2 for source in sources) for sources in self._sources]
        for part, level in self._levels.items():
            cues = sorted(set(part.needs) - {EVERY_TEXT}, key=commonness.__getitem__)[:2] or [EVERY_TEXT]
            row = {"level": level, "cue": cues[0], "partner": cues[-1], **part._asdict(), "tags": given[part]}
            if isinstance(part, Step):
                self.steps.append({"step": len(self.steps) + 1, **row, "reach": self._length(part.walls)})
            else:
                self.gates.append({"gate": len(self.gates) + 1, **row})
        self.n_tags = len(self._sources)

    def _states(self, plan: planning.Plan) -> list[set[Source]]:
        """Return the sources of each state. Steps that differ only in their term become one."""
        states: list[set[Source]] = []
        for steps in plan.states:
            alike, sources = defaultdict[tuple, set[Source]](set), set[Source]()
            for step in sorted(steps):
                inputs = (step.after, step.gap_walls, step.walls)
                tags = (NO_TEXT if state == planning.NONE else self._tag(states[state]) for state in inputs)
                alike[step.distance, *tags].add(step.term)
            for (distance, after, gap_walls, walls), terms in alike.items():
                if after == walls == NO_TEXT:
                    sources |= terms
                    continue
                joined = Step(
                    self._tag(terms), EVERY_TEXT if after == NO_TEXT else after, distance, gap_walls, walls
                )
                self._lengths[joined] = self._length(after) + distance + self._length(joined.terms)
                sources.add(self._levelled(joined, (after, gap_walls, walls)))
            states.append(sources)
        return states

    def _nodes(self, plan: planning.Plan, states: list[set[Source]]) -> list[set[Source]]:
        """Return the sources of each Boolean node."""
        nodes: list[set[Source]] = []
        for node in plan.nodes:
            match node:
                case planning.Gate(plus, (), 1):
                    nodes.append({source for number in plus for source in nodes[number]})
                case planning.Gate(plus, minus, needed) if needed == len(plus):
                    needs = tuple(sorted({self._tag(nodes[number]) for number in plus}))
                    veto = self._tag(source for number in minus for source in nodes[number])
                    nodes.append({self._levelled(Gate(needs, veto), (*needs, veto))})
                case "term", int(number):
                    nodes.append({number})
                case "state", int(number):
                    nodes.append(states[number])
                case "always", _:
                    nodes.append({_ALWAYS})
                case _:
                    raise NotImplementedError(f"SQL has no form for {node}.")
        return nodes

    def _tag(self, sources: Iterable[Source]) -> int:
        key = frozenset(sources)
        if key not in self._tags:
            self._tags[key] = len(self._sources)
            self._sources.append(key)
        return self._tags[key]

    def _levelled(self, part: Step | Gate, inputs: Iterable[int]) -> Step | Gate:
        sources = (source for tag in inputs for source in self._sources[tag])
        below = (self._levels[source] for source in sources if isinstance(source, type(part)))
        self._levels[part] = 1 + max(below, default=0)
        return part

    def _length(self, tag: int) -> int:
        return max((self._lengths[source] for source in self._sources[tag]), default=0)


def _in_windows(condition: Condition) -> Condition:
    """Write each long phrase as short ones, joined by BEFORE/0."""
    if isinstance(condition, Term):
        words = condition.words
        pieces: list[Condition] = [Term(words[at : at + WINDOW]) for at in range(0, len(words), WINDOW)]
        return reduce(lambda left, right: Near(left, right, 0, ordered=True), pieces)
    if isinstance(condition, ListRef):
        return _in_windows(Or(condition.terms))
    return with_operands(condition, [_in_windows(operand) for operand in operands_of(condition)])
