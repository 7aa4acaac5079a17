"""Users' labels, notes and names stay text in every export, whatever the driver or the settings."""

import re
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

from clausewise.rulebook.book import Approval, Book, Rule
from clausewise.rulebook.export import TARGETS, export
from clausewise.rulebook.language import parse

from .corpora import expected

AWKWARD = [
    *["it's", 'say "so"', "back\\slash\\", "two\nlines", "return\r", "a\u2028b", "-- dash", "/* star */"],
    *[
        "</script><!--",
        "${x} `y` $$",
        ":name %s ?",
        "{{ 1 }}",
        "__proto__",
        "NULL",
        "",
        " ",
        "差评\U000e0001",
    ],
]
SQL_TARGETS = [target for target in TARGETS if target != "javascript"]
BOOK = Book((Rule("yes", 1, parse("good")),), ("no", "yes"))


def awkward_book():
    rules = [Rule(label, 1, parse(f"w{n}"), note=f"{label}\n){label}") for n, label in enumerate(AWKWARD)]
    approved = Approval("".join(AWKWARD), "\n(", "\n(")
    return Book(tuple(rules), tuple(sorted(AWKWARD)), otherwise="back\\slash\\", approved=approved)


def test_labels_notes_and_signatures_stay_text(engine):
    book = awkward_book()
    assert engine.predict(book, [f"w{n}" for n in range(len(AWKWARD))]) == AWKWARD
    assert "<!--" not in export(book, "javascript") and "</" not in export(book, "javascript")


@pytest.mark.parametrize("multilabel", [False, True])
@pytest.mark.parametrize("target", SQL_TARGETS)
def test_a_query_holds_nothing_that_a_driver_would_replace(target, multilabel):
    book = awkward_book()
    rule = Rule("", 1, parse('(organi?ed NEAR/2 ":s") EXCEPT (*a NEAR/1 b) AND NOT ":$"'), priority=1)
    book = replace(book, rules=(*book.rules, rule), multilabel=multilabel, min_lead={"": 1.0})
    assert re.findall(r"[%?$;]|(?<!:):\w|\\:|\{[{#]", export(book, target, reasons=True)) == []


@pytest.mark.parametrize("driver", ["psycopg2", "psycopg"])
def test_pandas_reads_a_query_through_sqlalchemy(postgresql, driver):
    pytest.importorskip(driver)
    sqlalchemy = pytest.importorskip("sqlalchemy")
    postgresql.execute(f"""CREATE TABLE {driver} AS SELECT 'Good :s' AS "100% :text" """)
    query = export(BOOK, "postgresql", table=driver, column="100% :text")
    address = (
        f"postgresql+{driver}://tester@/postgres?host={postgresql.folder}&port=5432&client_encoding=utf8"
    )
    connection = sqlalchemy.create_engine(address, poolclass=sqlalchemy.NullPool)
    for form in (query, sqlalchemy.text(query)):
        assert list(pd.read_sql(form, connection).prediction) == ["yes"]


def test_the_signs_of_a_term_are_literal(engine):
    terms = ["a_b", '":("', '"^.^"', '"\'s"', '"and"', '"1 or 0"', '":|"', '":$"', '"*️⃣"']
    rules = [Rule(n, 1, parse(f"{term} AND NOT x")) for n, term in enumerate(terms, 1)]
    texts = ["acb :) ^_^ s 1 0 #️⃣", "a_b", ":(", "^.^", "it's", "AND", "1 OR 0", ":|", ":$", "*️⃣"]
    assert engine.predict(Book(tuple(rules), tuple(range(10))), texts) == list(range(10))


def quoted(database, name):
    quote = "`" if database.target == "spark" else '"'
    return quote + name.replace(quote, 2 * quote) + quote


