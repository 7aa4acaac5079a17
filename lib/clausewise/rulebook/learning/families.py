"""Word families: which prefixes, such as arriv*, stand for the forms of one word and for nothing else."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from os.path import commonprefix

import numpy as np
from numpy.typing import NDArray

MIN_PREFIX = 4  # a shorter prefix, such as car* or fee*, would match unrelated words in new texts
MAX_STRAY_SHARE = 0.05  # of a prefix's occurrences: misspellings and rare compounds

# English endings. "less" is absent because it reverses a word's meaning.
_ENDING = (
    "(?:e|y|ie|ili|i)?"
    "(?:s|d|ed|ing|ings|ingly|edly|ly|ness|er|ers|est|or|ors|ment|ments|al|als|ally|ful|fully|able|ably"
    "|ion|ions|ation|ations|ive|ively|ity|ities|ous|ously|ance|ence|ant|ent|ic|ical|ically|cation|cations)?"
)
_IS_ENDING = re.compile(_ENDING).fullmatch
_SPLIT = re.compile(rf"(\w{{{MIN_PREFIX},}}?){_ENDING}").fullmatch


def is_form_of(word: str, base: str) -> bool:
    """Tell whether a word is `base` with an ending, as in "fees" or, with a doubled letter, "topped"."""
    if not word.startswith(base):
        return False
    ending = word[len(base) :]
    doubled = len(ending) > 2 and ending[0] == base[-1]
    return (
        (ending != "d" * (base[-1] != "e")
        and bool(_IS_ENDING(ending) or (doubled and _IS_ENDING(ending[1:]))))
        or not ending
    )


def find_prefixes(words: Sequence[str], counts: NDArray[np.integer]) -> dict[str, range]:
    """Give each prefix that covers one family of the sorted `words`, with the positions of its words.

    No word falls under two prefixes.

    Examples
    --------
    >>> find_prefixes(["arrival", "arrived", "card", "cards", "cars"], np.ones(5, int))
    {'arriv': range(0, 2), 'card': range(2, 4)}
    """
    prefixes, covered = {}, 0
    # Two words of a family are neighbours in sorted order, so a word that shares no start has none.
    starts = [word[:MIN_PREFIX] for word in words]
    shared = [word for word, start, after in zip(words, starts, starts[1:], strict=False) if start == after]
    stems = {split[1] for word in shared if word.isalpha() and (split := _SPLIT(word))}
    occurrences = counts.tolist()
    for stem in sorted(stems):
        first = bisect_left(words, stem)
        if first < covered:
            continue
        span = range(first, bisect_left(words, stem + "\U0010ffff", first))
        if len(span) < 2:
            continue
        strays = sum(occurrences[at] for at in span if not is_form_of(words[at], stem))
        if strays <= MAX_STRAY_SHARE * sum(occurrences[span.start : span.stop]):
            prefixes[commonprefix([words[span[0]], words[span[-1]]])] = span  # noqa: RUF071
            covered = span.stop
    return prefixes
