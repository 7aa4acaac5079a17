"""A passing line that says how far a sweep is, and leaves nothing in a notebook."""

import os
import sys
import time
from typing import Any

# `clausewise run` sets this variable for its kernels, and takes displays marked with it to the terminal.
MARK = "CLAUSEWISE_PROGRESS"


def duration(seconds: float) -> str:
    """Return a time in the unit that a person would choose."""
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class TerminalLine:
    """Rewrite one line of a terminal. A log file gets a new line every ten seconds at most."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def show(self, text: str) -> None:
        """Show `text`; an empty one clears the line."""
        if sys.stderr.isatty():
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
        elif text and time.monotonic() - self._last >= 10:
            print(text, file=sys.stderr, flush=True)
            self._last = time.monotonic()


class _NotebookLine:
    """Update one display, if anyone is watching: a headless run's output must not depend on the store."""

    def __init__(self, shell: Any) -> None:
        # Only a front end with a person behind it offers to answer input().
        self._watched = MARK in os.environ or shell.get_parent().get("content", {}).get("allow_stdin", False)
        self._handle: Any = None

    def show(self, text: str) -> None:
        from IPython.display import display

        data = {"text/plain": text} if text else {}
        if self._handle:
            self._handle.update(data, raw=True, metadata={MARK: True})
        elif self._watched:
            self._handle = display(data, raw=True, metadata={MARK: True}, display_id=True)


class Progress:
    """Count trials, and estimate the time left from those that had to be run."""

    def __init__(self, stored: int, pending: int) -> None:
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        self._line = _NotebookLine(shell) if hasattr(shell, "kernel") else TerminalLine()
        self._stored, self._pending, self._done = stored, pending, 0
        self._start = time.monotonic()

    def __enter__(self) -> "Progress":
        self._line.show(str(self))
        return self

    def __exit__(self, *_: object) -> None:
        self._line.show("")

    def __str__(self) -> str:
        text = f"{self._stored + self._done} of {self._stored + self._pending} trials done"
        if not 0 < self._done < self._pending:
            return text
        left = (time.monotonic() - self._start) / self._done * (self._pending - self._done)
        return f"{text}, about {duration(left)} left"

    def advance(self) -> None:
        """Count one more finished trial."""
        self._done += 1
        self._line.show(str(self))
