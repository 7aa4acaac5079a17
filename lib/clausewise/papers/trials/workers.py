"""Run calls on the local cores or on a Dask cluster, and yield each result as it comes."""

import io
import pickle
import threading
import warnings
from collections.abc import Callable, Generator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import redirect_stderr, redirect_stdout
from itertools import islice
from typing import Any

import cloudpickle
from joblib import Parallel, delayed

from clausewise._utils.extras import Unavailable, require
from clausewise.papers.trials.source import source_digest
from clausewise.papers.trials.store import Outcome, pack

Result = bytes | Outcome  # a packed outcome, or one that holds an error
Results = Generator[tuple[int, Result], None, None]

_DIED = "The process that ran this trial died, perhaps for lack of memory"
_OTHER_SOURCE = (
    "A worker has another version of clausewise than this notebook. Restart the kernel if you changed the "
    "library, and install the same version on every machine of a cluster"
)
_ONE_AT_A_TIME = threading.Lock()


class Call:
    """A function, its arguments, and the digest of its source in the process that will store the result."""

    def __init__(self, function: Callable[..., Outcome], settings: dict[str, Any]) -> None:
        self._function, self._settings = function, settings
        self._module = getattr(function, "__module__", None)
        self._digest = source_digest(self._module)

    def run(self) -> Result:
        """Return the packed outcome, or one that holds the error."""
        if source_digest(self._module) != self._digest:
            return Outcome(error=_OTHER_SOURCE)
        try:
            outcome = self._function(**self._settings)
            if not isinstance(outcome, Outcome):
                raise TypeError(f"A trial must return an Outcome, not a {type(outcome).__name__}")
            return outcome if outcome.error else pack(outcome)
        except Unavailable as error:
            return Outcome(error=str(error), unavailable=True)
        except (Exception, SystemExit) as error:
            return Outcome(error=f"{type(error).__name__}: {error}")


def on_cores(calls: dict[int, Call], n_jobs: int) -> Results:
    """Run calls in up to `n_jobs` processes, among which joblib shares out the BLAS and OpenMP threads."""
    waiting = dict(calls)
    try:
        for number, result in _in_processes(calls, min(n_jobs, len(calls))):
            del waiting[number]
            yield number, result
    except BrokenExecutor:  # one death stops the whole pool, so find its cause by running the rest singly
        for number, call in waiting.items():
            try:
                yield from _in_processes({number: call}, 2)
            except BrokenExecutor:
                yield number, Outcome(error=_DIED)


def on_cluster(calls: dict[int, Call], scheduler: str) -> Results:
    """Run calls on a Dask cluster, which gives the calls of a lost worker to another."""
    require("cluster", "Running trials on a scheduler")
    from distributed import Client

    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(
            f"No Dask scheduler answers at {scheduler!r}. Give the address that `dask scheduler` printed, "
            "or set scheduler to null to use this machine"
        ) from error
    with client:
        try:
            yield from _submit(client, calls)
        except (CancelledError, OSError) as error:
            raise ConnectionError("The Dask scheduler was lost. Finished trials are stored") from error


def _submit(client: Any, calls: dict[int, Call]) -> Results:
    """Send each task with its own data, as scattered data would be lost with its worker.

    Sending only enough tasks to keep the workers busy bounds the scheduler's memory.
    """
    from distributed import KilledWorker, as_completed

    waiting, finished = iter(calls.items()), as_completed(loop=client.loop)
    sent: dict[Any, int] = {}
    while True:
        room = 2 * len(client.nthreads()) + 2 - len(sent)
        for number, call in islice(waiting, max(room, 0)):
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                future = client.submit(_on_worker, cloudpickle.dumps(call), pure=False)
            sent[future] = number
            finished.add(future)
        if not sent:
            return
        future = next(finished)
        try:
            result = future.result()
        except KilledWorker:
            result = Outcome(error=_DIED)
        yield sent.pop(future), result


def _on_worker(pickled: bytes) -> Result:
    try:
        call = pickle.loads(pickled)
    except (ImportError, AttributeError) as error:
        return Outcome(error=f"A worker cannot load this trial: {error}. Install the same code on each")
    with _ONE_AT_A_TIME:  # torch seeds the whole process, so trials in parallel threads would not repeat
        return call.run()


def _in_processes(calls: dict[int, Call], n_jobs: int) -> Results:
    # max_nbytes=None: joblib would otherwise hand large arrays over as read-only maps.
    pool = Parallel(n_jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    return pool(delayed(_quietly)(number, call) for number, call in calls.items())


def _quietly(number: int, call: Call) -> tuple[int, Result]:
    """Drop what a trial prints: a stored trial prints nothing, and a report must read the same either way."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        return number, call.run()
