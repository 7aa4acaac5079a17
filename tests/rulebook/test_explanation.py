import io

import pytest

from clausewise import load_model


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
