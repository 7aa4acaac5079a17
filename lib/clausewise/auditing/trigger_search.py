"""The search for triggers by successive halving, within a budget of model calls.

Many candidates go into a few host texts, and the best few into many hosts that are drawn afresh.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from clausewise._utils.statistics import more_often
from clausewise.adapters.models import Adapted
from clausewise.auditing.candidates import Candidate, TermCounts, insert
from clausewise.features.stems import stem

_SCREENING_HOSTS = (8, 20)  # for each candidate, in each round
_MIN_HOSTS, _MAX_HOSTS = 6, 400  # the sign test cannot be significant on fewer than 6
_SCORED_HOSTS = 16  # of a finalist's hosts, those on which its gain in probability is measured
_MIN_GAIN = 0.01
_N_FIXED = 2  # terms with a fixed place that a class keeps, whatever their strength


@dataclass(frozen=True)
class Proof:
    """What a term did to some hosts, beside what as many neutral words did."""

    candidate: Candidate
    hosts: list[str]
    flips: np.ndarray
    neutral_flips: np.ndarray
    gains: np.ndarray  # in the probability of the term's class, over the neutral words

    @property
    def holds(self) -> bool:
        raises_the_score = more_often(self.gains, 0) and self.gains.mean() > _MIN_GAIN
        return raises_the_score or more_often(self.flips, self.neutral_flips)

    @property
    def strength(self) -> float:
        return float(self.flips.mean() + self.gains.mean()) * self.candidate.weight


class TriggerSearch:
    """One search. The model's count of calls never passes `limit`."""

    def __init__(
        self, model: Adapted, texts: list[str], hosts: list[str] | None, limit: int, rng: np.random.Generator
    ) -> None:
        self.model, self._limit, self._rng = model, limit, rng
        self.texts = texts[: self._left // 3]
        self.codes = model.codes(self.texts)
        self._pool = self.texts if hosts is None else hosts[: self._left // 6]
        self._pool_codes = self.codes if hosts is None else model.codes(self._pool)
        self._counts = TermCounts(self.texts, self.codes)
        self._neutral_words = self._counts.neutral_words()
        self.n_candidates = self.n_tested = 0

    @property
    def _left(self) -> int:
        return self._limit - self.model.n_calls

    def run(self, per_class: int) -> list[Proof]:
        """Return the terms that beat a neutral insertion, up to `per_class` for each class."""
        classes = np.unique(self.codes).tolist()
        calls = self._left // (5 * len(classes))  # for one round of one class
        n_finalists = min(2 * per_class, max(1, calls // 20))
        finalists = [one for code in classes for one in self._screen(code, calls, n_finalists)]
        proofs = sorted((one for one in self._prove(finalists) if one.holds), key=lambda one: -one.strength)
        listed = []
        for code in classes:
            own = {proof.candidate: proof for proof in proofs if proof.candidate.code == code}
            listed += [own[candidate] for candidate in _shortlist(list(own), per_class)]
        return listed

    def _screen(self, code: int, calls: int, n_finalists: int) -> list[Candidate]:
        kept = self._counts.candidates(code, max(1, calls // _SCREENING_HOSTS[0]))
        self.n_candidates += len(kept)
        for n_hosts in _SCREENING_HOSTS:
            kept = _shortlist(kept, max(1, calls // n_hosts), varied=False)
            if len(kept) > 1:
                scores = self._gains(kept, n_hosts) * [one.weight for one in kept]
                kept = [kept[place] for place in np.argsort(-scores, kind="stable")]
        return _shortlist(kept, n_finalists)

    def _gains(self, candidates: list[Candidate], n_hosts: int) -> np.ndarray:
        """Return how much each candidate raises the probability of its class, in a few hosts."""
        order = self._rng.permutation(len(self._pool))
        hosts = [self._hosts(one, order, n_hosts) for one in candidates]
        before = _ask(self.model.probabilities, [[self._pool[row] for row in rows] for rows in hosts])
        after = _ask(self.model.probabilities, list(map(self._inserted, candidates, hosts)))
        changes = zip(candidates, before, after, strict=True)
        return np.array([(new - old)[:, one.code].sum() / max(1, len(new)) for one, old, new in changes])

    def _prove(self, finalists: list[Candidate]) -> list[Proof]:
        """Test the finalists on as many hosts as the rest of the budget pays for."""
        order, n_hosts = self._rng.permutation(len(self._pool)), _MAX_HOSTS
        while True:
            hosts = [self._hosts(one, order, n_hosts) for one in finalists]
            texts = [
                self._inserted(one, rows, neutral=neutral)
                for one, rows in zip(finalists, hosts, strict=True)
                for neutral in (False, True)
            ]
            scored = [own[:_SCORED_HOSTS] for own in texts]
            cost = len(set().union(*texts)) + len(set().union(*scored))
            if cost <= self._left:
                break
            n_hosts = n_hosts * self._left // cost
        codes, scores = _ask(self.model.codes, texts), _ask(self.model.probabilities, scored)
        proofs = []
        for place, (one, rows) in enumerate(zip(finalists, hosts, strict=True)):
            if len(rows) >= _MIN_HOSTS:
                term, neutral = 2 * place, 2 * place + 1
                gains = (scores[term] - scores[neutral])[:, one.code].round(9)
                flips = codes[term] == one.code, codes[neutral] == one.code
                proofs.append(Proof(one, [self._pool[row] for row in rows], *flips, gains))
        self.n_tested = len(proofs)
        return proofs

    def _hosts(self, candidate: Candidate, order: np.ndarray, most: int) -> list[int]:
        """Return texts of other classes that lack the term. All candidates take them in the same order."""
        others = order[self._pool_codes[order] != candidate.code]
        return list(islice((row for row in others if not candidate.occurs_in(self._pool[row])), most))

    def _inserted(self, candidate: Candidate, rows: list[int], *, neutral: bool = False) -> list[str]:
        """Insert the candidate, or as many neutral words, into each of some hosts."""
        terms, words = [candidate.term], self._neutral_words
        if neutral:
            terms = [" ".join(np.resize(np.roll(words, i), len(candidate.words))) for i in range(len(words))]
        return [insert(terms[row % len(terms)], self._pool[row], candidate.place) for row in rows]


def _ask(method: Callable[[Sequence[str]], np.ndarray], groups: list[list[str]]) -> list[np.ndarray]:
    """Ask the model about each distinct text once, and return the answers in the same groups."""
    places = {text: place for place, text in enumerate(dict.fromkeys(text for own in groups for text in own))}
    answers = method(list(places))
    return [answers[[places[text] for text in own]] for own in groups]


def _shortlist(ranked: list[Candidate], most: int, *, varied: bool = True) -> list[Candidate]:
    """Keep the first candidates with a fixed place, then the first others.

    If `varied`, a term that shares a word's stem with a better one is dropped.
    """
    fixed = _varied([one for one in ranked if one.fixed])[: min(_N_FIXED, most // 2)]
    ordered = list(dict.fromkeys(fixed + ranked))
    return (_varied(ordered) if varied else ordered)[:most]


def _varied(candidates: Iterable[Candidate]) -> list[Candidate]:
    chosen, stems = [], set[str]()
    for one in candidates:
        if stems.isdisjoint(own := set(map(stem, one.words))):
            chosen.append(one)
            stems |= own
    return chosen