def test_names_stay_names(database):
    column, output = 'it"s`\n-- é', 'x"`, SELECT \\'
    table = quoted(database, "a.b")
    kind = "TEMPORARY VIEW" if database.target == "spark" else "VIEW"  # its catalogue takes only plain names
    database.execute(f"CREATE {kind} {table} AS SELECT 'good' AS {quoted(database, column)}")
    query = export(BOOK, database.target, table='"a.b"', column=column, output_column=output)
    assert database.rows(query) == [{column: "good", output: "yes"}]


def test_a_table_may_have_any_column_that_the_query_names(database):
    rule = Rule("yes", 1, parse("(good NEAR/1 é) EXCEPT (a NEAR/1 b) AND NOT c"), priority=1)
    book = replace(BOOK, rules=(rule,), otherwise="no", min_lead={})
    code = re.sub(r"--.*|'[^'\n]*'", "", export(book, database.target, reasons=True)).lower()
    names = sorted({name for name in re.findall(r"\b[a-z]\w*", code) if not name.startswith("prediction")})
    cells = dict.fromkeys(names, 7) | {"text": "good é"}
    columns = ", ".join(f"{value!r} AS {quoted(database, name)}" for name, value in cells.items())
    database.execute(f"CREATE SCHEMA wide; CREATE VIEW wide.found AS SELECT {columns}")
    query = export(book, database.target, table="wide.found", reasons=True)
    database.execute(f"CREATE VIEW wide.labelled AS {query}")
    reasons = {"prediction_rules": [1], "prediction_lead": 1, "prediction_book": book.fingerprint}
    assert {"rank", "r", "start", "rule", "points"} <= set(names)
    assert database.rows("SELECT * FROM wide.labelled") == [cells | {"prediction": "yes"} | reasons]


def test_an_old_answer_in_the_table_is_replaced_or_refused(database):
    name = "prediction" if database.target == "postgresql" else "Prediction"
    database.execute(f"CREATE VIEW twice AS SELECT 'old' AS {name}, 'good' AS text")
    query = export(BOOK, database.target, table="twice")
    if database.target == "duckdb":
        assert database.rows(query) == [{"text": "good", "prediction": "yes"}]
    else:
        with pytest.raises(Exception, match=r"prediction. is ambiguous"):
            database.rows(query)


SETTINGS = {
    "duckdb": {
        **{"default_order": "desc", "default_null_order": "nulls_first", "integer_division": "true"},
        **{"default_collation": "nocase.noaccent", "preserve_insertion_order": "false"},
    },
    "postgresql": {
        **{"client_encoding": "WIN1252", "standard_conforming_strings": "off", "backslash_quote": "off"},
        **{"array_nulls": "off", "transform_null_equals": "on", "extra_float_digits": "-9"},
    },
    "spark": {
        **{"spark.sql.ansi.enabled": "false", "spark.sql.parser.escapedStringLiterals": "true"},
        **{"spark.sql.caseSensitive": "true", "spark.sql.legacy.sizeOfNull": "true"},
        "spark.sql.analyzer.maxIterations": "50",  # it has passes to spare, of the default 100
    },
}


def test_the_settings_of_a_session_change_nothing(database):
    rules = [("US", "usa"), ("us", "we"), ("año", "café OR 差评"), ("año", '"un thé*" NEAR/1 a_b AND NOT x')]
    labels = ("-", "US", "año", "us")
    book = Book(tuple(Rule(label, 1, parse(when)) for label, when in rules), labels, otherwise="-")
    texts = [
        "usa",
        "we",
        "we usa",
        "cafe",
        "CAFÉ",
        "差评",
        "un the a_b",
        "un thé a_b",
        "un thé acb",
        "ＷＥ:)",
    ]
    database.load(texts)
    with database.set_to(SETTINGS[database.target]):
        database.execute(f"CREATE TABLE in_session AS {export(book, database.target, reasons=True)}")
    rows = sorted(database.rows("SELECT * FROM in_session"), key=lambda row: row["id"])
    assert [row["prediction"] for row in rows] == expected(book, texts)


