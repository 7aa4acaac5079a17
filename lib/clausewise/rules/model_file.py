"""The model file: a zip of JSON and raw arrays, which holds no code. docs/formats.md gives the layout."""

import json
import os
import zlib
from contextlib import nullcontext
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from scipy.sparse import csr_array

from clausewise._utils.files import replacing
from clausewise.features.lexicon import Lexicon
from clausewise.rules.classifier import RuleClassifier
from clausewise.rules.model import CompactRules, RuleModel
from clausewise.tsetlin.clauses import Clauses

FORMAT = 1
MAX_UNPACKED = 4 * 10**9
MAX_HEADER = 200 * 10**6

_HEADER = "model.json"
_KINDS: dict[str, type[RuleModel]] = {"machine": RuleClassifier, "compact": CompactRules}
_ARRAYS = {
    "include": "<u8",
    "owners": "<i4",
    "weights": "<f8",
    "intercept": "<f8",
    "indptr": "<i4",
    "indices": "<i4",
}
_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    ArithmeticError,
    RuntimeError,
)


class _Refused(Exception):
    """The file may be sound, but is not to be opened."""


def save_model(model: RuleModel, path: str | os.PathLike[str]) -> None:
    """Write a fitted model. If that fails, an earlier file at `path` is left as it was."""
    lexicon, clauses, parameters = model._lexicon, model._clauses, model.get_params(deep=False)
    vectors = parameters.get("vectors")
    if vectors is not None:  # a record only: keep the name, not its owner's folders
        named = isinstance(vectors, str | os.PathLike)
        parameters["vectors"] = (
            (vectors if str(vectors).startswith("hf:") else Path(vectors).name) if named else "unnamed"
        )
    if isinstance(parameters.get("random_state"), np.random.RandomState):
        parameters["random_state"] = None
    header = {
        "format": FORMAT,
        "kind": "compact" if isinstance(model, CompactRules) else "machine",
        "parameters": parameters,
        "classes": model.classes_.tolist(),
        "temperature": model.temperature_,
        "tokeniser": lexicon.tokeniser,
        "pairs": lexicon.pairs,
        "contrast": lexicon.contrast,
        "terms": lexicon.terms,
        "features": lexicon.features,
    }
    arrays = vars(clauses) | {"indptr": lexicon.switches.indptr, "indices": lexicon.switches.indices}
    members = {_HEADER: json.dumps(header, default=_plain).encode()}
    members |= {name: arrays[name].astype(kind, copy=False).tobytes() for name, kind in _ARRAYS.items()}
    if problem := _too_large(len(members[_HEADER]), sum(map(len, members.values()))):
        raise ValueError(f"The model cannot be saved: {problem}. Use fewer clauses, features or neighbours.")
    target = nullcontext(path) if hasattr(path, "write") else replacing(path)
    with target as scratch, ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # undated: equal models, equal files


def load_model(path: str | os.PathLike[str]) -> RuleModel:
    """Open a model that `save` wrote, in this version or any earlier one. Nothing in the file is executed."""
    with nullcontext(path) if hasattr(path, "read") else Path(path).expanduser().open("rb") as file:
        name = Path(str(getattr(file, "name", "The file"))).name
        try:
            with ZipFile(file) as archive:
                return _read(archive)
        except _Refused as reason:
            raise ValueError(f"{name} cannot be opened: {reason}.") from None
        except (*_DAMAGE, OSError) as error:
            raise ValueError(f"{name} is damaged, or is not a clausewise model ({error}).") from error


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else sorted(value, key=str)


def _too_large(header: int, total: int) -> str | None:
    for size, limit, part in [(total, MAX_UNPACKED, "it"), (header, MAX_HEADER, "its vocabulary")]:
        if size > limit:
            return f"{part} unpacks to {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB"
    return None


def _expect(holds: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"bad {what}")


def _member(archive: ZipFile, name: str) -> bytearray:
    info = archive.getinfo(name)
    _expect(info.compress_type in (0, ZIP_DEFLATED), "compression")
    with archive.open(info) as member:
        return bytearray(member.read(info.file_size))  # with a size, no more than that is ever inflated


def _read(archive: ZipFile) -> RuleModel:
    if problem := _too_large(
        archive.getinfo(_HEADER).file_size, sum(i.file_size for i in archive.infolist())
    ):
        raise _Refused(problem)
    header = json.loads(_member(archive, _HEADER))
    if header["format"] > FORMAT:
        raise _Refused(
            f"it has format {header['format']} and this version reads up to {FORMAT}. Upgrade clausewise"
        )
    arrays = {name: np.frombuffer(_member(archive, name), kind) for name, kind in _ARRAYS.items()}
    labels, temperature = header["classes"], float(header["temperature"])
    _expect(isinstance(labels, list) and len(set(labels)) == len(labels) > 1, "classes")
    _expect({type(label) for label in labels} in [{str}, {int}, {float}, {bool}], "classes")
    _expect(0 < temperature < np.inf, "temperature")
    lexicon = _lexicon(header, arrays)
    model = _KINDS[header["kind"]](**header["parameters"])
    classes = np.array(labels, object if isinstance(labels[0], str) else None)
    model._adopt(classes, lexicon, _clauses(arrays, len(classes), len(lexicon.features)), temperature)
    return model


def _lexicon(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> Lexicon:
    terms, features, indices = header["terms"], header["features"], arrays["indices"]
    for words in (terms, features):
        _expect(isinstance(words, list) and all(isinstance(word, str) for word in words), "words")
        _expect(len(set(words)) == len(words), "words")
    _expect(isinstance(header["contrast"], str | None) and isinstance(header["pairs"], bool), "options")
    _expect((np.diff(arrays["indptr"]) >= 0).all() and arrays["indptr"][-1] == len(indices), "rows")
    switches = csr_array(
        (np.ones(len(indices), bool), indices, arrays["indptr"]), (len(terms), len(features))
    )
    switches.check_format()
    return Lexicon(terms, features, switches, header["pairs"], header["contrast"], header.get("tokeniser", 1))


def _clauses(arrays: dict[str, np.ndarray], n_classes: int, n_features: int) -> Clauses:
    """Check all that the kernels take on trust: they do not test their bounds."""
    owners, weights, intercept = arrays["owners"], arrays["weights"], arrays["intercept"]
    include = arrays["include"].reshape(len(owners), 2, -(-n_features // 64))
    _expect(not (n_features % 64 and (include[:, :, -1] >> np.uint64(n_features % 64)).any()), "clauses")
    _expect(((owners >= 0) & (owners < n_classes)).all() and len(intercept) == n_classes, "classes")
    _expect(len(weights) == len(owners) and (np.abs(np.r_[weights, intercept]) < 1e100).all(), "weights")
    return Clauses(include, owners, weights, intercept, n_features)
