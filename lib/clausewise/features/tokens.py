"""Splitting text into tokens.

A saved model records its tokeniser's version. Version 2 is defined in `grammar.py`, and version 1 serves
models in file format 1.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import regex

from clausewise.features.grammar import BOUNDED_EMOTICON, CLITIC, EMOTICON, Substitution, grammar

TOKENISER = 2
MAX_CHARACTERS = 1_000_000

_ABOVE_BMP = re.compile("[\U00010000-\U0010ffff](?:-?[\U00010000-\U0010ffff])*")


def tokenize(text: str, version: int = TOKENISER) -> list[str]:
    """Return the case-folded words, numbers, emoji and emoticons of a text.

    As in GloVe, "don't" is "do" and "n't". In a script without spaces, each character is a token.

    >>> tokenize("I DON’T like it :(")
    ['i', 'do', "n't", 'like', 'it', ':(']
    """
    return _tokeniser(version)(text)


def tokenize_all(texts: Iterable[str], version: int = TOKENISER) -> list[list[str]]:
    """Return the tokens of each text."""
    return list(map(_tokeniser(version), texts))


def token_spans(text: str, version: int = TOKENISER) -> list[tuple[str, int, int]]:
    """Return each token with its start and end in the text as it was written.

    Spans overlap only where one character, such as ½, gives several tokens.

    >>> token_spans("Don’t GO")
    [('do', 0, 2), ("n't", 2, 5), ('go', 6, 8)]
    """
    tokens = tokenize(text, version)
    rewritten, origins = _trace_1(text) if version == 1 else _trace_2(text)
    origins.append(len(text))
    matches = (_TOKEN_1 if version == 1 else _compiled(grammar().token)).finditer(rewritten)
    # A token reaches to the next character that was kept, so it covers a dropped mark at its end.
    return [
        (token, origins[match.start()], max(origins[match.end()], origins[match.end() - 1] + 1))
        for token, match in zip(tokens, matches, strict=True)
    ]


def fold(word: str) -> str:
    """Return the form under which the spellings of a word count as one.

    >>> fold("İYİ"), fold("Straße")
    ('iyi', 'strasse')
    """
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", _substitute(word.translate(_translation()), grammar().spelling))


def as_texts(texts: Any) -> list[str]:
    """Return the texts as a list, or say what is wrong with them."""
    if isinstance(texts, str | bytes):
        raise ValueError("Expected a list of texts, not a single string: write [text].")
    if getattr(texts, "ndim", 1) != 1 or not isinstance(texts, Iterable):
        raise ValueError("Expected a list or one column of texts, such as table['text'].")
    texts = list(texts)
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"Text {row} is {text!r:.40}, not a string. Drop missing texts or make them ''.")
        if len(text) > MAX_CHARACTERS:
            raise ValueError(f"Text {row} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    return texts


def _tokeniser(version: int) -> Callable[[str], list[str]]:
    if version not in (1, 2):
        raise ValueError(
            f"Tokeniser {version!r} is unknown: this clausewise has 1 and 2. Upgrade clausewise."
        )
    return _tokens_1 if version == 1 else _tokens_2


# Version 2

# The fast path reads ASCII text without emoticons. Its table lowers letters, turns a character that can
# start an emoticon into a tab, and turns other punctuation, except the apostrophe, into a space.
_ASCII_TABLE = bytes(
    ord(c.lower() if c.isalnum() or c in "_'" else "\t" if c in ":;=<^" else " ")
    for c in bytes(range(128)).decode().ljust(256)
)
_ANY_EMOTICON = re.compile(f"{EMOTICON}|{BOUNDED_EMOTICON}|</?3")
_QUOTE_MARK = re.compile(rf"'(?!{CLITIC[1:]}\b|(?<=n')t\b)")


def _tokens_2(text: str) -> list[str]:
    if text.isascii():
        words = text.encode().translate(_ASCII_TABLE).decode()
        if not (("\t" in words or "_" in words) and _ANY_EMOTICON.search(text.lower())):
            if "'" in words:
                words = _QUOTE_MARK.sub(" ", words).replace("'", " '").replace("n 't", " n't")
            return words.split()
    steps = grammar()
    text = _substitute(text.translate(_translation()), steps.spelling + steps.splitting)
    tokens = _compiled(steps.token, not _ABOVE_BMP.search(text)).findall(text)
    if unicodedata.is_normalized("NFC", text):
        return tokens
    return [unicodedata.normalize("NFC", token) for token in tokens]


@cache
def _compiled(pattern: str, bmp_only: bool = False) -> re.Pattern[str]:
    # `re` tries the ranges above U+FFFF one by one. For text without such characters, one stands in for all.
    return re.compile(_ABOVE_BMP.sub("\U00010000", pattern) if bmp_only else pattern)


@cache
def _translation() -> dict[int, str]:
    return str.maketrans(grammar().character_map)


def _substitute(text: str, substitutions: list[Substitution]) -> str:
    bmp_only = not _ABOVE_BMP.search(text)
    for step in substitutions:
        pattern = _compiled(step.pattern, bmp_only)
        if pattern.search(text):  # quicker than a `sub` that finds nothing
            text = pattern.sub(step.insert + r"\1", text)
    return text


def _trace_2(text: str) -> tuple[str, list[int]]:
    """Return the text that the token pattern reads, and the original position of each of its characters."""
    steps = grammar()
    origins = [i for i, character in enumerate(text) for _ in steps.character_map.get(character, character)]
    return _trace(text.translate(_translation()), origins, steps.spelling + steps.splitting)


def _trace(text: str, origins: list[int], substitutions: list[Substitution]) -> tuple[str, list[int]]:
    """Make the substitutions, and keep `origins` aligned with the text."""
    for step in substitutions:
        kept, end = [], 0
        for match in _compiled(step.pattern).finditer(text):
            kept += origins[end : match.start()] + [origins[match.start()]] * len(step.insert)
            kept += origins[match.start(1) : match.end(1)]
            end = match.end()
        text, origins = _substitute(text, [step]), kept + origins[end:]
    return text, origins


# Version 1

_UNSPACED_1 = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Emoji_Presentation}"
_TOKEN_1 = regex.compile(rf"n't\b|{CLITIC}\b|[{_UNSPACED_1}]\p{{M}}*|[\w--[{_UNSPACED_1}]]+", regex.V1)


def _fold_1(text: str) -> str:
    return unicodedata.normalize("NFKC", text.replace("´", "'")).lower().replace("’", "'").replace("ʼ", "'")


def _tokens_1(text: str) -> list[str]:
    return _TOKEN_1.findall(_fold_1(text).replace("n't", " n't"))


def _trace_1(text: str) -> tuple[str, list[int]]:
    # NFKC composes characters only within a grapheme cluster, apart from Hangul's compatibility letters.
    clusters = regex.finditer(r"(?:\X(?=[\u3131-\u318e\uffa0-\uffdc]))*\X", text)
    origins = [cluster.start() for cluster in clusters for _ in _fold_1(cluster[0])]
    return _trace(_fold_1(text), origins, [Substitution("(n't)", " ", "split n't from the word before")])
