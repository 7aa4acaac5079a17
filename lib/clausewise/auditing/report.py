"""The report that `audit` returns."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.markup import as_html, paint
from clausewise._utils.statistics import share
from clausewise.auditing.check import Check, Line
from clausewise.auditing.markers import Marker, forms
from clausewise.auditing.sentences import Sentence, describe_skipped
from clausewise.auditing.summary import summarise, summarise_markers
from clausewise.auditing.tables import in_percent, readable
from clausewise.auditing.verdict import conflicts, judge

_CASE_COLUMNS = ["text", "marker", "a_alone", "b_alone", "predicted", "swapped"]


@dataclass(frozen=True, repr=False)
class Highlights:
    """Some rows of an audit's `sentences`, for display."""

    title: str
    sentences: pd.DataFrame
    markers: tuple[Marker, ...]

    def __repr__(self) -> str:
        lines = [self.title]
        for row in self.sentences.itertuples():
            heaviest = {row.words[i]: row.weights[i] for i in np.argsort(np.abs(row.weights))[::-1][:3]}
            weights = ", ".join(f"{word} {weight:+.2f}" for word, weight in heaviest.items())
            lines.append(f"  {row.predicted}: {' '.join(row.text.split())}  [{weights}]")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        if self.sentences.empty:
            return f"<p>{escape(self.title)}</p>"
        legend = f"{paint('for', 1)} or {paint('against', -1)}"
        items = "".join(
            f'<li style="margin:.4em 0"><i>{escape(str(row.predicted))}</i>: '
            f'<span dir="auto">{self._sentence(row.text, np.array(row.weights))}</span></li>'
            for row in self.sentences.itertuples()
        )
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(self.title)} '
            f"The deeper a word's colour, the more it weighs {legend} the label shown.</p>"
            f"<ul>{items}</ul></div>"
        )

    def _sentence(self, text: str, weights: np.ndarray) -> str:
        sentence = Sentence.parse(text, self.markers)
        lead, tokens, gaps = sentence.pieces()
        parts = [as_html(lead)]
        strengths = weights / (np.abs(weights).max() or 1)
        for place, (token, gap) in enumerate(zip(tokens, gaps, strict=True)):
            word = paint(token, strengths[place], f' title="{weights[place]:+.2f}"')
            in_a_part = any(side.start <= place < side.stop for side in (sentence.a, sentence.b))
            parts += [word if in_a_part else f"<b>{word}</b>", as_html(gap)]
        return "".join(parts)


@dataclass(frozen=True, eq=False, repr=False)
class AuditReport:
    """What an audit found. Print it, or leave it last in a notebook cell.

    Attributes
    ----------
    percy : float
        The share of sentences, 0 to 1, labelled correctly with B weighing significantly more than A.
        NaN without labels or without LIME.
    verdict : str
        One line: whether the model follows the rule in the natural sentences of all the markers, and why.
    summary : DataFrame
        A row for the model and one for each control. Rates run from 0 to 1, with 95% intervals.
    by_marker : DataFrame
        A row for each marker, with how often people follow its rule.
    sentences : DataFrame
        A row for each audited text, under its index in the input. `weights` are toward `predicted`.
    contrast, built, negation : Check
        The three behavioural tests, each with its own verdict, pass rate, controls and cases.
    skipped : dict
        How many texts were left out, by reason.
    notes : list of str
        What was assumed or could not be done.
    """

    sentences: pd.DataFrame
    markers: tuple[Marker, ...]
    skipped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _controls: dict[str, pd.DataFrame] = field(default_factory=dict)
    built: Check | None = None
    negation: Check | None = None

    @property
    def marker(self) -> str | list[str]:
        texts = [marker.text for marker in self.markers]
        return texts if len(texts) > 1 else texts[0]

    @property
    def percy(self) -> float:
        return share(self.sentences.passes)[0]

    @property
    def verdict(self) -> str:
        line = self.contrast.verdict
        n_classes = len({*self.sentences.label, *self.sentences.predicted})
        if share(self.sentences.correct)[2] < 0.5 and n_classes <= 2:
            line += " It is wrong more often than right: check that its classes are in the right order."
        return line

    @cached_property
    def summary(self) -> pd.DataFrame:
        tables = {"model": self.sentences, **self._controls}
        return pd.DataFrame([summarise(table) for table in tables.values()], index=list(tables))

    @cached_property
    def by_marker(self) -> pd.DataFrame:
        return summarise_markers(self.sentences, self.markers)

    @cached_property
    def contrast(self) -> Check:
        cases, lines = conflicts(self.sentences), []
        for row in cases.itertuples():
            written, swapped = Sentence.parse(row.text, self.markers).both_orders()
            lines.append(
                [
                    Line("as written", written, row.predicted, row.b_alone),
                    Line("swapped", swapped, row.swapped, row.a_alone),
                ]
            )
        summary = self.summary.filter(regex="^(sentences|conflicts|last_wins|verdict)")
        return Check(
            "Contrast",
            *judge(self.sentences, b_is_last=self._b_is_last),
            summary.rename(columns=lambda name: name.replace("last_wins", "pass_rate")),
            cases[_CASE_COLUMNS].assign(passes=cases.b_wins),
            lines,
            self.by_marker,
        )

    @property
    def checks(self) -> list[Check]:
        return [check for check in (self.contrast, self.built, self.negation) if check]

    @property
    def _b_is_last(self) -> bool:
        return all(marker.decides == "after" for marker in self.markers)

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
        if np.isnan(self.percy):
            title = "Finding predictions that are right for the wrong reason needs labels and word weights."
            return Highlights(title, self.sentences[:0], self.markers)
        rows = self.sentences[self.sentences.wrong_reason]
        title = (
            f"Right for the wrong reason (more support from A than from B): {len(rows):,} of "
            f"{self.sentences.correct.sum():,} correct predictions."
        )
        order = np.argsort((rows.support_b - rows.support_a).to_numpy(), kind="stable")
        return Highlights(title, rows.iloc[order[:most]], self.markers)

    def _tables(self) -> list[pd.DataFrame]:
        if self.sentences.empty:
            return []
        summary = in_percent(self.summary.dropna(axis=1, how="all"))
        if not self._b_is_last:
            summary = summary.rename(columns={"last part wins": "deciding part wins"})
        return [summary, readable(self.by_marker)] if len(self.markers) > 1 else [summary]

    def _lines(self) -> list[str]:
        count = f"Sentences {forms(self.markers)}: {len(self.sentences):,}."
        others = [f"{check.name}. {check.verdict}" for check in self.checks[1:]]
        return [f"{count} {describe_skipped(self.skipped)}" if self.skipped else count, *self.notes, *others]

    def __repr__(self) -> str:
        return "\n".join([self.verdict, *(table.to_string() for table in self._tables()), *self._lines()])

    def _repr_html_(self) -> str:
        lines = "<br>".join(map(escape, self._lines()))
        tables = "".join(table.to_html(border=0) for table in self._tables())
        examples = "" if np.isnan(self.percy) else self.wrong_reasons(5)._repr_html_()
        return f"<p><b>{escape(self.verdict)}</b></p>{tables}<p>{lines}</p>{examples}"

    def to_html(self) -> str:
        """Return the report as a page that needs no script and no network. Save it as UTF-8."""
        style = "body{font:15px/1.5 sans-serif;max-width:68em;margin:2em auto}td,th{padding:.2em .6em}"
        head = f'<meta charset="utf-8"><title>Audit</title><style>{style}</style>'
        return f'<!doctype html><html lang="en"><head>{head}</head><body>{self._repr_html_()}</body></html>'
