"""`audit`: does a classifier take its answer from what follows "but"?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from clausewise.adapters.labels import as_labels, distinct, find
from clausewise.auditing.controls import Control, fit_controls
from clausewise.auditing.evidence import Probe, Weights, gather
from clausewise.auditing.models import open_model
from clausewise.auditing.report import AuditReport, score_sentences
from clausewise.auditing.sentences import Sentence, select
from clausewise.data.labels import quoted
from clausewise.features.tokens import as_texts


def audit(
    model: Any,
    texts: Any,
    labels: Any,
    *,
    train: pd.DataFrame | None = None,
    classes: Sequence[Any] | None = None,
    marker: str = "but",
    n_samples: int = 1000,
    weights: Weights = "word",
    batch_size: int = 2048,
    random_state: int = 0,
) -> AuditReport:
    """Test whether a two-class model labels "A but B" by B, with PERCY, three controls and a swap test.

    Parameters
    ----------
    model
        A fitted scikit-learn pipeline or clausewise model; a function of a list of texts; a Hugging Face
        text classifier, as a pipeline, a model, a name or a folder; or the path of a saved model.
    texts, labels : list or column
        Texts that the model was not trained on. Those that are not A-but-B are counted and skipped.
    train : DataFrame with the columns text and label, optional
        What the controls learn from. By default they learn from the skipped texts.
    classes : list, optional
        Your label for each of the model's outputs, in order. Needed when the model names its classes
        otherwise than you do, or when a function does not give them in sorted order.
    marker : str, default="but"
        The word or phrase between A and B.
    n_samples : int, default=1000
        LIME's copies of each sentence. The time grows in proportion.
    weights : {"word", "position", "exact"}, default="word"
        LIME with one weight for each distinct word, as Gupta et al. use it; LIME with one for each
        occurrence; or the exact weights of a clausewise model, beside controls weighed by position.
    batch_size : int, default=2048
        The most texts that the model is given at once.
    random_state : int, default=0
        With the sentence itself, decides LIME's samples, so the order of the texts does not matter.

    Examples
    --------
    >>> def reads_the_end(texts):
    ...     return [0.9 if text.endswith("fun") else 0.1 for text in texts]
    >>> report = audit(reads_the_end, ["slow but fun", "fun but slow", "But why?"], ["pos", "neg", "neg"])
    >>> report.sentences.swapped.tolist(), report.skipped
    (['neg', 'pos'], {'nothing before the first "but"': 1})
    """
    probe = Probe(n_samples, weights, batch_size, random_state)
    index = texts.index if isinstance(texts, pd.Series) else None
    texts, labels = as_texts(texts), as_labels(labels)
    if len(texts) != len(labels):
        raise ValueError(f"There are {len(texts):,} texts but {len(labels):,} labels.")
    names = distinct(labels)
    if len(names) > 2:
        raise ValueError(f"The audit compares two classes, and the labels are {quoted(names)}.")
    rows, skipped = select(texts, marker)
    sentences, truth = [Sentence.parse(texts[row], marker) for row in rows], [labels[row] for row in rows]
    given = pd.DataFrame({"text": texts, "label": pd.Series(labels, dtype=object)})
    controls, note = _controls(given, rows, train)

    models = {**controls, "model": open_model(model)}
    found = dict(zip(models, gather(list(models.values()), sentences, names, classes, probe), strict=True))
    index = pd.Index(rows) if index is None else index[rows]
    tables = {name: score_sentences(sentences, truth, one).set_axis(index) for name, one in found.items()}
    return AuditReport(tables.pop("model"), marker, skipped, [*found["model"].notes, note], tables)


def _controls(given: pd.DataFrame, rows: np.ndarray, train: Any) -> tuple[dict[str, Control], str]:
    """Fit the controls on texts that are not audited, and say on which."""
    if train is not None and not (isinstance(train, pd.DataFrame) and {"text", "label"} <= set(train)):
        raise ValueError("train must be a DataFrame with the columns text and label.")
    source = given if train is None else train
    source = source[~source.text.isin(given.text.iloc[rows])]
    classes = distinct(as_labels(source.label))
    if len(classes) < 2:
        return {}, "There are no controls. To fit them, pass train= with other texts of both classes."
    if any(find(label, classes) is None for label in distinct(given.label)):
        raise ValueError(
            f"train has the labels {quoted(classes)}, but the texts {quoted(distinct(given.label))}."
        )
    origin = "skipped texts; train= gives them others" if train is None else "training texts"
    return fit_controls(source), f"The controls are naive Bayes, fitted on {len(source):,} {origin}."
