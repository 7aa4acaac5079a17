"""A folder of results: which notebook left which files, and how a new run replaces them.

Each executed notebook lists its files in its metadata, with a digest of those that people edit.
"""

import hashlib
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from clausewise._utils.files import replacing

_RULE_FILES = (".yaml", ".yml", ".xlsx")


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


def inventory(results: Path) -> dict[str, list[str] | dict[str, str]]:
    """Return what an executed notebook records of the files that it wrote."""
    files = _files(results)
    digests = {file: _digest(results / file) for file in files if file.endswith(_RULE_FILES)}
    return {"files": files, "digests": digests}


def check_before_run(name: str, folder: Path, inputs: set[Path]) -> None:
    """Refuse now, not after the run, if the notebook's earlier results must not be replaced."""
    if earlier := executed(folder).get(name):
        _check(earlier.metadata.clausewise.files, folder, earlier, inputs)


def publish(name: str, results: Path, folder: Path, inputs: set[Path]) -> None:
    """Copy every new file before any takes its place, then remove what only the earlier run made."""
    files, others = _files(results), executed(folder)
    earlier = others.pop(name, None)
    kept = {*files, *(file for notebook in others.values() for file in notebook.metadata.clausewise.files)}
    stale = set(earlier.metadata.clausewise.files if earlier else ()) - kept
    _check([*files, *stale], folder, earlier, inputs)
    with ExitStack() as stack:
        for file in files:
            shutil.copyfile(results / file, stack.enter_context(replacing(folder / file)))
    for file in stale:
        if (folder / file).resolve().is_relative_to(folder.resolve()):
            (folder / file).unlink(missing_ok=True)


def _check(files: Iterable[str], folder: Path, earlier: NotebookNode | None, inputs: set[Path]) -> None:
    digests = earlier.metadata.clausewise.get("digests", {}) if earlier else {}
    for file in files:
        path = folder / file
        if not path.is_file():
            continue
        if path.resolve() in inputs:
            raise ValueError(f"A result would replace the input {path}. Choose another --output")
        if file.endswith(_RULE_FILES) and _digest(path) != digests.get(file):
            change = "has been edited" if file in digests else "is not from an earlier run"
            raise ValueError(
                f"{path} {change}, and a result would replace it. Move it, or choose another --output"
            )


def _files(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
