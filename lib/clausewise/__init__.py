"""Text classifiers that people can read and check."""

import gc
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clausewise.auditing.audit import audit
    from clausewise.data.corpora import load_corpus
    from clausewise.data.vectors import load_vectors
    from clausewise.rules.classifier import RuleClassifier
    from clausewise.rules.model_file import load_model
    from clausewise.tsetlin.estimator import TsetlinClassifier

__all__ = ["RuleClassifier", "TsetlinClassifier", "audit", "load_corpus", "load_model", "load_vectors"]

# Imported on first use, so that predicting from a saved model does not wait for gensim or lime.
_HOMES = {
    "RuleClassifier": "rules.classifier",
    "TsetlinClassifier": "tsetlin.estimator",
    "audit": "auditing.audit",
    "load_corpus": "data.corpora",
    "load_model": "rules.model_file",
    "load_vectors": "data.vectors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clausewise' has no attribute {name!r}")
    collecting = gc.isenabled()
    gc.disable()  # importing scikit-learn and numba makes little garbage, and looking for it takes long
    try:
        return getattr(import_module(f"clausewise.{_HOMES[name]}"), name)
    finally:
        if collecting:
            gc.enable()


def __dir__() -> list[str]:
    return list(__all__)
