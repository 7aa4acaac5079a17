"""RuleClassifier from raw text, against a linear SVM, fastText and LIME. Run it through engine.py."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from engine_speed import seconds
from lime.lime_text import LimeTextExplainer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from clausewise import RuleClassifier, load_corpus
from clausewise.papers.baselines.fast_text import FastText, _line

TABLES = Path(__file__).parents[2] / "outputs/report/benchmarks"
NAMES = {"r8": "R8", "r52": "R52", "mr": "MR", "trec": "TREC", "sst2": "SST-2", "banking77": "Banking77"}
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


def against_peers():
    rows = {}
    for name, title in NAMES.items():
        corpus = load_corpus(name)
        train, test = corpus.train, corpus.test
        svm = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC())
        (fit, predict), (svm_fit, svm_predict) = (
            (median(model.fit, train.text, train.label), median(model.predict, test.text))
            for model in (ours(), svm)
        )
        rows[title] = {
            "Our fit, s": fit,
            "Fit / SVM's": fit / svm_fit,
            "Fit / fastText's": fit / seconds(fit_fasttext, train),
            "Predict / SVM's": predict / svm_predict,
        }
    table = pd.DataFrame(rows).T
    table.loc["Geometric mean"] = np.exp(np.log(table).mean())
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
