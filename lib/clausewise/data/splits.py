"""Which texts are held out, and how a text is recognised as one that a model was fitted on."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clausewise.data.labels import all_labels
from clausewise.data.tokens import tokenize_all

TEST_FRACTION = 0.2


def places(texts: Iterable[str], random_state: int | str = 0) -> NDArray[np.float64]:
    """Give each text a place from 0 to 1, which depends only on its tokens and the seed.

    A split by place keeps copies of a text together, and keeps a text on its side when the table grows.
    """
    keys = (f"{random_state} {' '.join(tokens)}".encode() for tokens in tokenize_all(list(texts)))
    return np.array([int.from_bytes(hashlib.sha256(key).digest()[:6]) for key in keys]) / 2**48


def hold_out_table(rows: pd.DataFrame, random_state: int | None = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions of the rows of a user's table to keep, and of those to hold out.

    Held out is the first fifth of the places, or at least one, but each label keeps a text to learn from.
    """
    seed = int(np.random.default_rng().integers(2**32)) if random_state is None else random_state
    place, labels = places(rows.text, seed), all_labels(rows.label.reset_index(drop=True))
    spare = ~np.isin(place, pd.Series(place[labels.index]).groupby(labels.to_numpy()).max())
    held = spare & (place <= max(TEST_FRACTION, place[spare].min(initial=1)))
    return np.flatnonzero(~held), np.flatnonzero(held)


def text_digests(texts: Iterable[str]) -> NDArray[np.uint64]:
    """Return 64 bits for each text, whatever its case and spacing. Model files store them: never change this.

    Every fit pays for it, so unlike `places` it does not tokenise.
    """
    keys = ("".join(unicodedata.normalize("NFC", text).lower().split()) for text in texts)
    digests = (hashlib.blake2b(key.encode(errors="replace"), digest_size=8).digest() for key in keys)
    return np.frombuffer(b"".join(digests), "<u8")


def hold_out(labels: Any, fraction: float, random_state: int | None = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions of the rows to keep and of those to hold out, each in ascending order.

    Every class gives up its share, to within one row, and keeps at least one row: a class with a single
    example is never held out, where scikit-learn would refuse to split. Renaming a class changes nothing.
    A text with a list of labels counts under the rarest of them.
    """
    if not 0 < fraction < 1:
        raise ValueError(f"The fraction to hold out must lie between 0 and 1, not {fraction!r}.")
    labels = list(labels)
    if all(isinstance(cell, list) for cell in labels):
        counts = Counter(label for cell in labels for label in cell)
        labels = [min(cell, key=counts.__getitem__, default=None) for cell in labels]
    classes, _ = pd.factorize(pd.Series(labels, dtype=object), use_na_sentinel=False)
    sizes = np.bincount(classes)
    shares = sizes * fraction
    quotas = np.minimum(shares.astype(int), sizes - 1)
    owed = max(1, round(len(classes) * fraction)) - quotas.sum()
    by_remainder = np.argsort(quotas - shares, kind="stable")
    can_spare = by_remainder[(quotas < sizes - 1)[by_remainder]]
    quotas[can_spare[:owed]] += 1

    order = np.random.default_rng(random_state).permutation(len(classes))
    place_in_class = pd.Series(order).groupby(classes[order]).cumcount().to_numpy()
    held = place_in_class < quotas[classes[order]]
    return np.sort(order[~held]), np.sort(order[held])
