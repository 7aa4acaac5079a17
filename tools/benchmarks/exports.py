"""The tables of docs/export.md, from DuckDB, PostgreSQL and node.

    python tools/benchmarks/exports.py [agreement] [speed]

`agreement` learns a book on each corpus and counts the texts on which an export and Python differ.
`speed` labels a million rows on one core. Both need the corpora in CLAUSEWISE_DATA.
"""

import os
import sys
import time
from pathlib import Path

import pandas as pd
import psutil

from clausewise import RuleBook, load_corpus

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "tests/rulebook/export"))

from corpora import NAMES, expected, training_rows_and_texts  # noqa: E402
from engines import DuckDB, Node, PostgreSQL  # noqa: E402

N_TERMS = 500
N_ROWS = 1_000_000


def agreement(duckdb, postgresql, node):
    engines = {"DuckDB": duckdb, "PostgreSQL": postgresql, "JavaScript": node}
    for name, title in NAMES.items():
        rows, texts = training_rows_and_texts(name, Path(os.environ["CLAUSEWISE_DATA"]))
        held_out = rows.sample(frac=0.2, random_state=0)
        train = rows.drop(held_out.index)
        model = RuleBook(N_TERMS).fit(train.text, train.label)
        books = [model.book_]
        # A book can reach its own accuracy as a precision, and must abstain on some texts to show it.
        precision = model.score(held_out.text, held_out.label)
        books.append(model.set_precision(held_out.text, held_out.label, precision).book_)
        answers = [answer for book in books for answer in expected(book, texts)]
        row = {"Corpus": title, "Texts": f"{len(texts):,}", "Unsure": f"{answers.count(None):,}"}
        for engine_name, engine in engines.items():
            given = [answer for book in books for answer in engine.predict(book, texts)]
            row[f"Differences, {engine_name}"] = sum(a != b for a, b in zip(given, answers, strict=True))
        yield row


def speed(duckdb, postgresql, node):
    corpus = load_corpus("banking77")
    model = RuleBook(N_TERMS).fit(corpus.train.text, corpus.train.label)
    # The number makes every row distinct, so that no engine can reuse an answer.
    texts = [
        f"{text} {n}"
        for n, text in enumerate(corpus.pooled.text.sample(N_ROWS, replace=True, random_state=0))
    ]

    def python():
        began = time.process_time()
        for start in range(0, N_ROWS, 100_000):
            model.predict(texts[start : start + 100_000])
        return "Python, `predict`", time.process_time() - began

    def in_duckdb():
        duckdb.load(texts)
        began = time.process_time()
        duckdb.execute(f"CREATE TABLE labelled AS {model.export('duckdb')}")
        taken = time.process_time() - began
        duckdb.execute("DROP TABLE labelled; DROP TABLE texts")
        return f"DuckDB {duckdb.rows('SELECT version() AS v')[0]['v'].lstrip('v')}", taken

    def in_postgresql():
        postgresql.load(texts)
        server = psutil.Process(
            int(postgresql.execute("SELECT split_part(pg_read_file('postmaster.pid'), chr(10), 1)"))
        )

        def seconds_of_closed_sessions():
            time.sleep(1)
            return server.cpu_times().children_user + server.cpu_times().children_system

        began = seconds_of_closed_sessions()
        postgresql.execute(f"SET jit = on; CREATE TABLE labelled AS {model.export('postgresql')}")
        taken = seconds_of_closed_sessions() - began
        return f"PostgreSQL {postgresql.execute('SHOW server_version').split()[0]}", taken

    def in_node():
        script = (
            "const began = process.cpuUsage(); texts.map(book.predict);"
            "const { user, system } = process.cpuUsage(began), seconds = (user + system) / 1e6;"
            "console.log(JSON.stringify([`JavaScript, node ${process.versions.node}`, seconds]))"
        )
        return node.run(model.book_, script, texts)

    for measure in (python, in_node, in_duckdb, in_postgresql):
        name, seconds = measure()
        yield {
            "Engine": name,
            "CPU seconds": f"{seconds:.0f}",
            "Rows per second": f"{round(N_ROWS / seconds, -3):,.0f}",
        }


def main(*names):
    with PostgreSQL.started() as postgresql:
        for measure in (agreement, speed):
            if measure.__name__ in names or not names:
                table = pd.DataFrame(measure(DuckDB(), postgresql, Node()))
                table.to_csv(ROOT / f"outputs/report/benchmarks/export_{measure.__name__}.csv", index=False)
                print(table.to_string(index=False), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
