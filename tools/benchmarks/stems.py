"""Which stemmer suits RuleClassifier: accuracy on three folds of training texts, with seeds 0 to 2.

    python tools/benchmarks/stems.py /usr/share/games/fortunes/ru

The folder is that of Debian's fortunes-ru: Russian aphorisms, filed by topic. hard_cases.py names the rest.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from hard_cases import RUNS, TABLES, split

from clausewise import RuleClassifier
from clausewise.data.tokens import tokenize
from clausewise.features.stems import short_stem

CORPORA = ["r8", "r52", "mr", "trec", "sst2", "banking77", "waimai"]
TOPICS = "love polit knowledge education book friendship foolish wealth art truth time work freewill success"


def aphorisms(folder):
    """Read the topics' files, without the lines that name an author."""
    rows = [
        (" ".join(line for line in entry.splitlines() if not line.strip().startswith("--")), topic)
        for topic in TOPICS.split()
        for entry in (folder / topic).read_text(encoding="utf-8").split("\n%\n")
    ]
    return pd.DataFrame(rows, columns=["text", "label"]).drop_duplicates("text", keep=False)


def accuracy(texts, labels, stems):
    folds, scores = np.random.default_rng(0).permutation(len(texts)) % 5, []
    for run in range(RUNS):
        model = RuleClassifier(stems=stems, calibration=0, n_jobs=1, random_state=run, verbose=False)
        model.fit(texts[folds != run], labels[folds != run])
        scores.append(model.score(texts[folds == run], labels[folds == run]))
    return 100 * np.mean(scores)


def compared(rows):
    cut = rows.text.map(lambda text: " ".join(map(short_stem, tokenize(text))))
    return {
        "Snowball": accuracy(rows.text, rows.label, True),
        "None": accuracy(rows.text, rows.label, False),
        "Six letters": accuracy(cut, rows.label, False),
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    corpora = {name: split(name)[0] for name in CORPORA} | {"fortunes-ru": aphorisms(Path(sys.argv[1]))}
    table = pd.DataFrame({name: compared(rows) for name, rows in corpora.items()}).T
    table.loc["mean of the first six"] = table[:6].mean()
    table.round(1).rename_axis("Corpus").to_csv(TABLES / "stems.csv")
    print(table.round(1))
