"""RuleClassifier's defaults beside the fair SVM, on tasks that the six corpora do not show.

    python tools/benchmarks/hard_cases.py validation [CASE ...]    # folds of the training texts
    python tools/benchmarks/hard_cases.py test [CASE ...]          # test texts, three seeds

CLAUSEWISE_DATA names a folder that has nlupp/, sms/, sst-trees/ and waimai/. SMS and Waimai come without a
split, so a fixed fifth of their distinct texts is the test set. Only a run of all test cases writes a table.
"""

import csv
import json
import os
import re
import sys
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

from clausewise import RuleClassifier, load_corpus
from clausewise.evaluation.rival import LinearRival
from clausewise.rules.abstention import leads

TABLES = Path(__file__).parents[2] / "outputs/report/benchmarks"
RUNS = 3  # folds or seeds


def phrases(trees, size):
    """Draw distinct phrases of up to four words that are not neutral, 68 negative to 32 positive."""
    rows = []
    for sentence, tree in enumerate(trees.read_text(encoding="utf-8").splitlines()):
        open_phrases = [(0, [])]
        for part in re.findall(r"\(\d|\)|[^ ()]+", tree):
            if part[0] == "(":
                open_phrases.append((int(part[1]), []))
            elif part == ")":
                grade, words = open_phrases.pop()
                open_phrases[-1][1].extend(words)
                rows += [(" ".join(words), grade > 2, sentence)] if grade != 2 and len(words) <= 4 else []
            else:
                open_phrases[-1][1].append(part)
    table = pd.DataFrame(rows, columns=["text", "label", "group"]).sample(frac=1, random_state=0)
    table = table.drop_duplicates("text")
    return table[table.groupby("label").cumcount() < size * np.where(table.label, 0.32, 0.68)]


@cache
def split(name):
    """Return a corpus's training rows and test rows. A name such as sms:3 keeps each text's first words."""
    data = Path(os.environ.get("CLAUSEWISE_DATA", "."))
    if ":" in name:
        name, n_words = name.split(":")
        return [
            rows.assign(text=rows.text.str.split().str[: int(n_words)].str.join(" ")) for rows in split(name)
        ]
    if name == "phrases":
        return phrases(data / "sst-trees/train.txt", 8500), phrases(data / "sst-trees/test.txt", 3000)
    if name == "nlupp":
        folds = [json.loads((data / f"nlupp/fold{fold}.json").read_bytes()) for fold in range(20)]
        return tuple(
            pd.DataFrame(
                {"text": row["text"], "label": row.get("intents", [])} for rows in part for row in rows
            )
            for part in (folds[2:], folds[:2])
        )
    if name == "sms":
        rows = pd.read_csv(data / "sms/sms.tsv", sep="\t", names=["label", "text"], quoting=csv.QUOTE_NONE)
    elif name == "waimai":
        rows = pd.read_csv(data / "waimai/waimai_10k.csv").rename(columns={"review": "text"})
    else:
        return load_corpus(name).train, load_corpus(name).test
    rows = rows.drop_duplicates("text")
    return train_test_split(rows, test_size=0.2, random_state=0, stratify=rows.label)


def runs(name, mode):
    """Yield training rows, rows to score and a seed."""
    train, test = split(name)
    fold = train.get("group", np.random.default_rng(0).permutation(len(train))) % 5
    for run in range(RUNS):
        yield (train, test, run) if mode == "test" else (train[fold != run], train[fold == run], run)


def both(train, seed):
    ours = RuleClassifier(calibration=0, random_state=seed, verbose=False)
    return [model.fit(train.text, train.label) for model in (ours, LinearRival())]


def accuracy(train, held, seed):
    return [model.score(held.text, held.label) for model in both(train, seed)]


def few_labels(n_each, train, held, seed):
    return accuracy(train.sample(frac=1, random_state=seed).groupby("label").head(n_each), held, seed)


def rare_class(label, train, held, seed):
    """Thin a class out to 1% of the training texts, and score it against the rest on all held-out texts."""
    rest = train[train.label != label]
    rare = train[train.label == label].sample(round(len(rest) / 99), random_state=seed)
    models = both(pd.concat([rest.assign(label="rest"), rare]), seed)
    return [f1_score(held.label == label, model.predict(held.text) == label) for model in models]


def several_labels(train, held, seed):
    return [
        f1_score(model.label_matrix(held.label, len(held)), model.class_sums(held.text) > 0, average="micro")
        for model in both(train, seed)
    ]


def best_coverage(train, held, seed):
    """Give the largest share of the texts, surest first, of which 95% are right."""
    shares = []
    for model in both(train, seed):
        order = np.argsort(-leads(model.decision_function(held.text)), kind="stable")
        right = (model.predict(held.text) == held.label).values[order]
        shares.append(
            (np.flatnonzero(right.cumsum() >= 0.95 * np.arange(1, len(held) + 1))[-1] + 1) / len(held)
        )
    return shares


CASES = {
    "phrases": ("SST phrases", "phrases", accuracy),
    "short-sms": ("SMS, first 3 words", "sms:3", accuracy),
    "short-banking77": ("Banking77, first 4 words", "banking77:4", accuracy),
    "waimai": ("Waimai (Chinese)", "waimai", accuracy),
    "few-banking77": ("Banking77, 10 a class", "banking77", partial(few_labels, 10)),
    "few-r8": ("R8, 10 a class", "r8", partial(few_labels, 10)),
    "crude": ("R8, crude at 1% (F1)", "r8", partial(rare_class, "crude")),
    "spam": ("SMS, spam at 1% (F1)", "sms", partial(rare_class, "spam")),
    "nlupp": ("NLU++, several labels (micro-F1)", "nlupp", several_labels),
    "coverage": ("Banking77 (answered at 95% precision)", "banking77", best_coverage),
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in ("validation", "test") or set(sys.argv[2:]) - set(CASES):
        sys.exit(f"{__doc__}\nThe cases: {', '.join(CASES)}")
    mode, *chosen = sys.argv[1:]
    rows = []
    for task, corpus, measure in map(CASES.get, chosen or CASES):
        ours, svm = (100 * np.mean([measure(*run) for run in runs(corpus, mode)], axis=0)).round(1)
        rows.append({"Task": task, "RuleClassifier": ours, "SVM": svm})
        print(*rows[-1].values(), sep="  ", flush=True)
    if mode == "test" and not chosen:
        pd.DataFrame(rows).to_csv(TABLES / "hard_cases.csv", index=False)
