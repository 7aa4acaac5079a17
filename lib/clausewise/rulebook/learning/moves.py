"""The ways to improve a book of precise rules by one step: a new rule, an alternative, or a veto."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.rulebook.language import Except
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.evidence import doubts
from clausewise.rulebook.learning.kernels import State
from clausewise.rulebook.learning.prices import Prices
from clausewise.rulebook.learning.relevance import surprise
from clausewise.rulebook.learning.shapes import VETO, Shape, as_rows
from clausewise.rulebook.learning.standards import Standards

_BEAMS = (14, 24)  # the imprecise terms, and then pairs, that are tried with one more term
_NEW = 0.6  # the share of the floor that is asked of the texts which an alternative adds
_LONE = 0.7  # a term of this precision is not tried with a second one, unless it is a subject
_TWINS = 0.75  # two rules of a label share at most this much of their texts
_MAX_VETOES = 2  # of a new rule
_REACH = 0.6  # the share of the floor from which one NOT may reach it
_N_VETOED = 6  # of those, the most that are tried with NOT
_EARNED = 3.0  # nats by which a group that is no subject must make its rule more precise


@dataclass(eq=False)
class Draft:
    """A rule while it is being worded. `place` is its position among the search's rules, if it has one."""

    label: int
    shape: Shape
    texts: int = 0
    weight: float = 0.0
    place: int | None = None
    frozen: bool = False


class Move(NamedTuple):
    """Adds a part to a slot of a draft. A draft that applies to no text yet is a new rule."""

    draft: Draft
    slot: int
    part: int


class Outcome(NamedTuple):
    """What a move gains, that over its price, and the rule that it leaves."""

    gain: float
    merit: float
    shape: Shape
    weight: float


class Coverage:
    """The worth of texts having a rule at all, which matters more on new texts than the likelihood says."""

    def __init__(self, prices: Prices, drafts: Sequence[Sequence[Draft]]) -> None:
        self.nats, self._own, self.once, self._twice = prices.tariff.coverage, prices.standards.own, 0, 0
        for draft in chain.from_iterable(drafts):
            self.once, self._twice = self.once | draft.texts, self._twice | self.once & draft.texts

    def gain(self, label: int, texts: int) -> float:
        """Give the worth of a label's rule that newly applies to these texts."""
        return self.nats * (texts & self._own[label] & ~self.once).bit_count()

    def loss(self, label: int, texts: int) -> float:
        """Give the cost if a label's rule stops applying to these texts."""
        return self.nats * (texts & self._own[label] & ~self._twice).bit_count()


