"""The definition of tokeniser 2, as data that Python and every export run.

Each character is mapped, a few substitutions are made, one pattern finds the tokens, and they are put in NFC.
The patterns use no lookaround and no Unicode property. They match the same text whether an engine takes the
first alternative or, like PostgreSQL, the longest.

Saved models and rule files depend on every detail. Any change to the tokens needs a new version.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

CLITIC = "'(?:s|re|ve|ll|d|m)"
# Unicode has no data on emoticons. Those of the second kind count only when no letter or digit follows.
EMOTICON = r"[:;]'?[-^]?[()]|=[()]|\^(?:_*|[-.])\^|-_+-|;_+;"
BOUNDED_EMOTICON = r"[:;]-?[dpo]|:-?[s/|@$\[\]]|=[dp/]"
# No token holds <, a backslash or a final *, which have a meaning in terms. These emoticons are respelt.
HEART, BROKEN_HEART, KISS, WINCE, SKEWED = "<3", "</3", r":-\*", ">[._]<", r":-?\\"
FLAG_LETTERS = "\U0001f1e6-\U0001f1ff"
_KEYCAP, _JOINER, _FLAG_TAGS = "\u20e3", "\u200d", "\U000e0020-\U000e007f"
_SKIN_TONES = "\U0001f3fb-\U0001f3ff"
# What forms one emoji together with its neighbours.
EMOJI_PARTS = _KEYCAP + _JOINER + _FLAG_TAGS + _SKIN_TONES + FLAG_LETTERS


class Substitution(NamedTuple):
    """Replace each match of `pattern` with `insert` followed by the pattern's only group."""

    pattern: str
    insert: str
    purpose: str


@dataclass(frozen=True)
class Grammar:
    """The steps of tokeniser 2, in the order in which they run."""

    character_map: dict[str, str]
    spelling: list[Substitution]  # give the spellings of a word one form
    splitting: list[Substitution]  # do what lookahead would do
    token: str


@cache
def _table() -> dict[str, dict[str, str]]:
    return json.loads(files("clausewise.data").joinpath("characters.json").read_bytes())


def character_class(name: str) -> str:
    """Return a class of `characters.json` as ranges, to be written between a pattern's square brackets."""
    ranges = ([chr(int(code, 16)) for code in run.split("-")] for run in _table()["classes"][name].split())
    return "".join(first if first == last else f"{first}-{last}" for first, last in ranges)


@cache
def grammar() -> Grammar:
    """Return the definition of tokeniser 2."""
    letter, mark, word, unspaced, pictograph, ignored = map(
        character_class, ["letter", "mark", "word", "unspaced", "pictograph", "ignored"]
    )
    glue = _JOINER + _FLAG_TAGS
    spelling = [
        Substitution(f"[{ignored}]+()", "", "drop invisible characters, and Arabic and Hebrew vowel marks"),
        Substitution(f"([^{pictograph}{glue}])[{glue}]+", "", "drop joiners outside emoji"),
        Substitution("(i)\u0307+", "", "drop the extra dot of a Turkish i"),
    ]
    splitting = [
        Substitution("`([dlmrstv])", "'", "read a backtick as an apostrophe"),
        Substitution(f"{SKEWED}()", ":/", "read a skewed mouth as its mirror image"),
        Substitution(f"{KISS}()", "😘", "read a kiss as its emoji"),
        Substitution(f"{WINCE}()", "😣", "read a wince as its emoji"),
        Substitution(f"{BROKEN_HEART}()", "💔", "read a broken heart as its emoji"),
        Substitution(
            rf"(?:['<]|[:;=]-?)((?:re|ve|ll|[sdmtpo3/|@$\[\]])[{word}]|//)",
            " ",
            "the start of a word or an address is no clitic or emoticon",
        ),
        Substitution(f"{HEART}()", "❤", "read a heart as its emoji"),
        Substitution(f"(n't|[0-9]{_KEYCAP})", " ", "split n't and keycap emoji from the word before"),
    ]
    picture = f"[{pictograph}][{_SKIN_TONES}{_FLAG_TAGS}]*"
    emoji = f"[0-9#*]{_KEYCAP}|[{FLAG_LETTERS}]{{1,2}}|{picture}(?:{_JOINER}{picture})*"
    words = f"[{letter}][{word}]*|[{unspaced}][{mark}]*"
    token = "|".join(["n't", CLITIC, EMOTICON, BOUNDED_EMOTICON, emoji, words])
    return Grammar(_table()["map"], spelling, splitting, token)
