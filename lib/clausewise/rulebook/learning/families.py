"""Word families: which prefixes, such as arriv*, stand for the forms of one word and for nothing else."""

import re
from bisect import bisect_left
from collections.abc import Sequence, Set
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

MIN_PREFIX = 4  # a shorter prefix, such as car*, would match unrelated words in new texts
MAX_STRAY_SHARE = 0.05  # of a prefix's occurrences: misspellings and rare compounds
# A word of three letters is a safe prefix too, if the texts have it this often, and so few strays:
_AMPLE_USES, _SHORT_STRAY_SHARE = 50, 0.02

# English endings. "less" is absent because it reverses a word's meaning.
_PLAIN = (
    "e|y|s|es|ies|en|(?:e|y|i)?(?:ing|ings|ingly|ly|ness|ful|fully|ment|ments)|[yi]?(?:ed|edly|er|ers|est)"
)
_LATIN = (
    "(?:e|y|ili|i)?(?:or|ors|al|als|ally|able|ably|ion|ions|ation|ations|ive|ively|ity|ities|ous|ously"
    "|ance|ence|ant|ent|ic|ical|ically|cation|cations)"
)
_is_plain = re.compile(f"|{_PLAIN}").fullmatch
_is_ending = re.compile(f"|{_PLAIN}|{_LATIN}").fullmatch
_LONGEST_ENDING = 8


def is_form_of(word: str, stem: str) -> bool:
    """Tell whether a word is `stem` with an ending, as in "fees" or, with a doubled letter, "topped".

    A short stem takes no Latin ending, since "sector" and "section" are not forms of "sect".
    """
    ending = word[len(stem) :]
    if stem.endswith("w") and ending == "n":  # withdrawn, shown
        ending = ""
    is_ending = _is_ending if len(stem) > MIN_PREFIX else _is_plain
    doubled = len(ending) > 2 and ending[0] == stem[-1]
    return word.startswith(stem) and bool(is_ending(ending) or (doubled and is_ending(ending[1:])))


def find_prefixes(
    words: Sequence[str], counts: NDArray[np.integer], whole: Set[str] = frozenset()
) -> dict[str, range]:
    """Give each prefix that covers one family of the sorted `words`, with the positions of its words.

    No word falls under two prefixes, and the words in `whole` belong to no family.

    Examples
    --------
    >>> find_prefixes(["arrival", "arrived", "card", "cards", "cars"], np.ones(5, int))
    {'arriv': range(0, 2), 'card': range(2, 4)}
    """
    occurrences, prefixes, first = counts.tolist(), {}, 0
    while first < len(words) - 1:
        word, span = words[first], range(first, first + 1)
        # A family's first word shares its stem with the next word, and not with the one before.
        shortest = max(MIN_PREFIX, len(word) - _LONGEST_ENDING)
        for length in range(shortest, len(word) + 1) if word.isalpha() else ():
            stem = word[:length]
            if not words[first + 1].startswith(stem):
                break
            if first and words[first - 1].startswith(stem):
                continue
            under = _under(stem, words, first)
            forms = {words[at]: occurrences[at] for at in under if is_form_of(words[at], stem)}
            if _is_family(stem, forms, sum(occurrences[first : under.stop])) and whole.isdisjoint(forms):
                prefix = commonprefix(list(forms))  # noqa: RUF071
                if word.startswith(prefix):
                    span = prefixes[prefix] = _under(prefix, words, first)
                    break
        first = span.stop
    return prefixes


def short_prefixes(
    words: Sequence[str], counts: NDArray[np.integer], whole: Set[str], found: dict[str, range]
) -> dict[str, range]:
    """Give prefixes of three letters, such as atm*, that are safe and take in none of those `found`."""
    taken, short = {prefix[: MIN_PREFIX - 1] for prefix in found}, {}
    for first in np.flatnonzero(counts >= _AMPLE_USES).tolist():
        if len(stem := words[first]) == MIN_PREFIX - 1 and stem.isalpha() and stem not in taken:
            under = _under(stem, words, first)
            forms = {words[at]: int(counts[at]) for at in under if is_form_of(words[at], stem)}
            is_safe = sum(forms.values()) >= (1 - _SHORT_STRAY_SHARE) * counts[first : under.stop].sum()
            if len(forms) > 1 and is_safe and whole.isdisjoint(forms):
                short[stem] = under
    return short


def _under(prefix: str, words: Sequence[str], first: int) -> range:
    return range(first, bisect_left(words, prefix + "\U0010ffff", first))


def _is_family(stem: str, forms: dict[str, int], n_occurrences: int) -> bool:
    """Tell whether the forms of a stem are one word, and nearly all the occurrences that start with it."""
    bases = [forms.get(stem + ending, 0) for ending in ("", "e", "y")]
    if len(forms) < 2 or (len(stem) == MIN_PREFIX and not any(bases)):
        return False
    # Of "quit" and "quite", or "count" and "county", only the commoner belongs.
    others = sum(bases) - max(bases) if len(stem) <= MIN_PREFIX + 1 else 0
    return sum(forms.values()) - others >= (1 - MAX_STRAY_SHARE) * n_occurrences
