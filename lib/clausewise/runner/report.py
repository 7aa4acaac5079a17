"""Run a study, or one notebook, into a folder of results."""

import os
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from tqdm import tqdm

from clausewise._utils.outputs import write_folder
from clausewise.pages import PAGE, SKIPPED
from clausewise.pages.study import findings, index_page, notebook_page
from clausewise.runner.execution import NotebookError, execute, shown_values
from clausewise.runner.plans import Step, plan_notebook
from clausewise.runner.results import COMMAND, check_before_run, executed, inventory, publish


def write_report(steps: list[Step], folder: Path) -> Path:
    """Run each notebook, and return the index page. A notebook's earlier results stay until it ends well.

    A notebook that writes an index page of its own gets a subfolder of its name.
    """
    inputs = _check_folder(steps, folder)
    for step in steps:
        if (folder / step.name / f"{step.name}.ipynb").exists():
            check_before_run(step.name, folder / step.name, inputs)
    for step in steps:
        print(f"{step.name}: running", flush=True)
        began = time.monotonic()
        notebook = _run(step, folder, inputs, in_study=True)
        _write_index(folder)
        took = tqdm.format_interval(time.monotonic() - began)
        reason = notebook.metadata.get(SKIPPED)
        print(f"{step.name}: done in {took}" if reason is None else f"{step.name}: skipped. {reason}")
        print("".join(f"  {text}\n" for text in findings(notebook)), end="", flush=True)
    return folder / PAGE


def run_notebook(name: str, values: Mapping[str, Any], settings: Iterable[str], folder: Path) -> Path:
    """Run one notebook into `folder`, print its findings, and return the index page.

    `values` are Python values, and `settings` the `NAME=VALUE` texts of `--set`, which win over them.
    A notebook that fails or is skipped raises ValueError and leaves earlier results as they were.
    """
    step = plan_notebook(name, values, settings)
    notebook = _run(step, folder, _check_folder([step], folder), in_study=False)
    if PAGE not in notebook.metadata.clausewise.files:
        _write_index(folder)
    print("".join(f"{text}\n" for text in findings(notebook)), end="", flush=True)
    return folder / PAGE


def _check_folder(steps: list[Step], folder: Path) -> set[Path]:
    """Refuse a folder that cannot take the results. Return the paths that the steps may read."""
    if any(step.path.resolve().parent == folder.resolve() for step in steps):
        raise ValueError(f"The results would replace the notebooks in {folder}. Choose another --output")
    texts = [value for step in steps for value in step.values.values() if isinstance(value, str)]
    paths = map(os.path.expanduser, texts)  # unlike pathlib's, these functions accept any text
    inputs = {Path(path).resolve() for path in filter(os.path.isfile, paths)}
    for step in steps:
        check_before_run(step.name, folder, inputs)
    return inputs


def _run(step: Step, folder: Path, inputs: set[Path], *, in_study: bool) -> NotebookNode:
    failed, own_folder = f"{step.name}.failed.ipynb", folder / step.name if in_study else folder
    with tempfile.TemporaryDirectory() as temporary:
        results = Path(temporary)
        try:
            notebook = execute(step, results, own_folder)
        except NotebookError as error:
            try:
                write_folder(folder, COMMAND, {failed: nbformat.writes(error.notebook)})
            except ValueError:  # someone is working in the one that an earlier failure left
                raise ValueError(str(error)) from None
            raise ValueError(f"{error}\nThe notebook, as far as it ran: {folder / failed}") from None
        if SKIPPED in notebook.metadata and not in_study:
            raise ValueError(notebook.metadata[SKIPPED])
        own_page = (results / PAGE).is_file()
        if own_page and in_study:  # it goes into a subfolder
            link = b'<nav><a href="../index.html">All notebooks</a>'
            (results / PAGE).write_bytes((results / PAGE).read_bytes().replace(b"<nav>", link, 1))
        notebook.metadata["clausewise"] = inventory(results) | {"parameters": _parameters(step)}
        nbformat.write(notebook, results / f"{step.name}.ipynb")
        if not own_page:
            (results / f"{step.name}.html").write_text(notebook_page(step.name, notebook), encoding="utf-8")
        publish(step.name, results, own_folder if own_page else folder, inputs)
    write_folder(folder, COMMAND, {}, stale=[failed])
    return notebook


def _parameters(step: Step) -> list[dict[str, str]]:
    values = shown_values(step)
    return [
        {"name": name, "value": repr(values[name]) if name in values else p.default, "comment": p.comment}
        for name, p in step.parameters.items()
        if name not in ("output_dir", "scheduler")
    ]


def _write_index(folder: Path) -> None:
    """List the folder's notebooks. Of a notebook that is both there and in a subfolder, the later counts."""
    paths = {Path(f"{name}.ipynb"): notebook for name, notebook in executed(folder).items()}
    for page in folder.glob(f"*/{PAGE}"):
        name = page.parent.name
        if notebook := executed(page.parent).get(name):
            paths[Path(name, f"{name}.ipynb")] = notebook
    latest = {path.stem: path for path in sorted(paths, key=lambda path: (folder / path).stat().st_mtime)}
    notebooks = {path: paths[path] for _, path in sorted(latest.items())}
    write_folder(folder, COMMAND, {PAGE: index_page(folder.resolve().name, notebooks)})
