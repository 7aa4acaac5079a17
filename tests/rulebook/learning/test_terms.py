from hypothesis import given
from hypothesis import strategies as st

from clausewise.data.tokens import token_ids
from clausewise.rulebook.language import parse, parse_term
from clausewise.rulebook.learning.terms import find_terms, is_banned
from clausewise.rulebook.matching import applies

WORDS = ["card", "cards", "cardigan", "lost", "the", "don't", "好吃", ":)", "and", "7"]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join), min_size=1, max_size=12)


@given(TEXTS)
def test_a_candidate_has_the_texts_that_its_written_form_matches(texts):
    terms = find_terms(token_ids(texts))
    written = [parse(str(terms[number])) for number in range(len(terms))]
    assert (applies(written, texts).T.toarray() == terms.texts.toarray()).all()


@given(TEXTS, st.sampled_from(["cards", "card*", "lost card", "好"]))
def test_no_candidate_is_banned(texts, ban):
    banned = [parse_term(ban)]
    terms = find_terms(token_ids(texts), banned)
    assert not any(is_banned(terms[number], banned) for number in range(len(terms)))


def test_a_ban_reaches_phrases_and_prefixes_but_not_other_words():
    def banned(ban):
        terms = ["cards", "card", "card*", "lost cards", "lost card*", "lost"]
        return [term for term in terms if is_banned(parse_term(term), [parse_term(ban)])]

    assert banned("cards") == ["cards", "card*", "lost cards", "lost card*"]
    assert banned("lost cards") == ["lost cards", "lost card*"]


def test_words_share_a_root_only_if_they_look_like_forms_of_one():
    terms = find_terms(token_ids(["fee fees car care cartoon was waste karte karten"]))
    roots = {word.text: root for word, root in zip(terms.spellings, terms.roots, strict=False)}
    assert roots["fee"] == roots["fees"]
    assert roots["karte"] == roots["karten"]
    assert len({roots[word] for word in ("car", "care", "cartoon", "was", "waste")}) == 5


def test_a_prefix_of_three_letters_needs_many_uses_and_next_to_no_strays():
    texts = ["atm atms"] * 60 + ["car cars carpet"] * 60 + ["pin pins"] * 5

    def prefixes(**options):
        return {word.text for word in find_terms(token_ids(texts), **options).spellings if word.prefix}

    assert prefixes(short=True) == {"atm"}
    assert prefixes() == set()
