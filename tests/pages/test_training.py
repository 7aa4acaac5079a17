"""`clausewise train` end to end, and its pages in a real browser."""

import html
import io
import json
import re
import shlex
import shutil
from contextlib import chdir, redirect_stdout
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from clausewise import load_corpus, load_model
from clausewise.cli import main

HOSTILE = "</script><img src=x onerror=document.title=1>"
WORDS = {"theft": "stolen", "post": "arrived", HOSTILE: "charged", "=1+1": "refund"}
TABLE, FOLDER = "my mail's.csv", "outputs/my mail's"
EDITED = """\
format: 2
several_labels: true
otherwise: other
lists: {cards: [card*, visa]}
rules:
  - {label: theft, points: 7, when: '@cards NEAR/3 robbed', locked: true, note: Ours}
  - {label: theft, points: 2, when: 'remind*', locked: true, priority: 1}
  - {label: theft, points: 1, when: 'reminding AND today', locked: true}
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The folder in which `train` ran."""
    with chdir(tmp_path_factory.mktemp("train")):
        cells = [(f"Card {n} was {word} <b>", label) for label, word in WORDS.items() for n in range(100)]
        rows = pd.DataFrame(cells, columns=["the body", "label"])
        rows.loc[3, "label"], rows.loc[10:14, "label"] = "post", ""
        rows.to_csv(TABLE, index=False)
        assert main(["train", TABLE, "--text-column", "the body", "--set", "precision=0.9"]) == 0
        return Path.cwd()


@pytest.fixture(scope="module")
def updated(tmp_path_factory):
    """The folder in which a book of several labels was updated on a small table, and what was printed."""
    with chdir(tmp_path_factory.mktemp("update")), redirect_stdout(io.StringIO()) as printed:
        kinds = {"stolen": "theft", "refund": "money", "stolen, so a refund": "theft;money", "fine": "other"}
        cells = [(f"Card {n} was {words}", labels) for words, labels in kinds.items() for n in range(30)]
        pd.DataFrame(cells).to_csv("mail.csv", index=False, header=False)
        Path("edited.yaml").write_text(EDITED)
        settings = ["--set", "label_separator=;", "add_terms=5"]
        assert main(["train", "mail.csv", "--no-header", "--from", "edited.yaml", *settings]) == 0
        return Path.cwd(), printed.getvalue()


@pytest.fixture
def folder(home, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(home, tmp_path / "copy"))
    return Path(FOLDER)


@pytest.fixture(scope="module")
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, problems = browser.new_page(viewport={"width": 360, "height": 700}), []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        yield page
    assert problems == []


def test_the_saved_models_are_the_ones_that_the_page_scores(folder, capsys):
    scores = pd.read_csv(folder / "scores.csv", index_col="model").accuracy
    for name, file in [("rule book", "rules.xlsx"), ("full model", "model.clausewise")]:
        assert main(["evaluate", str(folder / file), str(folder / "held_out.csv")]) == 0
        printed, warned = capsys.readouterr()
        assert f"accuracy {scores[name]:.1%}" in printed and "saved threshold" in printed and not warned
    assert scores["rule book"] > 0.95 > 0.5 > scores["majority class"] and "plain rule book" in scores
    assert load_model(folder / "rules.yaml").min_precision == 0.5
    assert pd.read_csv(folder / "suspect_labels.csv").row[0] == 5


def test_one_file_has_one_test_set_and_the_rest_brings_a_warning(folder, capsys):
    corpus = load_corpus(TABLE, text_column="the body")
    assert pd.read_csv(folder / "held_out.csv").text.tolist() == corpus.test.text.tolist()
    assert main(["evaluate", str(folder / "rules.yaml"), TABLE]) == 0
    assert f"was fitted on {len(corpus.train)} of the 395 texts" in capsys.readouterr().err


def test_the_pages_commands_work_when_pasted_and_keep_the_original(folder, monkeypatch):
    rules, opened = folder / "rules.yaml", []
    rules.write_text(rules.read_text(encoding="utf-8").replace("stolen", "robbed"), encoding="utf-8")
    monkeypatch.setattr(
        "clausewise.workbench.serving.serve", lambda *a, **k: opened.append((*a, k["text_column"]))
    )
    commands = re.findall(r"<pre><code>clausewise (.*?)</code>", (folder / "index.html").read_text("utf-8"))
    assert [main(shlex.split(html.unescape(command))) for command in commands] == [0] * 4
    assert opened == [(rules, Path(TABLE), "the body")]
    changed = pd.DataFrame(json.loads((folder / "evaluation/evaluation.json").read_bytes())["changed"])
    assert set(changed.file) == {TABLE}
    assert pd.read_csv(TABLE)["the body"][changed.row - 2].tolist() == changed.text.tolist()


@pytest.mark.parametrize("name", ["rules.yaml", "held_out.csv", "suspect_labels.csv", "index.html"])
def test_an_edited_file_is_never_replaced(folder, name, capsys):
    edited = (folder / name).read_bytes() + b"\n# mine\n"
    (folder / name).write_bytes(edited)
    assert main(["train", TABLE]) == 1
    assert f"{name} has been edited" in capsys.readouterr().err
    assert (folder / name).read_bytes() == edited


def test_the_page_labels_a_message_and_searches_the_rules_offline(home, page):
    page.goto((home / FOLDER / "index.html").as_uri())
    assert "Rows without a label were not used: 5" in page.inner_text(".findings")
    assert "a plain one without that floor" in page.inner_text(".findings")
    page.fill("#message", "Why was I CHARGED?")
    assert page.inner_text("#answer .label") == HOSTILE
    assert "charged" in page.inner_text("#answer code")
    page.fill("#message", "hello")
    assert "no rule applies" in page.inner_text("#answer")
    page.fill("#message", " ".join(WORDS.values()))
    assert page.locator("#answer .total").count() == 4
    assert re.search(r"It leads by \d+, and the saved threshold needs \d+", page.inner_text("#answer"))

    page.fill("#search", "Stolen")
    assert page.locator("#rules .label:visible").all_inner_texts() == ["theft"]
    page.fill("#search", "tole")
    assert page.inner_text("#found") == "Rules found: 0"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("img").count() == 1 and not page.locator("b").count()


def test_an_update_keeps_the_books_own_rules_and_setting(updated):
    home, printed = updated
    assert printed.startswith("The data is too small to tell")
    assert (home / "edited.yaml").read_text() == EDITED
    book, model = (load_model(home / "outputs/mail-2" / name) for name in ("rules.yaml", "model.clausewise"))
    texts = ["Card was stolen, so a refund", "Card was fine"]
    assert book.predict(texts) == model.predict(texts) == [["money", "theft"], ["other"]]
    assert book.min_precision is None and "Ours" in book.rules().note.tolist()
    assert pd.read_csv(home / "outputs/mail-2/scores.csv").micro_f1[0] == 1


def test_the_page_shows_lists_priorities_and_otherwise(updated, page):
    page.goto((updated[0] / "outputs/mail-2/index.html").as_uri())
    assert "What did the update change?" in page.inner_text("#changes")
    assert all(
        text in page.inner_text("#rules") for text in ("card*, visa", "priority 1", "gets the label other")
    )
    assert "--no-header '--label-separator=;'" in page.inner_text("#files")
    page.fill("#message", "reminding you that my visa was robbed")
    assert "overridden by a higher priority" in page.inner_text("#answer")
    page.fill("#search", "reminding")
    assert page.locator("#results code").all_inner_texts() == ["remind*", "reminding AND today"]
    assert page.locator("#results h3").count() == 2
