"""No test text reaches the head or the student in the benchmark that docs/results.md reports."""

import importlib.util
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clausewise.data.corpora import Corpus
from clausewise.teaching.overlap import without_copies

SPEC = importlib.util.spec_from_file_location(
    "benchmark", Path(__file__).parents[2] / "tools/benchmarks/teaching.py"
)
benchmark = importlib.util.module_from_spec(SPEC)
SPEC.loader.exec_module(benchmark)


@pytest.fixture
def planted(monkeypatch, reviews):
    """Corpora whose test texts all have the word "secret", with copies wherever real data has them."""
    texts, labels = reviews(200)
    rows = pd.DataFrame({"text": texts, "label": labels})
    rows.loc[160:, "text"] += " kept secret too"
    first, second = rows[160:180], rows[180:]
    corpora = {
        "mr": Corpus("mr", pd.concat([rows[:80], first[:3].assign(text=first.text + " .")]), first),
        "sst2": Corpus("sst2", rows[80:160], second),
    }
    # Each corpus trains on the other's test texts, as MR and SST do.
    for name, other in (("mr", second), ("sst2", first)):
        train = pd.concat([corpora[name].train, other], ignore_index=True)
        corpora[name] = Corpus(name, train, corpora[name].test)
    quotes = [f"{text.title()}, says a critic." for text in rows.text[160:]] + reviews(40, seed=1)[0]
    monkeypatch.setattr(benchmark, "load_corpus", corpora.get)
    monkeypatch.setattr(benchmark, "read_reviews", lambda: quotes)
    return corpora


def leaked(key, planted, spy, encoder):
    setting = benchmark.SETTINGS[key]
    benchmark.taught([spy], setting._replace(n_labels=setting.n_labels and 30), 0, encoder)
    shown = "\n".join([*encoder.seen, *(text for texts, _ in spy.fits for text in texts)]).lower()
    assert "secret" in shown  # from the other corpus's test texts, which are this one's training texts
    return [text for text in planted[setting.corpus].test.text if text in shown]


@pytest.mark.parametrize("key", ["mr", "mr-alone", "mr-reviews", "sst2-reviews"])
def test_no_test_text_reaches_the_encoder_or_the_student(key, planted, spy, encoder):
    assert leaked(key, planted, spy, encoder) == []


@pytest.mark.parametrize(("key", "n_leaks"), [("mr", 3), ("sst2-reviews", 20)])
def test_the_check_finds_a_leak(key, n_leaks, planted, spy, encoder, monkeypatch):
    monkeypatch.setattr(benchmark, "without_copies", lambda texts, *_: list(texts))
    assert len(leaked(key, planted, spy, encoder)) == n_leaks


WORDS = st.lists(st.sampled_from("abc"), min_size=1, max_size=6)


@given(WORDS, WORDS, st.integers(1, 4))
def test_a_text_is_dropped_exactly_when_it_shares_a_run(text, held_out, n):
    runs = ["".join(text[start : start + n]) for start in range(len(text) - n + 1)]
    shared = text == held_out or any(run in "".join(held_out) for run in runs)
    assert (without_copies([", ".join(text).upper()], [" ".join(held_out)], n) == []) == shared
