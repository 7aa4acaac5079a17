import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import cross_val_score

from clausewise import RuleClassifier, load_corpus
from clausewise.rules.calibration import fit_temperature

CORPUS = load_corpus("sample")
TRAIN, TEST = CORPUS.train, CORPUS.test
WORDS = ["good", "bad", "not", "dull", "the", "but", "great", "and", "zzqx"]


def small(**changes):
    return RuleClassifier(**{"n_clauses": 40, "n_epochs": 8, "random_state": 0, "n_jobs": 1} | changes)


def three_labels(table):
    return table.label.where(~table.text.str.contains(" and "), "both")


@pytest.fixture(scope="module")
def model():
    return small(vectors="bundled", contrast="but").fit(TRAIN.text, TRAIN.label)


@pytest.fixture(scope="module")
def plain():
    """Three classes, plain words, and clauses that both need and forbid words."""
    settings = {"specificity": 6.0, "present_start": 127, "vote_limit": 40, "max_features": 60}
    model = small(pairs=False, selection="frequency", **settings).fit(TRAIN.text, three_labels(TRAIN))
    assert model.clauses_.include.any(axis=2).all(axis=1).any()
    return model


def test_learns_from_text(model):
    assert model.score(TEST.text, TEST.label) > 0.62


def test_unknown_and_empty_texts_keep_their_rows(model):
    texts = ["good", "", "zzqx"]
    assert model.knows(texts).tolist() == [True, False, False]
    assert model.predict_proba(texts).sum(axis=1) == pytest.approx([1, 1, 1])
    assert model.predict(texts).tolist() == model.classes_[model.predict_proba(texts).argmax(axis=1)].tolist()
    assert model.predict([]).shape == (0,)


def test_scikit_learn_ranks_by_its_votes():
    assert cross_val_score(small(), TRAIN.text, TRAIN.label, cv=2, scoring="roc_auc").min() > 0.55


def test_threads_and_calibration_change_no_vote():
    one, other = (small(**c).fit(TRAIN.text, TRAIN.label) for c in ({}, {"n_jobs": 2, "calibration": 0}))
    assert np.array_equal(one.class_sums(TEST.text), other.class_sums(TEST.text))
    assert other.predict_proba(TEST.text).max() < 1 - 1e-6


def test_a_class_with_one_example_and_an_unseen_test_label():
    model = small().fit(["dull", "fun"] * 20 + ["odd"], ["no", "yes"] * 20 + ["rare"])
    assert model.predict_proba(["fun"]).shape == (1, 3)
    assert model.rules(["fun", "fun"], ["yes", "never seen"]).support.max() == 2
    assert np.isfinite(small().fit(["dull", "fun"], [0, 1]).predict_proba(["fun"])).all()


@pytest.mark.parametrize(
    ("texts", "labels", "changes", "cause"),
    [
        (["a", "b"], [["x", "y"], ["x"]], {"fuzzy": False}, "Several labels"),
        (["", "?"], ["x", "y"], {}, "no words"),
        (["a", "b"], ["x", "y"], {"vote_limit": 0}, "vote_limit"),
        (["a", "b"], ["x", "y"], {"similarity": 0.8}, "needs word vectors"),
        (["a", "b"], ["x", "y"], {"contrast": "even so"}, "single words"),
        (["a", "b"], ["x", "y"], {"blocked": "good"}, "list of words"),
    ],
)
def test_bad_input_is_named(texts, labels, changes, cause):
    with pytest.raises(ValueError, match=cause):
        small(**changes).fit(texts, labels)


def test_the_temperature_that_made_the_labels_is_recovered():
    rng = np.random.default_rng(0)
    sums = rng.normal(scale=100, size=(5000, 3))
    labels = (sums / 70 + rng.gumbel(size=sums.shape)).argmax(axis=1)
    assert fit_temperature(sums, np.eye(3)[labels]).temperature == pytest.approx(70, rel=0.07)
    several = sums / 70 + rng.logistic(size=sums.shape) > 0
    assert fit_temperature(sums, several, multilabel=True).temperature == pytest.approx(70, rel=0.07)


def test_a_prior_holds_the_temperature_of_log_odds_near_1_when_texts_are_few():
    sums, truth = np.array([[2.0, 0], [0, 2]]), np.eye(2)
    few, many = (fit_temperature(np.tile(sums, (n, 1)), np.tile(truth, (n, 1)), prior=5) for n in (1, 500))
    assert many.temperature < 0.4 < 0.9 < few.temperature < 1
    assert few.loss == pytest.approx(
        2 * np.log1p(np.exp(-2 / few.temperature)) + 5 * np.log(few.temperature) ** 2
    )


def test_a_contrast_marker_lets_the_machine_follow_word_order():
    texts, labels = ["good but bad", "bad but good", "good", "bad"] * 30, ["no", "yes", "yes", "no"] * 30
    assert small(contrast="but", pairs=False).fit(texts, labels).score(texts, labels) == 1
    assert small(pairs=False).fit(texts, labels).score(texts, labels) <= 0.75


@pytest.fixture(scope="module")
def fuzzy():
    return small(pairs=False, n_clauses=96).fit(TRAIN.text, three_labels(TRAIN))


