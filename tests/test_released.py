"""Programs, notebooks and parameter files written for release 0.1 keep working.

fixtures/release-0.1 holds that release's public signatures, the code of its notebooks and its studies.
"""

import ast
import inspect
import json
import pkgutil
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from clausewise import load_corpus
from clausewise.cli import main
from clausewise.runner.parameters import declared
from clausewise.runner.plans import find_study, plan

RELEASE = Path(__file__).parent / "fixtures/release-0.1"
SIGNATURES = dict(line.split("(", 1) for line in (RELEASE / "signatures.txt").read_text().splitlines())
NOTEBOOKS = json.loads((RELEASE / "notebooks.json").read_bytes())
STUDIES = json.loads((RELEASE / "params.json").read_bytes())
NETWORKS = {"training": {name: {"epochs": 1} for name in ("word2vec", "GloVe")}, "n_jobs": 1}
SMALL = {
    "01_expand": {},
    "02_tm_sweep": {
        "classifier": {"n_clauses": 10, "n_epochs": 2},
        "neighbours": [0, 3],
        "similarities": [0.8],
        "seeds": [0, 1],
        "label_counts": [50],
        "rule_counts": [5],
        "n_jobs": 1,
    },
    "03_baselines": {"systems": ["Linear SVM"], "seeds": [0], "n_jobs": 1},
    "04_sst2_distill": NETWORKS,
    "05_percy": NETWORKS | {"n_sentences": 8, "n_samples": 10, "n_rule_sentences": 8, "n_rule_samples": 10},
}


def released_notebook(name):
    cells = [new_code_cell("\n".join(lines)) for lines in NOTEBOOKS[name]["cells"]]
    cells[NOTEBOOKS[name]["parameters_cell"]].metadata.tags = ["parameters"]
    return new_notebook(cells=cells)


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_public_name_keeps_its_arguments(name):
    old = inspect.signature(eval(f"lambda {SIGNATURES[name][:-1]}: None")).parameters.values()
    old = [p for p in old if p.kind is not p.VAR_KEYWORD]
    new = inspect.signature(pkgutil.resolve_name(name))
    new.bind(**{p.name: None for p in old})
    new.bind(**{p.name: None for p in old if p.default is p.empty})
    by_position = [p.name for p in old if p.kind is not p.KEYWORD_ONLY]
    bound = new.bind_partial(*by_position).arguments
    assert all(now == then or now in ("X", "y") for now, then in bound.items())


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("run", ["STUDY", "--set", "--output"]),
        ("predict", ["MODEL", "TABLE", "--output", "--text-column", "--encoding"]),
        ("init", ["DIR"]),
    ],
)
def test_a_command_keeps_its_options(command, options, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert set(options) <= set(capsys.readouterr().out.split())


def test_its_studies_and_parameters_mean_the_same_to_its_notebooks_and_to_todays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {Path("params", name): text for name, text in STUDIES.items()}
    for name in NOTEBOOKS:
        defaults = {key: ast.literal_eval(p.default) for key, p in declared(released_notebook(name)).items()}
        files[Path("params/defaults", f"{name}.yaml")] = json.dumps(defaults, indent=0)
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    today = plan(list(files), {})

    Path("notebooks").mkdir()
    for name in NOTEBOOKS:
        nbformat.write(released_notebook(name), f"notebooks/{name}.ipynb")
    copied = plan(list(files), {})
    assert copied[0].path != today[0].path
    assert [step.values for step in copied] == [step.values for step in today]


def test_its_studies_keep_their_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in STUDIES:
        assert find_study(name)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_its_notebook_runs(name, tmp_path, monkeypatch):
    """The cells run in this process, on few texts and small models."""
    if "training" in SMALL[name]:
        pytest.importorskip("torch")
    monkeypatch.setattr(plt, "show", lambda: None)
    table = tmp_path / "few.csv"
    load_corpus("sample").train[["text", "label"]].head(150).to_csv(table, index=False)
    names = {"display": repr}
    with mpl.rc_context():
        for cell in released_notebook(name).cells:
            exec(cell.source, names)
            if "tags" in cell.metadata:
                names |= SMALL[name] | {"dataset": str(table), "output_dir": str(tmp_path / "out")}
            plt.close("all")
    assert list(tmp_path.glob("out/*.csv"))
