import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise.teaching.selection import label_next
from clausewise.teaching.teachers import fit_teacher


def unsure_of_questions(texts):
    return [{"yes": 0.5, "no": 0.5} if "?" in text else {"yes": 0.9, "no": 0.1} for text in texts]


def test_the_texts_nearest_the_boundary_are_chosen(encoder, reviews):
    teacher = fit_teacher(encoder, *reviews(40))
    mixed = [f"fine but dull {number}" for number in range(20)]
    chosen = label_next(teacher, reviews(200, seed=1)[0] + mixed, n=5)
    assert set(chosen.text) <= set(mixed)
    assert chosen.suggested.tolist() == teacher.predict(chosen.text).tolist()
    np.testing.assert_allclose(chosen.probability, teacher.predict_proba(chosen.text).max(axis=1))


def test_near_copies_do_not_fill_the_list():
    texts = [f"where is my new card {number}?" for number in range(6)] + ["fees abroad?", "fees abroad too?"]
    chosen = label_next(unsure_of_questions, texts + [f"thanks {number}" for number in range(9)], n=2)
    assert [text.split()[0] for text in chosen.text] == ["where", "fees"]


@given(st.lists(st.text("ab ?", max_size=4), max_size=12), st.integers(1, 8))
def test_each_choice_is_a_different_text_at_its_own_position(texts, n):
    chosen = label_next(unsure_of_questions, texts, n)
    wordings = {tuple(text.replace("?", " ").split()) for text in texts} - {()}
    assert len(chosen) == chosen.text.nunique() == min(n, len(wordings))
    assert chosen.text.tolist() == [texts[row] for row in chosen.index]
    assert list(chosen) == ["text", "suggested", "probability"]


def test_a_model_without_scores_is_refused():
    with pytest.raises(ValueError, match="gives labels without scores"):
        label_next(lambda texts: [len(text) > 3 for text in texts], ["one", "three"])
