"""The exports, on DuckDB, PostgreSQL, node and a local Spark.

    python tools/benchmarks/exports.py [agreement] [speed] [spark]

`agreement` counts the answers on which an export and Python differ, for the rule sets in sdg/.
`speed` times all but Spark on one core: with three books for Banking77, and on one word repeated.
`spark` labels a million rows with the plain book, on one core and on two.
All need pyspark, and the corpora in CLAUSEWISE_DATA.
"""

import os
import sys
import time
import warnings
from contextlib import ExitStack, suppress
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

from corpora import SDG_SETS, expected, sdg_case  # noqa: E402
from engines import DuckDB, Node, PostgreSQL, Spark  # noqa: E402

N_ROWS = {"Python": 100_000, "JavaScript": 50_000, "DuckDB": 100_000, "PostgreSQL": 15_000}
N_ROUNDS = 2
NESTED = "((a NEAR/5 a) NEAR/5 a) NEAR/5 (b EXCEPT (a BEFORE/5 c))"


def started(stack):
    return {"JavaScript": Node(), "DuckDB": DuckDB(), "PostgreSQL": stack.enter_context(PostgreSQL.started())}


def agreement(stack):
    engines = started(stack) | {"Spark": stack.enter_context(Spark.started(2))}
    cases = [sdg_case(name, Path(os.environ["CLAUSEWISE_DATA"])) for name in SDG_SETS]
    answers = [answer for case in cases for answer in expected(*case)]
    for name, engine in engines.items():
        given = [answer for case in cases for answer in engine.predict(*case)]
        differences = sum(a != b for a, b in zip(given, answers, strict=True))
        yield {"Engine": name, "Answers": f"{len(answers):,}", "Differences": differences}


@cache
def banking_books():
    """Return a plain book of 500 terms, and precise ones of 500 and 1,500 in which AND has become NEAR/5."""

    def closer(when):
        if not isinstance(when, And):
            return when
        vetoes = [part for part in when.operands if isinstance(part, Not)]
        near = reduce(lambda a, b: Near(a, b, 5), [part for part in when.operands if part not in vetoes])
        return And((near, *vetoes)) if vetoes else near

    train = load_corpus("banking77").train
    books = (RuleBook(size, min_precision=0.5).fit(train.text, train.label).book_ for size in (500, 1500))
    near = [replace(x, rules=tuple(replace(rule, when=closer(rule.when)) for rule in x.rules)) for x in books]
    return RuleBook(500).fit(train.text, train.label).book_, *near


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
    began = time.process_time()
    engine.rows(query)
    return time.process_time() - began


def speed(stack):
    rows, nested = banking_rows(max(N_ROWS.values())), Book((Rule("b", 1, parse(NESTED)),), ("a", "b"))
    for name, engine in {"Python": None, **started(stack)}.items():
        texts = rows[: N_ROWS[name]]
        rounds = [[cpu_seconds(engine, book, texts) for book in banking_books()] for _ in range(N_ROUNDS)]
        plain, near, large = map(min, zip(*rounds, strict=True))
        _, short, long = (cpu_seconds(engine, nested, ["a " * n + "b"]) for n in (1000, 10_000, 100_000))
        yield {
            "Engine": name,
            "Plain, rows/s": f"{float(f'{len(texts) / plain:.2g}'):,.0f}",
            "Proximity, ratio": f"{plain / near:.2f}",
            "The larger book": f"{plain / large:.2f}",
            "10,000 words, s": f"{short:.2f}",
            "100,000, s": f"{long:.2f}",
        }


def spark(stack, core_counts=(1, 2)):
    engine, rows = stack.enter_context(Spark.started(2)), banking_rows(1_000_000)
    query = export(banking_books()[0], "spark")
    engine.load(rows[:20_000])
    engine.rows(f"SELECT count(prediction) FROM ({query})")  # Java compiles as it runs
    engine.load(rows)
    cores, (java,) = psutil.Process().cpu_affinity(), psutil.Process().children()
    for n_cores in core_counts:
        for thread in java.threads():
            with suppress(ProcessLookupError):  # it has just ended
                os.sched_setaffinity(thread.id, cores[:n_cores])
        began, used = time.perf_counter(), sum(java.cpu_times()[:2])
        engine.session.sql(query).write.format("noop").mode("overwrite").save()
        seconds, used = time.perf_counter() - began, sum(java.cpu_times()[:2]) - used
        yield {"Cores": n_cores, "Seconds": f"{seconds:.0f}", "CPU seconds": f"{used:.0f}"}


def main(*names):
    warnings.simplefilter("ignore")
    for measure in (agreement, speed, spark):
        if measure.__name__ in names or not names:
            rows = []
            with ExitStack() as stack:
                for row in measure(stack):
                    print(row, flush=True)
                    rows.append(row)
            pd.DataFrame(rows).to_csv(
                ROOT / f"outputs/report/benchmarks/export_{measure.__name__}.csv", index=False
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
