"""Clauses in words.

An accurate clause is mostly a long list of absent words. "None of these: vote for" is the same vote, up to a
constant, as "any of these: vote against", which reads better, so such clauses are turned round.
A fuzzy clause, turned round, votes once for each of its words that the text has, up to its fuzziness.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from clausewise.features.lexicon import Lexicon
from clausewise.features.terms import BEFORE, read
from clausewise.tsetlin.clauses import Clauses, unpack
from clausewise.tsetlin.fuzzy_clauses import FuzzyClauses

if TYPE_CHECKING:
    import pandas as pd

SHOWN = 6  # words of a list that are spelt out
_REASONS = 3  # terms that a reason names
_SUMMARISED = 10  # classes whose leading rule is printed
_BATCH_CELLS = 2**22


@dataclass(frozen=True, eq=False)
class Wording:
    """Puts the clauses of one model into words."""

    clauses: Clauses | FuzzyClauses
    lexicon: Lexicon
    classes: NDArray
    multilabel: bool

    @cached_property
    def _phrases(self) -> list[str]:
        return [self.lexicon.phrase(feature) for feature in range(self.clauses.n_features)]

    @cached_property
    def _effects(self) -> NDArray[np.float32]:
        """The votes that each class gains from each feature, were it a text's only one: (class, feature)."""
        n_features = self.clauses.n_features
        alone = eye_array(
            n_features + 1, n_features, dtype=bool, format="csr"
        )  # the last row is an empty text
        sums = self.clauses.class_sums(alone).astype(np.float32)
        return np.ascontiguousarray((sums[:-1] - sums[-1]).T)

    @cached_property
    def _term_leads(self) -> NDArray[np.float32]:
        """The gains from each term's features, less the mean of the competing classes: (term, class)."""
        leads = self._effects if self.multilabel else self._effects - self._effects.mean(axis=0)
        return self.lexicon.switches @ leads.T

    @cached_property
    def _fuzziness(self) -> list[int]:
        return self.clauses.fuzziness.tolist()

    @cached_property
    def _turned(self) -> NDArray[np.bool_]:
        return self.clauses.n_needs == 0

    @cached_property
    def _as_rules(self) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
        """The class and the weight of each clause's rule."""
        owners, weights = self.clauses.owners, np.where(self._turned, -1, 1) * self.clauses.weights
        if len(self.classes) == 2 and not self.multilabel:  # a vote against one class is one for the other
            return np.where(weights < 0, 1 - owners, owners), np.abs(weights)
        return owners, weights

    def _ranked(self, clause: int, merit: NDArray | None) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Return a clause's needed features, and its forbidden ones with the most telling at the front."""
        needs, forbids = self.clauses.literals(clause)
        if merit is None:
            scores = -self._effects[self.clauses.owners[clause], forbids] * np.sign(
                self.clauses.weights[clause]
            )
        else:
            scores = merit[forbids]
        leading = scores >= (np.partition(scores, -SHOWN)[-SHOWN] if len(scores) > SHOWN else -np.inf)
        return needs, np.r_[forbids[leading][np.argsort(-scores[leading], kind="stable")], forbids[~leading]]

    def _list(self, features: NDArray[np.intp], word: str) -> str:
        more = [f"{len(features) - SHOWN:,} more"] if len(features) > SHOWN else []
        *first, last = [self._phrases[feature] for feature in features[:SHOWN]] + more
        return f"{', '.join(first)} {word} {last}" if first else last

    def _as_it_fires(self, needs: NDArray[np.intp], forbids: NDArray[np.intp]) -> str:
        parts = [self._list(needs, "and")] if len(needs) else []
        if len(forbids):
            parts.append(("not " if len(forbids) == 1 else "none of ") + self._list(forbids, "or"))
        return " and ".join(parts) or "always"

    def _as_rule(self, clause: int, needs: NDArray[np.intp], forbids: NDArray[np.intp]) -> str:
        if not self._turned[clause]:
            return self._as_it_fires(needs, forbids)
        most = min(self._fuzziness[clause], len(forbids))
        return self._list(forbids, "or") + (f" (each, up to {most})" if most > 1 else "") if most else "never"

    def applies(self, X: csr_array) -> Iterator[tuple[slice, NDArray[np.bool_]]]:
        """Yield batches of rows, with whether each clause's rule applies to each."""
        for rows, outputs in self.clauses.outputs(X):
            yield rows, (outputs == self.clauses.fuzziness) ^ self._turned

    def summary(self, learner: str) -> str:
        """Describe the model's size and origin, and the first classes' heaviest rules."""
        clauses, (owners, weights) = self.clauses, self._as_rules
        kind = "fuzzy clauses" if isinstance(clauses, FuzzyClauses) else "clauses"
        size = (
            f"{len(clauses):,} {kind} over {clauses.n_features:,} features, for {len(self.classes):,} classes"
        )
        lines = [f"{size} ({learner}, on {'stems' if self.lexicon.stems else 'whole words'})"]
        width = max(len(str(label)) for label in self.classes[:_SUMMARISED])
        for code, label in enumerate(self.classes[:_SUMMARISED]):
            own = np.flatnonzero((owners == code) & (weights > 0))
            if len(own):
                clause = own[weights[own].argmax()]
                rule = self._as_rule(clause, *self._ranked(clause, None))
                lines.append(f"  {label!s:<{width}}  {weights[clause]:+7.4g}  {rule}")
        if len(self.classes) > _SUMMARISED:
            lines.append(f"  and {len(self.classes) - _SUMMARISED:,} more classes; rules() lists every rule")
        return "\n".join(lines)

    def reasons(self, texts: list[str], codes: NDArray[np.intp]) -> list[str]:
        """Quote the words and pairs of each text that most favour its class."""
        lexicon, tokens = self.lexicon, read(texts, self.lexicon.tokeniser)
        found = lexicon.term_rows(tokens)
        places, is_pair = np.nonzero(found >= 0)
        rows, terms = np.searchsorted(tokens.offsets, places, "right") - 1, found[places, is_pair]
        leads = self._term_leads[terms, codes[rows]]
        _, first = np.unique(rows * len(lexicon.terms) + terms, return_index=True)
        first = first[leads[first] > 0]
        order = first[np.lexsort((-leads[first], rows[first]))]
        chosen = order[np.arange(len(order)) - np.searchsorted(rows[order], rows[order]) < _REASONS]
        ids, names = tokens.ids.tolist(), []
        for place, more, term in np.c_[places, is_pair, terms][chosen].tolist():
            words = " ".join([tokens.vocabulary[number] for number in ids[place : place + 1 + more]])
            side = f' before "{lexicon.contrast}"' if lexicon.terms[term].startswith(BEFORE) else ""
            names.append(f'"{words}"{side}')
        ends = np.cumsum(np.bincount(rows[chosen], minlength=len(texts))).tolist()
        return [", ".join(names[start:end]) for start, end in zip([0, *ends], ends, strict=False)]

    def votes(self, outputs: NDArray[np.uint8]) -> "pd.DataFrame":
        """List the clauses that fired on a text, heaviest first: each label's weights sum to its votes."""
        import pandas as pd

        clauses, rows = self.clauses, []
        for clause in np.flatnonzero(outputs).tolist():
            rule, output = self._as_it_fires(*self._ranked(clause, None)), int(outputs[clause])
            if output < self._fuzziness[clause]:
                rule += f" (the text has {self._fuzziness[clause] - output})"
            rows.append((clauses.owners[clause], rule, output * clauses.weights[clause]))
        rows += [(owner, "always", weight) for owner, weight in enumerate(clauses.intercept) if weight]
        table = pd.DataFrame(rows, columns=["label", "rule", "weight"]).astype(
            {"label": int, "weight": float}
        )
        table["label"] = self.classes[table.label]
        return table.sort_values("weight", key=abs, ascending=False, kind="stable", ignore_index=True)

    def table(self, X: csr_array, is_class: NDArray[np.bool_], max_neighbours: int | None) -> "pd.DataFrame":
        """List the rules, measured on rows whose classes are marked in `is_class`.

        The classes take turns, each with its most useful rules first, so that any ten rows give an overview.
        """
        import pandas as pd

        owners, weights = self._as_rules
        support, hits = np.zeros((2, len(owners)), np.int64)
        for rows, applies in self.applies(X):
            support += applies.sum(axis=0)
            hits += (applies & is_class[rows][:, owners]).sum(axis=0)
        shares = is_class.sum(axis=0) / max(len(is_class), 1)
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
            described.append(self._as_rule(clause, needs, forbids))
            listed.append("; ".join(filter(None, map(neighbours, [*needs[:SHOWN], *forbids[:SHOWN]]))))
        right = np.where(weights > 0, hits, support - hits)
        table = pd.DataFrame({"label": self.classes[owners], "rule": described, "weight": weights})
        table = table.assign(support=support, precision=right / np.where(support, support, np.nan))
        if any(listed):
            table["neighbours"] = listed
        order = np.lexsort((-np.abs(weights), -gain))
        turn = pd.Series(order).groupby(owners[order]).cumcount().to_numpy()
        return table.iloc[order[np.argsort(turn, kind="stable")]].reset_index(drop=True)

    def _merits(self, X: csr_array, residuals: NDArray[np.float64]) -> Iterator[NDArray | None]:
        """Yield, for each clause, how often each forbidden feature decides it correctly, beyond chance.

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
            right = -np.sign(clauses.weights[batch]) * residuals[:, clauses.owners[batch]]
            yield from (present.T @ (right / np.maximum(deciders, 1)).astype(np.float32)).T
