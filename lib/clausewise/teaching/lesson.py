"""What a student is fitted on: the user's labels, and a teacher's probabilities for real and made texts."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import softmax

from clausewise.rules.targets import Targets
from clausewise.teaching.spans import cut_spans
from clausewise.teaching.swaps import swap_words
from clausewise.teaching.teachers import Teacher

OWN_WEIGHT = 1.0  # of a text that the user labelled, against one that the teacher did
MADE_WEIGHT = 0.3
N_SWAPPED = 10_000
N_SPANS = 8_000
SHARP = 1.0
_MADE_CHARACTERS = 4_000_000
_SMALLEST = 0.01  # probability that is passed on, as a share of the text's largest


def make_lesson(
    teacher: Teacher, labelled: list[str], labels: NDArray, unlabelled: list[str], rng: np.random.Generator
) -> tuple[list[str], Targets]:
    """Return texts and their targets. A labelled text keeps its label, whatever the teacher would say."""
    classes, real = teacher.classes_, labelled + unlabelled
    own = np.searchsorted(classes, labels)
    parts = [csr_array((np.ones(len(own)), (np.arange(len(own)), own)), shape=(len(own), len(classes)))]
    parts += map(_trimmed, teacher.blocks(unlabelled))
    if teacher.word_vectors is None:
        made = cut_spans(real, N_SPANS - len(real), rng)
        parts += map(_trimmed, teacher.blocks(made))
    else:
        made, logits = _swapped(teacher, real, own, rng)
        parts.append(_trimmed(softmax(logits, axis=1)))
    weights = np.repeat([OWN_WEIGHT, 1, MADE_WEIGHT], [len(labelled), len(unlabelled), len(made)])
    return real + made, Targets(classes, csr_array(vstack(parts)), weights)


def _swapped(teacher: Teacher, texts: list[str], own: NDArray, rng: np.random.Generator) -> tuple[list[str], NDArray]:
    """Swap words in texts, of which the first have the classes in `own`."""
    rows = np.sort(rng.permutation(len(texts))[:N_SWAPPED])
    sample = [texts[row] for row in rows]
    logits = np.log(teacher.predict_proba(sample).clip(min=1e-12))
    # Where the teacher contradicts the user, the two classes change places.
    places, codes = np.flatnonzero(rows < len(own)), own[rows[rows < len(own)]]
    best = logits[places].argmax(axis=1)
    logits[places, codes], logits[places, best] = logits[places, best], logits[places, codes]
    n_made = min(N_SWAPPED, _MADE_CHARACTERS * len(sample) // sum(map(len, sample)))
    sources = np.resize(rng.permutation(len(sample)), n_made)
    return swap_words(sample, logits - logits.mean(axis=1, keepdims=True), sources, teacher.word_vectors, rng)


def _trimmed(chances: NDArray) -> csr_array:
    chances = chances**SHARP
    kept = np.where(chances >= _SMALLEST * chances.max(axis=1, keepdims=True), chances, 0)
    return csr_array(kept / kept.sum(axis=1, keepdims=True))
