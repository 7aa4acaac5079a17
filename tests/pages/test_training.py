"""`clausewise train` end to end, and its page in a real browser."""

import shutil
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from clausewise import load_model
from clausewise.cli import main

HOSTILE = "</script><img src=x onerror=document.title=1>"
WORDS = {"theft": "stolen", "post": "arrived", HOSTILE: "charged", "=1+1": "refund"}


def table(n_each):
    cells = [(f"Card {n} was {word} <b>", label) for label, word in WORDS.items() for n in range(n_each)]
    return pd.DataFrame(cells, columns=["text", "label"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("train")):
        rows = table(100)
        rows.loc[3, "label"], rows.loc[10:14, "label"] = "post", ""
        rows.to_csv("mail.csv", index=False)
        assert main(["train", "mail.csv", "--set", "precision=0.9"]) == 0
        return Path("outputs/mail").resolve()


def test_the_saved_models_are_the_ones_that_the_page_scores(folder, capsys):
    scores = pd.read_csv(folder / "scores.csv", index_col="model").accuracy
    for name, file in [
        ("rule book", "rules.yaml"),
        ("rule book", "rules.xlsx"),
        ("full model", "model.clausewise"),
    ]:
        assert main(["evaluate", str(folder / file), str(folder / "held_out.csv")]) == 0
        printed = capsys.readouterr().out
        assert f"accuracy {scores[name]:.1%}" in printed and "saved threshold" in printed
    assert scores["rule book"] > 0.95 > 0.5 > scores["majority class"]
    assert pd.read_csv(folder / "suspect_labels.csv").row[0] == 5


def test_the_page_labels_a_message_and_searches_the_rules_offline(folder):
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 360, "height": 700}
        )
        problems = []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.goto((folder / "index.html").as_uri())
        assert "Rows without a label were not used: 5" in page.inner_text(".findings")

        page.fill("#message", "Why was I CHARGED?")
        assert page.inner_text("#answer .label") == HOSTILE
        assert "charged" in page.inner_text("#answer code")
        page.fill("#message", "hello")
        assert "no rule applies" in page.inner_text("#answer")

        page.fill("#search", "Stolen")
        assert page.locator("#rules .label:visible").all_inner_texts() == ["theft"]
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator("img").count() == 1 and not page.locator("b").count()
        assert problems == []


def test_an_edited_book_is_never_replaced_and_can_be_updated(folder, tmp_path, monkeypatch, capsys):
    shutil.copytree(folder, tmp_path / "outputs/mail")
    monkeypatch.chdir(tmp_path)
    rules = tmp_path / "outputs/mail/rules.yaml"
    edited = rules.read_text() + "  - {label: theft, points: 7, when: robbed, locked: true, note: Ours}\n"
    rules.write_text(edited)
    new = pd.DataFrame({"text": [f"Card {n} was blocked" for n in range(50)], "label": "pin"})
    pd.concat([table(100), new]).to_csv("mail.csv", index=False)

    assert main(["train", "mail.csv"]) == 1
    assert "has been edited" in capsys.readouterr().err
    assert main(["train", "mail.csv", "--from", str(rules)]) == 0
    assert rules.read_text() == edited
    updated = load_model("outputs/mail-2/rules.yaml")
    assert updated.predict(["blocked", "robbed"]).tolist() == ["pin", "theft"]
    assert "Ours" in updated.rules().note.tolist()
    assert "What did the update change?" in (tmp_path / "outputs/mail-2/index.html").read_text(
        encoding="utf-8"
    )


def test_several_labels_for_a_text_in_a_table_too_small_to_judge_by(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    kinds = {"stolen": "theft", "refund": "money", "stolen, so a refund": "theft;money", "fine": ""}
    cells = [(f"Card {n} was {words}", labels) for words, labels in kinds.items() for n in range(30)]
    pd.DataFrame(cells).to_csv("mail.csv", index=False, header=False)
    assert main(["train", "mail.csv", "--no-header", "--set", "label_separator=;"]) == 0
    assert capsys.readouterr().out.startswith("The data is too small to tell")
    for file in ("rules.yaml", "model.clausewise"):
        predicted = load_model(f"outputs/mail/{file}").predict([f"Card was {words}" for words in kinds])
        assert predicted == [["theft"], ["money"], ["money", "theft"], []]
    assert pd.read_csv("outputs/mail/scores.csv").micro_f1[0] == 1
