"""What a student is fitted on: the user's labels, and a teacher's probabilities for real and made texts."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import softmax

from clausewise.rules.targets import Targets
from clausewise.teaching.spans import cut_spans
from clausewise.teaching.swaps import WordVectors, swap_words
from clausewise.teaching.teachers import Teacher

OWN_WEIGHT = 1.0
MADE_WEIGHT = 0.3  # of a made text, against a real one
N_SPANS = 4_000  # less one for each real text
N_SWAPPED = 20_000
SHARP = 1.0
_SMALLEST = 0.01  # probability that is passed on, as a share of the text's largest


def make_lesson(
    teacher: Teacher, labelled: list[str], labels: NDArray, unlabelled: list[str], enough: int, seed: int
) -> tuple[list[str], Targets]:
    """Return texts and their targets. A labelled text keeps its label, whatever the teacher would say.

    The number of swapped texts falls in step with that of real ones, and is 0 once those are `enough`.
    """
    classes, real = teacher.classes_, labelled + unlabelled
    own = np.searchsorted(classes, labels)
    parts = [csr_array((np.ones(len(own)), (np.arange(len(own)), own)), shape=(len(own), len(classes)))]
    made = cut_spans(real, N_SPANS - len(real), seed)
    parts += map(_trimmed, teacher.blocks(unlabelled + made))
    n_swapped = N_SWAPPED * (enough - len(real)) // enough
    if n_swapped > 0 and isinstance(table := teacher.word_vectors, WordVectors):
        swapped, logits = swap_words(real, _logits(teacher, real, own), n_swapped, table, seed)
        made += swapped
        parts.append(_trimmed(softmax(logits, axis=1)))
    weights = np.repeat([OWN_WEIGHT, 1, MADE_WEIGHT], [len(labelled), len(unlabelled), len(made)])
    return real + made, Targets(classes, csr_array(vstack(parts)), weights)


def _logits(teacher: Teacher, texts: list[str], own: NDArray) -> NDArray:
    """Give the teacher's logits for texts, of which the first have the classes in `own`."""
    logits = np.log(teacher.predict_proba(texts).clip(min=1e-12))
    # Where the teacher contradicts the user, the two classes change places.
    rows, best = np.arange(len(own)), logits[: len(own)].argmax(axis=1)
    logits[rows, own], logits[rows, best] = logits[rows, best], logits[rows, own]
    return logits


def _trimmed(chances: NDArray) -> csr_array:
    chances = chances**SHARP
    kept = np.where(chances >= _SMALLEST * chances.max(axis=1, keepdims=True), chances, 0)
    return csr_array(kept / kept.sum(axis=1, keepdims=True))
