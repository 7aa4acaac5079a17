"""`clausewise predict`."""

import gc
import io
import json
import subprocess
import sys
from functools import partialmethod
from pathlib import Path

import pandas as pd
import pytest

from clausewise import RuleBook, RuleClassifier, load_corpus, load_model
from clausewise.adapters import labelling
from clausewise.cli import main

ADDED = ["prediction", "probability", "known_words", "unsure", "reason"]
RULES = """
format: 1
start: {ham: 1}
rules:
  - {label: spam, points: 9, when: 'prize'}
  - {label: spam, points: 2, when: 'free'}
"""


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    texts = [f"{word} {thing}" for word in ("good", "dull") for thing in ("film", "plot", "cast")] * 10
    model = RuleClassifier(vectors=None, n_clauses=40, n_epochs=20, n_jobs=1, random_state=0).fit(
        texts, [1 if "good" in t else -1 for t in texts]
    )
    path = tmp_path_factory.mktemp("model") / "reviews.clausewise"
    model.save(path)
    return path


@pytest.fixture
def predict(model_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def predict(table, *options):
        Path("new.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
        return main(["predict", str(model_file), "new.csv", *options])

    return predict


def read(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def test_rows_keep_their_order_and_cells_across_chunks(predict, model_file, capfd, monkeypatch):
    monkeypatch.setattr(labelling.Table, "chunks", partialmethod(labelling.Table.chunks, chunk_rows=2))
    assert predict("id,text,prediction\n007,good,a\n2,,b\n3,zzqx,NA\n4,=1+1 dull,d\n5,good plot,e\n") == 0
    out, err = capfd.readouterr()
    rows = read(out)
    assert list(rows.columns[:6]) == ["id", "text", "prediction", "prediction_2", *ADDED[1:3]]
    assert list(rows.id) == ["007", "2", "3", "4", "5"]
    assert list(rows.prediction) == ["a", "b", "NA", "d", "e"]
    assert list(rows.text) == ["good", "", "zzqx", "'=1+1 dull", "good plot"]
    assert list(rows.known_words) == ["True", "False", "False", "True", "True"]
    assert list(rows.prediction_2[[0, 3, 4]]) == ["1", "-1", "1"]
    assert float(rows.probability[4]) == pytest.approx(
        load_model(model_file).predict_proba(["good plot"])[0, 1], abs=1e-4
    )
    assert "5; 2 had no word" in err


def test_options_name_the_column_and_the_encoding(predict):
    table = "titre;avis\né;good film\n".encode("cp1252")
    assert predict(table, "--text-column", "avis", "--encoding", "cp1252", "--output", "new/out.csv") == 0
    rows = read(Path("new/out.csv").read_text(encoding="utf-8-sig"))
    assert list(rows.iloc[0])[:3] == ["é", "good film", "1"]


def test_a_table_without_rows_gives_a_header(predict, capfd):
    assert predict("text\n") == 0
    [header] = capfd.readouterr().out.split()
    assert header.startswith("text,prediction,probability,known_words")


@pytest.mark.parametrize(
    ("table", "output", "message"),
    [
        ("text\ngood\n", "./new.csv", "would replace the input"),
        ("text\ngood\n", "out.xls", "Name a .csv"),
        ("text\ngood\n", "out.csv/out.csv", "Cannot write out.csv/out.csv: "),
        ("text\n" + "good " * 7000, "out.xlsx", "row 2 is over Excel's"),
        ("a,b\ngood,film\n", "out.csv", "--text-column"),
        ("text\nété\n".encode("cp1252"), "out.csv", "--encoding"),
        ('id,text\n1,good\n2,"never closed\n', "out.csv", "line 3"),
    ],
)
def test_a_fault_is_named_and_no_file_changes(predict, capfd, table, output, message):
    Path("out.csv").write_text("earlier")
    assert predict(table, "--output", output) == 1
    assert message in capfd.readouterr().err
    files = {path.name: path.read_bytes() for path in Path().iterdir()}
    assert files == {"out.csv": b"earlier", "new.csv": table if isinstance(table, bytes) else table.encode()}


def test_it_loads_no_library_that_it_does_not_need(model_file, tmp_path):
    (tmp_path / "new.csv").write_text("text\ngood\n")
    script = "import sys; from clausewise.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    printed = subprocess.check_output(
        [sys.executable, "-c", script, "predict", model_file, tmp_path / "new.csv"], text=True
    )
    assert "good,1," in printed
    assert not {"gensim", "lime", "matplotlib", "nbconvert", "torch"} & set(printed.split())


@pytest.fixture
def label(tmp_path, monkeypatch):
    """Label a table with a rule file, and return the records."""
    monkeypatch.chdir(tmp_path)

    def label(table, rules=RULES, **options):
        Path("rules.yaml").write_text(rules)
        Path("new.csv").write_text(table)
        labelling.label_table("rules.yaml", "new.csv", "out.json", **options)
        return pd.DataFrame(json.loads(Path("out.json").read_bytes()), dtype=object)

    return label


def test_a_rule_file_labels_every_row_and_gives_its_reasons(label, capfd):
    rows = label("Inbox\nid,message,type\n1,a prize,text\n2,,text\n3,hello,image\n")
    assert list(rows.columns) == ["id", "message", "type", *ADDED]
    assert rows.prediction.tolist() == ["spam", "ham", "ham"]
    assert rows.unsure.tolist() == [False, True, True]
    assert "prize" in rows.reason[0]
    err = capfd.readouterr().err
    assert "rows above the header: 1" in err and "column 'message': 3" in err


def test_a_saved_precision_leaves_unsure_rows_without_a_prediction(label, capfd):
    rows = label("a prize\nfree tonight\nhello\n", RULES + "min_lead: {spam: 5}", header=False)
    assert rows.prediction.tolist() == ["spam", None, None]
    assert rows.best_guess.tolist() == ["spam", "spam", "ham"]
    assert "2 have an empty prediction" in capfd.readouterr().err


def test_several_labels_are_a_list_or_joined(label):
    rules, table = RULES.replace("start: {ham: 1}", "several_labels: true"), "text\nfree prize\nhello\n"
    rules = rules.replace("spam, points: 2", "offer, points: 2")
    assert label(table, rules).prediction.tolist() == [["offer", "spam"], []]
    assert label(table, rules, label_separator=";").prediction.tolist() == ["offer;spam", ""]


@pytest.mark.parametrize("name", ["edited.xlsx", "broken.xlsx", "lone.xlsx", "rules.json"])
def test_predictions_never_replace_a_rule_file(predict, capfd, name):
    load_model(io.BytesIO(RULES.encode())).save("edited.xlsx")
    pd.DataFrame({"when": ["(("]}).to_excel("broken.xlsx", sheet_name="Rules ")
    pd.DataFrame({"Label": ["spam"], "Points": [1], "When": ["prize"]}).to_excel("lone.xlsx")
    Path("rules.json").write_text('{"format": 1, "start": {"a": 1, "b": 0}, "rules": []}')
    before = Path(name).read_bytes()
    assert predict("text\ngood\n", "--output", name) == 1
    assert "is a rule file" in capfd.readouterr().err
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        "{format: 2, start: {a: 1, b: 0}, rules: []}",
        "rules: []\nformat: 2\nstart: {a: 1, b: 0}",
        "  format: 2\r  start: {a: 1, b: 0}\r  'Rules' : []",
        '{"format": 2, "otherwise": "a", "rules": [{"label": "known_words", "points": 1, "when": "x"}]}',
    ],
)
def test_a_rule_file_is_kept_however_it_is_written(predict, capfd, content, encoding):
    Path("book.json").write_bytes(content.encode(encoding))
    assert isinstance(load_model("book.json"), RuleBook)
    assert predict("text\ngood\n", "--output", "book.json") == 1
    assert "is a rule file" in capfd.readouterr().err
    assert Path("book.json").read_bytes() == content.encode(encoding)


