"""Short rule sets beside other models of the same size."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from clausewise.experiments.statistics import bootstrap_interval
from clausewise.experiments.sweep import labelled, succeeded
from clausewise.features.tokens import tokenize
from clausewise.rules.model import RuleModel
from clausewise.trials.running import Outcome, Trial, run_trials


def compare_sizes(
    model: RuleModel,
    train: pd.DataFrame,
    test: pd.DataFrame,
    sizes: Sequence[int],
    *,
    n_jobs: int | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Score three models at each size: `model` compacted to that many rules, a decision tree with that many
    leaves, and an L1 linear SVM with at most that many weights. The last two read the 5,000 commonest words.

    Gives model, size, and test accuracy in percent with its interval over the test rows (low, high).
    """
    data = {"train": labelled(train), "test": labelled(test)}
    kinds: dict[str, tuple[Callable[..., Outcome], dict]] = {
        "compact rules": (_compact, {"model": model}),
        "decision tree": (_tree, {}),
        "L1 linear": (_linear, {}),
    }
    trials = [
        Trial(function, data | settings | {"size": size}, tags={"model": name, "size": size})
        for name, (function, settings) in kinds.items()
        for size in sizes
    ]
    rows = []
    for trial, outcome in zip(
        trials, succeeded(run_trials(trials, n_jobs=n_jobs, scheduler=scheduler)), strict=True
    ):
        interval = bootstrap_interval(100 * (outcome.arrays["predicted"] == test.label.to_numpy()))
        rows.append(trial.tags | dict(zip(["accuracy", "low", "high"], interval, strict=True)))
    return pd.DataFrame(rows)


def _bags(train: pd.DataFrame, test: pd.DataFrame) -> tuple:
    words = CountVectorizer(analyzer=tokenize, binary=True, max_features=5000, dtype=np.float32)
    return words.fit_transform(train.text), words.transform(test.text)


def _compact(model: RuleModel, train: pd.DataFrame, test: pd.DataFrame, size: int) -> Outcome:
    return Outcome({}, {"predicted": model.compact(train.text, train.label, size).predict(test.text)})


def _tree(train: pd.DataFrame, test: pd.DataFrame, size: int) -> Outcome:
    X, held = _bags(train, test)
    tree = DecisionTreeClassifier(max_leaf_nodes=max(size, 2), random_state=0).fit(X, train.label)
    return Outcome({}, {"predicted": tree.predict(held)})


def _linear(train: pd.DataFrame, test: pd.DataFrame, size: int) -> Outcome:
    """Bisect for the weakest penalty that leaves at most `size` weights."""
    X, held = _bags(train, test)
    low, high, predicted = -5.0, 1.0, np.full(len(test), train.label.mode()[0])
    for _ in range(10):
        middle = (low + high) / 2
        svm = LinearSVC(penalty="l1", C=10**middle, tol=1e-3, random_state=0).fit(X, train.label)
        if np.count_nonzero(svm.coef_) <= size:
            low, predicted = middle, svm.predict(held)
        else:
            high = middle
    return Outcome({}, {"predicted": predicted})
