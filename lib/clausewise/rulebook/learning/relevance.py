"""Which terms a reader would accept as reasons for a label, how readily, and which belong together."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import rel_entr

from clausewise.data.tokens import tokenize
from clausewise.rulebook.language import Term, Word
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.contexts import units
from clausewise.rulebook.learning.kernels import Floats
from clausewise.rulebook.learning.terms import FUNCTION_WORDS, NO_WORD, Ids, Terms, as_keys
from clausewise.rulebook.learning.wording import MANY_LABELS, TELLING, Wording

_EVIDENCE = 0.15  # the least association of a term with its label, in texts' worth
_CARRIES = 8.0  # with this much, a precise term counts although it is a filler
# A function word or a ragged phrase needs this precision, and at most this share of the misses of chance:
_SURE, _MISSES = 0.8, 0.4
_AMPLE_TEXTS = 4_000  # with fewer, less is asked for
_NO_CHANCE = 1.5  # nats of association that a filler needs, however few the texts
_BEYOND = 1.5  # nats by which a ragged phrase must be more precise than its pieces
_EXCEPTION = 4.0  # nats by which an exception must make its term more precise
_NAMED = 0.8  # the price of a word of the label's name
_FULL_CREDIT = 0.65  # a term with less is mostly along for the ride, and costs more
_SUBJECT_CREDIT = 0.4
_USUAL_SAMENESS = 0.15  # a term whose texts are more alike belongs to one story, and costs more
_N_SUBJECTS = 5
_MEANING = 1.2  # in `senses`, the weight of a term's vectors beside that of its labels


class Stock(NamedTuple):
    """The terms that one label's rules may use. Each array has an entry for each of the sorted `numbers`.

    Attributes
    ----------
    prices, precisions, vague, forms : ndarray
        What a term's gain is divided by, its precision by itself, whether it says little, and a number
        that it shares with its other forms.
    says : ndarray of shape (n, n_words + 1)
        From 0 to 1, how well a term stands for each word of the label's name, and last how central it is to
        the label. A name without words counts as one word. `roles` has the highest of the former, unscaled.
    rivals_lack : ndarray of shape (n_rivals, n_words)
        Which of those words the other labels' names lack. Equal rows are listed once.
    senses : ndarray of shape (n, n_dimensions)
        Unit vectors. Their product is how alike two terms are.
    by_text : tuple of ndarray
        Each text's terms, as positions in `numbers`, in the form that the kernels take.
    subjects : list of tuple of int
        Groups of terms that say what the label is about. The first `n_named` each stand for a word of its
        name, as (withdraw*, atm) do for "withdrawal". The others are its most typical terms.
    exceptions : list of (int, int)
        Terms that are precise outside one longer phrase, with that phrase.
    """

    numbers: Ids
    prices: Floats
    precisions: Floats
    vague: NDArray[np.bool_]
    says: Floats
    rivals_lack: NDArray[np.bool_]
    roles: Floats
    forms: Ids
    senses: NDArray[np.float32]
    by_text: tuple[Ids, kernels.Rows]
    subjects: list[tuple[int, ...]]
    n_named: int
    exceptions: list[tuple[int, int]]


def surprise(hits: NDArray, support: NDArray, share: NDArray | float) -> Floats:
    """Give the log-likelihood ratio of so many hits against a precision of `share`; 0 if they are fewer."""
    share = np.clip(share, 1e-6, 1 - 1e-6)
    ratio = rel_entr(hits, support * share) + rel_entr(support - hits, support * (1 - share))
    return np.where(hits > support * share, ratio, 0.0)


class Relevance:
    """What the texts that are `counted` say about each term, given the (label, text) `truth`."""

    def __init__(
        self, terms: Terms, truth: NDArray[np.bool_], counted: NDArray[np.bool_], labels: Sequence[Any]
    ) -> None:
        self.terms, self.n_texts, self._truth = terms, int(counted.sum()), truth & counted
        self.n_own = self._truth.sum(axis=1)
        self.shares = (self.n_own + 0.5) / (self.n_texts + 1)
        self._support, self._by_text = terms.texts @ counted.astype(float), terms.texts.T.tocsr()
        self._hits = csr_array(self._truth).astype(np.float32) @ self._by_text
        self._hits.sort_indices()
        self._profiles = self._hits.T.tocsr()
        self.wording = Wording(terms, self._hits, self._support, self.n_texts, self.shares)
        self._by_text.data &= (np.isfinite(self.wording.ragged) | self.wording.is_word)[self._by_text.indices]
        self._by_text.eliminate_zeros()
        self._unseen: dict[str, int] = {}
        self._names = [self._name(label) for label in labels]
        self._credits = cache(self._find_credits)
        rarity = 1 + np.log((len(counted) + 1) / (np.diff(terms.word_texts.indptr) + 1))
        weighted = terms.word_texts.T.tocsr() * rarity
        self._tf_idf = (weighted / np.sqrt((weighted**2).sum(axis=1) + 1e-12)[:, None]).tocsr()

    def _name(self, label: Any) -> list[int]:
        """Give the families of the words in a label's name, such as card_arrival or CardArrival."""
        name = tokenize(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", label)) if isinstance(label, str) else []
        return [self._family(word) for word in name if word not in FUNCTION_WORDS]

    def _family(self, word: str) -> int:
        """Give the family of a word or of another form of it. One that the texts lack gets a new number."""
        stems = [Word(word[:length], True) for length in range(len(word), max(len(word) - 4, 4), -1)]
        for form in (Word(word), *stems):
            if (meaning := self.terms.meaning(Term((form,)))) is not None:
                return meaning - 1
        return self._unseen.setdefault(word, len(self.terms.spellings) + len(self._unseen))

    def stock(self, label: int, least_hits: int, floor: float, vectors: NDArray) -> Stock:
        """Choose and price a label's terms. `vectors` has a row for each spelling."""
        wording, share = self.wording, self.shares[label]
        own = slice(*self._hits.indptr[label : label + 2])
        all_hits = np.zeros(len(self.terms) + 1)  # the last is that of no term
        all_hits[self._hits.indices[own]] = self._hits.data[own]
        numbers = self._hits.indices[own][self._hits.data[own] >= least_hits].astype(np.int64)
        numbers = numbers[np.isfinite(wording.ragged[numbers])]
        hits, support, ragged = all_hits[numbers], self._support[numbers], wording.ragged[numbers]
        inner, listed, telling = wording.inner[numbers], wording.listed[numbers], wording.telling[numbers]
        rivals = all_hits[inner] / np.maximum(self._support[inner], 1) * np.isfinite(wording.ragged[inner])
        evidence = surprise(hits, support, share) / -np.log(min(share, 0.5))
        named = np.all(np.isin(wording.stems[numbers], [*self._names[label], NO_WORD]), axis=1)
        sure = max(floor, _SURE, 1 - _MISSES * (1 - share))
        carries = (hits >= np.where((ragged < 2) & ~listed, floor, sure) * support) & (evidence >= _CARRIES)
        vague = np.clip(1 - telling / TELLING, 0.5 * listed, 1)
        kept = evidence > _EVIDENCE * min(self.n_texts / _AMPLE_TEXTS, 1)
        kept &= named | (surprise(hits, support, share) >= _NO_CHANCE * vague)
        kept &= named | (surprise(hits, support, rivals.max(axis=1)) >= _BEYOND * ragged)
        kept &= carries | (ragged < 2) & (~listed | (telling > 0.8 * TELLING))
        numbers, hits, evidence, named, vague, carries = (
            column[kept] for column in (numbers, hits, evidence, named, vague, carries)
        )

        credits, rivals_lack = self._roles(label, numbers, named)
        credit = credits.max(axis=1)
        in_name = credits[:, : rivals_lack.shape[1]]
        in_name = in_name * (in_name == in_name.max(axis=1, keepdims=True))
        strictness = 1 if len(self.shares) >= MANY_LABELS else 0.2  # among few labels, weak words add up
        doubt = 1 + strictness * vague * ~carries
        doubt *= 1 + strictness * np.maximum(_FULL_CREDIT - credit, 0) / 0.3
        doubt *= 1 + strictness * np.maximum(self._sameness(label, numbers, hits) / _USUAL_SAMENESS - 1, 0)
        prices = wording.prices[numbers] * (1 + 0.3 / evidence) * np.where(named, _NAMED, doubt)

        order = np.argsort(-hits * credit / prices, kind="stable")
        order = order[((credit >= _SUBJECT_CREDIT) & (named | (vague < 0.3)))[order]]
        roles = np.where(prices < 2.5, credits.argmax(axis=1), -1)[order]
        kin = [self._kin(label, numbers[order[roles == role][:12]]) for role in range(credits.shape[1] - 1)]
        subjects = [group for _, group in sorted(kin, reverse=True) if group]
        typical = numbers[order[hits[order] >= 0.15 * self.n_own[label]][:_N_SUBJECTS]]
        words = self.terms.words[numbers]
        meanings = units((vectors[words] * (words != NO_WORD)[..., None]).sum(axis=1))
        senses = [units(np.sqrt(self._profiles[numbers].toarray())), _MEANING * meanings]
        centre = units((hits * credit**2 * wording.is_word[numbers]) @ meanings)
        central = credit if wording.are_short else meanings @ centre  # there, many words share the credit
        return Stock(
            numbers=numbers,
            prices=prices,
            precisions=hits / self._support[numbers],
            vague=vague > 0.5,
            says=np.column_stack([in_name / in_name.max(axis=0, initial=1e-9), central]),
            rivals_lack=rivals_lack,
            roles=in_name.max(axis=1),
            forms=as_keys(self.terms.roots[words]),
            senses=units(np.hstack(senses, dtype=np.float32)),
            by_text=kernels.unsigned(self.terms.texts[numbers].tocsc()),
            subjects=subjects + [(number,) for number in typical.tolist()],
            n_named=len(subjects),
            exceptions=self._exceptions(all_hits, floor),
        )

    def _roles(self, label: int, numbers: Ids, named: NDArray[np.bool_]) -> tuple[Floats, NDArray]:
        """Give each term's credit for each word of a label's name, and last for the label as a whole.

        A word of the name stands for all the labels that have it. So "refused" is found to mean "declined"
        from declined cards, transfers and withdrawals together. `Stock.rivals_lack` comes second.
        """
        words: dict[tuple[int, ...], list[int]] = {}
        for stem in self._names[label]:
            words.setdefault(tuple(n for n, name in enumerate(self._names) if stem in name), []).append(stem)
        columns = [self._credits(labels).reindex(numbers, fill_value=0) for labels in (*words, (label,))]
        credits = np.stack(columns, axis=1)
        if 0 < (most := credits.max(initial=0)) < 0.6:  # in long texts, many words share the credit
            credits *= 0.9 / most
        for role, (labels, stems) in enumerate(words.items()):
            if len(labels) > 1:  # a clue to one of them does not stand for the word that they share
                shares = self._hits[list(labels)][:, numbers].toarray() / self.n_own[list(labels), None].clip(
                    1
                )
                second, first = np.sort(shares, axis=0)[-2:]
                credits[:, role] *= np.minimum(1.5 * np.sqrt(second / first), 1)
            credits[named, role] = np.isin(self.wording.stems[numbers[named]], stems).any(axis=1)
        credits[:, -1] *= (label,) not in words
        rivals = [other for other in range(len(self._names)) if other != label]
        lacking = {tuple(other not in labels for labels in words) or (True,) for other in rivals}
        return credits, np.array(sorted(lacking) or [(True,) * max(len(words), 1)])

    def _find_credits(self, labels: tuple[int, ...]) -> pd.Series:
        """Give each term's mean share in telling a text of these labels from the others.

        A word that is the only clue in its texts gets all the credit, and one word of a long story little.
        """
        own = self._by_text[np.flatnonzero(self._truth[list(labels)].any(axis=0))]
        n_own, (columns, numbers) = own.shape[0], pd.factorize(own.indices)
        rows, hits = np.repeat(np.arange(n_own), np.diff(own.indptr)), np.bincount(columns)
        share, stems = n_own / (self.n_texts + 1), self.wording.stems[numbers]
        strengths = (np.maximum(hits / (self._support[numbers] + 2) - share, 0) / (1 - share)) ** 2
        is_family = self.wording.is_word[numbers] & (stems[:, 0] == self.terms.words[numbers, 0])
        totals = np.bincount(rows, (strengths * is_family)[columns], n_own)
        by_stem = np.zeros(len(self.terms.spellings) + 1)
        by_stem[stems[is_family, 0]] = strengths[is_family]
        others = np.maximum(totals[rows] - by_stem[stems].sum(axis=1)[columns], 0)
        shares = strengths[columns] / (strengths[columns] + others + 0.02)
        return pd.Series(np.bincount(columns, shares, len(numbers)) / hits, numbers, float)

    def _sameness(self, label: int, numbers: Ids, hits: Floats) -> Floats:
        """Give the mean cosine between the label's texts that have each rare term, without the term."""
        measured = self.wording.is_word[numbers] | self.wording.are_short  # long texts have too many phrases
        found, rare = np.zeros(len(numbers)), np.flatnonzero((hits > 1) & (hits <= 30) & measured)
        own, n = np.flatnonzero(self._truth[label]), hits[rare]
        sums = (self.terms.texts[numbers[rare]][:, own] @ self._tf_idf[own]).tocoo()
        families, stems = self.terms.families[sums.col], self.wording.stems[numbers[rare]]
        is_own = np.any([families == column[sums.row] for column in stems.T], axis=0)
        others, itself = np.bincount(2 * sums.row + is_own, sums.data**2, 2 * len(rare)).reshape(-1, 2).T
        found[rare] = (others / np.maximum(1 - itself / n**2, 0.05) - n) / (n * (n - 1))
        return found

    def _kin(self, label: int, numbers: Ids) -> tuple[int, tuple[int, ...]]:
        """Take up to four of these terms, if each brings more of the label's texts. Count those too."""
        group: list[int] = []
        left, texts = self._truth[label].copy(), self.terms.texts
        for number in numbers.tolist():
            rows = texts.indices[texts.indptr[number] : texts.indptr[number + 1]]
            if len(group) < 4 and left[rows].sum() >= max(0.04 * self.n_own[label], 2):
                group.append(number)
                left[rows] = False
        return -int(left.sum()), tuple(group)

    def _exceptions(self, hits: Floats, floor: float) -> list[tuple[int, int]]:
        phrases = np.flatnonzero((self._support >= 10) & ~self.wording.is_word).repeat(2)
        numbers = self.wording.inner[phrases[::2], 2:].ravel()
        kept = (numbers != NO_WORD) & (self.wording.ragged[numbers] <= 2) & (hits[numbers] >= 20)
        kept &= hits[phrases] < 0.7 * floor * self._support[phrases]
        numbers, phrases = numbers[kept], phrases[kept]
        left, support = hits[numbers] - hits[phrases], self._support[numbers] - self._support[phrases]
        kept = (left >= max(floor, 0.7 * (len(self.shares) == 2)) * support) & (left >= 0.5 * hits[numbers])
        nats = surprise(left, np.maximum(support, left), hits[numbers] / self._support[numbers]) * kept
        best = np.argsort(-nats, kind="stable")[: min((nats > _EXCEPTION).sum(), 8)]
        return list(zip(numbers[best].tolist(), phrases[best].tolist(), strict=True))
