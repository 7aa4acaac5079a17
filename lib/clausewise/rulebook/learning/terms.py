"""Candidate terms: the words, prefixes and phrases of the training texts, and the texts that have each."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from clausewise.data.tokens import TokenIds, tokenize
from clausewise.rulebook.language import Term, Word
from clausewise.rulebook.learning.families import find_prefixes, is_form_of, short_prefixes

MAX_WORDS = 3  # in a learned phrase
NO_WORD = -1
_LONGEST_ENDING = 4  # of a form, in any language
Ids = NDArray[np.int64]

# Words of scikit-learn's stop list that do tell a reader something.
_GRAMMATICAL = """
no not never nothing nor none cannot cant without but too very less most more only few what who where when why
how which many much first off up down out over twice again still yet already well"""
_CONTENT = """
name last top back bill call amount interest fire system detail move show find get give keep made put see take
empty full serious thin thick front bottom side part mill mine fill found cry describe sincere"""
FUNCTION_WORDS = ENGLISH_STOP_WORDS - {*_GRAMMATICAL.split(), *_CONTENT.split()} | {
    *["'s", "'m", "'ve", "'d", "'ll", "'re", "s", "did", "does"],
    *"的了是也就都在和我你他这那个吧啊呢吗",
}
STUMPS = {"ca", "wo", "sha", "ai"}  # what the tokeniser leaves of "can't" and the like
# These take no prefix and are no word's neighbour.
WHOLE_WORDS = FUNCTION_WORDS | set(_GRAMMATICAL.split()) | STUMPS


@dataclass(frozen=True)
class Terms:
    """The candidate terms of some texts.

    Attributes
    ----------
    spellings : list of Word
        The `n_words` words in sorted order, and then the prefixes.
    families : ndarray of shape (n_spellings,)
        The position in `spellings` of the prefix that covers each word, or else of the word itself.
    words : ndarray of shape (n_terms, MAX_WORDS)
        Each term's positions in `spellings`, padded with `NO_WORD`.
    texts : csr_array of shape (n_terms, n_texts)
    word_texts : csr_array of shape (n_words, n_texts)
        For every word, also those that are no candidates.
    parts : ndarray of shape (n_terms, MAX_WORDS)
        For each word of a phrase, the term that the same texts have, or `NO_WORD`. A character of a script
        without spaces is no word.
    meanings : ndarray of shape (n_terms,)
        A number that terms share if they differ only in word forms, as card, cards and card* do.
    topics : ndarray of shape (n_terms,)
        The family of each term's rarest word. Terms with one topic tend to occur in the same texts.
    openings : ndarray of shape (n_terms,)
        How many texts start with each term.
    prices : ndarray of shape (n_terms,)
        What a term's gain is divided by: 1 for a plain word, and more for one that is harder to defend.
    """

    spellings: list[Word]
    n_words: int
    families: Ids
    words: Ids
    texts: csr_array
    word_texts: csr_array
    parts: Ids
    meanings: Ids
    topics: Ids
    openings: Ids
    prices: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, number: int) -> Term:
        return Term(tuple(self.spellings[word] for word in self.words[number].tolist() if word != NO_WORD))

    @cached_property
    def keys(self) -> pd.Index:
        """The terms by `as_keys` of their words."""
        return pd.Index(as_keys(self.words))

    @cached_property
    def roots(self) -> Ids:
        """A number that spellings share if they start with the same word, as fee and fees do."""
        roots = {word.text: word.text for word in self.spellings}
        for text in roots:
            for length in range(max(3, len(text) - _LONGEST_ENDING), len(text)):
                base = text[:length]
                if base not in roots or base in WHOLE_WORDS:
                    continue
                # Many words start with a short one by chance, as care and cartoon do with car.
                if len(text) - length <= 2 * (length - 3) or (is_form_of(text, base) and text != base + "e"):
                    roots[text] = base
                    break
        return np.append(pd.factorize(np.array([roots[w.text] for w in self.spellings], object))[0], NO_WORD)

    def commonest(self, word: Word) -> str:
        """Give the word of most texts under a prefix, or else the word itself."""
        if not word.prefix:
            return word.text
        under = np.flatnonzero(self.families[: self.n_words] == self._places[word])
        return self.spellings[under[np.diff(self.word_texts.indptr)[under].argmax()]].text

    @cached_property
    def _places(self) -> dict[Word, int]:
        return {word: at for at, word in enumerate(self.spellings)}

    def number(self, term: Term) -> int | None:
        """Give a term's number, or None if it is no candidate."""
        places = [self._places.get(word, len(self.spellings)) for word in term.words]
        key = as_keys(np.array(places + [NO_WORD] * MAX_WORDS)[:MAX_WORDS])
        return self.keys.get_loc(key) if len(places) <= MAX_WORDS and key in self.keys else None

    def rows_of(self, word: Word) -> NDArray[np.uint32]:
        """Give the texts that have a whole word, which need not be a candidate."""
        at = bisect_left(self.spellings, word, hi=self.n_words)
        found = at < self.n_words and self.spellings[at] == word
        first, last = self.word_texts.indptr[[at, at + found]]
        return self.word_texts.indices[first:last].astype(np.uint32)

    def meaning(self, term: Term) -> int | None:
        """Give the meaning of any term, or None if the texts lack one of its words."""
        if len(term.words) > MAX_WORDS:
            return None
        stems = np.full((1, MAX_WORDS), NO_WORD)
        for place, word in enumerate(term.words):
            at = bisect_left(self.spellings, (word.text,), hi=self.n_words)
            if at == self.n_words or not word.matches(self.spellings[at].text):
                return None
            stems[0, place] = self.families[at]
        return int(as_keys(stems)[0])


