"""The terms of texts, as numbers: words, pairs of adjacent words, and both again before a contrast marker.

These are a machine's features. A rule book finds its own, since a rule must spell out what it matches.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise.data.tokens import TOKENISER, TokenIds, token_ids, tokenize_all

BEFORE = "<"  # starts a term that stands before the contrast marker
_FEW_TEXTS = 200  # fewer are not worth the import of pyarrow


class Terms(NamedTuple):
    """The terms of training texts, and which text has which."""

    names: list[str]
    present: csr_array  # (text, term)
    stems: dict[str, str]  # of all the texts' words; empty if forms are not merged

    def keep(self, columns: Sequence[int] | NDArray[np.intp]) -> "Terms":
        """Return these terms alone."""
        return Terms([self.names[column] for column in columns], self.present[:, columns], self.stems)


def read(texts: Iterable[str], tokeniser: int = TOKENISER) -> TokenIds:
    """Number the tokens of texts."""
    texts = list(texts)
    return (
        numbered(tokenize_all(texts, tokeniser)) if len(texts) < _FEW_TEXTS else token_ids(texts, tokeniser)
    )


def numbered(texts: list[list[str]]) -> TokenIds:
    """Number the tokens of texts that are already split."""
    numbers: dict[str, int] = {}
    ids = [numbers.setdefault(token, len(numbers)) for tokens in texts for token in tokens]
    return TokenIds(list(numbers), np.array(ids, np.int32), np.cumsum([0, *map(len, texts)]))


def before_marker(tokens: TokenIds, marker: str | None) -> NDArray[np.bool_]:
    """Tell which tokens stand before their text's first marker, unless that marker ends the text."""
    if marker is None or marker not in tokens.vocabulary:
        return np.zeros(len(tokens.ids), bool)
    places = np.flatnonzero(tokens.ids == tokens.vocabulary.index(marker))
    rows, first = np.unique(np.searchsorted(tokens.offsets, places, "right") - 1, return_index=True)
    limits = np.zeros(len(tokens.offsets) - 1, np.int64)
    limits[rows] = np.where(places[first] + 1 < tokens.offsets[rows + 1], places[first], 0)
    return np.arange(len(tokens.ids)) < np.repeat(limits, np.diff(tokens.offsets))


def _pair_keys(firsts: NDArray, seconds: NDArray, offsets: NDArray[np.int64]) -> NDArray[np.int64]:
    """Give each token one number for itself and the next token, or -1 at the end of a text."""
    keys = firsts.astype(np.int64) << 32
    keys[:-1] |= seconds[1:]
    keys[offsets[offsets > 0] - 1] = -1
    return keys


def incidence(columns: NDArray, offsets: NDArray[np.int64], width: int) -> csr_array:
    """Build the (text, column) matrix from each token's columns, where -1 is none. Repeats are kept."""
    flat = columns.ravel()
    found = np.flatnonzero(flat >= 0)
    indptr = np.searchsorted(found, offsets * columns.shape[1]).astype(np.int32)
    return csr_array(
        (np.ones(len(found), bool), flat[found].astype(np.int32, copy=False), indptr),
        shape=(len(offsets) - 1, width),
    )


def find_terms(
    tokens: TokenIds, pairs: bool, contrast: str | None, stem: Callable[[str], str] | None
) -> Terms:
    """List the words in order of first use, and then the pairs that occur twice or more.

    With `stem`, the forms of a word are one term, named by the commonest of them.
    """
    stems = {word: stem(word) for word in tokens.vocabulary} if stem else {}
    words, ids = _merge_forms(tokens, stems) if stems else (tokens.vocabulary, tokens.ids)
    terms, firsts = words, ids
    if (before := before_marker(tokens, contrast)).any():
        used, firsts = _by_first_use(2 * ids + before, 2 * len(words))
        terms = [BEFORE + words[i // 2] if i % 2 else words[i // 2] for i in used.tolist()]
    columns = firsts[:, None]
    if pairs:
        keys, which, counts = np.unique(
            _pair_keys(firsts, ids, tokens.offsets), return_inverse=True, return_counts=True
        )
        kept = (counts > 1) & (keys >= 0)
        numbers = np.where(kept, len(terms) + np.cumsum(kept) - 1, -1).astype(np.int32)
        columns = np.c_[firsts, numbers[which]]
        parts = zip((keys[kept] >> 32).tolist(), (keys[kept] & 0xFFFFFFFF).tolist(), strict=True)
        terms = terms + [f"{terms[first]} {words[second]}" for first, second in parts]
    present = incidence(columns, tokens.offsets, len(terms))
    present.sum_duplicates()
    return Terms(terms, present, stems)


def _merge_forms(tokens: TokenIds, stems: dict[str, str]) -> tuple[list[str], NDArray[np.int32]]:
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(stem, len(numbers)) for stem in stems.values()], np.int32)
    order = np.lexsort((-np.bincount(tokens.ids, minlength=len(groups)), groups))
    commonest = order[np.searchsorted(groups[order], np.arange(len(numbers)))]
    return [tokens.vocabulary[i] for i in commonest.tolist()], groups[tokens.ids]


def _by_first_use(ids: NDArray, count: int) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """Return the distinct ids in order of first use, and each id's position among them."""
    first = np.full(count, len(ids))
    np.minimum.at(first, ids, np.arange(len(ids)))
    order = np.argsort(first)[: np.count_nonzero(first < len(ids))]
    positions = np.empty(count, np.int32)
    positions[order] = np.arange(len(order))
    return order, positions[ids]
