import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clausewise import RuleClassifier, load_corpus, load_model
from clausewise.rules import model_record

FIXTURES = Path(__file__).parents[1] / "fixtures"
TEXTS = ["a superb cast", "good but dull", "", "zzqx", "not a pleasant stay"]


@pytest.fixture(scope="module")
def model():
    train = load_corpus("sample").train
    settings = {"n_clauses": 20, "n_epochs": 4, "max_features": 150, "common_words": 3000, "random_state": 0}
    return RuleClassifier("bundled", contrast="but", stop_words={"the"}, **settings).fit(
        train.text, train.label
    )


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "m.clausewise"
    model.save(path)
    return path


def rewritten(saved, change):
    with zipfile.ZipFile(saved) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["model.json"] = json.loads(members["model.json"])
    change(members)
    members["model.json"] = json.dumps(members["model.json"])
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def opened(saved, content):
    path = saved.with_name("other.clausewise")
    path.write_bytes(content)
    return load_model(path)


def test_a_new_process_gives_the_same_votes_without_vectors(model, saved):
    trained = set(" ".join(load_corpus("sample").train.text.str.lower()).split())
    texts = [
        *TEXTS,
        *[word for word in model.lexicon_.terms[::-1] if word.isalpha() and word not in trained][:20],
    ]
    assert model.knows(texts[len(TEXTS) :]).all()
    code = (
        "import sys, clausewise; m = clausewise.load_model(sys.argv[1]);"
        "print(m.predict_proba(sys.argv[2:]).tolist(), {'gensim', 'numba'} & {*sys.modules})"
    )
    printed = subprocess.run(
        [sys.executable, "-c", code, saved, *texts], capture_output=True, text=True
    ).stdout
    assert printed.strip() == f"{model.predict_proba(texts).tolist()} set()"


def test_saving_a_loaded_model_changes_nothing(saved, tmp_path):
    load_model(saved).save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


@pytest.mark.parametrize("labels", [[-1, 1], [False, True], ["0", "1"]])
def test_labels_keep_their_type(labels, tmp_path):
    RuleClassifier(n_clauses=20).fit(["dull", "fun"] * 20, labels * 20).save(tmp_path / "m")
    assert repr(load_model(tmp_path / "m").classes_.tolist()) == repr(labels)


@pytest.mark.parametrize(
    ("version", "kind"),
    [
        *((1, kind) for kind in ("machine", "compact")),
        *((2, kind) for kind in ("fuzzy", "plain", "compact", "multilabel")),
        *((3, kind) for kind in ("fuzzy", "plain", "compact", "matrix")),
    ],
)
def test_files_of_every_format_open_whole(version, kind, tmp_path):
    """Each file was written by the first release of its format. Never make them again."""
    expected = json.loads((FIXTURES / f"format-{version}.json").read_bytes())
    model = load_model(FIXTURES / f"format-{version}-{kind}.clausewise")
    if version > 1:
        assert model.decide(expected["texts"]).unsure.tolist() == expected[kind]["unsure"]
    assert model.predict_proba(expected["texts"]) == pytest.approx(np.array(expected[kind]["probabilities"]))
    assert len(model.rules()) == expected[kind]["n_rules"]
    assert model.explain(expected["texts"][0]).words.weight.tolist() == pytest.approx(
        expected[kind]["weights"]
    )
    if version > 2:
        assert model.predict(expected["texts"]).tolist() == expected[kind]["labels"]
        assert len(model.fitted_on_) == expected[kind]["n_texts"]
    model.save(tmp_path / "again")
    again = load_model(tmp_path / "again")
    assert np.array_equal(again.class_sums(expected["texts"]), model.class_sums(expected["texts"]))


def test_the_file_decides_the_stems_and_not_the_stemmer(model, saved):
    def swap(members):
        forms = members["model.json"]["forms"]
        forms["zzqx"] = forms["good"]
        members["model.json"]["forms"] = {word: stem.upper() for word, stem in forms.items()}

    changed = opened(saved, rewritten(saved, swap))
    assert np.array_equal(changed.class_sums(["not zzqx", "bad"]), model.class_sums(["not good", "bad"]))
    assert not model.knows(["zzqx"])[0]


def test_a_cut_file_a_later_format_and_an_oversized_one_get_plain_errors(saved, monkeypatch):
    with pytest.raises(ValueError, match="damaged"):
        opened(saved, saved.read_bytes()[: saved.stat().st_size // 2])
    with pytest.raises(ValueError, match=r"format 4 .* Upgrade"):
        opened(saved, rewritten(saved, lambda members: members["model.json"].update(format=4)))
    monkeypatch.setattr(model_record, "MAX_UNPACKED", 1000)
    with pytest.raises(ValueError, match="limit"):
        load_model(saved)


def test_a_save_that_fails_midway_leaves_the_earlier_file(model, tmp_path, monkeypatch):
    (tmp_path / "m").write_bytes(b"earlier")
    write = zipfile.ZipFile.writestr

    def full_disk(archive, *args):
        write(archive, *args)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(zipfile.ZipFile, "writestr", full_disk)
    with pytest.raises(OSError, match="No space"):
        model.save(tmp_path / "m")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3), st.lists, max_leaves=3
)


@settings(max_examples=200)
@given(st.data())
def test_any_damage_gives_an_error_or_a_model_that_works(saved, data):
    def mutated(content):
        at = data.draw(st.integers(0, len(content)))
        patch = data.draw(st.binary(max_size=8))
        return content[:at] + patch + content[at + data.draw(st.sampled_from([len(patch), 0, 8])) :]

    def change(members):
        name = data.draw(st.sampled_from(sorted(members)))
        if name == "model.json":
            members[name][data.draw(st.sampled_from(sorted(members[name])))] = data.draw(JSON)
        else:
            members[name] = mutated(members[name])

    try:
        model = opened(
            saved, rewritten(saved, change) if data.draw(st.booleans()) else mutated(saved.read_bytes())
        )
    except ValueError as error:
        assert str(error).startswith("other.clausewise")
    else:
        assert model.predict_proba(TEXTS).sum(axis=1) == pytest.approx(np.ones(len(TEXTS)))
