import numpy as np
import pandas as pd
import pytest

from clausewise import RuleClassifier, lab, load_corpus

CORPUS = load_corpus("sample")


def test_a_trial_scores_what_a_plain_fit_gives():
    model = RuleClassifier(n_clauses=20, n_epochs=3, voting_epochs=1, random_state=0)
    trial = lab.rule_trial(model, CORPUS.train, {"test": CORPUS.test}, setting="k=0")
    results, curves = lab.run_rule_trials([trial], n_jobs=1)
    expected = 100 * model.fit(CORPUS.train.text, CORPUS.train.label).score(
        CORPUS.test.text, CORPUS.test.label
    )
    assert results.test[0] == curves.test[2] == pytest.approx(expected)
    assert 100 * results.correct[0]["test"].mean() == pytest.approx(expected)
    assert curves.epoch.tolist() == [1, 2, 3]


def test_the_papers_protocol_scores_the_mean_of_the_last_epochs():
    model = RuleClassifier(n_clauses=20, n_epochs=4, random_state=0)
    trial = lab.rule_trial(model, CORPUS.train, {"test": CORPUS.test})
    results, curves = lab.run_rule_trials([trial], last_epochs=3, n_jobs=1)
    assert curves.test.nunique() > 1
    assert results.test[0] == pytest.approx(curves.test[1:].mean())
    assert 100 * results.correct[0]["test"].mean() == pytest.approx(results.test[0])


def test_coverage_counts_rules_as_they_are_printed():
    model = RuleClassifier(n_clauses=20, n_epochs=3, random_state=0)
    test = CORPUS.test[:160]  # groups of equal size
    results, _ = lab.run_rule_trials([lab.rule_trial(model, CORPUS.train, {"test": test})], n_jobs=1)
    rules = model.fit(CORPUS.train.text, CORPUS.train.label).rules(test.text, test.label)
    assert results.texts_per_clause[0] == pytest.approx(100 * rules.support.mean() / len(test))


def test_a_gain_is_paired_and_the_seeds_spread_stays_out_of_the_interval():
    right = {("a", 0): 200, ("a", 1): 200, ("b", 0): 212, ("b", 1): 228}
    fits = [{"setting": name, "correct": {"test": np.arange(400) < n}} for (name, _), n in right.items()]
    scores = lab.score_fits(pd.DataFrame(fits), "setting", against="a")
    a, b = scores.loc["a"], scores.loc["b"]
    assert (a.accuracy, b.accuracy, b.gain, a["seed sd"], b.seeds) == pytest.approx((50, 55, 5, 0, 2))
    assert b["seed sd"] == pytest.approx(np.std([53, 57], ddof=1))
    assert a.high - a.low == pytest.approx(2 * 1.96 * 50 / np.sqrt(400), rel=0.1)
    assert b.low < a.high and b["gain low"] > 0
