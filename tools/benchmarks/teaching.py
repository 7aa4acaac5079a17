"""Measure teaching, and write the tables of docs/results.md.

    python tools/benchmarks/teaching.py accuracy [SETTING ...]    # on test texts; keys of SETTINGS
    python tools/benchmarks/teaching.py encoders [NAME ...]       # on validation texts
    python tools/benchmarks/teaching.py label_next [SETTING ...]     # on test texts

A run replaces only its own rows. The settings with reviews need reviews/critics.csv in CLAUSEWISE_DATA.
"""

import os
import sys
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from clausewise import RuleBook, RuleClassifier, load_corpus, teach
from clausewise.evaluation.rival import stem_svm
from clausewise.teaching.overlap import without_copies
from clausewise.teaching.selection import label_next
from clausewise.teaching.teachers import DEFAULT_ENCODER, fit_teacher

TABLES = Path(__file__).parents[2] / "outputs/report/benchmarks"
DRAWS = range(3)
SHARED_WORDS = 6  # a review that has so many words in a row of a corpus's text is taken for its source
ENCODERS = [
    DEFAULT_ENCODER,
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]


class Setting(NamedTuple):
    title: str
    corpus: str
    n_labels: int | None = None
    per_class: bool = False
    unlabelled: str | None = "rest"
    n_terms: int = 500


SETTINGS = {
    "mr": Setting("MR, 500 labels", "mr", 500),
    "banking77": Setting("Banking77, 10 labels a class", "banking77", 10, per_class=True, n_terms=1500),
    "mr-alone": Setting("MR, 500 labels, no unlabelled text", "mr", 500, unlabelled=None),
    "mr-reviews": Setting("MR, all labels, and reviews", "mr", unlabelled="reviews"),
    "sst2-reviews": Setting("SST-2, all labels, and reviews", "sst2", unlabelled="reviews"),
}


def read_reviews():
    return pd.read_csv(Path(os.environ["CLAUSEWISE_DATA"], "reviews/critics.csv")).quote.dropna().tolist()


def draw(setting, seed):
    """Return the labelled rows, the other training rows, the unlabelled texts and the test rows."""
    corpus = load_corpus(setting.corpus)
    rows = corpus.train[corpus.train.text.isin(without_copies(corpus.train.text, corpus.test.text))]
    rows = rows.sample(frac=1, random_state=seed)
    place = rows.groupby("label").cumcount() if setting.per_class else np.arange(len(rows))
    known = np.asarray(place < (setting.n_labels or len(rows)))
    unlabelled = rows.text[~known].tolist() if setting.unlabelled == "rest" else []
    if setting.unlabelled == "reviews":  # MR and SST were both cut from such reviews
        sentences = pd.concat([load_corpus(name).pooled.text for name in ("mr", "sst2")])
        unlabelled = without_copies(read_reviews(), sentences, SHARED_WORDS)
    return rows[known], rows[~known], unlabelled, corpus.test


def taught(students, setting, seed, encoder):
    """Teach the students, and return their teacher. This is the only path by which any of them gets texts."""
    known, _, unlabelled, _ = draw(setting, seed)
    teacher = fit_teacher(encoder, known.text, known.label, unlabelled=unlabelled)
    for student in students:
        teach(student, known.text, known.label, unlabelled=unlabelled, teacher=teacher, random_state=seed)
    return teacher


def accuracy(*keys):
    from clausewise.teaching.encoder import SentenceEncoder

    encoder = SentenceEncoder(DEFAULT_ENCODER)
    for setting in [SETTINGS[key] for key in keys or SETTINGS]:
        scores = []
        for seed in DRAWS:
            known, _, _, test = draw(setting._replace(unlabelled=None), seed)
            machine, book = RuleClassifier(random_state=seed, verbose=False), RuleBook(setting.n_terms)
            models = {
                "SVM alone": stem_svm().fit(known.text, known.label),
                "Machine alone": clone(machine).fit(known.text, known.label),
                "Machine taught": machine,
                "Book alone": clone(book).fit(known.text, known.label),
                "Book taught": book,
                "Teacher": taught([machine, book], setting, seed, encoder),
            }
            scores.append({name: model.score(test.text, test.label) for name, model in models.items()})
        write("teaching", {"Setting": setting.title, "Terms": setting.n_terms, **summary(scores)})


def encoders(*names):
    """Score each encoder's head on 1,000 training texts whose labels it was not given."""
    from clausewise.teaching.encoder import SentenceEncoder

    for name in names or ENCODERS:
        row, encoder = {"Encoder": name}, SentenceEncoder(name)
        for setting in (SETTINGS["mr"], SETTINGS["banking77"], Setting("TREC, 500 labels", "trec", 500)):
            known, rest, _, _ = draw(setting, 0)
            teacher = fit_teacher(encoder, known.text, known.label)
            row[setting.title] = f"{100 * teacher.score(rest.text[:1000], rest.label[:1000]):.1f}"
        write("teaching_encoders", row)


def labelling(*keys, n=200):
    """Label n more texts, chosen by `label_next` or at random, and fit again."""
    from clausewise.teaching.encoder import SentenceEncoder

    encoder = SentenceEncoder(DEFAULT_ENCODER)

    def teacher(rows, rest, setting):
        return fit_teacher(encoder, rows.text, rows.label, unlabelled=rest.text)

    def taught_book(rows, rest, setting):
        given = {"unlabelled": rest.text, "teacher": teacher(rows, rest, setting)}
        return teach(RuleBook(setting.n_terms), rows.text, rows.label, **given)

    def book(rows, rest, setting):
        return RuleBook(setting.n_terms).fit(rows.text, rows.label)

    for setting in [SETTINGS[key] for key in keys or ("banking77", "mr")]:
        for title, chooser, fit in [("Taught book", teacher, taught_book), ("Book alone", book, book)]:
            scores = []
            for seed in DRAWS:
                known, rest, _, test = draw(setting, seed)
                chosen = label_next(chooser(known, rest, setting), rest.text, n).index
                picks = {"Before": [], f"{n} at random": range(n), f"{n} from label_next": chosen}
                scores.append({})
                for name, pick in picks.items():
                    new = rest.iloc[pick]
                    model = fit(pd.concat([known, new]), rest.drop(new.index), setting)
                    scores[-1][name] = model.score(test.text, test.label)
            write("teaching_label_next", {"Setting": f"{setting.title}: {title.lower()}", **summary(scores)})


def summary(scores):
    table = 100 * pd.DataFrame(scores)
    return {name: f"{column.mean():.1f} ± {column.std():.1f}" for name, column in table.items()}


def write(name, row):
    path, key = TABLES / f"{name}.csv", next(iter(row))
    rows = pd.read_csv(path, dtype=str).to_dict("records") if path.exists() else []
    path.parent.mkdir(exist_ok=True)
    pd.DataFrame({one[key]: one for one in [*rows, row]}.values()).to_csv(path, index=False)
    print(row, flush=True)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "No rule speaks")
    {"accuracy": accuracy, "encoders": encoders, "label_next": labelling}[sys.argv[1]](*sys.argv[2:])
