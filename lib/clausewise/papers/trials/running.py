"""Trials: fits that are stored under their settings, so that a sweep can resume, grow and run anywhere."""

import pickle
import warnings
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from joblib import cpu_count, effective_n_jobs

from clausewise._utils.progress import progress
from clausewise.papers.trials import store, workers
from clausewise.papers.trials.hashing import Hasher
from clausewise.papers.trials.store import Outcome

__all__ = ["Outcome", "Trial", "run_trials"]


@dataclass(eq=False)
class Trial:
    """One call, `function(**settings)`, that returns an `Outcome`.

    Attributes
    ----------
    function : callable
        A pure function of its settings.
    settings : dict
        All that the result depends on, data and seed included.
    version : int
        Raise it when another library changes its results. Edits to your code and to ours are detected.
    tags : dict
        Labels for tables. They do not affect the trial.
    """

    function: Callable[..., Outcome]
    settings: dict[str, Any] = field(repr=False)
    version: int = 1
    tags: dict[str, Any] = field(default_factory=dict)


def run_trials(
    trials: Iterable[Trial], *, n_jobs: int | None = None, scheduler: str | None = None
) -> list[Outcome]:
    """Return the outcome of each trial, in order, running only those that are not yet stored.

    A trial that raises gives an outcome whose `error` says why, and does not stop the others.

    Parameters
    ----------
    trials : iterable of Trial
    n_jobs : int or None
        How many trials run at once on this machine. None means one for each core, which is also the most.
    scheduler : str or None
        The address of a Dask scheduler, whose workers then run the trials.
    """
    if n_jobs == 0:
        raise ValueError(
            "n_jobs is 0. Give the number of trials to run at once, or None for one on each core"
        )
    trials, hasher = list(trials), Hasher()
    keys = [_key(trial, hasher) for trial in trials]
    first: dict[str | int, int] = {}  # equal trials run once, under the number of the first
    numbers = [first.setdefault(key or number, number) for number, key in enumerate(keys)]
    outcomes = {n: found for n in first.values() if (key := keys[n]) and (found := store.fetch(key))}
    calls = {
        n: workers.Call(trials[n].function, trials[n].settings) for n in first.values() if n not in outcomes
    }
    if calls:
        cores = min(effective_n_jobs(n_jobs or -1), cpu_count())
        results = workers.on_cluster(calls, scheduler) if scheduler else workers.on_cores(calls, cores)
        bar = progress(description="trials", initial=len(outcomes), total=len(first), smoothing=0)
        with bar, closing(results):
            for number, result in results:
                outcomes[number] = _store(keys[number], result)
                bar.update()
    return [outcomes[number] for number in numbers]


def _key(trial: Trial, hasher: Hasher) -> str | None:
    """Return the name under which a trial is stored, or None if its content cannot be read."""
    try:
        return hasher.digest((trial.function, trial.version, trial.settings)).hex()
    except (TypeError, ValueError, RuntimeError, pickle.PicklingError):
        return None


def _store(key: str | None, result: workers.Result) -> Outcome:
    if isinstance(result, Outcome):
        return result
    if key:
        try:
            store.keep(key, result)
        except OSError as error:
            warnings.warn(f"A trial could not be stored ({error.strerror}); it will run again", stacklevel=3)
    return store.unpack(result)  # so that a fresh outcome has exactly the types of a stored one
