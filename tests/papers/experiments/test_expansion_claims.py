import numpy as np
import pandas as pd
import pytest

from clausewise import lab

TEXTS = np.arange(1000)
RAISES = "Expansion raises accuracy"


def fit(name, neighbours=0, similarity=None, validation=70, right=range(700), peak=0, coverage=10):
    """A fit that labels the texts in `right` correctly, and does best at epoch `peak`."""
    by_epoch = np.array([np.isin(TEXTS, range(700 if epoch == peak else 500)) for epoch in range(4)])
    arrays = {"test": np.isin(TEXTS, right), "test by epoch": by_epoch, "coverage": coverage + TEXTS[:40] % 3}
    values = {"neighbours": neighbours, "similarity": similarity}
    return {"setting": name, "validation": validation, "correct": arrays} | values


def judged(*fits):
    return lab.judge_expansion(pd.DataFrame(fits), pd.DataFrame())


@pytest.mark.parametrize(
    ("right", "verdict"), [(range(800), "held"), (range(600), "failed"), (range(100, 805), "undecided")]
)
def test_a_lead_must_survive_other_test_texts(right, verdict):
    assert judged(fit("plain"), fit("three", 3, right=right)).verdict[RAISES] == verdict


def test_the_judged_setting_is_chosen_on_validation_and_missing_ones_are_untestable():
    claims = judged(fit("k=0"), fit("k=3", 3, None, 75, range(600)), fit("k=5", 5, None, 71, range(900)))
    assert claims.verdict[RAISES] == "failed"
    assert claims.evidence[RAISES].startswith("k=3 vs k=0: -10.0 points")
    assert claims.verdict["A threshold from 0.5 to 0.7 beats a higher one"] == "not testable here"


def test_settings_are_known_by_their_values_and_not_their_names():
    claims = judged(
        fit("a"),
        fit("b", 5, peak=3, right=range(800)),
        fit("c", 10, peak=1, coverage=20),
        fit("d", 3, 0.6, validation=80, right=range(900)),
        fit("e", 3, 0.9),
        fit("a variant of a", validation=99),
    )
    assert claims.verdict.tolist() == ["held"] * 5
    pairs = ["d vs a", "b vs c", "d vs e", "b vs c", "c vs a"]
    assert claims.evidence.str[:6].tolist() == pairs


def test_a_sweep_without_expansion_tests_nothing():
    assert set(judged(fit("k=0")).verdict) == {"not testable here"}


def test_a_verdict_says_when_its_baseline_is_no_better_than_the_majority_class():
    fits = fit("k=0"), fit("k=3", 3, right=range(800))
    for share, verdict in [(600, "held"), (750, "held, but its baseline has not learned")]:
        fits[0]["correct"]["majority"] = share > TEXTS
        claims = judged(*fits)
        assert claims.verdict[RAISES] == verdict
    assert claims.evidence[RAISES].endswith("k=0 scores 70.0%, the majority class 75.0%")


def test_further_seeds_of_one_setting_do_not_change_the_choice():
    first_seeds = fit("k=0"), fit("k=3", 3, validation=75), fit("k=5", 5, validation=74)
    assert judged(*first_seeds, fit("k=3", 3, validation=60)).evidence[RAISES].startswith("k=3 vs k=0")
