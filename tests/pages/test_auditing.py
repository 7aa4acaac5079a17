"""`clausewise audit`, end to end once, and its exit status."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

from clausewise.auditing.texts import read_audit_texts
from clausewise.cli import main
from clausewise.runner import auditing

MODEL = """
def classify(texts):
    parts = [text.split(" but ")[-1] for text in texts]
    return ["<i>up</i>" if "good" in part or "#ad" in part else "down" for part in parts]
"""


def test_a_users_function_on_a_table_without_labels(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MODEL)
    things = [f"The <script>{number}</script> is" for number in range(20)]
    texts = [f"{thing} {end}" for thing in things for end in ("good", "bad", "bad but good", "bad #ad")]
    pd.DataFrame({"message": texts}).to_csv("texts.csv", index=False)
    settings = ["--set", "marker=but,yet", "budget=1000", "negation=true"]
    assert main(["audit", "mine:classify", "texts.csv", "--fail-under", "0.8", *settings]) == 1

    printed = capsys.readouterr()
    assert "Contrast. The model follows the rule: in 20 of the 20" in printed.out
    assert "below 0.8 in built (0.500 of 20 cases), negation (0.000 of" in printed.err
    figures = json.loads(Path("outputs/audit/audit.json").read_text(encoding="utf-8"))
    assert figures["data"] == {"name": "texts.csv", "texts": 80, "labelled": False}
    tests = figures["tests"]
    assert (tests["contrast"]["pass_rate"], tests["built"]["by_marker"]["yet"]["pass_rate"]) == (1, 0)
    assert "#ad" in [row["term"] for row in tests["shortcuts"]["triggers"]]
    assert [row["terms_listed"] for row in figures["shortcut_controls"].values()] == [1, 0]
    page = Path("outputs/audit/index.html").read_text(encoding="utf-8")
    for shown in (
        "Audit of mine:classify",
        "80 texts without labels from texts.csv",
        "Examples of cases that failed (10 of 20 failed)",
        '<a href="built.csv">',
    ):
        assert shown in page
    assert set(re.findall(r'href="#([^"]+)', page)) <= set(re.findall(r' id="([^"]+)', page))
    assert "<script" not in page
    assert "<i>up" not in page
    assert pd.read_csv("outputs/audit/contrast.csv").row.tolist() == list(range(4, 82, 4))


@pytest.mark.parametrize(
    ("rates", "share", "status"),
    [([0.8, None], 0.8, 0), ([0.9, 0.79], 0.8, 1), ([0, 0], None, 0), ([None, None], 0.8, 1)],
)
def test_the_exit_status(tmp_path, monkeypatch, rates, share, status):
    tests = {f"test {place}": {"pass_rate": rate, "cases": 100} for place, rate in enumerate(rates)}
    (tmp_path / "audit.json").write_text(json.dumps({"tests": tests}))
    monkeypatch.setattr(auditing, "run_notebook", lambda *arguments: tmp_path / "index.html")
    assert auditing.audit_table_file("model", "table", output=tmp_path, fail_under=share) == status


def test_a_percentage_is_refused_before_anything_runs():
    with pytest.raises(ValueError, match="--fail-under must be a number from 0 to 1"):
        auditing.audit_table_file("model", "table", fail_under=80)


@pytest.mark.parametrize(
    ("labels", "n_texts", "labelled"),
    [(["a", "b", "a", ""], 3, True), (["a", "", "", ""], 4, False), (["a|b", "b", "a", "a"], 4, False)],
)
def test_labels_are_used_if_most_texts_have_exactly_one(tmp_path, labels, n_texts, labelled):
    pd.DataFrame({"text": ["one", "two", "three", "four"], "label": labels}).to_csv(
        tmp_path / "t.csv", index=False
    )
    data = read_audit_texts(str(tmp_path / "t.csv"), label_separator="|" if "|" in labels[0] else None)
    assert (len(data.texts), data.labels is not None) == (n_texts, labelled)
    assert data.notes
