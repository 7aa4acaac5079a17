"""A notebook's parameters, and the values that a file or the command line gives them.

papermill only warns of a misspelt name, and YAML alone reads `1e-3` as a text and `no` as false. Here the
annotation in the notebook decides how a value is read.
"""

import ast
import difflib
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from nbformat import NotebookNode

MAX_FILE_BYTES = 100_000
_MAX_VALUES = 100_000  # aliases let a small file unfold into many values
_NULLS = {"", "~", "null", "none"}
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[+-]?(\d[\d_]*\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)
_WORDS = {
    "None": "null",
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "str": "a text",
    "list": "a list in square brackets",
    "dict": "a mapping of names to values",
}
_ALIASES = {"tuple": "list", "Sequence": "list", "Mapping": "dict", "Path": "str"}
_ANY = ast.Name("Any")


@dataclass(frozen=True)
class Parameter:
    """One line of a notebook's parameters cell."""

    name: str
    annotation: ast.expr
    default: str  # as written
    comment: str

    def read(self, given: yaml.Node | str) -> Any:
        """Return the value for a node of a YAML file, or for what follows `--set NAME=`."""
        takes_many = any(_kind(option) in ("list", "dict", "Any") for option in _options(self.annotation))
        if isinstance(given, str):
            nested = takes_many and given.lstrip().startswith(("[", "{"))
            given = _compose(given) if nested else yaml.ScalarNode("", given)
        try:
            return _convert(given, self.annotation)
        except ValueError as error:
            example = "" if self.default == "None" else f" (its default is {self.default})"
            raise ValueError(f"{self.name}: {error}{example}") from None


def declared(notebook: NotebookNode) -> dict[str, Parameter]:
    """Return the assignments in the cell tagged `parameters`, without running it."""
    source = next((c.source for c in notebook.cells if "parameters" in c.metadata.get("tags", ())), "")
    lines, found = source.encode().splitlines(), {}
    for line in ast.parse(source).body:
        match line:
            case ast.AnnAssign(target=ast.Name(name), annotation=annotation, value=ast.expr() as value):
                pass
            case ast.Assign(targets=[ast.Name(name)], value=value):
                annotation = _ANY
            case _:
                continue
        comment = lines[(line.end_lineno or 1) - 1][line.end_col_offset :].decode().strip(" #")
        found[name] = Parameter(name, annotation, ast.unparse(value), comment)
    return found


def read_file(path: Path) -> dict[str, yaml.Node]:
    """Return the names in a parameter file, each with its value still unread."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"a parameter file may hold {MAX_FILE_BYTES:,} bytes at most")
    content = path.read_bytes()
    try:
        text = content.decode(yaml.reader.Reader(content).encoding)
    except yaml.YAMLError:
        raise ValueError("not UTF-8 text, or it holds a control character; save it as UTF-8") from None
    root = _compose(text.replace("\N{NO-BREAK SPACE}", " "))  # as pasted from a web page
    if isinstance(root, yaml.ScalarNode) and not root.value:
        return {}
    if not isinstance(root, yaml.MappingNode):
        raise ValueError("each line must read `name: value`, with a space after the colon")
    return _entries(root)


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known name, or else lists them all."""
    names = sorted(known)
    near = difflib.get_close_matches(name.lower(), names, n=1) or [n for n in names if name and name in n]
    return f"Did you mean {near[0]!r}?" if near else f"Choose from: {', '.join(names)}."


