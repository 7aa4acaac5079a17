"""Compiling with numba, also where its cache cannot be written."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit


def cached_njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return `njit(cache=True, **options)`, which on a read-only machine compiles in every process."""

    def decorate(function: Callable[..., Any]) -> Any:
        compiled = njit(**options)(function)
        with suppress(RuntimeError, AttributeError):  # no writable folder; NUMBA_DISABLE_JIT
            compiled.enable_caching()
        return compiled

    return decorate
