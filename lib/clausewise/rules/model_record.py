"""The model file: a zip of JSON and raw arrays, which holds no code. docs/formats.md gives the layout."""

import json
import os
import zlib
from collections.abc import Collection
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from clausewise._utils.files import replacing
from clausewise.data.tokens import TOKENISER
from clausewise.features.lexicon import Lexicon
from clausewise.features.stems import WordForms
from clausewise.tsetlin.clauses import Clauses
from clausewise.tsetlin.fuzzy_clauses import MAX_FUZZINESS, MAX_WEIGHT, TEAM, FuzzyClauses

FORMAT = 3
MAX_UNPACKED = 4 * 10**9
MAX_HEADER = 200 * 10**6
FITTED = (
    *("classes_", "multilabel_", "indicator_", "lexicon_", "clauses_", "machine_"),
    *("temperature_", "min_lead_", "fitted_on_"),
)

_HEADER = "model.json"
_TYPES = {
    "include": "<u8",
    "forbidden": "<u4",
    "fuzziness": "u1",
    "owners": "<i4",
    "weights": "<f8",
    "intercept": "<f8",
    "indptr": "<i4",
    "indices": "<i4",
    "fitted_on": "<u8",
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


class Record(NamedTuple):
    """All that a model file holds."""

    kind: str  # "machine" or "compact"
    parameters: dict[str, Any]
    fitted: dict[str, Any]  # by the names in FITTED


class _Refused(Exception):
    """The file may be sound, but is not to be opened."""


def write(record: Record, path: str | os.PathLike[str] | IO[bytes]) -> None:
    """Write a fitted model. If that fails, an earlier file at `path` is left as it was."""
    classes, multilabel, indicator, lexicon, clauses, machine, temperature, leads, digests = (
        record.fitted[name] for name in FITTED
    )
    fuzzy = isinstance(clauses, FuzzyClauses)
    header = {
        "format": FORMAT,
        "kind": record.kind,
        "parameters": _storable(record.parameters),
        "machine": machine and _storable(machine),
        "classes": classes.tolist(),
        "multilabel": multilabel,
        "indicator": indicator,
        "temperature": temperature,
        "min_lead": leads and [leads.get(label) for label in classes.tolist()],
        "fuzzy": fuzzy,
        "forms": lexicon.forms and lexicon.forms.stems,
        **{
            name: getattr(lexicon, name)
            for name in ("tokeniser", "stems", "pairs", "contrast", "terms", "features")
        },
    }
    names = [*(["forbidden", "fuzziness"] if fuzzy else ["include"]), "owners", "weights", "intercept"]
    arrays = {name: getattr(clauses, name) for name in names}
    arrays |= {"indptr": lexicon.switches.indptr, "indices": lexicon.switches.indices}
    arrays |= {} if digests is None else {"fitted_on": digests}
    members = {_HEADER: json.dumps(header, default=_plain).encode()}
    members |= {name: array.astype(_TYPES[name], copy=False).tobytes() for name, array in arrays.items()}
    if problem := _too_large(len(members[_HEADER]), sum(map(len, members.values()))):
        raise ValueError(f"The model cannot be saved: {problem}. Use fewer clauses, features or neighbours.")
    target = replacing(path) if isinstance(path, str | os.PathLike) else nullcontext(path)
    with target as scratch, ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, 1)  # undated: equal models, equal files


def read(file: IO[bytes], known_parameters: Collection[str]) -> Record:
    """Read a model file of any format so far, or say why it cannot be opened."""
    name = Path(str(getattr(file, "name", "The file"))).name
    try:
        with ZipFile(file) as archive:
            return _read(archive, known_parameters)
    except _Refused as reason:
        raise ValueError(f"{name} cannot be opened: {reason}.") from None
    except (*_DAMAGE, OSError) as error:
        raise ValueError(f"{name} is damaged, or is not a clausewise model ({error}).") from error


def _storable(parameters: dict[str, Any]) -> dict[str, Any]:
    stored, vectors = dict(parameters), parameters.get("vectors")
    if isinstance(vectors, str | os.PathLike):  # a record only: keep the name, not its owner's folders
        stored["vectors"] = vectors if str(vectors).startswith("hf:") else Path(vectors).name
    elif vectors is not None:
        stored["vectors"] = "unnamed"
    if isinstance(stored.get("random_state"), np.random.RandomState):
        stored["random_state"] = None
    if isinstance(stored.get("class_weight"), dict):  # the keys of a JSON object can only be text
        stored["class_weight"] = list(stored["class_weight"].items())
    return stored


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
    content = bytearray()
    with archive.open(info) as member:
        while block := member.read(2**20):  # no more than the declared size is ever inflated
            content += block
    return content


def _length(archive: ZipFile, name: str) -> int:
    return archive.getinfo(name).file_size // np.dtype(_TYPES[name]).itemsize


def _array(archive: ZipFile, name: str, *shape: int) -> NDArray:
    """Unpack an array, but only if its size is the one that the rest of the file calls for."""
    _expect(_length(archive, name) == np.prod(shape, dtype=object), f"size of {name}")
    return np.frombuffer(_member(archive, name), _TYPES[name]).reshape(shape)


