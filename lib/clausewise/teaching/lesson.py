"""What a student is fitted on: the user's labels, and a teacher's probabilities for other texts."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from clausewise.rules.targets import Targets
from clausewise.teaching.teachers import Teacher

OWN_WEIGHT = 2.0  # of a text that the user labelled, against one that the teacher did
_SMALLEST = 0.01  # probability that is passed on


def make_lesson(
    teacher: Teacher, labelled: list[str], labels: NDArray, unlabelled: list[str], rng: np.random.Generator
) -> tuple[list[str], Targets]:
    """Return texts and their targets. A labelled text keeps its label, whatever the teacher would say."""
    classes = teacher.classes_
    own = np.searchsorted(classes, labels)
    parts = [csr_array((np.ones(len(own)), (np.arange(len(own)), own)), shape=(len(own), len(classes)))]
    parts += [_trimmed(block) for block in teacher.blocks(unlabelled)]
    weights = np.r_[np.full(len(own), OWN_WEIGHT), np.ones(len(unlabelled))]
    return labelled + unlabelled, Targets(classes, csr_array(vstack(parts)), weights)


def _trimmed(chances: NDArray) -> csr_array:
    kept = np.where(chances >= _SMALLEST * chances.max(axis=1, keepdims=True), chances, 0)
    return csr_array(kept / kept.sum(axis=1, keepdims=True))