def test_a_columns_collation_changes_nothing(database):
    collation = "UNICODE_CI_AI" if database.target == "spark" else "noaccent"
    if database.target == "postgresql":
        if not database.rows("SELECT 1 FROM pg_collation WHERE collprovider = 'i' LIMIT 1"):
            pytest.skip("this PostgreSQL was built without ICU")
        database.execute(
            "CREATE COLLATION noaccent (provider = icu, locale = 'tr-u-ks-level1', deterministic = false)"
        )
    database.load(["cafe", "café", "TIP"])
    database.execute(f"CREATE TABLE collated AS SELECT id, text COLLATE {collation} AS text FROM texts")
    book = Book((Rule("yes", 1, parse("café OR tip")),), ("no", "yes"))
    rows = sorted(database.rows(export(book, database.target, table="collated")), key=lambda row: row["id"])
    assert [row["prediction"] for row in rows] == ["no", "yes", "yes"]


@pytest.mark.parametrize("target", TARGETS)
def test_each_rule_is_near_the_top_and_the_rest_is_ascii(target):
    book = Book(
        (Rule("arrival", 6, parse('card* AND NOT "in the post"'), note="Agreed"),), ("arrival", "lost")
    )
    written = export(book, target)
    rule = 'AND("card*", NOT("in the post"))' if target == "javascript" else 'card* AND NOT "in the post"'
    assert written.isascii() and rule in written[:1500] and "Agreed" in written[:1500]


@pytest.mark.parametrize("target", TARGETS)
def test_the_header_says_whether_the_approval_still_matches(target):
    signed = replace(BOOK, approved=Approval("Support lead", "2027-01-15", BOOK.fingerprint))
    changed = replace(signed, start={"no": 1})
    for book, verdict in [
        (BOOK, "Not approved."),
        (signed, "Approved by Support lead on 2027-01-15."),
        (changed, "Not approved: the book has changed since Support lead approved it on 2027-01-15."),
    ]:
        header = [line[3:] for line in export(book, target).splitlines()[1:3]]
        assert header == [f"Fingerprint: {book.fingerprint}", verdict]


def test_the_targets_are_listed_without_slow_imports():
    script = (
        "import sys, clausewise.rulebook.export as e; print(*e.TARGETS, {'numpy', 'lark'} & set(sys.modules))"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert printed == "duckdb javascript postgresql spark set()\n"


@pytest.mark.parametrize(
    ("book", "target", "names", "cause"),
    [
        (BOOK, "mysql", {}, "Choose one of duckdb, javascript, postgresql"),
        (BOOK, "duckdb", {"table": ""}, r"table \(--table\) must be a name"),
        (BOOK, "duckdb", {"table": "a..b"}, "name or schema.name"),
        (BOOK, "postgresql", {"table": "clausewise_labels"}, "Write the table as schema.name"),
        (BOOK, "duckdb", {"column": 2}, "must be a name, not 2"),
        (BOOK, "duckdb", {"output_column": "text"}, "Choose another output_column"),
        (Book((), ("a\0",)), "postgresql", {}, "NUL"),
        (BOOK, "duckdb", {"output_column": "Text"}, "'Text' is the column 'text'"),
        (BOOK, "spark", {"output_column": "Text"}, "'Text' is the column 'text'"),
        (BOOK, "duckdb", {"column": "prediction_lead", "reasons": True}, "Choose another output_column"),
        (BOOK, "postgresql", {"column": "я" * 34, "output_column": "я" * 34 + "_x"}, "Choose another"),
        (BOOK, "postgresql", {"output_column": "x" * 62, "reasons": True}, "Choose another"),
        (BOOK, "spark", {"column": "${env:HOME}"}, "as a variable"),
    ],
)
def test_what_cannot_be_exported_is_named(book, target, names, cause):
    with pytest.raises(ValueError, match=cause):
        export(book, target, **names)
