"""Rule books and short rule sets beside other models of the same size."""

import warnings
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from clausewise._utils.statistics import bootstrap_interval
from clausewise.data.tokens import token_ids, tokenize
from clausewise.papers.experiments.figs import figs_scores, fit_figs
from clausewise.papers.experiments.sweep import labelled, succeeded
from clausewise.papers.trials.running import Outcome, Trial, run_trials
from clausewise.rulebook.estimator import RuleBook
from clausewise.rulebook.learning.terms import find_terms
from clausewise.rulebook.matching import applies
from clausewise.rules.model import RuleModel

BOOK = "Rule book"
_PENALTIES = (0.03, 0.3, 3.0)  # of the refitted L1 model
_N_FOLDS = 5


def compare_terms(
    train: pd.DataFrame,
    test: pd.DataFrame,
    sizes: Sequence[int],
    *,
    n_jobs: int | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Score a rule book and three rivals with the same candidate terms, at each budget of terms.

    The rivals are a decision tree and our approximation of FIGS with that many splits, and a logistic
    regression on that many weights, which an L1-penalised SVM picks.

    Returns
    -------
    DataFrame
        `model`, the budget `size`, the `terms` that it used, and its test `accuracy` in percent with an
        interval over the test rows (`low`, `high`). `lead` is its accuracy minus the book's, with the paired
        interval `lead low` to `lead high`.
    """
    settings = {"train": labelled(train), "test": labelled(test), "sizes": sorted({*map(int, sizes)})}
    kinds = {
        BOOK: _books,
        "Refitted L1": _refitted_l1s,
        "FIGS (our approximation)": _figs,
        "Decision tree": _trees,
    }
    trials = [Trial(function, settings, tags={"model": name}) for name, function in kinds.items()]
    outcomes = succeeded(run_trials(trials, n_jobs=n_jobs, scheduler=scheduler))
    rows = []
    for name, outcome in zip(kinds, outcomes, strict=True):
        for place, size in enumerate(settings["sizes"]):
            right, book = (100.0 * each.arrays["right"][place] for each in (outcome, outcomes[0]))
            intervals = *bootstrap_interval(right), *bootstrap_interval(right - book)
            rows.append((name, size, int(outcome.arrays["terms"][place]), *intervals))
    columns = ["model", "size", "terms", "accuracy", "low", "high", "lead", "lead low", "lead high"]
    return pd.DataFrame(rows, columns=columns)


def _scored(fits: Sequence[tuple[int, NDArray]], test: pd.DataFrame) -> Outcome:
    """Store the size and the predictions of each fit."""
    right = [np.asarray(predicted) == test.label.to_numpy() for _, predicted in fits]
    return Outcome({}, {"terms": np.array([n_terms for n_terms, _ in fits]), "right": np.array(right)})


class _Candidates:
    """The rule book's candidate terms, as a (text, term) matrix `X` for a rival."""

    def __init__(self, train: pd.DataFrame, test: pd.DataFrame) -> None:
        self.terms, self._test = find_terms(token_ids(train.text)), test.text.tolist()
        self.X = self.terms.texts.T.tocsr().astype(np.float32)
        self.classes, self.codes = np.unique(train.label.to_numpy(), return_inverse=True)

    def in_test(self, numbers: Sequence[int] | NDArray) -> csr_array:
        """Give the (test text, term) matrix of some of the terms."""
        return applies([self.terms[number] for number in numbers], self._test)


def _books(train: pd.DataFrame, test: pd.DataFrame, sizes: list[int]) -> Outcome:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No rule speaks for")  # a budget may be below the number of classes
        books = [RuleBook(size).fit(train.text, train.label) for size in sizes]
    return _scored([(book.n_terms_, book.predict(test.text)) for book in books], test)


def _trees(train: pd.DataFrame, test: pd.DataFrame, sizes: list[int]) -> Outcome:
    data, fits = _Candidates(train, test), []
    for size in sizes:
        tree = DecisionTreeClassifier(max_leaf_nodes=size + 1, random_state=0).fit(data.X, data.codes)
        used = np.unique(tree.tree_.feature[tree.tree_.feature >= 0])
        found = data.in_test(used)
        held = csr_array(
            (found.data, used[found.indices].astype(np.int32), found.indptr.astype(np.int32)),
            shape=(len(test), len(data.terms)),
        )
        fits.append((tree.get_n_leaves() - 1, data.classes[tree.predict(held)]))
    return _scored(fits, test)


def _figs(train: pd.DataFrame, test: pd.DataFrame, sizes: list[int]) -> Outcome:
    data = _Candidates(train, test)
    splits = fit_figs(data.terms.texts, np.eye(len(data.classes))[data.codes], max(sizes))
    has = data.in_test([split.term for split in splits]).T.toarray()
    scores = [figs_scores(splits[:size], has, len(data.classes)) for size in sizes]
    winners = [data.classes[each.argmax(axis=1)] for each in scores]
    return _scored([(min(size, len(splits)), won) for size, won in zip(sizes, winners, strict=True)], test)


def _refitted_l1s(train: pd.DataFrame, test: pd.DataFrame, sizes: list[int]) -> Outcome:
    """Choose the refit's L2 penalty on a fifth of the training texts, then pick and refit on them all."""
    data, fits = _Candidates(train, test), []
    held = np.random.default_rng(0).permutation(len(train)) % _N_FOLDS == 0
    X, codes, n_classes = data.X[~held], data.codes[~held], len(data.classes)
    paths = _l1_path(X, codes, sizes), _l1_path(data.X, data.codes, sizes)
    for (some_labels, some_terms), (labels, terms) in zip(*paths, strict=True):
        accuracies = []
        for penalty in _PENALTIES:
            weights, starts = _refit(X[:, some_terms], codes, some_labels, n_classes, penalty)
            winners = (data.X[held][:, some_terms] @ weights + starts).argmax(axis=1)
            accuracies.append(np.mean(winners == data.codes[held]))
        penalty = _PENALTIES[np.argmax(accuracies)]
        weights, starts = _refit(data.X[:, terms], data.codes, labels, n_classes, penalty)
        fits.append((len(terms), data.classes[(data.in_test(terms) @ weights + starts).argmax(axis=1)]))
    return _scored(fits, test)


def _l1_path(X: csr_array, codes: NDArray, sizes: list[int]) -> Iterator[tuple[NDArray, NDArray]]:
    """For each size, weaken the L1 penalty until enough weights are left. Yield their classes and terms."""
    C, strengths, support = 0.002, np.zeros((1, X.shape[1])), X.sum(axis=0)
    classes = np.unique(codes)
    for size in sizes:
        while np.count_nonzero(strengths) < size and C < 100:
            C *= 1.6
            svm = LinearSVC(penalty="l1", C=C, tol=1e-2, intercept_scaling=10, random_state=0)
            strengths = np.abs(svm.fit(X, codes).coef_) * np.sqrt(support)
        rows, terms = strengths.nonzero()
        best = np.argsort(-strengths[rows, terms], kind="stable")[:size]
        yield classes[rows[best]], terms[best]


def _refit(
    X: csr_array, codes: NDArray, labels: NDArray, n_classes: int, penalty: float
) -> tuple[NDArray, NDArray]:
    """Fit a softmax in which column i has one weight, for class `labels[i]`. Give weights and intercepts."""
    cells, n_weights = X.tocoo(), len(labels)
    # A row of `design` is one class's score for one text.
    places = cells.row * n_classes + labels[cells.col]
    design = csr_array((cells.data.astype(float), (places, cells.col)), (len(codes) * n_classes, n_weights))
    truth = np.eye(n_classes)[codes]
    scales = 1 / np.sqrt(np.r_[design.sum(axis=0), truth.sum(axis=0)] + 1)  # for fewer iterations

    def loss(scaled: NDArray) -> tuple[float, NDArray]:
        weights, starts = np.split(scaled * scales, [n_weights])
        logs = log_softmax((design @ weights).reshape(truth.shape) + starts, axis=1)
        errors = np.exp(logs) - truth
        gradient = np.r_[errors.ravel() @ design + penalty * weights, errors.sum(axis=0)]
        return penalty * weights @ weights / 2 - (logs * truth).sum(), gradient * scales

    best = minimize(loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B", options={"ftol": 1e-4}).x
    weights, starts = np.split(best * scales, [n_weights])
    return weights[:, None] * np.eye(n_classes)[labels], starts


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
    Superseded by `compare_terms`, as `compact` is by `RuleBook`. It stays as it is, with its own rivals.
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