class Scout:
    """Estimates the merit of all of one label's moves, with one pass over the texts for each kind."""

    def __init__(
        self, prices: Prices, coverage: Coverage, state: State, label: int, l2: float, least_merit: float
    ) -> None:
        self.prices, standards = prices, prices.standards
        self.standards, self.label, self.l2, self.least_merit = standards, label, l2, least_merit
        self.parts, self.stock, self.floor = standards.parts, standards.stocks[label], standards.floors[label]
        p = state.odds[label] / state.totals[label % len(state.totals)]
        self._values = values = np.ones((len(p), 4), np.float32)
        values[:, 1], values[:, 2] = standards.truth[label], state.weights * (state.targets[label] - p)
        values[as_rows(standards.own[label] & ~coverage.once), 2] *= 1 + coverage.nats / 3
        values[:, 3] = state.weights * p * (1 - p)

    def moves(self, drafts: Sequence[Draft], n_new: int) -> list[tuple[float, Move]]:
        """List promising moves with their estimates: about `n_new` new rules of each length."""
        if not len(self.stock.numbers):
            return []
        free = [draft for draft in drafts if not draft.frozen]
        return [*self._new_rules(drafts, n_new), *self._alternatives(free), *self._vetoes(free)]

    def _scan(self, sets: Sequence[int], vetoes: bool = False) -> NDArray:
        """Give the support, hits, gradient and curvature of each term within each set: (4, set, term)."""
        standards, n_bytes = self.standards, (len(self._values) + 7) // 8
        packed = b"".join((texts & standards.counted).to_bytes(n_bytes, "little") for texts in sets)
        by_text = standards.vetoes_by_text if vetoes else self.stock.by_text
        n_terms = len(standards.vetoes if vetoes else self.stock.numbers)
        sums = kernels.tally(
            self._values, np.frombuffer(packed, np.uint8).reshape(-1, n_bytes), *by_text, n_terms
        )
        return sums.transpose(2, 0, 1)

    def _best(self, merits: NDArray, n_wanted: int, vetoes: bool = False) -> Iterator[tuple[float, int, int]]:
        """Yield the highest of the (set, term) merits, each with its set and the number of its term."""
        flat, numbers = merits.ravel(), self.standards.vetoes if vetoes else self.stock.numbers
        places = np.flatnonzero(flat > self.least_merit / 2)
        for place in places[np.argsort(-flat[places], kind="stable")[:n_wanted]].tolist():
            yield float(flat[place]), place // len(numbers), int(numbers[place % len(numbers)])

    def _gains(self, gradient: NDArray, curvature: NDArray) -> NDArray:
        g, h = np.maximum(gradient, 0), np.maximum(curvature, 0) + self.l2 / 3
        return (h + g) * np.log1p(g / h) - g  # as in `kernels.screen`

    def _new_rules(self, drafts: Sequence[Draft], n_new: int) -> Iterator[tuple[float, Move]]:
        """Search by beam for a term, a pair and a triple. The label's subjects are always in the beam."""
        standards, stock, label = self.standards, self.stock, self.label
        for term, phrase in stock.exceptions:
            part = self.parts.number(Except(self.parts[term], self.parts[phrase]))
            yield np.inf, Move(Draft(label, Shape()), 0, part)
        groups = stock.subjects + [
            group for draft in drafts for group in draft.shape.groups if len(group) > 1
        ]
        given = [(group,) for group in groups], list(combinations(stock.subjects[: min(stock.n_named, 3)], 2))
        anchors = [Shape()]
        # In long texts, or between two labels, a triple is mostly luck.
        deepest = 1 if standards.has_long_texts or len(standards.own) == 2 else 2
        for depth in range(3):
            sets = [self.parts.matches(anchor) for anchor in anchors]
            support, hits, g, h = self._scan(sets)
            prices = np.array([self.prices.terms(label, anchor) for anchor in anchors])[:, None]
            prices = prices + stock.prices * (self.prices.luck if depth else 1)
            fit = (hits >= self.floor * support) & (hits >= standards.least_hits[label] + (depth == 2))
            free = np.array([not depth or self.prices.has_subject(label, anchor) for anchor in anchors])
            if not free.all():
                cells = np.nonzero(fit & ~free[:, None])
                fit[cells] = surprise(hits[cells], support[cells], stock.precisions[cells[1]]) >= _EARNED
            ats, places = fit.nonzero()
            said = np.array([self.prices.says(label, anchor) for anchor in anchors])
            said = np.maximum(said[ats], stock.says[places])
            risks = self.prices.refusal(label, said, hits[fit], support[fit])
            merits = np.zeros(fit.shape)
            merits[fit] = self._gains(g[fit], h[fit]) / (prices[fit] + risks)
            for merit, at, term in self._best(merits, n_new):
                yield merit, Move(Draft(label, anchors[at]), depth, term)
            if depth == deepest:
                return
            # An anchor is imprecise, and has many texts of the label that are still wrong.
            hope = 15 * (g + h) * np.sqrt(hits / np.maximum(support, 1)) / prices
            hope *= (hits < (self.floor * support if depth else _LONE * (support + 1))) & (
                hits > standards.least_hits[label]
            )
            hope *= (
                support < 0.9 * np.array([(texts & standards.counted).bit_count() for texts in sets])[:, None]
            )
            deeper = [anchors[at].plus(depth, term) for _, at, term in self._best(hope, _BEAMS[depth])]
            distinct = {frozenset(shape.groups): shape for shape in (*deeper, *map(Shape, given[depth]))}
            if not (anchors := [shape for shape in distinct.values() if not standards.repeats(shape)]):
                return
            yield from self._vetoed(anchors)

    def _vetoed(self, anchors: list[Shape]) -> Iterator[tuple[float, Move]]:
        """Find new rules that a NOT or two lift over the floor."""
        standards = self.standards
        for left in range(_MAX_VETOES, 0, -1):
            records = {shape: standards.record(self.label, self.parts.matches(shape)) for shape in anchors}
            least = _REACH**left * self.floor
            near = [x for x, (hits, n) in records.items() if least * n <= hits < self.floor * n][:_N_VETOED]
            if not near or not len(standards.vetoes):
                return
            sets = [self.parts.matches(shape) & standards.counted for shape in near]
            vetoed = self._scan(sets, vetoes=True)
            if not (is_veto := _is_veto(vetoed)).any():
                return
            totals = np.array([self._values[as_rows(texts)].sum(axis=0) for texts in sets])
            support, hits, g, h = totals.T[:, :, None] - vetoed
            prices = np.array(
                [self.prices.terms(self.label, shape) + self.prices.tariff.veto for shape in near]
            )[:, None]
            said = np.array([self.prices.says(self.label, shape) for shape in near])[:, None]
            prices = prices + self.prices.refusal(self.label, said, hits.clip(0), support.clip(0))
            merits, precise = self._gains(g, h) / prices * is_veto, hits >= self.floor * support
            for merit, at, term in self._best(merits * precise, 2, vetoes=True):
                yield merit, Move(Draft(self.label, near[at]), VETO, term)
            dropped = vetoed[0] * is_veto
            anchors = [
                shape.plus(VETO, int(standards.vetoes[dropped[at].argmax()]))
                for at, shape in enumerate(near)
                if merits[at].max() > self.least_merit and not precise[at, dropped[at].argmax()]
            ]

    def _alternatives(self, drafts: list[Draft]) -> Iterator[tuple[float, Move]]:
        """Widen the rules that have several groups. A lone word is as cheap in a rule of its own."""
        slots = [(x, slot) for x in drafts if len(x.shape.groups) > 1 for slot in range(len(x.shape.groups))]
        if not slots:
            return
        label = self.label
        support, hits, g, h = self._scan([self.parts.matches(x.shape, slot) & ~x.texts for x, slot in slots])
        fit, merits = (hits >= _NEW * self.floor * support) & (g > 0), np.zeros(g.shape)
        for at, (draft, slot) in enumerate(slots):
            places = np.flatnonzero(fit[at])
            prices, is_form = self.prices.joining(label, draft.shape, slot, places)
            allowed = is_form | self.prices.has_subject(label, draft.shape, slot)
            merits[at, places] = self._gains(g[at, places], h[at, places]) / prices * allowed
        for merit, at, term in self._best(merits, 2 * len(slots)):
            yield merit, Move(*slots[at], term)

    def _vetoes(self, drafts: list[Draft]) -> Iterator[tuple[float, Move]]:
        others = self.standards.counted & ~self.standards.own[self.label]
        if erring := [draft for draft in drafts if (draft.texts & others).bit_count() >= 5]:
            sums = self._scan([draft.texts for draft in erring], vetoes=True)
            for merit, at, term in self._best(
                -1.5 * sums[2] / self.prices.tariff.veto * _is_veto(sums), len(erring), True
            ):
                yield merit, Move(erring[at], VETO, term)


