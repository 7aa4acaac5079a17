"""Reading labels, merging their spellings, and noting what about them affects a score."""

import ast
import csv
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import pandas as pd

# The last is a spreadsheet's error.
_PLACEHOLDER = re.compile(r"#?n/?a|nan|null|<na>|\\n|\(blank\)|[-?]?|#[a-z/0]+[!?]")
_ESCAPE = r"""\\(?:['"\\nrt]|x[0-9a-f]{2}|u[0-9a-f]{4})"""
_QUOTED = rf"""'(?:[^'\\\n]|{_ESCAPE})*+'|"(?:[^"\\\n]|{_ESCAPE})*+\""""
_LIST_ITEM = rf"{_QUOTED}|-?\d++(?:\.\d*+)?(?![^\s,])"
_LIST_ITEMS = re.compile(rf"(?:\s*+(?:{_LIST_ITEM})\s*+,?)*+\s*+")
_BRACKETED = re.compile(r"\[(.*)]|(?:c|set)?\((.*)\)|\{(.*)}", re.DOTALL)
_NUMPY_SCALAR = re.compile(rf"np\.\w++\(({_QUOTED}|[^()]*+)\)")
_NESTED = re.compile(r"""\s*+(?:\[\s*+[\[({]|\{\s*+['"])""")
_FLAG = re.compile(r"-?[01](?:\.0*)?|0?\.\d+|[\d.]+e-\d+|true|false", re.IGNORECASE)


