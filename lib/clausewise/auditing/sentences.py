"""Finding the sentences to test: those of two parts, where B should decide and A not, and short statements.

The model always sees the user's own spelling.
tools/benchmarks/audit_treebank.py compares the cuts with the phrases of the Stanford Sentiment Treebank.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex

from clausewise.auditing.english import AUXILIARIES, CONCESSIVES, CONTRASTIVES, SUBJECT_OPENERS, word_set
from clausewise.auditing.markers import Marker, forms, named
from clausewise.features.contrast import folded_tokens, marker_places, split_contrast, token_spans

MAX_TOKENS = 1_000
_PAUSE = regex.compile(r"[,;，、；،—–…]|--|\.\.\.")
_FULL_STOP = regex.compile(r"(?<!\.)[.!?](?!\.)\s|[。！？]")
_LEAD_INS = word_set("but and yet so")
_OPENS_A_CLAUSE = _LEAD_INS | word_set("or that because which who")
_IDIOMS = word_set("as_though a_while the_while worth_while your_while little_while")
_MAX_SUBJECT = 4  # tokens

STATEMENT_TOKENS = 20
_MAX_TEXTS = 20_000
_ENOUGH = 400
_NO_ABBREVIATION = r"(?<!\b(?i:\w|mrs?|ms|dr|st|vs)\.)"
_SENTENCE_END = regex.compile(rf"(?<=[.!?])(?<!\.\.){_NO_ABBREVIATION}\s+|(?<=[。！？])|\n")
_ANY_PAUSE = regex.compile(r"""[,;:，、；：،—–…()"“”]|--|\.\.|``|''|-lrb-""")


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


def split_concession(
    text: str, words: list[str], spans: list[tuple[int, int]], start: int, end: int
) -> tuple[slice, slice] | None:
    """Return the tokens of the conceded part and of the main clause, or None if they are unclear.

    The marker is `words[start:end]`, and at least one token follows it.
    """
    if start and f"{words[start - 1]} {words[start]}" in _IDIOMS:
        return None
    if start and words[start - 1] == "even":
        start -= 1
    pauses = _pauses(text, words, spans)
    if words[end] == ",":  # an adverb, as in "It is, though, too long"
        return None
    later = [place for place in pauses if place > end]
    follows_a_sentence = start > 0 and _FULL_STOP.search(text, spans[start - 1][0], spans[start][0])
    if _LEAD_INS.issuperset(words[:start]) or (follows_a_sentence and later):
        if not later:
            return None
        # A comma inside the conceded part is seldom followed by a subject.
        main = next((place for place in later if words[place] in SUBJECT_OPENERS), later[0])
        return slice(end, main), slice(main, len(words))

    temporal = words[end - 1] == "while" and start not in pauses
    # As in "The film, though slow, is good", the main clause goes on after the conceded part.
    interrupts = any(start <= _MAX_SUBJECT or words[place] in AUXILIARIES for place in later)
    if temporal or interrupts or words[start - 1] in _OPENS_A_CLAUSE:
        return None
    return slice(end, len(words)), slice(0, start)


def _pauses(text: str, words: list[str], spans: list[tuple[int, int]]) -> list[int]:
    """Return the places of the words that follow a comma, a dash or an ellipsis."""
    return [
        place
        for place in range(1, len(words))
        if words[place] != ","
        and (words[place - 1] == "," or _PAUSE.search(text, spans[place - 1][1], spans[place][0]))
    ]


def short_statements(texts: Sequence[str], markers: Sequence[Marker], seed: int) -> list[str]:
    """Return the distinct texts that are one short clause without a marker, in a seeded order.

    If there are few, such sentences from inside the longer texts follow them.

    >>> short_statements(["Slow, but fun.", "I liked it. Mr. Li did not, though.", "A fine cast."], [], 0)
    ['A fine cast.', 'I liked it.']
    """
    distinct = sorted({text.strip() for text in texts})
    unwanted = {*CONTRASTIVES, *CONCESSIVES, *(marker.folded for marker in markers)}
    whole: list[str] = []
    inner: list[str] = []
    for place in np.random.default_rng(seed).permutation(len(distinct))[:_MAX_TEXTS]:
        pieces = [piece.strip() for piece in _SENTENCE_END.split(distinct[place]) if piece.strip()]
        if len(pieces) == 1:
            whole += [piece for piece in pieces if _is_plain(piece, unwanted)]
        elif len(inner) < _ENOUGH:
            inner += [piece for piece in pieces if _is_plain(piece, unwanted)][:2]
    return list(dict.fromkeys(whole + inner[: max(0, _ENOUGH - len(whole))]))


def _is_plain(text: str, unwanted: set[str]) -> bool:
    if len(text) > 20 * STATEMENT_TOKENS or _ANY_PAUSE.search(text):
        return False
    words = folded_tokens(text)
    if not (len(words) <= STATEMENT_TOKENS and any(word.isalpha() for word in words)):
        return False
    return not any(marker_places(words, one) for one in unwanted if one.split()[0] in words)
