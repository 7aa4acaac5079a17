from pathlib import Path

import duckdb
import pytest

from clausewise.cli import main

RULES = """\
format: 1
start: {ham: 1}
rules:
  - {label: spam, points: 2, when: 'prize'}
"""
TABLE = "Spam;a prize\nspam;you win\nham;see you\nham;we win\x1b[2J\nspam;win a car\nother;hello\n"
OPTIONS = ["--no-header", "--text-column", "2", "--label-column", "1"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.yaml").write_text(RULES)
    Path("new.yaml").write_text(RULES + "  - {label: spam, points: 3, when: win}\n")
    Path("mail.csv").write_text(TABLE)


def test_evaluate_gives_the_accuracy_and_each_class_worst_first(capsys):
    assert main(["evaluate", "old.yaml", "mail.csv", *OPTIONS]) == 0
    printed = capsys.readouterr().out
    assert "accuracy 50.0%, 95% interval 18.8% to 81.2%" in printed
    assert "lacks the labels 'other'" in printed
    assert [line.split() for line in printed.splitlines()[-3:]] == [
        ["-", "0.0%", "0.0%", "1", "other"],
        ["100.0%", "33.3%", "50.0%", "3", "spam"],
        ["40.0%", "100.0%", "57.1%", "2", "ham"],
    ]


def test_against_gives_the_rules_that_differ_and_the_texts_that_flip(capsys):
    assert main(["evaluate", "new.yaml", "mail.csv", "--against", "old.yaml", "--show", "1", *OPTIONS]) == 0
    printed = capsys.readouterr().out
    assert "+16.7 points, not significant (McNemar's paired test, p = 1)" in printed
    assert "old.yaml: 1\n  added    spam: win (+3)\n" in printed
    assert "only in new.yaml: 2\n  row 2, spam (not ham): you win\n  and 1 more" in printed
    assert "only in old.yaml: 1\n  row 4, ham (not spam): we win [2J\n" in printed


def test_export_writes_sql_that_runs():
    names = ["--table", "mail", "--column", "body", "--output-column", "kind"]
    assert main(["export", "old.yaml", "--to", "DuckDB", "--output", "rules.sql", *names]) == 0
    database = duckdb.connect()
    database.execute("CREATE TABLE mail AS SELECT 'A PRIZE!' AS body")
    rows = database.sql(Path("rules.sql").read_text(encoding="utf-8")).df()
    assert rows.to_dict("records") == [{"body": "A PRIZE!", "kind": "spam"}]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate none.yaml mail.csv --no-header", "none.yaml: No such file or directory."),
        ("evaluate old.yaml mail.csv --no-header --text-column 1 --label-column 2", "is a class of old.yaml"),
        ("export old.yaml --to duckdb --output new.yaml", "names a model"),
        ("export full.clausewise --to duckdb", "is a full model, and this needs a rule book"),
    ],
)
def test_a_refusal_is_one_line_and_loses_nothing(command, message, capsys):
    Path("full.clausewise").write_bytes(
        (Path(__file__).parents[1] / "fixtures/format-1-compact.clausewise").read_bytes()
    )
    assert main(command.split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert Path("old.yaml").read_text() == RULES
