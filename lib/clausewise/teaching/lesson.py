"""What a student is fitted on: the user's labels, and a teacher's probabilities for real and made texts."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import softmax

from clausewise.rules.targets import Targets
from clausewise.teaching.spans import cut_spans
from clausewise.teaching.swaps import swap_words
from clausewise.teaching.teachers import Teacher

_OWN_WEIGHT, _MADE_WEIGHT = 2.0, 0.3  # of a labelled text and a made one, against an unlabelled one
_N_SPANS, _N_SWAPPED = 4_000, 20_000  # each less the number of real texts
_MOST_COPIES = 50  # swapped texts for each real one
_SMALLEST = 0.01  # probability that is passed on, as a share of the text's largest


def make_lesson(
    teacher: Teacher, labelled: list[str], labels: NDArray, unlabelled: list[str], seed: int
) -> tuple[list[str], Targets]:
    """Return texts and their targets. A labelled text keeps its label, whatever the teacher would say."""
    classes, real = teacher.classes_, labelled + unlabelled
    own = np.searchsorted(classes, labels)
    parts = [csr_array((np.ones(len(own)), (np.arange(len(own)), own)), shape=(len(own), len(classes)))]
    made = cut_spans(real, _N_SPANS - len(real), seed)
    parts += map(_trimmed, teacher.blocks(unlabelled + made))
    n_swapped = min(_N_SWAPPED - len(real), _MOST_COPIES * len(real))
    if n_swapped > 0 and (table := teacher.word_vectors):
        swapped, logits = swap_words(real, _logits(teacher, real, own), n_swapped, table, seed)
        made += swapped
        parts.append(_trimmed(softmax(logits, axis=1)))
    weights = np.repeat([_OWN_WEIGHT, 1, _MADE_WEIGHT], [len(labelled), len(unlabelled), len(made)])
    return real + made, Targets(classes, csr_array(vstack(parts)), weights)


def _logits(teacher: Teacher, texts: list[str], own: NDArray) -> NDArray:
    """Give the teacher's logits for texts, of which the first have the classes in `own`."""
    logits = np.log(teacher.predict_proba(texts).clip(min=1e-12))
    # Where the teacher contradicts the user, the two classes change places.
    rows, best = np.arange(len(own)), logits[: len(own)].argmax(axis=1)
    logits[rows, own], logits[rows, best] = logits[rows, best], logits[rows, own]
    return logits


def _trimmed(chances: NDArray) -> csr_array:
    chances = chances + 1e-12  # a made text may get a label that no real text got, and so no class
    kept = np.where(chances >= _SMALLEST * chances.max(axis=1, keepdims=True), chances, 0)
    return csr_array(kept / kept.sum(axis=1, keepdims=True))
