"""The result of one behavioural test, in the form that all of them share.

The page, the notebook, audit.json and --fail-under loop over a report's checks, and know no test by name.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from clausewise._utils.statistics import share
from clausewise._utils.templates import render
from clausewise.auditing.sentences import Marked
from clausewise.auditing.tables import percent, plain, readable, with_interval

TEMPLATE = "auditing/report.html"
FOLLOWS = "follows the rule"
IN_PART = "follows the rule in part"
DOES_NOT_FOLLOW = "does not follow the rule"
TOO_FEW = "too few sentences to tell"
NOT_RUN = "not run"


class Question(NamedTuple):
    """What a test asks."""

    key: str  # in audit.json, in links, and as the name of its CSV file
    name: str
    about: str  # its paragraph on the page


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

    question: Question
    outcome: str
    reason: str
    summary: pd.DataFrame = field(default_factory=pd.DataFrame)
    cases: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"passes": []}, dtype=bool))
    lines: list[list[Line]] = field(default_factory=list)  # for each case
    by_marker: pd.DataFrame = field(default_factory=pd.DataFrame)
    more: list[pd.DataFrame | str] = field(default_factory=list)  # tables and remarks, shown after `summary`

    @classmethod
    def not_run(cls, question: Question, reason: str) -> "Check":
        return cls(question, NOT_RUN, reason)

    @property
    def name(self) -> str:
        return self.question.name

    @property
    def verdict(self) -> str:
        opening = {TOO_FEW: "There are", NOT_RUN: "The test was"}.get(self.outcome, "The model")
        return f"{opening} {self.outcome}: {self.reason}."

    @property
    def pass_rate(self) -> float:
        return share(self.cases.passes)[0]

    @property
    def shown_rate(self) -> str:
        return percent(*share(self.cases.passes))

    @property
    def details(self) -> list[pd.DataFrame | str]:
        """The tables and remarks that follow the verdict, as people read them."""
        return [readable(self.summary), *self.more] if len(self.cases) else self.more

    def examples(self, passing: bool, most: int | None = None) -> list[list[Line]]:
        """Return the first cases that pass, or that fail."""
        return [lines for lines, ok in zip(self.lines, self.cases.passes, strict=True) if ok == passing][
            :most
        ]

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as JSON's values, without any text of the data."""
        return {
            "verdict": self.verdict,
            "outcome": self.outcome,
            "cases": len(self.cases),
            **plain(pd.Series(with_interval("pass_rate", self.cases.passes))),
            "summary": plain(self.summary),
            "by_marker": plain(self.by_marker),
        }

    def describe(self, n_examples: int) -> str:
        """Return the result as plain text, with some failed cases and as many that passed."""
        shown = [f"{self.name}. {self.verdict}"]
        shown += [one if isinstance(one, str) else one.to_string() for one in self.details]
        for title, passing in (("Fails", False), ("Passes", True)):
            for lines in self.examples(passing, n_examples):
                shown += [
                    f"{title}:",
                    *(f"  {one.role}: {one.text.text} -> {one.predicted}" for one in lines),
                ]
        return "\n".join(shown)

    def __repr__(self) -> str:
        return self.describe(2)

    def _repr_html_(self) -> str:
        return render(TEMPLATE, view="check", subject=self)
