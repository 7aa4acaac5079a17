"""Draw rules for a blind reading, and count the verdicts.

Usage: python tools/benchmarks/rulebook_reading.py draw FOLDER SEED, and later the same with count FOLDER.

`draw` writes FOLDER/reader, which is all that a reader may see: the brief in rulebook_reading.txt, the
labels, and the books' rules, shuffled and without their statistics. Each reader gets a copy, such as
FOLDER/reader-1, and adds verdicts.csv to it.
"""

import shutil
import sys
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from clausewise import RuleBook, load_corpus
from clausewise.rulebook.language import bind
from clausewise.rulebook.learning import prices

OUTPUT = Path(__file__).parents[2] / "outputs/report/benchmarks"
CORPORA = {
    "Banking77": ("banking77", 1500, "Customers' questions to an online bank, by intent."),
    "R52": ("r52", 1000, "Reuters financial news of 1987, by topic."),
}
# Each book's floor, and the factor on what a likely refusal costs its search. Those show the trade-off.
BOOKS = [
    ("Banking77", "Plain", None, 1),
    ("Banking77", "Precise, refusals priced at 1%", 0.5, 0.01),
    ("Banking77", "Precise, at 20%", 0.5, 0.2),
    ("Banking77", "Precise", 0.5, 1),
    ("R52", "Plain", None, 1),
    ("R52", "Precise", 0.5, 1),
]
N_RULES = 100  # of each book


def draw(folder: Path, seed: int) -> None:
    """Write the readers' files, and apart from them the book that each rule came from."""
    tables, labels, usual = [], {}, prices._MANY_INTENTS
    for title, kind, floor, factor in BOOKS:
        name, max_terms, about = CORPORA[title]
        corpus = load_corpus(name)
        with patch.object(prices, "_MANY_INTENTS", usual._replace(review=factor * usual.review)):
            model = RuleBook(max_terms, min_precision=floor).fit(corpus.train.text, corpus.train.label)
        rules = [(rule.label, str(bind(rule.when, {}))) for rule in model.book_.rules]
        table = pd.DataFrame(rules, columns=["label", "rule"]).sample(N_RULES, random_state=seed)
        accuracy = round(100 * model.score(corpus.test.text, corpus.test.label), 1)
        tables.append(table.assign(corpus=title, book=kind, n_rules=len(rules), accuracy=accuracy))
        labels[title] = f"{title}: {about}\n{', '.join(model.classes_)}\n"
    mixed = pd.concat(tables).sample(frac=1, random_state=seed).sort_values("corpus", kind="stable")
    mixed.index = pd.RangeIndex(1, len(mixed) + 1, name="number")
    (folder / "reader").mkdir(parents=True)
    mixed.to_csv(folder / "key.csv")
    mixed[["corpus", "label", "rule"]].to_csv(folder / "reader/rules.csv")
    (folder / "reader/labels.txt").write_text("\n".join(labels.values()))
    shutil.copy(Path(__file__).with_suffix(".txt"), folder / "reader/brief.txt")


def count(folder: Path) -> None:
    """Store each rule with its verdicts, and the shares that were accepted: the readers' mean and range."""
    key, files = pd.read_csv(folder / "key.csv", index_col="number"), sorted(folder.glob("*/verdicts.csv"))
    read = [pd.read_csv(file, index_col="number").verdict.loc[key.index] for file in files]
    verdicts = pd.concat(read, axis=1, keys=[f"reader {n + 1}" for n in range(len(read))])
    key[["corpus", "book", "label", "rule"]].join(verdicts).to_csv(OUTPUT / "rulebook_verdicts.csv")

    def share(*passing: str) -> pd.Series:
        by_reader = 100 * verdicts.isin(passing).groupby([key.corpus, key.book]).mean()
        return by_reader.apply(lambda row: f"{row.mean():.0f} ({row.min():.0f} to {row.max():.0f})", axis=1)

    books = key.groupby(["corpus", "book"]).first()
    columns = {
        "Rules": books.n_rules,
        "Test accuracy": books.accuracy,
        "Accepted as written, %": share("accepted"),
        "Or with a term or two struck out, %": share("accepted", "struck"),
    }
    table = pd.DataFrame(columns).loc[[book[:2] for book in BOOKS]].rename_axis(["Corpus", "Book"])
    table.to_csv(OUTPUT / "rulebook_reading.csv")
    print(table.to_string())


if __name__ == "__main__":
    if sys.argv[1] == "draw":
        draw(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        count(Path(sys.argv[2]))
