"""The two machines that `RuleClassifier` can train, and the defaults that suit each to the data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.utils import check_random_state

from clausewise._utils.checks import check_number
from clausewise.rules.targets import Targets
from clausewise.tsetlin.clauses import Clauses
from clausewise.tsetlin.estimator import TsetlinClassifier
from clausewise.tsetlin.fuzzy import Lessons, train_fuzzy
from clausewise.tsetlin.fuzzy_clauses import MAX_FUZZINESS, TEAM, FuzzyClauses
from clausewise.tsetlin.fuzzy_kernel import Rules
from clausewise.tsetlin.resources import count_threads, reported

Parameters = Mapping[str, Any]
Observer = Callable[[Clauses | FuzzyClauses], None]

# Settings that only the plain machine has, with the values that leave them unused.
_PLAIN_ONLY = {
    "specificity": 1,
    "weighted": True,
    "max_literals": None,
    "present_start": 0,
    "engine": "native",
}


def choose_machine(parameters: Parameters, targets: Targets, length: float) -> "PlainMachine | FuzzyMachine":
    """Return the machine that a `RuleClassifier`'s parameters ask for, or say which of them is wrong.

    `length` is the median number of tokens in a training text.
    """
    fuzzy = parameters["fuzzy"]
    plain = PlainMachine.suited(parameters, targets)  # this checks the settings of both
    asked = [name for name, unused in _PLAIN_ONLY.items() if parameters[name] != unused]
    if fuzzy is None:
        asked += ["vote_limit"] if parameters["vote_limit"] is not None else []
        fuzzy = not asked
    elif not isinstance(fuzzy, bool | np.bool_):
        check_number("fuzzy, unless True, False or None,", fuzzy, 1, MAX_FUZZINESS, whole=True)
    if fuzzy and asked:
        raise ValueError(f"{asked[0]} applies to plain clauses only. Leave it out, or set fuzzy=False.")
    if not fuzzy and targets.multilabel:
        cause = asked[0] if parameters["fuzzy"] is None else "fuzzy=False"
        raise ValueError(f"Several labels for a text need fuzzy clauses. Leave out {cause}.")
    if fuzzy:
        return FuzzyMachine.suited(parameters, targets, length)
    return replace(plain, chosen_by=asked[0] if parameters["fuzzy"] is None else None)


def _given(parameters: Parameters, **defaults: Any) -> dict[str, Any]:
    return {name: value if parameters[name] is None else parameters[name] for name, value in defaults.items()}


@dataclass(frozen=True)
class PlainMachine:
    """A `TsetlinClassifier` whose clauses from several epochs vote together."""

    settings: dict[str, Any]
    voting_epochs: int
    chosen_by: str | None = None  # the setting that ruled out the fuzzy machine
    feature_defaults = (("max_features", 10_000), ("stems", False))

    @classmethod
    def suited(cls, parameters: Parameters, targets: Targets) -> "PlainMachine":
        """Fill in the settings that were left at None. The study `search` chose the values."""
        n_classes = len(targets.classes)
        two = n_classes == 2
        settings = {name: parameters[name] for name in TsetlinClassifier().get_params()}
        settings |= _given(parameters, n_clauses=1000 if two else max(100, 2 * (1200 // n_classes)))
        check_number("n_clauses", settings["n_clauses"], 2, whole=True)
        limit = settings["n_clauses"] * (10 if two else 2)
        settings |= _given(
            parameters, vote_limit=limit, n_epochs=20 if two else 60, drop=0.75 if two else 0.5
        )
        TsetlinClassifier(**settings).checked_settings()
        voting_epochs = _given(parameters, voting_epochs=6)["voting_epochs"]
        check_number("voting_epochs", voting_epochs, 1, whole=True)
        return cls(settings, voting_epochs)

    def describe(self) -> dict[str, Any]:
        """Return the settings in force."""
        return self.settings | {
            "fuzzy": False,
            "voting_epochs": self.voting_epochs,
            "chosen_by": self.chosen_by,
        }

    def twin(self) -> tuple["PlainMachine", float]:
        """Return the machine that calibration trains, and the ratio of this one's votes to its votes."""
        return self, 1.0

    def learn(self, X: csr_array, targets: Targets, observe: Observer | None = None) -> Clauses:
        """Train, and show `observe` the clauses after each epoch."""
        machine, n_epochs, voters = TsetlinClassifier(**self.settings), self.settings["n_epochs"], []
        voting = range(n_epochs, 0, -3)[: self.voting_epochs]  # adjacent epochs are too alike to help
        rng = np.random.default_rng(machine.random_state if isinstance(machine.random_state, int) else None)
        for epoch in reported(range(1, n_epochs + 1), n_epochs, "epoch", machine.verbose):
            machine.partial_fit(*_draw_epoch(X, targets, rng), classes=np.arange(len(targets.classes)))
            if epoch in voting:
                voters.append(machine.clauses_)
            if observe:
                observe(machine.clauses_)
        del machine  # its counters are most of the memory
        return Clauses.merge(voters)


def _draw_epoch(X: csr_array, targets: Targets, rng: np.random.Generator) -> tuple[csr_array, np.ndarray]:
    """Repeat each row in proportion to its weight, and draw its class from its probabilities."""
    matrix = targets.matrix
    if matrix.nnz == len(targets) and np.ptp(targets.weights) == 0:
        return X, matrix.indices
    repeats = (targets.weights / targets.weights.mean() + rng.random(len(targets))).astype(np.intp)
    rows, totals = np.repeat(np.arange(len(targets)), repeats), np.r_[0, np.cumsum(matrix.data)]
    first, last = matrix.indptr[rows], matrix.indptr[rows + 1]
    drawn = np.searchsorted(totals, rng.uniform(totals[first], totals[last]), "right") - 1
    return X[rows], matrix.indices[np.minimum(drawn, last - 1)]


