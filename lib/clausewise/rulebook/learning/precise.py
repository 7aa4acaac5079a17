"""The search for rules that stand alone: ANDs of groups of alternatives, held to a floor of precision."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise.data.tokens import TokenIds
from clausewise.rulebook.language import Condition
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.contexts import context_vectors
from clausewise.rulebook.learning.examples import Examples
from clausewise.rulebook.learning.kernels import RULE, Floats, Rules
from clausewise.rulebook.learning.moves import Coverage, Draft, Move, Outcome, Scout, outcome
from clausewise.rulebook.learning.prices import Prices
from clausewise.rulebook.learning.rewording import Changes, merged, ordered, tightened
from clausewise.rulebook.learning.search import START, Search
from clausewise.rulebook.learning.shapes import VETO, Parts, Shape, as_rows
from clausewise.rulebook.learning.standards import Standards
from clausewise.rulebook.learning.terms import Terms

_AMPLE_TEXTS = 1_000  # with fewer, less is asked for
_GROWTH = 0.25  # of the book, between two refits
_SURPLUSES = (0.3, 0.15, 0.05)
_N_RULES = 450  # the most in a book of many labels: an hour's reading
_RULES_PER_TERM = 0.3  # if that is more


class PreciseSearch(Search):
    """A search whose rules, and each alternative in them, have a precision of at least `floor`.

    A rule that `stays` is left as it is. Any other may gain or lose alternatives, and keeps its `meaning`.
    `vectors` has a row for each spelling. With the `tokens`' own, they tell which terms belong together.
    """

    typical_points = 10  # few rules apply to a text, so coarser points would often tie

    def __init__(
        self,
        terms: Terms,
        tokens: TokenIds,
        examples: Examples,
        weights: Floats,
        labels: Sequence[Any],
        floor: float,
        vectors: NDArray | None = None,
    ) -> None:
        self.parts, targets = Parts(terms, tokens), examples.targets
        best = targets.argmax(axis=0) == np.arange(len(targets))[:, None]
        self._truth = targets > 0.5 if examples.multilabel else best
        own = context_vectors(terms, tokens)
        self._settings = labels, floor, own if vectors is None else np.hstack([own, vectors])
        self._shapes: dict[int, Shape] = {}
        self._refused: set[tuple[int, int]] = set()
        self._inherited: set[tuple[int, int]] = set()
        super().__init__(terms, targets, weights, examples.multilabel)
        self.l2 *= self.prices.tariff.penalty

    def _survey(self, weights: Floats) -> None:
        self.standards = Standards(self.parts, self._truth, weights > 0, *self._settings)
        self.prices = Prices(self.standards)
        self.standards.refused, self.standards.inherited = self._refused, self._inherited
        self.standards.refuses = self._refuses
        self._sound: set[tuple[int, Shape]] = set()  # the rules that are known to stand
        one_text = -np.log(np.clip(self.targets.mean(dtype=float), 1e-6, 0.5))
        one_text *= min(self.standards.n_texts / _AMPLE_TEXTS, 1)
        self._threshold = self.prices.tariff.least_merit * one_text

    def refuse(self, label: int, when: Condition) -> None:
        """Never give a label this rule, in any wording that has the same texts, nor as an alternative."""
        super().refuse(label, when)
        if texts := self.parts.matches(self.parts.shape(when)):
            self._refused.add((label, texts))
        self._sound.clear()

    def _refuses(self, label: int, shape: Shape) -> bool:
        return bool(self.refused_rules) and self.refuses(label, self.parts.condition(shape))

    def adopt(self, rules: Rules) -> None:
        """Take in the rules of an earlier book."""
        for number, label in rules[["condition", "label"]].tolist():
            self._inherited.update((label, part) for _, part in self._shape(number).slots())
        rules["adopted"] = True
        self.rules = np.concatenate([self.rules, rules], dtype=RULE)
        self.reset()

    def clear(self) -> None:
        """Forget all rules, and what was refused."""
        for memory in (self._shapes, self._refused, self._inherited, self._sound):
            memory.clear()
        super().clear()

    def _shape(self, number: int) -> Shape:
        if number not in self._shapes:
            self._shapes[number] = self.parts.shape(self.condition(number))
        return self._shapes[number]

    def _drafts(self) -> list[list[Draft]]:
        """List each label's rules. One with points against its label is frozen too."""
        found: list[list[Draft]] = [[] for _ in range(self.n_labels)]
        fields = self.rules[["condition", "label", "weight", "stays", "low"]].tolist()
        for place, (number, label, weight, stays, low) in enumerate(fields):
            if number != START:
                shape = self._shape(number)
                texts = self.parts.matches(shape)
                found[label].append(Draft(label, shape, texts, weight, place, stays or low < 0))
        return found

    def _change(self, draft: Draft, shape: Shape, weight: float | None = None) -> None:
        """Reword a draft, or remove it if the shape has no groups. A new one needs a `weight`."""
        texts, weight = self.parts.matches(shape) if shape.groups else 0, weight or draft.weight
        kernels.shift(self.state, draft.label, as_rows(texts & ~draft.texts), weight)
        kernels.shift(self.state, draft.label, as_rows(draft.texts & ~texts), -weight)
        draft.shape, draft.texts, draft.weight = shape, texts, weight

    def _store(self, by_label: list[list[Draft]]) -> None:
        """Bring `rules` up to date with the drafts."""
        drafts, numbers = [x for own in by_label for x in own], self.rules["condition"].tolist()
        changed = [x for x in drafts if x.place is None or x.shape != self._shapes[numbers[x.place]]]
        gone = [x.place for x in changed if x.place is not None and not x.shape.groups]
        changed = [x for x in changed if x.shape.groups]
        conditions = [self.parts.condition(x.shape) for x in changed]
        new = self.new_rules(conditions, [as_rows(x.texts) for x in changed], [x.label for x in changed])
        new["weight"] = [x.weight for x in changed]
        # A rule from an earlier book has been reviewed, and keeps the price of its size.
        reviewed = np.array([x.place is not None and self.rules["adopted"][x.place] for x in changed], bool)
        new["price"][~reviewed] = [self.prices.rule(x.label, x.shape) for x in compress(changed, ~reviewed)]
        self._shapes.update(zip(new["condition"].tolist(), (x.shape for x in changed), strict=True))
        is_old = np.array([x.place is not None for x in changed], bool)
        for field in ("condition", "first", "last", "size", "l2", "price"):
            self.rules[field][[x.place for x in changed if x.place is not None]] = new[field][is_old]
        self.rules = np.concatenate([np.delete(self.rules, gone), new[~is_old]], dtype=RULE)

    def best_moves(
        self, n_wanted: int, drafts: list[list[Draft]] | None = None
    ) -> Iterator[tuple[Draft, Outcome]]:
        """Yield the moves that are worth making, best first. Each counts with those made before it."""
        drafts, n_new = drafts or self._drafts(), 3 + 3 * n_wanted // self.n_labels
        least = [self._threshold * bool(own) for own in drafts]  # a label's first rule may gain little
        found: list[tuple[float, Move]] = []
        coverage = Coverage(self.prices, drafts)
        for label, own in enumerate(drafts):
            found += Scout(self.prices, coverage, self.state, label, self.l2, least[label]).moves(own, n_new)
        queue = sorted((-merit, order, move) for order, (merit, move) in enumerate(found))
        while queue:
            _, order, move = heapq.heappop(queue)
            own = drafts[move.draft.label]
            result = outcome(self.prices, coverage, self.state, move, own, self.l2)
            if result is None or result.merit <= self._threshold * bool(own):
                continue
            if queue and result.merit < -0.9 * queue[0][0]:
                heapq.heappush(queue, (-result.merit, order, move))
            else:
                yield move.draft, result
                coverage.once |= move.draft.texts

    def _spare_rules(self, n_terms: int) -> float:
        """Give how many more rules a book of this size may have."""
        if self.standards.has_few_labels or self.standards.has_long_texts:  # whose rules are mostly one word
            return np.inf
        adopted, sizes = self.rules["adopted"], self.rules["size"]
        allowed = max(int(_RULES_PER_TERM * (n_terms - sizes[adopted].sum())), 2 * self.n_labels, _N_RULES)
        return allowed - int(np.count_nonzero(sizes[~adopted]))

    def _add(self, n_terms: int, n_rules: float = np.inf) -> None:
        drafts = self._drafts()
        for draft, result in self.best_moves(n_terms, drafts):
            if not draft.texts and (n_rules := n_rules - 1) < 0:
                continue
            n_terms -= result.shape.n_parts - (draft.shape.n_parts if draft.texts else 0)
            if not draft.texts:
                drafts[draft.label].append(draft)
            self._change(draft, result.shape, result.weight)
            if n_terms <= 0:
                break
        self._store(drafts)

    def step(self, n_terms: int, surplus: float = 0.1) -> None:
        """Exchange rules and alternatives for better ones, and end with at most `n_terms`."""
        wanted = int(n_terms * (1 + surplus)) + 2
        self._mend()
        while True:
            before = self.n_terms
            quota = max(min(max(int(_GROWTH * before), self.n_labels, 8), wanted - before), 2)
            self._add(quota, self._spare_rules(wanted))
            self.refit()
            if self.n_terms >= wanted or self.n_terms - before < quota:
                break
        self.prune(n_terms)
        self.refit(2)

    def finish(self, n_terms: int) -> None:
        """Make the last exchanges, and put the rules in their final wording."""
        for surplus in _SURPLUSES:
            self.step(n_terms, surplus)
            self._reword(lambda own: merged(own, self.prices, self.state, self.least_merit))
        self.step(n_terms, 0)
        self._reword(lambda own: ordered(own, self.standards))
        self._reword(lambda own: tightened(own, self.standards, self.state))
        self._mend()
        self.refit()

    def _reword(self, changes: Callable[[list[Draft]], Changes]) -> None:
        drafts = self._drafts()
        for own in drafts:
            free = [x for x in own if not x.frozen and not self.rules["adopted"][x.place]]
            for draft, shape in changes(free):
                self._change(draft, shape)
        self._store(drafts)
        self.refit(2)

    def _mend(self) -> None:
        """Take out the alternatives and rules that do not stand on the present texts."""
        drafts = self._drafts()
        for draft in (draft for own in drafts for draft in own if not draft.frozen):
            if (draft.label, draft.shape) not in self._sound:
                if (shape := self.standards.mended(draft.label, draft.shape)) != draft.shape:
                    self._change(draft, shape)
                self._sound.add((draft.label, shape))
        self._store(drafts)
        self._drop_contained()

    def _drop_contained(self) -> None:
        """Remove each free rule whose texts another rule of its label has too. Of twins, the later goes."""
        rules = self.rules
        places = np.flatnonzero((rules["condition"] != START) & (rules["weight"] >= 0))
        rows = [self.rows(rule) for rule in rules[places]]
        cells, edges = np.concatenate([self.pool[:0], *rows]), np.cumsum([0, *map(len, rows)])
        applied = csr_array(
            ((self.weights > 0)[cells].astype(np.int32), cells, edges), (len(rows), len(self.weights))
        )
        shared, gone = (applied @ applied.T).tocoo(), set()
        within = (shared.data == shared.diagonal()[shared.row]) & (shared.row != shared.col)
        inner, outer = places[shared.row[within]], places[shared.col[within]]
        is_free = ~rules["stays"][inner] & (rules["low"][inner] >= 0)
        counts = is_free & (rules["label"][inner] == rules["label"][outer])
        for place, other in sorted(
            zip(inner[counts].tolist(), outer[counts].tolist(), strict=True), reverse=True
        ):
            if place not in gone and other not in gone:
                gone.add(place)
                kernels.shift(
                    self.state, rules["label"][place], self.rows(rules[place]), -rules["weight"][place]
                )
        self.rules = np.delete(rules, sorted(gone))

    def _weakest(self, draft: Draft, coverage: Coverage) -> tuple[float, Shape]:
        """Give the merit of a rule's weakest alternative or veto, and the rule without it."""
        label, found = draft.label, (np.inf, draft.shape)
        for slot, part in draft.shape.slots():
            if slot == VETO or len(draft.shape.groups[slot]) > 1:
                shape = draft.shape.minus(slot, part)
                changed = self.parts.matches(shape) ^ draft.texts
                loss = coverage.loss(label, changed & draft.texts) - kernels.gain(
                    self.state, label, as_rows(changed), draft.weight if slot == VETO else -draft.weight
                )
                merit = loss / self.prices.part(label, shape, slot, part)
                if (label, part) in self._inherited:  # it goes only to make room
                    merit = max(merit, 0) + self._threshold
                if merit < found[0] and self.standards.stands(label, shape):
                    found = merit, shape
        return found

    def prune(self, n_terms: int) -> None:
        """Remove the rules and alternatives of least merit until `n_terms` are left. Last rules go last."""
        self._mend()
        merits, drafts, size = self.merits(), self._drafts(), self.n_terms
        queue: list[tuple[float, int | None, bool, Draft]] = []
        coverage = Coverage(self.prices, drafts)
        for own in drafts:
            for draft in own:
                merits[draft.place] += (
                    coverage.loss(draft.label, draft.texts) / self.rules["price"][draft.place]
                )
            lead = max(own, key=lambda draft: merits[draft.place], default=None)
            for draft in (draft for draft in own if not self.rules["stays"][draft.place]):
                queue.append((float(merits[draft.place]) + 1e6 * (draft is lead), draft.place, True, draft))
                queue.append(
                    (np.inf if draft.frozen else self._weakest(draft, coverage)[0], draft.place, False, draft)
                )
        wholes = sorted(entry for entry in queue if entry[2] and not self.rules["adopted"][entry[1]])
        for _, _, _, draft in wholes[: int(max(-self._spare_rules(n_terms), 0))]:
            size -= self.parts.size(draft.shape)
            self._change(draft, Shape())
        heapq.heapify(queue)
        self.least_merit = self._threshold  # and then the highest that is pruned
        while queue and (size > n_terms or queue[0][0] < 0.7 * self._threshold):
            merit, place, is_whole, draft = heapq.heappop(queue)
            if not draft.shape.groups or merit == np.inf:
                continue
            now, shape = (merit, Shape()) if is_whole else self._weakest(draft, coverage)
            if now <= merit + 0.1 * abs(merit):
                size -= self.parts.size(draft.shape) - self.parts.size(shape)
                self.least_merit = max(self.least_merit, merit)
                self._change(draft, shape)
                now = self._weakest(draft, coverage)[0]
            heapq.heappush(queue, (now, place, False, draft))
        self._store(drafts)
