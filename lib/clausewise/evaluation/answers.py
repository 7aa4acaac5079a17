"""How many texts a model can answer at a precision."""

from collections.abc import Iterable, Mapping
from copy import copy

import numpy as np
import pandas as pd

from clausewise.evaluation.scores import is_right
from clausewise.evaluation.split import as_classes
from clausewise.rules.abstention import OutOfReach
from clausewise.rules.base import TextClassifier


def answer_rates(
    models: Mapping[str, TextClassifier], rows: pd.DataFrame, targets: Iterable[float]
) -> pd.DataFrame:
    """Measure each model at each `target` precision, on held-out rows with a `text` and a `label`.

    The threshold is chosen on one half of the rows and tried on the other, both ways round. So `answered`,
    the share of texts, and their `precision` come from texts that had no part in choosing it. Both are
    missing where either half cannot show the target.
    """
    halves = [rows.iloc[0::2], rows.iloc[1::2]]
    table = []
    for name, model in models.items():
        right = is_right(rows.label, model.predict(rows.text))
        for target in targets:
            answered = np.zeros(len(rows), bool)
            try:
                for side in range(2 if len(rows) > 1 else 0):
                    chosen_on = halves[1 - side]
                    careful = copy(model).set_precision(chosen_on.text, chosen_on.label, target)
                    answered[side::2] = ~careful.is_unsure(halves[side].text)
            except OutOfReach:
                answered[:] = False
            measured = (answered.mean(), right[answered].mean()) if answered.any() else (np.nan, np.nan)
            table.append((name, target, *measured))
    return pd.DataFrame(table, columns=["model", "target", "answered", "precision"])


def hold_to_precision(
    name: str, model: TextClassifier, rows: pd.DataFrame, precision: float, label: str | None = None
) -> str:
    """Call a model's `set_precision` on held-out rows, and say in a sentence what came of it."""
    held = None if label is None else as_classes(pd.Series([label]), model).iloc[0]
    try:
        model.set_precision(rows.text, rows.label, precision, held)
    except OutOfReach as error:
        return f"The {name} is saved without a threshold. {error}"
    scope = "" if label is None else f" for {held}"
    return (
        f"The {name} is saved with a threshold for {100 * precision:g}% precision{scope}, chosen on the "
        f"held-out texts. It answers {1 - model.is_unsure(rows.text).mean():.0%} of them."
    )
