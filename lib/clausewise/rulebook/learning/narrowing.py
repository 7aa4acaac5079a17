"""Rules with AND and NOT: a second word that keeps a rule off the texts on which it misleads."""

import numpy as np

from clausewise.rulebook.language import And, Not
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.search import Search
from clausewise.rulebook.learning.terms import NO_WORD

_MAX_TERMS = 3  # in a narrowed rule
_MAX_OVERLAP = 0.2  # of the texts that a narrowing drops, the share that an earlier one may have dropped


def narrow(search: Search) -> None:
    """Add a word to a rule with AND or AND NOT, where that gains more than the weakest rules do."""
    rules, terms = search.rules, search.terms
    places = np.flatnonzero(~rules["stays"] & ~rules["adopted"] & (rules["size"] < _MAX_TERMS))
    n_words = int((terms.words[:, 1] == NO_WORD).sum())
    by_text = kernels.unsigned(terms.texts[:n_words].tocsc())
    words, merits = kernels.narrowings(
        search.state, search.pool, rules[places], *by_text, terms.prices[:n_words] ** 2
    )
    best = merits.max(axis=1)
    dropped = np.zeros(search.targets.shape, bool)
    changed, conditions, rows, prices = [], [], [], []
    for at in np.argsort(-best, kind="stable")[: (best > search.least_merit).sum()]:
        rule, negated = rules[places[at]], bool(merits[at].argmax())
        word, own = words[at, int(negated)], search.rows(rule)
        keeps = terms.texts[[word]].toarray()[0, own] != negated
        if dropped[rule["label"], own[~keeps]].mean() > _MAX_OVERLAP:
            continue
        dropped[rule["label"], own[~keeps]] = True
        when = search.condition(rule["condition"])
        parts = when.operands if isinstance(when, And) else (when,)
        conditions.append(And((*parts, Not(terms[word]) if negated else terms[word])))
        changed.append(places[at])
        rows.append(own[keeps])
        prices.append(terms.prices[word])
    search.reword(changed, conditions, rows)
    search.rules["price"][changed] += prices
