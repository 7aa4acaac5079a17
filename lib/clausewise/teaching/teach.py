"""Fitting a student to a teacher's answers, and checking that the teacher was worth listening to."""

import warnings
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone

from clausewise._utils.checks import as_labels, check_number, check_ordered_labels
from clausewise.data.labels import quoted
from clausewise.data.tokens import as_texts
from clausewise.rules.base import TextClassifier
from clausewise.teaching.head import N_FOLDS, stratified_folds
from clausewise.teaching.lesson import make_lesson
from clausewise.teaching.overlap import wording
from clausewise.teaching.teachers import DEFAULT_ENCODER, Teacher, fit_teacher

Student = TypeVar("Student", bound=TextClassifier)
_N_HELD_OUT = 500  # texts that measure agreement, or compare the teacher with the student alone
_ENOUGH_TO_SPARE = 2_000  # unlabelled texts, of which a tenth can stay out of the final fit


def teach(
    student: Student,
    texts: Iterable[str],
    labels: Iterable[Any] | None = None,
    *,
    unlabelled: Iterable[str] | None = None,
    teacher: Any = DEFAULT_ENCODER,
    classes: Any = None,
    random_state: int | None = 0,
) -> Student:
    """Fit a model to your labels and to a teacher's probabilities. It then runs without the teacher.

    Parameters
    ----------
    student : RuleBook or RuleClassifier
        It is fitted in place, with its own settings.
    texts, labels
        One label for each text. A text whose label is None, NaN or blank counts as unlabelled.
    unlabelled : list or column, optional
        More texts of the same kind. Keep your test texts out of them.
    teacher : default="intfloat/e5-small-v2"
        An encoder, on which a head is fitted to `labels`: a Hugging Face name or folder, or an object with
        an `encode` method. Or a fitted classifier, which needs no labels: any model that `audit` takes.
        A name or folder is a classifier if it has a trained classification head.
    classes : list, optional
        Your label for each of a classifier's outputs, in order.
    random_state : int or None, default=0
        Seeds the choice of held-out texts and the making of new ones.

    Returns
    -------
    RuleBook or RuleClassifier
        The student. Its `agreement_` is the share of held-out texts to which it gives the teacher's label.

    Warns
    -----
    UserWarning
        If the teacher gets fewer of your labels right than the student does alone, in cross-validation.

    Examples
    --------
    >>> from clausewise import RuleBook
    >>> texts = [f"{verb} {noun}" for verb in ("win", "buy", "see") for noun in ("car", "cat", "cup", "hat")]
    >>> book = teach(RuleBook(5), texts, teacher=lambda some: ["spam" if "win" in t else "ham" for t in some])
    >>> book.predict(["win now", "see you"]).tolist()
    ['spam', 'ham']
    """
    if not isinstance(student, TextClassifier) or not hasattr(student, "fit"):
        raise ValueError(f"student must be a RuleBook() or a RuleClassifier(), not {student!r:.60}.")
    if random_state is not None:
        check_number("random_state", random_state, 0, whole=True)
    labelled, given, others = _sort_out(as_texts(texts, paired=labels is not None), labels, unlabelled)
    teacher = fit_teacher(teacher, labelled, given if labelled else None, unlabelled=others, classes=classes)
    if unknown := sorted(set(given.tolist()) - set(teacher.classes_.tolist())):
        raise ValueError(f"The teacher has no class {quoted(unknown)}. Make it again, with these labels.")
    _warn_if_worse(teacher, student, labelled, given)

    rng, held = np.random.default_rng(random_state), list[str]()
    seed = int(rng.integers(2**32))
    if len(others) >= _ENOUGH_TO_SPARE:
        held, others = _split(others, min(_N_HELD_OUT, len(others) // 10), rng)
    shown, targets = make_lesson(teacher, labelled, given, others, seed)
    if np.ptp(targets.codes) == 0:
        raise ValueError(
            f"The teacher gives every text the label {targets.classes.tolist()[targets.codes[0]]!r}, so "
            "there is nothing to learn. Add texts of its other classes."
        )
    measured = student.fit(shown, targets)
    if not held:  # every text was needed, so a second student measures the agreement
        held, _ = _split(labelled + others, min(_N_HELD_OUT, -(-len(labelled + others) // N_FOLDS)), rng)
        out = set(map(wording, held))
        rows = [row for row, text in enumerate(labelled) if wording(text) not in out]
        rest = [text for text in others if wording(text) not in out]
        lesson = make_lesson(teacher, [labelled[row] for row in rows], given[rows], rest, seed)
        measured = _quietly_fitted(student, *lesson)
    student.agreement_ = float(np.mean(measured.predict(held) == teacher.predict_unseen(held)))
    return student


def _sort_out(texts: list[str], labels: Any, unlabelled: Any) -> tuple[list[str], NDArray, list[str]]:
    """Return the labelled texts, their labels, and the other texts that have words, each of them once."""
    if labels is None:
        labels = [None] * len(texts)
    if isinstance(labels, str) or getattr(labels, "ndim", 1) != 1 or not isinstance(labels, Iterable):
        raise ValueError("Expected a list or one column of labels. Pass further texts as unlabelled=texts.")
    check_ordered_labels(labels)
    labels = list(labels)
    if len(labels) != len(texts):
        raise ValueError(f"There are {len(texts):,} texts but {len(labels):,} labels.")
    blank = [not one.strip() if isinstance(one, str) else pd.isna(one) is True for one in labels]
    labelled = [text for text, missing in zip(texts, blank, strict=True) if not missing]
    given = as_labels([label for label, missing in zip(labels, blank, strict=True) if not missing])
    others = [text for text, missing in zip(texts, blank, strict=True) if missing]
    first: dict[str, str | None] = dict.fromkeys(["", *map(wording, labelled)])
    for text in others + as_texts(() if unlabelled is None else unlabelled):
        first.setdefault(wording(text), text)
    if len(first) < 3:
        raise ValueError("Teaching needs at least two different texts that have words.")
    return labelled, given, [text for text in first.values() if text is not None]


def _split(texts: list[str], n_held_out: int, rng: np.random.Generator) -> tuple[list[str], list[str]]:
    shuffled = [texts[row] for row in rng.permutation(len(texts))]
    return shuffled[:n_held_out], shuffled[n_held_out:]


def _quietly_fitted(student: Any, texts: list[str], labels: Any) -> Any:
    """Fit a copy of the student. Its warnings would repeat the student's, or be about texts it lacks."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return clone(student).fit(texts, labels)


def _warn_if_worse(teacher: Teacher, student: Any, texts: list[str], labels: NDArray) -> None:
    """Cross-validate the student alone, on the folds that the head was cross-validated on."""
    classes, codes = np.unique(labels, return_inverse=True)
    folds, n_texts, n_alone, n_teacher = stratified_folds(codes), 0, 0, 0
    for fold in range(N_FOLDS):
        held, kept = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        if len(classes) < 2 or not len(held) or n_texts >= _N_HELD_OUT:
            break
        alone = _quietly_fitted(student, [texts[row] for row in kept], labels[kept])
        held_texts = [texts[row] for row in held]
        n_texts += len(held)
        n_alone += int(np.sum(alone.predict(held_texts) == labels[held]))
        n_teacher += int(np.sum(teacher.predict_unseen(held_texts) == labels[held]))
    if n_teacher < n_alone:
        warnings.warn(
            f"The teacher {teacher.name} is worse than the student alone: it gets {n_teacher / n_texts:.1%} "
            f"of {n_texts:,} of your labels right, against {n_alone / n_texts:.1%}. Choose another teacher, "
            "or fit the student without one.",
            stacklevel=3,
        )
