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


def judged(settings):
    """Each setting has a validation score and the range of 1,000 test texts that all its seeds get right."""
    rows = [
        {
            "setting": name,
            "seed": seed,
            "validation": validation,
            "test": len(right) / 10,
            "texts_per_clause": 1,
        }
        | {"correct": {"test": np.isin(np.arange(1000), right)}}
        for name, (validation, right) in settings.items()
        for seed in range(3)
    ]
    results = pd.DataFrame(rows)
    return lab.judge_expansion(results, results.assign(epoch=1)).verdict


@pytest.mark.parametrize(
    ("right", "verdict"), [(range(800), "held"), (range(600), "failed"), (range(100, 805), "undecided")]
)
def test_a_lead_must_survive_other_test_texts_as_well_as_other_seeds(right, verdict):
    assert judged({"k=0": (70, range(700)), "k=3": (70, right)})["Expansion raises accuracy"] == verdict


def test_the_judged_setting_is_chosen_on_validation_and_missing_ones_are_untestable():
    verdicts = judged({"k=0": (70, range(700)), "k=3": (75, range(600)), "k=5": (71, range(900))})
    assert verdicts["Expansion raises accuracy"] == "failed"
    assert verdicts["A threshold from 0.5 to 0.7 beats a higher one"] == "not testable here"
