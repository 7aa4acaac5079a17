"""Rules with OR: the forms of a word that no prefix covers, and a word's neighbours in word vectors."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise.data.tokens import tokenize
from clausewise.rulebook.language import Or, Term, Word, terms_in
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.contexts import units
from clausewise.rulebook.learning.families import is_form_of
from clausewise.rulebook.learning.precise import PreciseSearch
from clausewise.rulebook.learning.search import MIN_MERIT, START, Search
from clausewise.rulebook.learning.terms import WHOLE_WORDS, is_banned

_LEAST_RATIO = 0.6  # between the weights of two forms that share a rule
_N_WORDS = 30_000  # the commonest words of the vectors, among which neighbours are sought
_N_NEIGHBOURS = 10
_LEAST_COSINE = 0.5
_LEAST_LEANING = 0.5  # toward the rule's label, as a share of the rule's own word's
_IMAGINED_TEXTS = 10.0  # on which the commonest neighbour is taken to do as well as the rule does
_HALF_RANK = 3_000  # the rank in frequency at which a neighbour gets half as many
_ENOUGH_MET = 4  # of a word's neighbours, in the label's texts, to trust the others fully
_DISCOUNT = 0.2  # on a neighbour's merit, which is mostly a guess, when it would displace a rule
_RIDGE = 3.0
_RIVALRY = 0.5  # the share of the best other label's leaning that is subtracted


def _single_words(search: Search) -> dict[int, Word]:
    """Give the word of each newly learned rule that has just one, by the rule's place."""
    rules = search.rules
    places = np.flatnonzero((rules["condition"] != START) & ~rules["adopted"] & (rules["size"] == 1))
    terms = {place: terms_in(search.condition(rules["condition"][place]))[0] for place in places.tolist()}
    return {place: term.words[0] for place, term in terms.items() if len(term.words) == 1}


def join_forms(search: Search) -> None:
    """Write a label's rules for fee and for fees as one, if their weights are alike."""
    rules, words = search.rules, _single_words(search)
    groups: dict[int, list[int]] = {}
    base = START
    for place in sorted(words, key=lambda place: (rules["label"][place], words[place])):
        weights = rules["weight"][[base, place]]
        if (
            groups
            and rules["label"][base] == rules["label"][place]
            and is_form_of(words[place].text, words[base].text)
            and words[place].text != words[base].text + "e"
            and words[base].text not in WHOLE_WORDS
            and weights.min() >= _LEAST_RATIO * weights.max()
        ):
            groups[base].append(place)
        else:
            base, groups[place] = place, []
    extra = {
        base: [(words[at], search.rows(rules[at])) for at in rest] for base, rest in groups.items() if rest
    }
    joined = _widen(search, extra)
    search.rules = np.delete(search.rules, [place for base in joined for place in groups[base]])
    search.reset()
    search.refit()


def _widen(search: Search, extra: dict[int, list[tuple[Word, kernels.Rows]]]) -> list[int]:
    """Add words, each with its texts, to the rules at these places. Give the places that took them."""
    places, conditions, rows = [], [], []
    for place, words in extra.items():
        when = search.condition(search.rules["condition"][place])
        when = Or((*terms_in(when), *(Term((word,)) for word, _ in words)))
        if search.refuses(search.rules["label"][place], when):
            continue
        places.append(place)
        conditions.append(when)
        rows.append(np.unique(np.concatenate([search.rows(search.rules[place]), *(own for _, own in words)])))
    search.reword(places, conditions, rows)
    return places


class _Offer(NamedTuple):
    merit: float
    place: int
    word: Word


class WordSpace:
    """The unit vectors of the common words that a rule may spell."""

    def __init__(self, vectors: Any, banned: Sequence[Term]) -> None:
        from clausewise.data.vectors import load_vectors

        loaded = load_vectors(vectors)
        kept = {
            word: row
            for row, word in enumerate(loaded.index_to_key[:_N_WORDS])
            if word.isalpha() and word not in WHOLE_WORDS and tokenize(word) == [word]
        }
        self.banned, self.words = banned, sorted(kept)
        self.ranks = np.array([kept[word] for word in self.words], np.intp)
        rows = np.asarray(loaded.vectors[self.ranks], np.float32)
        self.units = units(rows - rows.sum(axis=0) / max(len(rows), 1))

    def of(self, spellings: Sequence[Word]) -> NDArray[np.float32]:
        """Give the vector of each word, or of the commonest word under a prefix, or else zeros."""
        found = np.zeros((len(spellings), self.units.shape[1]), np.float32)
        for row, span in enumerate(map(self.span, spellings)):
            if span.stop > span.start:
                found[row] = self.units[span.start + self.ranks[span].argmin()]
        return found

    def span(self, word: Word) -> slice:
        """Give the positions of the words that a word or prefix matches."""
        after = word.text + (chr(0x10FFFF) if word.prefix else chr(0))
        return slice(bisect_left(self.words, word.text), bisect_left(self.words, after))


