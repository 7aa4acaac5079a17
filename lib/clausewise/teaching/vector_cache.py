"""Sentence vectors on disk, so that no text is encoded twice. The texts themselves are not stored."""

import sqlite3
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

import numpy as np

from clausewise._utils.files import cache_dir


class VectorCache:
    """One encoder's vectors, in half precision, in an SQLite file that several processes may share."""

    def __init__(self, fingerprint: str) -> None:
        self.fingerprint = fingerprint
        self.usable = True

    def get(self, keys: Iterable[bytes]) -> dict[bytes, np.ndarray]:
        """Return the vectors of those keys that are stored."""
        found = {}
        with self._connection() as database:
            for key in keys:
                if row := database.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone():
                    found[key] = np.frombuffer(row[0], "<f2")
        return found

    def put(self, vectors: dict[bytes, np.ndarray]) -> None:
        """Store vectors under their keys."""
        rows = [(key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()]
        with self._connection() as database, database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """Yield the database. A full, damaged or read-only cache costs time, and never the run."""
        try:
            database = _open(str(cache_dir("sentences") / f"{self.fingerprint}.db") if self.usable else "")
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)
            database = _open("")
        try:
            with closing(database):
                yield database
        except sqlite3.Error as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        self.usable = False
        warnings.warn(
            f"Sentence vectors cannot be cached ({error}). Set CLAUSEWISE_CACHE to a folder with room for "
            "them, or delete its folder 'sentences'.",
            stacklevel=1,
        )


def _open(path: str) -> sqlite3.Connection:
    database = sqlite3.connect(path or ":memory:", timeout=60)
    try:
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
    except sqlite3.Error:
        database.close()
        raise
    return database
