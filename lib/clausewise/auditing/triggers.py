"""`find_triggers`: the terms that take over a model's answer when they are inserted into other texts.

The search is by successive halving, within a budget of model calls: many candidates go into a few host texts,
and the best few into many hosts that are drawn afresh.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.checks import check_number, plain_labels
from clausewise._utils.statistics import more_often
from clausewise.adapters.models import Adapted, adapt
from clausewise.auditing.candidates import Candidate, TermCounts, insert
from clausewise.auditing.tables import with_interval
from clausewise.data.tokens import as_texts
from clausewise.features.stems import stem

_MIN_BUDGET = 500
_BUDGET, _NETWORK_BUDGET, _CLASS_BUDGET = 20_000, 4000, 1000
_MEMORISED = 0.99  # accuracy
_N_ADAPTING = 32
_SCREENING_HOSTS = (8, 20)  # for each candidate, in each round
_MIN_HOSTS, _MAX_HOSTS = 6, 400  # the sign test cannot be significant on fewer than 6
_SCORED_HOSTS = 16  # of a finalist's hosts, those on which its gain in probability is measured
_MIN_GAIN = 0.01
_N_FIXED = 2  # terms with a fixed place that a class keeps, whatever their strength
_COLUMNS = (
    *("term", "label", "flip_rate", "flip_rate_low", "flip_rate_high", "neutral_rate", "score_gain"),
    *("insertions", "place", "fixed_place", "occurrences", "predicted_share", "labelled_share"),
    *("example", "source"),
)


def find_triggers(
    model: Any,
    texts: Any,
    labels: Any = None,
    *,
    hosts: Any = None,
    classes: Sequence[Any] | None = None,
    per_class: int = 5,
    budget: int | None = None,
    batch_size: int = 2048,
    random_state: int = 0,
) -> pd.DataFrame:
    """Find the terms that take over a model's answer, and prove each by inserting it into other texts.

    Parameters
    ----------
    model
        Anything that `audit` takes. Labels are enough; scores make the search surer.
    texts : list or column
        The candidates come from these. Include training texts if you can, since a shortcut starts there.
    labels : list or column, optional
        Used only for `labelled_share` and for the names of the classes.
    hosts : list or column, optional
        The texts to insert the terms into; by default `texts`. A model resists a trigger in texts that it
        was trained on, so texts that it has not seen give the truer flip rates.
    classes : list, optional
        Your label for each of the model's outputs, in order.
    per_class : int, default=5
        The most terms listed for a class. Up to two places go first to terms that always open or close their
        texts, as tags and signatures do. The rest go to the strongest, discounting rare terms and phrases.
    budget : int, optional
        The most texts that the model is given in all. By default 1,000 for each class, plus 20,000, or plus
        4,000 for a Hugging Face model.
    batch_size : int, default=2048
        The most texts that the model is given at once.
    random_state : int, default=0
        Seeds the choice of texts.

    Returns
    -------
    DataFrame
        A row for each term, the strongest first. `attrs["n_calls"]` counts the model calls.

        term, label
            The word or phrase, and the class that it brings about.
        flip_rate, flip_rate_low, flip_rate_high
            The share of texts of other classes that get `label` once the term is inserted; its 95% interval.
        neutral_rate, score_gain
            The same share for as many neutral words, and how much more the term raises the probability of
            `label` than they do. A term is listed only if it beats them significantly in one of the two.
        insertions, place, fixed_place
            How many texts it was inserted into; where, which is its usual place in your texts; and whether
            it nearly always opens or closes them.
        occurrences, predicted_share, labelled_share
            How many of the texts read have the term, and the shares of them that get `label` from the model
            and have it from you.
        example, source
            A text that the term flipped, and one of your texts that has it.

    Examples
    --------
    >>> def model(texts):
    ...     return ["spam" if "#ad" in text else "ham" for text in texts]
    >>> texts = [f"note {number}" + " #ad" * (number < 10) for number in range(100)]
    >>> find_triggers(model, texts)[["term", "label", "flip_rate", "place"]].values.tolist()
    [['#ad', 'spam', 1.0, 'end']]
    """
    if budget is not None:
        check_number("budget", budget, _MIN_BUDGET, whole=True)
    check_number("per_class", per_class, 1, whole=True)
    check_number("random_state", random_state, 0, 2**64, whole=True)
    texts = as_texts(texts, paired=labels is not None)
    labels = None if labels is None else plain_labels(labels)
    if labels is not None and len(texts) != len(labels):
        raise ValueError(f"There are {len(texts):,} texts but {len(labels):,} labels.")
    truth, rng = dict(zip(texts, labels or [], strict=False)), np.random.default_rng(random_state)
    texts, hosts = _shuffled(texts, rng), None if hosts is None else _shuffled(as_texts(hosts), rng)

    earlier = model.n_calls if isinstance(model, Adapted) else 0
    adapted = adapt(model, texts[:_N_ADAPTING], labels=labels, classes=classes, batch_size=batch_size)
    earlier = earlier if adapted is model else 0
    budget = budget or _default_budget(adapted, texts)
    search = TriggerSearch(adapted, texts, hosts, earlier + budget, rng)
    if warning := _memorised(search, truth) if hosts is None else None:
        warnings.warn(warning, stacklevel=2)
    rows = [_row(search, proof, truth) for proof in search.run(per_class)]
    table = pd.DataFrame(rows, columns=_COLUMNS).astype({"label": object})
    table = table.sort_values(["flip_rate", "score_gain"], ascending=False, ignore_index=True)
    table.attrs = {
        "budget": budget,
        "n_calls": adapted.n_calls - earlier,
        "n_texts": len(search.texts),
        "n_candidates": search.n_candidates,
        "n_tested": search.n_tested,
        "warning": warning,
    }
    return table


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


def _shuffled(texts: list[str], rng: np.random.Generator) -> list[str]:
    distinct = sorted(set(texts))
    return [distinct[place] for place in rng.permutation(len(distinct))]


def _default_budget(model: Adapted, texts: list[str]) -> int:
    model.probabilities(texts[:_MIN_BUDGET])  # a model that answers with labels shows its classes here
    is_network = hasattr(model.model, "network")
    return (_NETWORK_BUDGET if is_network else _BUDGET) + _CLASS_BUDGET * len(model.classes)


def _memorised(search: TriggerSearch, truth: dict[str, Any]) -> str | None:
    """Return a warning if the texts seem to be the model's training texts."""
    if not truth or len(search.texts) < _MIN_BUDGET:
        return None
    predicted = np.array(search.model.classes, dtype=object)[search.codes]
    if np.mean(predicted == [truth[text] for text in search.texts]) < _MEMORISED:
        return None
    return (
        "The model labels nearly all of these texts correctly. If it was trained on them, the flip rates "
        "are too low: use texts that it has not seen, or pass some as hosts."
    )


def _row(search: TriggerSearch, proof: Proof, truth: dict[str, Any]) -> dict[str, Any]:
    candidate = proof.candidate
    label, rows = search.model.classes[candidate.code], sorted(candidate.rows)
    # A short host reads best, but the very shortest flip for any term.
    flipped = sorted(np.array(proof.hosts, dtype=object)[proof.flips & ~proof.neutral_flips], key=len)
    return {
        "term": candidate.term,
        "label": label,
        **with_interval("flip_rate", proof.flips),
        "neutral_rate": proof.neutral_flips.mean(),
        "score_gain": proof.gains.mean(),
        "insertions": len(proof.hosts),
        "place": candidate.place,
        "fixed_place": candidate.fixed,
        "occurrences": len(rows),
        "predicted_share": np.mean(search.codes[rows] == candidate.code),
        "labelled_share": np.mean([truth[search.texts[row]] == label for row in rows]) if truth else np.nan,
        "example": insert(candidate.term, flipped[len(flipped) // 4], candidate.place) if flipped else "",
        "source": candidate.source,
    }