def add_neighbours(search: Search, space: WordSpace, n_terms: int) -> None:
    """Join neighbours to the rules' words, with spare terms and in place of rules that are worth less."""
    if isinstance(search, PreciseSearch):  # whose alternatives all need the support of texts
        return
    offered = _DISCOUNT * np.array([offer.merit for offer in _offers(search, space)])
    merits = np.repeat(search.merits(), search.rules["size"])
    pooled = np.argsort(-np.r_[merits, offered], kind="stable")[:n_terms]
    search.prune(max(int((pooled < len(merits)).sum()), min(search.n_labels, n_terms)))
    search.refit()
    extra: dict[int, list[tuple[Word, kernels.Rows]]] = {}
    for _, place, word in _offers(search, space)[: max(n_terms - search.n_terms, 0)]:
        extra.setdefault(place, []).append((word, search.terms.rows_of(word)))
    _widen(search, extra)
    search.refit()


def _offers(search: Search, space: WordSpace) -> list[_Offer]:
    """List the neighbours that are worth a term, best first.

    A neighbour's merit is what it gains on the training texts, plus what it would gain on the texts that a
    word of its frequency is expected in, if it did as well there as the rule does.
    """
    rules, used = search.rules, np.zeros(len(space.words), bool)
    for number in rules["condition"][rules["condition"] != START].tolist():
        for term in terms_in(search.condition(number)):
            used[space.span(term.words[0])] |= len(term.words) == 1
    spans = {place: space.span(word) for place, word in _single_words(search).items()}
    places = [place for place, span in spans.items() if span.stop > span.start]
    heads = [spans[place].start + space.ranks[spans[place]].argmin() for place in places]
    leanings = _leanings(search, space)
    lost = kernels.losses(search.state, search.pool, rules)
    expected = _HALF_RANK / (space.ranks + _HALF_RANK)
    best: dict[int, _Offer] = {}
    for place, head in zip(places, heads, strict=True):
        rule, cosines = rules[place], space.units @ space.units[head]
        own, lean = search.rows(rule), leanings[rule["label"]]
        if lean[head] <= 0:
            continue
        near = np.flatnonzero(cosines > _LEAST_COSINE)
        near = near[np.argsort(-cosines[near], kind="stable")]
        near = near[(near < spans[place].start) | (near >= spans[place].stop)][: 2 * _N_NEIGHBOURS]
        texts = {at: search.terms.rows_of(Word(space.words[at])) for at in near.tolist()}
        # If the label's texts have none of the neighbours, they use the word in another sense: "apple pay".
        n_met = sum(bool((search.targets[rule["label"], rows] > 0.5).any()) for rows in texts.values())
        promise = _IMAGINED_TEXTS * min(n_met / _ENOUGH_MET, 1) * lost[place] / len(own)
        for at in near[~used[near] & (lean[near] > _LEAST_LEANING * lean[head])][:_N_NEIGHBOURS].tolist():
            word, rows = Word(space.words[at]), np.setdiff1d(texts[at], own, assume_unique=True)
            merit = kernels.gain(search.state, rule["label"], rows, rule["weight"])
            merit += promise * expected[at] * cosines[at] * min(lean[at] / lean[head], 1)
            if merit > best.get(at, (MIN_MERIT,))[0] and not (
                is_banned(Term((word,)), space.banned) or search.refuses(rule["label"], Term((word,)))
            ):
                best[at] = _Offer(merit, place, word)
    return sorted(best.values(), reverse=True)


def _leanings(search: Search, space: WordSpace) -> NDArray[np.float64]:
    """Give how much each word's vector speaks for each label, over the best other label.

    It comes from a ridge regression on the texts' summed vectors, and keeps "bad" from joining "good".
    """
    terms = search.terms
    known = {word: at for at, word in enumerate(space.words)}
    numbers = [n for n, word in enumerate(terms.spellings[: terms.n_words]) if word.text in known]
    X = terms.word_texts[numbers].T @ space.units[[known[terms.spellings[n].text] for n in numbers]]
    X = units(X)
    X -= np.average(X, axis=0, weights=search.weights)
    weighted = X.T * search.weights
    directions = np.linalg.solve(weighted @ X + _RIDGE * np.eye(X.shape[1]), weighted @ search.targets.T)
    leanings: NDArray[np.float64] = (space.units @ directions).T
    if search.multilabel:
        return leanings
    second, first = np.sort(leanings, axis=0)[-2:]
    return leanings - np.where(leanings == first, second, first) * _RIVALRY
