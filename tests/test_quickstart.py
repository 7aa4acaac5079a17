"""The real notebooks, end to end."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd

from clausewise import load_corpus, load_model
from clausewise.cli import main
from clausewise.runner.plans import bundled

LABELS = ["<script>alert(1)</script>", "=1+1", "$5 and $6", "plain", "rare"]
SMALL = [
    "seeds=[0]",
    "neighbours=0,3",
    "similarities=[0.8]",
    "systems=[Linear SVM]",
    "rule_counts=[5]",
    "n_jobs=1",
]


def test_a_file_of_five_classes_skips_only_the_two_sentiment_notebooks(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    texts = load_corpus("sample").train.text[:121]
    table = pd.DataFrame({"Review": texts, " Label ": LABELS[:4] * 30 + LABELS[4:]})
    table.to_csv("mine.csv", sep=";", index=False, encoding="utf-8-sig")
    assert main(["run", "--set", "dataset=mine.csv", *SMALL]) == 0

    printed, folder = capsys.readouterr().out, tmp_path / "outputs/quickstart"
    assert printed.count(": done") == len(list(bundled("notebooks").glob("*.ipynb"))) - 2
    assert printed.count("skipped. The A-but-B rule needs two classes") == 2
    assert load_model(folder / "model.clausewise").classes_.tolist() == sorted(LABELS)
    for page in folder.glob("*.html"):
        assert "<script" not in page.read_text(encoding="utf-8")
    assert "'=1+1" in (folder / "tm_confusion.csv").read_text(encoding="utf-8")


def test_nbval_notices_when_the_numbers_behind_a_chart_change(tmp_path):
    notebook = nbformat.read(bundled("notebooks") / "01_expand.ipynb", as_version=4)
    last = next(n for n, cell in enumerate(notebook.cells) if "sns.boxplot" in cell.source)
    del notebook.cells[last + 1 :]
    notebook.cells[last - 1].source = notebook.cells[last - 1].source.replace(">= phi", ">= phi - 0.1")
    nbformat.write(notebook, tmp_path / "changed.ipynb")
    command = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", "changed.ipynb"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "Cell outputs differ" in run.stdout
    assert "1 failed" in run.stdout


def test_the_manuals_papermill_line_runs(tmp_path):
    manual = (bundled("notebooks").parent / "docs/running.md").read_text(encoding="utf-8")
    program, *arguments = re.search(r"^papermill \S+ out\.ipynb -f .*", manual, re.MULTILINE)[0].split()
    for name in ("notebooks", "params"):
        (tmp_path / name).symlink_to(bundled(name))
    subprocess.run([Path(sys.executable).with_name(program), *arguments], cwd=tmp_path, check=True)
    notebook = nbformat.read(tmp_path / "out.ipynb", as_version=4)
    assert notebook.metadata.papermill.parameters["dataset"] == "sample"
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert list(tmp_path.glob("results/*.csv"))
