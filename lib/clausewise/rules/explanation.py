"""Why a model gave one text its label."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clausewise._utils.markup import as_html, paint
from clausewise.features.lexicon import incidence, terms_of
from clausewise.rules.attribution import shapley_values

if TYPE_CHECKING:
    from clausewise.rules.model import RuleModel

_SHOWN = 10


class Explanation:
    """The exact share of each word in a prediction. Printed, or last in a cell, it shows itself.

    Attributes
    ----------
    label, runner_up
        The classes with the most votes and the next most.
    margin : float
        The first's votes less the second's. It equals `baseline` plus the weights of `words`.
    baseline : float
        The same difference for an empty text.
    words : DataFrame
        `word`, its `weight` toward `label`, and `via`, the neighbours through which it acted, strongest
        first. A repeated word has one row, or one for each side of the model's contrast marker.
    clauses : DataFrame
        `label`, `rule` and `weight` of each clause that fired. A label's weights sum to its votes.
    """

    def __init__(self, model: "RuleModel", tokens: list[str], toward: int | None = None) -> None:
        self._book, self._tokens = model._book, tokens
        causes = np.array(list(model._lexicon.causes(tokens)), np.intp).reshape(-1, 2)
        self._positions, self._features = causes.T
        features, which, n_causes = np.unique(self._features, return_inverse=True, return_counts=True)
        self._row = incidence([features.tolist()], lambda: model._clauses.n_features)
        sums = model._clauses.class_sums(self._row)[0]
        ranking = np.argsort(-sums, kind="stable").tolist()
        label = ranking[0] if toward is None else toward
        rival = next(code for code in ranking if code != label)
        self.label, self.runner_up = model.classes_[[label, rival]].tolist()
        self.margin = float(sums[label] - sums[rival])
        values, self.baseline = shapley_values(model._clauses, features, label, rival)
        # A feature's value goes equally to the words that caused it.
        self._shares = (values / n_causes)[which]

    @property
    def _token_weights(self) -> NDArray[np.float64]:
        return np.bincount(self._positions, self._shares, len(self._tokens)).astype(float)

    @cached_property
    def words(self) -> pd.DataFrame:
        lexicon = self._book.lexicon
        terms = terms_of(self._tokens, False, lexicon.contrast)
        parts: dict[str, dict[str, float]] = {term: {} for term in terms}
        for position, feature, share in zip(
            self._positions, self._features, self._shares.tolist(), strict=True
        ):
            part, name = parts[terms[position]], lexicon.words_of(feature)
            part[name] = part.get(name, 0.0) + share
        rows = []
        for word, part in zip(
            dict(zip(terms, self._tokens, strict=True)).values(), parts.values(), strict=True
        ):
            weight = sum(part.values())
            others = [name for name, share in part.items() if name != word and " " not in name and share]
            others.sort(key=lambda name: -part[name] * (weight or 1))
            rows.append((word, float(weight), ", ".join(others)))
        return pd.DataFrame(rows, columns=["word", "weight", "via"])

    @cached_property
    def clauses(self) -> pd.DataFrame:
        _, fired = next(self._book.clauses.fired(self._row))
        return self._book.votes(np.flatnonzero(fired[0]))

    def _heading(self) -> str:
        return (
            f"{self.label}, ahead of {self.runner_up} by {self.margin:,.1f} votes "
            f"(an empty text: {self.baseline:+,.1f})"
        )

    def _strongest(self) -> list[tuple[str, str]]:
        words = self.words[self.words.weight != 0].sort_values(
            "weight", key=abs, ascending=False, kind="stable"
        )
        rows = [
            (f"{weight:+,.1f}", f"{word}, as {' and '.join(via.split(', ')[:2])}" if via else word)
            for word, weight, via in words[:_SHOWN].itertuples(index=False)
        ]
        rest = words.weight[_SHOWN:]
        return rows + [(f"{rest.sum():+,.1f}", f"({len(rest):,} more)")] * bool(len(rest))

    def __repr__(self) -> str:
        return "\n".join([self._heading(), *(f"{weight:>10}  {word}" for weight, word in self._strongest())])

    def _repr_html_(self) -> str:
        weights = self._token_weights
        text = " ".join(map(paint, self._tokens, weights / (np.abs(weights).max(initial=0) or 1)))
        rows = "".join(
            f'<tr><td>{weight}</td><td style="text-align:left">{as_html(word)}</td></tr>'
            for weight, word in self._strongest()
        )
        return (
            f"<div><p><b>{as_html(self._heading())}</b></p>"
            f"<p>{text}</p>"
            '<table style="margin-left:0"><tr><th>votes</th><th style="text-align:left">word</th></tr>'
            f"{rows}</table></div>"
        )
