"""Set precise and plain rule books beside each other, and beside rivals of equal size.

Usage: python tools/benchmarks/rulebook_precise.py [TABLE ...], with one thread. TABLE is a key of TABLES.
`rivals` only gathers: from `precise`, from rulebook_ripper.py, and from the report's runs of `compare_terms`.
"""

import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from clausewise import RuleBook, load_corpus
from clausewise._utils.statistics import bootstrap_interval
from clausewise.evaluation.rival import linear_svm
from clausewise.rulebook.matching import applies

REPORT = Path(__file__).parents[2] / "outputs/report"
FOLDER = REPORT / "benchmarks"
CORPORA = {
    "R8": ("r8", 500),
    "R52": ("r52", 1000),
    "MR": ("mr", 500),
    "TREC": ("trec", 500),
    "SST-2": ("sst2", 500),
    "Banking77": ("banking77", 1500),
}
BOOKS = {"Precise": 0.5, "Plain": None}


def seconds_to_fit(model, train):
    began = time.process_time()
    model.fit(train.text, train.label)
    return time.process_time() - began


def describe(n_terms, right, applied, is_own):
    """Give a table's row, from Boolean (text, rule) matrices: the rule applies, and has the text's label."""
    mean, low, high = bootstrap_interval(100 * right)
    return {
        "Terms": n_terms,
        "Rules": applied.shape[1],
        "Accuracy": f"{mean:.1f} ({low:.1f} to {high:.1f})",
        "Rules for a text": f"{applied.sum(axis=1).mean():.1f}",
        "For its label, %": f"{100 * is_own[applied].mean():.0f}",
        "No rule, %": f"{100 * (~applied.any(axis=1)).mean():.0f}",
    }


def precise():
    """Both books on the test texts. Banking77's precise book is kept, with its record on training texts."""
    warm = load_corpus("trec").train.head(500)
    for floor in BOOKS.values():
        seconds_to_fit(RuleBook(50, min_precision=floor), warm)  # loads the compiled code
    ratios = {kind: [] for kind in BOOKS}
    for title, (name, max_terms) in CORPORA.items():
        corpus = load_corpus(name)
        svm_seconds, truth = seconds_to_fit(linear_svm(), corpus.train), corpus.test.label.to_numpy()
        for kind, floor in BOOKS.items():
            model = RuleBook(max_terms, min_precision=floor)
            ratios[kind].append(seconds_to_fit(model, corpus.train) / svm_seconds)
            applied = applies(model.book_, corpus.test.text.tolist()).toarray()
            is_own = truth[:, None] == np.array([rule.label for rule in model.book_.rules])
            row = describe(model.n_terms_, model.predict(corpus.test.text) == truth, applied, is_own)
            yield {"Corpus": title, "Book": kind} | row | {"Fit, times the SVM's": f"{ratios[kind][-1]:.1f}"}
            if floor and name == "banking77":
                model.save(FOLDER / "banking77_rules.yaml")
                rules = model.rules()[["label", "rule", "points", "support", "precision"]]
                rules.round(2).to_csv(FOLDER / "banking77_rules.csv", index=False)
    for kind, own in ratios.items():
        mean = f"{np.exp(np.log(own).mean()):.1f}"
        yield {"Corpus": "Geometric mean", "Book": kind, "Fit, times the SVM's": mean}


def rivals():
    """Test accuracy within the same number of terms."""

    def by_corpus(table):
        return dict(zip(table.Corpus, table.Accuracy.str.split().str[0], strict=True))

    yield {"Model": "Terms, at most"} | {title: max_terms for title, (_, max_terms) in CORPORA.items()}
    books = pd.read_csv(FOLDER / "rulebook_precise.csv").dropna()
    for kind in BOOKS:
        yield {"Model": f"{kind} book"} | by_corpus(books[books.Book == kind])
    found = {}
    for title, (name, max_terms) in CORPORA.items():
        table = pd.read_csv(REPORT / name.replace("sst2", "sst2-rules") / "book_sizes.csv")
        for row in table[(table["size"] == max_terms) & (table.model != "Rule book")].itertuples():
            found.setdefault(row.model, {})[title] = f"{row.accuracy:.1f}"
    yield from ({"Model": model} | row for model, row in found.items())
    yield {"Model": "RIPPER (wittgenstein)"} | by_corpus(pd.read_csv(FOLDER / "rulebook_ripper.csv"))


TABLES = {table.__name__: table for table in (precise, rivals)}

if __name__ == "__main__":
    warnings.filterwarnings("ignore", "No rule speaks for")
    for key in sys.argv[1:] or TABLES:
        table = pd.DataFrame(TABLES[key](), dtype=object).fillna("")
        table.to_csv(FOLDER / f"rulebook_{key}.csv", index=False)
        print(table.to_string(index=False), flush=True)
