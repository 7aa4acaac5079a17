"""Measure the plain rule book on other kinds of task, and with few labelled texts.

Usage: python tools/benchmarks/rulebook_learning.py [TABLE ...], with one thread. TABLE is a key of TABLES.
CLAUSEWISE_DATA names a folder that has nlupp/, sms/ and waimai/.
"""

import csv
import json
import os
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from clausewise import RuleBook, load_corpus, load_vectors
from clausewise.evaluation.rival import linear_svm

FOLDER = Path(__file__).parents[2] / "outputs/report/benchmarks"
NAMES = {"mr": "MR", "trec": "TREC", "banking77": "Banking77"}
corpus = cache(load_corpus)


def fitted(model, train):
    return model.fit(train.text, train.label)


def percent(model, test):
    return 100 * model.score(test.text, test.label)


def other_tasks():
    """Several labels for a text, Chinese, spam, and answering only at a set precision."""
    data = Path(os.environ["CLAUSEWISE_DATA"])

    def row(task, measure, book, ours, theirs):
        return {"Task": task, "Measure": measure, "Terms": book.n_terms_, "Book": ours, "SVM": theirs}

    def intents(folds):
        rows = [row for fold in folds for row in json.loads((data / f"nlupp/fold{fold}.json").read_bytes())]
        return [row["text"] for row in rows], [row.get("intents", []) for row in rows]

    (texts, labels), (test_texts, test_labels) = intents(range(2, 20)), intents(range(2))
    matrix = MultiLabelBinarizer().fit(labels + test_labels).transform
    book, svms = RuleBook().fit(texts, labels), linear_svm()
    svms.set_params(linearsvc=OneVsRestClassifier(svms[-1])).fit(texts, matrix(labels))
    answers = matrix(book.predict(test_texts)), svms.predict(test_texts)
    scores = [f"{100 * f1_score(matrix(test_labels), each, average='micro'):.1f}" for each in answers]
    yield row("NLU++ banking, several labels for a text", "Micro-F1", book, *scores)

    sms = pd.read_csv(data / "sms/sms.tsv", sep="\t", names=["label", "text"], quoting=csv.QUOTE_NONE)
    waimai = pd.read_csv(data / "waimai/waimai_10k.csv").rename(columns={"review": "text"})
    for task, table in {"Waimai, Chinese reviews": waimai, "SMS spam": sms}.items():
        table = table.drop_duplicates("text")
        train, test = train_test_split(table, test_size=0.2, random_state=0, stratify=table.label)
        models = [fitted(model, train) for model in (RuleBook(), linear_svm())]
        yield row(task, "Accuracy", models[0], *(f"{percent(model, test):.1f}" for model in models))

    train, test = corpus("banking77").train, corpus("banking77").test
    train, held = train_test_split(train, test_size=0.2, random_state=0, stratify=train.label)
    book = RuleBook(1500).fit(train.text, train.label).set_precision(held.text, held.label, 0.95)
    decided = book.decide(test.text)
    right = (decided.label == test.label.to_numpy())[~decided.unsure]
    answered = f"{100 * len(right) / len(test):.1f} ({100 * right.mean():.1f})"
    yield row("Banking77, precision set to 95%", "Answered (right)", book, answered, "")


def few_labels():
    """The mean of three draws of a few training texts, with and without word vectors."""
    vectors = load_vectors(os.environ.get("VECTORS", "spacy:en_core_web_lg"))
    for name, n_texts, budget in [("mr", 500, 500), ("trec", 500, 500), ("banking77", 770, 1500)]:
        draws = [corpus(name).train.sample(n_texts, random_state=seed) for seed in range(3)]
        found = {"Corpus": NAMES[name], "Texts": n_texts, "`max_terms`": budget}
        for title, given in {"Book (terms)": None, "With vectors (terms)": vectors}.items():
            books = [fitted(RuleBook(budget, vectors=given), train) for train in draws]
            score, size = np.mean([(percent(book, corpus(name).test), book.n_terms_) for book in books], 0)
            found[title] = f"{score:.1f} ({size:.0f})"
        svms = [percent(fitted(linear_svm(), train), corpus(name).test) for train in draws]
        yield found | {"SVM": f"{np.mean(svms):.1f}"}


TABLES = {table.__name__: table for table in (other_tasks, few_labels)}

if __name__ == "__main__":
    for key in sys.argv[1:] or TABLES:
        table = pd.DataFrame(TABLES[key](), dtype=object).fillna("")
        table.to_csv(FOLDER / f"rulebook_{key}.csv", index=False)
        print(table.to_string(index=False), flush=True)
