"""A notebook's kernel: this interpreter, with progress on the terminal and a prompt Ctrl-C."""

import logging
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbformat import NotebookNode
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import NotebookExecutionManager

from clausewise._utils.progress import MARK, TerminalLine

_MAX_SOCKET_PATH = 95  # macOS allows 103 bytes and Linux 107, and Jupyter appends a number
# Python puts a file and a line of code round a warning, which mean nothing to someone who ran a command.
_WARNING = re.compile(r"^\S.*:\d+: UserWarning: (.*\n)(?:  \S.*\n\Z)?", re.MULTILINE)


def run_cells(execution: NotebookExecutionManager, name: str, variables: dict[str, str]) -> None:
    """Run the cells of papermill's notebook, up to the first that fails. `name` labels the progress line."""
    with tempfile.TemporaryDirectory() as folder:
        # With no folders to search, "python3" is this interpreter, whatever kernels the user has installed.
        specs = KernelSpecManager(kernel_dirs=[])
        manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)
        socket = f"{folder}/kernel"
        if os.name == "posix" and len(os.fsencode(socket)) <= _MAX_SOCKET_PATH:
            manager.transport, manager.ip = "ipc", socket  # private to this user, unlike Jupyter's TCP ports
        client = _Client(execution, manager, name)
        # MPLBACKEND would take the figures out of the notebook.
        env = (
            {key: value for key, value in os.environ.items() if key != "MPLBACKEND"} | {MARK: "1"} | variables
        )
        try:
            with _stopping_on_signals(manager):
                client.execute(cleanup_kc=True, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        finally:
            client.line.write("")


class _Client(PapermillNotebookClient):
    """Send progress bars and warnings to the terminal instead of the notebook."""

    def __init__(self, execution: NotebookExecutionManager, manager: AsyncKernelManager, name: str) -> None:
        super().__init__(
            execution,
            manager,
            log=logging.getLogger("papermill"),
            record_timing=False,
            coalesce_streams=True,
            startup_timeout=300,
            on_cell_execute=self._count_cell,
        )
        self.line = TerminalLine()
        self._name, self._position = name, ""

    def process_message(
        self, msg: dict[str, Any], cell: NotebookNode, cell_index: int
    ) -> NotebookNode | None:
        content = msg["content"]
        if MARK in content.get("metadata", ()):
            self.line.write(content["data"].get("text/plain", self._position))
        elif content.get("name") == "stderr":
            self.line.write("")
            print(_WARNING.sub(r"Warning: \1", content["text"]), end="", file=sys.stderr, flush=True)
        else:
            return super().process_message(msg, cell, cell_index)
        return None

    def _count_cell(self, cell_index: int, **_: Any) -> None:
        self._position = f"{self._name}: cell {cell_index + 1} of {len(self.nb.cells)}"
        self.line.write(self._position)


@contextmanager
def _stopping_on_signals(manager: AsyncKernelManager) -> Iterator[None]:
    """On Ctrl-C or SIGTERM, end the kernel and its workers, let the client tidy up, then interrupt.

    A KeyboardInterrupt inside the client's event loop would leave its tasks pending and print their errors.
    """
    stopped = False

    def stop(*_: Any) -> None:
        nonlocal stopped
        pid = getattr(manager.provisioner, "pid", None)
        if stopped or pid is None:
            raise KeyboardInterrupt
        stopped = True
        with suppress(psutil.NoSuchProcess):
            kernel = psutil.Process(pid)
            for process in [*kernel.children(recursive=True), kernel]:
                with suppress(psutil.NoSuchProcess):
                    process.terminate()

    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main_thread else ()
    earlier = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
        if stopped:
            raise KeyboardInterrupt from None
