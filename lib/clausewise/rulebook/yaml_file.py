"""The rule file as YAML, one rule to a line."""

import re
from typing import Any

import yaml

from clausewise.rulebook.record import KEYS, Key, Record
from clausewise.rulebook.words import OPERATOR

HEADER = """\
# A clausewise rule book. This file is the whole model.
# Each rule that applies adds its points to its label, once. {decision}
# `when` takes words, "phrases", wild*cards and @lists, joined by NEAR/3, BEFORE/3, EXCEPT, NOT, AND and OR.
# `locked: true` keeps a rule through retraining, and `banned` lists terms that learning must not use.
# Comments are lost when clausewise saves the book again. Put what must last in a rule's `note`.
"""
_MAX_NESTING = 6
_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}  # of YAML 1.1
_CUT_SHORT = re.compile(r"\s+(#\w.*)")  # as in `label: Tier #1`
_HOLDS_NAMES = [("start",), ("min_lead",), ("lists",)]  # mappings whose keys are the user's own
_TEXT_KEYS = {"label", "when", "note", "text", "by"}  # where `null` is a word
_QUOTING = "Put the rule's `when`, and any text with : , # * @ { or [, in straight single quotes"


def write_yaml(values: dict[str, Any]) -> bytes:
    """Lay out a book's values, with an empty line between labels."""
    several = values.get("several_labels")
    decision = "Every label with points above 0 applies." if several else "The label with most points wins."
    lines = [HEADER.format(decision=decision)]
    for key, value in values.items():
        if key in ("rules", "rejected", "examples"):
            lines.append(f"{key}:" if value else f"{key}: []")
            for before, item in zip([None, *value], value, strict=False):
                if key == "rules" and before and before["label"] != item["label"]:
                    lines.append("")
                lines.append(f"  - {_flow(item)}")
        elif (key,) in _HOLDS_NAMES and value:
            lines += [f"{key}:", *(f"  {_key(name)}: {_flow(item)}" for name, item in value.items())]
        else:
            lines.append(f"{key}: {_flow(value)}")
    return "\n".join([*lines, ""]).encode()


def _flow(value: Any, quoted: bool = False) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_flow(item, name == 'when')}" for name, item in value.items()) + "}"
    return f"[{', '.join(map(_flow, value))}]" if isinstance(value, list) else _scalar(value, quoted)


def _key(label: Any) -> str:
    written = _scalar(label)
    return written if len(written) < 200 else f"? {written}\n  "  # YAML limits the length of a plain key


def _scalar(value: Any, quoted: bool = False) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if not isinstance(value, str):
        return str(value).lower()
    is_plain = re.fullmatch(r"[^\W\d](?:[\w -]*\w)?\*?", value)
    if not quoted and is_plain and value.lower() not in _KEYWORDS:
        return value
    if value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=2**30).strip()


def read_yaml(content: bytes, name: str) -> Record:
    """Read every value as text, so that `no` and `007` stay the labels that they look like."""
    record = Record(name)
    try:
        _check_structure(content, record)
        root = yaml.compose(content, yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        # An open quote or bracket is at fault where it starts. A block can start pages above its fault.
        is_open = re.search("flow|quoted|simple key", error.context or "")
        mark = error.context_mark if is_open else error.problem_mark
        line = f", line {mark.line + 1}" if mark else ""
        remedy = _remedy(content.splitlines()[max(mark.line - 1, 0) : mark.line + 2] if mark else [])
        raise ValueError(f"{name}{line}: this is not valid YAML ({error.problem}). {remedy}.") from None
    except yaml.reader.ReaderError as error:
        if "control" in error.reason and b"\0" not in content:
            number = content.count(b"\n", 0, error.position) + 1
            problem = f"YAML cannot hold the invisible character U+{error.character:04X}. Delete it"
            raise ValueError(f"{name}, line {number}: {problem}.") from None
        raise ValueError(
            f"{name} is neither a model file nor a rule file in UTF-8. Save it as UTF-8."
        ) from None
    if not isinstance(root, yaml.MappingNode):
        raise ValueError(f"{name} is neither a model file nor a rule file, which starts with `format: 2`.")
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
        rb"[:,[] *'[^'\n]*\w'\w": "Inside single quotes, write an apostrophe twice, as in 'don''t'",
    }
    found = (text for cause, text in causes.items() if re.search(cause, b"\n".join(lines), re.M))
    return next(found, f"{_QUOTING}, and indent the line as far as others of its kind")


def _check_structure(content: bytes, record: Record) -> None:
    """Refuse deep nesting and aliases before any tree is built: both can make a small file huge."""
    text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
    depth, lines = 0, text.splitlines()
    for event in yaml.parse(content, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        assert event.start_mark and event.end_mark  # the parser marks every event
        place, end = f"{record.name}, line {event.start_mark.line + 1}", event.end_mark
        is_bare = isinstance(event, yaml.ScalarEvent) and not event.style and end.line < len(lines)
        if is_bare and (cut := _CUT_SHORT.match(lines[end.line], end.column)):
            problem = (
                f"YAML takes {cut[1]!r:.60} for a comment. If it is not one, put the whole value in quotes"
            )
            record.warn(f"line {end.line + 1}", problem)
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
        if node.style == '"':
            record.double_quoted.add(key)
        assert node.start_mark and node.end_mark
        if key[0] in ("lists", "banned") and not node.style and node.start_mark.line < node.end_mark.line:
            record.warn(key, f"YAML joins these lines as {node.value!r:.60}. Put commas between terms")
        return node.value if node.style else _without_curly_quotes(node.value, key[-1:] == ("when",))
    assert isinstance(node, yaml.MappingNode)
    values: dict[str, Any] = {}
    for name_node, value_node in node.value:
        line = f"line {name_node.start_mark.line + 1}"
        if not isinstance(name_node, yaml.ScalarNode):
            record.fault(line, f"a key must be plain text. {_QUOTING}")
            continue
        name = name_node.value if name_node.style else _without_curly_quotes(name_node.value, False)
        name = name if key in [("start",), ("min_lead",)] else name.lower()
        if (*key, name) in record.places:
            record.fault(line, f"{name!r} is given twice, also on {record.places[*key, name]}. Keep one")
            continue
        record.places[*key, name] = line
        if key in _HOLDS_NAMES or not _is_empty(value_node, or_null=name not in _TEXT_KEYS):
            values[name] = _value(value_node, (*key, name), record)
        elif name not in KEYS:  # as after an unquoted comma: {note: agreed, with support}
            remedy = "Put a space after the colon" if re.match(r"\w+:\S", name) else _QUOTING
            record.fault((*key, name), f"{name!r} is read as a key with no value. {remedy}")
        elif node.flow_style and not value_node.value:  # {when: card, locked}
            record.warn(line, f"{name!r} is read as a key with no value, and ignored. {_QUOTING}")
    return values


def _is_empty(node: yaml.Node, or_null: bool = False) -> bool:
    empty = ("", "~", "null", "Null", "NULL") if or_null else ("",)
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in empty


def _without_curly_quotes(text: str, is_condition: bool) -> str:
    """Remove the quotes that a word processor curled, and that YAML therefore took for part of the value."""
    inner = text[1:-1]
    if text[:1] in "‘’" and text[-1:] == "’" and inner:
        return inner
    if text[:1] in "“”" and text[-1:] == "”" and inner and not set(inner) & set("“”"):
        is_phrase = is_condition and not any(map(OPERATOR.fullmatch, inner.split()))
        return text if is_phrase else inner
    return text
