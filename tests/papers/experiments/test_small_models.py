import numpy as np
import pandas as pd

from clausewise.papers.experiments.small_models import BOOK, compare_terms


def test_every_model_keeps_to_the_budget_and_finds_the_keywords(empty_cache):
    rng = np.random.default_rng(0)
    keywords = {"fruit": ["apple", "pear"], "tool": ["saw", "drill"], "pet": ["cat", "dog"]}
    labels = rng.choice(list(keywords), 400)
    texts = [f"{rng.choice(keywords[label])} w{rng.integers(9)}" for label in labels]
    table = pd.DataFrame({"text": texts, "label": labels})
    found = compare_terms(table[:300], table[300:], [6, 1], n_jobs=1)
    assert found.model.nunique() == 4
    assert (found.terms <= found["size"]).all()
    assert (found.accuracy[found["size"] == 6] == 100).all()
    assert found.accuracy[found["size"] == 1].between(30, 70).all()
    book = found[found.model == BOOK].set_index("size").accuracy
    assert np.allclose(found.lead, found.accuracy - found["size"].map(book))