def as_keys(words: Ids) -> Ids:
    """Give one number for each row of positions in `spellings`."""
    return (words + 1) @ 2_000_003 ** np.arange(MAX_WORDS)


def find_terms(tokens: TokenIds, banned: Sequence[Term] = (), short: bool = False) -> Terms:
    """Find every word and prefix, and every phrase that occurs twice, except those that are banned.

    With `short`, a prefix may have three letters.
    """
    n_texts = len(tokens.offsets) - 1
    order = np.array(sorted(range(len(tokens.vocabulary)), key=tokens.vocabulary.__getitem__), np.int64)
    vocabulary, codes = sorted(tokens.vocabulary), np.argsort(order)[tokens.ids]
    uses = np.bincount(codes, minlength=len(vocabulary))
    prefixes = find_prefixes(vocabulary, uses, WHOLE_WORDS)
    if short:
        prefixes |= short_prefixes(vocabulary, uses, WHOLE_WORDS, prefixes)
    prefixes = (
        {
            text: span
            for text, span in prefixes.items()
            if not any(
                is_banned(Term((word,)), banned)
                for word in (Word(text, True), *map(Word, vocabulary[span.start : span.stop]))
            )
        }
        if banned
        else prefixes
    )
    spellings = [*map(Word, vocabulary), *(Word(prefix, True) for prefix in prefixes)]
    families = np.arange(len(spellings))
    for number, span in enumerate(prefixes.values(), len(vocabulary)):
        families[span.start : span.stop] = number

    rows = np.repeat(np.arange(n_texts, dtype=np.int32), np.diff(tokens.offsets))
    plain, prefixed = (_ngrams(each, rows, len(spellings)) for each in (codes, families[codes]))
    grams = list(chain.from_iterable(zip(plain, prefixed, strict=True)))
    offsets = np.cumsum([0, *(len(words) for words, _, _ in grams)])
    words = np.concatenate([words for words, _, _ in grams])
    numbers = np.concatenate([gram[1] + offset for gram, offset in zip(grams, offsets, strict=False)])
    cells = numbers.astype(np.int32), np.concatenate([rows[places] for _, _, places in grams])
    is_first = np.concatenate([places for _, _, places in grams]) == tokens.offsets[cells[1]]
    texts = csr_array((np.ones(len(numbers), bool), cells), shape=(len(words), n_texts))

    support = np.diff(texts.indptr)
    unspaced = np.array([is_unspaced(word.text) for word in spellings] + [True])
    prices = _prices(words, spellings, support, unspaced[words].all(axis=1))
    usable = (support >= np.where(words[:, 1] == NO_WORD, 1, 2)) & ~_are_banned(
        words, spellings, families, banned
    )
    # Of terms that the same texts have, keep the cheapest, then the shortest, then the one without a prefix.
    digests = texts @ np.random.default_rng(0).integers(0, 2**63, n_texts, dtype=np.uint64)
    ranked = np.flatnonzero(usable)[np.argsort(prices[usable], kind="stable")]
    kept = np.sort(ranked[~pd.Index(digests[ranked]).duplicated()])

    stems = np.append(families, NO_WORD)[words[kept]]
    counts = np.append(np.bincount(families[codes], minlength=len(spellings)), len(codes) + 1)
    topics = stems[np.arange(len(stems)), counts[stems].argmin(axis=1)]
    # A prefix's own row is the one among the prefixed words, which follow the plain ones.
    own_rows = np.arange(len(spellings)) + len(spellings) * (np.arange(len(spellings)) >= len(vocabulary))
    twins = np.where(unspaced[:-1], NO_WORD, pd.Index(digests[kept]).get_indexer(digests[own_rows]))
    parts = np.append(twins, NO_WORD)[words[kept]]
    parts[parts == np.arange(len(kept))[:, None]] = NO_WORD
    return Terms(
        spellings=spellings,
        n_words=len(vocabulary),
        families=families,
        words=words[kept],
        texts=texts[kept],
        word_texts=texts[: len(vocabulary)],
        parts=parts,
        meanings=as_keys(stems),
        topics=topics,
        openings=np.bincount(numbers[is_first], minlength=len(words))[kept],
        prices=prices[kept],
    )


