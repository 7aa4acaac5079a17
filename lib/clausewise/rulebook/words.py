"""The terms of the rule language: words, words with wildcards, and phrases of them."""

import fnmatch
import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from clausewise.data.tokens import token_spans, tokenize

MAX_PHRASE_WORDS = 20  # as they are written, between spaces
MAX_PHRASE_TOKENS = 60  # for scripts in which each character is a token
OPERATOR = re.compile(r"AND|OR|NOT|EXCEPT|(?:NEAR|BEFORE)(?:/\d+)?")
NEGATED = re.compile(r"[-−!][^\W\d]")  # as search engines exclude a word
QUOTES = str.maketrans(dict.fromkeys("“”„‟«»＂", '"'))

_WILDCARD = re.compile(r"\?|\*(?!\ufe0f?\u20e3)")  # a keycap emoji starts with a real *
# Two letters of ancient inscriptions carry the wildcards through the tokeniser.
_HIDE = {"?": "\ua7fb", "*": "\ua7fc"}
_SHOW = str.maketrans({letter: wildcard for wildcard, letter in _HIDE.items()})
_APOSTROPHES = "'’ʼ´"
_PAUSES = ",.;:!，。、"
_REGULAR_EXPRESSION = re.compile(
    r"\\[A-Za-z]|\[[^][]*\]|\{\d|\.[*+?]|^\^\w|[a-z]\$$|\(\?|\)\?|^\?[:=!]|^/.+/$|\w\|\w"
)


class RuleError(ValueError):
    """A mistake in a condition. `place` counts characters from 0, and is None if the whole is at fault."""

    def __init__(self, problem: str, place: int | None = None) -> None:
        super().__init__(problem if place is None else f"at character {place + 1}, {problem}")
        self.problem, self.place = problem, place


class Word(NamedTuple):
    """One token. A final * is kept as `prefix`; any other wildcard, * or ?, stands in `text`."""

    text: str
    prefix: bool = False

    @property
    def wild(self) -> bool:
        """Whether `text` holds a wildcard. Such a word is otherwise made of letters and digits alone."""
        return bool(_WILDCARD.search(self.text))

    @property
    def lead(self) -> str:
        """What every token that matches starts with."""
        return _WILDCARD.split(self.text, 1)[0]

    def matches(self, token: str) -> bool:
        """Tell whether a token is this word."""
        if self.wild:
            return fnmatch.fnmatchcase(token, str(self))
        return token.startswith(self.text) if self.prefix else token == self.text

    def __str__(self) -> str:
        return f"{self.text}*" if self.prefix else self.text


@dataclass(frozen=True)
class Term:
    """A word, or a phrase of adjacent ones. A book's size is counted in terms."""

    words: tuple[Word, ...]

    def __str__(self) -> str:
        # A phrase of many tokens, such as "10:30 in Rio-de-Janeiro", must not grow past the limit on words.
        gap = " " if len(self.words) <= MAX_PHRASE_WORDS else ","
        written = str(self.words[0])
        for before, word in zip(self.words, self.words[1:], strict=False):
            written += str(word) if _joins(before, word) else f"{gap}{word}"
        bare = re.fullmatch(r'[\w*?][^\s()",]*', written) and written.upper() not in ("AND", "OR", "NOT")
        return written if bare else f'"{written}"'


def _joins(before: Word, word: Word) -> bool:
    """Tell whether two tokens are written with no space between, as in "don't" and in Chinese."""
    if before.prefix or not (before.text[-1].isalpha() and word.text[-1].isalpha()):
        return False
    return tokenize(before.text + word.text) == [before.text, word.text]


def parse_term(text: str) -> Term:
    """Read one word or phrase, with or without its quotes."""
    text = text.translate(QUOTES).strip()
    if re.match(r'[^"]*[^\W\d] ?/ ?\w', text):
        raise RuleError("the / may part two terms. Write a comma between terms, or a space within a phrase")
    return read_term(text.strip('"'), 0, quoted=True)


def separate(text: str, commas: bool = True) -> list[str]:
    """Split a cell into terms at commas, semicolons, bars, bullets, tabs and line ends, outside quotes."""
    marks = ";|；؛•\t\n\r" + (",，、،" if commas else "")
    part = rf'(?:"[^"]*"|(?<=\d),(?=\d{{3}}\b)|(?<!\S);\S?[()]|[^{marks}])+'  # 1,000 and ;) stay whole
    return [found.strip() for found in re.findall(part, text.translate(QUOTES)) if found.strip()]


