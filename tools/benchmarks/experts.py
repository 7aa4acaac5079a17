"""Experts' rule sets for the Sustainable Development Goals, alone and after `update(add_terms=20)`.

Usage: python tools/benchmarks/experts.py [METHOD ...]. CLAUSEWISE_DATA names a folder that has sdg/.
Each goal has a book and three folds. The method was developed on Aurora's odd goals.
"""

import os
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from clausewise import RuleBook
from clausewise.lab import fit_teacher

TABLE = Path(__file__).parents[2] / "outputs/report/benchmarks/experts.csv"
METHODS = {
    "alone": "The experts' rules alone",
    "own": "Updated on the goal's own texts",
    "negatives": "With other goals' positive texts as negatives",
    "teacher": "With other goals' texts labelled by a teacher",
}


def training_texts(method, own, others):
    negatives = others[others.label].assign(label=False)
    if method != "teacher":
        return own if method == "own" else pd.concat([own, negatives])
    known = pd.concat([own, negatives.sample(2 * len(own), random_state=0)])
    teacher = fit_teacher("intfloat/e5-small-v2", list(known.text), known.label, unlabelled=list(others.text))
    return pd.concat([own, others.assign(label=teacher.predict(others.text))])


def answers(method, rules, texts, goal):
    """Yield each fold's truth and answers."""
    book = RuleBook.from_rules(rules.assign(label="goal"), syntax="scopus", otherwise="other")
    own, newer = texts[texts.sdg == goal], book
    for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(own, own.label):
        if method != "alone":
            rows = training_texts(method, own.iloc[train], texts[~texts.text.isin(own.text)])
            newer = book.update(rows.text, np.where(rows.label, "goal", "other"), add_terms=20)
        yield own.iloc[test].assign(said=newer.predict(own.text.iloc[test]) == "goal")


def scores(rows):
    accuracy = (rows.said == rows.label).groupby(rows.sdg).mean().mean()
    precision, recall = rows.label[rows.said].mean(), rows.said[rows.label].mean()
    return f"{100 * accuracy:.1f} ({100 * precision:.0f}, {100 * recall:.0f})"


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    folder = Path(os.environ["CLAUSEWISE_DATA"], "sdg")
    texts = pd.read_csv(folder / "benchmark.csv")
    table = pd.read_csv(TABLE, index_col=0) if TABLE.exists() else pd.DataFrame(dtype=object)
    for method in sys.argv[1:] or METHODS:
        for name in ("Aurora", "Elsevier"):
            sets = pd.read_csv(folder / f"{name.lower()}.csv").groupby("label")
            rows = pd.concat(x for goal, rules in sets for x in answers(method, rules, texts, goal))
            table.loc[METHODS[method], name] = scores(rows)
            table.rename_axis("Accuracy (precision, recall), %").to_csv(TABLE)
    print(table.to_string())
