"""Running a plan on tokenised texts, with array operations over all its rules at once."""

import fnmatch
import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise.data.tokens import TokenIds
from clausewise.features.terms import numbered
from clausewise.rulebook.language import MAX_DISTANCE, Condition, Term, Word
from clausewise.rulebook.plan import ALWAYS, NONE, Gate, Plan, Step

Numbers = NDArray[np.int64]
_LOW = 2**32 - 1  # a text and a node are one number: the text in its high half, the node in its low
_BEYOND = np.array([2**62])  # ends a sorted table, so that every search lands on a row


class TokenIndex:
    """Tokenised texts, ready to be searched any number of times."""

    def __init__(self, texts: TokenIds | Sequence[list[str]]) -> None:
        self._words, self.ids, self.offsets = texts if isinstance(texts, TokenIds) else numbered(list(texts))
        self.n_texts = len(self.offsets) - 1
        self.rows = np.repeat(np.arange(self.n_texts), np.diff(self.offsets))  # the text of each token
        order = sorted(range(len(self._words)), key=self._words.__getitem__)
        self._sorted, self._order = [self._words[number] for number in order], np.array(order, np.int64)

    @cached_property
    def tokens(self) -> list[str]:
        """The tokens of all the texts, one after another."""
        return [self._words[number] for number in self.ids.tolist()]

    def look_up(self, words: "_Words") -> "_Links":
        """Link each distinct token to the words that it matches. Once sorted, a prefix is a range."""
        low, high = (_numbers([bisect_left(self._sorted, end) for end in ends]) for ends in words.bounds)
        unsure = list(words.patterns)
        hits = [
            (number, place)
            for number, pattern in words.patterns.items()
            for place in range(low[number], high[number])
            if pattern.match(self._sorted[place])
        ]
        high[unsure] = low[unsure]
        columns, places = np.hstack([_spread(low, high), _numbers(hits).reshape(-1, 2).T])
        return _Links(self._order[places], columns, len(self._sorted))

    def applies(self, conditions: Sequence[Condition]) -> csr_array:
        """Return the Boolean (text, condition) matrix. For many calls with the same ones, keep a Matcher."""
        return Matcher(Plan(conditions)).applies(self)

    def holds(self, condition: Condition) -> NDArray[np.bool_]:
        """Tell on which texts a condition holds."""
        return np.diff(self.applies([condition]).indptr) > 0

    def occurrences(self, terms: Sequence[Term]) -> tuple[Numbers, Numbers]:
        """Find distinct terms. Each occurrence gives its term's number, and where in `tokens` it starts."""
        return _Phrases(terms).find(self)

    def spans(self, condition: Condition) -> list[range]:
        """List the runs of `tokens` that a condition with no AND or NOT matches. Overlaps are merged."""
        return self.spans_of([condition])[0]

    def spans_of(self, conditions: Sequence[Condition]) -> list[list[range]]:
        """Return the `spans` of each condition."""
        plan = Plan([])
        wanted = [plan.state(condition) for condition in conditions]
        states, firsts, stops = _States(plan).find(self, *_Phrases(list(plan.terms)).find(self))
        found = []
        for own in (states == state for state in wanted):
            starts, ends = np.minimum.accumulate(firsts[own][::-1])[::-1], stops[own]
            cuts = [0, *np.flatnonzero(starts[1:] >= ends[:-1]) + 1, len(ends)] if len(ends) else []
            found.append([range(starts[first], ends[last - 1]) for first, last in pairwise(cuts)])
        return found


class Matcher:
    """A plan as arrays. Only what holds is passed on, so rules that a text cannot meet cost nothing."""

    def __init__(self, plan: Plan) -> None:
        self._phrases, self._states = _Phrases(list(plan.terms)), _States(plan)
        self._n_nodes, self._n_outputs = len(plan.nodes), len(plan.outputs)
        self._outputs = _Links(_numbers(plan.outputs), np.arange(self._n_outputs), self._n_nodes)
        self._of_term = _numbers([plan.nodes.get(("term", n), NONE) for n in range(len(plan.terms))])
        self._of_state = _numbers([plan.nodes.get(("state", n), NONE) for n in range(len(plan.states))])
        self._needed = _numbers([node.needed if isinstance(node, Gate) else 0 for node in plan.nodes])
        wires = [
            (plan.node_levels[number], source, number, weight)
            for node, number in plan.nodes.items()
            if isinstance(node, Gate)
            for sources, weight in ((node.plus, 1), (node.minus, -1))
            for source in sources
        ]
        table = _numbers(wires).reshape(-1, 4)
        levels = (table[table[:, 0] == level] for level in np.unique(table[:, 0]))
        self._levels = [csr_array((x[:, 3], (x[:, 1], x[:, 2])), (self._n_nodes,) * 2) for x in levels]

    def applies(self, index: TokenIndex) -> csr_array:
        """Return the Boolean (text, condition) matrix."""
        terms, starts = self._phrases.find(index)
        states, firsts, _ = self._states.find(index, terms, starts)
        nodes = np.concatenate([self._of_term[terms], self._of_state[states], np.full(index.n_texts, ALWAYS)])
        rows = np.concatenate([index.rows[starts], index.rows[firsts], np.arange(index.n_texts)])
        keys = (rows << 32 | nodes)[nodes != NONE]
        for wires in self._levels:
            inputs = _matrix(keys[(np.diff(wires.indptr) > 0)[keys & _LOW]], (index.n_texts, self._n_nodes))
            sums = inputs @ wires
            held = np.flatnonzero(sums.data >= self._needed[sums.indices])
            rows = np.searchsorted(sums.indptr, held, "right") - 1
            keys = np.concatenate([keys, rows << 32 | sums.indices[held]])
        which, outputs = self._outputs.follow(keys & _LOW)
        return _matrix(keys[which] & ~_LOW | outputs, (index.n_texts, self._n_outputs))


