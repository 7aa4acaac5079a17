"""What a student is fitted on: the user's labels, and a teacher's probabilities for real and made texts."""

from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import softmax

from clausewise.data.tokens import token_spans
from clausewise.rules.targets import Targets
from clausewise.teaching.swaps import swap_words
from clausewise.teaching.teachers import EncoderTeacher, Teacher

_OWN_WEIGHT, _MADE_WEIGHT = 2.0, 0.3  # of a labelled text and a made one, against an unlabelled one
_N_SPANS, _N_SWAPPED = 4_000, 20_000  # each less the number of real texts
_MOST_COPIES = 50  # swapped texts for each real one
_N_RESCALINGS = 20
_SMALLEST = 0.01  # probability that is passed on, as a share of the text's largest
_LONGEST = 6  # words


def make_lesson(
    teacher: Teacher, labelled: list[str], labels: NDArray, unlabelled: list[str], seed: int
) -> tuple[list[str], Targets]:
    """Return texts and their targets. A labelled text keeps its label, whatever the teacher would say."""
    classes, real = teacher.classes_, labelled + unlabelled
    own = np.searchsorted(classes, labels)
    parts = [csr_array((np.ones(len(own)), (np.arange(len(own)), own)), shape=(len(own), len(classes)))]
    made = cut_spans(real, _N_SPANS - len(real), seed)
    parts += map(_trimmed, teacher.blocks(unlabelled))
    of_spans = teacher.predict_proba(made)
    if made and isinstance(teacher, EncoderTeacher):
        of_spans = _with_shares(of_spans, vstack(parts).mean(axis=0))
    parts.append(_trimmed(of_spans))
    n_swapped = min(_N_SWAPPED - len(real), _MOST_COPIES * len(real))
    if n_swapped > 0 and (table := teacher.word_vectors):
        logits = _logits(np.r_[teacher.predict_proba(real), of_spans], own)
        swapped, logits = swap_words(real + made, logits, len(real), n_swapped, table, seed)
        made += swapped
        parts.append(_trimmed(softmax(logits, axis=1)))
    weights = np.repeat([_OWN_WEIGHT, 1, _MADE_WEIGHT], [len(labelled), len(unlabelled), len(made)])
    return real + made, Targets(classes, csr_array(vstack(parts)), weights)


def _with_shares(chances: NDArray, shares: NDArray) -> NDArray:
    """Rescale the classes so that their mean probabilities are `shares`.

    A head fitted to whole texts leans to some class on all short ones, and a student would copy that.
    """
    for _ in range(_N_RESCALINGS):
        chances = (chances + 1e-12) * shares / (chances + 1e-12).mean(axis=0)
        chances /= chances.sum(axis=1, keepdims=True)
    return chances


def _logits(chances: NDArray, own: NDArray) -> NDArray:
    """Give the teacher's logits for texts, of which the first have the classes in `own`."""
    logits = np.log(chances.clip(min=1e-12))
    # Where the teacher contradicts the user, the two classes change places.
    rows, best = np.arange(len(own)), logits[: len(own)].argmax(axis=1)
    logits[rows, own], logits[rows, best] = logits[rows, best], logits[rows, own]
    return logits


def _trimmed(chances: NDArray) -> csr_array:
    chances = chances + 1e-12  # a made text may get a label that no real text got, and so no class
    kept = np.where(chances >= _SMALLEST * chances.max(axis=1, keepdims=True), chances, 0)
    return csr_array(kept / kept.sum(axis=1, keepdims=True))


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
