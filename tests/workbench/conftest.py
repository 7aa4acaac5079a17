import pandas as pd
import pytest

from clausewise import RuleBook, Workbench

WORDS = {"theft": ["stolen", "robbed"], "post": ["arrived", "delivered"], "money": ["refund", "charged"]}


@pytest.fixture(scope="session")
def table():
    cells = [(f"My card {n} was {words[n % 2]}", label) for label, words in WORDS.items() for n in range(60)]
    return pd.DataFrame(cells, [f"m{n}" for n in range(len(cells))], ["text", "label"])


@pytest.fixture
def book():
    rules = [("theft", "stolen"), ("post", "arriv* OR delivered"), ("money", "refund")]
    rows = [{"label": label, "when": when, "points": 3} for label, when in rules]
    return RuleBook.from_rules(rows, otherwise="post")


@pytest.fixture
def bench(book, table):
    return Workbench(book, table.text, table.label)
