"""Splitting text into tokens.

A saved model records its tokeniser's version. Version 2 is defined in `grammar.py`, and version 1 serves
models in file format 1.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from string import ascii_lowercase, digits
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from clausewise.data.grammar import (
    BOUNDED_EMOTICON,
    BROKEN_HEART,
    CLITIC,
    EMOJI_PARTS,
    EMOTICON,
    HEART,
    KISS,
    SKEWED,
    WINCE,
    Substitution,
    character_class,
    grammar,
)

TOKENISER = 2
MAX_CHARACTERS = 1_000_000

_ABOVE_BMP = re.compile("[\U00010000-\U0010ffff](?:-?[\U00010000-\U0010ffff])*")


class TokenIds(NamedTuple):
    """Texts as numbers: text i is `ids[offsets[i] : offsets[i + 1]]`, and each id indexes `vocabulary`."""

    vocabulary: list[str]  # in order of first use
    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]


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


def token_ids(texts: Iterable[str], version: int = TOKENISER) -> TokenIds:
    """Number the tokens of many texts. It is much faster than `tokenize_all`, since it makes few strings.

    >>> token_ids(["No, no", "", "oh no"])
    TokenIds(vocabulary=['no', 'oh'], ids=array([0, 0, 1, 0], dtype=int32), offsets=array([0, 2, 2, 4]))
    """
    import pyarrow as pa
    import pyarrow.compute as pc

    split = _tokeniser(version)
    lines = _lines_2(list(texts)) if version == 2 else [" ".join(split(text)) for text in texts]
    pieces = pc.ascii_split_whitespace(pa.array(lines, pa.large_string()))
    numbered = pieces.values.dictionary_encode()
    vocabulary, ids = numbered.dictionary.to_pylist(), numbered.indices.to_numpy()
    offsets = pieces.offsets.to_numpy().astype(np.int64)
    if "" not in vocabulary:
        return TokenIds(vocabulary, ids.copy(), offsets)
    empty = vocabulary.index("")  # the split gives it for a space at either end of a line
    del vocabulary[empty]
    kept = ids != empty
    ids = ids[kept]
    ids -= ids > empty
    return TokenIds(vocabulary, ids, offsets - np.searchsorted(np.flatnonzero(~kept), offsets))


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


def as_texts(texts: Any, *, paired: bool = False) -> list[str]:
    """Return the texts as a list, or say what is wrong with them. They may be `paired` with labels."""
    if paired and isinstance(texts, set | frozenset):
        raise ValueError("A set has no order. Give the texts as a list, in the order of their labels.")
    if isinstance(texts, str | bytes):
        raise ValueError("Expected a list of texts, not a single string: write [text].")
    if getattr(texts, "ndim", 1) != 1 or isinstance(texts, Mapping) or not isinstance(texts, Iterable):
        raise ValueError("Expected a list or one column of texts, such as table['text'].")
    texts = texts.tolist() if hasattr(texts, "tolist") else list(texts)
    if set(map(type, texts)) == {str} and max(map(len, texts)) <= MAX_CHARACTERS:
        return texts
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

# Most texts need no pattern: once `_Spacing` has replaced each character, their tokens lie between spaces.
# It gives a tab for a character that can start an emoticon, and _BINDS for one that binds to its neighbour.
_BINDS = "\r"
_ANY_EMOTICON = re.compile("|".join([EMOTICON, BOUNDED_EMOTICON, HEART, BROKEN_HEART, KISS, WINCE, SKEWED]))
_QUOTE_MARK = re.compile(rf"'(?!(?:{CLITIC[1:]}|(?<=n')t)(?![^\s']))")


class _Spacing(dict[int, str]):
    """A table for `str.translate` that is filled as characters are met."""

    def __missing__(self, code: int) -> str:
        mapped = grammar().character_map.get(chr(code), chr(code))
        self[code] = "".join(map(self._spaced, mapped))
        return self[code]

    @staticmethod
    def _spaced(character: str) -> str:
        if _is("ignored", character):
            return ""
        if _is("mark", character) or re.match(f"[{EMOJI_PARTS}]", character):
            return _BINDS
        if _is("unspaced", character) or _is("pictograph", character):
            return f" {character} "
        return character if _is("letter", character) else _spaced_ascii(character, keep="'")


def _spaced_ascii(character: str, keep: str) -> str:
    character = character.replace("`", "'")
    return character if character in keep else "\t" if character in ":;=<^" else " "


def _is(name: str, character: str) -> bool:
    return bool(_class_pattern(name).match(character))


@cache
def _class_pattern(name: str) -> re.Pattern[str]:
    return re.compile(f"[{character_class(name)}]")


_SPACING = _Spacing()
# The same for ASCII bytes. Any other byte separates texts.
_ASCII_SPACING = bytes(
    ord(_spaced_ascii(chr(code).lower(), keep=f"{ascii_lowercase}{digits}_'")) for code in range(128)
).ljust(256, b"\n")


def _tokens_2(text: str) -> list[str]:
    if text.isascii():
        words = text.encode().translate(_ASCII_SPACING).decode()
    else:
        words = unicodedata.normalize("NFC", text.translate(_SPACING))
    if _BINDS in words or (("\t" in words or "_" in words) and _ANY_EMOTICON.search(fold(text))):
        return _tokens_by_grammar(text)
    return (_split_clitics(words) if "'" in words else words).split()


def _lines_2(texts: list[str]) -> list[str]:
    """Return each text's tokens with white space between. ASCII texts are rewritten all at once."""
    joined = "\x80".join([text if text.isascii() else ":" for text in texts])
    words = joined.encode("latin-1").translate(_ASCII_SPACING).decode()
    lines = (_split_clitics(words) if "'" in words else words).split("\n") if texts else []
    for row in [row for row, line in enumerate(lines) if "\t" in line or "_" in line]:
        if not texts[row].isascii() or _ANY_EMOTICON.search(texts[row].lower()):
            lines[row] = " ".join(_tokens_2(texts[row]))
    return lines


def _split_clitics(words: str) -> str:
    return _QUOTE_MARK.sub(" ", words).replace("'", " '").replace("n 't", " n't")


def _tokens_by_grammar(text: str) -> list[str]:
    steps = grammar()
    if text.isascii():
        text = _substitute(text.lower(), steps.splitting)
    else:
        text = _substitute(text.translate(_translation()), steps.spelling + steps.splitting)
    tokens = _compiled(steps.token, _in_bmp(text)).findall(text)
    if unicodedata.is_normalized("NFC", text):
        return tokens
    return [unicodedata.normalize("NFC", token) for token in tokens]


def _in_bmp(text: str) -> bool:
    return text.isascii() or not _ABOVE_BMP.search(text)


@cache
def _compiled(pattern: str, bmp_only: bool = False) -> re.Pattern[str]:
    # `re` tries the ranges above U+FFFF one by one. For text without such characters, one stands in for all.
    return re.compile(_ABOVE_BMP.sub("\U00010000", pattern) if bmp_only else pattern)


@cache
def _translation() -> dict[int, str]:
    return str.maketrans(grammar().character_map)


def _substitute(text: str, substitutions: list[Substitution]) -> str:
    bmp_only = _in_bmp(text)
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
