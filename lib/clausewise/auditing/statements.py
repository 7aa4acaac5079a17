"""Short, single sentences from the user's texts, which the built and negated sentences are made from."""

from collections.abc import Sequence

import numpy as np
import regex

from clausewise.auditing.english import CONCESSIVES, CONTRASTIVES
from clausewise.auditing.markers import Marker
from clausewise.features.contrast import folded_tokens, marker_places

MAX_TOKENS = 20
_MAX_TEXTS = 20_000
_ENOUGH = 400
_NO_ABBREVIATION = r"(?<!\b(?i:\w|mrs?|ms|dr|st|vs)\.)"
_SENTENCE_END = regex.compile(rf"(?<=[.!?])(?<!\.\.){_NO_ABBREVIATION}\s+|(?<=[。！？])|\n")
_PAUSE = regex.compile(r"""[,;:，、；：،—–…()"“”]|--|\.\.|``|''|-lrb-""")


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
    if len(text) > 20 * MAX_TOKENS or _PAUSE.search(text):
        return False
    words = folded_tokens(text)
    if not (len(words) <= MAX_TOKENS and any(word.isalpha() for word in words)):
        return False
    return not any(marker_places(words, one) for one in unwanted if one.split()[0] in words)
