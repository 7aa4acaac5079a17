"""A-but-B sentences as the audit takes them apart. The model always sees the user's own spelling."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from clausewise.features.contrast import fold, folded_tokens, marker_places, token_spans

MAX_TOKENS = 1_000


@dataclass(frozen=True)
class Sentence:
    """A text, its folded tokens with their places in it, and which of them are A and which B."""

    text: str
    words: list[str]
    spans: list[tuple[int, int]]
    a: slice
    b: slice

    @classmethod
    def parse(cls, text: str, marker: str) -> "Sentence":
        """Cut a text, for which `reason_to_skip` gave none, at its first marker."""
        spans = token_spans(text)
        words = [fold(text[start:end]) for start, end in spans]
        start, end = marker_places(words, marker)[0]
        return cls(text, words, spans, slice(0, start), slice(end, len(words)))

    def pieces(self) -> tuple[str, list[str], list[str]]:
        """Return what precedes the first token, each token as written, and what follows each."""
        starts = [start for start, _ in self.spans] + [len(self.text)]
        tokens = [self.text[start:end] for start, end in self.spans]
        gaps = [self.text[end:start] for (_, end), start in zip(self.spans, starts[1:], strict=True)]
        return self.text[: starts[0]], tokens, gaps

    def keeping(self, kept: np.ndarray) -> list[str]:
        """Return one text for each row of a Boolean (samples, tokens) matrix."""
        lead, tokens, gaps = self.pieces()
        present = np.array([token + gap for token, gap in zip(tokens, gaps, strict=True)], dtype=object)
        # A deleted comma leaves a space, or "good,fun" would become one word.
        absent = np.array(
            [g or " " * (not t.isalnum()) for t, g in zip(tokens, gaps, strict=True)], dtype=object
        )
        return [" ".join((lead + "".join(row)).split()) for row in np.where(kept, present, absent).tolist()]

    def rearranged(self) -> list[str]:
        """Return the text itself, A alone, B alone, and "B but A" with the punctuation left in its place."""
        (a_start, a_end), (b_start, b_end) = self._extent(self.a), self._extent(self.b)
        text = self.text
        a, b = text[a_start:a_end], text[b_start:b_end]
        return [text, a, b, text[:a_start] + b + text[a_end:b_start] + a + text[b_end:]]

    def _extent(self, side: slice) -> tuple[int, int]:
        tokens = zip(self.spans[side], self.words[side], strict=True)
        spans = [span for span, word in tokens if word not in (",", "!", "?")] or self.spans[side]
        return spans[0][0], spans[-1][1]


def reason_to_skip(text: str, marker: str) -> str | None:
    """Say why a text cannot be audited, or return None if it can."""
    words = folded_tokens(text)
    places = marker_places(words, marker)
    if not places:
        return f'no "{marker}"'
    if places[0][0] == 0:
        return f'nothing before the first "{marker}"'
    if places[0][1] == len(words):
        return f'nothing after "{marker}"'
    return f"more than {MAX_TOKENS:,} tokens" if len(words) > MAX_TOKENS else None


def select(texts: Iterable[str], marker: str) -> tuple[np.ndarray, dict[str, int]]:
    """Return the positions of the texts that can be audited, and how many were skipped for each reason."""
    reasons = [reason_to_skip(text, marker) for text in texts]
    skipped = dict(Counter(reason for reason in reasons if reason).most_common())
    rows = np.flatnonzero([reason is None for reason in reasons])
    if not rows.size:
        raise ValueError(
            f'None of the {len(reasons):,} texts has the form "A {marker} B". {describe_skipped(skipped)} '
            "If they mark a contrast with another word, set marker."
        )
    return rows, skipped


def describe_skipped(skipped: dict[str, int]) -> str:
    """Put the counts of `select` into a sentence."""
    counts = "; ".join(f"{count:,} with {reason}" for reason, count in skipped.items())
    return f"Skipped: {counts or 'none'}."


def after_marker(text: str, marker: str) -> str:
    """Return what follows the first marker, or the whole text if it has none."""
    places = marker_places(folded_tokens(text), marker)
    return text[token_spans(text)[places[0][1] - 1][1] :].strip() if places else text
