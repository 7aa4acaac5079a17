"""The A-but-B structure of a sentence.

A sentence is A-but-B when the marker stands in it with a token on either side. It is cut at the first marker,
which belongs to neither part. No grammar is consulted, so "nothing but joy" counts and "But why?" does not.

The tokens are those of Kim (2014), extended to every script: on text that `kim_clean` has prepared they are
exactly the words between the spaces. Emoji, emoticons, unspaced scripts and folding are as in `tokens.py`.
"""

from collections.abc import Iterator
from functools import cache, lru_cache

import regex

from clausewise.data.grammar import (
    BOUNDED_EMOTICON,
    BROKEN_HEART,
    EMOTICON,
    FLAG_LETTERS,
    HEART,
    KISS,
    SKEWED,
    WINCE,
    character_class,
    grammar,
)
from clausewise.data.tokens import fold

_CLITIC = r"['’](?:s|ve|re|d|ll)|n['’]t"


@cache
def _token_pattern() -> regex.Pattern[str]:
    """Return the pattern of a token. It reads the text as written, since the audit deletes tokens from it."""
    alone = character_class("unspaced") + character_class("pictograph") + FLAG_LETTERS
    keycap = r"[0-9#*]\ufe0f?\u20e3"
    invisible = r"\p{Default_Ignorable_Code_Point}"
    letter = rf"(?!{keycap})[[\w'’`]--[_{invisible}{alone}]]"
    word = rf"{letter}(?:(?!(?i:{_CLITIC}))(?:{letter}|{invisible}))*"
    bounded = rf"(?i:{BOUNDED_EMOTICON}|{HEART}|{SKEWED})(?![[\w/]--[{alone}]])"
    emoticon = "|".join([EMOTICON, BROKEN_HEART, KISS, WINCE, bounded])
    return regex.compile(rf"{word}|{emoticon}|[,!()?]|(?=[{alone}]|{keycap})\X", regex.V1)


@cache
def _plain_signs() -> dict[int, str]:
    """Map other forms of the apostrophe, and of the signs in emoticons, to ASCII. Positions do not change."""
    signs = {*"':;=()^_-/|<>"}
    return {ord(written): plain for written, plain in grammar().character_map.items() if plain in signs}


def _matches(text: str) -> Iterator[regex.Match[str]]:
    return _token_pattern().finditer(text if text.isascii() else text.translate(_plain_signs()))


def kim_clean(text: str) -> str:
    """Prepare English text as Kim (2014) did: lower case, ASCII only, clitics and `, ! ( ) ?` set apart."""
    text = regex.sub(r"[^a-z0-9(),!?'`]", " ", text.lower().replace("’", "'"))
    text = regex.sub(_CLITIC, r" \g<0>", text)
    return " ".join(regex.sub(r"[,!()?]", r" \g<0> ", text).split())


def token_spans(text: str) -> list[tuple[int, int]]:
    """Return where each token starts and ends. Full stops, dashes and the like lie between tokens."""
    return [match.span() for match in _matches(text)]


def folded_tokens(text: str) -> list[str]:
    """Return the tokens of a text, each folded."""
    return [fold(match[0]) for match in _matches(text)]


@lru_cache(maxsize=64)
def _marker_tokens(marker: str) -> list[str]:
    tokens = folded_tokens(marker) if isinstance(marker, str) else []
    if not tokens:
        raise ValueError(f"marker must be a word or a phrase, such as 'but' or 'yet', not {marker!r}")
    return tokens


def marker_places(tokens: list[str], marker: str) -> list[tuple[int, int]]:
    """Return the range of folded tokens that each occurrence of the marker, a word or a phrase, takes up."""
    wanted = _marker_tokens(marker)
    size = len(wanted)
    return [
        (i, i + size)
        for i, token in enumerate(tokens)
        if token == wanted[0] and tokens[i : i + size] == wanted
    ]


def split_contrast(text: str, marker: str = "but") -> tuple[list[str], list[str]] | None:
    """Return the folded tokens of A and of B, or None if the text is not A-but-B.

    A is empty when the text also begins with the marker; B never is.

    >>> split_contrast("Slow, but it isn’t dull.")
    (['slow', ','], ['it', 'is', "n't", 'dull'])
    """
    tokens = folded_tokens(text)
    places = marker_places(tokens, marker)
    if not any(start > 0 and end < len(tokens) for start, end in places):
        return None
    start, end = places[0]
    return tokens[:start], tokens[end:]
