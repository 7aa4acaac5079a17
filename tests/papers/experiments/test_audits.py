from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from clausewise import RuleClassifier, audit, load_corpus
from clausewise.lab import (
    compare_weights,
    contrast_sentences,
    crowd_agrees,
    fit_controls,
    fit_folds,
    inner_percy,
    judge_claims,
    run_audits,
)
from clausewise.papers.experiments import audits

WORDS = {"pos": ["warm", "funny", "clever"], "neg": ["dull", "slow", "flat"]}
ROWS = pd.DataFrame(
    [
        (f"{noun} {a} but {b}", label, number % 2, "test" if noun == "cast" else "train")
        for number, noun in enumerate(["cast", "plot", "film", "score"])
        for label, other in (("pos", "neg"), ("neg", "pos"))
        for a in WORDS[other]
        for b in WORDS[label]
    ],
    columns=["text", "label", "fold", "split"],
).sample(frac=1, random_state=0)


def ends_well(texts):
    return [0.9 if text.endswith(("warm", "funny", "clever")) else 0.2 for text in texts]


def always_negative(texts):
    return [0.1] * len(texts)


def test_a_stored_audit_equals_a_direct_one_and_is_not_repeated(empty_cache, monkeypatch):
    direct = audit(ends_well, ROWS.text, ROWS.label, n_samples=20)
    run_audits({"m": ends_well}, ROWS, n_samples=20, n_jobs=1)
    monkeypatch.setattr(audits, "gather", None)
    stored = run_audits({"m": ends_well}, ROWS, n_samples=20, n_jobs=1)["m"]
    pd.testing.assert_frame_equal(stored.sentences, direct.sentences)
    with pytest.raises(ValueError, match="The audit of m failed"):
        run_audits({"m": ends_well}, ROWS, n_samples=21, n_jobs=1)


def test_each_sentence_goes_to_the_model_of_its_fold():
    found = run_audits({"m": [always_negative, ends_well]}, ROWS, n_samples=5, n_jobs=1)["m"].sentences
    assert found.predicted.tolist() == ROWS.label.where(ROWS.fold == 1, "neg").tolist()
    with pytest.raises(ValueError, match="`fold` column"):
        run_audits({"m": [ends_well]}, ROWS)


def test_a_choice_of_sentences_begins_with_the_test_split():
    chosen, line = contrast_sentences(pd.concat([ROWS, ROWS[:2].assign(text="plain")]), n_sentences=20)
    assert chosen.split.value_counts().to_dict() == {"test": 18, "train": 2}
    assert "Of 74 texts, 72" in line


def test_rule_models_are_audited_out_of_fold():
    machine = RuleClassifier(vectors=None, random_state=0)
    models = fit_folds({"cut": machine}, ROWS, delete_before={"cut": "but"}, n_jobs=1)
    models |= fit_controls(
        pd.DataFrame({"text": [" ".join(w) for w in WORDS.values()], "label": list(WORDS)})
    )
    exact = run_audits(models, ROWS, weights="exact", n_samples=40, n_jobs=1)
    assert exact["cut"].sentences.correct.all()
    assert not exact["cut"].sentences.weight_a.any()
    assert exact["control: reads only A"].sentences.wrong_reason.sum() == 0
    assert compare_weights(exact["cut"], exact["cut"]).tolist() == pytest.approx([1, 1, 100, 100])
    assert compare_weights(exact["control: reads only A"], exact["cut"])["same heaviest word (%)"] == 0

    # With the labels of one fold reversed, a model that has not seen a sentence must get it wrong.
    twisted = ROWS.assign(
        label=ROWS.label.where(ROWS.fold == 0, ROWS.label.map({"pos": "neg", "neg": "pos"}))
    )
    models = fit_folds({"cut": machine}, twisted, delete_before={"cut": "but"}, n_jobs=1)
    assert not run_audits(models, twisted, n_samples=2, n_jobs=1)["cut"].sentences.correct.any()


