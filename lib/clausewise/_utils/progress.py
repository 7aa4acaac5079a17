"""Progress bars for the terminal and JupyterLab. They leave no output in an executed notebook."""

import os
import shutil
import sys
import time
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

# `clausewise run` sets this variable for its kernels, and sends displays marked with it to the terminal.
MARK = "CLAUSEWISE_PROGRESS"
_LOG_SECONDS = 10


def progress(items: Iterable[Any] | None = None, description: str = "", **options: Any) -> tqdm:
    """Return a tqdm bar that disappears when it ends. `options` are tqdm's, such as `total` and `delay`.

    It shows in a terminal, in JupyterLab and under the `clausewise` command. It is silent under nbval and
    plain papermill, where tqdm's own bars would be stored as output.

    >>> sum(progress(range(4), "adding"))
    6
    """
    shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    line = _NotebookLine(shell) if hasattr(shell, "kernel") else TerminalLine()
    layout = {"bar_format": "{l_bar}{bar:20}| {n_fmt}/{total_fmt}, {remaining} left", "ascii": False}
    return tqdm(items, description, file=line, leave=False, position=0, miniters=1, **layout | options)


class TerminalLine:
    """A file for tqdm that rewrites one line of a terminal. A log gets a line every ten seconds at most."""

    def __init__(self) -> None:
        self._logged = time.monotonic()

    def write(self, text: str) -> None:
        """Show `text`. A blank one clears the line."""
        text = text.strip()
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{text[:width]:<{width}}\r", end="", file=sys.stderr, flush=True)
        elif text and time.monotonic() - self._logged >= _LOG_SECONDS:
            print(text, file=sys.stderr, flush=True)
            self._logged = time.monotonic()


class _NotebookLine:
    """A file for tqdm that updates one display, if anyone is watching."""

    def __init__(self, shell: Any) -> None:
        # Only an interactive front end offers to answer input().
        self._watched = MARK in os.environ or shell.get_parent().get("content", {}).get("allow_stdin", False)
        self._handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        data = {"text/plain": text.strip()} if text.strip() else {}
        if self._handle:
            self._handle.update(data, raw=True, metadata={MARK: True})
        elif self._watched and data:
            self._handle = display(data, raw=True, metadata={MARK: True}, display_id=True)
