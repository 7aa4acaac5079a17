"""The two kinds of teacher: an encoder with a head fitted to the user's labels, and a fitted classifier."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from clausewise._utils.checks import as_labels
from clausewise._utils.extras import require
from clausewise._utils.progress import progress
from clausewise.adapters.labels import find
from clausewise.adapters.models import Adapted, adapt
from clausewise.adapters.opening import is_hugging_face_source
from clausewise.data.tokens import as_texts
from clausewise.rules.targets import as_targets
from clausewise.teaching.head import MAX_TEXTS, fit_head
from clausewise.teaching.swaps import WordVectors, as_word_vectors

DEFAULT_ENCODER = "intfloat/e5-small-v2"
_TEXTS_AT_ONCE = 1024


class Teacher:
    """A classifier of texts that a student learns from. `fit_teacher` makes one.

    Attributes
    ----------
    name : str
    classes_ : ndarray
        In sorted order.
    """

    name: str
    classes_: NDArray
    model: Any

    @cached_property
    def word_vectors(self) -> WordVectors | None:
        """The input embeddings of a Hugging Face teacher's words. Other teachers have none."""
        ask = getattr(self.model, "word_embeddings", None)
        return as_word_vectors(*ask()) if callable(ask) else None

    def blocks(self, texts: Sequence[str]) -> Iterator[NDArray[np.float64]]:
        """Yield the probabilities of some of the texts at a time, in order."""
        raise NotImplementedError

    def predict_unseen(self, texts: Sequence[str]) -> NDArray:
        """Label texts without help from any label that they had in `fit_teacher`."""
        return self.predict(texts)

    def predict_proba(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """Return probabilities in the order of `classes_`."""
        return np.concatenate([np.empty((0, len(self.classes_))), *self.blocks(as_texts(texts))])

    def predict(self, texts: Iterable[str]) -> NDArray:
        """Return each text's label."""
        return self.classes_[self.predict_proba(texts).argmax(axis=1)]

    def score(self, texts: Iterable[str], labels: Iterable[Any]) -> float:
        """Return the accuracy. Labels name classes as in `fit_teacher`, so "1" is 1."""
        texts = as_texts(texts, paired=True)
        names, given = np.unique(as_labels(labels, len(texts)), return_inverse=True)
        codes = np.array([find(name, self.classes_.tolist()) for name in names.tolist()])
        return float(np.mean(self.predict_proba(texts).argmax(axis=1) == codes[given]))

    def __repr__(self) -> str:
        return f"<Teacher {self.name}: {len(self.classes_):,} classes>"


class EncoderTeacher(Teacher):
    """A linear head on the sentence vectors of a frozen encoder."""

    def __init__(self, encoder: Any, texts: list[str], labels: NDArray, unlabelled: list[str]) -> None:
        self.model, self.name = encoder, getattr(encoder, "name", type(encoder).__name__)
        targets = as_targets(labels, len(texts))
        self.classes_, codes = targets.classes, targets.codes
        room = np.clip(MAX_TEXTS - len(texts), 0, len(unlabelled))
        sample = [unlabelled[row] for row in np.linspace(0, len(unlabelled), room, endpoint=False, dtype=int)]
        vectors = np.concatenate(list(self.vectors(texts + sample)))
        self.head = fit_head(vectors[: len(texts)], codes, vectors[len(texts) :])
        self._unseen = dict(zip(texts, self.head.held_out_codes.tolist(), strict=True))

    def vectors(self, texts: Sequence[str]) -> Iterator[NDArray]:
        """Yield the sentence vectors of some of the texts at a time, in order."""
        return (np.asarray(self.model.encode(block), np.float32) for block in _in_blocks(texts))

    def blocks(self, texts: Sequence[str]) -> Iterator[NDArray[np.float64]]:
        return (softmax(self.head.logits(block).astype(float), axis=1) for block in self.vectors(texts))

    def predict_unseen(self, texts: Sequence[str]) -> NDArray:
        new = [text for text in texts if text not in self._unseen]
        codes = self._unseen | dict(zip(new, self.predict_proba(new).argmax(axis=1), strict=True))
        return self.classes_[[codes[text] for text in texts]]


class ClassifierTeacher(Teacher):
    """Any model that the adapters accept."""

    def __init__(self, model: Adapted, texts: list[str]) -> None:
        self.adapted, self.model, self.name = model, model.model, model.name
        if model.classes_may_grow:
            for block in _in_blocks(texts):
                model.probabilities(block)
        self.classes_, self._columns = np.unique(as_labels(model.classes), return_index=True)

    def blocks(self, texts: Sequence[str]) -> Iterator[NDArray[np.float64]]:
        for block in _in_blocks(texts):
            chances, codes = self.adapted.probabilities(block), self.adapted.codes(block)
            # Where the model's own predict overrules its scores, as a tuned threshold does, that class leads.
            overruled = np.flatnonzero(chances.argmax(axis=1) != codes)
            chances[overruled, codes[overruled]] += 1
            chances[overruled] /= 2
            yield chances[:, self._columns]


def fit_teacher(
    teacher: Any,
    texts: Iterable[str],
    labels: Iterable[Any] | None = None,
    *,
    unlabelled: Iterable[str] = (),
    classes: Any = None,
) -> Teacher:
    """Make a teacher, which `teach` takes and which can be scored like any classifier.

    Parameters
    ----------
    teacher
        An encoder or a fitted classifier, as for `teach`.
    texts, labels
        An encoder's head is fitted to these. A classifier is only checked on them, and needs no labels.
    unlabelled : list or column, optional
        More texts of the same kind, which improve an encoder's head.
    classes : list, optional
        Your label for each of a classifier's outputs, in order.
    """
    if isinstance(teacher, Teacher) and classes is None:
        return teacher
    if teacher is None:
        raise ValueError(f"teacher must be an encoder, such as {DEFAULT_ENCODER!r}, or a fitted classifier.")
    texts, others = as_texts(texts, paired=labels is not None), as_texts(unlabelled)
    given = None if labels is None else as_labels(labels, len(texts))
    if is_hugging_face_source(teacher):
        teacher = _load(teacher)
    if isinstance(teacher, str) or not hasattr(teacher, "encode") or hasattr(teacher, "predict"):
        return ClassifierTeacher(
            adapt(teacher, texts + others, labels=given, classes=classes), texts + others
        )
    if given is None:
        raise ValueError(
            f"{getattr(teacher, 'name', 'The teacher')} is an encoder, so it needs some labels to learn your "
            "classes from. Give labels, or choose a fitted classifier as the teacher."
        )
    if classes is not None:
        raise ValueError(
            "classes names the outputs of a classifier, and the teacher is an encoder. Leave it out."
        )
    return EncoderTeacher(teacher, texts, given, others)


def _load(source: str | os.PathLike[str]) -> Any:
    """Open a Hugging Face model as a classifier if it has a trained head, or else as an encoder."""
    require("neural", "A Hugging Face teacher")
    from clausewise.adapters.huggingface import HuggingFaceClassifier
    from clausewise.data.huggingface import NoHead
    from clausewise.teaching.encoder import SentenceEncoder

    name = Path(source).expanduser().as_posix()
    try:
        return HuggingFaceClassifier.load(name)
    except NoHead:
        return SentenceEncoder(name)


def _in_blocks(texts: Sequence[str]) -> Iterator[list[str]]:
    with progress(description="Asking the teacher", total=len(texts), delay=2) as bar:
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            yield (block := list(texts[start : start + _TEXTS_AT_ONCE]))
            bar.update(len(block))
