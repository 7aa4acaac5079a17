"""Run one notebook with papermill, and keep this machine's paths out of the result."""

import copy
import logging
from pathlib import Path
from typing import Any

import papermill
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from papermill.engines import Engine, NotebookExecutionManager, papermill_engines
from papermill.translators import PythonTranslator

from clausewise.pages import DESTINATION, SKIPPED
from clausewise.runner.kernel import run_cells
from clausewise.runner.plans import Step

# These carry a message that was written for the user, so their type adds nothing.
_PLAIN_ERRORS = {"ValueError", "FileNotFoundError", "PermissionError", "ConnectionError"}
_INJECTED = "injected-parameters"


class NotebookError(RuntimeError):
    """A notebook failed. `notebook` holds its cells as far as they ran, with the traceback."""

    def __init__(self, message: str, notebook: NotebookNode) -> None:
        super().__init__(message)
        self.notebook = notebook


class _Engine(Engine):
    @classmethod
    def execute_managed_notebook(
        cls, nb_man: NotebookExecutionManager, kernel_name: str, **options: Any
    ) -> None:
        options["started"].append(nb_man.nb)
        run_cells(nb_man, options["name"], options["variables"])
        _end_if_skipped(nb_man.nb)


papermill_engines.register("clausewise", _Engine)


def execute(step: Step, output_dir: Path, destination: Path) -> NotebookNode:
    """Run a notebook from the working folder, and return it free of this machine's paths.

    `destination` is where `output_dir` will be copied, if the notebook writes a page of its own. The metadata
    of a notebook that ended early holds the reason under `SKIPPED`.
    """
    # The plan has checked the parameters. papermill would call those typed `X | None` unknown.
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    started: list[NotebookNode] = []  # papermill runs a copy, and returns it only on success
    try:
        notebook = papermill.execute_notebook(
            _without_earlier_run(step.notebook),
            None,
            step.values | {"output_dir": str(output_dir)},
            engine_name="clausewise",
            kernel_name="python3",
            language="python",
            progress_bar=False,
            name=step.name,
            started=started,
            variables={DESTINATION: str(destination)},
        )
    except papermill.PapermillExecutionError as error:
        cause = error.evalue if error.ename in _PLAIN_ERRORS else f"{error.ename}: {error.evalue}"
        raise NotebookError(f"{step.name} failed: {cause}", _without_timings(started[0])) from None
    except DeadKernelError:
        cause = "its kernel died, perhaps for lack of memory"
        raise NotebookError(f"{step.name} failed: {cause}", _without_timings(started[0])) from None
    for cell in notebook.cells:
        if _INJECTED in cell.metadata.tags:
            cell.update(id=_INJECTED, source=PythonTranslator.codify(shown_values(step)))
    hidden = {value: _shown(value) for value in step.values.values() if isinstance(value, str)}
    return _replace_in_outputs(_without_timings(notebook), hidden | {str(output_dir): "."})


def shown_values(step: Step) -> dict[str, Any]:
    """Return the values as a report may show them: no absolute path, and no address of a scheduler."""
    return {name: _shown(value) for name, value in step.values.items() if name != "scheduler"}


def _without_earlier_run(notebook: NotebookNode) -> NotebookNode:
    """Copy a notebook, which may itself be a copy of a report's, without its outputs or metadata."""
    notebook = copy.deepcopy(notebook)
    for key in (SKIPPED, "clausewise", "papermill"):
        notebook.metadata.pop(key, None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        cell.get("outputs", []).clear()
    return notebook


def _without_timings(notebook: NotebookNode) -> NotebookNode:
    """Remove papermill's metadata, which holds the parameters' full paths and differs on every run."""
    for node in (notebook, *notebook.cells):
        node.metadata.pop("papermill", None)
        if node.metadata.get("tags") == []:
            del node.metadata["tags"]
    return notebook


def _end_if_skipped(notebook: NotebookNode) -> None:
    """Cut a notebook short where it called `skip` or lacked an extra, and note the reason."""
    last = next((n for n, cell in enumerate(notebook.cells) if cell.metadata.papermill["exception"]), None)
    if last is None:
        return
    cell, reason = notebook.cells[last], None
    for output in cell.outputs:
        if output.get("ename") == "Unavailable":
            reason = output.evalue
        elif SKIPPED in output.get("metadata", ()):
            reason = output.metadata[SKIPPED]
    if reason is None:
        return
    cell.outputs = [
        out for out in cell.outputs if out.output_type != "error" and SKIPPED not in out.get("metadata", ())
    ]
    cell.metadata.papermill["exception"] = False
    del notebook.cells[last + 1 :]
    if reason:
        notebook.metadata[SKIPPED] = reason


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
