"""Programs, notebooks and parameter files written for an earlier release keep working.

Each fixtures/release-COMMIT holds that release's public surface, as tools/freeze_release.py records it.
"""

import ast
import inspect
import json
import pickle
import pkgutil
import re
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from clausewise import RuleBook, lab, load_corpus
from clausewise.cli import main
from clausewise.runner.parameters import declared
from clausewise.runner.plans import find_study, plan

FIXTURES = Path(__file__).parent / "fixtures"
RELEASES = ["eca03c3", "5be382e"]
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
        "term_counts": [5],
        "n_jobs": 1,
    },
    "03_baselines": {"systems": ["Linear SVM"], "seeds": [0], "n_jobs": 1},
    "04_sst2_distill": NETWORKS,
    "05_percy": NETWORKS | {"n_sentences": 8, "n_samples": 10, "n_rule_sentences": 8, "n_rule_samples": 10},
    "06_rulebook": {"max_terms": 20, "classifier": {"n_clauses": 10, "n_epochs": 2}},
    "07_audit": {"n_texts": 40, "budget": 2000},
}


def frozen(release, name):
    return (FIXTURES / f"release-{release}" / name).read_bytes()


NOTEBOOKS = {release: json.loads(frozen(release, "notebooks.json")) for release in RELEASES}
SIGNATURES = sorted({line for r in RELEASES for line in frozen(r, "signatures.txt").decode().splitlines()})


def released_notebook(release, name):
    cells = [new_code_cell("\n".join(lines)) for lines in NOTEBOOKS[release][name]["cells"]]
    cells[NOTEBOOKS[release][name]["parameters_cell"]].metadata.tags = ["parameters"]
    return new_notebook(cells=cells)


@pytest.mark.parametrize("line", SIGNATURES, ids=lambda line: line.split("(")[0])
def test_a_public_name_keeps_its_arguments(line):
    name, arguments = line.split("(", 1)
    old = inspect.signature(eval(f"lambda {arguments[:-1]}: None")).parameters.values()
    old = [p for p in old if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    new = inspect.signature(pkgutil.resolve_name(name))
    new.bind(**{p.name: None for p in old})
    new.bind(**{p.name: None for p in old if p.default is p.empty})
    by_position = [p.name for p in old if p.kind is not p.KEYWORD_ONLY]
    bound = new.bind_partial(*by_position).arguments
    assert all(now == then or now in ("X", "y") for now, then in bound.items())


def test_lab_gains_no_name():
    assert set(lab.__all__) == set(re.findall(r"^clausewise\.lab:(\w+)", "\n".join(SIGNATURES), re.MULTILINE))


@pytest.mark.parametrize("release", RELEASES)
def test_a_command_keeps_its_options(release, capsys):
    for command, options in json.loads(frozen(release, "commands.json")).items():
        with pytest.raises(SystemExit, match="0"):
            main([command, "--help"])
        assert set(options) <= set(re.findall(r"[\w-]+", capsys.readouterr().out))


@pytest.mark.parametrize("release", RELEASES)
def test_its_studies_and_parameters_mean_the_same_to_its_notebooks_and_todays(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebooks = {name: released_notebook(release, name) for name in NOTEBOOKS[release]}
    files = {Path("params", name): text for name, text in json.loads(frozen(release, "params.json")).items()}
    for name, notebook in notebooks.items():
        defaults = {key: ast.literal_eval(p.default) for key, p in declared(notebook).items()}
        files[Path("params/defaults", f"{name}.yaml")] = json.dumps(defaults, indent=0)
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    today = plan(list(files), {})

    Path("notebooks").mkdir()
    for name, notebook in notebooks.items():
        nbformat.write(notebook, f"notebooks/{name}.ipynb")
    copied = plan(list(files), {})
    assert copied[0].path != today[0].path
    assert [step.values for step in copied] == [step.values for step in today]


@pytest.mark.parametrize("release", RELEASES)
def test_its_studies_keep_their_names(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in json.loads(frozen(release, "params.json")):
        assert find_study(name)
        assert find_study(f"params/{Path(name).parent}")


@pytest.mark.skipif(pd.__version__ < "3", reason="the pickle holds a table of pandas 3")
@pytest.mark.filterwarnings("ignore:Trying to unpickle")
def test_its_pickled_models_give_the_same_answers():
    for model, given, sums in pickle.loads(frozen("5be382e", "models.pickle")).values():
        assert model.class_sums(given).tolist() == sums
        assert len(model.predict(given)) == len(given)
        assert type(model).__name__ in repr(model)


def keys(value, path=""):
    """Every path of keys in some JSON."""
    if isinstance(value, list):
        return {key for item in value for key in keys(item, f"{path}[]")}
    if isinstance(value, dict):
        return {path}.union(*(keys(item, f"{path}/{key}") for key, item in value.items()))
    return {path}


def test_audit_json_keeps_its_keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = load_corpus("sample")
    corpus.pooled[["text", "label"]].to_csv("reviews.csv", index=False)
    RuleBook(40).fit(corpus.train.text, corpus.train.label).save("rules.yaml")
    assert main(["audit", "rules.yaml", "reviews.csv", "--set", "show_texts=false"]) == 0
    today = json.loads(Path("outputs/audit/audit.json").read_bytes())
    assert keys(json.loads(frozen("5be382e", "audit.json"))) <= keys(today)


@pytest.mark.parametrize(("release", "name"), [(r, name) for r in RELEASES for name in NOTEBOOKS[r]])
def test_its_notebook_runs(release, name, tmp_path, monkeypatch):
    """The cells run in this process, on few texts and small models."""
    if "training" in SMALL[name]:
        pytest.importorskip("torch")
    monkeypatch.setattr(plt, "show", lambda: None)
    table = tmp_path / "few.csv"
    load_corpus("sample").train[["text", "label"]].head(150).to_csv(table, index=False)
    names = {"display": repr}
    with mpl.rc_context():
        for cell in released_notebook(release, name).cells:
            exec(cell.source, names)
            if "tags" in cell.metadata:
                names |= SMALL[name] | {"dataset": str(table), "output_dir": str(tmp_path / "out")}
            plt.close("all")
    assert list(tmp_path.glob("out/*.csv"))
