from hypothesis import given, settings
from hypothesis import strategies as st

from clausewise.evaluation.sample import Sample
from clausewise.rulebook.language import Except, Near, Or, parts_of
from clausewise.rulebook.matching import applies

from ..rulebook import reference

# What the inverted index answers: terms with no wildcard but a final *, and one operator over them.
terms = reference.terms.filter(lambda term: not any(word.wild for word in term.words))
groups = terms | st.tuples(terms, terms).map(Or)


@given(groups, groups, reference.conditions, st.lists(reference.texts, min_size=1, max_size=12))
@settings(max_examples=100)
def test_the_quick_matcher_agrees_with_that_of_predict(one, two, any_, texts):
    near = [Near(one, two, distance, ordered) for distance in (0, 1, 3) for ordered in (True, False)]
    conditions = [one, *near, Except(one, two), Except(two, one), *parts_of(any_)]
    sample, expected = Sample(texts, [None] * len(texts)), applies(conditions, texts).toarray().T
    assert [sample.holds(each).tolist() for each in conditions] == expected.tolist()