def _read(archive: ZipFile, known_parameters: Collection[str]) -> Record:
    if problem := _too_large(
        archive.getinfo(_HEADER).file_size, sum(i.file_size for i in archive.infolist())
    ):
        raise _Refused(problem)
    header = json.loads(_member(archive, _HEADER))
    if header["format"] > FORMAT:
        raise _Refused(
            f"it has format {header['format']} and this version reads up to {FORMAT}. Upgrade clausewise"
        )
    parameters = dict(header["parameters"])
    if header["format"] == 1:
        header = {"tokeniser": 1, "stems": False, "fuzzy": False, "multilabel": False} | header
        parameters |= {"fuzzy": False, "stems": False}
    if header["format"] < 3:
        header |= {"forms": None, "indicator": False}
    if isinstance(parameters.get("class_weight"), list):
        parameters["class_weight"] = dict(parameters["class_weight"])
    _expect(
        header["kind"] in ("machine", "compact") and set(parameters) <= set(known_parameters), "parameters"
    )

    labels, temperature, leads = header["classes"], float(header["temperature"]), header.get("min_lead")
    _expect(isinstance(labels, list) and len(set(labels)) == len(labels) > 1, "classes")
    _expect({type(label) for label in labels} in [{str}, {int}, {float}, {bool}], "classes")
    _expect(1e-100 < temperature < np.inf, "temperature")
    _expect(isinstance(header["multilabel"], bool) and isinstance(header["indicator"], bool), "options")
    if leads is not None:
        leads = {label: float(lead) for label, lead in zip(labels, leads, strict=True) if lead is not None}
    lexicon = _lexicon(archive, header)
    fitted = {
        "classes_": np.array(labels, object if isinstance(labels[0], str) else None),
        "multilabel_": header["multilabel"],
        "indicator_": header["indicator"],
        "lexicon_": lexicon,
        "clauses_": _clauses(archive, header["fuzzy"], len(labels), len(lexicon.features)),
        "temperature_": temperature,
        "min_lead_": leads,
    }
    if header.get("machine"):
        fitted["machine_"] = dict(header["machine"])
    if "fitted_on" in archive.namelist():
        fitted["fitted_on_"] = _array(archive, "fitted_on", _length(archive, "fitted_on"))
    return Record(header["kind"], parameters, fitted)


def _lexicon(archive: ZipFile, header: dict[str, Any]) -> Lexicon:
    terms, features, tokeniser = header["terms"], header["features"], header["tokeniser"]
    for words in (terms, features):
        _expect(isinstance(words, list) and set(map(type, words)) <= {str}, "words")
        _expect(len(set(words)) == len(words), "words")
    _expect(isinstance(header["contrast"], str | None), "options")
    _expect(isinstance(header["pairs"], bool) and isinstance(header["stems"], bool), "options")
    stems = header["forms"]
    _expect(stems is None or (isinstance(stems, dict) and set(map(type, stems.values())) == {str}), "forms")
    _expect(type(tokeniser) is int and tokeniser > 0, "tokeniser")
    if tokeniser > TOKENISER:
        raise _Refused(
            f"it needs tokeniser {tokeniser} and this version has up to {TOKENISER}. Upgrade clausewise"
        )
    indptr = _array(archive, "indptr", len(terms) + 1)
    sizes = np.diff(indptr.astype(np.int64))
    _expect(((sizes >= 0) & (sizes <= len(features))).all(), "rows")
    indices = _array(archive, "indices", int(indptr[-1]))
    switches = csr_array((np.ones(len(indices), bool), indices, indptr), (len(terms), len(features)))
    switches.check_format()
    options = header["pairs"], header["contrast"], tokeniser, header["stems"], stems and WordForms(stems)
    return Lexicon(terms, features, switches, *options)


def _clauses(archive: ZipFile, fuzzy: bool, n_classes: int, n_features: int) -> Clauses | FuzzyClauses:
    """Check all that the kernels take on trust: they do not test their bounds."""
    n_clauses = _length(archive, "owners")
    _expect(_length(archive, "weights") == n_clauses, "size of weights")
    if not fuzzy:
        bits = _array(archive, "include", n_clauses, 2, -(-n_features // 64))
    else:
        _expect(n_clauses % TEAM == 0, "teams")
        bits = _array(archive, "forbidden", n_features, n_clauses // TEAM)
    owners, weights = _array(archive, "owners", n_clauses), _array(archive, "weights", n_clauses)
    intercept = _array(archive, "intercept", n_classes)
    _expect(((owners >= 0) & (owners < n_classes)).all(), "classes")
    _expect((np.abs(np.r_[weights, intercept]) < 1e100).all(), "weights")
    if not fuzzy:
        _expect(not (n_features % 64 and (bits[:, :, -1] >> np.uint64(n_features % 64)).any()), "clauses")
        return Clauses(bits, owners, weights, intercept, n_features)
    fuzziness = _array(archive, "fuzziness", n_clauses)
    _expect(((fuzziness >= 1) & (fuzziness <= MAX_FUZZINESS)).all(), "fuzziness")
    _expect(
        all((shared.reshape(-1, TEAM) == shared[::TEAM, None]).all() for shared in (owners, fuzziness)),
        "teams",
    )
    _expect(((weights == np.round(weights)) & (np.abs(weights) <= MAX_WEIGHT)).all(), "weights")
    return FuzzyClauses(bits, owners, weights, intercept, fuzziness)
