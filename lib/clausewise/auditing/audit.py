"""`audit`: does a classifier take its answer from the part of a sentence that should decide it?"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clausewise._utils.checks import check_choice, plain_labels
from clausewise._utils.statistics import more_often
from clausewise.adapters.labels import distinct, find
from clausewise.adapters.models import adapt
from clausewise.auditing.built import check_built
from clausewise.auditing.controls import Control, NaiveBayes, contrast_controls
from clausewise.auditing.english import is_english
from clausewise.auditing.evidence import Probe, Weights, gather
from clausewise.auditing.markers import Decides, as_markers
from clausewise.auditing.model import AuditedModel
from clausewise.auditing.negation import check_negation
from clausewise.auditing.report import AuditReport
from clausewise.auditing.sentences import none_found, select, short_statements
from clausewise.auditing.summary import score_sentences
from clausewise.data.labels import quoted
from clausewise.data.tokens import as_texts

_MAX_MODEL_LABELLED = 2000  # texts that the controls learn from when there are no labels


def audit(
    model: Any,
    texts: Any,
    labels: Any = None,
    *,
    train: pd.DataFrame | None = None,
    classes: Sequence[Any] | None = None,
    marker: str | Sequence[str] = "but",
    decides: Decides | Mapping[str, Decides] | None = None,
    negation: bool | None = None,
    n_samples: int = 1000,
    weights: Weights = "word",
    batch_size: int = 2048,
    random_state: int = 0,
    allow_empty: bool = False,
) -> AuditReport:
    """Test whether a model labels "A but B" by B, in natural and built sentences, and whether it reads "not".

    Parameters
    ----------
    model
        A fitted scikit-learn pipeline or clausewise model; a function of a list of texts; a Hugging Face
        text classifier, as a pipeline, a model, a name or a folder; the path of a model file or rule file;
        or `module:name`.
    texts : list or column
        Texts that the model was not trained on. Those without a marker supply the built sentences.
    labels : list or column, optional
        Accuracy and PERCY need them. The verdicts do not. If they name only two of the model's classes, only
        those two compete.
    train : DataFrame with the columns text and label, optional
        What the controls learn from. By default they learn from the texts without a marker, as you or else
        the model labels them. They never learn from an audited sentence.
    classes : list, optional
        Your label for each of the model's outputs, in order. Needed when the model names its classes
        otherwise than you do, or when a function does not give them in sorted order.
    marker : str or list of str, default="but"
        The words or phrases that join the two parts, in any language.
    decides : {"after", "before", "main"} or a dict of them by marker, optional
        The part that should decide: the one after the marker, the one before it, or the main clause of
        "Although A, B" and "B, although A". By default "main" for English concessives, else "after".
    negation : bool, optional
        Whether to test negation. By default it is tested on English texts of two opposite classes.
    n_samples : int, default=1000
        LIME's perturbations of each sentence. The time grows in proportion. 0 leaves out LIME and PERCY.
        At most 50,000. Fewer than four for each word of the median sentence bring a warning.
    weights : {"word", "position", "exact"}, default="word"
        LIME with one weight for each distinct word, as Gupta et al. use it; LIME with one for each
        occurrence; or the exact weights of a clausewise model, beside controls weighed by position.
    batch_size : int, default=2048
        The most texts that the model is given at once.
    random_state : int, default=0
        Seeds LIME and the choice of texts to join or negate. The order of the texts does not matter.
    allow_empty : bool, default=False
        Return a report, and not an error, if no test finds anything to work on.

    Examples
    --------
    >>> def reads_the_end(texts):
    ...     return [0.9 if text.endswith("fun") else 0.1 for text in texts]
    >>> report = audit(reads_the_end, ["slow but fun", "fun but slow", "But why?"], ["pos", "neg", "neg"])
    >>> report.sentences.swapped.tolist(), report.skipped
    (['neg', 'pos'], {'nothing before the first "but"': 1})
    """
    probe, markers = Probe(n_samples, weights, batch_size, random_state), as_markers(marker, decides)
    check_choice("negation", negation, True, False, None)
    index = texts.index if isinstance(texts, pd.Series) else None
    texts = as_texts(texts, paired=labels is not None)
    labels = None if labels is None else plain_labels(labels)
    if labels is not None and len(texts) != len(labels):
        raise ValueError(f"There are {len(texts):,} texts but {len(labels):,} labels.")
    found, skipped = select(texts, markers)
    sentences, statements = list(found.values()), short_statements(texts, markers, random_state)
    if not (sentences or statements or allow_empty):
        raise none_found(markers, skipped)

    names, audited = distinct(labels or []), [sentence.text for sentence in sentences]
    asked = audited + statements or texts
    adapted = adapt(model, asked, labels=labels, classes=classes, batch_size=batch_size)
    subject = AuditedModel(adapted, names)
    bayes, origin = _fit_bayes(subject, texts, labels, audited, train, random_state)
    english = is_english(texts) or is_english(audited)
    by_text = dict(zip(map(str.strip, texts), labels or [], strict=False))
    checks = (
        check_built(subject.predict, statements, markers, bayes, english=english),
        check_negation(
            subject.predict, subject.classes, statements, by_text, bayes, english=english, wanted=negation
        ),
    )
    if not (sentences or any(len(check.cases) for check in checks) or allow_empty):
        raise none_found(markers, skipped)

    notes = [*subject.notes, origin]
    if labels is None:
        probe = replace(probe, n_samples=0)
        notes.append("Accuracy and PERCY need labels, and were left out.")
    if warning := probe.too_few_samples(sentences):
        warnings.warn(warning, stacklevel=2)
        notes.append(warning)
    controls = contrast_controls(bayes) if bayes else {}
    models: dict[str, Control | AuditedModel] = {**controls, "model": subject}
    truth = None if labels is None else [labels[row] for row in found]
    rows = pd.Index(list(found), dtype=int)
    tables = {
        name: score_sentences(sentences, truth, evidence).set_axis(rows if index is None else index[rows])
        for name, evidence in zip(models, gather(list(models.values()), sentences, names, probe), strict=True)
    }
    if controls and truth:
        only_b, blind, _ = (tables[name].correct for name in controls)
        if more_often(blind, only_b):
            notes.append(
                "The rule may not suit these texts: the control that reads only B is significantly less "
                "accurate than the one that reads everything."
            )
    return AuditReport(tables.pop("model"), markers, skipped, notes, tables, checks)


def _fit_bayes(
    model: AuditedModel, texts: list[str], labels: list[Any] | None, audited: list[str], train: Any, seed: int
) -> tuple[NaiveBayes | None, str]:
    """Fit the controls' naive Bayes on texts other than the audited sentences, and say on which."""
    if train is not None:
        if not (isinstance(train, pd.DataFrame) and {"text", "label"} <= set(train)):
            raise ValueError("train must be a DataFrame with the columns text and label.")
        source, origin = train, "training texts"
    elif labels is not None:
        source = pd.DataFrame({"text": texts, "label": pd.Series(labels, dtype=object)})
        origin = "skipped texts"
    else:
        others = sorted(set(texts) - set(audited))
        order = np.random.default_rng(seed).permutation(len(others))
        chosen = [others[place] for place in order[:_MAX_MODEL_LABELLED]]
        source = pd.DataFrame({"text": chosen, "label": model.predict(chosen)})
        origin = "skipped texts, as the model labels them"
    source = source[~source.text.isin(audited)]
    classes = distinct(plain_labels(source.label))
    if len(classes) < 2:
        return None, "There are no controls. To fit them, pass train= with other texts of every class."
    if train is not None and any(find(label, classes) is None for label in distinct(labels or [])):
        raise ValueError(
            f"train has the labels {quoted(classes)}, but the texts {quoted(distinct(labels or []))}."
        )
    note = f"The controls are naive Bayes, fitted on {len(source):,} {origin}."
    return NaiveBayes.fit(source.text, source.label), note
