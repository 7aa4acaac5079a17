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
