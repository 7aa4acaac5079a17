"""A notebook's parameters, and the values that a file or the command line gives them.

papermill only warns of a misspelt name, and its inspection omits parameters typed `X | None`, which users'
notebooks have. YAML 1.1 reads `1e-3` as a string and `no` as false. Here the notebook's annotation decides
how a value is read, and pydantic checks it.
"""

import ast
import difflib
import math
import re
import typing
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import yaml
from nbformat import NotebookNode
from pydantic import BeforeValidator, ConfigDict, TypeAdapter, ValidationError

MAX_FILE_BYTES = 100_000
_MAX_VALUES = 100_000  # aliases let a small file unfold into many values
_CONSTANTS = {"": None, "~": None, "null": None, "none": None, "true": True, "false": False}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_OF_LABELS = re.compile(r"(^|_)label$")  # the names of parameters that may hold a class called "none"
_INT = Annotated[int, BeforeValidator(lambda x: int(x) if isinstance(x, float) and x.is_integer() else x)]
_NAMES = vars(typing) | {"typing": typing, "Path": str, "int": _INT}
# pydantic's error types, by their first word.
_EXPECTED = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "string": "a text",
    "list": "a list in square brackets",
    "dict": "a mapping of names to values",
}


@dataclass(frozen=True)
class Parameter:
    """One line of a notebook's parameters cell. The annotation and the default are source code."""

    name: str
    annotation: str
    default: str
    comment: str

    def read(self, given: yaml.Node | str) -> Any:
        """Return the value for a node of a YAML file, or for what follows `--set NAME=`."""
        takes_list = self._accepts([])
        if _OF_LABELS.search(self.name) and self._accepts("none"):
            word = given if isinstance(given, str) else str(given.value)
            no_value = () if isinstance(given, str) else ("null", "None")
            if word.strip().lower() in ("none", "null") and word not in no_value:
                given = yaml.ScalarNode("", word.strip(), style='"')
        if isinstance(given, str):
            nested = given.lstrip().startswith(("[", "{")) and (takes_list or self._accepts({}))
            given = _compose(given) if nested else yaml.ScalarNode("", given)
        forms = [given]
        # "a, b" is a list. A lone number is not: `seeds: 3` could mean one seed or three.
        if takes_list and isinstance(given, yaml.ScalarNode) and isinstance(_value(given, typed=True), str):
            forms.append(yaml.SequenceNode("", [yaml.ScalarNode("", x) for x in given.value.split(",")]))
        for form in forms:
            for typed in (True, False):  # `007` is 7 if a number fits the annotation, else it stays as typed
                try:
                    value = self._adapter.validate_python(_value(form, typed=typed), strict=typed)
                    return list(value) if isinstance(value, tuple | set) else value
                except ValidationError as error:
                    fault = _describe(error)
        example = "" if self.default == "None" else f" (its default is {self.default})"
        raise ValueError(f"{self.name}: {fault}{example}")

    def _accepts(self, value: Any) -> bool:
        return self._adapter.validator.isinstance_python(value)

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        try:  # the annotation is code of a notebook that is about to run
            return TypeAdapter(eval(self.annotation, dict(_NAMES)), config=ConfigDict(allow_inf_nan=False))
        except (NameError, TypeError):  # a type of the notebook's own
            return TypeAdapter(Any)


def declared(notebook: NotebookNode) -> dict[str, Parameter]:
    """Return the assignments in the cell tagged `parameters`, without running it."""
    source = next((c.source for c in notebook.cells if "parameters" in c.metadata.get("tags", ())), "")
    lines, found = source.encode().splitlines(), {}
    for line in ast.parse(source).body:
        match line:
            case ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value):
                annotation = ast.unparse(line.annotation)
            case ast.Assign(targets=[ast.Name(name)], value=value):
                annotation = "Any"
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


def _value(node: yaml.Node, *, typed: bool) -> Any:
    """Return a node's lists, mappings and strings. `typed` reads bare numbers, Booleans and nulls too."""
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, typed=typed) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        return {name: _value(item, typed=typed) for name, item in _entries(node).items()}
    if getattr(node, "style", None):  # in quotes
        return node.value
    text = node.value.strip()
    if not typed:
        return text or None
    if (
        text[:1] != "_"
        and _NUMBER.fullmatch(digits := text.replace("_", ""))
        and math.isfinite(float(digits))
    ):
        return int(digits) if digits.lstrip("+-").isdigit() else float(digits)
    return _CONSTANTS.get(text.lower(), text)


def _describe(error: ValidationError) -> str:
    """Say what the innermost wrong value should have been. A union gives one error for each of its types."""
    depth = max(len(fault["loc"]) for fault in error.errors())
    faults = [fault for fault in error.errors() if len(fault["loc"]) == depth]
    found = faults[0]["input"]
    wanted = {
        _EXPECTED.get(fault["type"].split("_")[0], fault["msg"].removeprefix("Input should be "))
        for fault in faults
        if fault["input"] == found
    }
    shown = {list: "a list", dict: "a mapping", type(None): "nothing"}.get(type(found), repr(found))
    return f"expected {' or '.join(sorted(wanted))}, but found {shown}"
