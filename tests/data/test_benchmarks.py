import shutil

import pytest

from clausewise import load_corpus
from clausewise.data.benchmarks import load_crowd_labels
from clausewise.data.published import published

pytestmark = pytest.mark.usefixtures("no_downloads")


@pytest.mark.parametrize(
    ("name", "n_train", "n_test", "n_classes"),
    [
        ("mr", 7108, 3554, 2),
        ("r8", 5485, 2189, 8),
        ("r52", 6532, 2568, 52),
        ("TREC", 5452, 500, 6),
        ("SST-2", 6920, 1821, 2),
        ("banking77", 10003, 3080, 77),
    ],
)
def test_the_standard_splits(real_data, name, n_train, n_test, n_classes):
    corpus = load_corpus(name)
    assert (len(corpus.train), len(corpus.test), corpus.pooled.label.nunique()) == (
        n_train,
        n_test,
        n_classes,
    )
    assert corpus.pooled.text.str.len().min() > 0
    assert not any("published file" in note for note in corpus.notes)


def test_sst2_pools_its_three_splits(real_data):
    pooled = load_corpus("sst2").pooled
    assert pooled.split.value_counts().to_dict() == {"train": 6920, "test": 1821, "validation": 872}
    assert round(100 * (pooled.label == "positive").mean(), 1) == 51.6


def test_an_ellipsis_in_mr_does_not_end_a_line(real_data):
    assert load_corpus("mr").train.text.str.contains(r"\w ?… ?\w").any()


def test_r52_reports_its_class_of_one(real_data):
    assert "Classes with only one training text: 'platinum'." in load_corpus("r52").notes


def test_crowd_labels(real_data):
    crowd = load_crowd_labels()
    assert len(crowd) == 447
    assert crowd.votes.map(lambda votes: sum(votes) / len(votes)).tolist() == pytest.approx(
        crowd.mean_vote.tolist(), abs=1e-3
    )


def test_an_altered_or_damaged_file_is_reported(real_data, tmp_path, monkeypatch):
    load_corpus("mr")
    shutil.copytree(real_data / "mr", tmp_path / "mr", copy_function=shutil.copyfile)
    monkeypatch.setenv("CLAUSEWISE_DATA", str(tmp_path))
    (tmp_path / "mr/label_test.txt").write_text("1\n" * 3554)
    assert load_corpus("mr").notes[0].startswith("mr/label_test.txt is not the published file")
    (tmp_path / "mr/label_test.txt").write_text("1\n")
    with pytest.raises(ValueError, match=r"label_test\.txt is damaged"):
        load_corpus("mr")


def test_published_figures_have_one_row_each():
    figures = published().set_index(["table", "dataset", "system", "setting"]).accuracy
    assert figures.index.is_unique
    assert figures["1", "MR", "TM with k", "k=10"] == 77.51
    assert figures["3", "R8", "TF-IDF+LR", ""] == 93.74
