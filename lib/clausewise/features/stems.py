"""Word forms: which words count as one feature.

A Snowball stemmer decides during `fit`. The model keeps its decisions and never asks it again, so a later
version of the library cannot change a stored model's answers. A rule book has no table of such
decisions, so it uses prefixes instead.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import Stemmer

LANGUAGES = tuple(Stemmer.algorithms())
_SHORTEST_GUESS = 4  # letters of a stem; with fewer, a new "note" would be read as "not"
_USUAL_ENDINGS = {"", "s", "es", "e", "d", "ed", "ing", "ly"}  # known even if the training texts are few
_VOWELS = frozenset("aeiouy")


@cache
def stemmer(language: bool | str) -> Callable[[str], str]:
    """Return the function that gives a word's stem: a language's, `stem` for True, or none for False."""
    if isinstance(language, bool):
        return stem if language else str
    return Stemmer.Stemmer(language, 0).stemWord  # its own cache costs more than it saves


_english, _russian = stemmer("english"), stemmer("russian")


def stem(word: str) -> str:
    """Return a word's Snowball stem: the Russian one for a word in Cyrillic, or else the English one.

    >>> [stem(word) for word in ["arrived", "arrival", "thoughtful", "thoughtless", "though", "книгами"]]
    ['arriv', 'arriv', 'thought', 'thoughtless', 'though', 'книг']
    """
    return _russian(word) if "\u0400" <= word < "\u0500" else _english(word)


@dataclass(frozen=True, eq=False)
class WordForms:
    """The stems of the words that a model has met. Any change to their use needs a new model format.

    >>> forms = WordForms({"cards": "card", "arrival": "arriv", "refuse": "refus"})
    >>> [forms.stem(word) for word in ["cards", "card", "refusal", "cardigan"]]
    ['card', 'card', 'refus', 'cardigan']
    """

    stems: dict[str, str]

    @cached_property
    def _roots(self) -> set[str]:
        return set(self.stems.values())

    @cached_property
    def _endings(self) -> set[str]:
        met = {word[len(root) :] for word, root in self.stems.items() if word.startswith(root)}
        return met | _USUAL_ENDINGS

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self._endings))

    def stem(self, word: str) -> str:
        """Look a word up. A new word gets the longest known stem that it adds a known ending to."""
        if (known := self.stems.get(word)) is not None:
            return known
        endings, roots = self._endings, self._roots
        for cut in range(len(word), max(len(word) - self._longest, _SHORTEST_GUESS) - 1, -1):
            if word[cut:] in endings and word[:cut] in roots:
                return word[:cut]
        return word


def short_stem(word: str) -> str:
    """Return the stem of model format 2, whose files depend on every detail. It merges unrelated words.

    >>> [short_stem(word) for word in ["arrived", "hate", "hated", "hats", "stopping", "thoughtless"]]
    ['arriv', 'hate', 'hate', 'hat', 'stop', 'though']
    """
    if len(word) < 4 or not word.isalpha():
        return word
    if word[-1] == "s" and word[-2] not in "siu":
        word = word[:-1]
    if word.endswith(("ing", "ed")) and not word.endswith("eed"):
        word = _without_verb_ending(word)
    if len(word) > 4 and word[-1] == "e":
        word = word[:-1]
    if len(word) > 3 and word[-1] == "y":
        word = word[:-1] + "i"
    return word[:6]


def _without_verb_ending(word: str) -> str:
    root = word[:-3] if word[-1] == "g" else word[:-2]
    if len(root) < 2 or _VOWELS.isdisjoint(root):
        return word
    if len(root) > 3:
        return root[:-1] if root[-1] == root[-2] and root[-1] not in "flsz" else root
    # A short root that ends in one vowel and a consonant has lost an e, as in "hated" and "using".
    lost_e = root[-2] in _VOWELS and root[-1] not in "aeiouwxy" and root[-3:-2] not in _VOWELS
    return root + "e" if lost_e else root
