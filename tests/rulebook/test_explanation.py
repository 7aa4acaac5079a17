import copy
import io
from pathlib import Path

import pytest
from hypothesis import given, settings

from clausewise import RuleBook, load_model

from . import reference


@pytest.fixture(scope="module")
def book():
    return load_model(
        io.BytesIO(b"""
format: 1
start: {theft: -2, '<b>post</b>': 1}
rules:
  - {label: theft, points: 9, when: 'stole* OR theft'}
  - {label: '<b>post</b>', points: 6, when: 'card* AND (arriv* OR "in the post") AND NOT pin'}
""")
    )


def test_the_points_of_an_explanation_add_up(book):
    text = "My cards were stolen in the post"
    why = book.explain(text)
    assert why.rules.groupby("label").points.sum().tolist() == book.class_sums([text])[0].tolist() == [7, 7]
    assert why.rules.matched.tolist() == ["cards, in the post", "", "stolen", ""]
    assert (why.label, why.runner_up, why.margin) == ("<b>post</b>", "theft", 0)
    assert "tied with theft" in str(why)


def test_labels_stay_text_in_jupyter(book):
    page = book.explain("card arrived")._repr_html_()
    assert "&lt;b&gt;post" in page and "<b>post" not in page


def test_rules_are_measured_on_the_texts_given(book):
    texts = ["stolen", "stole it", "Stolen card arrived", "hello"]
    rule = book.rules(texts, ["theft", "theft", "<b>post</b>", "theft"]).set_index("label").loc["theft"]
    assert (rule.support, rule.precision, rule.example) == (3, 2 / 3, "stole it")
    assert rule.matched == "stole*: stolen, stole"


def test_a_text_to_which_no_rule_applies_is_unsure(book):
    answers = book.decide(["a theft", "hello"])
    assert answers.unsure.tolist() == [False, True]
    assert answers.reason.tolist() == ["stole* OR theft (+9)", "no rule applies"]
    assert "no rule applies" in str(book.explain("hello"))


@settings(max_examples=25)
@given(reference.books(max_rules=3), reference.texts)
def test_explanations_and_probabilities_agree_with_the_answer(book, text):
    model, expected = RuleBook.of(book), reference.predict(book, text)
    why, chances = model.explain(text), model.predict_proba([text])[0]
    sums = why.rules.groupby("label").points.sum().reindex(book.labels, fill_value=0)
    assert (why.label, sums.to_dict()) == (expected, reference.points(book, text))
    assert expected == (
        model.classes_[chances > 0.5].tolist() if book.multilabel else book.labels[chances.argmax()]
    )


def test_priority_and_otherwise_are_explained():
    model = load_model(Path(__file__).parents[1] / "fixtures/rules-2.yaml")
    texts = ["My card was stolen before it arrived", "Hello"]
    why = model.explain(texts[0])
    assert (why.rules.matched.tolist(), why.overruled.label.tolist()) == (["stolen"], ["card_arrival"])
    assert "by a rule of priority 1" in str(why) and "Not counted" in why._repr_html_()
    assert model.explain(texts[1]).rules.to_numpy().tolist() == [["general", "(otherwise)", 1, ""]]
    assert model.decide(texts).reason.tolist() == [
        'stole* OR "organi?ed crime" (+1, priority 1)',
        "no rule applies",
    ]
    assert "@card: card*, visa, mastercard" in str(model)


def test_a_book_without_texts_shows_no_support(book):
    fitted = RuleBook(max_terms=2).fit(["yes", "no"] * 5, ["a", "b"] * 5)
    assert (fitted.rules().support == 5).all()
    assert book.rules().support.isna().all() and copy.deepcopy(fitted).rules().support.isna().all()


def test_with_several_labels_a_priority_is_credited_to_its_own_label():
    rules = [{"label": "card", "when": "card"}, {"label": "fraud", "when": "stolen", "priority": 2}]
    why = RuleBook.from_rules(rules, several_labels=True).explain("stolen card")
    assert str(why).splitlines()[0] == "card, fraud (fraud by a rule of priority 2)"