def _ngrams(codes: Ids, rows: NDArray[np.int32], n_codes: int) -> Iterator[tuple[Ids, Ids, Ids]]:
    """For each length, yield the n-grams' words, and the number and position of each occurrence."""
    words = np.full((n_codes, MAX_WORDS), NO_WORD)
    words[:, 0] = np.arange(n_codes)
    numbers, places = codes, np.arange(len(codes))
    yield words, numbers, places
    continues = np.append(rows[1:] == rows[:-1], False)
    for length in range(1, MAX_WORDS):
        # A phrase can occur twice only if the shorter phrase one place later does too.
        kept = np.append(np.diff(places) == 1, False)[: len(places)] & continues[places + length - 1]
        places = places[kept]
        numbers, keys = pd.factorize(numbers[kept] * n_codes + codes[places + length])
        common = np.bincount(numbers) > 1
        kept, keys = common[numbers], keys[common]
        numbers, places = (np.cumsum(common) - 1)[numbers[kept]], places[kept]
        words = words[keys // max(n_codes, 1)]
        words[:, length] = keys % max(n_codes, 1)
        yield words, numbers, places


def _prices(words: Ids, spellings: list[Word], support: Ids, unspaced: NDArray) -> NDArray[np.float64]:
    """Charge more for a phrase, for function words alone or at a phrase's edge, and for a rare term."""
    empty = np.array([word.text in FUNCTION_WORDS for word in spellings] + [True])[words]
    lengths = (words != NO_WORD).sum(axis=1)
    last = np.arange(len(words)), lengths - 1
    ragged = empty[:, 0].astype(int) + empty[last]
    ragged += 5 * np.array([word.text in STUMPS for word in spellings], bool)[words[last]]
    # In a script without spaces a token is a character, and most words have two.
    extra = np.where(unspaced, np.abs(lengths - 2), lengths - 1)
    prices = np.where(empty.all(axis=1), 1.5, 1 + 0.2 * ragged) * (1 + 0.15 * extra)
    return prices * (1 + 2 / np.maximum(support, 1))


def is_unspaced(token: str) -> bool:
    """Tell whether a token is a character of a script without spaces, and so mostly a piece of a word."""
    return len(token) == 1 and token.isalpha() and len(tokenize(token * 2)) == 2


def _overlap(word: Word, other: Word) -> bool:
    return word.matches(other.text) or other.matches(word.text)


def is_banned(term: Term, banned: Sequence[Term]) -> bool:
    """Tell whether a term could match a banned one: alone, in a phrase or under a prefix."""
    return any(
        all(map(_overlap, term.words[start:], ban.words))
        for ban in banned
        for start in range(len(term.words) - len(ban.words) + 1)
    )


def _are_banned(
    words: Ids, spellings: list[Word], families: Ids, banned: Sequence[Term]
) -> NDArray[np.bool_]:
    """Give `is_banned` for all candidates at once."""
    found = np.zeros(len(words), bool)
    by_initial: dict[str, list[int]] = {}
    for number, word in enumerate(spellings if banned else []):
        by_initial.setdefault(word.text[0], []).append(number)
    for ban in banned:
        masks = np.zeros((len(ban.words), len(spellings) + 1), bool)
        for mask, word in zip(masks, ban.words, strict=True):
            near = by_initial.get(word.lead[0], []) if word.lead else range(len(spellings))
            matched = [at for at in near if _overlap(spellings[at], word)]
            mask[matched] = mask[families[matched]] = True
        for start in range(MAX_WORDS - len(masks) + 1):
            found |= np.logical_and.reduce([mask[words[:, start + at]] for at, mask in enumerate(masks)])
    return found
