"""The exports, on DuckDB, PostgreSQL, node and a local Spark.

    python tools/benchmarks/exports.py [agreement] [speed] [spark]

`agreement` counts the answers on which an export and Python differ.
`speed` times each engine on one core: with two books for Banking77, and on one word repeated.
`spark` labels a million rows on one core and on two.
All need pyspark, and the corpora in CLAUSEWISE_DATA.
"""

import os
import sys
import time
import warnings
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, reduce
from pathlib import Path

import pandas as pd
import psutil

from clausewise import RuleBook, load_corpus
from clausewise.rulebook.book import Book, Rule
from clausewise.rulebook.export import export
from clausewise.rulebook.language import And, Near, Not, parse

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "tests/rulebook/export"))

from corpora import NAMES, SDG_SETS, expected, sdg_case, training_rows_and_texts  # noqa: E402
from engines import DuckDB, Node, PostgreSQL, Spark  # noqa: E402

N_ROWS = 100_000
N_ROUNDS = 2
NESTED = "((a NEAR/10 a) NEAR/10 a) NEAR/10 (b EXCEPT (a BEFORE/10 c))"


def started(stack):
    postgresql, spark = stack.enter_context(PostgreSQL.started()), stack.enter_context(Spark.started(1))
    return {"JavaScript": Node(), "DuckDB": DuckDB(), "PostgreSQL": postgresql, "Spark": spark}


def learned_case(name, folder):
    """Return a book that abstains on some texts, and the texts."""
    rows, texts = training_rows_and_texts(name, folder)
    rows = rows.sample(min(len(rows), 3000), random_state=0)
    train, held_out = rows[600:], rows[:600]
    model = RuleBook(300).fit(train.text, train.label)
    # A book can reach its own accuracy as a precision, and must abstain on some texts to show it.
    precision = model.score(held_out.text, held_out.label)
    return model.set_precision(held_out.text, held_out.label, precision).book_, texts


def agreement(stack):
    engines, folder = started(stack), Path(os.environ["CLAUSEWISE_DATA"])
    groups = {"Learned, nine corpora": [learned_case(name, folder) for name in NAMES]}
    groups["SDG, three sets"] = [sdg_case(name, folder) for name in SDG_SETS]
    for title, cases in groups.items():
        answers = [answer for case in cases for answer in expected(*case)]
        row = {"Books": title, "Answers": f"{len(answers):,}"}
        for name, engine in engines.items():
            given = [answer for case in cases for answer in engine.predict(*case)]
            row[name] = sum(a != b for a, b in zip(given, answers, strict=True))
        yield row


@cache
def banking_books():
    """Return a plain book of 500 terms, and one of up to 1,500 in which every AND has become NEAR/5."""

    def closer(when):
        if not isinstance(when, And):
            return when
        vetoes = [part for part in when.operands if isinstance(part, Not)]
        near = reduce(lambda a, b: Near(a, b, 5), [part for part in when.operands if part not in vetoes])
        return And((near, *vetoes)) if vetoes else near

    train = load_corpus("banking77").train
    plain = RuleBook(500).fit(train.text, train.label).book_
    book = RuleBook(1500, min_precision=0.5).fit(train.text, train.label).book_
    return plain, replace(book, rules=tuple(replace(rule, when=closer(rule.when)) for rule in book.rules))


def banking_rows(n_rows):
    # The number makes every row distinct, so that no engine can reuse an answer.
    texts = load_corpus("banking77").pooled.text.sample(n_rows, replace=True, random_state=0)
    return [f"{text} {n}" for n, text in enumerate(texts)]


def cpu_seconds(engine, book, texts):
    """Time the labelling alone, from the raw texts. No engine means `predict`."""
    if isinstance(engine, Node):
        script = "const began = process.cpuUsage(); texts.map(book.predict);"
        return (
            sum(
                engine.run(
                    book, f"{script} console.log(JSON.stringify(process.cpuUsage(began)))", texts
                ).values()
            )
            / 1e6
        )
    if engine is None:
        began = time.process_time()
        RuleBook.of(book).predict(texts)
        return time.process_time() - began
    engine.load(texts)
    query = f"SELECT count(DISTINCT prediction) AS n FROM ({export(book, engine.target)}) AS labelled"
    if isinstance(engine, PostgreSQL):
        clock = "SELECT split_part(pg_read_file('/proc/self/schedstat', 0, 99), ' ', 1);"
        began, _, ended = engine.execute(f"{clock} {query}; {clock}").split()
        return (int(ended) - int(began)) / 1e9
    workers = psutil.Process().children() if isinstance(engine, Spark) else [psutil.Process()]
    began = sum(sum(worker.cpu_times()[:2]) for worker in workers)
    engine.rows(query)
    return sum(sum(worker.cpu_times()[:2]) for worker in workers) - began


def speed(stack):
    rows, nested = banking_rows(N_ROWS), Book((Rule("b", 1, parse(NESTED)),), ("a", "b"))
    cases = [(book, rows) for book in banking_books()]
    cases += [(nested, ["a " * n_words + "b"]) for n_words in (10_000, 100_000)]
    for name, engine in {"Python": None, **started(stack)}.items():
        rounds = [[cpu_seconds(engine, *case) for case in cases] for _ in range(N_ROUNDS)]
        plain, near, short, long = map(min, zip(*rounds, strict=True))
        yield {
            "Engine": name,
            "Plain, rows/s": f"{float(f'{N_ROWS / plain:.2g}'):,.0f}",
            "Proximity, ratio": f"{plain / near:.2f}",
            "10,000 words, s": f"{short:.2f}",
            "100,000, s": f"{long:.2f}",
        }


def spark(stack):
    engine, rows = stack.enter_context(Spark.started(2)), banking_rows(1_000_000)
    query = export(banking_books()[1], "spark")
    engine.load(rows[:20_000])
    engine.rows(f"SELECT count(prediction) FROM ({query})")  # Java compiles as it runs
    engine.load(rows)
    cores = psutil.Process().cpu_affinity()
    for n_cores in (1, 2):
        for thread in (thread for java in psutil.Process().children() for thread in java.threads()):
            os.sched_setaffinity(thread.id, cores[:n_cores])
        began = time.perf_counter()
        engine.session.sql(query).write.format("noop").mode("overwrite").save()
        yield {"Cores": n_cores, "Seconds": f"{time.perf_counter() - began:.0f}"}


def main(*names):
    warnings.simplefilter("ignore")
    for measure in (agreement, speed, spark):
        if measure.__name__ in names or not names:
            with ExitStack() as stack:
                table = pd.DataFrame(measure(stack))
            table.to_csv(ROOT / f"outputs/report/benchmarks/export_{measure.__name__}.csv", index=False)
            print(table.to_string(index=False), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
