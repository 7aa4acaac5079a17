import hashlib
import json
import re
import unicodedata
from itertools import chain, pairwise
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clausewise.data.grammar import character_class, grammar
from clausewise.data.tokens import (
    MAX_CHARACTERS,
    as_texts,
    fold,
    token_ids,
    token_spans,
    tokenize,
    tokenize_all,
)
from clausewise.features.contrast import folded_tokens

EMOJI = [
    *["☹️", "😀", "👍", "👍🏽", "👨\u200d👩\u200d👧", "🏳️\u200d🌈", "🇫🇷", "🇩🇪", "1️⃣", "#️⃣", "‼️", "🩷"],
    "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    *[":)", ":(", ";-)", ":'(", ":D", ":-P", ":/", "=)", "^_^", "-_-", "<3", "</3"],
    *[
        "=(",
        ":-|",
        ":]",
        ":[",
        ":S",
        ":@",
        ":$",
        "=/",
        ":^)",
        ":'-(",
        ";_;",
        ">_<",
        ":-*",
        "★",
        "☆",
        "✓",
        "✗",
    ],
]
PIECES = [*"andstI3 '’`:;=<>.^_-/\\|*$[()~É好\u0301\u0307\u200d\u20e3\xad½", "n't", "'ll", "'re", *EMOJI]


def texts_of(pieces):
    return st.lists(st.sampled_from(pieces)).map("".join)


TEXTS = texts_of(PIECES) | st.text()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I don't like it, 1/5", "i do n't like it 1 5"),
        ("I DON’T like it, 1/5", "i do n't like it 1 5"),
        ("it 's not , do n't", "it 's not do n't"),
        ("'Stunning' isn't the word", "stunning is n't the word"),
        ("Cafe\u0301 naïve", "café naïve"),
        ("Очень хорошо", "очень хорошо"),
        ("यह फ़िल्म", "यह फ़िल्म"),
        ("不好看 ok👍", "不 好 看 ok 👍"),
        ("", ""),
    ],
)
def test_negation_digits_and_letters_survive(text, tokens):
    assert tokenize(text) == tokens.split()


@pytest.mark.parametrize("emoji", EMOJI)
def test_an_emoji_or_emoticon_is_one_token(emoji):
    (token,) = tokenize(emoji)
    assert tokenize(f"the hotel{emoji}{emoji} was") == ["the", "hotel", token, token, "was"]
    assert [other for other in EMOJI if tokenize(other) == [token]] == [emoji]
    assert folded_tokens(f"hotel{emoji} but") == ["hotel", fold(emoji), "but"]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("note:Do it; re:pay", "note do it re pay"),
        ("http://a.b c:/users 10:30", "http a b c users 10 30"),
        ("x<30 y=dx", "x 30 y dx"),
        ("sad:(why :)))", "sad :( why :)"),
        ("'sí' shouldn't've don'tcha", "sí should n't 've don tcha"),
        ("5½", "5 1 2"),
        ("C:\\Users price:$5 cc:@ann ids:[1] **Note:** `ls`", "c users price 5 cc ann ids 1 note ls"),
    ],
)
def test_punctuation_before_a_word_is_no_emoticon_or_clitic(text, tokens):
    assert tokenize(text) == tokens.split()


@pytest.mark.parametrize(
    "spellings",
    [
        ["iyi", "İyi", "IYI", "İyi".lower(), "I\u0307yi"],
        ["kırmızı", "KIRMIZI"],
        ["كتب", "كَتَبَ", "كـتـب", "ﻛﺘﺐ", "كتب\u06d6"],
        ["الحمد", "ٱلْحَمْدُ"],
        ["أحمد", "ا\u0654حمد"],
        ["שלום", "שָׁלוֹם"],
        ["hotel", "ho\xadtel", "ho\u200btel", "ho\u200dtel", "ho\u2060tel", "ｈｏｔｅｌ", "𝐇𝐨𝐭𝐞𝐥"],
        ["straße", "STRASSE"],
        ["καλός", "ΚΑΛΌΣ"],
        ["한국", "\u1112\u1161\u11ab\u1100\u116e\u11a8"],
        ["ガ", "ｶﾞ", "カ\u3099"],
        ["❤", "❤️"],
        [":)", "：）"],
        [":'(", ":’("],
        ["^_^", "＾＿＾"],
    ],
)
def test_spellings_of_a_word_give_one_token(spellings):
    for spelling in spellings:
        assert tokenize(spelling) == folded_tokens(spelling) == [fold(spellings[0])]


@pytest.mark.parametrize("apostrophe", "’‘ʼ´′＇\x92")
def test_every_apostrophe_keeps_a_negation(apostrophe):
    assert tokenize(f"don{apostrophe}t") == folded_tokens(f"don{apostrophe}t") == ["do", "n't"]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("I don`t, it`s", "i do n't it 's"), ("so :\\ :-\\ >.<", "so :/ :/ 😣"), ("<3 </3 :-*", "❤ 💔 😘")],
)
def test_backticks_and_some_emoticons_are_respelt(text, tokens):
    assert tokenize(text) == tokens.split()


