"""The corpora on which the exports must agree with `predict`."""

import csv

import pandas as pd

from clausewise import load_corpus

NAMES = ["r8", "r52", "mr", "trec", "sst2", "banking77", "sms", "waimai"]


def training_rows_and_texts(name, folder):
    """Return a table to learn from, and the texts to label: the test split, or all where there is none."""
    if name == "sms":
        rows = pd.read_csv(folder / "sms/sms.tsv", sep="\t", names=["label", "text"], quoting=csv.QUOTE_NONE)
    elif name == "waimai":
        rows = pd.read_csv(folder / "waimai/waimai_10k.csv").rename(columns={"review": "text"})
    else:
        corpus = load_corpus(name)
        return corpus.train, list(corpus.test.text)
    return rows, list(rows.text)
