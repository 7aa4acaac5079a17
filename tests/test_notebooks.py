"""What must hold of every notebook and study in the repository. nbval checks the notebooks' outputs."""

import ast
import re
import runpy

import nbformat
import papermill
import pytest
import yaml

import clausewise
import clausewise.lab
from clausewise.runner.parameters import declared
from clausewise.runner.plans import bundled, plan

NOTEBOOKS = sorted(bundled("notebooks").glob("*.ipynb"))
FILES = sorted(bundled("params").rglob("*.yaml"))
SHARED_DEFAULTS = {"dataset": "'sample'", "output_dir": "None", "show_texts": "True"}


@pytest.fixture(params=NOTEBOOKS, ids=lambda path: path.stem)
def notebook(request):
    return nbformat.read(request.param, as_version=4)


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_the_quickstart_runs_every_notebook():
    assert len(NOTEBOOKS) >= 5
    assert [file.stem for file in FILES if file.parent.name == "quickstart"] == [
        path.stem for path in NOTEBOOKS
    ]


def test_it_is_committed_executed_on_its_defaults(notebook):
    """nbval passes a cell that was never run without comparing anything."""
    cells = code(notebook)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert not any("injected-parameters" in cell.metadata.get("tags", ()) for cell in cells)
    outputs = [output for cell in cells for output in cell.outputs]
    assert outputs
    assert not [
        output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"
    ]


def test_it_imports_only_public_names(notebook):
    public = {"clausewise": clausewise.__all__, "clausewise.lab": dir(clausewise.lab)}
    for node in (node for cell in code(notebook) for node in ast.walk(ast.parse(cell.source))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("clausewise"):
            assert {alias.name for alias in node.names} <= {*public[node.module], "lab"}
        elif isinstance(node, ast.Import):
            assert {alias.name for alias in node.names if alias.name.startswith("clausewise")} <= set(public)


def test_its_parameters_are_described_and_their_defaults_fit_their_types(notebook):
    parameters = declared(notebook)
    assert {"dataset", "output_dir"} <= set(parameters)
    for name in SHARED_DEFAULTS.keys() & parameters.keys():
        assert parameters[name].default == SHARED_DEFAULTS[name]
    for parameter in parameters.values():
        default = ast.literal_eval(parameter.default)
        assert parameter.read(yaml.compose(yaml.safe_dump(default))) == default
        assert parameter.comment
        assert parameter.annotation != "Any"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_papermill_finds_every_parameter(path):
    """It misses a line with `|` or quotes in its type, or with a second `=`."""
    assert list(papermill.inspect_notebook(path)) == list(declared(nbformat.read(path, as_version=4)))


def test_a_name_has_one_type_in_all_notebooks():
    """--set gives one value to every notebook of a study."""
    types = {}
    for path in NOTEBOOKS:
        for name, parameter in declared(nbformat.read(path, as_version=4)).items():
            kind = re.sub(r"^Optional\[(.*)]$", r"\1", parameter.annotation)
            kind = "str" if name == "marker" else kind  # one word is also read as a list of one
            assert types.setdefault(name, kind) == kind, name


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_a_parameter_file_passes_the_check_and_means_the_same_to_plain_papermill(file):
    (step,) = plan([file], {})
    assert step.values == yaml.safe_load(file.read_bytes())


def test_the_manual_lists_todays_parameters_and_studies():
    script = runpy.run_path(str(bundled("notebooks").parent / "tools/fill_parameters.py"))
    page = script["PAGE"].read_text(encoding="utf-8")
    assert script["filled"](page) == page, "run python tools/fill_parameters.py"
