"""How well each term reads, whatever the label: fillers, fragments and the forms of one word.

The texts decide, so this works in any language. `FUNCTION_WORDS` only adds what is known of two.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import rel_entr

from clausewise.rulebook.language import CONTRACTED, Word
from clausewise.rulebook.learning.kernels import Floats
from clausewise.rulebook.learning.terms import (
    FUNCTION_WORDS,
    NO_WORD,
    STUMPS,
    Ids,
    Terms,
    as_keys,
    is_unspaced,
)

TELLING = 0.4  # a term that removes this share of the doubt about a text's label is no filler at all
_FILLER = 0.2  # a common word that removes less is one
_COMMON = 0.01  # of the texts
# Normalised pointwise mutual information (Bouma 2009) between the pieces of a phrase:
_LOOSE = 0.2  # below this it is a fragment
_TIGHT = 0.4  # from this it is a set phrase, and may have a filler at its edge, as "how long" does
# A word is a piece of a set phrase, as "top" is of "top up", if that has this share of its texts:
_PIECE = 0.85
_BOUND = 0.5  # if it says little by itself, or is a character
_CUT = 0.5
_SHORT = 15  # words in a text
MANY_LABELS = 20  # among fewer, all the words of one label look alike


class Wording:
    """Measures of every term, from the (label, term) `hits` and the `support` among `n_texts`.

    Attributes
    ----------
    stems : ndarray of shape (n_terms, MAX_WORDS)
        The families of each term's words.
    inner : ndarray of shape (n_terms, 4)
        The terms within a phrase: its first word, its last, all but the last, and all but the first.
    telling : ndarray of shape (n_terms,)
        The share of the doubt about a text's label that the term removes.
    listed : ndarray of bool, shape (n_terms,)
        Whether it is made of function words.
    ragged : ndarray of shape (n_terms,)
        0 for a word or a set phrase, up to 2 for a phrase that must prove itself, and inf for a fragment.
    prices : ndarray of shape (n_terms,)
        1 for a plain word, and more for a term that is harder to defend.
    """

    def __init__(self, terms: Terms, hits: csr_array, support: Floats, n_texts: int, shares: Floats) -> None:
        self._terms, self._lengths = terms, (terms.words != NO_WORD).sum(axis=1)
        self.are_short = terms.word_texts.nnz < _SHORT * terms.texts.shape[1]
        self._has_few_labels, self.is_word = len(shares) < MANY_LABELS, self._lengths == 1
        self.stems = np.append(terms.families, NO_WORD)[terms.words]
        self.inner, self.telling = self._inner(), _telling(hits, shares / shares.sum())
        listed = self._marked(lambda word: word.text in FUNCTION_WORDS)
        self.listed: NDArray[np.bool_] = listed.sum(axis=1) == self._lengths
        unspaced = self._marked(lambda word: is_unspaced(word.text))[:, 0]
        filler = (self.telling < _FILLER) & (support > _COMMON * n_texts)
        cohesion, pieces = self._cohesion(np.maximum(support, 1))
        self.ragged = self._edges(cohesion, filler, listed, unspaced)
        after, before = self._bonds(
            ((cohesion >= _TIGHT) | unspaced) & (self.ragged < 1.5) & ~listed.any(axis=1), support, pieces
        )
        bound = np.maximum(after, before)[:-1]
        is_piece = bound >= np.where((self.telling < TELLING) | unspaced, _BOUND, _PIECE)
        is_cut = np.maximum(before[self.inner[:, 0]], after[self.inner[:, 1]]) >= _CUT  # "crypto top"
        self.ragged[np.where(self.is_word, is_piece, is_cut)] = np.inf

        self.prices = (1 + 1.5 * bound**3) * (1 + 0.15 * np.minimum(self.ragged, 2))
        is_one_form = (self.stems != terms.words).any(axis=1)  # where a prefix has them all
        self.prices[is_one_form] *= 2.5 if self.are_short else 1.15
        self.prices[self._lengths > 2] *= 1.2
        self.prices[self._marked(lambda word: word.text.isdigit()).any(axis=1)] *= 2
        self.prices[self.is_word & unspaced] *= 2

    def _marked(self, test: Callable[[Word], bool]) -> NDArray[np.bool_]:
        return np.array([*map(test, self._terms.spellings), False], bool)[self._terms.words]

    def _inner(self) -> Ids:
        words, rows = self._terms.words, np.arange(len(self._terms))
        pieces = np.full((4, *words.shape), NO_WORD)
        pieces[0, :, 0], pieces[1, :, 0] = words[:, 0], words[rows, self._lengths - 1]
        pieces[2], pieces[3, :, :-1] = words, words[:, 1:]
        pieces[2, rows, self._lengths - 1] = NO_WORD
        inner = np.stack([self._terms.keys.get_indexer(as_keys(piece)) for piece in pieces], axis=1)
        inner[self._lengths == 1] = NO_WORD
        return inner

    def _cohesion(self, support: Floats) -> tuple[Floats, Floats]:
        """Give how much more often than by chance a phrase's pieces meet, and their supports."""
        # A piece that is no candidate has the texts of a cheaper term, and so occurs with little else.
        pieces = np.where(self.inner == NO_WORD, support[:, None], support[self.inner])
        n_words = self._terms.word_texts.nnz + 1
        chance = np.maximum(pieces[:, 0] * pieces[:, 3], pieces[:, 2] * pieces[:, 1]) / n_words
        return np.log(support / chance) / np.log(n_words / support), pieces

    def _edges(self, cohesion: Floats, filler: NDArray, listed: NDArray, unspaced: NDArray) -> Floats:
        """Give `ragged` from the words at each phrase's edges."""
        terms, last = self._terms, (np.arange(len(cohesion)), self._lengths - 1)
        fillers = np.append(filler, False)[self.inner[:, :2]]
        ragged = (fillers.any(axis=1) & ~unspaced).astype(float)
        on_list = listed[:, 0] | listed[last]
        # Only among few labels of short texts can such a phrase carry one: "how do", but not "my card".
        are_questions = self.are_short and self._has_few_labels
        ragged[on_list] = np.where(fillers.all(axis=1) & are_questions, 2, np.inf)[on_list]
        ragged[cohesion < np.where(ragged > 0, _TIGHT, _LOOSE)] = np.inf
        ragged[(ragged == 0) & (cohesion < _TIGHT)] = 0.4
        if are_questions:  # "come from", "what year". Elsewhere some of these are always precise by luck
            ragged[listed[last] & ~listed[:, 0] & (cohesion >= _LOOSE)] = 1
            ragged[(terms.openings > 0.7 * np.diff(terms.texts.indptr)) & (ragged > 0.5)] = 0.5
        ragged[self.is_word] = 0
        ragged[self._marked(lambda word: word.text in STUMPS)[last]] = np.inf
        ragged[self._marked(lambda word: word.text.startswith("'"))[:, 0]] = np.inf
        ragged[self._marked(lambda word: word.prefix and word.text in CONTRACTED).any(axis=1)] = np.inf
        return ragged

    def _bonds(self, is_set: NDArray[np.bool_], support: Floats, pieces: Floats) -> Floats:
        """Give the share of each term's texts in which one set phrase goes on after it, and before it."""
        bonds, phrases = (
            np.zeros((2, len(support) + 1)),
            np.flatnonzero(is_set & ~self.is_word & (support >= 10)),
        )
        for side, place in enumerate((2, 3)):
            np.maximum.at(bonds[side], self.inner[phrases, place], support[phrases] / pieces[phrases, place])
        bonds[:, NO_WORD] = 0
        return bonds


def _telling(hits: csr_array, shares: Floats) -> Floats:
    cells, n_terms = hits.tocoo(), hits.shape[1]
    totals = np.maximum(np.bincount(cells.col, cells.data, n_terms), 1)
    nats = rel_entr(cells.data, totals[cells.col] * shares[cells.row]) - 0.5  # which chance would give
    telling = np.bincount(cells.col, nats, n_terms) / totals / -(shares @ np.log(shares))
    # A word of the commonest label removes little doubt, however sure it is.
    sure = (cells.data / (totals[cells.col] + 1) - shares[cells.row]) / (1 - shares[cells.row])
    np.maximum.at(telling, cells.col, np.maximum(sure, 0) ** 2)
    return telling