class _Links:
    """Any number of values for each of some numbers. A sparse matrix would be slow to build for one text."""

    def __init__(self, sources: Numbers, values: Numbers, n_sources: int) -> None:
        self.sizes = np.bincount(sources, minlength=n_sources)
        self._ends, self._values = np.cumsum(self.sizes), values[np.argsort(sources, kind="stable")]

    def follow(self, sources: NDArray) -> tuple[Numbers, Numbers]:
        """List the values of each source, after that source's position."""
        ends = self._ends[sources]
        which, cells = _spread(ends - self.sizes[sources], ends)
        return which, self._values[cells]


class _Words:
    """Words, each as a range of the sorted vocabulary and, if that is not enough, a pattern."""

    def __init__(self, words: Iterable[Word]) -> None:
        self.bounds: tuple[list[str], list[str]] = [], []
        self.patterns = {}
        for number, word in enumerate(words):
            if wild := word.wild:
                self.patterns[number] = re.compile(fnmatch.translate(str(word)))
            lead = word.lead if wild else word.text
            self.bounds[0].append(lead)
            self.bounds[1].append(lead + chr(0x10FFFF if wild or word.prefix else 0))


class _Phrases:
    """A trie of distinct terms. The node of a term's first word has the number of that word."""

    def __init__(self, terms: Sequence[Term]) -> None:
        words = {word: number for number, word in enumerate({word for term in terms for word in term.words})}
        self._words, self._n_words = _Words(words), len(words)
        edges: dict[int, int] = {}
        ends = []
        for term in terms:
            node = words[term.words[0]]
            for word in term.words[1:]:
                node = edges.setdefault(node * len(words) + words[word], len(words) + len(edges))
            ends.append(node)
        self._term = np.full(len(words) + len(edges), NONE)
        self._term[ends] = np.arange(len(terms))
        keys = sorted(edges)
        self._edges, self._targets = np.r_[_numbers(keys), _BEYOND], _numbers([edges[key] for key in keys])
        self._goes_on = np.zeros(len(self._term), bool)
        self._goes_on[self._edges[:-1] // max(len(words), 1)] = True

    def find(self, index: TokenIndex) -> tuple[Numbers, Numbers]:
        """Return the term and the first token of every occurrence."""
        words = index.look_up(self._words)
        starts, nodes = words.follow(index.ids)
        length, found = 1, [(self._term[nodes], starts)]
        while (going := np.flatnonzero(self._goes_on[nodes])).size:
            going = going[starts[going] + length < index.offsets[index.rows[starts[going]] + 1]]
            which, following = words.follow(index.ids[starts[going] + length])
            keys = nodes[going[which]] * self._n_words + following
            edges = np.searchsorted(self._edges, keys)
            kept = self._edges[edges] == keys
            starts, nodes, length = starts[going[which[kept]]], self._targets[edges[kept]], length + 1
            found.append((self._term[nodes], starts))
        terms, starts = (np.concatenate(column) for column in zip(*found, strict=True))
        whole = np.flatnonzero(terms != NONE)
        return terms[whole], starts[whole]


class _States:
    """The steps of a plan, level by level.

    A *key* is a state's or term's number times the width of the texts, plus a place in them. One sorted array
    of keys thus holds a table for each. States are renumbered by level, so that a new level only appends.
    """

    def __init__(self, plan: Plan) -> None:
        self._by_level = np.argsort(_numbers(plan.state_levels), kind="stable")
        renumbered = np.r_[np.argsort(self._by_level), NONE]
        rows = [(plan.state_levels[n], n, *step) for steps, n in plan.states.items() for step in steps]
        table = _numbers(rows).reshape(-1, 2 + len(Step._fields))
        table[:, [1, 3, 5, 6]] = renumbered[table[:, [1, 3, 5, 6]]]
        self._levels = [table[table[:, 0] == level, 1:].T.copy() for level in np.unique(table[:, 0])]
        self._lengths = _numbers([len(term.words) for term in plan.terms])
        self._used = np.isin(np.arange(len(plan.terms)), table[:, 2])

    def find(self, index: TokenIndex, terms: Numbers, starts: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """Return the state, first token and stop of matches: the longest, for each state and stop."""
        if not self._levels:
            return terms[:0], terms[:0], terms[:0]
        margins = np.arange(1, index.n_texts + 2) * (MAX_DISTANCE + 1)  # no gap reaches into another text
        width, used = len(index.ids) + margins[-1], self._used[terms]
        found = terms[used] * width + starts[used] + margins[index.rows[starts[used]]]
        found = np.concatenate([np.sort(found), _BEYOND])
        stops = firsts = earliest = _BEYOND  # `earliest` is the least of `firsts` from each row on
        for state, term, after, distance, gap_walls, walls in self._levels:
            step, at = _candidates(found, stops, term * width, after * width, distance, width)
            end, first = at + self._lengths[term[step]], at.copy()

            own = np.flatnonzero(after[step] != NONE)
            base, wall = after[step[own]] * width, gap_walls[step[own]] * width
            reach = at[own] - distance[step[own]]
            if (walled := np.flatnonzero(wall >= 0)).size:
                last = np.searchsorted(stops, wall[walled] + at[own[walled]], "right") - 1
                reach[walled] = np.maximum(reach[walled], np.where(last < 0, 0, stops[last]) - wall[walled])
            low, latest = np.searchsorted(stops, base + reach), base + at[own]
            met = np.flatnonzero(stops[low] <= latest)
            first[own] = NONE
            first[own[met]] = (
                _least(firsts, low[met], np.searchsorted(stops, latest[met], "right")) - base[met]
            )

            own = np.flatnonzero(walls[step] != NONE)
            wall = walls[step[own]] * width
            first[own[earliest[np.searchsorted(stops, wall + at[own], "right")] < wall + end[own]]] = NONE

            kept = first != NONE
            base = state[step[kept]] * width
            new_stops, rows = np.unique(base + end[kept], return_inverse=True)
            new_firsts = new_stops.copy()
            np.minimum.at(new_firsts, rows, base + first[kept])
            stops = np.concatenate([stops[:-1], new_stops, _BEYOND])
            firsts = np.concatenate([firsts[:-1], new_firsts, _BEYOND])
            earliest = np.concatenate([earliest[:-1], np.minimum.accumulate(new_firsts[::-1])[::-1], _BEYOND])
        states, firsts, stops = stops[:-1] // width, firsts[:-1] % width, stops[:-1] % width
        margin = margins[np.searchsorted(index.offsets + margins, firsts, "right") - 1]
        return self._by_level[states], firsts - margin, stops - margin


def _candidates(
    found: Numbers, stops: Numbers, term: Numbers, after: Numbers, distance: Numbers, width: int
) -> tuple[Numbers, Numbers]:
    """List occurrences for steps to try, as (step, place). `term` and `after` are each step's first keys.

    If a term is commoner than the state before it, only its occurrences just after that state are listed.
    """
    low, high = np.searchsorted(found, [term, term + width])
    first, last = np.searchsorted(stops, [after, after + width])
    narrow = np.flatnonzero((after >= 0) & (last - first < high - low))
    high[narrow] = low[narrow]
    which, rows = _spread(first[narrow], last[narrow])
    steps = narrow[which]
    keys = stops[rows] - after[steps] + term[steps]
    begins, reach = np.searchsorted(found, keys), keys + distance[steps]
    met = np.flatnonzero(found[begins] <= reach)
    steps, begins, ends = steps[met], begins[met], np.searchsorted(found, reach[met], "right")
    begins[1:] = np.where(steps[1:] == steps[:-1], np.maximum(begins[1:], ends[:-1]), begins[1:])
    which, rows = _spread(np.concatenate([low, begins]), np.concatenate([high, ends]))
    steps = np.concatenate([np.arange(len(term)), steps])[which]
    return steps, found[rows] - term[steps]


def _least(values: Numbers, low: Numbers, high: Numbers) -> Numbers:
    """Return the least value in each range, none of which is empty."""
    order = np.argsort(low, kind="stable")  # reduceat also runs from each range to the next
    least = np.empty_like(low)
    least[order] = np.minimum.reduceat(values, np.stack([low[order], high[order]], axis=1).ravel())[::2]
    return least


def _spread(low: NDArray, high: NDArray) -> tuple[Numbers, Numbers]:
    """List every number in some ranges, after the position of its range."""
    sizes = high - low
    which = np.arange(len(sizes)).repeat(sizes)
    return which, np.arange(len(which)) + (high - sizes.cumsum())[which]


def _matrix(keys: Numbers, shape: tuple[int, int]) -> csr_array:
    """Return the Boolean matrix that has these cells, each a text and a column in one number."""
    keys = np.sort(keys)  # several times faster than np.unique, which hashes
    keys = np.concatenate([keys[:1], keys[1:][keys[1:] != keys[:-1]]])
    indptr = np.searchsorted(keys, np.arange(shape[0] + 1) << 32)
    return csr_array((np.ones(len(keys), bool), keys & _LOW, indptr), shape)


def _numbers(values: Sequence) -> Numbers:
    return np.array(values, np.int64)
