import hashlib
import json
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from clausewise import RuleBook, RuleClassifier, lab, load_corpus, load_model
from clausewise.cli import main
from clausewise.evaluation.evaluate import evaluate

RULES = """\
format: 2
start: {ham: 1, spam: 0}
rules:
  - {label: spam, points: 2, when: 'prize'}
"""
TABLE = "Spam;a prize\nspam;you win\nham;see you\nham;we win\x1b[2J\nspam;win a car\nother;hello\n"
OPTIONS = ["--no-header", "--text-column", "2", "--label-column", "1"]
FULL_MODEL = Path(__file__).parents[1] / "fixtures/format-1-compact.clausewise"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.yaml").write_text(RULES)
    Path("new.yaml").write_text(RULES + "  - {label: spam, points: 3, when: win}\n")
    Path("mail.csv").write_text(TABLE)


def run(model, *options):
    """Return the command's status, its page and its JSON."""
    status = main(["evaluate", model, "mail.csv", "--output", "out", *OPTIONS, *options])
    page = Path("out/index.html").read_text(encoding="utf-8")
    return status, page, json.loads(Path("out/evaluation.json").read_bytes())


def test_evaluate_gives_each_class_worst_first_and_then_the_accuracy(capsys):
    assert main(["evaluate", "old.yaml", "mail.csv", *OPTIONS]) == 0
    before, after = capsys.readouterr().out.split("(worst first)\n")
    assert "Merged the labels" in before
    assert "accuracy 50.0%, 95% interval 18.8% to 81.2%" in after
    assert "lacks the labels 'other'" in after
    assert [line.split() for line in after.splitlines()[:3]] == [
        ["-", "0.0%", "0.0%", "1", "other"],
        ["100.0%", "33.3%", "50.0%", "3", "spam"],
        ["40.0%", "100.0%", "57.1%", "2", "ham"],
    ]


def test_against_gives_the_rules_that_differ_the_texts_that_flip_and_the_verdict_last(capsys):
    assert main(["evaluate", "new.yaml", "mail.csv", "--against", "old.yaml", "--show", "1", *OPTIONS]) == 0
    printed = capsys.readouterr().out
    assert printed.endswith("+16.7 points, not significant (McNemar's paired test, p = 1)\n")
    assert "old.yaml: 1\n  added    spam: win (+3)\n" in printed
    assert "new.yaml: 2\n  mail.csv, row 2, spam (ham unsure -> spam): you win\n  and 1 more" in printed
    assert "old.yaml: 1\n  mail.csv, row 4, ham (ham unsure -> spam): we win [2J\n" in printed


def test_a_threshold_is_a_difference_and_every_kind_of_changed_text_is_listed():
    more = "  - {label: spam, points: 9, when: hello}\n  - {label: ham, points: 1, when: see}\n"
    Path("new.yaml").write_text(f"{RULES}{more}min_lead: {{spam: 4}}\n")
    _, page, data = run("new.yaml", "--against", "old.yaml")
    assert [row["rule"] for row in data["differences"] if "min_lead" in row["rule"]]
    changes = {row["row"]: row["change"] for row in data["changed"]}
    assert changes == {1: "now unsure", 3: "now sure", 6: "still wrong"}
    assert all(text in page for text in ("min_lead", "a prize", "see you", "From one wrong answer"))


def test_the_page_and_the_json_record_the_book_as_it_is():
    note = "  - {label: ham, points: 1, when: 'x AND NOT x', note: '<script>Ours</script>'}\n"
    Path("new.yaml").write_text(RULES + note)
    status, page, data = run("new.yaml")
    assert (status, data["passed"], data["model"]["approved"]) == (0, True, None)
    assert data["data"]["sha256"] == hashlib.sha256(Path("mail.csv").read_bytes()).hexdigest()
    assert data["model"]["fingerprint"] == load_model("new.yaml").book_.fingerprint
    assert data["model"]["accuracy"] == pytest.approx({"value": 0.5, "low": 0.188, "high": 0.812}, abs=1e-3)
    assert [(rule["support"], rule["precision"]) for rule in data["rules"]] == [(1, 1), (0, None)]
    assert 2 in [problem["rule"] for problem in data["problems"]]
    record = [data["data"]["sha256"], data["model"]["fingerprint"], data["version"], data["date"][:10]]
    assert all(text in page for text in [*record, "&lt;script&gt;Ours", "Not approved"])
    assert "<script" not in page and "<details" not in page


@pytest.mark.parametrize(("edit", "matches"), [(", note: fine}", True), (", priority: 1}", False)])
def test_an_approval_holds_until_an_answer_can_change(edit, matches):
    fingerprint = load_model("old.yaml").book_.fingerprint
    signed = f"approved: {{by: Support lead, date: 2027-01-15, fingerprint: '{fingerprint}'}}\n"
    Path("new.yaml").write_text(RULES.replace("'prize'}", f"'prize'{edit}") + signed)
    _, page, data = run("new.yaml")
    assert data["model"]["approved"]["matches"] is matches
    assert "Support lead" in page and ("It still matches" in page) is matches


@pytest.mark.parametrize(
    ("label", "floor", "failure"),
    [("spam", "0.5", ""), ("spam", "0.51", "accuracy is below 0.51"), ("ham", "0", "1 of the book's 1 ex")],
)
def test_a_low_accuracy_or_a_failed_example_sets_the_status(label, floor, failure, capsys):
    Path("new.yaml").write_text(f"{RULES}examples: [{{text: What a prize, label: {label}}}]\n")
    status, page, data = run("new.yaml", "--fail-under", floor)
    assert (status, data["passed"]) == (int(bool(failure)), not failure)
    assert failure in capsys.readouterr().err
    assert data["examples"][0]["passed"] is (label == "spam") and "What a prize" in page


