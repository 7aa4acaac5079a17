import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise import RuleBook, teach
from clausewise.teaching import swaps
from clausewise.teaching.lesson import cut_spans, make_lesson
from clausewise.teaching.teachers import fit_teacher

NAMES = [f"{first}{second}" for first in "abcdef" for second in "ghijklmnop"]
WORDS = [f"{side}{name}" for side in ("up", "down") for name in NAMES]
VECTORS = np.random.default_rng(0).normal(size=(120, 4)) + np.repeat(
    [[5, 0, 0, 0], [-5, 0, 0, 0]], 60, axis=0
)
TABLE = swaps.as_word_vectors(WORDS, VECTORS)
TEXTS = [f"it is {word}" for word in WORDS[::3]]
LOGITS = np.repeat([[0.0, 4.0], [4.0, 0.0]], 20, axis=0)


@given(st.lists(st.text("ab 好!'\ud800", max_size=20), min_size=1, max_size=4), st.integers(-5, 60))
def test_spans_are_different_parts_of_the_texts(texts, n):
    spans = cut_spans(texts, n, seed=0)
    assert len(set(spans)) == len(spans) <= max(n, 0) + len(texts)
    assert all(span and any(span in text and span != text for text in texts) for span in spans)


def test_a_texts_spans_stay_when_another_text_is_added():
    first = cut_spans(["one two three four five"], 8, seed=0)
    assert first
    assert set(first) <= set(cut_spans(["six seven", "one two three four five"], 16, seed=0))


def test_swapped_texts_have_new_words_and_the_class_of_those_words():
    made, logits = swaps.swap_words(TEXTS, LOGITS, len(TEXTS), 2000, TABLE, seed=0)
    assert {text.rsplit(" ", 1)[0] for text in made} == {"it is"}
    assert len({text.split()[-1] for text in made} - set(WORDS[::3])) > 60
    assert logits.argmax(axis=1).tolist() == [" up" in text for text in made]


def test_a_multilingual_vocabulary_brings_in_no_foreign_words(monkeypatch):
    monkeypatch.setattr(swaps, "_MULTILINGUAL", 100)
    made, _ = swaps.swap_words(TEXTS, LOGITS, len(TEXTS), 200, TABLE, seed=0)
    assert {text.split()[-1] for text in made} == set(WORDS[::3])


def test_a_head_that_leans_to_one_class_on_short_texts_does_not_pass_that_on(encoder, reviews):
    texts, labels = reviews(40)
    teacher = fit_teacher(encoder, texts, labels)
    whole = encoder.encode
    encoder.encode = lambda some: whole(some) + [[2.0 * (len(text.split()) < 4), 0, 0, 0, 0] for text in some]

    shown, targets = make_lesson(teacher, texts, np.array(labels), [], seed=0)
    assert teacher.predict_proba(shown[40:])[:, 1].mean() > 0.65
    assert targets.matrix[40:].mean(axis=0) == pytest.approx([0.5, 0.5], abs=0.01)


def test_a_student_learns_words_that_no_text_has():
    class Encoder:
        def encode(self, texts):
            vectors = dict(zip(WORDS, VECTORS, strict=True))
            return [sum((vectors.get(word, 0) for word in text.split()), np.zeros(4)) for text in texts]

        def word_embeddings(self):
            return WORDS, VECTORS

    book = teach(RuleBook(120), TEXTS, LOGITS.argmax(axis=1), teacher=Encoder())
    assert book.score([f"it is {word}" for word in WORDS[1::3]], LOGITS.argmax(axis=1)) > 0.85
