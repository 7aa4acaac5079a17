from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from clausewise.runner.parameters import MAX_FILE_BYTES, Parameter
from clausewise.runner.plans import find_study, plan

CELL = """
epochs: int = 5  # passes over the data
rate: float = 0.1
marker: str = "x = y"  # a # and an é
column: str | None = None
seeds: list[int] = [
    0,
    1,
]  # one trial for each
systems: list[str] | None = None
show: bool = True
engine: Literal["native", "other"] = "native"
training: dict = {}
free = None
test_on: Union[str, int] = "test"
classes: Optional[list[Union[str, int]]] = None
shape: tuple[int, ...] = (1, 2)
table: pathlib.Path | None = None
folder: Path | None = None
weights: Mapping[str, float] = {}
names: Sequence[str] = []
precision_label: Optional[str] = None
"""


@pytest.fixture
def read(write_study):
    def read(values="", **overrides):
        write_study("fit", CELL, values=values)
        return plan(find_study("mine"), overrides)[0]

    return read


def test_defaults_and_comments_are_found(read):
    parameters = read().parameters
    assert (parameters["marker"].default, parameters["marker"].comment) == ("'x = y'", "a # and an é")
    assert (parameters["seeds"].default, parameters["seeds"].comment) == ("[0, 1]", "one trial for each")


@pytest.mark.parametrize(
    ("name", "written", "meant"),
    [
        ("rate", "1e-3", 0.001),
        ("rate", "2", 2.0),
        ("epochs", "010", 10),
        ("epochs", "1e3", 1000),
        ("epochs", "10_000", 10000),
        ("marker", "no", "no"),
        ("marker", "none", "none"),
        ("marker", "1:30", "1:30"),
        ("column", "007", "007"),
        ("column", "None", None),
        ("column", "", None),
        ("precision_label", "none", "none"),
        ("precision_label", "NONE", "NONE"),
        ("precision_label", "true", "true"),
        ("precision_label", "", None),
        ("classes", "[none, null, spam]", ["none", "null", "spam"]),
        ("seeds", "[1, 2]", [1, 2]),
        ("seeds", "1,2", [1, 2]),
        ("systems", "naive Bayes", ["naive Bayes"]),
        ("systems", "null", None),
        ("show", "no", False),
        ("show", "FALSE", False),
        ("engine", "other", "other"),
        (
            "training",
            "{a: {rate: 1e-3, word: no, on: true}}",
            {"a": {"rate": 0.001, "word": "no", "on": True}},
        ),
        ("free", "[1, x]", [1, "x"]),
        ("test_on", "500", 500),
        ("test_on", "training", "training"),
        ("classes", "[0, good]", [0, "good"]),
        ("systems", "[007, no]", ["007", "no"]),
        ("shape", "3, 4", [3, 4]),
        ("table", "a/b.csv", "a/b.csv"),
        ("folder", "2024", "2024"),
        ("weights", "{a: 1}", {"a": 1.0}),
        ("names", "a, b", ["a", "b"]),
    ],
)
def test_a_value_means_the_same_in_a_file_and_after_set(read, name, written, meant):
    assert repr(read(f"{name}: {written}").values) == repr({name: meant})
    assert repr(read(**{name: written}).values) == repr({name: meant})


@pytest.mark.parametrize("word", ["None", "null"])
def test_only_a_file_can_leave_a_label_unset_by_a_word(read, word):
    assert read(f"precision_label: {word}").values == {"precision_label": None}
    assert read(precision_label=word).values == {"precision_label": word}


def test_quotes_keep_a_text_and_set_needs_none(read):
    assert read("column: 'None'\nepochs: '3'").values == {"column": "None", "epochs": 3}
    assert read(marker="[draft] #1: a.csv").values == {"marker": "[draft] #1: a.csv"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(read, encoding):
    assert read("# é\r\nepochs: 3 \r\n\r\nmarker: été\r\n".encode(encoding)).values == {
        "epochs": 3,
        "marker": "été",
    }


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("epoch: 3", "fit.yaml: fit has no parameter 'epoch'. Did you mean 'epochs'"),
        ("EPOCHS: 3", "Did you mean 'epochs'"),
        ("epochs: many", r"epochs: expected a whole number, but found 'many' \(its default is 5\)"),
        ("epochs: 2.5", "a whole number"),
        ("epochs: true", "a whole number"),
        ("epochs:", "a whole number"),
        ("rate: 0,5", "expected a number"),
        ("rate: 1e999", "expected a number"),
        ("seeds: 3", "a list in square brackets"),
        ("seeds: [1, x]", "found 'x'"),
        ("engine: nativ", "'native' or 'other'"),
        ("epochs: 1\nepochs: 2", "set twice, the second time at line 2"),
        ("training:\n\tepochs: 1", "line 2.*spaces, not tabs"),
        ("epochs = 1", "name: value"),
        ("epochs: 1\nseeds: [1", "not valid YAML at line 2"),
        ("marker: été".encode("cp1252"), "save it as UTF-8"),
        ("free: &a [*a]", "nested too deeply"),
        pytest.param("free: " + "[" * 900, "nested too deeply", id="deep"),
        pytest.param("#" * (MAX_FILE_BYTES + 1), "bytes at most", id="long"),
    ],
)
def test_a_fault_is_named(read, values, message):
    with pytest.raises(ValueError, match=message):
        read(values)


def test_a_file_pasted_from_a_web_page(read):
    pasted = "epochs: 3\nsystems:\n  - naive Bayes".replace(" ", "\N{NO-BREAK SPACE}")
    assert read(pasted).values == {"epochs": 3, "systems": ["naive Bayes"]}


def test_a_python_tag_runs_nothing(read):
    read("free: !!python/object/apply:os.mkdir [made]")
    assert not Path("made").exists()


@given(st.lists(st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text() | st.booleans()))
def test_what_yaml_wrote_is_read_back(values):
    node = yaml.compose(yaml.safe_dump(values))
    quoted = yaml.compose(yaml.safe_dump([str(value) for value in values], default_style='"'))
    parameter = Parameter("free", "list", "[]", "")
    assert parameter.read(quoted) == [str(value) for value in values]
    assert all(
        got == value
        for got, value in zip(parameter.read(node), values, strict=True)
        if type(value) is not str
    )