def test_several_labels_and_their_examples():
    rules = "format: 2\nseveral_labels: true\nrules:\n  - {label: a, points: 1, when: x}\n"
    Path("new.yaml").write_text(
        f"{rules}  - {{label: b, points: 1, when: y}}\nexamples: [{{text: y x, label: [b, a]}}]"
    )
    table = pd.DataFrame({"text": ["x", "x y", "z", "y"], "label": [["a"], ("b", "a"), [], ["a", "b"]]})
    report = evaluate("new.yaml", table)
    assert (report.model.scores["accuracy"][0], report.model.scores["micro_f1"][0]) == (0.75, 8 / 9)
    assert report.examples.passed.tolist() == [True] and "Micro-F1" in report.html()


@pytest.mark.parametrize("option", ["text_column", "label_column", "label_separator"])
def test_the_options_of_a_file_are_refused_for_a_frame(option):
    with pytest.raises(ValueError, match=f"'{option}' only with a file.*columns text and label"):
        evaluate("old.yaml", pd.DataFrame({"text": ["a prize"], "label": ["spam"]}), **{option: "x"})


def test_any_classifier_in_memory_is_scored_on_a_frame_with_its_own_index():
    rows = pd.DataFrame(
        {"text": ["$5 prize", "see you", "we win"], "label": ["spam", "ham", "spam"]}, [7, 8, 9]
    )
    bayes = make_pipeline(CountVectorizer(), MultinomialNB()).fit(rows.text, rows.label)
    report = evaluate(bayes, rows, against="old.yaml")
    assert report.changed.set_index("row").change.to_dict() == {8: "now sure", 9: "fixed"}
    assert report.rules is None and json.loads(report.json())["model"]["n_fitted_on"] is None
    assert all("accuracy 100.0%" in shown for shown in (repr(report), report.html(), report._repr_html_()))


@pytest.fixture(scope="module")
def fitted():
    corpus = load_corpus("sample")
    models = RuleBook(max_terms=20), RuleClassifier(n_clauses=32, n_epochs=2, n_jobs=1, random_state=0)
    return corpus, *(model.fit(corpus.train.text, corpus.train.label) for model in models)


@pytest.mark.parametrize(
    "given", ["book", "model", "moved.clausewise", "outputs/all/edited.xlsx", "copy.yaml", "older/rules.yaml"]
)
def test_it_warns_of_the_texts_that_a_model_was_fitted_on(fitted, given, recwarn):
    corpus, book, model = fitted
    for path in ("outputs/all/rules.yaml", "outputs/all/edited.xlsx", "copy.yaml", "older/rules.yaml"):
        book.save(path)
    for path in ("outputs/all/model.clausewise", "moved.clausewise"):
        model.save(path)
    shutil.copyfile(FULL_MODEL, "older/model.clausewise")  # a format that has no digests
    for folder in ("outputs/all", "older"):
        lab.save_table(corpus.test, folder, "held_out")
    corpus.pooled.assign(text=corpus.pooled.text.str.upper()).to_csv("all.csv", index=False)
    given = {"book": book, "model": model}.get(given, given)

    fair = evaluate(given, "older/held_out.csv").model
    assert not fair.n_fitted_on and not recwarn.list
    with pytest.warns(UserWarning, match="fitted on 648 of the 810 texts of all.csv"):
        report = evaluate(given, "all.csv")
    assert report.model.scores["unseen_accuracy"] == fair.scores["accuracy"]
    assert "That flatters it" in report.html()


def test_a_book_from_elsewhere_is_not_accused(fitted):
    _, book, model = fitted
    book.save("outputs/mail/rules.yaml")
    model.save("outputs/mail/model.clausewise")
    assert run("old.yaml")[2]["model"]["n_fitted_on"] is None


def test_export_writes_sql_that_runs():
    names = ["--table", "mail", "--column", "body", "--output-column", "kind", "--reasons"]
    assert main(["export", "old.yaml", "--to", "DuckDB", "--output", "rules.sql", *names]) == 0
    database = duckdb.connect()
    database.execute("CREATE TABLE mail AS SELECT 'A PRIZE!' AS body")
    rows = database.sql(Path("rules.sql").read_text(encoding="utf-8")).select("body, kind, kind_rules")
    assert rows.fetchall() == [("A PRIZE!", "spam", [1])]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate none.yaml mail.csv --no-header", "none.yaml: No such file or directory."),
        ("evaluate old.yaml mail.csv --no-header --text-column 1 --label-column 2", "is a class of old.yaml"),
        ("evaluate old.yaml mail.csv --fail-under 80", "must be a number from 0 to 1"),
        ("evaluate old.yaml mail.csv --output .", "index.html is not from an earlier run"),
        ("export old.yaml --to duckdb --output new.yaml", "names a model"),
        ("export full.clausewise --to duckdb", "is a full model, and this needs a rule book"),
        ("import old.yaml --otherwise ham --output old.yaml", "would replace the input"),
        ("train mail.csv --from old.yaml --set min_precision=0.9", "keeps its own min_precision"),
    ],
)
def test_a_refusal_is_one_line_and_loses_nothing(command, message, capsys):
    shutil.copyfile(FULL_MODEL, "full.clausewise")
    Path("index.html").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(command.split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
