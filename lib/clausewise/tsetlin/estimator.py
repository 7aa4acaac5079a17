"""The Tsetlin Machine as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from clausewise._utils.checks import check_choice, check_classes, check_number
from clausewise.tsetlin.clauses import Clauses, unpack
from clausewise.tsetlin.native import NativeEngine, Settings
from clausewise.tsetlin.reference import ReferenceEngine
from clausewise.tsetlin.resources import check_memory, count_threads, reported

ENGINES: dict[str, type[NativeEngine | ReferenceEngine]] = {
    "native": NativeEngine,
    "pytsetlinmachine": ReferenceEngine,
}


class TsetlinClassifier(ClassifierMixin, BaseEstimator):
    """Classify Boolean features by a vote among learned AND-clauses.

    Matrices may be sparse or dense; a value above zero is present. By default this is the textbook machine.
    The class with the largest unclipped vote wins.

    Parameters
    ----------
    n_clauses : int, default=500
        Clauses per class; half vote for it, half against. Time and memory grow in proportion.
    vote_limit : int, default=40
        T. A row stops teaching a class once that class's vote is this far on the right side.
    specificity : float, default=5.0
        s, at least 1. Larger values give longer clauses that fire less often.
    n_epochs : int, default=20
        Passes over the rows in `fit`.
    weighted : bool, default=False
        Learn an integer weight for each clause. This calls for a larger `vote_limit`.
    drop : float, default=0.0
        The probability that a clause is dropped for an epoch (`clause_drop_p` in pyTsetlinMachine).
    max_literals : int or None, default=None
        A soft budget: a longer clause is loosened where it would have been reinforced.
    present_start : int, default=127
        Where the counters of "feature is present" literals start; 128 would include them.
    engine : {"native", "pytsetlinmachine"}, default="native"
        The second trains with the pyTsetlinMachine library, which takes no seed and one thread.
    n_jobs : int or None, default=1
        Threads; -1 is one for each core, and -2 all but one.
    random_state : int or None, default=None
        The same integer gives the same clauses, whatever the number of threads.
    verbose : bool or None, default=None
        Report each epoch on standard error. None shows a progress bar in long fits only.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    include_ : ndarray of bool, shape (n_classes, n_clauses, 2 * n_features)
        Each clause's literals: the features, then their negations. Even clauses vote for the class.
    weights_ : ndarray of int, shape (n_classes, n_clauses)
    clauses_ : Clauses
        The clauses that are not empty, packed for prediction.

    Examples
    --------
    >>> X, y = [[1, 0], [0, 1]] * 50, ["good", "bad"] * 50
    >>> TsetlinClassifier(random_state=0).fit(X, y).predict([[1, 0]]).tolist()
    ['good']
    """

    classes_: NDArray

    def __init__(
        self,
        n_clauses: int = 500,
        vote_limit: int = 40,
        specificity: float = 5.0,
        n_epochs: int = 20,
        *,
        weighted: bool = False,
        drop: float = 0.0,
        max_literals: int | None = None,
        present_start: int = 127,
        engine: str = "native",
        n_jobs: int | None = 1,
        random_state: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.n_clauses = n_clauses
        self.vote_limit = vote_limit
        self.specificity = specificity
        self.n_epochs = n_epochs
        self.weighted = weighted
        self.drop = drop
        self.max_literals = max_literals
        self.present_start = present_start
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from scratch for `n_epochs`."""
        present, codes = self._prepare(X, y, fresh=True)
        for _ in reported(range(self.n_epochs), self.n_epochs, "epoch", self.verbose):
            self._run_epoch(present, codes)
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn for one more epoch. If the first rows lack a class, name all `classes` in that call."""
        fresh = not hasattr(self, "_engine")
        self._run_epoch(*self._prepare(X, y, fresh, classes))
        return self

    def class_sums(self, X: ArrayLike) -> NDArray[np.float64]:
        """Return each class's unclipped vote, (n_rows, n_classes)."""
        check_is_fitted(self, "_engine")
        return self.clauses_.class_sums(_present(validate_data(self, X, accept_sparse="csr", reset=False)))

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """Return the class sums or, for two classes, the second minus the first."""
        sums = self.class_sums(X)
        return sums[:, 1] - sums[:, 0] if len(self.classes_) == 2 else sums

    def predict(self, X: ArrayLike) -> NDArray:
        """Return the class with most votes; ties go to the first."""
        winners = self.class_sums(X).argmax(axis=1)
        return self.classes_[winners]

    @property
    def clauses_(self) -> Clauses:
        if not self._read:
            self._read.append(Clauses.of_engine(self._engine))
        return self._read[0]

    @property
    def include_(self) -> NDArray[np.bool_]:
        bits = np.stack([included for included, _ in self._engine.banks()])
        return unpack(bits, self.n_features_in_).reshape(*bits.shape[:2], -1)

    @property
    def weights_(self) -> NDArray[np.int32]:
        return np.stack([weights for _, weights in self._engine.banks()])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.poor_score = True  # on continuous data, of which only the signs are read
        tags.non_deterministic = self.engine != "native"
        return tags

    def checked_settings(self) -> Settings:
        """Return the settings that the engine reads, or say which is wrong."""
        check_number("n_clauses", self.n_clauses, 2, whole=True)
        check_number("vote_limit (T)", self.vote_limit, 1, 10**9, whole=True)
        check_number("specificity (s)", self.specificity, 1, 10**6)
        check_number("n_epochs", self.n_epochs, 1, whole=True)
        check_choice("weighted", self.weighted, True, False)
        check_number("drop", self.drop, 0, 0.99)
        if self.max_literals is not None:
            check_number("max_literals", self.max_literals, 1, 10**9, whole=True)
        check_number("present_start", self.present_start, 0, 127, whole=True)
        check_choice("engine", self.engine, *ENGINES)
        count_threads(self.n_jobs)
        return Settings(*(getattr(self, name) for name in Settings._fields))

    def _prepare(
        self, X: Any, y: Any, fresh: bool, classes: Any = None
    ) -> tuple[csr_array, NDArray[np.intp]]:
        settings = self.checked_settings()
        if fresh:  # the checks below record the new shape, which the old clauses must not meet
            self.__dict__.pop("_engine", None)
        X, y = validate_data(self, X, y, accept_sparse="csr", reset=fresh)
        check_classification_targets(y)
        known = np.unique(y if classes is None else classes) if fresh else self.classes_
        check_classes(known)
        if unknown := set(y.tolist()).union([] if classes is None else classes) - set(known.tolist()):
            raise ValueError(f"Labels {sorted(unknown)} were not among the classes of the first partial_fit.")
        if fresh:
            shape = len(known), int(self.n_clauses), X.shape[1]
            check_memory(2 * shape[0] * shape[1] * max(shape[2], 64), *shape)
            seed = check_random_state(self.random_state).randint(2**31 - 1)
            self.classes_, self._engine = known, ENGINES[self.engine](len(known), X.shape[1], settings, seed)
        return _present(X), np.searchsorted(known, y)

    def _run_epoch(self, X: csr_array, codes: NDArray[np.intp]) -> None:
        self._read: list[Clauses] = []  # filled in place, since predicting must not set attributes
        self._engine.run_epoch(X, codes, count_threads(self.n_jobs))


def _present(X: Any) -> csr_array:
    """Store each value above zero once, and nothing else."""
    if isinstance(X, np.ndarray):
        return csr_array(X > 0)
    X = csr_array(X, copy=True)
    X.check_format()  # the kernels trust the indices
    return X > 0
