"""Which unlabelled texts are most worth labelling next."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from clausewise._utils.checks import check_number
from clausewise.data.tokens import as_texts, tokenize
from clausewise.teaching.overlap import wording
from clausewise.teaching.teachers import ClassifierTeacher, EncoderTeacher, fit_teacher

MAX_TEXTS = 1_000
_CANDIDATES = 4  # for each text that is asked for


def label_next(model: Any, unlabelled: Iterable[str], n: int = 50) -> pd.DataFrame:
    """Choose texts on which a model is torn between two classes, and which differ from each other.

    Parameters
    ----------
    model
        What `fit_teacher` gave, or any fitted classifier that gives scores.
    unlabelled : list or column
    n : int, default=50
        At most 1,000.

    Returns
    -------
    DataFrame
        `text`, the model's `suggested` label and its `probability`, with the most useful text first.
        The index is the text's position in `unlabelled`.
    """
    check_number("n", n, 1, MAX_TEXTS, whole=True)
    table = pd.DataFrame({"text": pd.Series(as_texts(unlabelled), dtype=object)})
    words = table.text.map(wording)
    table = table[(words != "") & ~words.duplicated()]
    if table.empty:
        return table.assign(suggested=[], probability=[])
    teacher = fit_teacher(model, table.text)
    if isinstance(teacher, ClassifierTeacher) and not teacher.adapted.has_scores:
        raise ValueError(f"{teacher.name} gives labels without scores, so nothing shows where it is unsure.")
    blocks = teacher.blocks(table.text.tolist())
    codes, top_two = zip(*((one.argmax(axis=1), np.sort(one)[:, -2:].copy()) for one in blocks), strict=True)
    second, first = np.concatenate(top_two).T
    table = table.assign(suggested=teacher.classes_[np.concatenate(codes)], probability=first)
    torn = table.iloc[np.argsort(first - second, kind="stable")[: _CANDIDATES * n]]
    if isinstance(teacher, EncoderTeacher):
        vectors = np.concatenate(list(teacher.vectors(torn.text.tolist())))
        vectors -= vectors.mean(axis=0)
    else:
        vectors = TfidfVectorizer(analyzer=tokenize, dtype=np.float32).fit_transform(torn.text)
    return torn.iloc[_cover(cosine_similarity(vectors), min(n, len(torn)))]


def _cover(similarity: NDArray, n: int) -> list[int]:
    """Choose greedily, so that every candidate has a chosen one that is like it (facility location)."""
    nearest, gains = np.zeros(len(similarity)), similarity.clip(min=0).sum(axis=0, dtype=float)
    chosen = []
    for _ in range(n):
        chosen.append(best := int(gains.argmax()))
        nearer = np.flatnonzero(similarity[best] > nearest)
        old, new = nearest[nearer, None], similarity[best, nearer, None]
        gains -= (similarity[nearer].clip(old, new) - old).sum(axis=0)
        nearest[nearer], gains[best] = new[:, 0], -np.inf
    return chosen
