import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise import audit
from clausewise.auditing.negation import verb_end
from clausewise.auditing.sentences import short_statements

THINGS = ["cast", "plot", "music", "ending", "script", "camera", "pace", "story", "hero", "title"]
WORDS = dict.fromkeys(["warm", "funny", "good", "great"], 1) | dict.fromkeys(
    ["dull", "slow", "bad", "poor"], -1
)
TEXTS = [f"The {thing} is {word}." for thing in THINGS for word in WORDS]
LABELS = ["positive" if sign > 0 else "negative" for _ in THINGS for sign in WORDS.values()]


def score(text):
    return sum(sign for word, sign in WORDS.items() if word in text)


def model_of(scoring):
    return lambda texts: [0.9 if scoring(text) > 0 else 0.1 for text in texts]


@pytest.mark.parametrize(
    ("scoring", "rates", "verdict"),
    [
        (lambda text: score(text.split(" but ")[-1]), [1, 0], "follows the rule"),
        (lambda text: score(text.split(",")[-1]), [1, 1], "does not follow the rule"),
        (score, [0, 0], "does not follow the rule"),
    ],
)
def test_built_sentences_tell_the_marker_from_the_position(scoring, rates, verdict):
    report = audit(model_of(scoring), TEXTS, LABELS)
    built = report.built.summary
    assert built.loc["model", ["pairs", "pass_rate", "with_and", "verdict"]].tolist() == [40, *rates, verdict]
    assert built[["pass_rate", "with_and"]][1:].to_numpy().tolist() == [[1, 0], [0, 0], [1, 1]]
    assert built.verdict[1:].str.startswith("follows").tolist() == [True, False, False]
    assert report.built.cases.text.str.fullmatch(r"The \w+ is \w+, but the \w+ is \w+").all()
    # Built sentences stay out of the figures for natural ones.
    assert report.sentences.empty
    assert report.verdict.startswith("There are too few sentences to tell")
    assert "<b>Built sentences.</b> The model" in report.to_html()


def test_a_concessive_is_built_in_both_places():
    built = audit(
        model_of(lambda text: score(text.split(",")[-1])), TEXTS, marker=["although", "despite"]
    ).built
    opens = built.cases.text.str.startswith("Although the ")
    assert built.cases.passes.tolist() == opens.tolist() == [False, True] * 20
    assert built.summary.verdict.str.startswith("follows").tolist() == [False, True, False, False]


def test_sentences_are_built_only_in_the_language_of_the_marker():
    texts = [thing + word for thing in "菜汤饭面" for word in ("很好吃", "太难吃")]
    model = model_of(lambda text: "好" in text.split("但是")[-1])
    report = audit(model, texts, marker="但是")
    assert report.built.cases.text.str.fullmatch("....，但是....").all()
    assert report.built.pass_rate == 1
    assert "too few" in report.built.verdict
    assert "English" in report.negation.verdict
    with pytest.raises(ValueError, match="set marker"):
        audit(model, texts)
    assert "Set marker" in audit(model, texts, allow_empty=True).built.verdict


@given(st.permutations(TEXTS[:12]))
def test_the_order_of_the_texts_does_not_matter(texts):
    assert short_statements(texts, [], 3) == short_statements(TEXTS[:12], [], 3)


@pytest.mark.parametrize(
    ("scoring", "rate", "verdict"),
    [
        (lambda text: score(text) * (-1 if " not " in text else 1), 1, "follows the rule"),
        (lambda text: score(text) - 5 * (" not " in text), 0.5, "does not follow the rule"),
        (lambda text: score(text) * (-1 if len(text.split()) == 5 else 1), 0, "does not follow the rule"),
        (score, 0, "does not follow the rule"),
    ],
)
def test_negation_must_work_in_both_directions_and_for_not_alone(scoring, rate, verdict):
    negation = audit(model_of(scoring), TEXTS, LABELS).negation
    assert (negation.pass_rate, negation.outcome) == (rate, verdict)
    assert negation.summary.pass_rate.tolist()[1:] == [1, 0, 0]
    assert negation.summary.verdict[1:].str.startswith("follows").tolist() == [True, False, False]
    assert (
        negation.cases.negated_text.tolist() == negation.cases.text.str.replace(" is ", " is not ").tolist()
    )
    assert " is actually " in str(negation)


@pytest.mark.parametrize(
    "text",
    [
        "It isn't good",
        "It is never dull",
        "Is it good",
        "If it is good I will go",
        "The film's end works",
        "It is about a dog",
        "It is pretty good",
        "There is a plot",
        "The man who is tall sings",
        "It has been fun",
        "It is warm and the cast is good",
    ],
)
def test_what_is_not_a_plain_statement_is_not_negated(text):
    assert verb_end(text) is None


def test_a_statement_that_the_model_gets_wrong_is_not_negated():
    labels = ["negative", *LABELS[1:]]
    assert set(audit(model_of(score), TEXTS, labels).negation.cases.text) == set(TEXTS[1:])


def test_negation_runs_only_where_it_has_a_meaning():
    def negation(model, labels=None, texts=TEXTS, **options):
        return audit(model, texts, labels, allow_empty=True, **options).negation

    spam, names = (
        model_of(lambda text: "cast" in text),
        pd.Series(LABELS).map({"positive": "spam"}).fillna("ham"),
    )
    assert "'ham', 'spam' do not seem opposite" in negation(spam, names).verdict
    assert negation(spam, names, negation=True).outcome != "not run"
    assert negation(model_of(score), LABELS, negation=False).outcome == "not run"
    assert "has 10" in negation(lambda texts: [text.split()[1] for text in texts]).verdict
    assert "too few" in negation(model_of(score), texts=TEXTS[:8], negation=True).verdict

    def numbered(texts):
        return np.array(
            [any(w in text for w in ("bad", "terrible", "awful", "horrible", "poor")) for text in texts]
        )

    assert negation(numbered).outcome != "not run"
