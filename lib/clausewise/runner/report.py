"""Run a study's notebooks into a folder of results."""

import shutil
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from tqdm import tqdm

from clausewise._utils.files import replacing
from clausewise.runner import SKIPPED
from clausewise.runner.execution import NotebookError, execute, shown_values
from clausewise.runner.pages import index_page, notebook_page
from clausewise.runner.plans import Step


def write_report(steps: list[Step], folder: Path) -> Path:
    """Run each notebook, and return the index page. A notebook's earlier results stay until it ends well."""
    if any(step.path.resolve().parent == folder.resolve() for step in steps):
        raise ValueError(f"The results would replace the notebooks in {folder}. Choose another --output")
    folder.mkdir(parents=True, exist_ok=True)
    inputs = {path for step in steps for path in _inputs(step)}
    for step in steps:
        print(f"{step.name}: running", flush=True)
        began, failed = time.monotonic(), folder / f"{step.name}.failed.ipynb"
        with tempfile.TemporaryDirectory() as temporary:
            try:
                notebook = execute(step, Path(temporary))
            except NotebookError as error:
                with replacing(failed) as scratch:
                    nbformat.write(error.notebook, scratch)
                raise ValueError(f"{error}\nThe notebook, as far as it ran: {failed}") from None
            _add_pages(step, notebook, Path(temporary))
            _publish(step.name, Path(temporary), folder, inputs)
        failed.unlink(missing_ok=True)
        with replacing(folder / "index.html") as scratch:
            scratch.write_text(index_page(folder.resolve().name, _executed(folder)), encoding="utf-8")
        reason = notebook.metadata.get(SKIPPED)
        ending = (
            f"done in {tqdm.format_interval(time.monotonic() - began)}"
            if reason is None
            else f"skipped. {reason}"
        )
        print(f"{step.name}: {ending}", flush=True)
    return folder / "index.html"


def _add_pages(step: Step, notebook: NotebookNode, results: Path) -> None:
    """Put the executed notebook and its page beside its results. Its metadata lists them for the index."""
    values = shown_values(step)
    notebook.metadata["clausewise"] = {
        "files": _files(results),
        "parameters": [
            {"name": name, "value": repr(values[name]) if name in values else p.default, "comment": p.comment}
            for name, p in step.parameters.items()
            if name not in ("output_dir", "scheduler")
        ],
    }
    nbformat.write(notebook, results / f"{step.name}.ipynb")
    (results / f"{step.name}.html").write_text(notebook_page(step.name, notebook), encoding="utf-8")


def _publish(name: str, results: Path, folder: Path, inputs: set[Path]) -> None:
    """Copy every new file before any takes its place, then remove what only the earlier run made."""
    files, others = _files(results), _executed(folder)
    earlier = others.pop(name).metadata.clausewise.files if name in others else []
    kept = {*files, *(file for notebook in others.values() for file in notebook.metadata.clausewise.files)}
    with ExitStack() as stack:
        for file in files:
            if (folder / file).resolve() in inputs:
                raise ValueError(f"A result would replace the input {folder / file}. Choose another --output")
            shutil.copyfile(results / file, stack.enter_context(replacing(folder / file)))
    for file in set(earlier) - kept:
        path = (folder / file).resolve()
        if path.is_relative_to(folder.resolve()) and path not in inputs:
            path.unlink(missing_ok=True)


def _executed(folder: Path) -> dict[str, NotebookNode]:
    """Return the notebooks that this run and earlier ones left in `folder`."""
    found = {}
    for path in sorted(folder.glob("[!.]*.ipynb")):
        try:
            notebook = nbformat.read(path, as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError):
            continue
        if "clausewise" in notebook.metadata:
            found[path.stem] = notebook
    return found


def _files(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def _inputs(step: Step) -> list[Path]:
    return [Path(value).expanduser().resolve() for value in step.values.values() if isinstance(value, str)]
