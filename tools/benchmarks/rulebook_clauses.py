"""Do candidates drawn from a Tsetlin Machine's clauses improve a rule book? Judged on validation texts.

A book is grown on four fifths of the training texts. A machine with short clauses then learns on the terms
of a book twice its size. Its clauses are offered to the search, which prunes back to the same budget. The
control gets as many rounds of the search without them. Weights are not rounded.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from clausewise import TsetlinClassifier, load_corpus
from clausewise.data.tokens import token_ids
from clausewise.rulebook.language import And, Not, Or
from clausewise.rulebook.learning import kernels
from clausewise.rulebook.learning.examples import as_examples
from clausewise.rulebook.learning.fitting import finish
from clausewise.rulebook.learning.search import Search
from clausewise.rulebook.learning.terms import find_terms
from clausewise.rules.targets import as_targets

OUTPUT = Path(__file__).parents[2] / "outputs/report/benchmarks/rulebook_clauses.csv"
NAMES = {"r8": "R8", "mr": "MR", "trec": "TREC", "sst2": "SST-2", "banking77": "Banking77"}
N_TERMS, MAX_LITERALS, N_ROUNDS = 500, 4, 3


def grow(search, n_terms):
    for size in np.geomspace(max(search.n_labels, search.n_terms, 8), n_terms, 8):
        search.step(round(size))


def clause_rules(search, numbers, codes):
    """Write a clause that votes for a class as AND, and one that opposes it where words are absent as OR."""
    has, fitted = search.terms.texts[numbers].toarray(), search.weights > 0
    n_clauses = max(4000 // search.n_labels // 2 * 2, 100)
    machine = TsetlinClassifier(n_clauses, n_clauses // 4, 5.0, 10, max_literals=3, random_state=0)
    machine.fit(has.T[fitted], codes[fitted])
    found = {}
    for label, clauses in zip(machine.classes_, machine.include_, strict=True):
        for place, clause in enumerate(clauses):
            needs, forbids = (np.flatnonzero(half) for half in np.split(clause, 2))
            wanted, unwanted = ([search.terms[n] for n in numbers[each]] for each in (needs, forbids))
            if not 2 <= len(needs) + len(forbids) <= MAX_LITERALS:
                continue
            if place % 2 == 0 and wanted:
                holds = has[needs].all(axis=0) & ~has[forbids].any(axis=0)
                found[And((*wanted, *map(Not, unwanted))), label] = np.flatnonzero(holds)
            elif place % 2 == 1 and not wanted:
                found[Or(tuple(unwanted)), label] = np.flatnonzero(has[forbids].any(axis=0))
    conditions, labels = zip(*found, strict=True)
    return search.new_rules(conditions, list(found.values()), labels)


def compare(name):
    train = load_corpus(name).train
    examples = as_examples(train.text.tolist(), as_targets(train.label, len(train)))
    held, codes = examples.folds == 0, examples.targets.argmax(axis=0)
    search = Search(find_terms(token_ids(examples.texts)), examples.targets, 1.0 * ~held, False)
    grow(search, N_TERMS)
    book = search.rules.copy()
    grow(search, 2 * N_TERMS)
    offers = clause_rules(search, np.unique(search.rules["condition"][search.rules["size"] == 1]), codes)
    row = {"Corpus": NAMES[name], "Clauses offered": len(offers)}
    for title, offered in {"Accuracy without": offers[:0], "with them": offers}.items():
        search.restart(search.weights, book.copy())
        finish(search, N_TERMS)
        for _ in range(N_ROUNDS):
            new = offered[~np.isin(offered["condition"], search.rules["condition"])]
            kernels.add_best(search.state, search.pool, new, np.full(len(new), 1e6), N_TERMS // 4, 0.5)
            search.rules = np.concatenate([search.rules, new[new["weight"] > 0]], dtype=kernels.RULE)
            search.step(N_TERMS)
        row[title] = f"{100 * np.mean(search.scores().argmax(axis=0)[held] == codes[held]):.1f}"
    return row | {"Clauses kept": np.isin(search.rules["condition"], offers["condition"]).sum()}


if __name__ == "__main__":
    table = pd.DataFrame(map(compare, NAMES))
    table.to_csv(OUTPUT, index=False)
    print(table.to_string(index=False))
