"""The search for the best rules of a given size: add too many, refit, and prune back."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from clausewise.rulebook.language import And, Condition, Not, terms_in
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.kernels import RULE, Floats, Rules, State
from clausewise.rulebook.learning.terms import NO_WORD, Terms

START = -1  # the condition of a label's starting points, which holds on every text
MIN_MERIT = 0.5  # in nats
_BLOCK = 64
_MAX_SCORE = 60.0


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

    def __init__(self, terms: Terms, targets: NDArray[np.float32], weights: Floats, multilabel: bool) -> None:
        self.terms, self.targets, self.multilabel = terms, targets, multilabel
        self.n_labels, n_texts = targets.shape
        self.pool = np.concatenate([terms.texts.indices, np.arange(n_texts)]).astype(np.uint32)
        self._barred: list[int] = []
        self._compounds: list[Condition] = []  # numbered after the terms
        self._support = np.diff(terms.texts.indptr).astype(float)
        by_text = terms.texts.tocsc()
        self._by_text = by_text.indptr.astype(np.int64), by_text.indices.astype(np.uint32)
        by_text = terms.texts[: int((terms.words[:, 1] == NO_WORD).sum())].tocsc()
        self._words_by_text = by_text.indptr.astype(np.int64), by_text.indices.astype(np.uint32)

        self._starts = starts = np.zeros(self.n_labels, RULE)
        starts["condition"] = starts["meaning"] = starts["topic"] = START
        starts["first"], starts["last"] = len(self.pool) - n_texts, len(self.pool)
        starts["label"], starts["stays"], starts["l2"] = np.arange(self.n_labels), True, 0.01
        starts["low"], starts["high"], starts["price"] = -np.inf, np.inf, 1
        self.restart(weights)

    def restart(self, weights: Floats, rules: Rules | None = None) -> None:
        """Go on with other sample weights, from these rules or from none."""
        self.weights, self.l2, self.least_merit = weights, 1.0, MIN_MERIT
        if rules is None:
            rules, shares = self._starts.copy(), (self.targets @ weights + 0.5) / (weights.sum() + 1)
            rules["weight"] = logit(shares) if self.multilabel else np.log(shares) - np.log(shares).mean()
        self.rules = rules
        self.tune_penalty()
        self.reset()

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

    def step(self, n_terms: int, surplus: float = 0.25, compounds: bool = False) -> None:
        """Exchange rules for better ones, and end with at most `n_terms`."""
        if compounds:
            self._narrow()
        self._add(max(int(n_terms * (1 + surplus)) + 2 - self.n_terms, 2))
        self.refit()
        self.prune(n_terms)
        self.refit(2)
        self.tune_penalty()

    def tune_penalty(self) -> None:
        """Set the L2 penalty that suits weights of the present size, as in empirical Bayes."""
        learned = (self.rules["condition"] != START) & (self.rules["low"] < self.rules["high"])
        if learned.any():
            self.l2 = float(np.clip(2 / np.mean(self.rules["weight"][learned] ** 2 + 1e-9), 0.02, 1.5))
            self.rules["l2"][learned] = self.l2

    def new_rules(
        self, conditions: Sequence[Condition], rows: Sequence[NDArray], labels: Sequence[int]
    ) -> Rules:
        """Return rules of weight 0 for conditions that hold on these rows."""
        rules = self._blank(len(conditions))
        rules["condition"] = len(self.terms) + len(self._compounds) + np.arange(len(rules))
        rules["meaning"], rules["label"] = -rules["condition"] - 2, labels
        edges = len(self.pool) + np.cumsum([0, *map(len, rows)])
        rules["first"], rules["last"] = edges[:-1], edges[1:]
        rules["price"] = rules["size"] = [len(terms_in(condition)) for condition in conditions]
        self._compounds += conditions
        self.pool = np.concatenate([self.pool, *rows], dtype=np.uint32, casting="unsafe")
        return rules

    def adopt(self, rules: Rules) -> None:
        """Take in the rules of an earlier book. Their terms are not offered to their labels again."""
        for rule in rules:
            meanings = map(self.terms.meaning, terms_in(self.condition(rule["condition"])))
            known = np.array([meaning for meaning in meanings if meaning is not None], np.int64)
            self._barred += (known * self.n_labels + rule["label"]).tolist()
        rules["adopted"] = True
        self.rules = np.concatenate([self.rules, rules], dtype=RULE)
        self.reset()

    def term_rules(self, numbers: NDArray[np.integer], labels: NDArray[np.integer] | int) -> Rules:
        """Return rules of weight 0 that have one term each."""
        rules, terms = self._blank(len(numbers)), self.terms
        rules["condition"], rules["label"], rules["size"] = numbers, labels, 1
        rules["first"], rules["last"] = terms.texts.indptr[numbers], terms.texts.indptr[numbers + 1]
        rules["price"], rules["meaning"] = terms.prices[numbers], terms.meanings[numbers]
        rules["topic"] = terms.topics[numbers]
        return rules

    def _blank(self, n_rules: int) -> Rules:
        rules = np.zeros(n_rules, RULE)
        rules["high"], rules["l2"] = np.inf, self.l2
        return rules

    def _offers(self, label: int, n_offers: int, floor: float) -> tuple[NDArray[np.int64], Floats]:
        numbers, merits = kernels.screen(
            self.state, *self._by_text, self._support, self.terms.prices, self.l2, label, floor
        )
        best = np.argsort(-merits, kind="stable")[:n_offers]
        return numbers[best], merits[best]

    def _add(self, n_terms: int) -> None:
        n_offers = int(4 * n_terms) + 20
        floor = self.least_merit / 3
        found = [self._offers(label, n_offers, floor) for label in range(self.n_labels)]
        numbers, merits = map(np.concatenate, zip(*found, strict=True))
        labels = np.repeat(np.arange(self.n_labels), [len(each) for each, _ in found])
        taken = self.rules["condition"] * self.n_labels + self.rules["label"]
        merits[np.isin(numbers * self.n_labels + labels, taken)] = 0
        merits[np.isin(self.terms.meanings[numbers] * self.n_labels + labels, self._barred)] = 0
        best = np.argsort(-merits, kind="stable")[: min(n_offers, np.count_nonzero(merits))]
        offers = self.term_rules(numbers[best], labels[best])
        kernels.add_best(self.state, self.pool, offers, merits[best], n_terms, MIN_MERIT)
        self.rules = np.concatenate([self.rules, offers[offers["weight"] > 0]], dtype=RULE)

    def cover(self) -> bool:
        """Give each label that has no rule its best term, however little that gains. Tell if any got one."""
        before = len(self.rules)
        for label in np.setdiff1d(np.arange(self.n_labels), self.rules["label"][self.rules["size"] > 0]):
            hits = self.terms.texts @ (self.targets[label] * self.weights)
            merits = hits**2 / (self.terms.texts @ self.weights + 1) / self.terms.prices
            if merits.any():
                self.rules = np.concatenate(
                    [self.rules, self.term_rules(merits.argmax()[None], label)], dtype=RULE
                )
        return len(self.rules) > before

    def _narrow(self) -> None:
        """Add a word to a rule with AND or AND NOT, where that gains more than the weakest terms do."""
        places = np.flatnonzero(~self.rules["stays"] & ~self.rules["adopted"] & (self.rules["size"] < 3))
        prices = self.terms.prices[: int((self.terms.words[:, 1] == NO_WORD).sum())] ** 2
        words, merits = kernels.narrowings(
            self.state, self.pool, self.rules[places], *self._words_by_text, prices
        )
        merits /= 2
        touched = np.zeros(self.targets.shape, bool)
        changed, conditions, rows, added = [], [], [], []
        for at in np.argsort(-merits.max(axis=1), kind="stable")[
            : (merits.max(axis=1) > self.least_merit).sum()
        ]:
            rule, negated = self.rules[places[at]], bool(merits[at].argmax())
            word = words[at, int(negated)]
            own = self.rows(rule)
            has = np.zeros(len(self.weights), bool)
            has[self.pool[self.terms.texts.indptr[word] : self.terms.texts.indptr[word + 1]]] = True
            keeps = has[own] != negated
            if touched[rule["label"], own[~keeps]].mean() > 0.2:
                continue
            touched[rule["label"], own[~keeps]] = True
            when = self.condition(rule["condition"])
            parts = when.operands if isinstance(when, And) else (when,)
            conditions.append(And((*parts, Not(self.terms[word]) if negated else self.terms[word])))
            changed.append(places[at])
            rows.append(own[keeps])
            added.append(self.terms.prices[word])
            kernels.shift(self.state, rule["label"], own[~keeps], -rule["weight"])
        old = self.rules[changed]
        new = self.new_rules(conditions, rows, old["label"])
        new["weight"], new["topic"], new["meaning"] = old["weight"], old["topic"], old["meaning"]
        new["price"] = old["price"] + added
        self.rules[changed] = new

    def _merits(self) -> Floats:
        """Give what each rule is worth for its price, if the rules nearest to it could make up for it."""
        rules = self.rules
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
        self.rules = rules = self.rules[np.lexsort((self.rules["topic"], self.rules["label"]))]
        merits = self._merits()
        order = np.argsort(-merits, kind="stable")
        order = order[rules["condition"][order] != START]
        # A label has one rule for each meaning, so that card* does not stand beside cards.
        firsts = np.unique((rules["meaning"] * self.n_labels + rules["label"])[order], return_index=True)[1]
        is_first = np.zeros(len(order), bool)
        is_first[firsts] = True
        order = order[is_first | rules["stays"][order]]
        leads = np.zeros(len(order), bool)
        leads[np.unique(rules["label"][order], return_index=True)[1]] = True
        leads |= rules["stays"][order]
        order = np.r_[order[leads], order[~leads & (merits[order] > MIN_MERIT)]]
        fits = (np.cumsum(rules["size"][order]) <= n_terms) | rules["stays"][order]
        self.least_merit = MIN_MERIT if fits.all() else max(float(merits[order[~fits]].max()), MIN_MERIT)
        kept = rules["condition"] == START
        kept[order[fits]] = True
        for rule in rules[~kept]:
            kernels.shift(self.state, rule["label"], self.rows(rule), -rule["weight"])
        self.rules = rules[kept]
