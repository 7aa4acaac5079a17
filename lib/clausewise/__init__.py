"""Text classifiers that people can read and check."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clausewise.adapters.loading import load_model
    from clausewise.auditing.audit import audit
    from clausewise.auditing.triggers import find_triggers
    from clausewise.data.corpora import load_corpus
    from clausewise.data.vectors import load_vectors
    from clausewise.rulebook.estimator import RuleBook
    from clausewise.rules.classifier import RuleClassifier
    from clausewise.teaching.teach import teach
    from clausewise.tsetlin.estimator import TsetlinClassifier
    from clausewise.workbench.bench import Workbench

__all__ = [
    "RuleBook",
    "RuleClassifier",
    "TsetlinClassifier",
    "Workbench",
    "audit",
    "find_triggers",
    "load_corpus",
    "load_model",
    "load_vectors",
    "teach",
]

# Each name is imported on first use, so that predicting from a saved model does not wait for the rest.
_MODULES = {
    "RuleBook": "rulebook.estimator",
    "RuleClassifier": "rules.classifier",
    "TsetlinClassifier": "tsetlin.estimator",
    "Workbench": "workbench.bench",
    "audit": "auditing.audit",
    "find_triggers": "auditing.triggers",
    "load_corpus": "data.corpora",
    "load_model": "adapters.loading",
    "load_vectors": "data.vectors",
    "teach": "teaching.teach",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'clausewise' has no attribute {name!r}")
    return getattr(import_module(f"clausewise.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
