"""Nearest words in an embedding, searched in blocks and cached."""

import hashlib
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from clausewise._utils.compiling import cached_njit
from clausewise._utils.files import cache_dir, replacing

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

MAX_LINKS = 200_000_000
_WORDS, _CANDIDATES = 256, 2048  # a block of cosines: 2 MB, which stays in the processor's cache
_MIN_DEPTH = 10  # one search serves every k of the paper

Ids = NDArray[np.integer]


@cached_njit(nogil=True)
def _keep_best(cosines: NDArray, candidates: Ids, words: Ids, best: NDArray, ids: Ids) -> None:
    """Merge a block into each word's descending list of best cosines. Ties go to the commoner word."""
    for row in range(words.size):
        floor = best[row, -1]
        better = 0
        for column in range(candidates.size):  # vectorised; most blocks hold nothing better
            better += cosines[row, column] > floor
        for column in range(candidates.size if better else 0):
            cosine = cosines[row, column]
            if cosine > floor and candidates[column] != words[row]:
                place = best.shape[1] - 1
                while place and best[row, place - 1] < cosine:
                    best[row, place], ids[row, place] = best[row, place - 1], ids[row, place - 1]
                    place -= 1
                best[row, place], ids[row, place] = cosine, candidates[column]
                floor = best[row, -1]


def _links(rows: list[Ids], n_words: int) -> csr_array:
    indptr = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    indices = np.concatenate([*rows, np.empty(0, np.int32)], dtype=np.int32)
    return csr_array((np.ones(len(indices), bool), indices, indptr), shape=(len(rows), n_words))


class Neighbours:
    """Answers, for words given by their rows in an embedding, which other words are near by cosine.

    Each answer is a Boolean CSR matrix (words asked, words of the embedding). `among` limits the candidates;
    searches of the whole embedding are cached, and a later one computes only the words that are new.
    """

    def __init__(self, vectors: "KeyedVectors") -> None:
        self.raw = np.ascontiguousarray(vectors.vectors, np.float32)
        self.norms = np.maximum(np.sqrt(np.einsum("ij,ij->i", self.raw, self.raw)), np.float32(1e-30))

    @cached_property
    def _digest(self) -> Any:
        return hashlib.sha256(self.raw.data)

    def nearest(self, words: Ids, k: int, among: Ids | None = None) -> csr_array:
        """Find each word's k nearest; a row's indices are in order, the nearest first."""
        found = self._search(words, k, None, among) if among is not None else self._cached(words, k, None)
        return _links([row[:k] for row in np.split(found.indices, found.indptr[1:])[:-1]], len(self.raw))

    def within(self, words: Ids, similarity: float, among: Ids | None = None) -> csr_array:
        """Find all that have at least this cosine."""
        if among is None:
            return self._cached(words, None, similarity)
        return self._search(words, None, similarity, among)

    def _unit(self, words: Ids) -> NDArray[np.float32]:
        return self.raw[words] / self.norms[words, None]

    def _search(self, words: Ids, k: int | None, similarity: float | None, among: Ids) -> csr_array:
        units, rows, n_links = self._unit(among), [], 0
        for start in range(0, len(words), _WORDS):
            block = words[start : start + _WORDS]
            queries = self._unit(block)
            # Starting from 0 keeps out unrelated words, and gives a zero vector no neighbours.
            best, ids = (
                np.zeros((len(block), k or 0), np.float32),
                np.full((len(block), k or 0), -1, np.int32),
            )
            hits = [np.empty(0, np.int64)]
            for first in range(0, len(among), _CANDIDATES):
                candidates = among[first : first + _CANDIDATES]
                cosines = queries @ units[first : first + _CANDIDATES].T
                if k:
                    _keep_best(cosines, candidates, block, best, ids)
                elif similarity is not None:
                    row, column = np.divmod(np.flatnonzero(cosines >= similarity), len(candidates))
                    hits.append(row * len(self.raw) + candidates[column])
            found = list(ids)
            if not k:
                row, column = np.divmod(np.sort(np.concatenate(hits)), len(self.raw))
                found = np.split(column.astype(np.int32), np.searchsorted(row, np.arange(1, len(block))))
            rows += [row[(row >= 0) & (row != word)] for word, row in zip(block, found, strict=True)]
            n_links += sum(map(len, rows[start:]))
            if n_links > MAX_LINKS:
                raise ValueError(
                    f"These settings give over {MAX_LINKS:,} neighbours in all. Raise similarity, "
                    "lower neighbours, or use vocabulary='closed'."
                )
        return _links(rows, len(self.raw))

    def _cached(self, words: Ids, k: int | None, similarity: float | None) -> csr_array:
        k = k and max(k, _MIN_DEPTH)
        digest = self._digest.copy()
        digest.update(repr((self.raw.shape, k, similarity)).encode())
        path = cache_dir("neighbours") / f"{digest.hexdigest()[:32]}.npz"
        known, table = np.empty(0, np.int64), _links([], len(self.raw))
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as saved:
            rows = np.split(saved["indices"], saved["indptr"][1:])[:-1]
            known, table = saved["words"], _links(rows, len(self.raw))
        new = np.setdiff1d(words, known)
        if len(new):
            found = self._search(new, k, similarity, np.arange(len(self.raw)))
            known, table = np.r_[known, new], vstack([table, found], format="csr")
            with replacing(path) as scratch:
                np.savez(scratch, words=known, indptr=table.indptr, indices=table.indices)
        order = np.argsort(known)
        return table[order[np.searchsorted(known, words, sorter=order)]]
