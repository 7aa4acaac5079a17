"""Texts for people to look at, with the words that should decide and the words that did."""

from dataclasses import dataclass
from html import escape
from itertools import groupby, pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from clausewise._utils.markup import as_html, paint
from clausewise._utils.templates import render
from clausewise.adapters.models import Adapted
from clausewise.auditing.check import TEMPLATE, Check
from clausewise.auditing.markers import Marker
from clausewise.auditing.sentences import Marked, Sentence
from clausewise.features.contrast import folded_tokens, marker_places, token_spans

_READABLE = 120  # characters; cases up to this length are shown first
_WHOLE = 300  # characters; of a longer text, only the surroundings of the deciding part's ends are shown
_CONTEXT = 80
_FAINT = 0.2


@dataclass(frozen=True, repr=False)
class ShownCases:
    """Some cases, as HTML and as plain text."""

    html: str
    plain: str

    def __repr__(self) -> str:
        return self.plain

    def _repr_html_(self) -> str:
        return self.html


def show_examples(check: Check, model: Adapted, most: int = 3) -> ShownCases:
    """Show up to `most` failed cases of a test, and as many that passed.

    The words that should decide are underlined. Each word is coloured by how much the log odds of the
    model's label fall when that word is deleted.
    """
    groups, plain = {}, []
    for outcome, passing in (("failed", False), ("passed", True)):
        cases = check.examples(passing)
        if shown := sorted(cases, key=lambda lines: len(lines[0].text.text) // _READABLE)[:most]:
            heading = f"Examples of cases that {outcome} ({len(cases):,} of {len(check.cases):,} {outcome})"
            groups[heading] = [
                [(one, excerpt(one.text, model, one.predicted)) for one in case] for case in shown
            ]
            plain += [heading, *(f"  {one.text.text} -> {one.predicted}" for case in shown for one in case)]
    return ShownCases(render(TEMPLATE, view="cases", subject=groups), "\n".join(plain))


def around(term: str, text: str) -> str:
    """Return the part of a text that has a term, as HTML, with the term underlined."""
    if not (places := marker_places(folded_tokens(text), term)):
        return excerpt(Marked("", "", text))
    spans, (first, after) = token_spans(text), places[0]
    start, end = spans[first][0], spans[after - 1][1]
    return excerpt(Marked(text[:start], text[start:end], text[end:]))


def excerpt(marked: Marked, model: Adapted | None = None, label: Any = None) -> str:
    """Return a text as HTML. Each stretch that is left out becomes an ellipsis, weighed as one word."""
    text, edges = marked.text, np.cumsum([0, *map(len, marked)]).tolist()

    def is_shown(span: tuple[int, int]) -> bool:
        return len(text) <= _WHOLE or min(abs(at - edge) for at in span for edge in edges[1:3]) <= _CONTEXT

    words: list[tuple[int, int, str]] = []
    for shown, group in groupby(token_spans(text), is_shown):
        spans = list(group)
        words += [(a, b, text[a:b]) for a, b in spans] if shown else [(spans[0][0], spans[-1][1], "…")]
    strengths = _strengths(text, words, label, model) if model else np.zeros(len(words))
    pieces = []
    for start, end in pairwise(edges):
        html, at = "", start
        for (first, last, word), strength in zip(words, strengths, strict=True):
            if start <= first and last <= end:
                html += as_html(_brief(text[at:first]))
                html += paint(_brief(word), strength) if abs(strength) >= _FAINT else as_html(_brief(word))
                at = last
        pieces.append(html + as_html(_brief(text[at:end])))
    return '{}<span style="border-bottom:2px solid;padding-bottom:1px">{}</span>{}'.format(*pieces)


def _brief(piece: str) -> str:
    return piece if len(piece) <= _CONTEXT else f"{piece[:_CONTEXT]}…"


def _strengths(text: str, words: list[tuple[int, int, str]], label: Any, model: Adapted) -> np.ndarray:
    """Return each word's effect on the label, from -1 to 1."""
    without = [" ".join(f"{text[:start]} {text[end:]}".split()) for start, end, _ in words]
    probabilities = model.probabilities([text, *without])[:, model.classes.index(label)]
    whole, *others = logit(probabilities.clip(1e-6, 1 - 1e-6))
    falls = (whole - np.array(others)).round(6)
    return falls / (np.abs(falls).max(initial=0) or 1)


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
