import io

import pandas as pd

from clausewise import lab, load_model

RULES = b"""
format: 2
start: {fees: 2, post: 0, theft: 0}
rules:
  - {label: fees, points: 1, when: card}
  - {label: post, points: -6, when: lost}
  - {label: post, points: 9, when: arriv*}
  - {label: theft, points: 1, when: stolen, priority: 1}
  - {label: theft, points: 1, when: my}
"""


def test_the_rules_of_a_mistake_are_ranked_by_what_they_do_to_the_gap():
    texts = ["my lost card", "a stolen card arrived", "hello", "it arrived"]
    rows = pd.DataFrame({"text": texts, "label": "post"}, index=[*"abcd"])
    pairs = lab.confused_pairs(load_model(io.BytesIO(RULES)), rows)
    assert pairs[["row", "predicted", "count", "rules"]].to_numpy().tolist() == [
        ["a", "fees", 2, "lost (-6 for post); starting points (+2); card (+1)"],
        ["c", "fees", 2, "no rule applies"],
        ["b", "theft", 1, "stolen (+1, priority 1)"],
    ]


def test_all_mistakes_can_be_listed_and_there_may_be_none():
    book, rows = load_model(io.BytesIO(RULES)), pd.DataFrame({"text": ["card"] * 5, "label": "post"})
    assert [len(lab.confused_pairs(book, rows, n_texts=n)) for n in (3, None)] == [3, 5]
    assert lab.confused_pairs(book, rows.assign(label="fees")).empty
