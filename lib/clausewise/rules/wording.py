"""Clauses in words.

An accurate clause is mostly a long list of absent words. "None of these: vote for" is the same vote, less a
constant, as "any of these: vote against", which reads better, so such clauses are turned round.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise.features.lexicon import Lexicon
from clausewise.tsetlin.clauses import Clauses, unpack

SHOWN = 6  # words of a list that are spelt out
_BATCH_CELLS = 2**22


@dataclass(frozen=True, eq=False)
class Wording:
    """Words the clauses of one model."""

    clauses: Clauses
    lexicon: Lexicon
    classes: NDArray

    @cached_property
    def _phrases(self) -> list[str]:
        return [self.lexicon.phrase(feature) for feature in range(self.clauses.n_features)]

    @cached_property
    def _consensus(self) -> NDArray[np.float64]:
        """Give the votes that each class loses to each feature, were it the only one: (class, feature)."""
        clauses = self.clauses
        lost = np.zeros((len(self.classes), clauses.n_features))
        for include, owner, weight in zip(clauses.include, clauses.owners, clauses.weights, strict=True):
            lost[owner] += weight * unpack(include[1], clauses.n_features)
        return lost

    def _ranked(self, clause: int, merit: NDArray | None) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        needs, forbids = self.clauses.literals(clause)
        if merit is None:
            merit = self._consensus[self.clauses.owners[clause]] * np.sign(self.clauses.weights[clause])
        return needs, forbids[np.argsort(-merit[forbids], kind="stable")]

    def _list(self, features: NDArray[np.intp], word: str) -> str:
        more = [f"{len(features) - SHOWN:,} more"] if len(features) > SHOWN else []
        *first, last = [self._phrases[feature] for feature in features[:SHOWN]] + more
        return f"{', '.join(first)} {word} {last}" if first else last

    def _as_it_fires(self, needs: NDArray[np.intp], forbids: NDArray[np.intp]) -> str:
        parts = [self._list(needs, "and")] if len(needs) else []
        if len(forbids):
            parts.append(("not " if len(forbids) == 1 else "none of ") + self._list(forbids, "or"))
        return " and ".join(parts)

    def votes(self, fired: NDArray[np.intp]) -> pd.DataFrame:
        """List clauses as they fired, heaviest first: each label's weights sum to its vote."""
        clauses = self.clauses
        rows = [
            (clauses.owners[c], self._as_it_fires(*self._ranked(c, None)), clauses.weights[c]) for c in fired
        ]
        rows += [(owner, "always", weight) for owner, weight in enumerate(clauses.intercept) if weight]
        table = pd.DataFrame(rows, columns=["label", "rule", "weight"]).astype(
            {"label": int, "weight": float}
        )
        table["label"] = self.classes[table.label]
        return table.sort_values("weight", key=abs, ascending=False, kind="stable", ignore_index=True)

    def table(self, X: csr_array, codes: NDArray[np.intp], max_neighbours: int | None) -> pd.DataFrame:
        """List the rules, measured on labelled rows (code -1 is a label that the model lacks).

        The classes take turns, each with its most useful rules first, so that any ten rows give an overview.
        """
        clauses, n_classes = self.clauses, len(self.classes)
        turned = clauses.index.n_needs == 0
        owners, weights = clauses.owners, np.where(turned, -clauses.weights, clauses.weights)
        if n_classes == 2:  # a vote against one class is a vote for the other
            owners, weights = np.where(weights < 0, 1 - owners, owners), np.abs(weights)
        is_class = codes[:, None] == np.arange(n_classes)
        support, hits = np.zeros((2, len(clauses)), np.int64)
        for rows, fired in clauses.fired(X):
            applies = fired ^ turned
            support += applies.sum(axis=0)
            hits += (applies & is_class[rows][:, owners]).sum(axis=0)
        shares = is_class.sum(axis=0) / max(len(codes), 1)
        gain = weights * (hits - support * shares[owners]) / np.sqrt(np.maximum(support, 1))

        @cache
        def neighbours(feature: int) -> str:
            words = self.lexicon.stand_ins(feature)
            cut = words[:max_neighbours]
            rest = f" and {len(words) - len(cut):,} more" if len(cut) < len(words) else ""
            return f"{self.lexicon.words_of(feature)}: {', '.join(cut)}{rest}" if words else ""

        described, listed = [], []
        for clause, merit in enumerate(self._merits(X, is_class - shares)):
            needs, forbids = self._ranked(clause, merit)
            described.append(
                self._list(forbids, "or") if turned[clause] else self._as_it_fires(needs, forbids)
            )
            listed.append("; ".join(filter(None, map(neighbours, [*needs[:SHOWN], *forbids[:SHOWN]]))))
        right = np.where(weights > 0, hits, support - hits)
        table = pd.DataFrame({"label": self.classes[owners], "rule": described, "weight": weights})
        table = table.assign(support=support, precision=right / np.where(support, support, np.nan))
        if any(listed):
            table["neighbours"] = listed
        order = np.lexsort((-np.abs(weights), -gain))
        turn = pd.Series(order).groupby(owners[order]).cumcount().to_numpy()
        return table.iloc[order[np.argsort(turn, kind="stable")]].reset_index(drop=True)

    def _merits(self, X: csr_array, surprise: NDArray[np.float64]) -> Iterator[NDArray | None]:
        """Yield, for each clause, how often each forbidden feature decides it rightly, beyond chance.

        A row that has n of a clause's forbidden features credits each with 1/n.
        """
        clauses, present = self.clauses, X.astype(np.float32)
        if not X.shape[0]:
            yield from [None] * len(clauses)
            return
        size = max(_BATCH_CELLS // max(X.shape), 1)
        for start in range(0, len(clauses), size):
            batch = slice(start, start + size)
            deciders = present @ unpack(clauses.include[batch, 1], clauses.n_features).T.astype(np.float32)
            right = -np.sign(clauses.weights[batch]) * surprise[:, clauses.owners[batch]]
            yield from (present.T @ (right / np.maximum(deciders, 1)).astype(np.float32)).T
