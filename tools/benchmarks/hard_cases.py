"""RuleClassifier's defaults beside the linear SVM, on tasks that plain accuracy on the corpora does not show.

    python tools/benchmarks/hard_cases.py validation [CASE ...]    # folds of the training texts
    python tools/benchmarks/hard_cases.py test [CASE ...]          # test texts, three seeds

CLAUSEWISE_DATA names a folder that has nlupp/, sms/ and waimai/. The last two come without a split, so a
fixed fifth of their distinct texts is the test set. A run of some cases prints them and writes nothing.
"""

import csv
import json
import os
import sys
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_curve
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from clausewise import RuleClassifier, load_corpus
from clausewise.data.splits import hold_out
from clausewise.evaluation.rival import linear_svm
from clausewise.rules.abstention import leads, smallest_lead
from clausewise.rules.targets import Targets

TABLES = Path(__file__).parents[2] / "outputs/report/benchmarks"
RUNS = 3  # folds or seeds


@cache
def split(name):
    """Return a corpus's training rows and test rows."""
    data = Path(os.environ.get("CLAUSEWISE_DATA", "."))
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
    fold = np.random.default_rng(0).permutation(len(train)) % 5
    for run in range(RUNS):
        yield (train, test, run) if mode == "test" else (train[fold != run], train[fold == run], run)


def both(train, seed):
    ours = RuleClassifier(calibration=0, random_state=seed, verbose=False)
    return [model.fit(train.text, train.label) for model in (ours, linear_svm())]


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
    coder = MultiLabelBinarizer().fit([*train.label, *held.label])
    ours = RuleClassifier(calibration=0, random_state=seed, verbose=False).fit(train.text, train.label)
    svm = linear_svm()
    svm.set_params(linearsvc=OneVsRestClassifier(svm[-1])).fit(train.text, coder.transform(train.label))
    answers = coder.transform(ours.predict(held.text)), svm.predict(held.text)
    return [f1_score(coder.transform(held.label), answer, average="micro") for answer in answers]


@cache
def _abstaining(mode):
    """Set each model's threshold on a fifth of the training texts. Give the share answered, and precision."""
    results = []
    for train, held, seed in runs("banking77", mode):
        fitted, tuning = (train.iloc[part] for part in hold_out(train.label, 0.2, seed))
        for model in both(fitted, seed):
            lead, new_lead = (leads(model.decision_function(rows.text)) for rows in (tuning, held))
            right, new_right = ((model.predict(rows.text) == rows.label).values for rows in (tuning, held))
            answered = new_lead >= smallest_lead(lead, right, 0.95)
            results.append((answered.mean(), new_right[answered].mean()))
    return np.reshape(results, (RUNS, 2, 2)).mean(axis=0).T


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


def spam_recall(train, held, seed):
    curves = [
        precision_recall_curve(held.label == "spam", model.decision_function(held.text))
        for model in both(train, seed)
    ]
    return [recall[precision >= 0.99].max() for precision, recall, _ in curves]


def soft_targets(train, held, seed):
    """Learn half the texts from the probabilities of a regression that saw the other half's labels."""
    teacher = linear_svm().set_params(linearsvc=LogisticRegression(C=30, tol=1e-3))
    teacher[0].set_params(min_df=2)
    chances = teacher.fit(train.text[::2], train.label[::2]).predict_proba(train.text)
    kept = np.where(chances >= 0.01 * chances.max(axis=1, keepdims=True), chances, 0)
    kept /= kept.sum(axis=1, keepdims=True)
    targets = Targets(teacher.classes_, csr_array(kept), np.ones(len(train)))
    ours = RuleClassifier(calibration=0, random_state=seed, verbose=False).fit(train.text, targets)
    svm = linear_svm().fit(train.text, teacher.classes_[chances.argmax(axis=1)])
    return [model.score(held.text, held.label) for model in (ours, svm)]


def mean_of(measure, name):
    return lambda mode: np.mean([measure(*run) for run in runs(name, mode)], axis=0)


CASES = {
    "crude": ("R8, crude as 1% of the training texts", "F1", mean_of(partial(rare_class, "crude"), "r8")),
    "spam": ("SMS, spam as 1% of the training texts", "F1", mean_of(partial(rare_class, "spam"), "sms")),
    "sms": ("SMS", "Spam recall at 99% precision", mean_of(spam_recall, "sms")),
    "nlupp": ("NLU++ banking, several labels", "Micro-F1", mean_of(several_labels, "nlupp")),
    "coverage": ("Banking77", "Most answered at 95% precision", mean_of(best_coverage, "banking77")),
    "answered": ("Banking77, set to 95% beforehand", "Answered", lambda mode: _abstaining(mode)[0]),
    "precision": ("Banking77, set to 95% beforehand", "Precision", lambda mode: _abstaining(mode)[1]),
    "waimai": ("Waimai (Chinese)", "Accuracy", mean_of(accuracy, "waimai")),
    "few-banking77": ("Banking77, 10 a class", "Accuracy", mean_of(partial(few_labels, 10), "banking77")),
    "few-r8": ("R8, 10 a class", "Accuracy", mean_of(partial(few_labels, 10), "r8")),
    "few-trec": ("TREC, 10 a class", "Accuracy", mean_of(partial(few_labels, 10), "trec")),
    "few-mr": ("MR, 250 a class", "Accuracy", mean_of(partial(few_labels, 250), "mr")),
    "soft-mr": ("MR, a teacher's probabilities", "Accuracy", mean_of(soft_targets, "mr")),
    "soft-trec": ("TREC, a teacher's probabilities", "Accuracy", mean_of(soft_targets, "trec")),
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in ("validation", "test") or set(sys.argv[2:]) - set(CASES):
        sys.exit(f"{__doc__}\nThe cases: {', '.join(CASES)}")
    mode, *chosen = sys.argv[1:]
    rows = []
    for task, measure, score in map(CASES.get, chosen or CASES):
        ours, svm = (100 * score(mode)).round(1)
        rows.append({"Task": task, "Measure": measure, "RuleClassifier": ours, "SVM": svm})
        print(*rows[-1].values(), sep="  ", flush=True)
    if not chosen:
        pd.DataFrame(rows).to_csv(TABLES / f"hard_cases_{mode}.csv", index=False)
