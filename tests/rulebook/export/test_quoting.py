"""Users' labels, notes and names stay text in every export."""

import pytest

from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.export import TARGETS, export
from clausewise.rulebook.language import Term, Word, parse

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
BOOK = Book((Rule("yes", 1, parse("good")),), ("no", "yes"))


def test_labels_and_notes_stay_text(engine):
    rules = [Rule(label, 1, parse(f"w{n}"), note=f"{label}\n)") for n, label in enumerate(AWKWARD)]
    book = Book(tuple(rules), tuple(sorted(AWKWARD)))
    assert engine.predict(book, [f"w{n}" for n in range(len(AWKWARD))]) == AWKWARD
    assert "<!--" not in export(book, "javascript") and "</" not in export(book, "javascript")


def test_the_signs_of_a_term_are_literal(engine):
    terms = ["a_b", '":("', '"^.^"', '"\'s"', '"and"', '"1 or 0"', '":|"', '":$"']
    rules = [Rule(n, 1, parse(f"{term} AND NOT x")) for n, term in enumerate(terms, 1)]
    texts = ["acb :) ^_^ s 1 0", "a_b", ":(", "^.^", "it's", "AND", "1 OR 0", ":|", ":$"]
    assert engine.predict(Book(tuple(rules), tuple(range(9))), texts) == list(range(9))


def test_names_stay_names(database):
    database.execute(
        'CREATE SCHEMA "My Schema"; CREATE TABLE "My Schema"."a.b" '
        '("it""s\n--" TEXT, r INT, label INT, text INT);'
        """INSERT INTO "My Schema"."a.b" VALUES ('good', 1, 2, 3)"""
    )
    names = {"table": 'My Schema."a.b"', "column": 'it"s\n--', "output_column": 'x"; SELECT'}
    assert database.rows(export(BOOK, database.target, **names)) == [
        {'it"s\n--': "good", "r": 1, "label": 2, "text": 3, 'x"; SELECT': "yes"}
    ]


def test_a_query_can_be_a_view_of_a_table_named_like_one_of_its_steps(database):
    database.execute("CREATE TABLE found (tokens VARCHAR(9)); INSERT INTO found VALUES ('good'), ('good')")
    database.execute(
        f"CREATE VIEW labelled AS {export(BOOK, database.target, table='found', column='tokens')}"
    )
    assert database.rows("SELECT * FROM labelled") == [{"tokens": "good", "prediction": "yes"}] * 2


def test_a_columns_collation_changes_nothing(database):
    if database.target == "postgresql":
        if not database.rows("SELECT 1 FROM pg_collation WHERE collprovider = 'i' LIMIT 1"):
            pytest.skip("this PostgreSQL was built without ICU")
        database.execute(
            "CREATE COLLATION noaccent (provider = icu, locale = 'tr-u-ks-level1', deterministic = false)"
        )
    database.execute(
        "CREATE TABLE collated (text TEXT COLLATE noaccent);"
        "INSERT INTO collated VALUES ('cafe'), ('café'), ('TIP')"
    )
    book = Book((Rule("yes", 1, parse("café OR tip")),), ("no", "yes"))
    rows = database.rows(export(book, database.target, table="collated"))
    assert [row["prediction"] for row in rows] == ["no", "yes", "yes"]


@pytest.mark.parametrize("target", TARGETS)
def test_each_rule_is_near_the_top_and_the_rest_is_ascii(target):
    book = Book(
        (Rule("arrival", 6, parse('card* AND NOT "in the post"'), note="Agreed"),), ("arrival", "lost")
    )
    written = export(book, target)
    rule = 'AND("card*", NOT("in the post"))' if target == "javascript" else '"card*" AND NOT "in the post"'
    assert written.isascii() and rule in written[:1500] and "Agreed" in written[:1500]


@pytest.mark.parametrize(
    ("book", "target", "names", "cause"),
    [
        (BOOK, "mysql", {}, "Choose one of duckdb, javascript, postgresql"),
        (BOOK, "duckdb", {"table": ""}, r"table \(--table\) must be a name"),
        (BOOK, "duckdb", {"table": "a..b"}, "name or schema.name"),
        (BOOK, "duckdb", {"column": 2}, "must be a name, not 2"),
        (BOOK, "duckdb", {"output_column": "text"}, "Choose another output_column"),
        (Book((), ("a\0",)), "postgresql", {}, "NUL"),
        (Book((Rule("a", 1, Term((Word("é" * 1500),))),), ("a",)), "postgresql", {}, "Use a prefix"),
    ],
)
def test_what_cannot_be_exported_is_named(book, target, names, cause):
    with pytest.raises(ValueError, match=cause):
        export(book, target, **names)
