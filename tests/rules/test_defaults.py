"""What the default machine must keep doing on real text. Each run is seeded."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

from clausewise import RuleClassifier, load_corpus
from clausewise.evaluation.rival import LinearRival

TRAIN = load_corpus("sample").train


@pytest.mark.usefixtures("real_data")
@pytest.mark.parametrize(("name", "least"), [("mr", 0.77), ("banking77", 0.885)])
def test_accuracy_and_calibration_on_held_out_training_texts(name, least):
    rows = load_corpus(name).train.sample(frac=1, random_state=0)
    held, train = rows[:1500], rows[1500:]
    model = RuleClassifier(random_state=0).fit(train.text, train.label)
    accuracy = model.score(held.text, held.label)
    assert accuracy > least
    assert model.predict_proba(held.text).max(axis=1).mean() == pytest.approx(accuracy, abs=0.04)


@pytest.mark.usefixtures("real_data")
def test_a_class_of_one_text_in_a_hundred_is_found_about_as_well_as_by_the_weighted_svm():
    rows = load_corpus("r8").train.sample(frac=1, random_state=0)
    held, train = rows[:2000], rows[2000:]
    train = train[(train.label != "crude") | (train.groupby("label").cumcount() < 33)]
    ours, svm = (
        f1_score(held.label == "crude", model.fit(train.text, train.label == "crude").predict(held.text))
        for model in (RuleClassifier(calibration=0, random_state=0), LinearRival())
    )
    assert ours > svm - 0.06 > 0.6


def test_phrases_of_a_word_or_two_with_unequal_classes_are_learned_as_by_the_svm():
    rng = np.random.default_rng(0)
    leanings, chances = rng.normal(-0.6, 1, 2000), 1 / np.arange(20, 2020)
    phrases = [rng.choice(2000, size, p=chances / chances.sum()) for size in rng.integers(1, 4, 6000)]
    texts = [" ".join(f"w{word}" for word in words) for words in phrases]
    labels = [bool(leanings[words].sum() > -0.3) for words in phrases]
    ours, svm = (
        model.fit(texts[:4000], labels[:4000]).score(texts[4000:], labels[4000:])
        for model in (RuleClassifier(calibration=0, random_state=0), LinearRival())
    )
    assert ours > svm - 0.015 > 0.8


@pytest.mark.parametrize("rare", ["a", "b"])
def test_a_text_with_no_known_word_gets_the_label_of_the_training_texts_that_were_like_no_other(rare):
    common = "b" if rare == "a" else "a"
    texts = ["yes"] * 300 + ["no"] * 30 + [f"w{number}" for number in range(100)]
    labels = [common] * 300 + [rare] * 100 + [common] * 30
    assert RuleClassifier(random_state=0).fit(texts, labels).predict(["zzqx", "yes"]).tolist() == [
        rare,
        common,
    ]


@pytest.mark.parametrize("fuzzy", [True, False])
def test_weights_decide_a_text_that_both_classes_share(fuzzy):
    texts, labels = ["yes", "maybe", "maybe", "maybe", "no"] * 30, ["a", "a", "a", "b", "b"] * 30

    def label(class_weight=None, sample_weight=None):
        model = RuleClassifier(fuzzy=fuzzy, class_weight=class_weight, n_clauses=64, random_state=0)
        return model.fit(texts, labels, sample_weight).predict(["maybe"])[0]

    assert label() == "a"
    assert label(class_weight={"b": 8}) == label(sample_weight=[1, 0, 0, 1, 1] * 30) == "b"


@pytest.mark.parametrize("changes", [{"specificity": 9}, {"vote_limit": 50}, {"weighted": False}])
def test_a_setting_of_the_plain_machine_gives_plain_clauses_and_whole_words(changes):
    model, plain = (
        RuleClassifier(n_clauses=20, n_epochs=2, random_state=0, **changes, **more).fit(
            TRAIN.text, TRAIN.label
        )
        for more in ({}, {"fuzzy": False, "stems": False})
    )
    assert np.array_equal(model.class_sums(TRAIN.text), plain.class_sums(TRAIN.text))
    assert f"textbook Tsetlin Machine because {next(iter(changes))} is set, on whole words" in str(model)


def test_a_printed_model_shows_its_size_and_a_rule_for_each_class():
    model = RuleClassifier(random_state=0).fit(["a superb cast", "a dull plot"] * 20, ["good", "bad"] * 20)
    _, size, bad, good = str(model).splitlines()
    assert size.startswith(f"{len(model.clauses_):,} fuzzy clauses over 9 features")
    assert size.endswith("(a fuzzy Tsetlin Machine, on stems)")
    assert '"dull"' in bad
    assert '"superb"' in good
