import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise import load_corpus
from clausewise.data.corpora import Corpus
from clausewise.features.contrast import folded_tokens
from clausewise.lab import fit_sentiment, published_networks, sentiment_folds, sentiment_systems
from clausewise.papers.experiments.distillation import inner_splits

QUICK = {"rates": [0.005], "encoder_rate": 0.002, "epochs": 4, "batch_size": 12}


@pytest.fixture(scope="module")
def rows(reviews):
    return sentiment_folds(reviews)


def systems_of(embedding, vectors, training=QUICK, **weights):
    pytest.importorskip("torch")
    systems = sentiment_systems(glove=vectors, training={embedding: training}, **weights)
    return [system for system in systems if system.embedding == embedding]


@pytest.mark.parametrize("embedding", ["GloVe", "ELMo", "BERT"])  # word2vec takes the path of GloVe
def test_all_sixteen_train_and_their_stored_models_repeat_their_scores(
    embedding, rows, small_vectors, request
):
    folder = {"ELMo": "elmo_folder", "BERT": "small_bert"}.get(embedding)
    weights = {embedding.lower(): request.getfixturevalue(folder)} if folder else {}
    fits = fit_sentiment(systems_of(embedding, small_vectors, **weights), rows, n_jobs=1)
    plain = ~rows.contrast
    assert len({fit.student.tobytes() for fit in fits}) == 4
    for fit in fits:
        assert fit.not_run is None
        if fit.fine_tuned or embedding != "ELMo":  # the toy ELMo tells words apart only once it is trained
            assert fit.correct[plain].mean() > 0.7
        np.testing.assert_array_equal(fit.teacher[plain], fit.student[plain])
        model, held_out = pickle.loads(pickle.dumps(fit.models[1])), rows.fold == 1
        np.testing.assert_allclose(
            model.predict_proba(rows.text[held_out])[:, 1], fit.student[held_out], atol=1e-4
        )
        odd = ["", "zzqx", "good " * 60, "good"]
        assert model.predict_proba(odd)[3] == pytest.approx(model.predict_proba(["good"])[0], abs=1e-4)


def test_the_teacher_mends_sentences_that_the_rule_decides(rows, small_vectors):
    (fit,) = fit_sentiment(systems_of("GloVe", small_vectors)[:1], rows, n_jobs=1)
    assert fit.teacher_correct[rows.contrast].mean() > max(0.9, fit.correct[rows.contrast].mean())


def test_only_fine_tuning_changes_the_vectors(rows, small_vectors):
    static, tuned = fit_sentiment(systems_of("GloVe", small_vectors)[:2], rows, n_jobs=1)

    def vector(fit, word):
        encoder = fit.models[0]._network.encoder
        return encoder.table.weight[encoder.rows[word]].detach().numpy()

    assert np.array_equal(vector(static, "good"), small_vectors["good"])
    assert not np.array_equal(vector(tuned, "good"), small_vectors["good"])
    assert np.array_equal(vector(tuned, "unseen"), small_vectors["unseen"])


@pytest.mark.parametrize("embedding", ["word2vec", "BERT"])
def test_a_folds_labels_do_not_reach_its_model(embedding, rows, small_vectors, small_bert):
    training = {"rates": [1e-6, 0.005], "epochs": 1}
    tuned = systems_of(embedding, small_vectors, training, bert=small_bert)[3:]
    swapped = rows.label.map({"negative": "positive", "positive": "negative"})
    lied = rows.assign(label=rows.label.where(rows.fold == 0, swapped))
    first, second = (fit_sentiment(tuned, table, n_inner=2, n_jobs=1)[0] for table in (rows, lied))
    assert first.models[1].weights == second.models[1].weights
    assert first.models[0].weights != second.models[0].weights


def test_the_rate_is_chosen_on_inner_data(rows, small_vectors):
    systems = systems_of("GloVe", small_vectors, QUICK | {"rates": [1e-9, "5e-3", 1e-8]})[:1]
    assert fit_sentiment(systems, rows, n_jobs=1)[0].choices.rate.tolist() == [0.005, 0.005]


def test_no_student_is_kept_before_the_teacher_has_half_the_loss(rows, small_vectors):
    never_improves = QUICK | {"rates": [1e-12], "patience": 1}
    plain, _, student, _ = systems_of("GloVe", small_vectors, never_improves)
    papers_schedule = systems_of("GloVe", small_vectors, never_improves | {"decay": 0.95})[2]
    fits = fit_sentiment([plain, student, papers_schedule], rows, n_jobs=1)
    assert [fit.choices.epoch.tolist() for fit in fits] == [[3, 3], [3, 3], [1, 1]]
    assert (fits[1].choices.pi >= 0.5).all()


def test_words_without_a_vector_get_the_variance_of_the_others(small_vectors):
    pytest.importorskip("torch")
    from clausewise.papers.sentiment.fitting import word_table

    table = word_table([f"new{number}" for number in range(500)], small_vectors).table.weight.detach()
    assert float(table[-500:].std()) == pytest.approx(small_vectors.vectors.std(), rel=0.05)


def test_coverage_counts_tokens_and_distinct_words(small_vectors):
    systems = sentiment_systems(glove=small_vectors)
    found = systems[4].coverage(["Good good", "good zzqx"])
    assert (found["tokens covered"], found["words covered"]) == (75, 50)
    assert systems[0].coverage(["good"]) == {}


