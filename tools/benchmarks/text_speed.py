"""RuleClassifier from raw text, against the SVM without stems, fastText and LIME. engine.py runs it."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from engine_speed import seconds
from hard_cases import split
from lime.lime_text import LimeTextExplainer

from clausewise import RuleClassifier, load_corpus
from clausewise.evaluation.rival import linear_svm
from clausewise.papers.baselines.fast_text import FastText, _line

TABLES = Path(__file__).parents[2] / "outputs/report/benchmarks"
NAMES = {"r8": "R8", "r52": "R52", "mr": "MR", "trec": "TREC", "sst2": "SST-2", "banking77": "Banking77"}
SHORT = {"phrases": "SST phrases", "sms:3": "SMS, first 3 words", "banking77:4": "Banking77, first 4 words"}
REPEATS = 3


def write(name, table):
    table.to_csv(TABLES / f"{name}.csv", index=False)
    print(table.to_string(index=False), flush=True)


def median(call, *arguments, **options):
    return np.median([seconds(call, *arguments, **options) for _ in range(REPEATS)])


def ours(n_jobs=1):
    return RuleClassifier(n_jobs=n_jobs, random_state=0, verbose=False)


def fit_fasttext(train):
    """Fit once with bigrams for 25 epochs, without the tuning that the baseline does."""
    codes, _ = pd.factorize(train.label)
    lines = [f"__label__{code} {_line(text)}\n" for text, code in zip(train.text, codes, strict=True)]
    FastText(bigrams=True)._train(lines, 25, 0.5)


def fit_and_predict(model, train, test):
    """Time a fit and two predictions: our first also builds an index."""
    return [
        seconds(model.fit, train.text, train.label),
        *(seconds(model.predict, test.text) for _ in range(2)),
    ]


def against_peers():
    rows = {}
    for name, title in (NAMES | SHORT).items():
        train, test = split(name)
        times = []
        while len(times) < REPEATS or np.sum(times) < 2:  # a quick corpus gets more turns
            times.append([fit_and_predict(model, train, test) for model in (ours(), linear_svm())])
        (fit, first, predict), (svm_fit, _, svm_predict) = np.median(times, axis=0)
        rows[title] = {
            "Our fit, s": fit,
            "Fit / SVM's": fit / svm_fit,
            "Fit / fastText's": fit / seconds(fit_fasttext, train),
            "Predict / SVM's": predict / svm_predict,
            "First predict / SVM's": first / svm_predict,
        }
    table = pd.DataFrame(rows).T
    table.loc["Geometric mean of the first six"] = np.exp(np.log(table[: len(NAMES)]).mean())
    write("text_speed", table.map("{:.2f}".format).reset_index(names="Corpus"))


def in_new_process(code, **variables):
    """Give the wall time of a program, and what it printed."""
    began = time.perf_counter()
    run = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | variables, capture_output=True, text=True, check=True
    )
    return time.perf_counter() - began, run.stdout


def the_rest():
    train = load_corpus("banking77").train
    one, two = (median(ours(n).fit, train.text, train.label, clock=time.perf_counter) for n in (1, 2))
    found = {"Two threads against one, fitting Banking77": f"{one / two:.1f} times as fast"}

    corpus = load_corpus("mr")
    model = ours().fit(corpus.train.text, corpus.train.label)
    texts, lime = corpus.test.text.sample(30, random_state=0), LimeTextExplainer(random_state=0)
    exact = sum(seconds(lambda text: model.explain(text).words, text) for text in texts)
    sampled = sum(seconds(lime.explain_instance, t, model.predict_proba, num_samples=1000) for t in texts)
    found["`explain` against LIME with 1,000 samples, on MR"] = f"{sampled / exact:.0f} times as fast"

    with tempfile.TemporaryDirectory() as folder:
        model.save(path := f"{folder}/model")
        for job, code in {
            "A new process loads the MR model and predicts": "import clausewise;"
            f"clausewise.load_model({path!r}).predict(['a superb cast'])",
            "A new process only imports `sklearn.base`": "import sklearn.base",
        }.items():
            found[job] = f"{np.median([in_new_process(code)[0] for _ in range(REPEATS)]):.1f} s"
        first_fit = (
            "import time, clausewise as c; t = c.load_corpus('sample').train; m = c.RuleClassifier();"
            "began = time.perf_counter(); m.fit(t.text, t.label); print(time.perf_counter() - began)"
        )
        taken = float(in_new_process(first_fit, NUMBA_CACHE_DIR=folder)[1])
        found["The first fit after an install, with compilation"] = f"{taken:.1f} s"
    write("text_rest", pd.DataFrame(found.items(), columns=["Job", "Result"]))


def main():
    against_peers()
    the_rest()
