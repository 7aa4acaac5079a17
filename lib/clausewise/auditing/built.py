"""The contrast test on built sentences: two short texts that the model labels differently, joined.

Each pair is joined in both orders, by a marker and by "and". A model that merely favours the end of a text
sides with the last part under "and" too, which natural sentences cannot show.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import regex
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from clausewise._utils.statistics import more_often
from clausewise.auditing.check import DOES_NOT_FOLLOW, TOO_FEW, Check, Line, Question
from clausewise.auditing.controls import NaiveBayes, Predict
from clausewise.auditing.english import CONCESSIVES, CONTRASTIVES, PREPOSITIONAL
from clausewise.auditing.markers import Marker, and_for, named
from clausewise.auditing.sentences import STATEMENT_TOKENS, Marked, cut
from clausewise.auditing.summary import judge_wins
from clausewise.auditing.tables import readable, with_interval

_QUESTION = Question(
    "built",
    "Built sentences",
    "These sentences are not in the data. Each joins two short texts that the model labels differently, and "
    'passes if the deciding part wins in both orders. The same pairs joined by "and" show whether the model '
    "reads the marker or only favours a position.",
)
_MAX_PAIRS = 200
_MAX_STATEMENTS = 800
_MIN_PAIRS = 30  # below this, no difference from "and" says little
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


@dataclass(frozen=True)
class _Layout:
    """Where a marker stands, and which part it makes decisive."""

    marker: str
    opens: bool
    last_decides: bool

    def four_texts(self, a: str, b: str) -> list[Marked]:
        """Join two texts by the marker, with B deciding and then A; and likewise by "and"."""
        return [self._join(*parts, neutral) for neutral in (False, True) for parts in ((a, b), (b, a))]

    def _join(self, other: str, deciding: str, neutral: bool) -> Marked:
        comma, space = ("，", "") if _UNSPACED.search(self.marker) else (", ", " ")
        word = and_for(self.marker) if neutral else self.marker
        link = word + space if word else ""
        lead, middle = (link, comma) if self.opens and not neutral else ("", comma + link)
        if lead and other[0].isupper():
            lead, other = lead.capitalize(), _uncapitalised(other)
        if self.last_decides:
            return Marked(lead + other + middle, _uncapitalised(deciding), "")
        return Marked("", deciding, middle + _uncapitalised(other))


def _uncapitalised(text: str) -> str:
    """Lower the first letter of a function word. Any other word may be a name."""
    first = regex.split(r"\W", text, maxsplit=1)[0]
    common = first.istitle() and first != "I" and first.lower() in ENGLISH_STOP_WORDS
    return text[0].lower() + text[1:] if common else text


def _layouts(markers: Sequence[Marker]) -> list[_Layout]:
    layouts = []
    for marker in markers:
        layouts.append(_Layout(marker.text, opens=False, last_decides=marker.decides == "after"))
        if marker.decides == "main":
            layouts.append(_Layout(marker.text, opens=True, last_decides=True))
    return layouts


def check_built(
    predict: Predict,
    statements: Sequence[str],
    markers: Sequence[Marker],
    bayes: NaiveBayes | None,
    *,
    english: bool,
) -> Check:
    """Test a model, and three controls made from `bayes`, on pairs of `short_statements`."""
    usable = [marker for marker in markers if marker.folded not in PREPOSITIONAL]
    if not usable:
        return Check.not_run(
            _QUESTION, f'{named(markers)} cannot join two sentences. Add "although" to marker'
        )
    if not english:
        usable = [marker for marker in usable if marker.folded not in CONTRASTIVES | CONCESSIVES]
    if not usable:
        return Check.not_run(
            _QUESTION, "the texts do not seem to be English. Set marker to a word of their own"
        )
    parts = list(dict.fromkeys(text.rstrip(" .!?。！？") for text in statements[:_MAX_STATEMENTS]))
    if len(parts) < 2:
        return Check.not_run(
            _QUESTION, f"it needs sentences of up to {STATEMENT_TOKENS} tokens, without commas"
        )
    cases, lines = _try_pairs(predict, parts, _layouts(usable))
    if cases.empty:
        return Check.not_run(_QUESTION, f"the model gives all {len(parts):,} short texts the same label")
    tables = {"model": cases}
    if bayes:
        for name, control in _controls(bayes, usable).items():
            tables[f"control: {name}"] = _try_pairs(control, parts, _layouts(usable))[0]
    summary = pd.DataFrame([_summarise(table) for table in tables.values()], index=list(tables))
    neutral = f'"{word}"' if (word := and_for(usable[0].text)) else "a comma"
    reason = (
        f"in {cases.passes.sum():,} of {len(cases):,} built pairs it sides with the deciding part in both "
        f"orders, and in {cases.with_and.sum():,} when {neutral} joins them"
    )
    by_marker = {marker: _summarise(own) for marker, own in cases.groupby("marker", sort=False)}
    table = pd.DataFrame(by_marker.values(), index=pd.Index(list(by_marker), name="marker"))
    return Check(
        _QUESTION,
        _judge(cases),
        reason,
        summary,
        cases,
        lines,
        table,
        [readable(table)] if len(table) > 1 else [],
    )


def _pairs(parts: list[str], labels: np.ndarray) -> list[tuple[int, int]]:
    """Pair texts of different labels. Each is used once, so that the pairs are independent."""
    pairs: list[tuple[int, int]] = []
    waiting: list[int] = []  # these all have one label
    for place in range(len(parts)):
        if waiting and labels[waiting[-1]] != labels[place]:
            pairs.append((waiting.pop(), place))
        else:
            waiting.append(place)
    return pairs[:_MAX_PAIRS]


def _try_pairs(
    predict: Predict, parts: list[str], layouts: list[_Layout]
) -> tuple[pd.DataFrame, list[list[Line]]]:
    alone = predict(parts)
    pairs = list(zip(_pairs(parts, alone), cycle(layouts)))
    built = [layout.four_texts(parts[a], parts[b]) for (a, b), layout in pairs]
    answers = predict([marked.text for four in built for marked in four]).reshape(-1, 4)
    rows, lines = [], []
    for ((a, b), layout), four, (written, swapped, *with_and) in zip(pairs, built, answers, strict=True):
        rows.append(
            {
                "text": four[0].text,
                "swapped_text": four[1].text,
                "marker": layout.marker,
                "a_alone": alone[a],
                "b_alone": alone[b],
                "predicted": written,
                "swapped": swapped,
                "passes": [written, swapped] == [alone[b], alone[a]],
                "other_part_wins": [written, swapped] == [alone[a], alone[b]],
                "with_and": with_and == [alone[b], alone[a]],
            }
        )
        lines.append([Line("built", four[0], written, alone[b]), Line("swapped", four[1], swapped, alone[a])])
    outcomes = dict.fromkeys(["passes", "other_part_wins", "with_and"], bool)
    return pd.DataFrame(rows, columns=None if rows else list(outcomes)).astype(outcomes), lines


def _judge(cases: pd.DataFrame) -> str:
    verdict = judge_wins(cases.passes, cases.other_part_wins)
    if verdict == DOES_NOT_FOLLOW or more_often(cases.passes, cases.with_and):
        return verdict
    return DOES_NOT_FOLLOW if len(cases) >= _MIN_PAIRS else TOO_FEW


def _summarise(cases: pd.DataFrame) -> dict[str, Any]:
    return {
        "pairs": len(cases),
        **with_interval("pass_rate", cases.passes),
        **with_interval("with_and", cases.with_and),
        "verdict": _judge(cases),
    }


def _controls(bayes: NaiveBayes, markers: Sequence[Marker]) -> dict[str, Predict]:
    def deciding_part(text: str) -> str:
        sentence = cut(text, markers)
        return text if isinstance(sentence, str) else sentence.both_orders()[0].deciding

    links = [word for marker in markers for word in (marker.text, and_for(marker.text))]
    before_last_part = regex.compile(r".*[,，]\s*\L<links>?", links=links)
    return {
        "reads only B": lambda texts: bayes.predict([deciding_part(text) for text in texts]),
        "blind to order": bayes.predict,
        "reads only the end": lambda texts: bayes.predict([before_last_part.sub("", text) for text in texts]),
    }
