"""Draw rules for a blind reading, and count the verdicts.

Usage: python tools/benchmarks/rulebook_reading.py draw FOLDER SEED, which writes rules.csv and key.csv, and
then python tools/benchmarks/rulebook_reading.py count FOLDER, which reads
verdicts.csv (number, verdict, reason).

The reader sees rules.csv alone: precise and plain rules, shuffled, without their statistics. The question is
"would I defend this rule to an auditor, as a reason for its label?" A verdict is `accepted`, `struck`
(accepted once a term or two are struck out) or `refused`.
"""

import sys
from pathlib import Path

import pandas as pd

from clausewise import RuleBook, load_corpus
from clausewise.rulebook.language import Condition, ListRef, Or, operands_of, with_operands

OUTPUT = Path(__file__).parents[2] / "outputs/report/benchmarks"
BOOKS = {"Banking77": ("banking77", 1500), "R52": ("r52", 1000)}
N_RULES = 100  # of each book


def spelled_out(when: Condition) -> Condition:
    """Write each list as its terms."""
    if isinstance(when, ListRef):
        return Or(when.terms)
    return with_operands(when, [spelled_out(operand) for operand in operands_of(when)])


def draw(folder: Path, seed: int) -> None:
    """Write the shuffled rules, and apart from them the book that each came from."""
    tables = []
    for corpus, (name, max_terms) in BOOKS.items():
        train = load_corpus(name).train
        for kind, floor in (("Precise", 0.5), ("Plain", None)):
            rules = RuleBook(max_terms, min_precision=floor).fit(train.text, train.label).book_.rules
            rows = [(corpus, kind, rule.label, str(spelled_out(rule.when))) for rule in rules]
            table = pd.DataFrame(rows, columns=["corpus", "book", "label", "rule"])
            tables.append(table.sample(N_RULES, random_state=seed))
    mixed = pd.concat(tables).sample(frac=1, random_state=seed).sort_values("corpus", kind="stable")
    mixed.index = pd.RangeIndex(1, len(mixed) + 1, name="number")
    folder.mkdir(parents=True, exist_ok=True)
    mixed.drop(columns="book").to_csv(folder / "rules.csv")
    mixed.to_csv(folder / "key.csv")


def count(folder: Path) -> None:
    """Store each rule with its verdict, and the shares that were accepted."""
    judged = pd.read_csv(folder / "key.csv").merge(pd.read_csv(folder / "verdicts.csv"), validate="1:1")
    judged.to_csv(OUTPUT / "rulebook_verdicts.csv", index=False)
    shares = judged.groupby(["corpus", "book"]).verdict.agg(
        **{
            "Accepted as written, %": lambda verdicts: round(100 * (verdicts == "accepted").mean()),
            "Also with a term or two struck out, %": lambda verdicts: round(
                100 * (verdicts != "refused").mean()
            ),
        }
    )
    shares.rename_axis(["Corpus", "Book"]).to_csv(OUTPUT / "rulebook_reading.csv")
    print(shares)


if __name__ == "__main__":
    if sys.argv[1] == "draw":
        draw(Path(sys.argv[2]), int(sys.argv[3]))
    else:
        count(Path(sys.argv[2]))
