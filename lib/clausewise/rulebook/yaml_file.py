"""The rule file as YAML, one rule to a line."""

import re
from typing import Any

import yaml

from clausewise.rulebook.language import OPERATORS
from clausewise.rulebook.record import KEYS, Key, Record

HEADER = """\
# A clausewise rule book. This file is the whole model.
# Each rule that applies adds its points to its label, once. {decision}
# `when` takes words, "phrases" and prefixes*, joined by NOT, AND and OR, with brackets.
# `locked: true` keeps a rule through retraining, and `banned` lists terms that learning must not use.
# Comments are lost when clausewise saves the book again. Put what must last in a rule's `note`.
"""
_MAX_NESTING = 6
_QUOTING = "Put the rule's `when`, and any text with : , # * { or [, in straight single quotes"


def write_yaml(values: dict[str, Any]) -> bytes:
    """Lay out a book's values, with an empty line between labels."""
    several = values.get("several_labels")
    decision = "Every label with points above 0 applies." if several else "The label with most points wins."
    lines = [HEADER.format(decision=decision)]
    for key, value in values.items():
        if key == "rules":
            lines.append("rules:" if value else "rules: []")
            for before, rule in zip([None, *value], value, strict=False):
                if before and before["label"] != rule["label"]:
                    lines.append("")
                pairs = (f"{name}: {_scalar(cell, quoted=name == 'when')}" for name, cell in rule.items())
                lines.append(f"  - {{{', '.join(pairs)}}}")
        elif isinstance(value, dict):
            pairs = (f"  {_key(label)}: {_scalar(number)}" for label, number in value.items())
            lines += [f"{key}:", *pairs] if value else [f"{key}: {{}}"]
        elif isinstance(value, list):
            lines.append(f"{key}: [{', '.join(map(_scalar, value))}]")
        else:
            lines.append(f"{key}: {_scalar(value)}")
    return "\n".join([*lines, ""]).encode()


def _key(label: Any) -> str:
    written = _scalar(label)
    return written if len(written) < 200 else f"? {written}\n  "  # YAML limits the length of a plain key


def _scalar(value: Any, quoted: bool = False) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if not isinstance(value, str):
        return str(value).lower()
    if not quoted and re.fullmatch(r"[^\W\d](?:[\w -]*\w)?", value) and yaml.safe_load(value) == value:
        return value
    style = "'" if value.isprintable() else '"'
    return yaml.safe_dump(value, default_style=style, allow_unicode=True, width=2**30).strip()


def read_yaml(content: bytes, name: str) -> Record:
    """Read every value as text, so that `no` and `007` stay the labels that they look like."""
    record = Record(name)
    try:
        _check_structure(content, name)
        root = yaml.compose(content, yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        line = f", line {mark.line + 1}" if mark else ""
        remedy = _remedy(content.splitlines()[max(mark.line - 1, 0) : mark.line + 2] if mark else [])
        raise ValueError(f"{name}{line}: this is not valid YAML ({error.problem}). {remedy}.") from None
    except yaml.YAMLError:
        raise ValueError(
            f"{name} is neither a model file nor a rule file in UTF-8. Save it as UTF-8."
        ) from None
    if not isinstance(root, yaml.MappingNode):
        raise ValueError(f"{name} is neither a model file nor a rule file, which starts with `format: 1`.")
    record.values = _value(root, (), record)
    if ("rules",) in record.places:
        record.values.setdefault("rules", [])
    return record


def _remedy(lines: list[bytes]) -> str:
    """Name the likely cause in the lines around an error. Pasting brings in what the eye misses."""
    causes = {
        rb"^ *\t": "Indent with spaces, not tabs",
        rb"(^|:) *\xc2\xa0": "Replace the non-breaking spaces near it with plain ones",
        rb"^```": "Delete the lines of backticks",
    }
    return next(
        (text for cause, text in causes.items() if re.search(cause, b"\n".join(lines), re.M)), _QUOTING
    )


def _check_structure(content: bytes, name: str) -> None:
    """Refuse deep nesting and aliases before any tree is built: both can make a small file huge."""
    depth = 0
    for event in yaml.parse(content, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        assert event.start_mark  # the parser marks every event
        place = f"{name}, line {event.start_mark.line + 1}"
        if depth > _MAX_NESTING:
            raise ValueError(f"{place}: lists and mappings are nested over {_MAX_NESTING} deep. {_QUOTING}.")
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            raise ValueError(f"{place}: YAML gives a leading *, & or ! a meaning of its own. {_QUOTING}.")


def _value(node: yaml.Node, key: Key, record: Record) -> Any:
    record.places.setdefault(key, f"line {node.start_mark.line + 1}")
    if isinstance(node, yaml.SequenceNode):
        items = [item for item in node.value if not _is_empty(item)]
        return [_value(item, (*key, number), record) for number, item in enumerate(items)]
    if isinstance(node, yaml.ScalarNode):
        return node.value if node.style else _without_curly_quotes(node.value, key[-1:] == ("when",))
    values: dict[str, Any] = {}
    holds_labels = key in [("start",), ("min_lead",)]
    for name_node, value_node in node.value:
        line = f"line {name_node.start_mark.line + 1}"
        if not isinstance(name_node, yaml.ScalarNode):
            raise ValueError(f"{record.name}, {line}: a key must be plain text. {_QUOTING}.")
        name = name_node.value if name_node.style else _without_curly_quotes(name_node.value, False)
        name = name if holds_labels else name.lower()
        if (*key, name) in record.places:
            first = record.places[(*key, name)]
            raise ValueError(f"{record.name}, {line}: {name!r} is given twice, also on {first}. Keep one.")
        record.places[(*key, name)] = line
        if not _is_empty(value_node) or holds_labels:
            values[name] = _value(value_node, (*key, name), record)
        elif name not in KEYS:  # as after an unquoted comma: {note: agreed, with support}
            record.refuse((*key, name), f"{name!r} is read as a key with no value. {_QUOTING}")
    return values


def _is_empty(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and not node.value


def _without_curly_quotes(text: str, is_condition: bool) -> str:
    """Remove the quotes that a word processor curled, and that YAML therefore took for part of the value."""
    inner = text[1:-1]
    if text[:1] in "‘’" and text[-1:] == "’" and inner:
        return inner
    if text[:1] in "“”" and text[-1:] == "”" and inner and not set(inner) & set("“”"):
        is_phrase = is_condition and not set(inner.split()) & set(OPERATORS)
        return text if is_phrase else inner
    return text
