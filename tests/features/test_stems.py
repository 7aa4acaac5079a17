import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise import RuleClassifier
from clausewise.data.tokens import tokenize
from clausewise.features.stems import WordForms, stem

DIFFERENT = [
    *(
        (f"{root}ful", f"{root}less")
        for root in ("thought", "meaning", "use", "care", "hope", "power", "taste")
    ),
    *(("contact", "contactless"), ("though", "thoughtless"), ("disappears", "disappointing")),
    *(
        ("complex", "completely"),
        ("current", "currencies"),
        ("interesting", "international"),
        ("not", "note"),
    ),
]


def fitted(good, bad, **settings):
    texts = [f"a {word} film" for word in good + bad] * 20
    labels = (["good"] * len(good) + ["bad"] * len(bad)) * 20
    return RuleClassifier(calibration=0, n_jobs=1, random_state=0, **settings).fit(texts, labels)


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_different_words_stay_apart_whether_or_not_both_were_met(one, other):
    assert fitted([one], [other]).predict([one, other]).tolist() == ["good", "bad"]
    assert not fitted([one], ["kindly", "cards", "hoped"]).knows([other])[0]
    assert not fitted([other], ["kindly", "cards", "hoped"]).knows([one])[0]


def test_a_form_that_no_training_text_has_is_read_by_the_endings_of_others():
    model = fitted(["charming", "delights"], ["annoyed", "bores"])
    assert model.predict(["charms", "delighted", "annoying"]).tolist() == ["good", "good", "bad"]
    assert not fitted(["charming", "delights"], ["bores"], stems=False).knows(["charms"])[0]


def test_russian_is_stemmed_by_default_and_other_languages_by_name():
    model = fitted(["хорошая", "книгу"], ["плохой", "скучная"])
    assert model.predict(["хорошой", "плохая"]).tolist() == ["good", "bad"]
    words = ["kleinen", "büchern"], ["schlechte", "langweilig"]
    assert fitted(*words, stems="german").knows(["schlechten"])[0]
    assert not fitted(*words).knows(["schlechten"])[0]
    with pytest.raises(ValueError, match=r"no language 'rusian'.*russian"):
        fitted(["a"], ["b"], stems="rusian")


@given(st.lists(st.text("abdegins", min_size=1, max_size=9), min_size=1), st.text("abdegins", max_size=12))
def test_a_met_word_has_the_stemmers_stem_and_a_new_one_a_start_of_itself(words, new):
    forms = WordForms({word: stem(word) for word in words})
    assert list(map(forms.stem, words)) == list(map(stem, words))
    assert new in words or new.startswith(forms.stem(new))


@pytest.mark.parametrize("settings", [{}, {"contrast": "but"}, {"vectors": "bundled", "common_words": 3000}])
def test_a_reason_quotes_the_words_of_its_own_text(settings):
    model = fitted(
        ["thought", "thoughts", "thought", "thoughtful", "bad but great"],
        ["boring", "great but bad"],
        **settings,
    )
    texts = ["a thoughtful film", "", "Bored, bored films", "great but bad", "excellent"]
    reasons = model.decide(texts).reason.tolist()
    assert '"thoughtful"' in reasons[0] or '"a thoughtful"' in reasons[0]
    assert reasons[1] == "" and reasons[2].count('"bored"') == 1
    for text, reason in zip(texts, reasons, strict=True):
        for words in re.findall('"(.*?)"', reason):
            assert f" {words} " in f" {' '.join(tokenize(text))} "