def quoted(values: Iterable[object], most: int = 8) -> str:
    """List some values for a message, briefly however many or long they are."""
    texts = [str(value) for value in values]
    shown = ", ".join(repr(text if len(text) <= 40 else f"{text[:40]}…") for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def fold(name: str) -> str:
    """Reduce a name to what a reader sees in it: case, spacing and invisible characters do not count."""
    visible = (c for c in unicodedata.normalize("NFKC", name) if unicodedata.category(c) != "Cf")
    return " ".join("".join(visible).casefold().split())


def _tidy(label: str) -> str:
    # Spreadsheets and pandas write the class 1 as 1.0 once its column has a gap. 007 is not 7, though.
    whole = re.fullmatch(r"([-−]?\d+)(?:[.,]0{1,2})?(?:[Ee]\+00)?", label.strip())
    return whole[1].replace("−", "-") if whole else label.strip()


def _meaning(label: str) -> str:
    return re.sub(r"(?<=\w)\.$", "", fold(_tidy(label)))


def read_labels(cells: list[Any], separator: str | None) -> list[Any]:
    """Read a column as one label for each text, or as a list for each. An unlabelled text gets None.

    The lists may be real ones, labels joined by `separator`, or written out in brackets. Among lists, an
    empty cell means that no label applies, unless the column has empty lists to say that.
    """
    if separator == "":
        raise ValueError("label_separator (--label-separator) cannot be empty. Set it to a mark such as ';'.")
    strings = {cell for cell in cells if isinstance(cell, str) and cell}
    written = _written_lists(strings)
    if not (written or separator or any(isinstance(cell, list) for cell in cells)):
        return [cell or None for cell in cells]
    parts = {cell: cell.split(separator) if separator else [cell] for cell in strings} | written
    lists = [cell if isinstance(cell, list) else parts.get(cell) for cell in cells]
    if [] not in lists:
        lists = [cell or [] for cell in lists]
    lists = [cell and [label.strip() for label in cell if label.strip()] for cell in lists]
    single = all(cell is not None and len(cell) == 1 for cell in lists)
    return [cell[0] for cell in lists if cell] if single else lists


def _written_lists(cells: set[str]) -> dict[str, list[str]]:
    """Read the cells that are lists, tuples or sets as Python, JSON, R or a database writes them.

    Brackets alone, as in `[bug]` or `(1)`, make no list: either some labels in them are quoted, or every cell
    has them and some hold several labels or none. No program writes unquoted words in round brackets.
    """
    lists, certain = {}, False
    for cell in cells:
        if not (match := _BRACKETED.fullmatch(cell.strip())):
            continue
        inside = _NUMPY_SCALAR.sub(r"\1", "".join(match.groups("")))
        if _LIST_ITEMS.fullmatch(inside):
            lists[cell] = list(map(_unquoted, re.findall(_LIST_ITEM, inside)))
            certain |= bool(re.search(_QUOTED, inside))
        elif match[2] is None and not re.search(r"""[][{}\r\n]|^[^(]*\)|['"]\s*:""", inside):
            quote = "'" if re.search(r"(^|,) *'", inside) else '"'
            [lists[cell]] = csv.reader([inside], quotechar=quote, skipinitialspace=True)
    numbered = all(re.fullmatch(r"\s*\[\s*-?\d+\s*]\s*", cell) for cell in cells)
    several = any(len(labels) != 1 for labels in lists.values())
    return lists if certain or (len(lists) == len(cells) and (several or numbered)) else {}


def are_flags(cells: Iterable[Any], separator: str | None) -> bool:
    """Tell whether a column holds the rows of an indicator matrix, whose items are not labels."""
    widths = set()
    for cell in filter(None, cells):
        if isinstance(cell, str):
            written = cell.lstrip().startswith(("[", "("))
            cell = re.findall(r"[^][(),\s'\"]+", cell) if written else cell.split(separator or "\0")
        widths.add(len(cell))
        if len(cell) < 2 or len(widths) > 1 or not all(_FLAG.fullmatch(item.strip()) for item in cell):
            return False
    return bool(widths)


def _unquoted(item: str) -> str:
    if item[0] not in "'\"":
        return item
    return ast.literal_eval(item).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def is_multilabel(labels: pd.Series) -> bool:
    """Tell whether a column holds a list of labels for each text."""
    return len(labels) > 0 and isinstance(labels.iloc[0], list)


def all_labels(labels: pd.Series) -> pd.Series:
    """Return each label of each text, under the text's index."""
    return labels.explode().dropna() if is_multilabel(labels) else labels


def merge_spellings(tables: list[pd.DataFrame]) -> tuple[list[pd.DataFrame], list[str]]:
    """Give each label one spelling in all the tables: the commonest in the first table that has the label."""
    counts = [Counter(all_labels(table.label).tolist()) for table in tables]
    spellings = defaultdict(list)
    for label in sorted(set().union(*counts)):
        spellings[_meaning(label)].append(label)

    chosen: dict[str, str] = {}
    notes = []
    for meaning, group in spellings.items():
        best = max(group, key=lambda label: (*(count[label] for count in counts), label == meaning))
        chosen |= dict.fromkeys(group, _tidy(best))
        if len(group) > 1:
            notes.append(f"Merged the labels {quoted(group)} as {quoted([_tidy(best)])}.")

    def respell(cell: Any) -> Any:
        return list(dict.fromkeys(map(chosen.get, cell))) if isinstance(cell, list) else chosen[cell]

    return [table.assign(label=table.label.map(respell)) for table in tables], notes


def joined_labels_note(labels: pd.Series) -> str:
    """Point out a label such as `a;b` whose parts also occur alone or in other combinations."""
    classes = [] if is_multilabel(labels) else labels.unique().tolist()
    if nested := list(filter(_NESTED.match, classes)):
        return (
            f"The label {quoted(nested[:1])} counts as one class. If it is several labels, write only their "
            "names, as in ['card', 'pin']."
        )
    for mark in ";|,\n":
        parts = {label: [part.strip() for part in label.split(mark)] for label in classes}
        uses = Counter(part for label in classes for part in set(parts[label]))
        for label in classes:
            if len(parts[label]) > 1 and (mark == ";" or any(uses[part] > 1 for part in parts[label])):
                return (
                    f"The label {quoted([label])} counts as one class. If it is several labels, set "
                    f"label_separator={mark!r} (--label-separator)."
                )
    return ""


def label_notes(rows: pd.DataFrame) -> list[str]:
    """Report labels that may not be classes, and texts whose labels disagree."""
    notes = [
        f"The label {quoted([label])} counts as a class. If it means no label, empty those cells."
        for label in all_labels(rows.label).unique()
        if _PLACEHOLDER.fullmatch(_meaning(label))
    ]
    if joined := joined_labels_note(rows.label):
        notes.append(joined)
    repeated = rows[rows.text.duplicated(keep=False)]
    if is_multilabel(repeated.label):
        repeated = repeated.assign(label=repeated.label.map(frozenset))
    readings = repeated.drop_duplicates(["text", "label"])
    disputed = readings[readings.text.duplicated(keep=False)]
    if len(disputed):
        first, second = disputed.row[disputed.text == disputed.text.iloc[0]].iloc[:2]
        notes.append(
            f"Texts that occur with different labels: {disputed.text.nunique():,}, "
            f"the first at rows {first} and {second}."
        )
    return notes


def split_notes(train: pd.DataFrame, test: pd.DataFrame) -> list[str]:
    """Report classes that cannot be learned, and test texts that were seen in training."""
    notes = []
    sizes, tested = all_labels(train.label).value_counts(), all_labels(test.label)
    if lone := sorted(sizes.index[sizes == 1]):
        notes.append(f"Classes with only one training text: {quoted(lone)}.")
    unseen = tested[~tested.isin(sizes.index)]
    if len(unseen):
        notes.append(
            f"Test labels never seen in training, so always wrong: {quoted(sorted(set(unseen)))} "
            f"({unseen.index.nunique():,} of {len(test):,} test texts)."
        )
    if len(test) > 1 and tested.nunique() == 1:
        notes.append(f"The test texts have only one label, {quoted(tested.unique())}.")
    if repeated := int(test.text.isin(train.text).sum()):
        notes.append(f"Test texts that also occur in training: {repeated:,} of {len(test):,}.")
    return notes
