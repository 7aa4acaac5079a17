"""A fitted mapping from texts to Boolean features."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from clausewise.features.tokens import TOKENISER, tokenize

BEFORE = "<"  # starts a term that stands before the contrast marker


def terms_of(tokens: list[str], pairs: bool, contrast: str | None) -> list[str]:
    """Give one term for each token, in order, and then one for each pair of adjacent tokens."""
    words = tokens
    if contrast in tokens[:-1]:
        split = tokens.index(contrast)
        words = [BEFORE + token for token in tokens[:split]] + tokens[split:]
    return (
        words + [f"{word} {after}" for word, after in zip(words, tokens[1:], strict=False)]
        if pairs
        else words
    )


def incidence(rows: Iterable[Iterable[int]], width: Callable[[], int]) -> csr_array:
    """Build a Boolean matrix from each row's distinct columns. The width is asked for last."""
    indices, indptr = array("i"), array("i", [0])
    for columns in rows:
        indices.extend(columns)
        indptr.append(len(indices))
    return csr_array((np.ones(len(indices), bool), indices, indptr), shape=(len(indptr) - 1, width()))


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Which features each term switches on: its own, and those of its neighbours."""

    terms: list[str]  # with expansion, the commonest training words first
    features: list[str]  # commonest in training first
    switches: csr_array  # (terms, features), Boolean
    pairs: bool
    contrast: str | None
    tokeniser: int = TOKENISER

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    @cached_property
    def _sources(self) -> csr_array:
        return self.switches.T.tocsr()

    def transform(self, texts: Iterable[str]) -> csr_array:
        """Give the (text, feature) matrix."""
        rows = self._rows
        found = (
            {
                rows[term]
                for term in terms_of(tokenize(text, self.tokeniser), self.pairs, self.contrast)
                if term in rows
            }
            for text in texts
        )
        return incidence(found, lambda: len(rows)) @ self.switches

    def causes(self, tokens: list[str]) -> Iterator[tuple[int, int]]:
        """Yield (position, feature) for every feature that each token helps to switch on."""
        indptr, indices = self.switches.indptr, self.switches.indices
        for place, term in enumerate(terms_of(tokens, self.pairs, self.contrast)):
            if (row := self._rows.get(term)) is not None:
                first = place - len(tokens)
                for position in [place] if first < 0 else [first, first + 1]:
                    for feature in indices[indptr[row] : indptr[row + 1]].tolist():
                        yield position, feature

    def words_of(self, feature: int) -> str:
        """Give a feature's word or pair of words."""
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
        """Give the other words that switch a feature on, those met in training first."""
        own = self.words_of(feature)
        return [word for word in self._switched_by(feature) if word != own]

    def _switched_by(self, feature: int) -> list[str]:
        indptr = self._sources.indptr
        rows = self._sources.indices[indptr[feature] : indptr[feature + 1]]
        return [self.terms[row].removeprefix(BEFORE) for row in rows]

    def keep(self, features: np.ndarray) -> "Lexicon":
        """Give the lexicon of these features alone."""
        switches = self.switches[:, features]
        used = np.flatnonzero(np.diff(switches.indptr))
        terms, names = [self.terms[row] for row in used], [self.features[column] for column in features]
        return Lexicon(terms, names, switches[used], self.pairs, self.contrast, self.tokeniser)
