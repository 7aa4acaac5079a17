import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

from clausewise._utils.extras import Unavailable
from clausewise.lab import run_systems, score_systems
from clausewise.papers.experiments.comparison import _macro_f1

TRAIN = pd.DataFrame({"text": ["good film", "dull film"] * 10, "label": ["up", "down"] * 10})
TEST = pd.DataFrame({"text": ["good", "dull"] * 20, "label": ["up", "down"] * 20})


class Keyword:
    def fit(self, texts, labels):
        self.ballast = np.ones(125_000)

    def predict(self, texts):
        return ["up" if "good" in text else "down" for text in texts]


class Guess(Keyword):
    random_state = None

    def predict(self, texts):
        return np.random.default_rng(self.random_state).choice(["up", "down"], len(texts))


class Peeks(Keyword):
    sees_test_texts = True

    def fit(self, texts, labels, unlabelled):
        assert unlabelled == TEST.text.tolist()


class Missing(Keyword):
    def fit(self, texts, labels):
        raise Unavailable("needs weights")


class Numbers(Keyword):
    def predict(self, texts):
        return [1] * len(texts)


def test_a_users_systems_are_seeded_scored_and_kept_apart_from_failures():
    pipeline = make_pipeline(CountVectorizer(), SGDClassifier())
    systems = {
        "keyword": Keyword(),
        "guess": Guess(),
        "slow": Guess(),
        "peeks": Peeks(),
        "pipeline": pipeline,
    }
    systems |= {"missing": Missing(), "numbers": Numbers()}
    runs = run_systems(systems, TRAIN, TEST, seeds=[1, 2, 3], one_seed=["slow"], n_jobs=1)
    counts = {"keyword": 1, "guess": 3, "slow": 1, "peeks": 1, "pipeline": 3, "missing": 1, "numbers": 1}
    assert runs.system.value_counts().to_dict() == counts
    reasons = runs.set_index("system")["not run"].dropna()
    assert reasons["missing"] == "needs weights" and "labels of the training data" in reasons["numbers"]
    assert not hasattr(systems["keyword"], "ballast") and pipeline[-1].random_state is None

    scores = score_systems(runs, TEST.label, against="keyword")
    assert set(scores.index) == set(systems) - set(reasons.index)
    guesses = [
        np.mean(np.random.default_rng(seed).choice(["up", "down"], 40) == TEST.label) for seed in (1, 2, 3)
    ]
    assert scores.accuracy["guess"] == pytest.approx(100 * np.mean(guesses))
    assert scores.seeds[["guess", "slow"]].tolist() == [3, 1]
    assert scores["seed sd"]["guess"] == pytest.approx(100 * np.std(guesses, ddof=1))
    assert scores.lead["guess"] == pytest.approx(scores.accuracy["guess"] - 100)
    assert scores["lead high"]["guess"] < 0 == scores["lead low"]["peeks"]
    assert scores.low["slow"] < scores.accuracy["slow"] < scores.high["slow"]
    assert scores.p["guess"] < 0.01 and scores.p["peeks"] == 1 and np.isnan(scores.p["keyword"])
    assert scores.index[scores["sees test texts"]].tolist() == ["peeks"]
    assert scores.megabytes["keyword"] == pytest.approx(1, abs=0.01)


def test_what_is_not_a_system_is_refused():
    for wrong in (Keyword, len):
        with pytest.raises(ValueError, match="object with the methods fit and predict"):
            run_systems({"mine": wrong}, TRAIN, TEST)
    with pytest.raises(ValueError, match="seeds is empty"):
        run_systems({"mine": Keyword()}, TRAIN, TEST, seeds=[])
    with pytest.raises(ValueError, match="No system ran"):
        score_systems(run_systems({"mine": Missing()}, TRAIN, TEST), TEST.label, against="mine")


@settings(max_examples=8)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("bcd")), min_size=2, max_size=30))
def test_macro_f1_is_scikit_learns(pairs):
    labels, predicted = np.array(pairs).T
    score, low, high = _macro_f1(labels, predicted[None])
    assert score == pytest.approx(100 * f1_score(labels, predicted, average="macro", zero_division=0))
    assert 0 <= low <= high <= 100


def test_seeds_that_agree_do_not_narrow_the_interval():
    labels = np.array(["up", "down"] * 200)
    fits = [np.where(np.arange(400) < 300 + seed, labels, "neither") for seed in range(3)]
    runs = pd.DataFrame({"system": "mine", "predicted": fits, "not run": None, "sees test texts": False})
    runs[["fit seconds", "predict seconds", "megabytes"]] = 0
    row = score_systems(runs, labels, against="mine").loc["mine"]
    assert row.high - row.low == pytest.approx(100 * 2 * 1.96 * np.sqrt(0.75 * 0.25 / 400), rel=0.15)
