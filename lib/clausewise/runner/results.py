"""A folder of notebooks' results: which notebook left which files, and how a new run replaces them."""

from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from clausewise._utils.outputs import RECORD, Paths, check_folder, checksum, record_files, write_folder
from clausewise.pages import PAGE

COMMAND = "notebooks"  # in the folder's record, `run`, `train` and `audit` count as one
_RUN_SECONDS = 2  # within which a run's files were written


def executed(folder: Path) -> dict[str, NotebookNode]:
    """Return the notebooks that this run and earlier ones left in `folder`, by name."""
    found = {}
    for path in sorted(folder.glob("[!.]*.ipynb")):
        try:
            notebook = nbformat.read(path, as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError):
            continue
        if "clausewise" in notebook.metadata:
            found[path.stem] = notebook
    return found


def inventory(results: Path) -> dict[str, list[str] | str]:
    """Return what an executed notebook records of the files that it wrote."""
    return {"files": list(_files(results)), "record": RECORD}


def check_before_run(name: str, folder: Path, inputs: Paths) -> None:
    """Refuse now, not after the run, if what the notebook is known to write must not be replaced."""
    notebooks = executed(folder)
    if not (folder / RECORD).exists() and (digests := _unrecorded(folder, notebooks)):
        record_files(folder, COMMAND, digests)
    check_folder(folder, COMMAND, [PAGE, *_left_by(name, notebooks)], inputs)


def publish(name: str, results: Path, folder: Path, inputs: Paths) -> None:
    """Put a run's files in place, and remove what only the notebook's earlier runs made."""
    files, notebooks = _files(results), executed(folder)
    kept = {*files, *(file for other in notebooks.keys() - {name} for file in _left_by(other, notebooks))}
    stale = set(_left_by(name, notebooks)) - kept
    write_folder(folder, COMMAND, files, inputs, stale)


def _left_by(name: str, notebooks: Mapping[str, NotebookNode]) -> list[str]:
    files = notebooks[name].metadata.clausewise.files if name in notebooks else []
    return [*files, f"{name}.ipynb", f"{name}.html"]


def _unrecorded(folder: Path, notebooks: Mapping[str, NotebookNode]) -> dict[str, list[str]]:
    """Recognise the results of a release that kept digests of rule files alone. Others go by their time."""
    digests = {}
    for name, notebook in notebooks.items():
        if "record" in notebook.metadata.clausewise:
            continue
        ended = (folder / f"{name}.ipynb").stat().st_mtime + _RUN_SECONDS
        for file in [PAGE, *_left_by(name, notebooks)]:
            if (folder / file).is_file() and (folder / file).stat().st_mtime <= ended:
                digests[file] = [checksum(folder / file)]
        digests |= {file: [known] for file, known in notebook.metadata.clausewise.get("digests", {}).items()}
    return digests


def _files(folder: Path) -> dict[str, Path]:
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return dict(sorted(found.items()))
