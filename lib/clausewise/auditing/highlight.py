"""Sentences with their words coloured by weight, as static HTML and as plain text."""

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from clausewise._utils.markup import as_html, paint
from clausewise.auditing.markers import Marker
from clausewise.auditing.sentences import Sentence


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