def _is_veto(sums: NDArray) -> NDArray[np.bool_]:
    """Tell which terms mark several of a rule's misses, and next to none of its hits."""
    support, hits = sums[:2]
    return (support - hits >= 4) & (hits <= 0.1 * support)


def outcome(
    prices: Prices, coverage: Coverage, state: State, move: Move, drafts: Sequence[Draft], l2: float
) -> Outcome | None:
    """Work out a move exactly, beside the label's other `drafts`. None is a move that is not allowed."""
    (draft, slot, part), standards, parts = move, prices.standards, prices.standards.parts
    label, is_new, shape = draft.label, not draft.texts, draft.shape.plus(slot, part)
    shape = standards.mended(label, shape) if is_new else shape if standards.stands(label, shape) else Shape()
    if not shape.groups or standards.repeats(shape):
        return None
    price = prices.rule(label, shape) if is_new else prices.part(label, draft.shape, slot, part)
    texts = parts.matches(shape) & standards.counted
    if (is_new and standards.is_filler(label, shape)) or _overlaps(standards, draft, texts, drafts):
        return None
    gained, weight = texts & ~draft.texts, draft.weight
    witnesses = texts & standards.own[label] & (parts.everything if slot == VETO else parts.having(part))
    if not standards.are_distinct(witnesses, standards.least_hits[label]):
        return None
    if is_new:
        hits, support = np.array(standards.record(label, texts))
        doubt = doubts(hits, support, standards.n_own[label], standards.n_texts)
        weight, gain = kernels.best_weight(state, label, as_rows(texts), l2 * float(doubt))
    elif slot == VETO:
        gain = kernels.gain(state, label, as_rows(draft.texts & ~texts), -weight)
    else:
        gain = kernels.gain(state, label, as_rows(gained), weight)
    return Outcome(gain, (gain + coverage.gain(label, gained)) / price, shape, weight)


def _overlaps(standards: Standards, draft: Draft, texts: int, drafts: Sequence[Draft]) -> bool:
    """Tell whether a rule with these texts would lie within another, repeat it, or swallow better ones."""
    swallowed, outside, n_texts = 0, standards.counted ^ texts, texts.bit_count()
    for other in drafts:
        if other is not draft and other.weight > 0 and (shared := texts & other.texts):
            n_shared, beyond = shared.bit_count(), other.texts & outside
            if n_shared > _TWINS * n_texts and (
                shared == texts or n_shared > _TWINS * (n_texts + beyond.bit_count())
            ):
                return True
            if not beyond:
                swallowed |= shared
    (hits, support), (its_hits, its_support) = (standards.record(draft.label, x) for x in (texts, swallowed))
    return its_hits > 0.4 * hits and its_hits / its_support > hits / support + 0.1
