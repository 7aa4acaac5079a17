"""Sentences of two parts: B, which should decide the label, and A, which should not.

The model always sees the user's own spelling.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clausewise.auditing.concession import split_concession
from clausewise.auditing.markers import Marker, forms, named
from clausewise.features.contrast import folded_tokens, marker_places, split_contrast, token_spans

MAX_TOKENS = 1_000


class Marked(NamedTuple):
    """A text in three pieces. The middle one holds the words that should decide its label."""

    before: str
    deciding: str
    after: str

    @property
    def text(self) -> str:
        return "".join(self)


@dataclass(frozen=True)
class Sentence:
    """A text, its folded tokens with their character spans, and the tokens of each part."""

    text: str
    words: list[str]
    spans: list[tuple[int, int]]
    a: slice
    b: slice
    marker: Marker

    @classmethod
    def parse(cls, text: str, markers: Sequence[Marker]) -> "Sentence":
        """Cut a text that `select` has accepted."""
        sentence = cut(text, markers)
        if isinstance(sentence, str):
            raise ValueError(f"A text with {sentence} cannot be audited.")
        return sentence

    def pieces(self) -> tuple[str, list[str], list[str]]:
        """Return what precedes the first token, each token as written, and what follows each."""
        starts = [start for start, _ in self.spans] + [len(self.text)]
        tokens = [self.text[start:end] for start, end in self.spans]
        gaps = [self.text[end:start] for (_, end), start in zip(self.spans, starts[1:], strict=True)]
        return self.text[: starts[0]], tokens, gaps

    def keeping(self, kept: np.ndarray) -> list[str]:
        """Return one text for each row of a Boolean (samples, tokens) matrix."""
        lead, tokens, gaps = self.pieces()
        present, absent = np.empty((2, len(tokens)), dtype=object)
        for place, (token, gap) in enumerate(zip(tokens, gaps, strict=True)):
            present[place] = token + gap
            # A deleted comma leaves a space, or "good,fun" would become one word.
            absent[place] = gap if gap or token.isalnum() else " "
        return [" ".join((lead + "".join(row)).split()) for row in np.where(kept, present, absent).tolist()]

    def both_orders(self) -> tuple[Marked, Marked]:
        """Return the text as written, and with A and B exchanged. The punctuation stays in place."""
        text, (a_start, a_end), (b_start, b_end) = self.text, self._extent(self.a), self._extent(self.b)
        a, b = text[a_start:a_end], text[b_start:b_end]
        if a_start < b_start:
            swapped = Marked(text[:a_start] + b + text[a_end:b_start], a, text[b_end:])
        else:
            swapped = Marked(text[:b_start], a, text[b_end:a_start] + b + text[a_end:])
        return Marked(text[:b_start], b, text[b_end:]), swapped

    def rearranged(self) -> list[str]:
        """Return the text itself, A alone, B alone, and the text with A and B exchanged."""
        written, swapped = self.both_orders()
        return [self.text, swapped.deciding, written.deciding, swapped.text]

    def _extent(self, side: slice) -> tuple[int, int]:
        tokens = zip(self.spans[side], self.words[side], strict=True)
        spans = [span for span, word in tokens if word not in (",", "!", "?")] or self.spans[side]
        return spans[0][0], spans[-1][1]


def cut(text: str, markers: Sequence[Marker]) -> Sentence | str:
    """Cut a text at the first of the markers that joins two parts, or return the reason to skip it."""
    words = folded_tokens(text)
    found = [(*places[0], marker) for marker in markers if (places := marker_places(words, marker.text))]
    found.sort(key=lambda one: (one[0], -one[1]))  # of markers that start at the same token, the longest
    cuts = [_cut_at(text, words, *one) for one in found] or [f"no {named(markers)}"]
    return next((one for one in cuts if isinstance(one, Sentence)), cuts[0])


def _cut_at(text: str, words: list[str], start: int, end: int, marker: Marker) -> Sentence | str:
    if start == 0 and marker.decides != "main":
        return f'nothing before the first "{marker.text}"'
    if end == len(words):
        return f'nothing after "{marker.text}"'
    if len(words) > MAX_TOKENS:
        return f"more than {MAX_TOKENS:,} tokens"
    spans = token_spans(text)
    if marker.decides == "main":
        parts = split_concession(text, words, spans, start, end)
    else:
        parts = _split_at(text, marker, len(words))
    if parts is None:
        return f'no clear pair of parts around "{marker.text}"'
    return Sentence(text, words, spans, *parts, marker)


def _split_at(text: str, marker: Marker, n_tokens: int) -> tuple[slice, slice] | None:
    """Return A and B of a sentence that `split_contrast` defines as A-but-B."""
    if (parts := split_contrast(text, marker.text)) is None:
        return None
    before, after = slice(0, len(parts[0])), slice(n_tokens - len(parts[1]), n_tokens)
    return (before, after) if marker.decides == "after" else (after, before)


def select(texts: Iterable[str], markers: Sequence[Marker]) -> tuple[dict[int, Sentence], dict[str, int]]:
    """Return the sentences that can be audited, by position, and how many were skipped for each reason."""
    sentences, skipped = {}, Counter[str]()
    for row, text in enumerate(texts):
        sentence = cut(text, markers)
        if isinstance(sentence, str):
            skipped[sentence] += 1
        else:
            sentences[row] = sentence
    return sentences, dict(skipped.most_common())


def describe_skipped(skipped: dict[str, int]) -> str:
    """Put the counts of `select` into a sentence."""
    counts = "; ".join(f"{count:,} with {reason}" for reason, count in skipped.items())
    return f"Skipped: {counts or 'none'}."


def none_found(markers: Sequence[Marker], skipped: dict[str, int]) -> ValueError:
    """Return the error for texts of which `select` accepted none."""
    return ValueError(
        f"None of the {sum(skipped.values()):,} texts has {forms(markers).removeprefix('of ')}. "
        f"{describe_skipped(skipped)} If they mark a contrast with another word, set marker."
    )


def after_marker(text: str, marker: str) -> str:
    """Return what follows the first marker, or the whole text if it has none."""
    places = marker_places(folded_tokens(text), marker)
    return text[token_spans(text)[places[0][1] - 1][1] :].strip() if places else text
