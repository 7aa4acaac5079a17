"""What both kinds of machine need while they learn: threads, memory and a progress display."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from joblib import effective_n_jobs

from clausewise._utils.checks import check_number
from clausewise._utils.progress import progress

MAX_BYTES = 16 * 10**9  # the paper's largest machine has 0.94 GB of counters
_QUIET_SECONDS = 3

Step = TypeVar("Step")


def count_threads(n_jobs: int | None) -> int:
    """Read `n_jobs` as scikit-learn does: None is 1, -1 is all cores, and -2 is all but one."""
    if n_jobs is None:
        return 1
    check_number("n_jobs", n_jobs, -1024, 1024, whole=True)
    if n_jobs == 0:
        raise ValueError("n_jobs cannot be 0. Use 1 for one thread, or -1 for all cores.")
    return effective_n_jobs(n_jobs)


def check_memory(needed: int, n_classes: int, n_clauses: int, n_features: int) -> None:
    """Refuse a machine of `needed` bytes that is past the limit or would not fit, before allocating it."""
    from psutil import virtual_memory

    if needed > (limit := min(MAX_BYTES, virtual_memory().total * 0.7)):
        raise ValueError(
            f"{n_classes:,} classes with {n_clauses:,} clauses each over {n_features:,} features need "
            f"{needed / 1e9:,.1f} GB of memory; the limit here is {limit / 1e9:.1f} GB. "
            "Use fewer clauses or features."
        )


def reported(steps: Iterable[Step], total: int, unit: str, verbose: bool | None) -> Iterator[Step]:
    """Yield the steps. If `verbose`, print a line after each; if None, show a bar in long fits."""
    if verbose is None:
        yield from progress(steps, "fitting", total=total, delay=_QUIET_SECONDS)
        return
    started = time.monotonic()
    for number, step in enumerate(steps, 1):
        yield step
        if verbose:
            left = (time.monotonic() - started) / number * (total - number)
            print(f"{unit} {number} of {total}, about {left:.0f} s left", file=sys.stderr, flush=True)
