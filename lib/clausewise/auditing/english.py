"""What the audit knows of English. The contrast test works without it, in any language."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from clausewise.features.contrast import folded_tokens

_MIN_STOP_WORDS = 0.25  # English prose has about 45% of them, other European languages under 20%
_MIN_KNOWN_WORDS = 0.8
_N_TEXTS = 500


def word_set(words: str) -> frozenset[str]:
    """Return the words of a string. An underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in words.split())


CONTRASTIVES = word_set("but yet however nevertheless nonetheless whereas even_so")
CONCESSIVES = word_set("although though while whilst despite even_though in_spite_of")
PREPOSITIONAL = word_set("despite in_spite_of")  # these take a noun phrase, not a clause
NEGATORS = word_set("not n't no never none nothing nobody neither nor cannot without hardly barely scarcely")
AUXILIARIES = word_set(
    "is are was were am be been being 's 're 've 'll 'd has have had do does did "
    "will would can could may might must should ca wo"
)
SUBJECT_OPENERS = word_set("the a an this that these those it its he his she her they their there we you i")


def is_english(texts: Sequence[str]) -> bool:
    """Tell whether texts are in English, by their stop words or, for terse texts, by their vocabulary.

    >>> [is_english([text]) for text in ("The plot is dull.", "Dull plot.", "Die Handlung ist langweilig.")]
    [True, True, False]
    """
    words = [word for text in texts[:_N_TEXTS] for word in folded_tokens(text) if word.isalpha()]
    if sum(word in ENGLISH_STOP_WORDS for word in words) > _MIN_STOP_WORDS * len(words):
        return True
    if sum(word.isascii() for word in words) <= _MIN_KNOWN_WORDS * len(words):
        return False
    from clausewise.data.vectors import load_vectors  # gensim is slow to import

    vocabulary = load_vectors("bundled")
    return sum(word in vocabulary for word in words) > _MIN_KNOWN_WORDS * len(words)