def read_term(text: str, place: int, quoted: bool) -> Term:
    """Read a term that starts at `place` in its condition. A sign that might mean something is refused."""
    pieces, words = text.split(), []
    for number, piece in enumerate(pieces):
        if OPERATOR.fullmatch(piece):
            remedy = f"Move it out, or write {piece.lower()} for the word"
            raise RuleError(f"{piece} stands inside quotes. {remedy}", place)
        found, dropped = split_words(piece)
        for index in dropped:
            if len(dropped) > 2 * MAX_PHRASE_TOKENS or not _is_harmless(
                piece, index, quoted, number > 0, number < len(pieces) - 1
            ):
                check_no_pattern(piece, place)
                raise RuleError(_sign_problem(piece, piece[index]), place)
        words += found
    return as_term(words, text, place)


def split_words(piece: str) -> tuple[list[Word], list[int]]:
    """Return the words of a text with no space in it, and the places of the signs that are no part of any."""
    stem = piece.rstrip("*")
    if stem.isascii() and stem.isalnum():  # as nearly all are, and tracing a token is slow
        return [Word(stem.lower(), prefix=stem != piece)], []
    hidden = _WILDCARD.sub(lambda match: _HIDE[match[0]], stem)
    spans = token_spans(hidden)
    texts = [token if hidden == stem else re.sub(r"\*+", "*", token.translate(_SHOW)) for token, *_ in spans]
    words = [Word(text.removesuffix("*"), text.endswith("*")) for text in texts]
    if stem != piece:
        words[-1:] = [Word(words[-1].text if words else "", prefix=True)]
    read = {index for _, start, end in spans for index in range(start, end)}
    signs = (index for index, sign in enumerate(stem) if unicodedata.category(sign)[0] in "PS")
    return words, [index for index in signs if index not in read]


def as_term(words: list[Word], text: str, place: int | None = None) -> Term:
    """Check the words that a text gave."""
    if not words:
        raise RuleError(f"{text!r:.60} holds no word, and punctuation is never matched. Remove it", place)
    if not all(word.text.strip("*?") for word in words):
        raise RuleError(
            f"in {text!r:.60}, a wildcard stands alone, and a word needs a letter or digit of its own. "
            "For any word between two others, write a BEFORE/1 b",
            place,
        )
    if len(text.split()) > MAX_PHRASE_WORDS or len(words) > MAX_PHRASE_TOKENS:
        raise RuleError(
            f"{text!r:.60} is too long: a phrase may have {MAX_PHRASE_WORDS} words, or {MAX_PHRASE_TOKENS} "
            "characters in a script without spaces. Join shorter phrases with BEFORE/0",
            place,
        )
    return Term(tuple(words))


def _is_harmless(piece: str, index: int, quoted: bool, follows: bool, precedes: bool) -> bool:
    """Tell whether a sign only parts words. In .NET, A- and subject:refund, it does more."""
    sign, before, after = piece[index], piece[:index], piece[index + 1 :]
    if sign == "." and (after[:1] in ("*", "?") or (after[:1] == "." and not quoted)):
        return False
    if any(map(str.isalnum, before)) and after.strip("*"):
        in_number = sign in "/:" and before[-1].isdigit() and after[0].isdigit()
        return in_number or sign in "-‐‑." + _APOSTROPHES or (quoted and sign in "&/–—" + _PAUSES)
    if not quoted:
        return sign == "." and not after and "." in before  # U.S.
    if not any(map(str.isalnum, piece)):
        return (sign in "&-–—/" + _PAUSES and follows and precedes) or (
            sign == "," and bool(before and after)
        )
    if sign in _APOSTROPHES:
        return not after.startswith("*")
    return bool(before) and not after and (sign == "." or (sign in _PAUSES and precedes))


def check_no_pattern(text: str, place: int | None) -> None:
    """Refuse what looks like a regular expression."""
    if _REGULAR_EXPRESSION.search(text):
        raise RuleError(
            f"{text!r:.60} looks like a regular expression. Rules have no regular expressions, since engines "
            "disagree on them: use *, ?, OR and NEAR/n",
            place,
        )


def _sign_problem(piece: str, sign: str) -> str:
    if NEGATED.match(piece):
        remedy = "To exclude a word, write NOT before it"
    elif piece.startswith("@"):
        remedy = "A list stands alone, outside quotes, as in @card BEFORE/0 lost"
    elif not any(map(str.isalnum, piece)) and sign in ":;=":
        remedy = "Remove it, or put double quotes round an emoticon"
    elif sign in "/,;|&":
        remedy = f"Write {'AND' if sign == '&' else 'OR'} between terms, or double quotes round a phrase"
    elif sign == ":":
        remedy = "Rules search the whole text, and have no fields. Remove it"
    else:
        remedy = "Remove it; the operators are AND, OR, NOT, NEAR/n, BEFORE/n and EXCEPT"
    return f"the {sign} of {piece!r:.60} would be ignored, since punctuation is never matched. {remedy}"