def test_a_fold_chooses_its_settings_without_its_own_rows():
    rng = np.random.default_rng(0)
    labels = rng.choice(["pos", "neg"], 120)
    texts = [f"text {i} is here but {' '.join(rng.permutation(WORDS[one]))}" for i, one in enumerate(labels)]
    rows = pd.DataFrame({"text": texts, "label": labels, "fold": np.arange(120) % 2})
    options = {
        "sound": RuleClassifier(contrast="but", n_clauses=64, random_state=0),
        "starved": RuleClassifier(max_features=1, pairs=False, n_clauses=64, random_state=0),
    }
    scores = inner_percy(options, rows, n_samples=40, n_jobs=1)
    assert (scores.sound > scores.starved).all()

    shuffled = rows.assign(label=rows.label.where(rows.fold == 0, rng.permutation(labels)))
    again = inner_percy(options, shuffled, n_samples=40, n_jobs=1)
    assert again.loc[1].equals(scores.loc[1])
    assert again.sound[0] < scores.sound[0]
    with pytest.raises(ValueError, match="1 estimators for 2 folds"):
        fit_folds({"tuned": [options["sound"]]}, rows)


def verdicts(scores, embeddings=("word2vec", "GloVe", "ELMo", "BERT"), labels=None):
    """Judge made-up systems, whose accuracy and PERCY are `scores(rank, fine_tuned, distilled)` percent."""
    draws, fits, reports = np.arange(1000) / 10, [], {}

    def report(percy):
        return SimpleNamespace(sentences=pd.DataFrame({"passes": draws < percy}))

    for embedding in embeddings:
        for tuned, distilled in np.ndindex(2, 2):
            accuracy, percy = scores({"ELMo": 1, "BERT": 2}.get(embedding, 0), tuned, distilled)
            keys = {"embedding": embedding, "fine_tuned": bool(tuned), "distilled": bool(distilled)}
            fits.append(SimpleNamespace(name=str(keys), correct=draws < accuracy, **keys))
            reports[str(keys)] = report(percy)
    rows = pd.DataFrame({"contrast": draws >= 0, "label": np.arange(1000) % 2 if labels is None else labels})
    return judge_claims(fits, reports, rows, blind=report(10)).verdict.tolist()


def test_claims_can_hold_fail_or_be_out_of_reach():
    def as_claimed(rank, tuned, distilled):
        return 70 + 5 * rank + 5 * tuned, 20 + (rank == 1) * (5 - 10 * tuned)

    def contrary(rank, tuned, distilled):
        return 70 - 5 * rank + 20 * distilled, 10 + distilled * (20 + (rank == 1) * (10 * tuned - 5))

    assert verdicts(as_claimed) == ["held"] * 4 + ["undecided", "held"]
    assert verdicts(contrary) == ["failed"] * 6
    assert verdicts(as_claimed, ["word2vec", "GloVe"])[2:4] == ["not testable here"] * 2
    halves = [f"{verdict} in the half that needs no ELMo" for verdict in ("held", "undecided")]
    assert verdicts(as_claimed, ["word2vec", "GloVe", "BERT"])[2:4] == halves
    nine_in_ten = np.arange(1000) % 10 > 0
    assert verdicts(as_claimed, labels=nine_in_ten)[0] == "held, but its baseline has not learned"
    assert verdicts(as_claimed, []) == ["not testable here"] * 6


def test_crowd_votes_are_found_for_sst2s_test_sentences(real_data):
    sentences, _ = contrast_sentences(load_corpus("sst2").test)
    agreed = crowd_agrees(sentences)
    assert agreed.notna().sum() == 210
    assert 105 < agreed.sum() < 210
    reversed_labels = sentences.label.map({"positive": "negative", "negative": "positive"})
    assert not (agreed & crowd_agrees(sentences.assign(label=reversed_labels))).any()
    assert crowd_agrees(ROWS).isna().all()