@given(TEXTS)
def test_a_token_tokenises_to_itself_and_lacks_the_marks_of_terms(text):
    tokens = tokenize(text)
    assert not set("".join(tokens)) & set(' <~"\\%')
    assert [tokenize(token) for token in tokens] == [[token] for token in tokens]
    assert tokenize(" ".join(tokens)) == tokens


def test_every_mapped_character_tokenises_like_its_replacement():
    mapping = grammar().character_map
    assert tokenize(" ".join(mapping)) == tokenize(" ".join(tokenize(" ".join(mapping.values()))))


def by_definition(text):
    steps = grammar()
    text = "".join(steps.character_map.get(character, character) for character in text)
    for step in steps.spelling + steps.splitting:
        text = re.sub(step.pattern, step.insert + r"\1", text)
    return [unicodedata.normalize("NFC", token) for token in re.findall(steps.token, text)]


@settings(max_examples=300)
@given(
    texts_of([piece for piece in PIECES if piece.isascii()]) | st.text(st.characters(codec="ascii")) | TEXTS
)
def test_the_fast_paths_change_nothing(text):
    variants = [text, text + "…", text + " \u200d", text + " \u200d\U00010100"]
    assert tokenize_all(variants) == [by_definition(text)] * 4


def test_the_fast_paths_read_each_kind_of_character_as_the_definition_does():
    edges = "".join(map(character_class, ["letter", "mark", "unspaced", "pictograph", "ignored"]))
    texts = [f"a{character}'s{character}" for character in {*edges, *grammar().character_map}]
    assert tokenize_all(texts) == list(map(by_definition, texts))


@pytest.mark.parametrize("version", [1, 2])
@given(texts=st.lists(TEXTS | texts_of([*"an't s:)_\n\x80"])))
def test_token_ids_number_the_tokens_in_order_of_first_use(version, texts):
    vocabulary, ids, offsets = token_ids(iter(texts), version)
    tokens = tokenize_all(texts, version)
    assert [[vocabulary[i] for i in ids[start:end]] for start, end in pairwise(offsets)] == tokens
    assert vocabulary == list(dict.fromkeys(chain(*tokens)))


@pytest.mark.parametrize("version", [1, 2])
@given(text=TEXTS)
def test_spans_follow_the_tokens(version, text):
    spans = token_spans(text, version)
    assert [token for token, _, _ in spans] == tokenize(text, version)
    assert all(0 <= start < end <= len(text) for _, start, end in spans)
    assert [start for _, start, _ in spans] == sorted(start for _, start, _ in spans)


@pytest.mark.parametrize(
    ("version", "written"),
    [(1, "ﬁne Cafe\u0301 DO N’T ho tel 3 كَتَبَ"), (2, "ﬁne Cafe\u0301 DO N’T ho\xadtel <3 كَتَبَ")],
)
def test_spans_cover_the_text_as_written(version, written):
    text = "… ﬁne, Cafe\u0301! DON’T ho\xadtel <3 كَتَبَ."
    assert [text[start:end] for _, start, end in token_spans(text, version)] == written.split()


def test_version_1_keeps_its_tokens():
    tokens = tokenize("İyi ho\xadtel ❤️ :) Straße don'tcha", version=1)
    assert tokens == ["i\u0307yi", "ho", "tel", "\ufe0f", "straße", "do", "n", "tcha"]


def test_version_2_is_frozen():
    """Saved models depend on this definition. To change it, add a version."""
    steps = grammar()
    substitutions = [step[:2] for step in steps.spelling + steps.splitting]
    definition = json.dumps([steps.character_map, substitutions, steps.token])
    assert hashlib.sha256(definition.encode()).hexdigest()[:16] == "da9007bc1b85d589"


def test_an_unknown_version_is_refused():
    with pytest.raises(ValueError, match="Tokeniser 3 is unknown"):
        tokenize("good", 3)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ("good", "single string"),
        (["good", None], "Text 1 is None"),
        (pd.DataFrame({"text": ["good"]}), "one column"),
        (["x" * (MAX_CHARACTERS + 1)], "limit"),
    ],
)
def test_bad_texts_are_named(texts, cause):
    with pytest.raises(ValueError, match=cause):
        as_texts(texts)


def test_the_manuals_tables_are_true():
    page = (Path(__file__).parents[2] / "docs/tokens.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| [^|]+ \| `(.+)` \| `(.+)` \|$", page, re.MULTILINE)
    rows += re.findall(r"`(\w+)` is\s`(\w+)`", page)
    assert len(rows) == 7
    assert tokenize_all([text for text, _ in rows]) == [tokens.split() for _, tokens in rows]
