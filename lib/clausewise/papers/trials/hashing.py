"""Digests of a trial's settings that depend on content alone, not on the process or the machine.

`joblib.hash` will not do: it hashes a pickle, which changes with which strings happen to be shared, and it
knows a function defined in a notebook cell by name only.
"""

import copyreg
import dataclasses
import hashlib
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clausewise.papers.trials.source import source_digest

# Estimators' attributes that do not affect what they learn. The last is a vectorizer's memory address.
_INCIDENTAL = {"n_jobs", "verbose", "_stop_words_id"}
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


class Hasher:
    """Digest values by content. Data that many trials share is read once."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Any, bytes]] = {}  # holds each value, so that its id is not reused
        self._open: list[int] = []

    def digest(self, value: Any) -> bytes:
        """Return 32 bytes for `value`, or raise TypeError if its content cannot be read."""
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or value is Ellipsis or type(value) in (bool, int, float, complex, str):
            return hashlib.sha256(ascii(value).encode()).digest()
        if id(value) in self._open:  # a recursive function, say
            return hashlib.sha256(b"cycle").digest()
        if id(value) not in self._known:
            self._open.append(id(value))
            try:
                digest = hashlib.sha256()
                for part in _parts(value):
                    digest.update(
                        hashlib.sha256(part).digest() if isinstance(part, memoryview) else self.digest(part)
                    )
            finally:
                self._open.pop()
            self._known[id(value)] = value, digest.digest()
        return self._known[id(value)][1]


def _parts(value: Any) -> Iterable[Any]:
    """Return a value's kind and the simpler values that define it."""
    if isinstance(value, bytes | bytearray):
        return "bytes", memoryview(value)
    if isinstance(value, list | tuple | range):
        items = [item.item() if isinstance(item, np.generic) else item for item in value]
        if set(map(type, items)) <= {str, int, float}:
            return "plain sequence", ascii(items)
        return "sequence", *items
    if isinstance(value, set | frozenset):
        return "set", sorted(Hasher().digest(item) for item in value)
    if isinstance(value, Mapping):
        keys = sorted(value, key=lambda key: key if isinstance(key, str) else Hasher().digest(key).hex())
        return "mapping", keys, [value[key] for key in keys]
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "OUT":
            return "texts", value.shape, value.ravel().tolist()
        return "array", value.shape, value.dtype.str, np.ascontiguousarray(value).ravel().view(np.uint8).data
    if isinstance(value, pd.DataFrame):
        return "frame", list(value.columns), [column for _, column in value.items()]
    if isinstance(value, pd.Series | pd.Index):
        return "series", value.to_numpy()
    if sparse.issparse(value):
        rows = value.tocsr().sorted_indices()
        return "sparse", rows.shape, rows.indptr.astype(np.int64), rows.indices.astype(np.int64), rows.data
    if isinstance(value, Path):
        return "path", value.read_bytes() if value.is_file() else str(value)
    if isinstance(value, ModuleType):
        if _is_installed(value.__name__):
            return "module", value.__name__, source_digest(value.__name__)
        return "module", value.__name__, Path(getattr(value, "__file__", ""))
    if isinstance(value, type | FunctionType | CodeType | staticmethod | classmethod | property):
        return _code_parts(value)
    return _object_parts(value)


def _object_parts(value: Any) -> Iterable[Any]:
    if dataclasses.is_dataclass(value):
        return "record", type(value), {f.name: getattr(value, f.name) for f in dataclasses.fields(value)}
    if hasattr(value, "index_to_key") and hasattr(value, "vectors"):  # gensim adds norms on first use
        return "vectors", value.index_to_key, value.vectors
    if hasattr(value, "get_params"):  # the parameters and, once fitted, what was learned
        return "estimator", type(value), {k: v for k, v in vars(value).items() if k not in _INCIDENTAL}
    if "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor):
        return "tensor", value.detach().cpu().numpy()
    reduce = copyreg.dispatch_table.get(type(value))
    recipe = reduce(value) if reduce else value.__reduce_ex__(4)
    if isinstance(recipe, str):  # a compiled function or another named constant
        module = getattr(value, "__module__", None)
        return "constant", module, recipe, source_digest(module)
    return "object", *(list(part) if isinstance(part, Iterator) else part for part in recipe)


def _code_parts(value: Any) -> Iterable[Any]:
    """Identify a library's code by name, ours by its source, and the user's by its bytecode and globals."""
    if isinstance(value, staticmethod | classmethod):
        return type(value).__name__, value.__func__
    if isinstance(value, property):
        return "property", value.fget
    if isinstance(value, CodeType):
        return "code", value.co_code, value.co_consts, value.co_names, value.co_varnames
    if _is_installed(value.__module__) and "<" not in value.__qualname__:  # not a lambda or a closure
        return "installed", value.__module__, value.__qualname__, source_digest(value.__module__)
    if isinstance(value, type):
        members = {
            name: member
            for name, member in vars(value).items()
            if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))
        }
        return "class", value.__name__, value.__bases__, members
    names = _names(value.__code__)
    used = {name: source_digest(name) for name in names if name.startswith("clausewise")}  # imported inside
    used |= {name: value.__globals__[name] for name in names if name in value.__globals__}
    closed = [cell.cell_contents for cell in value.__closure__ or ()]
    return "function", value.__code__, value.__defaults__, value.__kwdefaults__, closed, used


def _is_installed(module: str | None) -> bool:
    if module is None or module == "__main__":
        return False
    file = getattr(sys.modules.get(module), "__file__", None)
    return module.split(".")[0] == "clausewise" or file is None or file.startswith(_LIBRARIES)


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)
