"""Better wordings for one label's precise rules.

Each function yields rules with their new shapes, and counts on a change being made before it goes on.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from clausewise.rulebook.language import Near
from clausewise.rulebook.learning.kernels import State, gain
from clausewise.rulebook.learning.moves import Draft
from clausewise.rulebook.learning.prices import Prices
from clausewise.rulebook.learning.shapes import Shape, as_rows
from clausewise.rulebook.learning.standards import Standards

_DISTANCES = (2, 8)
_CLOSER = 4.0  # nats that NEAR or BEFORE must gain over AND

Changes = Iterator[tuple[Draft, Shape]]


def merged(drafts: list[Draft], prices: Prices, state: State, least_merit: float) -> Changes:
    """Write two rules as one where they differ in one group, and those groups belong together."""
    alike: dict[Any, list[tuple[Draft, int]]] = {}
    for draft in sorted(drafts, key=lambda draft: -draft.weight):
        for slot, group in enumerate(draft.shape.groups):
            rest = _other_groups(draft, slot)
            form = prices.form(draft.label, group) if not rest and prices.standards.has_few_labels else None
            alike.setdefault((rest, frozenset(draft.shape.vetoes), form), []).append((draft, slot))
    for (rest, _, _), found in alike.items():
        for (one, slot), (other, its_slot) in combinations(found, 2):
            if not (one.texts and other.texts):
                continue
            if not _other_groups(one, slot) == _other_groups(other, its_slot) == rest:
                continue
            label, shape = one.label, one.shape
            group, its_group = shape.groups[slot], other.shape.groups[its_slot]
            if not prices.belong_together(label, group, its_group, not rest):
                continue
            for part in (part for part in its_group if part not in group):
                shape = shape.plus(slot, part)
            if prices.standards.stands(label, shape):
                # Shared texts lose the weaker rule's weight, and its others take the stronger's.
                loss = -gain(state, label, as_rows(one.texts & other.texts), -other.weight)
                loss -= gain(state, label, as_rows(other.texts & ~one.texts), one.weight - other.weight)
                saved = sum(prices.rule(label, x.shape) for x in (one, other)) - prices.rule(label, shape)
                if loss < least_merit * saved:
                    yield from ((other, Shape()), (one, shape))


def _other_groups(draft: Draft, slot: int) -> frozenset[frozenset[int]]:
    groups = draft.shape.groups
    return frozenset(map(frozenset, groups[:slot] + groups[slot + 1 :]))


def ordered(drafts: list[Draft], standards: Standards) -> Changes:
    """Put the commonest group first, mostly the subject, and in each group the commonest term."""
    parts = standards.parts
    for draft in (draft for draft in drafts if draft.shape.n_parts > 1):
        hits = draft.texts & standards.own[draft.label]
        groups = sorted(draft.shape.groups, key=lambda group: -parts.having_any(group).bit_count())
        counts = {part: (parts.having(part) & hits).bit_count() for _, part in draft.shape.slots()}
        in_order = (tuple(sorted(group, key=counts.__getitem__, reverse=True)) for group in groups)
        yield draft, draft.shape._replace(groups=tuple(in_order))


def tightened(drafts: list[Draft], standards: Standards, state: State) -> Changes:
    """Write NEAR or BEFORE for AND, where the texts that it lets go are mostly misses."""
    parts = standards.parts
    for draft in drafts:
        hits, support = standards.record(draft.label, draft.texts)
        if len(draft.shape.groups) != 2 or support - hits < 8:
            continue
        one, other = (parts.condition(Shape((group,))) for group in draft.shape.groups)
        orders = (one, other, False), (one, other, True), (other, one, True)
        tried = parts.numbers([Near(a, b, gap, in_order) for a, b, in_order in orders for gap in _DISTANCES])
        lost = [as_rows(draft.texts & ~parts.having(part)) for part in tried]
        gains = [gain(state, draft.label, rows, -draft.weight) for rows in lost]
        shape = draft.shape._replace(groups=((tried[int(np.argmax(gains))],),))
        if max(gains) > _CLOSER and standards.stands(draft.label, shape):
            yield draft, shape
