"""Whether the texts that a rule book meets have changed, judged without labels.

Everything that is compared is a yes-or-no property of a text: its label, a rule, a word. One permutation test
of the largest change (Westfall and Young 1993) corrects for their number, however much they overlap.
"""

import heapq
import os
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import rel_entr

from clausewise.data.headers import Layout
from clausewise.data.tables import Table
from clausewise.data.tokens import token_ids
from clausewise.rulebook.estimator import RuleBook
from clausewise.rulebook.matching import applies

SAMPLE = 20_000  # texts of each table. A change that matters is then many standard errors large
LEVEL = 0.03  # the chance of a false alarm
MIN_DIFFERENCE = 0.005  # between two shares of texts
MIN_EFFECT = 0.1  # Cohen's h: from 50% to 55%, or from 1% to 2.2%
FEW_TEXTS = 300
KINDS = {"coverage": "measure of coverage", "label": "label", "rule": "rule", "word": "new word"}
_MIN_RATIO = 2  # by which a word must become more common
_WINDOW = 6  # the two words of a pair are at most this many tokens apart
_OPENING = 100  # tokens of a text in which pairs are sought
_SHUFFLES, _BATCH = 500, 50
_MOST_WORDS = 30
_SAME_TEXTS = 0.7  # the share of a word's texts at which it only repeats another word
_N_EXAMPLES = 3


class Period(NamedTuple):
    """A table's number of texts, and a random sample of them, indexed by row."""

    name: str
    n_texts: int
    texts: pd.Series
    notes: list[str]


def read_period(
    path: str | os.PathLike[str],
    text_column: str | int | None = None,
    header: bool | int = True,
    encoding: str | None = None,
) -> Period:
    """Read a table once, in constant memory. The options are those of `load_corpus`."""
    table, draw, seen = Table(path, Layout(text_column, header=header), encoding), random.Random(0), count()

    def texts() -> Iterator[tuple[float, int, str]]:
        for number, cells in table.rows():
            if text := table.text(number, cells):
                next(seen)
                yield draw.random(), number, text
            else:
                table.source.count("left out rows that have no text", number)

    sample = pd.Series({number: text for _, number, text in heapq.nsmallest(SAMPLE, texts())}, dtype=object)
    if sample.empty:
        raise ValueError(f"{table.name} has no texts in its column {table.columns[table.text_at]!r}.")
    return Period(table.name, next(seen), sample.sort_index(), table.source.notes)


@dataclass(frozen=True, eq=False)
class Drift:
    """What differs between two periods.

    Attributes
    ----------
    changes : DataFrame
        A row for each label, rule and measure of coverage, and for each new word, with the clearest change
        first. It has a `kind` and a `name`, and for a rule its `label`. `before` and `after` are shares of
        texts, `p` is corrected for all `n_tested` comparisons, and `drift` marks the changes that are
        significant and large enough. Those have `examples`: a `table`, `row` and `text` each.
    """

    fingerprint: str
    before: Period
    after: Period
    changes: pd.DataFrame
    n_tested: int

    @property
    def drift(self) -> bool:
        return bool(self.changes.drift.any())

    @property
    def verdict(self) -> str:
        found = self.changes[self.changes.drift]
        if found.empty:
            return (
                f"No drift was found. None of {self.n_tested:,} comparisons shows a change that is both "
                "significant and large enough to matter."
            )
        sizes = {kind: n for kind in KINDS if (n := int((found.kind == kind).sum()))}
        named = [f"{n:,} {KINDS[kind]}" for kind, n in sizes.items()]
        plural = [_plural(name) if n > 1 else name for name, n in zip(named, sizes.values(), strict=True)]
        return (
            f"The texts have drifted. Of {self.n_tested:,} comparisons, these changed by more than chance "
            f"allows, and by enough to matter: {', '.join(plural)}."
        )

    @property
    def notes(self) -> list[str]:
        notes = [*self.before.notes, *self.after.notes]
        for name, n_texts, texts, _ in (self.before, self.after):
            if n_texts > len(texts):
                notes.append(f"The shares in {name} come from {len(texts):,} texts, drawn at random.")
            elif n_texts < FEW_TEXTS:
                notes.append(f"{name} has only {n_texts:,} texts, so only a very large change can be found.")
        return list(dict.fromkeys(notes))

    def json(self) -> dict[str, Any]:
        """Return the content of drift.json."""
        periods = {"before": self.before, "after": self.after}
        return {
            "format": 1,
            "drift": self.drift,
            "verdict": self.verdict,
            "fingerprint": self.fingerprint,
            **{
                key: {"table": period.name, "texts": period.n_texts, "sampled": len(period.texts)}
                for key, period in periods.items()
            },
            "tested": self.n_tested,
            "notes": self.notes,
            "changes": self.changes.to_dict("records"),
        }

    def __str__(self) -> str:
        lines = [
            f"  {row.kind} {row.name:.70}: {row.before:.1%} of texts before, {row.after:.1%} after"
            for row in self.changes[self.changes.drift].head(8).itertuples()
        ]
        return "\n".join([self.verdict, *lines, *self.notes])


