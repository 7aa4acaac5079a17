"""Boolean features on their own, for studying expansion without a classifier."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from clausewise._utils.checks import as_labels
from clausewise.data.tokens import as_texts
from clausewise.features.expansion import fit_lexicon, read_terms
from clausewise.features.lexicon import Lexicon
from clausewise.features.options import Options, checked_options
from clausewise.features.terms import read


def fit_features(texts: Iterable[str], labels: Iterable[Any], vectors: Any = None, **options: Any) -> Lexicon:
    """Choose features as `RuleClassifier` does. The result has `features` (names) and `transform(texts)`.

    `options` are the classifier's parameters for features, but with the paper's defaults: the 5,000 commonest
    words, no pairs, no stems and no neighbours.
    """
    from clausewise.data.vectors import load_vectors

    texts = as_texts(texts, paired=True)
    _, codes = np.unique(as_labels(labels, len(texts)), return_inverse=True)
    checked = checked_options({**vars(Options(**options)), "vectors": vectors})
    loaded = None if vectors is None else load_vectors(vectors)
    return fit_lexicon(read_terms(read(texts), checked), codes, loaded, checked)[0]
