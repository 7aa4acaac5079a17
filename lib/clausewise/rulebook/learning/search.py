"""The search for the best rules of a given size: add too many, refit, and prune back."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from clausewise.rulebook.language import And, Condition, Or, Term, canonical, flattened, size, terms_in
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.evidence import doubts, find_candidates
from clausewise.rulebook.learning.kernels import RULE, Floats, Rules, State
from clausewise.rulebook.learning.terms import Terms

START = -1  # the condition of a label's starting points, which holds on every text
MIN_MERIT = 0.1  # in nats
_PENALTY = 1.7
_FEW_TEXTS = 100  # with fewer, the full penalty would keep a book from fitting its own examples
_SURPLUS = 0.25  # of the budget: what a step adds beyond it, before it prunes
_OFFERS_PER_TERM = 4
_BLOCK = 64  # rules of one label that can make up for each other when one is pruned
_MAX_SCORE = 60.0

_Groups = frozenset[frozenset[str]]


class Search:
    """Rules with real weights, fitted as one logistic regression.

    Parameters
    ----------
    terms : Terms
    targets : ndarray of shape (n_labels, n_texts)
    weights : ndarray of shape (n_texts,)
        A text of weight 0 is scored but not learned from.
    multilabel : bool
    """

    typical_points = 6  # of the median rule

    def __init__(self, terms: Terms, targets: NDArray[np.float32], weights: Floats, multilabel: bool) -> None:
        self.terms, self.targets, self.multilabel = terms, targets, multilabel
        self.n_labels, n_texts = targets.shape
        self.pool = np.concatenate([terms.texts.indices, np.arange(n_texts)]).astype(np.uint32)
        # The rarer the labels, the larger the weights that it takes to make one of them likely.
        self.l2 = _PENALTY / np.log(1 / np.clip(targets.mean(dtype=float), 1e-6, 0.5)) ** 1.5
        self.l2 *= min(n_texts / _FEW_TEXTS, 1)
        self._barred: list[int] = []
        self.refused_rules: dict[tuple[int, str], list[_Groups]] = {}  # by label and one alternative
        self._compounds: list[Condition] = []  # numbered after the terms
        self._support = np.diff(terms.texts.indptr).astype(float)
        self._by_text = terms.texts.T.tocsr()

        self._starts = starts = np.zeros(self.n_labels, RULE)
        starts["condition"] = starts["meaning"] = starts["topic"] = START
        starts["first"], starts["last"] = len(self.pool) - n_texts, len(self.pool)
        starts["label"], starts["stays"], starts["l2"] = np.arange(self.n_labels), True, 0.01
        starts["low"], starts["high"], starts["price"] = -np.inf, np.inf, 1
        self.weights = np.empty(0)
        self.restart(weights)

    def restart(self, weights: Floats, rules: Rules | None = None) -> None:
        """Go on with other sample weights, from these rules or from none."""
        if not np.array_equal(weights, self.weights):
            self._survey(weights)
        self.weights, self.least_merit = weights, MIN_MERIT
        if rules is None:
            rules, shares = self._starts.copy(), (self.targets @ weights + 0.5) / (weights.sum() + 1)
            rules["weight"] = logit(shares) if self.multilabel else np.log(shares) - np.log(shares).mean()
        self.rules = rules
        self._set_penalties(rules)
        self.reset()

    def clear(self) -> None:
        """Forget all rules and refusals, so that a search can serve many books."""
        self._barred, self.refused_rules = [], {}
        self.pool, self._compounds = self.pool[: self._starts["last"][0]], []
        self.restart(self.weights)

    def refuse(self, label: int, when: Condition) -> None:
        """Never give a label this rule. If it is one term, that goes for the term's other forms too."""
        groups = _groups(when)
        self.refused_rules.setdefault((label, min(map(min, groups))), []).append(groups)
        if isinstance(when, Term) and (meaning := self.terms.meaning(when)) is not None:
            self._barred.append(meaning * self.n_labels + label)

    def refuses(self, label: int, when: Condition) -> bool:
        """Tell whether `refuse` was given this rule, or this rule less some of its alternatives."""
        groups = _groups(when)
        return any(
            len(refused) == len(groups) and all(any(own <= group for own in refused) for group in groups)
            for key in frozenset().union(*groups)
            for refused in self.refused_rules.get((label, key), ())
        )

    def _survey(self, weights: Floats) -> None:
        self._candidates = find_candidates(self._by_text, self.terms.parts, self.targets, weights)

    @property
    def n_terms(self) -> int:
        return int(self.rules["size"].sum())

    def condition(self, number: int) -> Condition:
        """Return the condition that has this number."""
        return self.terms[number] if number < len(self.terms) else self._compounds[number - len(self.terms)]

    def rows(self, rule: np.void) -> kernels.Rows:
        """Return the texts that a rule applies to."""
        return self.pool[rule["first"] : rule["last"]]

    def scores(self) -> Floats:
        """Return the log-odds, (label, text)."""
        scores = np.zeros(self.targets.shape)
        kernels.add_weights(scores, self.pool, self.rules)
        return scores

    def reset(self) -> None:
        """Compute the state afresh, after a change to `rules` or `weights`."""
        odds = self.scores()
        if not self.multilabel:
            odds -= odds.max(axis=0)
        np.exp(np.clip(odds, -_MAX_SCORE, _MAX_SCORE / 3, out=odds), out=odds)
        totals = odds + 1 if self.multilabel else odds.sum(axis=0, keepdims=True)
        self.state = State(odds, totals, self.targets, self.weights)

    def refit(self, n_sweeps: int = 3) -> None:
        """Improve the weights."""
        kernels.descend(self.state, self.pool, self.rules, n_sweeps)

    def step(self, n_terms: int, surplus: float = _SURPLUS) -> None:
        """Exchange rules for better ones, and end with at most `n_terms`."""
        self._add(max(int(n_terms * (1 + surplus)) + 2 - self.n_terms, 2))
        self.refit()
        self.prune(n_terms)
        self.refit(2)

    def new_rules(
        self, conditions: Sequence[Condition], rows: Sequence[NDArray], labels: Sequence[int] | NDArray
    ) -> Rules:
        """Return rules of weight 0 for conditions that hold on these rows."""
        rules = np.zeros(len(conditions), RULE)
        rules["condition"] = len(self.terms) + len(self._compounds) + np.arange(len(rules))
        rules["meaning"], rules["label"], rules["high"] = -rules["condition"] - 2, labels, np.inf
        edges = len(self.pool) + np.cumsum([0, *map(len, rows)])
        rules["first"], rules["last"] = edges[:-1], edges[1:]
        rules["price"] = rules["size"] = [size(condition) for condition in conditions]
        self._compounds += conditions
        self.pool = np.concatenate([self.pool, *rows], dtype=np.uint32, casting="unsafe")
        self._set_penalties(rules)
        return rules

    def reword(self, places: list[int], conditions: Sequence[Condition], rows: Sequence[NDArray]) -> None:
        """Give the rules at these places other conditions, which hold on these rows."""
        new = self.new_rules(conditions, rows, self.rules["label"][places])
        for field in ("condition", "first", "last", "size", "l2"):
            self.rules[field][places] = new[field]
        self.reset()

    def adopt(self, rules: Rules) -> None:
        """Take in the rules of an earlier book. Their terms are not offered to their labels again."""
        for rule in rules:
            meanings = map(self.terms.meaning, terms_in(self.condition(rule["condition"])))
            known = np.array([meaning for meaning in meanings if meaning is not None], np.int64)
            self._barred += (known * self.n_labels + rule["label"]).tolist()
        rules["adopted"] = True
        self.rules = np.concatenate([self.rules, rules], dtype=RULE)
        self.reset()

    def _term_rules(self, numbers: NDArray[np.integer], labels: NDArray[np.integer] | int) -> Rules:
        rules, terms = np.zeros(len(numbers), RULE), self.terms
        rules["condition"], rules["label"], rules["size"], rules["high"] = numbers, labels, 1, np.inf
        rules["first"], rules["last"] = terms.texts.indptr[numbers], terms.texts.indptr[numbers + 1]
        rules["price"], rules["meaning"] = terms.prices[numbers], terms.meanings[numbers]
        rules["topic"] = terms.topics[numbers]
        return rules

    def _set_penalties(self, rules: Rules) -> None:
        learned = rules["condition"] != START
        hits, support = kernels.count(self.targets, self.weights, self.pool, rules[learned])
        n_own = (self.targets @ self.weights.astype(np.float32))[rules["label"][learned]]
        rules["l2"][learned] = self.l2 * doubts(hits, support, n_own, self.weights.sum())

    def offers(self, n_offers: int) -> tuple[Rules, Floats]:
        """Give the most promising rules of one term, at a weight of 0, and their estimated merits."""
        found = []
        by_text, floor = kernels.unsigned(self._by_text), self.least_merit / 3
        for label, (numbers, doubt) in enumerate(self._candidates):
            sums = kernels.residuals(self.state, *by_text, len(self.terms), label)
            merits = kernels.screen(*sums, numbers, self.l2 * doubt, self._support, self.terms.prices, floor)
            best = _highest(merits, n_offers)
            found.append((numbers[best], np.full(len(best), label), merits[best], doubt[best]))
        numbers, labels, merits, doubt = map(np.concatenate, zip(*found, strict=True))
        taken = self.rules["condition"] * self.n_labels + self.rules["label"]
        merits[np.isin(numbers.astype(np.int64) * self.n_labels + labels, taken)] = 0
        merits[np.isin(self.terms.meanings[numbers] * self.n_labels + labels, self._barred)] = 0
        best = _highest(merits, n_offers)
        offers = self._term_rules(numbers[best], labels[best])
        offers["l2"] = self.l2 * doubt[best]
        return offers, merits[best]

    def _add(self, n_terms: int) -> None:
        offers, merits = self.offers(_OFFERS_PER_TERM * n_terms + 20)
        kernels.add_best(self.state, self.pool, offers, merits, n_terms, MIN_MERIT)
        self.rules = np.concatenate([self.rules, offers[offers["weight"] > 0]], dtype=RULE)

    def cover(self) -> bool:
        """Give each label that has no rule its best term, however little that gains. Tell if any got one."""
        before = len(self.rules)
        for label in np.setdiff1d(np.arange(self.n_labels), self.rules["label"][self.rules["size"] > 0]):
            hits = self.terms.texts @ (self.targets[label] * self.weights)
            merits = hits**2 / (self.terms.texts @ self.weights + 1) / self.terms.prices
            merits[np.isin(self.terms.meanings * self.n_labels + label, self._barred)] = 0
            if merits.any():
                rule = self._term_rules(merits.argmax()[None], label)
                self._set_penalties(rule)
                self.rules = np.concatenate([self.rules, rule], dtype=RULE)
        return len(self.rules) > before

    def merits(self) -> Floats:
        """Sort the rules, and give what each is worth for its price if the nearest could make up for it."""
        self.rules = rules = self.rules[np.lexsort((self.rules["topic"], self.rules["label"]))]
        lost = kernels.losses(self.state, self.pool, rules)
        merits = np.full(len(rules), np.inf)
        edges = np.searchsorted(rules["label"], np.arange(self.n_labels + 1))
        for start, stop in pairwise(edges):
            for first in range(start + 1, stop, _BLOCK):
                block = np.r_[start, first : min(first + _BLOCK, stop)]
                own = rules[block]
                hessian = kernels.hessian(self.state, self.pool, own)
                scales = lost[block] / (own["weight"] ** 2 * hessian.diagonal() * own["price"] + 1e-12)
                merits[block] = kernels.eliminate(np.linalg.inv(hessian), own, scales)
        return merits

    def prune(self, n_terms: int) -> None:
        """Remove the rules of least merit until `n_terms` are left. Each label keeps one if it can."""
        merits, rules = self.merits(), self.rules
        order = np.argsort(-merits, kind="stable")
        order = order[rules["condition"][order] != START]
        # A label has one rule for each meaning, so that card* does not stand beside cards.
        order = order[
            _is_first((rules["meaning"] * self.n_labels + rules["label"])[order]) | rules["stays"][order]
        ]
        leads = _is_first(rules["label"][order]) | rules["stays"][order]
        order = np.r_[order[leads], order[~leads & (merits[order] > MIN_MERIT)]]
        fits = (np.cumsum(rules["size"][order]) <= n_terms) | rules["stays"][order]
        self.least_merit = float(merits[order[~fits]].max(initial=MIN_MERIT))
        kept = rules["condition"] == START
        kept[order[fits]] = True
        for rule in rules[~kept]:
            kernels.shift(self.state, rule["label"], self.rows(rule), -rule["weight"])
        self.rules = rules[kept]


def _groups(when: Condition) -> _Groups:
    """Read a condition as an AND of groups of alternatives, in no order."""
    return frozenset(frozenset(map(canonical, flattened(group, Or))) for group in flattened(when, And))


def _highest(merits: Floats, n_wanted: int) -> NDArray[np.intp]:
    """Give the places of the highest merits above 0."""
    places = np.flatnonzero(merits)
    return places[np.argsort(-merits[places], kind="stable")[:n_wanted]]


def _is_first(keys: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Mark the first occurrence of each key."""
    marks = np.zeros(len(keys), bool)
    marks[np.unique(keys, return_index=True)[1]] = True
    return marks
