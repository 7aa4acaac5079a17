import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clausewise import load_model
from clausewise.cli import main
from clausewise.evaluation import drift
from clausewise.evaluation.drift import Period, find_drift, read_period

RULES = """
format: 1
rules:
  - {label: delivery, points: 2, when: parcel}
  - {label: fee, points: 2, when: charge}
"""
FILLER = [f"word{number}" for number in range(60)]


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    path = tmp_path_factory.mktemp("drift") / "rules.yaml"
    path.write_text(RULES)
    return path


@pytest.fixture(scope="module")
def book(rules):
    return load_model(rules)


def texts(n_texts, seed, parcels=0.5):
    rng = np.random.default_rng(seed)
    keys = np.where(rng.random(n_texts) < parcels, "parcel", "charge")
    return [
        " ".join([key, *words]) for key, words in zip(keys, rng.choice(FILLER, (n_texts, 4)), strict=True)
    ]


def compare(book, before, after):
    periods = (Period("t.csv", len(own), pd.Series(own), []) for own in (before, after))
    return find_drift(book, *periods)


def found(report):
    return {(row.kind, row.name): row for row in report.changes[report.changes.drift].itertuples()}


def test_random_samples_seldom_raise_an_alarm(book):
    alarms = [compare(book, texts(200, seed), texts(200, seed + 100)).drift for seed in range(40)]
    assert sum(alarms) <= 3


def test_a_moved_label_is_found_with_its_rule_and_examples_from_where_it_is_commoner(book):
    before, after = texts(500, 0), texts(400, 1, parcels=0.7)
    changes = found(compare(book, before, after))
    assert set(changes) == {("label", "delivery"), ("label", "fee"), ("rule", "parcel"), ("rule", "charge")}
    assert changes["label", "fee"].after == pytest.approx(np.mean(book.predict(after) == "fee"))
    assert all(one["text"] == before[one["row"]] for one in changes["label", "fee"].examples)
    assert [one["text"][:6] for one in changes["rule", "parcel"].examples] == ["parcel"] * 3


def test_a_new_subject_of_old_words_is_found_as_a_pair(book):
    new = [f"{text} word1 word2" for text in texts(40, 2)]
    changes = found(compare(book, texts(1000, 0), texts(960, 1) + new))
    assert list(changes) == [("word", "word1 + word2")]


def test_uncovered_texts_are_found_and_words_of_the_same_texts_are_listed_once(book):
    changes = found(compare(book, texts(500, 0), texts(470, 1) + [f"crypto wallet {n}" for n in range(30)]))
    assert changes["coverage", "no rule applies"].after == pytest.approx(0.06)
    assert [kind for kind, _ in changes].count("word") == 1


def test_a_significant_trifle_is_no_drift(book):
    before = ["parcel"] * 10_000 + ["charge"] * 10_000
    assert not compare(book, before, ["parcel"] * 10_500 + ["charge"] * 9_450 + ["charge crypto"] * 50).drift
    assert compare(book, before, ["parcel"] * 11_200 + ["charge"] * 8_800).drift


@settings(max_examples=15)
@given(st.lists(st.text(min_size=1, max_size=12), min_size=1, max_size=20))
def test_a_table_never_differs_from_itself(book, some):
    assert not compare(book, some, some).drift


def test_a_long_table_is_sampled_from_end_to_end(tmp_path, monkeypatch):
    monkeypatch.setattr(drift, "SAMPLE", 50)
    (tmp_path / "t.csv").write_text("id,text\n1,\n" + "".join(f"{n},row {n}\n" for n in range(3, 1003)))
    period = read_period(tmp_path / "t.csv")
    assert (period.n_texts, len(period.texts)) == (1000, 50)
    assert period.texts.tolist() == [f"row {n}" for n in period.texts.index]
    assert period.texts.index.min() < 200 < 800 < period.texts.index.max()


def test_the_command_writes_a_page_and_json_and_sets_its_status(rules, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": texts(300, 0)}).to_csv("may.csv")
    pd.DataFrame({"text": texts(260, 1) + ["<script>crypto</script>"] * 40}).to_csv("june.csv")
    command = ["monitor", str(rules), "may.csv"]
    assert main([*command, "may.csv", "--fail-on-drift"]) == 0
    assert json.loads(Path("outputs/drift/drift.json").read_bytes())["drift"] is False
    assert main([*command, "june.csv"]) == 0
    assert main([*command, "june.csv", "--fail-on-drift"]) == 1
    assert json.loads(Path("outputs/drift/drift.json").read_bytes())["drift"] is True
    page = Path("outputs/drift/index.html").read_text("utf-8")
    assert "&lt;script&gt;crypto" in page
    assert "<script" not in page

    Path("empty.csv").write_text("text\n")
    assert main([*command, "empty.csv"]) == 1
    assert "empty.csv has no texts" in capsys.readouterr().err


def test_two_tables_of_one_name_go_by_their_paths(rules, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for month, parcels in (("may", 0.9), ("june", 0.1)):
        Path(month).mkdir()
        pd.DataFrame({"text": texts(100, 0, parcels)}).to_csv(f"{month}/texts.csv")
    assert main(["monitor", str(rules), "may/texts.csv", "june/texts.csv"]) == 0
    changes = json.loads(Path("outputs/drift/drift.json").read_bytes())["changes"]
    tables = {row["name"]: row["examples"][0]["table"] for row in changes if row["kind"] == "label"}
    assert tables == {"delivery": "may/texts.csv", "fee": "june/texts.csv"}
