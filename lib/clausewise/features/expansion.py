"""Fitting a lexicon: terms, their neighbours (Yadav et al. 2021), and the cap on the vocabulary."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from clausewise.data.tokens import TokenIds, tokenize
from clausewise.features.lexicon import Lexicon
from clausewise.features.options import Options
from clausewise.features.selection import class_counts, leanings, select
from clausewise.features.stems import WordForms, stemmer
from clausewise.features.terms import BEFORE, Terms, find_terms

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def read_terms(tokens: TokenIds, options: Options) -> Terms:
    """List the terms of training texts, except those with a stop word."""
    terms = find_terms(
        tokens, options.pairs, options.contrast, stemmer(options.stems) if options.stems else None
    )
    return terms.keep(_not_stopped(terms.names, options)) if options.stop_words else terms


def fit_lexicon(
    terms: Terms,
    codes: NDArray,
    vectors: "KeyedVectors | None",
    options: Options,
    rows: NDArray | None = None,
) -> tuple[Lexicon, csr_array]:
    """Choose the features of training texts, whose classes are numbered from 0.

    Returns the lexicon and the matrix of all the texts. With `rows`, only those texts inform the choice.
    """
    present, codes = (terms.present, codes) if rows is None else (terms.present[rows], codes[rows])
    counts, sizes = class_counts(present, codes), np.bincount(codes)
    kept = select(counts, sizes, terms.names, options)
    if not len(kept):
        raise ValueError("The training texts hold no words to learn from.")
    if vectors is None or not options.expands:
        names, X, stems = terms.keep(kept)
        return _lexicon(names, names, eye_array(len(kept), dtype=bool, format="csr"), stems, options), X
    seen = np.flatnonzero(counts.sum(axis=0))
    chosen = [terms.names[column] for column in kept]
    lexicon = _expanded(terms._replace(present=present).keep(seen), codes, chosen, vectors, options)
    numbers = {term: row for row, term in enumerate(lexicon.terms)}
    known = [column for column, name in enumerate(terms.names) if name in numbers]
    return lexicon, terms.present[:, known] @ lexicon.switches[[numbers[terms.names[c]] for c in known]]


def _expanded(
    training: Terms, codes: NDArray, features: list[str], vectors: "KeyedVectors", options: Options
) -> Lexicon:
    """Link the terms to their neighbours. An open vocabulary then chooses its `features` afresh."""
    terms, present, stems = training
    counts, sizes = class_counts(present, codes), np.bincount(codes)
    graph = _Graph(vectors, options, terms, leanings(counts, sizes) if options.veto else None)
    if options.vocabulary == "open":
        names, switches = graph.switches(terms, among=None)
        kept = select(class_counts(present, codes, switches), sizes, names, options)
        features = [names[column] for column in kept]

    # The words that can switch a feature on: those of the training texts, then the embedding's commonest.
    common = graph.common + [BEFORE + word for word in graph.common if options.contrast]
    by_frequency = [
        terms[row] for row in np.argsort(-counts.sum(axis=0), kind="stable") if " " not in terms[row]
    ]
    sources = list(dict.fromkeys([*by_frequency, *common, *features]))
    sources = [sources[row] for row in _not_stopped(sources, options)]
    ids = np.unique(graph.ids(features))
    # Under a threshold only the features need be searched, whereas a word's k nearest may be any words.
    whole = options.vocabulary == "open" and options.similarity is None
    names, switches = graph.switches(sources, among=None if whole else ids[ids >= 0], wanted=features)
    if options.stems:
        words = (term.removeprefix(BEFORE) for term in sources if " " not in term)
        stems = stems | {word: graph.stem(word) for word in words}
    return _lexicon(sources, names, switches, stems, options).keep(np.arange(len(features)))


def _lexicon(
    terms: list[str], features: list[str], switches: csr_array, stems: dict[str, str], options: Options
) -> Lexicon:
    forms = WordForms(stems) if stems else None
    return Lexicon(terms, features, switches, options.pairs, options.contrast, stems=bool(stems), forms=forms)


def _not_stopped(terms: list[str], options: Options) -> list[int]:
    key = stemmer(options.stems)
    stopped = set(map(key, options.stop_words))
    words = (term.removeprefix(BEFORE).split(" ") for term in terms)
    return [row for row, parts in enumerate(words) if not stopped or stopped.isdisjoint(map(key, parts))]


class _Graph:
    """Links terms to the features that they switch on."""

    def __init__(
        self, vectors: "KeyedVectors", options: Options, terms: list[str], leaning: NDArray | None
    ) -> None:
        from clausewise.features.neighbours import Neighbours  # it imports numba

        self.vectors, self.options, self.search = vectors, options, Neighbours(vectors)
        words = [term.removeprefix(BEFORE) for term in terms if " " not in term]
        self.stem = stemmer(options.stems)
        self.forms = {self.stem(word): word for word in words} if options.stems else {}
        common = vectors.index_to_key[: options.common_words]
        self.common = [self.name(word) for word in common if tokenize(word) == [word]]
        ids = self.ids(terms)
        if (ids < 0).all():
            raise ValueError(
                "The vectors have no word in common with the training texts. Check their language, "
                "and that their words are lowercase."
            )
        self.leaning = np.full(len(vectors), -1, np.int32)
        if leaning is not None:
            plain = (ids >= 0) & np.array([not term.startswith(BEFORE) for term in terms])
            self.leaning[ids[plain]] = leaning[plain]

    def name(self, word: str) -> str:
        """Return the word that stands for this one: with stems, the first of its forms that was met."""
        return self.forms.setdefault(self.stem(word), word) if self.options.stems else word

    def ids(self, terms: Sequence[str]) -> NDArray[np.int32]:
        """Return each term's row in the embedding, or -1."""
        rows = self.vectors.key_to_index
        return np.array([-1 if " " in t else rows.get(t.removeprefix(BEFORE), -1) for t in terms], np.int32)

    def switches(
        self, terms: list[str], among: NDArray | None, wanted: Sequence[str] = ()
    ) -> tuple[list[str], csr_array]:
        """Name the features that the terms reach, `wanted` first, and give the (term, feature) matrix."""
        ids, columns = self.ids(terms), {name: column for column, name in enumerate(wanted)}
        own = np.array([columns.setdefault(term, len(columns)) for term in terms], np.int32)
        words = np.unique(ids[ids >= 0])
        links = self._links(words, among)
        reached = np.flatnonzero(np.bincount(links.indices, minlength=len(self.vectors)))
        sides = ["", BEFORE] if self.options.contrast else [""]
        keys = self.vectors.index_to_key
        targets = np.zeros((len(sides), len(keys)), np.int32)
        names = [self.name(keys[i]) for i in reached]
        for side, prefix in enumerate(sides):
            targets[side, reached] = [columns.setdefault(prefix + name, len(columns)) for name in names]
        by_side = [
            csr_array((links.data, target[links.indices], links.indptr), shape=(len(words), len(columns)))
            for target in targets
        ]
        total = eye_array(len(columns), dtype=bool, format="csr")[own]
        before = np.array([term.startswith(BEFORE) for term in terms])
        for side, table in enumerate(by_side):
            rows = np.flatnonzero((ids >= 0) & (before == side))
            picks = (
                np.ones(len(rows), bool),
                (rows.astype(np.int32), np.searchsorted(words, ids[rows]).astype(np.int32)),
            )
            total = total + csr_array(picks, shape=(len(terms), len(words))) @ table
        return list(columns), total

    def _links(self, words: NDArray, among: NDArray | None) -> csr_array:
        """Find the words' neighbours, except those that are stop words, blocked or vetoed."""
        options = self.options
        if options.similarity is None:
            links = self.search.nearest(words, options.neighbours, among)
        else:
            links = self.search.within(words, options.similarity, among)
        source, target = np.repeat(words, np.diff(links.indptr)), links.indices
        ours, theirs = self._named(source), self._named(target)
        barred = [*options.stop_words, *(entry[0] for entry in options.blocked if len(entry) == 1)]
        links.data &= ~np.isin(theirs, self._named(self.ids(barred)))
        for first, second in (self._named(self.ids(pair)) for pair in options.blocked if len(pair) == 2):
            links.data &= ~(((ours == first) & (theirs == second)) | ((ours == second) & (theirs == first)))
        if options.veto:
            ours, theirs = self.leaning[ours], self.leaning[theirs]
            links.data &= (ours == theirs) | (ours < 0) | (theirs < 0)
        links.eliminate_zeros()
        return links

    def _named(self, ids: NDArray) -> NDArray:
        """Replace each word's row in the embedding with that of its `name`, if that has a vector."""
        if not self.options.stems:
            return ids
        distinct = np.flatnonzero(np.bincount(ids[ids >= 0]))
        rows = self.ids([self.name(self.vectors.index_to_key[i]) for i in distinct])
        table = np.full(len(self.vectors) + 1, -1, np.int32)
        table[distinct] = np.where(rows >= 0, rows, distinct)
        return table[ids]
