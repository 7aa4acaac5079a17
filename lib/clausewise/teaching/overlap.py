"""Keeping held-out texts out of the unlabelled ones, where a teacher would pass them to the student."""

from collections.abc import Iterable

from clausewise.data.tokens import as_texts, tokenize


def wording(text: str) -> str:
    """Return what copies of a text share, whatever their letter case, spacing and punctuation."""
    return " ".join(tokenize(text))


def without_copies(texts: Iterable[str], held_out: Iterable[str], n_words: int | None = None) -> list[str]:
    """Drop the texts that have the words of a held-out text or, given `n_words`, share so many in a row.

    >>> without_copies(["A fine film!", "a fine cast"], ["a FINE film"])
    ['a fine cast']
    >>> without_copies(["It is a fine film", "a fine cast"], ["a fine film, at last"], n_words=3)
    ['a fine cast']
    """
    taken = {piece for text in as_texts(held_out) for piece in _pieces(text, n_words)}
    return [text for text in as_texts(texts) if taken.isdisjoint(_pieces(text, n_words))]


def _pieces(text: str, n_words: int | None) -> list[str]:
    words = tokenize(text)
    size = min(n_words or len(words), len(words))
    return [" ".join(words[start : start + size]) for start in range(len(words) - size + 1)]
