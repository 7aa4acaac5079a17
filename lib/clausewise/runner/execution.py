"""Run one notebook in a kernel of its own."""

import asyncio
import copy
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from papermill.translators import PythonTranslator

from clausewise._utils.progress import MARK, TerminalLine
from clausewise.runner import SKIPPED
from clausewise.runner.plans import Step

# These carry a message that was written for the user, so their type adds nothing.
_PLAIN_ERRORS = {"ValueError", "FileNotFoundError", "ConnectionError"}


class NotebookError(RuntimeError):
    """A notebook failed. `notebook` holds its cells as far as they ran, with the traceback."""

    def __init__(self, message: str, notebook: NotebookNode) -> None:
        super().__init__(message)
        self.notebook = notebook


def execute(step: Step, output_dir: Path) -> NotebookNode:
    """Run a notebook from the working folder, and return it free of this machine's paths.

    The metadata of a notebook that ended early holds the reason under `SKIPPED`.
    """
    notebook = copy.deepcopy(step.notebook)
    for key in (SKIPPED, "clausewise", "papermill"):  # it may be a copy of an earlier run's notebook
        notebook.metadata.pop(key, None)
    notebook.cells = [cell for cell in notebook.cells if not _tagged(cell, "injected-parameters")]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
            cell.metadata.pop("execution", None)
    injected = nbformat.v4.new_code_cell(id="injected-parameters", metadata={"tags": ["injected-parameters"]})
    if notebook.nbformat_minor < 5:
        del injected["id"]
    place = next((n + 1 for n, cell in enumerate(notebook.cells) if _tagged(cell, "parameters")), 0)
    notebook.cells.insert(place, injected)
    injected.source = PythonTranslator.codify(step.values | {"output_dir": str(output_dir)})
    try:
        _run(notebook)
    except CellExecutionError as error:
        _end_early(notebook, error, step.name)
    except DeadKernelError:
        raise NotebookError(
            f"{step.name} failed: its kernel died, perhaps for lack of memory", notebook
        ) from None
    injected.source = PythonTranslator.codify(shown_values(step))
    hidden = {value: _shown(value) for value in step.values.values() if isinstance(value, str)}
    return _replace_in_outputs(notebook, hidden | {str(output_dir): "."})


def shown_values(step: Step) -> dict[str, Any]:
    """Return the values as a report may show them: no absolute path, and no address of a scheduler."""
    return {name: _shown(value) for name, value in step.values.items() if name != "scheduler"}


class _Client(NotebookClient):
    """Send progress and warnings to the terminal in place of the notebook, and stop at once on Ctrl-C."""

    def __init__(self, notebook: NotebookNode, manager: AsyncKernelManager) -> None:
        super().__init__(
            notebook,
            manager,
            record_timing=False,
            coalesce_streams=True,
            startup_timeout=300,
            on_cell_start=self._take_signals,
        )
        self.line = TerminalLine()
        self._stopping: asyncio.Future[None] | None = None

    @property
    def interrupted(self) -> bool:
        return self._stopping is not None

    def process_message(
        self, msg: dict[str, Any], cell: NotebookNode, cell_index: int
    ) -> NotebookNode | None:
        content = msg["content"]
        if MARK in content.get("metadata", ()):
            self.line.write(content["data"].get("text/plain", ""))
        elif content.get("name") == "stderr":
            print(content["text"], end="", file=sys.stderr, flush=True)
        else:
            return super().process_message(msg, cell, cell_index)
        return None

    def _take_signals(self, **_: Any) -> None:
        with suppress(RuntimeError):  # Windows, or not the main thread
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, self._stop)

    def _stop(self) -> None:
        # Finished trials are already stored. The signal reaches the kernel's worker processes too.
        if isinstance(self.km, AsyncKernelManager):
            self._stopping = asyncio.ensure_future(self.km.signal_kernel(signal.SIGTERM))


def _run(notebook: NotebookNode) -> None:
    with tempfile.TemporaryDirectory() as folder:
        # With no folders to search, "python3" is this interpreter, whatever kernels the user has installed.
        manager = AsyncKernelManager(
            kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[])
        )
        if os.name == "posix":
            manager.transport, manager.ip = "ipc", f"{folder}/kernel"
        client = _Client(notebook, manager)
        # MPLBACKEND would take the figures out of the notebook.
        env = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"} | {MARK: "1"}
        try:
            client.execute(cleanup_kc=True, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        finally:
            client.line.write("")
            if client.interrupted:
                raise KeyboardInterrupt


def _end_early(notebook: NotebookNode, error: CellExecutionError, name: str) -> None:
    """Cut a skipped notebook short and note the reason. Any other early end is a failure."""
    last = max(n for n, cell in enumerate(notebook.cells) if cell.get("execution_count"))
    outputs = notebook.cells[last].outputs
    reason = next((out.metadata[SKIPPED] for out in outputs if SKIPPED in out.get("metadata", ())), None)
    if reason is None and error.ename != "Unavailable":
        cause = error.evalue if error.ename in _PLAIN_ERRORS else f"{error.ename}: {error.evalue}"
        raise NotebookError(f"{name} failed: {cause}", notebook) from None
    outputs[:] = [
        out for out in outputs if out.output_type != "error" and SKIPPED not in out.get("metadata", ())
    ]
    del notebook.cells[last + 1 :]
    if reason != "":
        notebook.metadata[SKIPPED] = error.evalue if reason is None else reason


def _tagged(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", ())


def _shown(value: Any) -> Any:
    if isinstance(value, list):
        return [_shown(item) for item in value]
    if isinstance(value, dict):
        return {name: _shown(item) for name, item in value.items()}
    if not isinstance(value, str) or not (path := Path(value)).is_absolute() or not path.name:
        return value
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else path.name


def _replace_in_outputs(notebook: NotebookNode, replacements: dict[str, str]) -> NotebookNode:
    for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
        texts = output.get("data", output)
        for key in [key for key in texts if key.startswith("text")]:
            for old, new in replacements.items():
                texts[key] = texts[key].replace(old, new)
    return notebook