def test_a_system_is_named_for_the_weights_that_it_uses(small_vectors):
    systems = sentiment_systems(word2vec="bundled", bert="maker/MiniLM", static_bert="maker/bert-tiny")
    assert [system.name for system in systems[::4]] == [
        "bundled vectors, static",
        "bundled vectors as GloVe, static",
        "ELMo, static",
        "MiniLM, static",
        "bert-tiny, static",
    ]
    assert sentiment_systems(glove=small_vectors, bert="maker/bert-base")[12].name == "BERT, static"


def test_networks_on_one_frozen_encoder_encode_a_text_once(rows, small_vectors, small_bert, monkeypatch):
    static = systems_of("BERT", small_vectors, bert=small_bert)[::2]
    first, second = (fit.models[0] for fit in fit_sentiment(static, rows, n_jobs=1))
    from clausewise.papers.neural import frozen

    encoded, encode = [], frozen._encode
    monkeypatch.setattr(frozen, "_encode", lambda model, texts: encoded.extend(texts) or encode(model, texts))
    texts = ["good zzqx good", "zzqx bad", "good zzqx good"]
    answers = first.predict_proba(texts), second.predict_proba(texts)
    assert len(encoded) == 2 and not np.array_equal(*answers)
    monkeypatch.setattr(frozen, "_REMEMBERED_TOKENS", 0)
    np.testing.assert_allclose(first.predict_proba(["zzqy", *texts])[1:], answers[0], atol=1e-6)
    first.predict_proba(texts)
    assert len(encoded) == 5


def test_a_batch_of_few_distinct_words_gives_what_single_texts_give(rows, small_vectors):
    (fit,) = fit_sentiment(systems_of("GloVe", small_vectors)[:1], rows, n_jobs=1)
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(["good", "bad,", "but", "zzqx"], size)) for size in rng.integers(0, 9, 60)]
    singly = [fit.models[0].predict_proba([text])[0] for text in texts]
    np.testing.assert_allclose(fit.models[0].predict_proba(texts), singly, atol=1e-5)


@given(st.text(" ab'’nt:;-)(<3/\u0301\u200d\ufe0f😀好#\u20e3_,", max_size=12))
def test_no_token_spans_a_space(text):
    assert [word for piece in text.split(" ") for word in folded_tokens(piece)] == folded_tokens(text)


def test_every_system_has_published_figures(small_vectors):
    sixteen = sentiment_systems(glove=small_vectors)
    paper = published_networks()
    assert list(paper.index) == [", ".join([one.embedding, *one.setting.split()]) for one in sixteen]
    assert paper.loc["ELMo, static, distilled"].tolist() == [82.21, 24.68, False]
    assert paper.leak.equals(paper.accuracy > 97)


@pytest.mark.parametrize("n_inner", [1, 3])
def test_inner_splits_stay_inside_the_training_rows(n_inner):
    training_rows = np.arange(40, 100)
    splits = inner_splits(training_rows, np.arange(100) % 2, n_inner, 0)
    assert len(splits) == n_inner
    for train, stop in splits:
        assert sorted([*train, *stop]) == list(training_rows) and len(stop)


def test_missing_weights_and_failures_are_reported_not_raised(rows, small_vectors, small_bert, tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"cut")
    systems = (
        systems_of("BERT", small_vectors, bert=tmp_path)[:1] + sentiment_systems(glove=small_vectors)[8:]
    )
    broken, *missing = fit_sentiment(systems, rows, n_jobs=1)
    assert broken.not_run and not broken.models
    assert ["set elmo" in fit.not_run for fit in missing] == [True] * 4 + [False] * 4


@pytest.mark.parametrize(
    ("training", "message"),
    [
        ({"bert": {}}, "use one of"),
        ({"BERT": {"epoch": 2}}, "may set rates"),
        ({"BERT": 2}, "may set rates"),
        ({"BERT": {"epochs": 0}}, "whole number"),
        ({"BERT": {"rates": []}}, "above 0"),
        ({"BERT": {"rates": ["fast"]}}, "above 0"),
    ],
)
def test_wrong_training_settings_are_named(training, message, small_vectors):
    with pytest.raises(ValueError, match=message):
        sentiment_systems(glove=small_vectors, training=training)


def test_the_more_particular_training_key_wins(small_vectors):
    training = {"BERT fine-tuned": {"epochs": 3}, "BERT": {"epochs": 9, "decay": 0.95}}
    systems = sentiment_systems(glove=small_vectors, training=training)
    assert [system.training.epochs for system in systems[12:]] == [9, 3, 9, 3]
    assert systems[0].training.pi_decay ** systems[0].training.epochs == pytest.approx(0.95**20)
    assert systems[15].training.pi_decay == 0.95


def test_corpora_that_do_not_apply_say_why(reviews):
    with pytest.raises(ValueError, match="'yet' between"):
        sentiment_folds(reviews, marker="yet")
    with pytest.raises(ValueError, match="needs two classes, and reviews has 3"):
        sentiment_folds(replace(reviews, test=reviews.test.assign(label="mixed")))
    with pytest.raises(ValueError, match="need 10 different texts"):
        sentiment_folds(Corpus("few", reviews.train[:8], reviews.test[:2]))


def test_a_repeated_text_cannot_be_in_two_folds(reviews, rows):
    shouted = reviews.train.assign(text=reviews.train.text.str.upper() + ".")
    pd.testing.assert_frame_equal(
        sentiment_folds(replace(reviews, test=pd.concat([reviews.test, shouted]))), rows
    )


def test_sst2_has_the_published_subset(real_data):
    rows = sentiment_folds(load_corpus("sst2"), n_folds=5)
    assert rows[rows.contrast].split.value_counts().to_dict() == {
        "train": 768,
        "test": 210,
        "validation": 100,
    }
    assert np.ptp(pd.crosstab(rows.fold, rows.label), axis=0).max() <= 1
