"""Every baseline, by the name that the paper's tables give it."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gensim.models import KeyedVectors
from sklearn.dummy import DummyClassifier

from clausewise.data.vectors import load_vectors
from clausewise.evaluation.rival import LinearRival, linear_svm
from clausewise.papers.baselines import linear
from clausewise.papers.baselines.fast_text import FastText
from clausewise.papers.baselines.neural import NetworkClassifier, SentenceEmbeddings
from clausewise.papers.baselines.paragraph_vectors import ParagraphVectors
from clausewise.papers.baselines.s2gc import S2GC
from clausewise.papers.neural.pretrained import Pretrained, find_pretrained

BERT_BASE = "google-bert/bert-base-uncased"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def baseline_systems(
    names: Iterable[str] | None = None,
    *,
    vectors: str | Path | KeyedVectors = "bundled",
    bert: str | Path = BERT_BASE,
) -> dict[str, Any]:
    """Return unfitted scikit-learn estimators that take raw texts, by name.

    Parameters
    ----------
    names : list of str, optional
        The systems wanted. Case, spaces and punctuation do not matter. None gives them all.
    vectors : a name, a path or KeyedVectors
        For the systems that start from pretrained word vectors.
    bert : a Hugging Face name or folder
        For BERT and the two Lguided-BERTs. "BAE: BERT" is always bert-base-uncased itself.
    """
    words, encoder = load_vectors(vectors), find_pretrained("transformer", bert)
    systems = {
        "Majority class": DummyClassifier(),
        "Naive Bayes": linear.naive_bayes(),
        "TF-IDF+LR": linear.tfidf_logistic(),
        "Linear SVM": linear_svm(),
        "Linear SVM (stems)": LinearRival(),
        "NBSVM": linear.nbsvm(),
        "MiniLM+LR": SentenceEmbeddings(Pretrained("transformer", MINILM)),
        "fastText": FastText(),
        "fastText (bigrams)": FastText(bigrams=True),
        "PV-DBOW": ParagraphVectors(),
        "PV-DM": ParagraphVectors(memory=True),
        "SWEM": NetworkClassifier("swem", words),
        "LEAM": NetworkClassifier("leam", words),
        "CNN-rand": NetworkClassifier("cnn"),
        "CNN-non-static": NetworkClassifier("cnn", words),
        "LSTM": NetworkClassifier("lstm"),
        "LSTM (pretrain)": NetworkClassifier("lstm", words),
        "Bi-LSTM": NetworkClassifier("bi-lstm", words),
        "LSTM (2 layers)": NetworkClassifier("deep-lstm"),
        "FP+LSTM": NetworkClassifier("fp+deep-lstm"),
        "Transformer": NetworkClassifier("transformer"),
        "FP+Transformer": NetworkClassifier("fp+transformer"),
        "Graph-CNN-C": NetworkClassifier("graph-cnn", words),
        "S2GC": S2GC(),
        "BERT": NetworkClassifier("bert", encoder),
        "Lguided-BERT-1": NetworkClassifier("lguided-1", encoder),
        "Lguided-BERT-3": NetworkClassifier("lguided-3", encoder),
        "BAE: BERT": NetworkClassifier("bert", Pretrained("transformer", BERT_BASE), epochs=2),
    }
    if names is None:
        return systems
    spellings, chosen = {_plain(name): name for name in systems}, {}
    for name in [names] if isinstance(names, str) else names:
        if _plain(name) not in spellings:
            near = difflib.get_close_matches(_plain(name), spellings, n=1)
            hint = f"Did you mean {spellings[near[0]]!r}? " if near else ""
            raise ValueError(f"There is no baseline {name!r}. {hint}The baselines are: {', '.join(systems)}.")
        chosen[spellings[_plain(name)]] = systems[spellings[_plain(name)]]
    return chosen


def _plain(name: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", name).lower())
