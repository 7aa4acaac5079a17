"""Trials of a taught `RuleClassifier`, to set beside those of `rule_trial`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from clausewise.papers.experiments.sweep import for_worker, labelled
from clausewise.papers.trials.running import Outcome, Trial
from clausewise.rules.classifier import RuleClassifier
from clausewise.teaching.overlap import without_copies
from clausewise.teaching.teach import teach


def taught_trial(
    student: RuleClassifier,
    train: pd.DataFrame,
    unlabelled: Iterable[str],
    test: pd.DataFrame,
    teacher: Any,
    **tags: Any,
) -> Trial:
    """Describe teaching `student`, as `teach` does, for `run_rule_trials`. It has no learning curve.

    Unlabelled texts that copy a test text are left out.
    """
    settings = {
        "model": for_worker(student),
        "train": labelled(train),
        "unlabelled": list(unlabelled),
        "parts": {"test": labelled(test)},
        "teacher": teacher,
    }
    return Trial(_score, settings, tags=tags)


def _score(
    model: RuleClassifier,
    train: pd.DataFrame,
    unlabelled: list[str],
    parts: dict[str, pd.DataFrame],
    teacher: Any,
) -> Outcome:
    test = parts["test"]
    student = teach(
        for_worker(model),
        train.text,
        train.label,
        unlabelled=without_copies(unlabelled, test.text),
        teacher=teacher,
        random_state=model.random_state,
    )
    correct = student.predict(test.text) == test.label.to_numpy()
    return Outcome({}, {"test": correct, "test by epoch": np.empty((0, len(test)), bool)})
