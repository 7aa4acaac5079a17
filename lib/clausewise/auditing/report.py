"""The report that `audit` returns."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.statistics import share
from clausewise._utils.templates import render
from clausewise.auditing.check import TEMPLATE, Check, Line, Question
from clausewise.auditing.examples import Highlights
from clausewise.auditing.markers import Marker, forms
from clausewise.auditing.sentences import Sentence, describe_skipped
from clausewise.auditing.summary import conflicts, judge, summarise, summarise_markers
from clausewise.auditing.tables import in_percent, plain, readable

_QUESTION = Question(
    "contrast",
    "Contrast",
    'In "A but B" and in "Although A, B", part B should decide the label. A sentence is a conflict if the '
    "model labels its two parts differently. A conflict passes if the model sides with the deciding part "
    "both as written and with the parts swapped.",
)
_PEOPLE = (
    '"People" is how often people\'s labels follow the rule in the Stanford Sentiment Treebank (Socher et '
    'al. 2013). It is the ceiling for "as written" on film reviews.'
)
_PERCY = (
    "PERCY is the share of sentences that the model labels correctly with significantly more word weight on "
    "the deciding part. Read it against the controls, not against 100."
)
_CASE_COLUMNS = ["text", "marker", "a_alone", "b_alone", "predicted", "swapped"]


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
        A row for the model and one for each control. Rates run from 0 to 1. Columns that end in `_low` and
        `_high` are 95% Wilson intervals over cases, which exclude the variance of training.
        `percy_when_correct` is PERCY among the correct predictions, and `percy_by_sum` follows the paper of
        Gupta et al., not their code. `swap_changes` is the share of labels that change when A and B change
        places. `last_wins`, the pass rate, is the share of `conflicts` that B wins in both orders.
    by_marker : DataFrame
        For each marker, the share of conflicts that B wins `as_written` and in `both_orders`, and how often
        `people` follow its rule.
    sentences : DataFrame
        A row for each audited text, under its index in the input. `weights` are toward `predicted`.
    checks : list of Check
        The behavioural tests, each with its own verdict, pass rate, controls and cases.
    contrast, built, negation : Check
        The same, by name.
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
    _others: tuple[Check, ...] = ()

    @property
    def marker(self) -> str | list[str]:
        texts = [marker.text for marker in self.markers]
        return texts if len(texts) > 1 else texts[0]

    @property
    def percy(self) -> float:
        return share(self.sentences.passes)[0]

    @property
    def verdict(self) -> str:
        return " ".join([self.contrast.verdict, *self._wrong_order()])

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
            _QUESTION,
            *judge(self.sentences, b_is_last=all(marker.decides == "after" for marker in self.markers)),
            summary.rename(columns=lambda name: name.replace("last_wins", "pass_rate")),
            cases[_CASE_COLUMNS].assign(passes=cases.b_wins),
            lines,
            self.by_marker,
            self._more(),
        )

    @property
    def checks(self) -> list[Check]:
        return [self.contrast, *self._others]

    @property
    def built(self) -> Check | None:
        return next((check for check in self._others if check.question.key == "built"), None)

    @property
    def negation(self) -> Check | None:
        return next((check for check in self._others if check.question.key == "negation"), None)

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

    def to_dict(self) -> dict[str, Any]:
        """Return the `tests` and `notes` of audit.json."""
        tests = {check.question.key: check.to_dict() for check in self.checks}
        tests[_QUESTION.key] |= {"summary": plain(self.summary), "skipped": self.skipped}
        return {"tests": tests, "notes": self.notes}

    def to_html(self) -> str:
        """Return the report as a page that needs no script and no network. Save it as UTF-8."""
        return render(TEMPLATE, view="document", subject=self)

    def _repr_html_(self) -> str:
        return render(TEMPLATE, view="report", subject=self)

    def __repr__(self) -> str:
        return "\n\n".join([*(check.describe(0) for check in self.checks), *self.notes])

    def _wrong_order(self) -> list[str]:
        n_classes = len({*self.sentences.label, *self.sentences.predicted})
        wrong = share(self.sentences.correct)[2] < 0.5 and n_classes <= 2
        return (
            ["It is wrong more often than right: check that its classes are in the right order."]
            if wrong
            else []
        )

    def _more(self) -> list[pd.DataFrame | str]:
        """Return what the contrast test shows after its summary."""
        more: list[pd.DataFrame | str] = [*self._wrong_order()]
        if (used := self.by_marker[self.by_marker.sentences > 0]).conflicts.any():
            more += [readable(used), _PEOPLE] if used.people.notna().any() else [readable(used)]
        if not (scores := self.summary.filter(regex="^(accuracy|percy)").dropna(axis=1, how="all")).empty:
            more += [in_percent(scores), _PERCY] if "percy" in scores else [in_percent(scores)]
        return [
            *more,
            f"Sentences {forms(self.markers)}: {len(self.sentences):,}. {describe_skipped(self.skipped)}",
        ]
