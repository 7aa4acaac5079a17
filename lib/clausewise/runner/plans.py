"""From a study's name to the notebooks that it runs and their checked parameters."""

import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from clausewise.runner.parameters import Parameter, declared, read_file, suggestion


@dataclass
class Step:
    """One notebook of a study, with the values that replace its defaults."""

    path: Path
    notebook: nbformat.NotebookNode
    parameters: dict[str, Parameter]
    values: dict[str, Any]

    @property
    def name(self) -> str:
        return self.path.stem


def bundled(name: str) -> Path:
    """Return the `notebooks` or `params` folder: inside an installed package, or else in the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name


def copy_bundled(folder: Path) -> None:
    """Copy the notebooks and studies into `folder`, unless that would replace a file there."""
    targets = {
        file: folder / name / file.relative_to(bundled(name))
        for name in ("notebooks", "params")
        for file in sorted(bundled(name).rglob("*"))
        if file.is_file() and ".ipynb_checkpoints" not in file.parts
    }
    for file, target in targets.items():
        if target.exists() and target.read_bytes() != file.read_bytes():
            raise FileExistsError(f"{target} exists and is not our copy. Choose another folder")
    for file, target in targets.items():
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)


def find_study(study: str) -> list[Path]:
    """Return the parameter files of a folder, a single file, or a study named in `params/`, yours or ours.

    A study may lie in a group, as `params/corpora/mr` does. `mr` and `params/mr` then name it too.
    """
    given, roots = Path(study).expanduser(), (Path("params"), bundled("params"))
    name = given.relative_to("params") if given.is_relative_to("params") else given
    places = [given, *(group / name for root in roots for group in (root, *sorted(root.glob("[!.]*/"))))]
    for path in places:
        if files := [path] if path.is_file() else _parameter_files(path):
            return files
    for path in places:
        if members := _studies_in(path, "*"):
            raise FileNotFoundError(f"{study} is a group of studies. Run one of them: {', '.join(members)}.")
    if given.is_dir():
        raise FileNotFoundError(
            f"{study} holds no parameter file. A study has a NOTEBOOK.yaml for each notebook"
        )
    known = {known for root in roots for depth in ("*", "*/*") for known in _studies_in(root, depth)}
    raise FileNotFoundError(
        f"There is no study, folder or file named {study!r}. {suggestion(given.name, known)}"
    )


def plan(files: list[Path], overrides: Mapping[str, str]) -> list[Step]:
    """Check every name and value. An override goes to each notebook that has a parameter of its name."""
    steps = [_step(file) for file in files]
    _override(steps, overrides)
    return steps


def plan_notebook(name: str, values: Mapping[str, Any], settings: Iterable[str]) -> Step:
    """Plan one notebook: the copy in `./notebooks` if there is one, else ours."""
    copy = Path("notebooks", f"{name}.ipynb")
    step = _open(copy if copy.is_file() else bundled("notebooks") / copy.name)
    for key, value in values.items():
        if key in step.parameters:
            step.values[key] = str(value) if isinstance(value, Path) else value
        elif value is not None:
            raise ValueError(f"{step.path} has no parameter {key!r}. Add it, or rename that copy to use ours")
    _override([step], split_settings(settings))
    return step


def split_settings(settings: Iterable[str]) -> dict[str, str]:
    """Return the names and the unread values of the `NAME=VALUE` texts that follow `--set`."""
    overrides = {}
    for text in settings:
        name, equals, value = text.partition("=")
        if not equals:
            raise ValueError(f"--set takes NAME=VALUE, not {text!r}. Put quotes round a value with spaces")
        overrides[name.strip()] = value
    return overrides


def _override(steps: list[Step], overrides: Mapping[str, str]) -> None:
    for name, text in overrides.items():
        if name == "output_dir":
            raise ValueError("Choose the folder for results with --output, not with --set output_dir")
        takers = [step for step in steps if name in step.parameters]
        if not takers:
            known = {known for step in steps for known in step.parameters}
            lack = f"{steps[0].name} has no" if len(steps) == 1 else "No notebook of this study has a"
            raise ValueError(f"{lack} parameter {name!r}. {suggestion(name, known)}")
        for step in takers:
            try:
                step.values[name] = step.parameters[name].read(text)
            except ValueError as error:
                raise ValueError(f"--set, for {step.name}: {error}") from None


def _parameter_files(folder: Path) -> list[Path]:
    files = (path for path in folder.glob("[!.]*") if path.suffix.lower() in (".yaml", ".yml"))
    return sorted(files)


def _studies_in(folder: Path, pattern: str) -> list[str]:
    return sorted(path.name for path in folder.glob(pattern) if _parameter_files(path))


def _step(file: Path) -> Step:
    if file.suffix.lower() not in (".yaml", ".yml"):
        raise ValueError(f"{file} is not a .yaml parameter file. To study a table, use --set dataset={file}")
    step = _open(_find_notebook(file))
    try:
        for name, node in read_file(file).items():
            if name not in step.parameters:
                raise ValueError(
                    f"{step.name} has no parameter {name!r}. {suggestion(name, step.parameters)}"
                )
            step.values[name] = step.parameters[name].read(node)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None
    step.values.pop("output_dir", None)  # a file may name one for plain papermill
    return step


def _open(path: Path) -> Step:
    try:
        notebook = nbformat.read(path, as_version=4)
        return Step(path, notebook, declared(notebook), {})
    except (ValueError, SyntaxError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path.name} or its parameters cell cannot be read: {error}") from None


def _find_notebook(file: Path) -> Path:
    """Prefer the `notebooks` folder beside the study's `params`, then the working folder's, then ours."""
    folders = [parent / "notebooks" for parent in (*file.resolve().parents[:4], Path())]
    known = {
        path.stem: path
        for folder in (bundled("notebooks"), *folders[::-1])
        for path in folder.glob("*.ipynb")
    }
    if file.stem not in known:
        raise FileNotFoundError(
            f"{file}: a parameter file takes the name of its notebook, and there is no notebook "
            f"{file.stem!r}. {suggestion(file.stem, known)}"
        )
    return known[file.stem]
