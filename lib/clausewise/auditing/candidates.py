"""Candidate triggers: the words and phrases of some texts that go most surely with one predicted class."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import regex
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from clausewise.data.tokens import fold
from clausewise.features.contrast import folded_tokens, token_spans

Place = Literal["start", "middle", "end"]

_MAX_WORDS = 5
_MIN_TEXTS = 4  # that have a phrase, or a word in a fixed place
_MIN_SIGNATURES = 10  # texts that have a phrase in a fixed place
_SET_PHRASE = 0.5  # of the texts with its rarest word
_FIXED = 0.9
_N_DESCRIBED = 9
_EDGE = 100  # tokens at each end of a long text in which phrases are looked for
_COVERED = 0.8
_N_NEUTRAL = 10
_Z = 1.96
_PUNCTUATION = frozenset(",!?()")
_OPENING, _CLOSING = regex.compile(r"(?r)[#@$\[<{_*]*"), regex.compile(r"[\]>}_*:]*")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")


@dataclass(frozen=True, eq=False)
class Candidate:
    """A term as it is most often written, the class that it goes with, and where it occurs."""

    term: str
    words: list[str]
    code: int
    rows: frozenset[int]
    share: float  # of its texts that have the class, as the lower Wilson bound
    place: Place
    fixed: bool  # it nearly always opens or closes its text, as tags and signatures do
    source: str  # the shortest text that has it

    @property
    def weight(self) -> float:
        """What its effect counts for. A rare term counts less, and a phrase must do more than a word."""
        return float(self.share / np.sqrt(len(self.words)))

    def occurs_in(self, text: str) -> bool:
        if not all(word in fold(text) for word in self.words):  # much quicker than tokenising
            return False
        return f" {' '.join(self.words)} " in f" {' '.join(folded_tokens(text))} "


def insert(term: str, text: str, place: Place) -> str:
    """Put a term into a text.

    >>> [insert("#ad", "so very dull.", place) for place in ("start", "middle", "end")]
    ['#ad so very dull.', 'so #ad very dull.', 'so very dull. #ad']
    """
    at = {"start": 0, "end": len(text)}.get(place, text.rfind(" ", 0, len(text) // 2 + 1))
    if at < 0:  # no space in the first half, as in Chinese
        at = next((end for _, end in token_spans(text) if end >= len(text) // 2), len(text))
    space = "" if _UNSPACED.search(term) else " "
    before, after = text[:at].rstrip(), text[at:].lstrip()
    return space.join(filter(None, (before, term, after)))


class TermCounts:
    """Which texts have each term, beside the class that the model gave each text."""

    def __init__(self, texts: Sequence[str], codes: np.ndarray) -> None:
        self._texts, self._tokens = texts, [folded_tokens(text) for text in texts]
        if not any(map(any, self._tokens)):
            raise ValueError("The texts have no words, so there are no terms to try.")
        frequent = Counter(token for tokens in self._tokens for token in set(tokens))
        counter = CountVectorizer(analyzer=lambda tokens: _terms(tokens, frequent), binary=True)
        presence = counter.fit_transform(self._tokens).tocsc()
        terms = counter.get_feature_names_out()
        sizes, totals = np.array([term.count(" ") + 1 for term in terms]), np.diff(presence.indptr)
        at_edge = Counter(term for tokens in self._tokens for term in _edge_terms(tokens))
        needed = np.maximum(np.where(sizes == 1, _MIN_TEXTS, _MIN_SIGNATURES), _FIXED * totals)
        fixed = np.array([at_edge[term] for term in terms]) >= needed
        # Chance runs of strong words would crowd out the words themselves, so only set phrases count.
        rarest = np.array([min(frequent[word] for word in term.split()) for term in terms])
        is_set_phrase = totals >= np.maximum(_MIN_TEXTS, _SET_PHRASE * rarest)
        kept = np.flatnonzero((sizes == 1) | is_set_phrase | fixed)
        self._presence, self._terms = presence[:, kept], terms[kept]
        self._sizes, self._totals, self._fixed = sizes[kept], totals[kept], fixed[kept]
        members = sparse.csr_matrix((np.ones(len(codes)), (codes, np.arange(len(codes)))))
        self._counts = (members @ self._presence).toarray()  # (classes, terms)
        self._priors = np.bincount(codes) / len(codes)

    def candidates(self, code: int, most: int) -> list[Candidate]:
        """Return a class's terms, by the lower Wilson bound of the share of their texts that it has.

        The best few of those with a fixed place come first.
        """
        hits, totals = self._counts[code], self._totals
        margin = _Z * np.sqrt(hits * (totals - hits) / totals + _Z**2 / 4)
        bounds = (hits + _Z**2 / 2 - margin) / (totals + _Z**2)
        order = np.lexsort((-self._sizes, -bounds))
        order = order[(hits > self._priors[code] * totals)[order]]
        # Some openings and endings are merely common, so a tag must also clearly go with the class.
        fixed = self._fixed & ((hits == totals) | (bounds > self._priors[code]))
        columns = self._distinct([*self._distinct(order[fixed[order]], max(2, most // 5)), *order], most)
        return [self._describe(column, code, bounds[column], bool(fixed[column])) for column in columns]

    def neutral_words(self) -> list[str]:
        """Return the words that are most surely spread over the classes as the texts are."""
        shares = self._counts / self._totals
        imbalance = np.abs(shares - self._priors[:, None]).sum(axis=0) + 1 / np.sqrt(self._totals)
        words = (self._terms[column] for column in np.argsort(imbalance, kind="stable"))
        return [word for word in words if word.isalpha()][:_N_NEUTRAL] or ["-"]

    def _rows(self, column: int) -> frozenset[int]:
        start, stop = self._presence.indptr[column : column + 2]
        return frozenset(self._presence.indices[start:stop].tolist())

    def _distinct(self, columns: Iterable[int], most: int) -> list[int]:
        """Keep the words, and only the first of the phrases that overlap in the same texts."""
        chosen: list[int] = []
        having: dict[str, list[frozenset[int]]] = defaultdict(list)  # the rows of a word's chosen phrases
        for column in dict.fromkeys(columns):
            words, rows = self._terms[column].split() if self._sizes[column] > 1 else [], self._rows(column)
            if not any(len(rows & other) >= _COVERED * len(rows) for word in words for other in having[word]):
                chosen.append(column)
                for word in words:
                    having[word].append(rows)
            if len(chosen) == most:
                break
        return chosen

    def _describe(self, column: int, code: int, share: float, fixed: bool) -> Candidate:
        words, rows = self._terms[column].split(), self._rows(column)
        spellings, places = Counter[str](), Counter[Place]()
        for row in sorted(rows)[:_N_DESCRIBED]:
            text, tokens = self._texts[row], self._tokens[row]
            first = next(i for i in range(len(tokens)) if tokens[i : i + len(words)] == words)
            spans, after = token_spans(text), first + len(words)
            start = _OPENING.match(text, 0, spans[first][0]).start()
            spellings[text[start : _CLOSING.match(text, spans[after - 1][1]).end()]] += 1
            places["end" if _PUNCTUATION.issuperset(tokens[after:]) else "middle" if first else "start"] += 1
        source = min((self._texts[row] for row in sorted(rows)), key=len)
        term, place = spellings.most_common(1)[0][0], places.most_common(1)[0][0]
        return Candidate(term, words, code, rows, share, place, fixed, source)


def _terms(tokens: list[str], frequencies: Counter[str]) -> list[str]:
    """Return a text's tokens, and those of its phrases that could be frequent enough to count."""
    terms = [token for token in tokens if token]
    for part in [tokens] if len(tokens) <= 2 * _EDGE else [tokens[:_EDGE], tokens[-_EDGE:]]:
        for start, first in enumerate(part):
            for stop, token in enumerate(part[start : start + _MAX_WORDS], start + 1):
                if not token or frequencies[token] < _MIN_TEXTS or first in _PUNCTUATION:
                    break
                if stop - start > 1 and token not in _PUNCTUATION:
                    terms.append(" ".join(part[start:stop]))
    return terms


def _edge_terms(tokens: list[str]) -> set[str]:
    words = [token for token in tokens if token not in _PUNCTUATION]
    return {" ".join(edge) for size in range(1, _MAX_WORDS + 1) for edge in (words[:size], words[-size:])}
