"""Compiling with numba, also where its cache cannot be written."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core import event

from clausewise._utils.progress import progress

_NOTICE = "Compiling for this computer. It takes some seconds, and only on first use"


class _Announcer(event.Listener):
    """Says that our code is being compiled. numba sends no event when it finds the code in its cache."""

    def __init__(self) -> None:
        self.said = False
        self.bars: dict[Any, Any] = {}

    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        if self.said or not (function.__module__ or "").startswith("clausewise."):
            return
        self.said = True
        if "ipykernel" in sys.modules:  # a printed line would stay in the notebook
            self.bars[function] = progress(None, _NOTICE, bar_format="{desc}")
        else:
            print(f"{_NOTICE}.", file=sys.stderr, flush=True)

    def on_end(self, ended: Any) -> None:
        if (bar := self.bars.pop(ended.data["dispatcher"].py_func, None)) is not None:
            bar.close()


event.register("numba:compile", _Announcer())


def cached_njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return `njit(cache=True, **options)`, which on a read-only machine compiles in every process."""

    def decorate(function: Callable[..., Any]) -> Any:
        compiled = njit(**options)(function)
        with suppress(RuntimeError, AttributeError):  # no writable folder; NUMBA_DISABLE_JIT
            compiled.enable_caching()
        return compiled

    return decorate
