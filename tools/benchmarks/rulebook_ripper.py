"""Score RIPPER (Cohen 1995), from the wittgenstein package, as the rival that also learns stand-alone rules.

Usage: pip install wittgenstein, and python tools/benchmarks/rulebook_ripper.py CORPUS ..., with one thread.
Each corpus adds its row to the table. The package learns one class from a dense table. So, as in Cohen's
paper, the classes are learned from the rarest up and the commonest is the default. Each is offered the rule
book's candidate terms with the highest chi-squared, as many as the book may use.
"""

import sys
import time
import warnings

import numpy as np
import pandas as pd
from rulebook_precise import CORPORA, FOLDER, describe
from sklearn.feature_selection import chi2

from clausewise import load_corpus
from clausewise.data.tokens import token_ids
from clausewise.rulebook.language import And, Not
from clausewise.rulebook.learning.terms import find_terms
from clausewise.rulebook.matching import applies

OUTPUT = FOLDER / "rulebook_ripper.csv"


def learn(train: pd.DataFrame, max_terms: int) -> tuple[list, str]:
    """Give the (label, condition) rules in the order in which they are tried, and the default label."""
    from wittgenstein import RIPPER

    terms, labels = find_terms(token_ids(train.text)), train.label.to_numpy()
    X, left, rules = terms.texts.T.tocsr(), np.ones(len(train), bool), []
    *rarer, default = train.label.value_counts().index[::-1]
    for label in rarer:
        offered = np.argsort(-np.nan_to_num(chi2(X[left], labels[left] == label)[0]))[:max_terms]
        table = pd.DataFrame(X[left][:, offered].toarray(), columns=offered.astype(str))
        spare = max_terms - sum(len(when.operands) for _, when in rules)
        ripper = RIPPER(max_total_conds=spare, random_state=0)
        ripper.fit(table, labels[left] == label, pos_class=True)
        for rule in ripper.ruleset_.rules:
            tests = [(terms[int(test.feature)], test.val) for test in rule.conds]
            rules.append((label, And(tuple(term if has else Not(term) for term, has in tests))))
        left &= labels != label
    return rules, default


def score(title: str) -> dict:
    """Fit on a corpus's training texts, and describe the rules on its test texts."""
    name, max_terms = CORPORA[title]
    corpus, began = load_corpus(name), time.process_time()
    rules, default = learn(corpus.train, max_terms)
    seconds, truth = time.process_time() - began, corpus.test.label.to_numpy()
    labels = np.array([label for label, _ in rules])
    applied = applies([when for _, when in rules], corpus.test.text.tolist()).toarray()
    right = np.where(applied.any(axis=1), labels[applied.argmax(axis=1)], default) == truth
    row = describe(sum(len(when.operands) for _, when in rules), right, applied, truth[:, None] == labels)
    return {"Corpus": title} | row | {"Fit, s": f"{seconds:.0f}"}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for title in sys.argv[1:]:
        earlier = pd.read_csv(OUTPUT, dtype=str).to_dict("records") if OUTPUT.exists() else []
        table = pd.DataFrame([*(row for row in earlier if row["Corpus"] != title), score(title)])
        table.to_csv(OUTPUT, index=False)
        print(table.to_string(index=False), flush=True)