def _compose(text: str) -> yaml.Node:
    try:
        root = yaml.compose(text, yaml.SafeLoader) or yaml.ScalarNode("", "")
    except yaml.MarkedYAMLError as error:
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        advice = ". Indent with spaces, not tabs" if "'\\t'" in str(error.problem) else ""
        raise ValueError(f"not valid YAML{line}: {error.problem}{advice}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"not valid YAML: {error}") from None
    except RecursionError:
        raise ValueError("its values are nested too deeply") from None
    waiting = [(root, 0)]
    for node, depth in waiting:
        if len(waiting) > _MAX_VALUES or depth > 20:
            raise ValueError("it holds too many values, or they are nested too deeply")
        if isinstance(node, yaml.CollectionNode):
            waiting += [(item[1] if isinstance(item, tuple) else item, depth + 1) for item in node.value]
    return root


def _entries(mapping: yaml.MappingNode) -> dict[str, yaml.Node]:
    merged: dict[str, yaml.Node] = {}
    own: dict[str, yaml.Node] = {}
    for key, value in mapping.value:
        name = str(key.value).strip()
        if name == "<<" and isinstance(value, yaml.MappingNode):
            merged |= _entries(value)
        elif name in own:
            raise ValueError(f"{name!r} is set twice, the second time at line {key.start_mark.line + 1}")
        else:
            own[name] = value
    return merged | own


def _options(annotation: ast.expr) -> list[ast.expr]:
    """Take a union apart."""
    match annotation:
        case ast.BinOp(left=left, right=right):
            return _options(left) + _options(right)
        case ast.Subscript(value=ast.Name("Optional")):
            return [*_options(annotation.slice), ast.Constant(None)]
        case ast.Subscript(value=ast.Name("Union")):
            return [option for argument in _arguments(annotation) for option in _options(argument)]
    return [annotation]


def _kind(option: ast.expr) -> str:
    name = ast.unparse(option).partition("[")[0].rpartition(".")[2]
    name = _ALIASES.get(name, name)
    return name if name in _WORDS or name == "Literal" else "Any"


def _arguments(option: ast.expr) -> list[ast.expr]:
    if not isinstance(option, ast.Subscript):
        return [_ANY]
    return option.slice.elts if isinstance(option.slice, ast.Tuple) else [option.slice]


def _convert(node: yaml.Node, annotation: ast.expr) -> Any:
    options = {_kind(option): option for option in _options(annotation)}
    if isinstance(node, yaml.SequenceNode) and (option := options.get("list") or options.get("Any")):
        return [_convert(item, _arguments(option)[0]) for item in node.value]
    if isinstance(node, yaml.MappingNode) and (option := options.get("dict") or options.get("Any")):
        return {name: _convert(item, _arguments(option)[-1]) for name, item in _entries(node).items()}
    choices = [ast.literal_eval(a) for a in _arguments(options["Literal"])] if "Literal" in options else []
    if isinstance(node, yaml.ScalarNode):
        readings = _readings(node, loose=not options.keys() & {"str", "Any"})
        for kind, value in readings.items():
            if kind in options or "Any" in options or value in choices:
                return value
        # "a, b" is a list. A lone number is not: `seeds: 3` could mean one seed or three.
        if "list" in options and not readings.keys() & {"None", "float"}:
            items = [yaml.ScalarNode("", item) for item in node.value.split(",")]
            return _convert(yaml.SequenceNode("", items), annotation)
    wanted = " or ".join([*map(repr, choices), *(_WORDS[kind] for kind in options if kind != "Literal")])
    kinds: dict[type, str] = {yaml.SequenceNode: "a list", yaml.MappingNode: "a mapping"}
    found = kinds.get(type(node)) or repr(node.value)
    raise ValueError(f"expected {wanted}, but found {found}")


def _readings(node: yaml.ScalarNode, *, loose: bool) -> dict[str, Any]:
    """Return what a scalar can mean, by type, likeliest first. `loose`: it cannot be meant as a text."""
    if node.style and not loose:  # in quotes
        return {"str": node.value}
    text = node.value.strip()
    readings: dict[str, Any] = {}
    if text.lower() in _NULLS:
        readings["None"] = None
    elif text.lower() in (_BOOLEANS if loose else ("true", "false")):
        readings["bool"] = _BOOLEANS[text.lower()]
    elif _NUMBER.fullmatch(text) and math.isfinite(number := float(text.replace("_", ""))):
        if re.fullmatch(r"[+-]?\d+", digits := text.replace("_", "")):
            readings["int"] = int(digits)
        readings["float"] = number
        if number.is_integer():
            readings.setdefault("int", int(number))
    return readings | {"str": text} if text else readings
