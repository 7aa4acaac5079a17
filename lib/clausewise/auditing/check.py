"""The result of one behavioural test, in the form that all of them share."""

from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

import pandas as pd

from clausewise._utils.statistics import share
from clausewise.auditing.sentences import Marked
from clausewise.auditing.tables import readable
from clausewise.auditing.verdict import NOT_RUN, verdict_line


class Line(NamedTuple):
    """One text of a case, the label that the model gave it, and the label that it should have given."""

    role: str
    text: Marked
    predicted: Any
    expected: Any


@dataclass(frozen=True, eq=False, repr=False)
class Check:
    """What one test found. Print it, or leave it last in a notebook cell.

    Attributes
    ----------
    name : str
    verdict : str
        One line: whether the model follows the rule, and why.
    outcome, reason : str
        The two halves of `verdict`. The outcome is one of its four phrases, or "not run".
    pass_rate : float
        The share of the cases that pass, or NaN if there are none.
    summary : DataFrame
        A row for the model and one for each control. Rates run from 0 to 1, with 95% intervals.
    cases : DataFrame
        A row for each case: its texts, the model's labels and whether it `passes`.
    by_marker : DataFrame
        The model's figures for each marker. Empty for negation.
    """

    name: str
    outcome: str
    reason: str
    summary: pd.DataFrame = field(default_factory=pd.DataFrame)
    cases: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"passes": []}, dtype=bool))
    lines: list[list[Line]] = field(default_factory=list)  # for each case
    by_marker: pd.DataFrame = field(default_factory=pd.DataFrame)

    @classmethod
    def not_run(cls, name: str, reason: str) -> "Check":
        return cls(name, NOT_RUN, reason)

    @property
    def verdict(self) -> str:
        return verdict_line(self.outcome, self.reason)

    @property
    def pass_rate(self) -> float:
        return share(self.cases.passes)[0]

    def examples(self, passing: bool, most: int) -> list[list[Line]]:
        """Return the first cases that pass, or that fail."""
        found = [lines for lines, ok in zip(self.lines, self.cases.passes, strict=True) if ok == passing]
        return found[:most]

    def __repr__(self) -> str:
        shown = [f"{self.name}. {self.verdict}"]
        if len(self.summary):
            shown.append(readable(self.summary).to_string())
        for title, passing in (("Fails", False), ("Passes", True)):
            for lines in self.examples(passing, 2):
                shown.append(f"{title}:")
                shown += [f"  {line.role}: {line.text.text} -> {line.predicted}" for line in lines]
        return "\n".join(shown)

    def _repr_html_(self) -> str:
        table = readable(self.summary).to_html(border=0) if len(self.summary) else ""
        return f"<p><b>{escape(self.name)}.</b> {escape(self.verdict)}</p>{table}"
