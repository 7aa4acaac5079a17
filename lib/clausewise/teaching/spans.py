"""Short texts for a teacher to label, cut out of the user's."""

import numpy as np

from clausewise.features.tokens import token_spans


def cut_spans(texts: list[str], n_texts: int, rng: np.random.Generator) -> list[str]:
    """Cut up to `n_texts` different runs of one to six words out of the texts."""
    if n_texts <= 0:
        return []
    places = [token_spans(text) for text in texts]
    starts = [(row, first) for row, words in enumerate(places) for first in range(len(words))]
    found = {}
    for number in rng.integers(len(starts), size=2 * n_texts if starts else 0):
        row, first = starts[number]
        words = places[row][first : first + rng.integers(1, 7)]
        found[texts[row][words[0][1] : words[-1][2]]] = None
    return list(found)[:n_texts]
