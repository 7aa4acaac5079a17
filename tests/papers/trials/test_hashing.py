import os
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from clausewise.papers.trials.hashing import Hasher

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary(), st.lists, max_leaves=6
)


@dataclass
class Settings:
    epochs: int


def digest(value):
    return Hasher().digest(value)


def cell(source):
    """Return `system` as a notebook cell would define it."""
    names = {"__name__": "__main__"}
    exec(source, names)
    return names["system"]


def vectors(values, words="ab"):
    result = KeyedVectors(1)
    result.add_vectors(list(words), np.array(values, dtype=np.float32).reshape(2, 1))
    return result


def fitted(labels):
    return make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(["good film", "dull film"], labels)


@given(VALUES, VALUES)
def test_plain_values_share_a_digest_only_if_they_are_the_same(a, b):
    assert (digest(a) == digest(b)) == (repr(a) == repr(b))


@pytest.mark.parametrize(
    ("make", "one", "other"),
    [
        (np.array, [1, 2], [1, 3]),
        (np.zeros, (2, 3), (3, 2)),
        (sparse.csr_array, [[1, 0]], [[0, 1]]),
        (pd.DataFrame, {"text": ["ab", "c"]}, {"text": ["a", "bc"]}),
        (pd.DataFrame, {"text": ["a"]}, {"label": ["a"]}),
        (vectors, [1, 2], [1, 3]),
        (partial(vectors, [1, 2]), "ab", "ba"),
        (Settings, 1, 2),
        (re.compile, "a", "b"),
        (lambda c: LogisticRegression(C=c), 1.0, 2.0),
        (fitted, [0, 1], [1, 0]),
        (lambda n: partial(max, n), 1, 2),
        (lambda n: lambda: n, 1, 2),
        (cell, "def system(): return 1", "def system(): return 2"),
        (
            cell,
            "k = 1\ndef system(): return [k for _ in 'x']",
            "k = 2\ndef system(): return [k for _ in 'x']",
        ),
        (cell, "def system(n=1): return system(n)", "def system(n=2): return system(n)"),
        (cell, "class system:\n def fit(self): return 1", "class system:\n def fit(self): return 2"),
    ],
)
def test_content_decides(make, one, other):
    assert digest(make(one)) == digest(make(one)) != digest(make(other))


def test_what_does_not_bear_on_a_result_is_ignored():
    used, settings = vectors([1, 2]), Settings(1)
    used.most_similar("a")
    settings.cached = object()
    assert digest(used) == digest(vectors([1, 2]))
    assert digest(settings) == digest(Settings(1))
    assert digest({"a": np.int64(1), "b": 2}) == digest({"b": 2, "a": 1})
    assert digest(LogisticRegression(verbose=1)) == digest(LogisticRegression())
    assert digest(pd.Series(["a"], dtype=object)) == digest(pd.Series(["a"], dtype="string", index=[5]))
    assert digest(cell("def system(): return 1")) == digest(cell("\n# a comment\ndef system():\n  return 1"))


def test_another_process_gives_the_same_digest():
    value = "[{'a', 'b', 'c', 'd'}, {'x': 1.5}, LogisticRegression(), lambda x: x in {'a', 'b', 'c'}]"
    setup = "from sklearn.linear_model import LogisticRegression\n"
    script = (
        f"{setup}from clausewise.papers.trials.hashing import Hasher\nprint(Hasher().digest({value}).hex())"
    )
    env = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert printed.strip() == digest(cell(f"{setup}system = {value}")).hex()
