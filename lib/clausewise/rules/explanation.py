"""Why a model gave one text its label."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import beta

from clausewise._utils.markup import as_html, paint
from clausewise.features.terms import before_marker, numbered
from clausewise.rules.wording import Wording
from clausewise.tsetlin.clauses import Clauses
from clausewise.tsetlin.fuzzy_clauses import FuzzyClauses

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = 10


class Explanation:
    """The exact share of each word in a prediction. Printed, or last in a cell, it shows itself.

    Attributes
    ----------
    label, runner_up
        The class that is explained, and the best other class. With several labels, `runner_up` is None.
    margin : float
        The first's votes minus the second's. It equals `baseline` plus the weights of `words`.
    baseline : float
        The same difference for an empty text.
    words : DataFrame
        `word`, its `weight` toward `label`, and `via`, the neighbours or other word forms through which it
        acted, strongest first. A repeated word has one row, or one for each side of the contrast marker.
    clauses : DataFrame
        `label`, `rule` and `weight` of each clause that fired. A label's weights sum to its votes.
    token_weights : ndarray
        The weight of each token, in order.
    """

    def __init__(self, wording: Wording, tokens: list[str], toward: int | None = None) -> None:
        self._wording, self._tokens, clauses = wording, tokens, wording.clauses
        self._positions, self._features = wording.lexicon.causes(tokens)
        features, which, n_causes = np.unique(self._features, return_inverse=True, return_counts=True)
        self._row = csr_array(
            (np.ones(len(features), bool), features, [0, len(features)]), (1, clauses.n_features)
        )
        sums, classes = clauses.class_sums(self._row)[0], wording.classes.tolist()
        ranking = np.argsort(-sums, kind="stable").tolist()
        label = ranking[0] if toward is None else toward
        rival = None if wording.multilabel else next(code for code in ranking if code != label)
        self.label, self.runner_up = classes[label], None if rival is None else classes[rival]
        self.margin = float(sums[label] - (0 if rival is None else sums[rival]))
        values, self.baseline = shapley_values(clauses, features, label, rival)
        # A feature's value goes equally to the words that caused it.
        self._shares = (values / n_causes)[which]

    @property
    def token_weights(self) -> NDArray[np.float64]:
        return np.bincount(self._positions, self._shares, len(self._tokens)).astype(float)

    @cached_property
    def words(self) -> "pd.DataFrame":
        import pandas as pd

        lexicon = self._wording.lexicon
        terms = list(
            zip(self._tokens, before_marker(numbered([self._tokens]), lexicon.contrast), strict=True)
        )
        parts: dict[tuple[str, bool], dict[str, float]] = {term: {} for term in terms}
        for position, feature, share in zip(
            self._positions, self._features, self._shares.tolist(), strict=True
        ):
            part, name = parts[terms[position]], lexicon.words_of(feature)
            part[name] = part.get(name, 0.0) + share
        rows = []
        for (word, _), part in parts.items():
            weight = sum(part.values())
            others = [name for name, share in part.items() if name != word and " " not in name and share]
            others.sort(key=lambda name: -part[name] * (weight or 1))
            rows.append((word, float(weight), ", ".join(others)))
        return pd.DataFrame(rows, columns=["word", "weight", "via"])

    @cached_property
    def clauses(self) -> "pd.DataFrame":
        _, outputs = next(self._wording.clauses.outputs(self._row))
        return self._wording.votes(outputs[0])

    def _heading(self) -> str:
        if self.runner_up is None:
            lead = "applies, with" if self.margin > 0 else "does not apply, with"
        else:
            lead = f"{'ahead of' if self.margin >= 0 else 'behind'} {self.runner_up} by"
        votes = self.margin if self.runner_up is None else abs(self.margin)
        return f"{self.label}, {lead} {votes:,.1f} votes (an empty text: {self.baseline:+,.1f})"

    def _strongest(self) -> list[tuple[str, str]]:
        words = self.words[self.words.weight != 0].sort_values(
            "weight", key=abs, ascending=False, kind="stable"
        )
        rows = [
            (f"{weight:+,.1f}", f"{word}, as {' and '.join(via.split(', ')[:2])}" if via else word)
            for word, weight, via in words[:_SHOWN].itertuples(index=False)
        ]
        rest = words.weight[_SHOWN:]
        if len(rest):
            rows.append((f"{rest.sum():+,.1f}", f"({len(rest):,} more)"))
        return rows

    def __repr__(self) -> str:
        return "\n".join([self._heading(), *(f"{weight:>10}  {word}" for weight, word in self._strongest())])

    def _repr_html_(self) -> str:
        weights = self.token_weights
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


def shapley_values(
    clauses: Clauses | FuzzyClauses, features: NDArray[np.integer], label: int, rival: int | None
) -> tuple[NDArray[np.float64], float]:
    """Share the lead of class `label` over class `rival`, or over 0, among a text's distinct features.

    Returns a value for each feature, and the lead on an empty text; together they sum to the lead.

    Let the features arrive in random order. A clause that needs p of them and forbids n is switched on by the
    last needed one if no forbidden one came before, which for a given feature has probability
    (p-1)! n! / (p+n)!, the beta function B(p, n+1). It is switched off by a given forbidden one with
    probability B(p+1, n). A fuzzy clause needs none, and loses 1 to each of the first L forbidden features. A
    given one is among those with probability min(n, L) / n, which is min(n, L) B(1, n).
    """
    sides = np.zeros(len(clauses.intercept))
    sides[label] = 1
    if rival is not None:
        sides[rival] = -1
    needed, forbidden = clauses.mentions(features)
    votes = clauses.weights * sides[clauses.owners]
    p, n = needed.sum(axis=0), forbidden.sum(axis=0)
    can_fire = (p == clauses.n_needs) & ~(needed & forbidden).any(axis=0)
    live = np.flatnonzero(can_fire & (votes != 0) & (p + n > 0))
    p, n = p[live], n[live]
    gains = needed[:, live] @ (votes[live] * beta(np.maximum(p, 1), n + 1))
    lost = np.minimum(n, clauses.fuzziness[live]) * beta(p + 1, np.maximum(n, 1))
    baseline = (clauses.fuzziness * votes)[clauses.n_needs == 0].sum() + clauses.intercept @ sides
    return gains - forbidden[:, live] @ (votes[live] * lost), float(baseline)