class Recipe(NamedTuple):
    """The settings of a fuzzy machine. `RuleClassifier` describes the first five, and `Rules` the others."""

    n_clauses: int
    vote_limit: int  # a team's limit is this times its fuzziness
    n_epochs: int
    voting_epochs: int
    drop: float
    fuzziness: tuple[int, ...]  # the teams of a class take these in turn
    step: int
    release: int
    forget: int
    block: int
    sampling: float


WIDE = Recipe(192, 1500, 12, 3, 0.25, (2, 4, 1), step=4, release=10, forget=2, block=8, sampling=1.0)
NARROW = Recipe(96, 128, 15, 2, 0.1, (1, 2, 1), step=2, release=12, forget=1, block=10, sampling=0.12)
# A clause that a text has too few features to silence is never made to forget. It comes to forbid every
# feature, and then only counts words. So short texts get a small L, and a step no larger than `forget`.
SHORT = Recipe(96, 100, 7, 3, 0.1, (1, 2, 1), step=1, release=12, forget=1, block=8, sampling=1.0)
SHORT_TEXT = 6  # tokens


def _suited_recipe(targets: Targets, length: float, n_epochs: int | None) -> Recipe:
    """A wide margin resists noisy labels, but even the rarest class must give enough feedback to reach it."""
    n_classes = len(targets.classes)
    rarest = (targets.weights @ targets.matrix).min() / targets.weights.mean()
    few = n_classes <= 8
    if length <= SHORT_TEXT:
        return SHORT if few else NARROW._replace(voting_epochs=5)
    if targets.multilabel or not (n_classes == 2 or (few and rarest >= 500)):
        return NARROW._replace(n_clauses=2 * NARROW.n_clauses) if few else NARROW
    limit = min(WIDE.vote_limit, max(int(rarest * (n_epochs or WIDE.n_epochs) / 20), 32))
    return WIDE._replace(vote_limit=limit, sampling=WIDE.sampling if n_classes == 2 else 0.3)


@dataclass(frozen=True)
class FuzzyMachine:
    """Teams of fuzzy clauses. docs/rules.md gives the rules."""

    recipe: Recipe
    seed: int
    n_threads: int = 1
    verbose: bool | None = False
    feature_defaults = (("max_features", 50_000), ("stems", True))

    @classmethod
    def suited(cls, parameters: Parameters, targets: Targets, length: float) -> "FuzzyMachine":
        """Fill in the settings that were left at None."""
        recipe = _suited_recipe(targets, length, parameters["n_epochs"])
        given = {name: parameters[name] for name in Recipe._fields if parameters.get(name) is not None}
        if not isinstance(parameters["fuzzy"], bool | np.bool_ | None):
            given["fuzziness"] = (int(parameters["fuzzy"]),)
        seed = check_random_state(parameters["random_state"]).randint(2**31 - 1)
        return cls(recipe._replace(**given), seed, count_threads(parameters["n_jobs"]), parameters["verbose"])

    @property
    def _teams(self) -> list[Rules]:
        recipe = self.recipe
        steps = recipe.step, recipe.release, recipe.forget, recipe.block
        return [
            Rules(most, most * int(recipe.vote_limit), *steps, float(recipe.drop), recipe.sampling)
            for most in np.resize(recipe.fuzziness, -(-recipe.n_clauses // TEAM)).tolist()
        ]

    def describe(self) -> dict[str, Any]:
        """Return the settings in force."""
        fuzziness = [rules.fuzziness for rules in self._teams]
        return self.recipe._asdict() | {
            "fuzzy": True,
            "n_clauses": len(fuzziness) * TEAM,
            "fuzziness": fuzziness,
        }

    def twin(self) -> tuple["FuzzyMachine", float]:
        """Return the machine that calibration trains, and the ratio of this one's votes to its votes."""
        twin = replace(self, recipe=self.recipe._replace(n_clauses=-(-self.recipe.n_clauses // 2)))
        ours, theirs = (sum(rules.vote_limit for rules in machine._teams) for machine in (self, twin))
        return twin, ours / theirs

    def learn(self, X: csr_array, targets: Targets, observe: Observer | None = None) -> FuzzyClauses:
        """Train, and then show `observe` the clauses as they stood after each epoch."""
        lessons, n_epochs = _lessons(X, targets), self.recipe.n_epochs
        voting = np.arange(n_epochs, 0, -3)[: self.recipe.voting_epochs][::-1]
        epochs = np.arange(1, n_epochs + 1) if observe else voting
        clauses = train_fuzzy(
            lessons,
            self._teams,
            epochs.tolist(),
            seed=self.seed,
            n_threads=self.n_threads,
            verbose=self.verbose,
        )
        if not observe:
            return clauses
        epoch_of_team = np.resize(epochs, len(clauses) // TEAM)
        for epoch in epochs:
            observe(clauses.keep(epoch_of_team == epoch))
        return clauses.keep(np.isin(epoch_of_team, voting))


def _lessons(X: csr_array, targets: Targets) -> Lessons:
    """Add an empty text, so that the answer for texts with no known word is learned too.

    It stands for the training texts that share no feature with another, and has their mean target.
    """
    repeats = targets.weights / targets.weights.mean()
    lone = repeats * ~(X @ (X.sum(axis=0) > 1))
    if not lone.any():
        return Lessons(X, targets.matrix, repeats)
    empty, mean = csr_array((1, X.shape[1]), dtype=bool), csr_array([lone @ targets.matrix / lone.sum()])
    return Lessons(
        vstack([X, empty], "csr"), vstack([targets.matrix, mean], "csr"), np.r_[repeats, lone.sum()]
    )
