"""The real engines, each able to label a list of texts with an exported book."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from clausewise.rulebook.export import export


class Database:
    setting = "SET {} = '{}'"

    def label(self, book, texts, **options):
        """Return the rows of the query, in the order of the texts."""
        self.load(texts)
        return sorted(self.rows(export(book, self.target, **options)), key=lambda row: row["id"])

    @contextmanager
    def set_to(self, settings):
        """Change some settings of the session for a while."""
        try:
            self.execute("; ".join(self.setting.format(*item) for item in settings.items()))
            yield
        finally:
            self.execute("; ".join(f"RESET {name}" for name in settings))

    def predict(self, book, texts):
        return [row["prediction"] for row in self.label(book, texts)]


class DuckDB(Database):
    target = "duckdb"

    def __init__(self):
        import duckdb

        self.connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})

    def execute(self, sql):
        self.connection.execute(sql)

    def rows(self, query):
        return self.connection.sql(query).to_arrow_table().to_pylist()

    def load(self, texts):
        self.connection.register("given", _table(texts))
        self.execute("CREATE OR REPLACE TABLE texts AS FROM given")


class PostgreSQL(Database):
    """A server of our own, which listens only on a Unix socket in its temporary folder."""

    target = "postgresql"

    def __init__(self, programs, folder):
        self.folder, self.preamble = folder, ""
        self.psql = [programs / "psql", "-h", folder, "-p", "5432", "-U", "tester", "-d", "postgres"]

    @staticmethod
    def programs():
        """Return the folder of the server's programs, or None. Debian keeps them off the PATH."""
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        return found and Path(found).resolve().parent

    @classmethod
    @contextmanager
    def started(cls):
        programs = cls.programs()
        # A socket's path has at most 107 bytes, which TMPDIR may not leave room for.
        with tempfile.TemporaryDirectory(dir="/tmp") as folder:
            user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
            if user:
                shutil.chown(folder, user)

            def control(program, *arguments):
                _run([programs / program, "-D", f"{folder}/data", *arguments], user=user, cwd=folder)

            control("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
            options = (
                f"-k {folder} -c listen_addresses='' -c fsync=off -c jit=off"  # JIT adds seconds a query
            )
            control("pg_ctl", "start", "-o", options, "-l", f"{folder}/log")
            try:
                yield cls(programs, folder)
            finally:
                control("pg_ctl", "stop", "-m", "immediate")

    @contextmanager
    def set_to(self, settings):
        """Each call is a session of its own, so each starts with the settings."""
        self.preamble = "".join(f"SET {name} = '{value}';\n" for name, value in settings.items())
        try:
            yield
        finally:
            self.preamble = ""

    def execute(self, sql):
        return _run([*self.psql, "-XqAt", "-v", "ON_ERROR_STOP=1"], input=self.preamble + sql)

    def rows(self, query):
        return json.loads(self.execute(f"SELECT coalesce(json_agg(result), '[]') FROM ({query}) AS result"))

    def load(self, texts):
        lines = "".join(("\\N" if text is None else text.translate(_COPY_ESCAPES)) + "\n" for text in texts)
        self.execute(
            "DROP TABLE IF EXISTS texts; CREATE TABLE texts (id SERIAL, text TEXT);\n"
            f"COPY texts (text) FROM STDIN;\n{lines}\\.\nANALYZE texts"
        )


class Spark(Database):
    """A local Spark that listens only on loopback, and keeps its files in a temporary folder."""

    target, setting = "spark", "SET {}={}"

    def __init__(self, session, folder):
        self.session, self.folder = session, folder

    @classmethod
    @contextmanager
    def started(cls, n_workers, java_options=""):
        from pyspark.sql import SparkSession

        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        with tempfile.TemporaryDirectory() as folder:
            settings = {
                "spark.driver.host": "127.0.0.1",
                "spark.driver.memory": "3g",
                "spark.driver.extraJavaOptions": java_options,
                "spark.ui.enabled": "false",
                "spark.ui.showConsoleProgress": "false",
                "spark.log.level": "ERROR",
                "spark.sql.legacy.createHiveTableByDefault": "false",
                "spark.local.dir": folder,
                "spark.sql.warehouse.dir": f"{folder}/tables",
            }
            session = SparkSession.builder.master(f"local[{n_workers}]").config(map=settings).getOrCreate()
            try:
                yield cls(session, folder)
            finally:
                session.stop()

    def execute(self, sql):
        for statement in sql.split(";"):
            self.session.sql(statement)

    def rows(self, query):
        return [row.asDict() for row in self.session.sql(query).collect()]

    def load(self, texts):
        """Write two files, so that each worker has one."""
        folder, table, half = tempfile.mkdtemp(dir=self.folder), _table(texts), len(texts) // 2
        pq.write_table(table[:half], f"{folder}/0.parquet")
        pq.write_table(table[half:], f"{folder}/1.parquet")
        self.session.read.parquet(folder).createOrReplaceTempView("texts")


class Node:
    target = "javascript"

    def run(self, book, script, texts):
        """Run a script that sees the export as `book`, and `texts`. Return what it prints, as JSON."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "book.mjs").write_text(export(book, self.target), encoding="utf-8")
            start = (
                "import * as book from './book.mjs'; import { readFileSync } from 'node:fs';"
                "const texts = JSON.parse(readFileSync(0, 'utf8'));"
            )
            command = ["node", "--input-type=module", "-e", start + script]
            return json.loads(_run(command, input=json.dumps(texts), cwd=folder))

    def call(self, function, book, texts):
        return self.run(book, f"console.log(JSON.stringify(texts.map(book.{function})))", texts)

    def predict(self, book, texts):
        return self.call("predict", book, texts)


_COPY_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def _table(texts):
    return pa.table(
        {"id": pa.array(range(len(texts)), pa.int64()), "text": pa.array(texts, pa.large_string())}
    )


def _run(command, **options):
    # Without the PG variables, nothing can point psql at another server.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    environment["PGCLIENTENCODING"] = "UTF8"
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, **options)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout
