"""What both text models promise alike: scikit-learn's conventions, and the forms of texts and labels."""

import copy
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.utils import get_tags

from clausewise import RuleBook, RuleClassifier, Workbench, audit, find_triggers, lab, load_model, teach
from clausewise.data.splits import text_digests

TEXTS = ["my parcel is late", "a refund please", "late parcel and a refund please", "change my password"] * 15
LABELS = ["late", "refund", "refund", "login"] * 15
LISTS = [["late"], ["refund"], ["late", "refund"], ["login"]] * 15
MATRIX = np.array([[1, 0, 0], [0, 0, 1], [1, 0, 1], [0, 1, 0]] * 15)


@pytest.fixture(params=[RuleBook(max_terms=12), RuleClassifier(n_jobs=1, random_state=0)], ids=type)
def model(request):
    return clone(request.param)


def reopened(model, folder):
    path = folder / ("rules.yaml" if isinstance(model, RuleBook) else "model.clausewise")
    model.save(path)
    return load_model(path)


@pytest.mark.parametrize("labels", [LABELS, LISTS, MATRIX], ids=["one", "lists", "matrix"])
def test_a_clone_a_pickle_a_copy_and_a_file_give_the_same_answers(model, labels, tmp_path):
    blank = clone(model.fit(TEXTS, labels))
    assert blank.get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        blank.predict(TEXTS)
    for other in blank.fit(TEXTS, labels), pickle.loads(pickle.dumps(model)), copy.deepcopy(model):
        assert repr(other.predict(TEXTS)) == repr(model.predict(TEXTS))
    stored = reopened(model, tmp_path)
    assert stored.score(TEXTS, labels) == 1
    assert stored.predict_proba(TEXTS) == pytest.approx(model.predict_proba(TEXTS), abs=0.01)


def test_a_later_fit_keeps_nothing_of_an_earlier_one(model):
    fresh = clone(model).fit(TEXTS[:2] * 9, [0, 1] * 9)
    model.fit(TEXTS, MATRIX).set_precision(TEXTS, MATRIX, 0.8).agreement_ = 1.0
    model.fit(TEXTS[:2] * 9, [0, 1] * 9)
    assert not hasattr(model, "agreement_") and model.min_lead_ is None
    assert model.decide(TEXTS).equals(fresh.decide(TEXTS))
    assert model.predict(TEXTS[:2]).tolist() == [0, 1]
    assert model.fitted_on_.tolist() == sorted(text_digests(TEXTS[:2]).tolist())


@pytest.mark.parametrize(
    "form",
    [
        *(tuple, iter, np.array, pd.Series, pd.Categorical, pd.DataFrame),
        lambda labels: pd.Series(labels, index=range(len(labels), 0, -1), dtype="string"),
        lambda labels: [[label] for label in labels],
    ],
)
def test_one_label_for_each_text_in_any_container(model, form):
    assert model.fit(iter(TEXTS), form(LABELS)).predict(pd.Series(TEXTS)).tolist() == LABELS
    assert model.score(X=TEXTS, y=form(LABELS)) == 1


@pytest.mark.parametrize("names", [["no", "yes"], [-1, 1], [1, 6], [False, True], ["0", "1"]])
def test_labels_come_back_as_given(model, names):
    assert repr(model.fit(TEXTS[:2] * 20, names * 20).predict(TEXTS[:2]).tolist()) == repr(names)


@pytest.mark.parametrize("cell", [list, tuple, set, np.array])
def test_lists_of_labels_give_lists(model, cell):
    assert model.fit(TEXTS, pd.Series(list(map(cell, LISTS)))).predict(TEXTS) == LISTS


@pytest.mark.parametrize(
    "labels",
    [
        *(MATRIX, MATRIX > 0, MATRIX * 1.0, csr_array(MATRIX), pd.DataFrame(MATRIX)),
        *(MATRIX.tolist(), MATRIX.astype(str).tolist(), pd.Series(list(MATRIX))),
    ],
)
def test_a_matrix_of_0_and_1_has_a_label_for_each_column_and_gives_a_matrix(model, labels):
    assert model.fit(TEXTS, labels).classes_.tolist() == [0, 1, 2]
    assert np.array_equal(model.predict(TEXTS), MATRIX)
    assert model.score(TEXTS, labels) == 1


def test_the_columns_of_a_table_name_the_labels_even_one_that_no_text_has(model):
    table = pd.DataFrame(MATRIX, columns=["late", "login", "refund"]).assign(unused=0)
    assert model.fit(TEXTS, table).decide(TEXTS).label.tolist() == LISTS
    assert np.array_equal(model.predict(TEXTS), table)
    assert model.score(TEXTS, table.iloc[:, ::-1]) == model.score(TEXTS, table.to_numpy()) == 1
    with pytest.raises(ValueError, match="3 columns, and the model 4 classes"):
        model.score(TEXTS, MATRIX)


def test_lists_of_numbers_that_are_no_matrix_are_labels(model):
    labels = [[0, 1], [1, 2], [0, 2], [1, 3]] * 15
    assert model.fit(TEXTS, labels).classes_.tolist() == [0, 1, 2, 3]
    assert model.predict(TEXTS[:1]) == labels[:1]


def test_scikit_learn_searches_and_cross_validates_several_labels(model):
    assert get_tags(model).classifier_tags.multi_label
    search = GridSearchCV(model, {"class_weight": [None]}, scoring="f1_micro", cv=3, error_score="raise")
    assert search.fit(TEXTS, MATRIX).best_score_ == 1
    assert np.array_equal(cross_val_predict(model, TEXTS, MATRIX, cv=2), MATRIX)


def test_a_fold_without_the_only_text_of_two_labels_is_scored_too(model):
    labels = [["late", "login"], *([label] for label in LABELS[1:])]
    assert cross_val_score(model, TEXTS, labels, cv=KFold(3), error_score="raise")[0] == 19 / 20


def test_class_weight_may_name_an_absent_class_if_it_leaves_none_out(model):
    weights = {"late": 1, "refund": 1, "login": 2, "fraud": 5}
    assert model.set_params(class_weight=weights).fit(TEXTS, LABELS).score(TEXTS, LABELS) == 1
    with pytest.raises(ValueError, match="class_weight names 'logn'"):
        model.set_params(class_weight={"logn": 2}).fit(TEXTS, LABELS)


def test_texts_and_labels_are_no_metadata(model):
    routing = model.get_metadata_routing()
    assert "sample_weight" in routing.fit.requests
    assert "texts" not in str(routing) and "labels" not in str(routing)


def test_decide_keeps_the_index_of_the_texts(model):
    table = pd.DataFrame({"text": TEXTS, "truth": LABELS}).iloc[[41, 7, 12]]
    joined = table.join(model.fit(TEXTS, LABELS).decide(table.text))
    assert joined.label.tolist() == joined.truth.tolist()


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (np.full((60, 3), 1 / 3), "probabilities.*argmax.*teach"),
        ([[0.2, 0.8], [0.6, 0.4]] * 30, "probabilities"),
        (pd.DataFrame(np.full((60, 2), 0.5)), "probabilities"),
        (2 * MATRIX - 1, "0 or 1 in every cell"),
        (np.where(MATRIX, "yes", "no").tolist(), "0 or 1 in every cell"),
        (np.where(MATRIX, 1, np.nan), "0 or 1 in every cell"),
        (pd.DataFrame({"text": TEXTS, "label": LABELS}), "0 or 1 in every cell"),
        (pd.DataFrame(MATRIX, columns=["b", "a", "c"]), "sort_index"),
        (csr_array(MATRIX[:50]), "60 texts but 50 labels"),
        (np.linspace(0, 1, 60), "continuous"),
        (dict(enumerate(LABELS)), "list or one column"),
        (set(range(60)), "no order"),
        (None, "list or one column"),
        (["late", *LISTS[1:]], "text 0 has 'late'"),
        ([None, *LABELS[1:]], "Label 0"),
        ([1, *LABELS[1:]], "mix words and numbers"),
        (["late"] * 60, "only one class"),
    ],
)
def test_labels_that_cannot_be_learned_are_refused_with_the_cause(model, labels, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(TEXTS, labels)


@pytest.mark.parametrize("texts", ["my parcel", {"text": "my parcel"}, pd.DataFrame({"text": TEXTS}), None])
def test_what_is_no_list_of_texts_is_refused(model, texts):
    with pytest.raises(ValueError, match="Expected a list"):
        model.fit(TEXTS, LABELS).predict(texts)


@pytest.mark.parametrize("kind", [set, frozenset])
def test_a_set_of_texts_is_never_paired_with_labels(model, kind):
    pairs = dict(zip(TEXTS, LABELS, strict=True))
    model.fit(TEXTS, LABELS)
    assert model.score(pairs.keys(), pairs.values()) == 1
    assert sorted(model.predict(kind(pairs))) == sorted(pairs.values())
    own = [model.update, partial(Workbench, model)] if isinstance(model, RuleBook) else [model.compact]
    shared = [model.fit, model.score, model.rules, partial(model.set_precision, precision=0.5)]
    tools = [partial(tool, model) for tool in (audit, find_triggers, lab.fit_teacher)]
    others = [partial(teach, model, teacher=model), lab.LinearRival().fit, lab.fit_features]
    for call in *own, *shared, *tools, *others:
        with pytest.raises(ValueError, match="Give the texts as a list, in the order"):
            call(kind(pairs), list(pairs.values()))


def test_a_column_of_identifiers_is_refused_or_if_short_doubted(model):
    for labels in range(12_000), [f"customer {row % 9000}" for row in range(12_000)]:
        with pytest.raises(ValueError, match="identifiers"):
            model.fit(TEXTS * 200, labels)
    for labels in range(12), [0, *range(11)]:
        with pytest.warns(UserWarning, match="identifiers"):
            model.fit(TEXTS[:12], labels)


@pytest.mark.parametrize("labels", [["['a', 'b']", "['a']"], ["[1, 0]", "[0, 1]"]])
def test_lists_that_a_csv_file_turned_into_strings_are_pointed_out(model, labels):
    with pytest.warns(UserWarning, match="is a string, and counts as one class"):
        assert model.fit(TEXTS[:2] * 20, labels * 20).predict(TEXTS[:2]).tolist() == labels


@pytest.mark.filterwarnings("error:The label")
def test_a_label_in_brackets_is_not_taken_for_a_list(model):
    labels = ["[1 star]", "[5 stars]"]
    assert model.fit(TEXTS[:2] * 20, labels * 20).predict(TEXTS[:2]).tolist() == labels
