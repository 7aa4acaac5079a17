"""How well each term reads, whatever the label: fillers, fragments and the forms of one word.

The texts decide, so this works in any language. `FUNCTION_WORDS` only adds what is known of two.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import rel_entr

from clausewise.rulebook.language import CONTRACTED, Word
from clausewise.rulebook.learning.kernels import Floats
from clausewise.rulebook.learning.terms import FUNCTION_WORDS, NO_WORD, STUMPS, Ids, Terms, as_keys

TELLING = 0.4  # a term that removes this share of the doubt about a text's label is no filler at all
_FILLER = 0.2  # a common word that removes less is one
_COMMON = 0.01  # of the texts
# Normalised pointwise mutual information (Bouma 2009) between the pieces of a phrase:
_LOOSE = 0.2  # below this it is a fragment
_TIGHT = 0.4  # from this it is a set phrase, and may have a filler at its edge, as "how long" does
# A word is a piece of a set phrase, as "top" is of "top up", if that has this share of its texts:
_PIECE = 0.9
_VAGUE_PIECE = 0.5
_LONGEST_ENDING = 4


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
    forms : ndarray of shape (n_terms,)
        A number that terms share if they differ only in their endings, as fee and fees do.
    """

    def __init__(self, terms: Terms, hits: csr_array, support: Floats, n_texts: int, shares: Floats) -> None:
        self._terms, self._lengths = terms, (terms.words != NO_WORD).sum(axis=1)
        self.stems = np.append(terms.families, NO_WORD)[terms.words]
        self.inner, self.telling = self._inner(), _telling(hits, shares / shares.sum())
        self.is_word = self._lengths == 1
        listed = self._marked(lambda word: word.text in FUNCTION_WORDS)
        self.listed: NDArray[np.bool_] = listed.sum(axis=1) == self._lengths
        filler = (self.telling < _FILLER) & (support > _COMMON * n_texts)
        self.ragged, bound = self._fragments(np.maximum(support, 1), filler, listed)
        self.prices = (1 + 1.5 * bound**3) * (1 + 0.15 * np.minimum(self.ragged, 2))
        self.prices[(self.stems != terms.words).any(axis=1)] *= 1.15  # one form, where a prefix has them all
        self.prices[self._lengths > 2] *= 1.2
        self.prices[self._marked(lambda word: word.text.isdigit()).any(axis=1)] *= 2
        self.forms = as_keys(np.append(_roots(terms.spellings), NO_WORD)[terms.words])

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

    def _fragments(self, support: Floats, filler: NDArray, listed: NDArray) -> tuple[Floats, Floats]:
        """Give `ragged`, and the share of each term's texts that its commonest set phrase has."""
        inner, last = self.inner, (np.arange(len(support)), self._lengths - 1)
        # A piece that is no candidate has the texts of a cheaper term, and so occurs with little else.
        pieces = np.where(inner == NO_WORD, support[:, None], support[inner])
        n_words = self._terms.word_texts.nnz + 1
        chance = np.maximum(pieces[:, 0] * pieces[:, 3], pieces[:, 2] * pieces[:, 1]) / n_words
        cohesion = np.log(support / chance) / np.log(n_words / support)
        ragged = np.where(
            listed[:, 0] | listed[last], 2.0, np.append(filler, False)[inner[:, :2]].any(axis=1)
        )
        ragged[cohesion < np.where(ragged > 0, _TIGHT, _LOOSE)] = np.inf
        ragged[(ragged == 0) & (cohesion < _TIGHT)] = 0.4
        ragged[self.is_word] = 0
        ragged[self._marked(lambda word: word.text in STUMPS)[last]] = np.inf
        ragged[self._marked(lambda word: word.text.startswith("'"))[:, 0]] = np.inf
        ragged[self._marked(lambda word: word.prefix and word.text in CONTRACTED).any(axis=1)] = np.inf
        bound = np.zeros(len(support) + 1)
        whole = np.flatnonzero((cohesion >= _TIGHT) & (ragged < 2) & ~self.is_word & (support >= 10))
        np.maximum.at(bound, inner[whole, 2:], support[whole, None] / pieces[whole, 2:])
        ragged[self.is_word & (bound[:-1] >= np.where(self.telling < TELLING, _VAGUE_PIECE, _PIECE))] = np.inf
        return ragged, bound[:-1]


def _telling(hits: csr_array, shares: Floats) -> Floats:
    cells, n_terms = hits.tocoo(), hits.shape[1]
    totals = np.maximum(np.bincount(cells.col, cells.data, n_terms), 1)
    nats = rel_entr(cells.data, totals[cells.col] * shares[cells.row]) - 0.5  # which chance would give
    return np.bincount(cells.col, nats, n_terms) / totals / -(shares @ np.log(shares))


def _roots(spellings: list[Word]) -> Ids:
    """Number the spellings by the shortest one, of three letters or more, that each starts with."""
    known = {word.text for word in spellings}
    starts = (
        (w.text[:n] for n in range(max(3, len(w.text) - _LONGEST_ENDING), len(w.text))) for w in spellings
    )
    roots = [
        next(filter(known.__contains__, own), word.text) for word, own in zip(spellings, starts, strict=True)
    ]
    return pd.factorize(np.array(roots, object))[0]
