"""A light stemmer: a few English endings are removed, and the rest is cut short, which suits any language.

Saved models depend on every detail. Any change to the stems needs a new model format.
"""

LENGTH = 6
_VOWELS = frozenset("aeiouy")


def stem(word: str) -> str:
    """Return the key under which the forms of a word count as one.

    >>> [stem(word) for word in ["arrived", "arrives", "hate", "hated", "hats", "stopping", "kartami"]]
    ['arriv', 'arriv', 'hate', 'hate', 'hat', 'stop', 'kartam']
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
    return word[:LENGTH]


def _without_verb_ending(word: str) -> str:
    root = word[:-3] if word[-1] == "g" else word[:-2]
    if len(root) < 2 or _VOWELS.isdisjoint(root):
        return word
    if len(root) > 3:
        return root[:-1] if root[-1] == root[-2] and root[-1] not in "flsz" else root
    # A short root that ends in one vowel and a consonant has lost an e, as in "hated" and "using".
    lost_e = root[-2] in _VOWELS and root[-1] not in "aeiouwxy" and root[-3:-2] not in _VOWELS
    return root + "e" if lost_e else root
