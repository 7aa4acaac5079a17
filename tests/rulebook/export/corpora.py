"""The corpora on which the exports must agree with Python, and Python's answers."""

import csv
import warnings

import pandas as pd

from clausewise import RuleBook, load_corpus

NAMES = ["r8", "r52", "mr", "trec", "sst2", "banking77", "sms", "waimai", "nlupp"]
SDG_SETS = {"aurora": "scopus", "elsevier": "scopus", "sdgo": "keywords"}


def training_rows_and_texts(name, folder):
    """Return a table to learn from, and the texts to label: the test split, or all where there is none."""
    if name == "sms":
        rows = pd.read_csv(folder / "sms/sms.tsv", sep="\t", names=["label", "text"], quoting=csv.QUOTE_NONE)
    elif name == "waimai":
        rows = pd.read_csv(folder / "waimai/waimai_10k.csv").rename(columns={"review": "text"})
    elif name == "nlupp":
        rows = pd.concat(map(pd.read_json, sorted(folder.glob("nlupp/fold*.json"))), ignore_index=True)
        rows["label"] = [labels if isinstance(labels, list) else [] for labels in rows.intents]
    else:
        corpus = load_corpus(name)
        return corpus.train, list(corpus.test.text)
    return rows, list(rows.text)


def sdg_case(name, folder):
    """Return one of the rule sets for the Sustainable Development Goals, and the texts of their benchmark."""
    with warnings.catch_warnings(action="ignore"):  # of what the import loses
        model = RuleBook.from_rules(folder / f"sdg/{name}.csv", SDG_SETS[name], several_labels=True)
    return model.book_, list(pd.read_csv(folder / "sdg/benchmark.csv").text)


def expected(book, texts):
    """Return what an export must give: `predict`'s labels or, with a precision set, None where unsure."""
    model, texts = RuleBook.of(book), [text or "" for text in texts]
    if book.min_lead is None:
        labels = model.predict(texts)
        return labels if book.multilabel else labels.tolist()
    answers = model.decide(texts)
    return [None if unsure else label for label, unsure in zip(answers.label, answers.unsure, strict=True)]