@pytest.mark.parametrize("name", ["out.xlsx", "out.json", "out.jsonl", "out.csv", "out.parquet"])
def test_predictions_replace_earlier_ones(predict, name):
    table = 'text,format,rules\n"good,\nrules: [none]",1,2\n'
    assert [predict(table, "--output", name) for _ in range(2)] == [0, 0]


def test_predictions_replace_those_of_the_first_release(predict):
    Path("out.csv").write_text("id,text,prediction,probability,known_words\n1,Rules: none,0,0.6,True\n")
    assert predict("text\ngood\n", "--output", "out.csv") == 0
    assert pd.read_csv("out.csv").text.tolist() == ["good"]


def test_labels_and_texts_that_look_like_formulas_come_back_as_they_were(label):
    texts = [f"={n} {word}" for word in ("prize", "hello") for n in range(10)]
    label("\n".join(["text", *texts]), RULES.replace("spam", "'+pos'").replace("ham", "'-neg'"))
    labelling.label_table("rules.yaml", "new.csv", "out.csv")
    assert "'=0 prize,'+pos" in Path("out.csv").read_text()
    rows = load_corpus("out.csv", label_column="prediction").pooled
    assert (set(rows.label), set(rows.text)) == ({"+pos", "-neg"}, set(texts))


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_full_disk_gives_one_line_for_a_workbook(predict, capfd):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        status = predict("text\ngood\n", "--output", "out.xlsx")
        gc.collect()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    [line] = capfd.readouterr().err.splitlines()
    assert status == 1 and "Cannot write out.xlsx" in line


def test_a_name_that_starts_with_a_tilde_is_a_file(model_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("~new table.csv").write_text("text\ngood film\n")
    assert main(["predict", str(model_file), "~new table.csv", "--output", "~$out.csv"]) == 0
    assert pd.read_csv(tmp_path / "~$out.csv").prediction.tolist() == [1]
