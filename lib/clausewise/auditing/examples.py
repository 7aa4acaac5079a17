"""A test's failed and passed cases, with the words that should decide and the words that did."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from scipy.special import logit

from clausewise._utils.markup import as_html, paint
from clausewise.adapters.models import Adapted
from clausewise.auditing.check import Check, Line
from clausewise.features.contrast import token_spans

_READABLE = 120  # characters; cases up to this length are shown first
_COLOURED = 300  # longer texts would cost too many model calls
_FAINT = 0.2
_LONGEST = 600  # characters shown of each piece of a text


@dataclass(frozen=True, repr=False)
class Examples:
    """Some cases, as HTML and as plain text."""

    html: str
    plain: str

    def __repr__(self) -> str:
        return self.plain

    def _repr_html_(self) -> str:
        return self.html


def show_examples(check: Check, model: Adapted, most: int = 3) -> Examples:
    """Show up to `most` failed cases of a test, and as many that passed.

    The words that should decide are underlined. Each word is coloured by how much the log odds of the
    model's label fall when that word is deleted.
    """
    html, plain = [], []
    for title, passing in (("Failed", False), ("Passed", True)):
        cases = check.examples(passing, len(check.lines))
        shown = sorted(cases, key=lambda lines: len(lines[0].text.text) // _READABLE)[:most]
        if shown:
            heading = f"{title}: {len(shown)} of {len(cases):,}"
            bodies = "".join(
                f"<tbody>{''.join(_row(line, model) for line in lines)}</tbody>" for lines in shown
            )
            html.append(f'<p><b>{heading}</b></p><table class="cases">{bodies}</table>')
            plain.append(heading)
            plain += [f"  {line.text.text} -> {line.predicted}" for lines in shown for line in lines]
    return Examples(f'<div class="tex2jax_ignore mathjax_ignore">{"".join(html)}</div>', "\n".join(plain))


def _row(line: Line, model: Adapted) -> str:
    answer = escape(str(line.predicted))
    if line.predicted != line.expected:
        answer = f'<b style="color:#b3400a">✗ {answer}</b>, expected {escape(str(line.expected))}'
    elif line.text.deciding:
        answer = f"✓ {answer}"
    text = line.text.text
    if len(text) > _COLOURED:
        pieces = [as_html(_shortened(piece)) for piece in line.text]
    else:
        spans = token_spans(text)
        strengths = _strengths(text, spans, line.predicted, model)
        ends = np.cumsum([0, *map(len, line.text)])
        pieces = [_painted(text, spans, strengths, *ends[place : place + 2]) for place in range(3)]
    underline = "border-bottom:2px solid;padding-bottom:1px"
    marked = f'{pieces[0]}<span style="{underline}">{pieces[1]}</span>{pieces[2]}'
    cell = '<td style="text-align:left"'
    return f'<tr>{cell}>{line.role}</td>{cell} dir="auto">{marked}</td>{cell}>{answer}</td></tr>'


def _shortened(piece: str) -> str:
    return piece if len(piece) <= _LONGEST else f"{piece[: _LONGEST // 2]} … {piece[-_LONGEST // 2 :]}"


def _strengths(text: str, spans: list[tuple[int, int]], label: Any, model: Adapted) -> np.ndarray:
    """Return each token's effect on the label, from -1 to 1."""
    without = [" ".join(f"{text[:start]} {text[end:]}".split()) for start, end in spans]
    probabilities = model.probabilities([text, *without])[:, model.classes.index(label)]
    whole, *others = logit(probabilities.clip(1e-6, 1 - 1e-6))
    falls = (whole - np.array(others)).round(6)
    return falls / (np.abs(falls).max(initial=0) or 1)


def _painted(text: str, spans: list[tuple[int, int]], strengths: np.ndarray, start: int, end: int) -> str:
    html = []
    for (first, last), strength in zip(spans, strengths, strict=True):
        if start <= first and last <= end and abs(strength) >= _FAINT:
            html += [as_html(text[start:first]), paint(text[first:last], strength)]
            start = last
    return "".join(html) + as_html(text[start:end])
