"""Short texts for a teacher to label, cut out of the user's."""

from random import Random

from clausewise.features.tokens import token_spans

_LONGEST = 6  # words


def cut_spans(texts: list[str], n_spans: int, seed: int) -> list[str]:
    """Cut about `n_spans` runs of words out of the texts. None is given twice, or is a whole text.

    A text's spans do not depend on the other texts, so their vectors stay in the cache when texts are added.
    """
    found: dict[str, None] = {}
    n_each = round(n_spans / len(texts))
    for text in texts if n_each > 0 else []:
        words, random = token_spans(text), Random(f"{seed} {text}".encode(errors="replace"))
        for _ in range(min(n_each, _LONGEST * len(words))):
            span = words[random.randrange(len(words)) :][: random.randint(1, _LONGEST)]
            if len(span) < len(words):
                found[text[span[0][1] : span[-1][2]]] = None
    return list(found)
