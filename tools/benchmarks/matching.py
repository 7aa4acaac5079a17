"""Time RuleBook.predict from raw text, and write benchmarks/matching_speed.csv.

Usage: python tools/benchmarks/matching.py, with one thread. CLAUSEWISE_DATA names a folder that has sdg/.
"""

import os
import time
import warnings
from dataclasses import replace
from pathlib import Path

import pandas as pd

from clausewise import RuleBook, load_corpus
from clausewise.evaluation.rival import linear_svm
from clausewise.rulebook.language import Near, terms_in

TABLE = Path(__file__).parents[2] / "outputs/report/benchmarks/matching_speed.csv"
NESTED = "((a NEAR/10 a) NEAR/10 (a NEAR/10 a)) NEAR/10 (a EXCEPT b)"


def seconds(models, texts, n_rounds=7):
    """The least CPU time of each model's predict, over interleaved rounds."""
    times = [[] for _ in models]
    for _ in range(n_rounds):
        for own, model in zip(times, models, strict=True):
            began = time.process_time()
            model.predict(texts)
            own.append(time.process_time() - began)
    return list(map(min, times))


def with_proximity(model):
    """The same terms, all joined two by two by NEAR/5: a test of speed, not a good book."""
    rules = sorted(model.book_.rules, key=lambda rule: rule.label)
    terms = [(rule, term) for rule in rules for term in terms_in(rule.when)]
    pairs = zip(terms[::2], terms[1::2], strict=False)
    return RuleBook.of(
        replace(model.book_, rules=tuple(replace(r, when=Near(a, b, 5)) for (r, a), (_, b) in pairs))
    )


def compared(books, svm, texts):
    *ours, theirs = seconds([*books.values(), svm], texts)
    for (name, book), own in zip(books.items(), ours, strict=True):
        speed = f"{round(len(texts) / own, -3):,.0f}"
        yield {
            "Book": name,
            "Terms": book.n_terms_,
            "Texts a second": speed,
            "Time ÷ SVM's": f"{own / theirs:.2f}",
        }


def rows():
    for name, title, max_terms in [("banking77", "Banking77", 1500), ("mr", "MR", 500), ("r8", "R8", 500)]:
        corpus = load_corpus(name)
        train = corpus.train.text, corpus.train.label
        books = {title: RuleBook(max_terms).fit(*train)}
        if name == "banking77":
            books["Banking77, every term under `NEAR/5`"] = with_proximity(books[title])
        yield from compared(books, linear_svm().fit(*train), corpus.test.text.tolist())

    folder = Path(os.environ["CLAUSEWISE_DATA"]) / "sdg"
    table = pd.read_csv(folder / "benchmark.csv")
    with warnings.catch_warnings(action="ignore"):
        books = {
            title: RuleBook.from_rules(folder / f"{title.lower()}.csv", syntax, several_labels=True)
            for title, syntax in [("Aurora", "scopus"), ("Elsevier", "scopus"), ("SDGO", "keywords")]
        }
    yield from compared(books, linear_svm().fit(table.text, table.sdg), table.text.tolist())


if __name__ == "__main__":
    table = pd.DataFrame(rows())
    table.to_csv(TABLE, index=False)
    print(table.to_string(index=False))
    nested = RuleBook.from_rules([{"label": "hit", "when": NESTED}], otherwise="other")
    for n_words in (25_000, 100_000, 400_000):
        print(f"{NESTED} on one word {n_words:,} times: {seconds([nested], ['a ' * n_words], 2)[0]:.2f} s")