def _plural(counted: str) -> str:
    return counted.replace(" of ", "s of ") if " of " in counted else f"{counted}s"


def find_drift(book: RuleBook, before: Period, after: Period) -> Drift:
    """Compare what a book does in two periods, and the words of their texts."""
    texts = [*before.texts, *after.texts]
    is_after = np.arange(len(texts)) >= len(before.texts)
    names, behaviour = _behaviour(book, texts)
    words, have_words = _words(texts, max(4, MIN_DIFFERENCE * min(len(before.texts), len(after.texts))))
    have = vstack([behaviour, have_words], format="csr", dtype=np.float32)
    changes = pd.DataFrame([*names, *(("word", word, None) for word in words)], dtype=object)
    changes = changes.set_axis(["kind", "name", "label"], axis=1)
    is_word = (changes.kind == "word").to_numpy()

    rng, largest = np.random.default_rng(0), []
    for _ in range(_SHUFFLES // _BATCH):
        shuffled = rng.permuted(np.tile(is_after, (_BATCH, 1)), axis=1)
        largest += _strengths(have, shuffled.T, is_word).max(axis=0).tolist()
    strength = _strengths(have, is_after[:, None], is_word)[:, 0]
    changes["before"], changes["after"] = ((have @ side) / side.sum() for side in (~is_after, is_after))
    changes["p"] = (1 + _SHUFFLES - np.searchsorted(np.sort(largest), strength)) / (1 + _SHUFFLES)
    changes["drift"] = changes.p <= LEVEL

    order = np.lexsort((-(changes.after - changes.before).abs(), -strength))
    new_words = order[(is_word & changes.drift.to_numpy())[order]]
    shown = changes.loc[order[~is_word[order] | np.isin(order, _distinct(have[:, is_after], new_words))]]
    # The texts with the most new wording say best what has changed.
    novelty = strength[new_words] @ have[new_words] / np.sqrt(have_words.sum(axis=0) + 1)
    examples = [
        _examples(have[[row.Index]].indices, novelty, before, after, rose=row.after > row.before)
        if row.drift
        else []
        for row in shown.itertuples()
    ]
    shown = shown.assign(examples=examples).reset_index(drop=True)
    return Drift(book.book_.fingerprint, before, after, shown, len(changes))


def _behaviour(book: RuleBook, texts: list[str]) -> tuple[list[tuple[str, str, Any]], csr_array]:
    """Name what a book does with texts, and give the (property, text) matrix."""
    rules = book.book_.rules
    applied = applies(book.book_, texts).T
    coverage = {"no rule applies": applied.sum(axis=0) == 0, "unsure": book.is_unsure(texts)}
    if np.array_equal(*coverage.values()):
        del coverage["unsure"]
    names = [
        *(("coverage", name, None) for name in coverage),
        *(("label", str(label), None) for label in book.book_.labels),
        *(("rule", str(rule.when), rule.label) for rule in rules),
    ]
    answers = np.vstack([*coverage.values(), book.label_matrix(book.predict(texts), len(texts)).T])
    return names, vstack([csr_array(answers), applied], format="csr")


def _words(texts: list[str], least: float) -> tuple[list[str], csr_array]:
    """Give the words, and pairs of nearby words, that `least` texts have, and the (word, text) matrix.

    A new subject often has no word of its own: "pending" and "transfer" are old, and only the pair is new.
    """
    tokens = token_ids(texts)
    ids, vocabulary, lengths = tokens.ids.astype(np.int64), tokens.vocabulary, np.diff(tokens.offsets)
    rows = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
    singles, have_singles = _common(ids, rows, len(texts), least)
    places = np.flatnonzero(np.isin(ids, singles) & (np.arange(len(ids)) - tokens.offsets[rows] < _OPENING))
    keys, owners = [], []
    for step in range(1, _WINDOW + 1):
        left, right = places[:-step], places[step:]
        near = (right - left <= _WINDOW) & (rows[left] == rows[right]) & (ids[left] != ids[right])
        first, second = ids[left[near]], ids[right[near]]
        keys.append(np.minimum(first, second) * len(vocabulary) + np.maximum(first, second))
        owners.append(rows[left[near]])
    pairs, have_pairs = _common(np.concatenate(keys), np.concatenate(owners), len(texts), least)
    names = [vocabulary[key] for key in singles]
    names += [" + ".join(sorted(vocabulary[n] for n in divmod(key, len(vocabulary)))) for key in pairs]
    return names, vstack([have_singles, have_pairs], format="csr")


def _common(keys: NDArray, rows: NDArray, n_texts: int, least: float) -> tuple[NDArray, csr_array]:
    codes, distinct = pd.factorize(keys)
    have = csr_array((np.ones(len(keys), bool), (codes, rows)), shape=(len(distinct), n_texts))
    kept = np.diff(have.indptr) >= least
    return distinct[kept], have[kept]


def _strengths(have: csr_array, sides: NDArray[np.bool_], is_word: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Give the G statistic of each change that matters, and 0 for the others, (property, way to split)."""
    n_after, totals = sides[:, 0].sum(), np.diff(have.indptr)[:, None]
    n_before, pooled = len(sides) - n_after, totals / len(sides)
    hits = (have @ sides.astype(np.float32)).astype(float)
    before, after = (totals - hits) / n_before, hits / n_after
    effect = 2 * np.abs(np.arcsin(np.sqrt(after)) - np.arcsin(np.sqrt(before)))
    matters = (np.abs(after - before) >= MIN_DIFFERENCE) & (effect >= MIN_EFFECT)
    matters &= ~is_word[:, None] | (after >= _MIN_RATIO * before)
    strength, expected = np.zeros(hits.shape), np.broadcast_to(pooled, hits.shape)[matters]
    for n_texts, share in ((n_before, before[matters]), (n_after, after[matters])):
        strength[matters] += 2 * n_texts * (rel_entr(share, expected) + rel_entr(1 - share, 1 - expected))
    return strength


def _distinct(have: csr_array, ranked: NDArray[np.intp]) -> list[int]:
    """Keep the first words, less those that stand in much the same texts as earlier ones."""
    kept, covered = list[int](), np.zeros(have.shape[1], bool)
    for word in ranked:
        rows = have.indices[have.indptr[word] : have.indptr[word + 1]]
        if covered[rows].mean() < _SAME_TEXTS and len(kept) < _MOST_WORDS:
            kept.append(word)
            covered[rows] = True
    return kept


def _examples(rows: NDArray, novelty: NDArray, before: Period, after: Period, rose: bool) -> list[dict]:
    """Give some different texts with a property, from the period in which it is more common."""
    period, offset = (after, len(before.texts)) if rose else (before, 0)
    rows = np.sort(rows[(rows >= len(before.texts)) == rose])
    texts = period.texts.iloc[rows[np.argsort(-novelty[rows], kind="stable")] - offset]
    chosen = texts.drop_duplicates().head(_N_EXAMPLES)
    return [{"table": period.name, "row": row, "text": text} for row, text in chosen.items()]
