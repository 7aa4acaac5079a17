"""A fitted mapping from texts to Boolean features."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise.data.tokens import TOKENISER, TokenIds
from clausewise.features.stems import WordForms, short_stem
from clausewise.features.terms import BEFORE, before_marker, incidence, numbered, read


class _Index(NamedTuple):
    """Finds terms by number. A word numbered w has the slot 2w, or 2w + 1 before the contrast marker.

    Users' pickles hold one, so its fields must stay.
    """

    numbers: dict[str, int]  # of words, or of their stems; from 1, since 0 is any unknown word
    word_rows: NDArray[np.int32]  # by slot; -1 for no term
    pair_keys: NDArray[np.int64]  # in ascending order, and then one above any key
    pair_rows: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Which features each term switches on: its own, and those of its neighbours."""

    terms: list[str]  # with expansion, the commonest training words first
    features: list[str]  # commonest in training first
    switches: csr_array  # (terms, features), Boolean
    pairs: bool
    contrast: str | None
    tokeniser: int = TOKENISER
    stems: bool = False  # whether a word in a term stands for all words with its stem
    forms: WordForms | None = None  # the stems; a model of format 2 has none, and uses `short_stem`

    @property
    def _stem(self) -> Callable[[str], str]:
        return self.forms.stem if self.forms else short_stem if self.stems else str

    @cached_property
    def _index(self) -> _Index:
        words = " ".join(self.terms).split(" ")
        numbers: dict[str, int] = {}
        stem = self._stem
        slot_of = {
            word: 2 * numbers.setdefault(stem(word.removeprefix(BEFORE)), len(numbers) + 1)
            + word.startswith(BEFORE)
            for word in dict.fromkeys(words)
        }
        slots = np.fromiter(map(slot_of.__getitem__, words), np.int64, len(words))
        sizes = np.array([term.count(" ") + 1 for term in self.terms], np.intp)
        starts, rows = np.cumsum(sizes) - sizes, np.flatnonzero(sizes > 1)
        word_rows = np.full(2 * len(numbers) + 2, -1, np.int32)
        word_rows[slots[starts[sizes == 1]]] = np.flatnonzero(sizes == 1)
        keys = slots[starts[rows]] << 32 | slots[starts[rows] + 1] // 2
        keys, first = np.unique(keys, return_index=True)
        return _Index(numbers, word_rows, np.r_[keys, 2**62], np.r_[rows[first], -1].astype(np.int32))

    @cached_property
    def _pair_rows(self) -> csr_array:
        """One more than each pair's row, by its first word's slot and its second word's number."""
        numbers, word_rows, keys, rows = self._index
        cells = (keys[:-1] >> 32).astype(np.int32), (keys[:-1] & 0xFFFFFFFF).astype(np.int32)
        return csr_array((rows[:-1] + 1, cells), (len(word_rows), len(numbers) + 1))

    @cached_property
    def _sources(self) -> csr_array:
        return self.switches.T.tocsr()

    def transform(self, texts: Iterable[str]) -> csr_array:
        """Return the (text, feature) matrix."""
        tokens = read(texts, self.tokeniser)
        return incidence(self.term_rows(tokens), tokens.offsets, len(self.terms)) @ self.switches

    def term_rows(self, tokens: TokenIds) -> NDArray[np.int32]:
        """Return the rows in `terms` of each token's word and of the pair that it starts, or -1."""
        index = self._index
        keys = map(self._stem, tokens.vocabulary)
        ids = np.array([index.numbers.get(key, 0) for key in keys], np.int32)[tokens.ids]
        slots = 2 * ids + before_marker(tokens, self.contrast)
        rows = np.full((len(ids), 1 + self.pairs), -1, np.int32)
        rows[:, 0] = index.word_rows[slots]
        if self.pairs and len(ids) > 1:
            rows[:-1, 1] = self._pair_rows[slots[:-1], ids[1:]] - 1
            rows[tokens.offsets[tokens.offsets > 0] - 1, 1] = -1
        return rows

    def causes(self, tokens: list[str]) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """Return (positions, features): every feature that each token helps to switch on."""
        rows = self.term_rows(numbered([tokens]))
        if self.pairs:  # a pair is caused by its second word too
            rows = np.c_[rows, np.roll(rows[:, 1], 1)]
        positions, _ = np.nonzero(rows >= 0)
        switched = self.switches[rows[rows >= 0]]
        return np.repeat(positions, np.diff(switched.indptr)), switched.indices

    def words_of(self, feature: int) -> str:
        """Return a feature's word or pair of words."""
        return self.features[feature].removeprefix(BEFORE)

    def phrase(self, feature: int) -> str:
        """Name a feature for a reader: "dull", "not good", "dull" before "but", or ~"dull" with neighbours.

        If another word switches it on more often than its own, that word follows, as in ~"wine" (coffee).
        """
        own, words = self.words_of(feature), self._switched_by(feature)
        near = "~" if set(words) - {own} else ""
        usual = f" ({words[0]})" if near and words[0] != own else ""
        side = f' before "{self.contrast}"' if self.features[feature].startswith(BEFORE) else ""
        return f'{near}"{own}"{usual}{side}'

    def stand_ins(self, feature: int) -> list[str]:
        """Return the other words that switch a feature on, those met in training first."""
        own = self.words_of(feature)
        return [word for word in self._switched_by(feature) if word != own]

    def _switched_by(self, feature: int) -> list[str]:
        indptr = self._sources.indptr
        rows = self._sources.indices[indptr[feature] : indptr[feature + 1]]
        return [self.terms[row].removeprefix(BEFORE) for row in rows]

    def keep(self, features: np.ndarray) -> "Lexicon":
        """Return the lexicon of these features alone."""
        switches = self.switches[:, features]
        used = np.flatnonzero(np.diff(switches.indptr))
        terms, names = [self.terms[row] for row in used], [self.features[column] for column in features]
        return replace(self, terms=terms, features=names, switches=switches[used])
