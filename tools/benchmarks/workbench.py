"""The workbench on Banking77: how fast an edit is scored, and how much its suggestions win back.

python tools/benchmarks/workbench.py speed
python tools/benchmarks/workbench.py suggestions
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from clausewise import RuleBook, Workbench, load_corpus

RESULTS = Path(__file__).parents[2] / "outputs/report/benchmarks"
BOOKS = {"min_precision=0.5": 0.5, "plain": None}
SUBJECTS, VERBS = ["card", "transfer", "pin", '"top up"', "cash"], ["fail*", "work*", "new", "wrong", "my"]


def seconds(action, *values, **named):
    start = time.process_time()
    action(*values, **named)
    return time.process_time() - start


def speed(book, corpus):
    """Give the median time of each step as a share of `predict`'s. A trial builds its tables too."""
    texts, rows = corpus.train.text, []
    bench = Workbench(book, texts, corpus.train.label)
    numbers = iter(np.random.default_rng(0).permutation(bench.rules().index))

    def trial(when):
        found = bench.trial(when, "card_arrival")
        return found.fixed, found.broken

    for subject in SUBJECTS:
        for verb in VERBS:
            times = {
                "predict": seconds(book.predict, texts),
                "trial": seconds(trial, f"{subject} AND ({verb} OR arriv*)"),
                "trial of a common word": seconds(trial, subject),
                "trial with EXCEPT": seconds(trial, f"{subject} EXCEPT {verb}"),
                "trial with NEAR": seconds(trial, f"{subject} NEAR/3 {verb}"),
                "add": seconds(bench.add, f"{subject} AND {verb}", "card_arrival"),
                "change": seconds(bench.change, next(numbers), points=3),
                "reject": seconds(bench.reject, next(numbers)),
                "undo": seconds(bench.undo),
            }
            rows.append(times)
    medians = pd.DataFrame(rows).median()
    return {"predict, ms": round(1000 * medians.predict), **(medians[1:] / medians.predict).round(3)}


def suggestions(book, corpus):
    """Remove a tenth of the rules, and take top suggestions until the book has its old size, five times."""
    train, test, rules, scores = corpus.train, corpus.test, book.book_.rules, []
    for seed in range(5):
        kept = np.sort(np.random.default_rng(seed).permutation(len(rules))[len(rules) // 10 :])
        damaged = RuleBook.of(replace(book.book_, rules=tuple(rules[place] for place in kept)))
        bench = Workbench(damaged, train.text, train.label)
        while bench.book.n_terms_ < book.n_terms_ and len(found := bench.suggest(1)):
            bench.add(found.when[0], found.label[0], found.points[0])
        if bench.book.n_terms_ > book.n_terms_:
            bench.undo()
        scores.append([100 * each.score(test.text, test.label) for each in (book, damaged, bench.book)])
    whole, damaged, mended = np.mean(scores, axis=0)
    share = 100 * (mended - damaged) / (whole - damaged)
    return pd.Series({"whole": whole, "less a tenth": damaged, "mended": mended, "won back, %": share}).round(
        1
    )


if __name__ == "__main__":
    measure, corpus = {"speed": speed, "suggestions": suggestions}[sys.argv[1]], load_corpus("banking77")
    books = {name: RuleBook(1500, min_precision=floor) for name, floor in BOOKS.items()}
    rows = {
        name: measure(book.fit(corpus.train.text, corpus.train.label), corpus) for name, book in books.items()
    }
    table = pd.DataFrame(rows).rename_axis("book")
    table.to_csv(RESULTS / f"workbench_{sys.argv[1]}.csv", float_format="%g")
    print(table.to_string())
