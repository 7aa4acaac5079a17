"""Turning a model file back into an estimator."""

import os
from pathlib import Path
from typing import IO

from clausewise.rules import model_record
from clausewise.rules.classifier import RuleClassifier
from clausewise.rules.model import CompactRules, RuleModel


def load_model(path: str | os.PathLike[str] | IO[bytes]) -> RuleModel:
    """Open a model that `save` wrote, in this version or any earlier one. Nothing in the file is executed.

    `clausewise.load_model` calls this once it has told a model file from a rule file.
    """
    if isinstance(path, str | os.PathLike):
        with Path(path).expanduser().open("rb") as file:
            return load_model(file)
    record = model_record.read(path, known_parameters=RuleClassifier().get_params())
    model = RuleClassifier(**record.parameters) if record.kind == "machine" else CompactRules()
    for name, value in record.fitted.items():
        setattr(model, name, value)
    return model
