"""The cheap half of an audit: from the model's answers to scores, intervals and a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from clausewise.auditing.evidence import Evidence
from clausewise.auditing.highlight import Highlights
from clausewise.auditing.score import compare
from clausewise.auditing.sentences import Sentence, describe_skipped
from clausewise.auditing.verdict import conflicts, judge, share


def score_sentences(sentences: Sequence[Sentence], labels: Sequence[Any], evidence: Evidence) -> pd.DataFrame:
    """Return the table that `AuditReport.sentences` describes."""
    rows = []
    for sentence, label, chances, weights in zip(
        sentences, labels, evidence.probabilities, evidence.weights, strict=True
    ):
        predicted, a_alone, b_alone, swapped = (evidence.pair[int(chance > 0.5)] for chance in chances)
        sides, correct = compare(weights, chances[0], sentence.a, sentence.b), bool(predicted == label)
        toward_prediction = weights if chances[0] > 0.5 else 0 - weights
        support_a, support_b = toward_prediction[sentence.a].sum(), toward_prediction[sentence.b].sum()
        rows.append(
            {
                "text": sentence.text,
                "label": label,
                "predicted": predicted,
                "probability": max(chances[0], 1 - chances[0]),
                "correct": correct,
                "weight_a": sides.weight_a,
                "weight_b": sides.weight_b,
                "p_value": sides.p_value,
                "passes": correct and sides.b_wins,
                "passes_by_sum": correct and sides.b_wins_by_sum,
                "support_a": support_a,
                "support_b": support_b,
                "wrong_reason": correct and bool(support_a > max(support_b, 0)),
                "a_alone": a_alone,
                "b_alone": b_alone,
                "swapped": swapped,
                "swap_shift": abs(chances[3] - chances[0]),
                "words": sentence.words,
                "weights": toward_prediction.tolist(),
            }
        )
    # Labels keep their own types, even where a column happens to hold only one of them.
    return pd.DataFrame(rows).astype(
        dict.fromkeys(["label", "predicted", "a_alone", "b_alone", "swapped"], object)
    )


def summarise(sentences: pd.DataFrame) -> dict[str, Any]:
    """Return one row of `AuditReport.summary`."""

    def with_interval(name: str, outcomes: pd.Series) -> dict[str, float]:
        return dict(zip((name, f"{name}_low", f"{name}_high"), share(outcomes), strict=True))

    contested = conflicts(sentences)
    return {
        "sentences": len(sentences),
        **with_interval("accuracy", sentences.correct),
        **with_interval("percy", sentences.passes),
        "percy_when_correct": sentences.passes[sentences.correct].mean(),
        "percy_by_sum": sentences.passes_by_sum.mean(),
        "swap_changes": (sentences.predicted != sentences.swapped).mean(),
        "conflicts": len(contested),
        **with_interval("last_wins", contested["last"]),
        "verdict": judge(sentences)[0],
    }


def in_percent(summary: pd.DataFrame) -> pd.DataFrame:
    """Return a summary for reading: percentages, each followed by its interval."""

    def column(name: str) -> list[str]:
        rows = 100 * summary.filter([name, f"{name}_low", f"{name}_high"]).to_numpy(dtype=float)
        # Neither the space nor the hyphen lets a browser break the line.
        layout = "{:.1f}\xa0({:.0f}\u2011{:.0f})" if rows.shape[1] == 3 else "{:.1f}"
        return ["–" if np.isnan(row[0]) else layout.format(*row) for row in rows]

    titles = {
        "accuracy": "accuracy",
        "percy": "PERCY",
        "percy_when_correct": "when correct",
        "percy_by_sum": "by sum",
        "swap_changes": "swap changes",
        "last_wins": "last part wins",
    }
    table = pd.DataFrame({title: column(name) for name, title in titles.items()}, index=summary.index)
    return table.assign(verdict=summary.verdict).rename_axis([None] * summary.index.nlevels)


@dataclass(frozen=True, eq=False, repr=False)
class AuditReport:
    """What an audit found. Print it, or leave it last in a notebook cell.

    Attributes
    ----------
    percy : float
        The share of sentences, 0 to 1, labelled correctly with B weighing significantly more than A.
    verdict : str
        One line: whether the model follows the rule, and why.
    summary : DataFrame
        A row for the model and one for each control. Rates run from 0 to 1, with 95% intervals.
    sentences : DataFrame
        A row for each audited text, under its index in the input. `weights` are toward `predicted`.
    skipped : dict
        How many texts were left out, by reason.
    notes : list of str
        What was assumed or could not be done.
    """

    sentences: pd.DataFrame
    marker: str
    skipped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _controls: dict[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def percy(self) -> float:
        return float(self.sentences.passes.mean())

    @property
    def verdict(self) -> str:
        verdict, reason = judge(self.sentences)
        subject = "There are" if verdict.startswith("too few") else "The model"
        line = f"{subject} {verdict}: {reason}."
        if share(self.sentences.correct)[2] < 0.5:
            line += " It is wrong more often than right: check that its classes are in the right order."
        return line

    @cached_property
    def summary(self) -> pd.DataFrame:
        tables = {"model": self.sentences, **self._controls}
        return pd.DataFrame([summarise(table) for table in tables.values()], index=list(tables))

    def subset(self, chosen: Any) -> "AuditReport":
        """Return the report on some of the sentences, given True or False for each row of `sentences`."""
        mask = np.asarray(chosen)
        if mask.dtype != bool or mask.shape != (len(self.sentences),) or not mask.any():
            raise ValueError(
                f"Expected True or False for each of the {len(self.sentences):,} sentences, and some True."
            )
        controls = {name: table[mask] for name, table in self._controls.items()}
        return replace(self, sentences=self.sentences[mask], skipped={}, _controls=controls)

    def wrong_reasons(self, most: int = 10) -> Highlights:
        """Show the sentences labelled correctly with more support from A than B, the clearest first."""
        rows = self.sentences[self.sentences.wrong_reason]
        title = (
            f"Right for the wrong reason (more support from A than from B): {len(rows):,} of "
            f"{self.sentences.correct.sum():,} correct predictions."
        )
        order = np.argsort((rows.support_b - rows.support_a).to_numpy(), kind="stable")
        return Highlights(title, rows.iloc[order[:most]], self.marker)

    def _lines(self) -> list[str]:
        count = f'Sentences of the form "A {self.marker} B": {len(self.sentences):,}.'
        return [f"{count} {describe_skipped(self.skipped)}" if self.skipped else count, *self.notes]

    def __repr__(self) -> str:
        return "\n".join([self.verdict, in_percent(self.summary).to_string(), *self._lines()])

    def _repr_html_(self) -> str:
        lines = "<br>".join(map(escape, self._lines()))
        table = in_percent(self.summary).to_html(border=0)
        return (
            f"<p><b>{escape(self.verdict)}</b></p>{table}<p>{lines}</p>{self.wrong_reasons(5)._repr_html_()}"
        )

    def to_html(self) -> str:
        """Return the report as a page that needs no script and no network. Save it as UTF-8."""
        style = "body{font:15px/1.5 sans-serif;max-width:68em;margin:2em auto}td,th{padding:.2em .6em}"
        head = f'<meta charset="utf-8"><title>Audit</title><style>{style}</style>'
        return f'<!doctype html><html lang="en"><head>{head}</head><body>{self._repr_html_()}</body></html>'