@given(st.lists(st.sampled_from(WORDS), max_size=6), st.booleans())
def test_word_weights_are_brute_force_shapley_values(plain, fuzzy, tokens, is_fuzzy):
    model = fuzzy if is_fuzzy else plain
    why, words = model.explain(" ".join(tokens)), list(dict.fromkeys(tokens))
    subsets = [s for n in range(len(words) + 1) for s in itertools.combinations(words, n)]
    votes = pd.DataFrame(model.class_sums([" ".join(s) for s in subsets]), columns=model.classes_)
    lead = dict(zip(map(frozenset, subsets), votes[why.label] - votes[why.runner_up], strict=True))
    expected = [
        sum(
            (lead[s | {word}] - lead[s]) / (len(words) * math.comb(len(words) - 1, len(s)))
            for s in lead
            if word not in s
        )
        for word in words
    ]
    assert why.words.word.tolist() == words
    assert why.words.weight.tolist() == pytest.approx(expected, abs=1e-8)
    assert why.baseline == lead[frozenset()]


@pytest.mark.parametrize("compact", [False, True])
def test_weights_sum_to_the_margin_and_clauses_to_the_votes(model, compact):
    model = model.compact(TRAIN.text, TRAIN.label, 30) if compact else model
    for text in [*TEST.text[:20], "", "good but good"]:
        why, votes = model.explain(text), model.class_sums([text])[0]
        assert why.label == model.predict([text])[0]
        assert why.words.weight.sum() + why.baseline == pytest.approx(why.margin) == np.ptp(votes)
        by_label = why.clauses.groupby("label").weight.sum().reindex(model.classes_, fill_value=0)
        assert by_label.tolist() == pytest.approx(votes.tolist())


def test_an_explanation_names_the_neighbour_and_keeps_labels_as_text():
    labels = ["<script>", "$5 and $6"]
    model = small(vectors="bundled", vocabulary="closed", similarity=0.4).fit(
        ["excellent", "boring"] * 20, labels * 20
    )
    why = model.explain("superb")
    assert why.label == "<script>"
    assert "superb, as excellent" in str(why)
    assert "<script>" not in why._repr_html_()


def test_token_weights_follow_the_callers_split(model):
    why = model.explain("it isn't good, but fun")
    weights = model.token_weights(["it", "isn't", "good", ",", "but", "fun"], why.runner_up)
    assert weights[3] == 0
    assert weights.sum() == pytest.approx(why.baseline - why.margin)


def test_rules_are_short_enough_to_read(model):
    rules = model.rules(TEST.text, TEST.label)
    assert len(rules) == len(model.clauses_)
    assert set(rules.label[:10]) == {"negative", "positive"}
    assert rules.rule.str.count('"').max() <= 24
    assert rules.precision[:10].min() > 0.5


def test_compact_rules_mean_what_they_say(plain):
    short = plain.compact(TRAIN.text, three_labels(TRAIN), max_rules=25)
    rules, labels = short.rules(TEST.text, three_labels(TEST)), three_labels(TEST).to_numpy()
    assert 10 < len(rules) <= 25
    has = pd.DataFrame(short.lexicon_.transform(TEST.text).toarray(), columns=short.lexicon_.features)
    votes = pd.DataFrame(0.0, has.index, short.classes_)
    for rule in rules.itertuples():
        first, _, absent = rule.rule.replace(" and not ", " and none of ").partition(" and none of ")
        present, absent = has[first.split('"')[1::2]], has[absent.split('"')[1::2]]
        assert present.shape[1] + absent.shape[1] <= 3
        applies = (present.any(axis=1) if '" or "' in first else present.all(axis=1)) & ~absent.any(axis=1)
        assert rule.support == applies.sum()
        if rule.support:
            assert rule.precision == np.mean((labels[applies] == rule.label) == (rule.weight > 0))
        votes.loc[applies, rule.label] += rule.weight
    assert votes.to_numpy() + short.class_sums([""]) == pytest.approx(short.class_sums(TEST.text))


def test_each_compact_rule_is_part_of_a_clause_with_its_neighbours_listed(model):
    short = model.compact(TRAIN.text, TRAIN.label, max_rules=40)

    def clauses(m):
        return [
            {(half, m.lexicon_.features[f]) for half, part in enumerate(m.clauses_.literals(c)) for f in part}
            for c in range(len(m.clauses_))
        ]

    sources = clauses(model)
    for rule in clauses(short):
        assert any(rule <= source for source in sources)
        assert sum(len(name.split()) for _, name in rule) <= 3
    rules = short.rules()
    assert (rules.rule.str.contains("~") == (rules.neighbours != "")).all()
    assert not rules.neighbours.str.contains(r"\d more").any()
    assert short.score(TEST.text, TEST.label) > 0.58


@pytest.mark.parametrize(
    ("changes", "n_classes", "expected"),
    [
        ({}, 2, (1000, 10_000, 20, 0.75)),
        ({}, 6, (400, 800, 60, 0.5)),
        ({}, 52, (100, 200, 60, 0.5)),
        ({"n_clauses": 50, "drop": 0.0}, 2, (50, 500, 20, 0.0)),
    ],
)
def test_settings_left_open_suit_the_classes(changes, n_classes, expected):
    model = RuleClassifier(fuzzy=False, calibration=0, **changes).fit(
        ["a"] * 3 * n_classes, [*range(n_classes)] * 3
    )
    assert tuple(map(model.machine_.get, ["n_clauses", "vote_limit", "n_epochs", "drop"])) == expected


def test_the_last_epoch_and_every_third_before_it_vote_together():
    def votes(**changes):
        return small(fuzzy=False, calibration=0, **changes).fit(TRAIN.text, TRAIN.label).class_sums(TEST.text)

    singly = [votes(n_epochs=epoch, voting_epochs=1) for epoch in (8, 5, 2)]
    assert np.array_equal(votes(voting_epochs=2), sum(singly[:2]))
    assert np.array_equal(votes(voting_epochs=9), sum(singly))
