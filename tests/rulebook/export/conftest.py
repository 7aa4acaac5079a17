import os
import shutil

import pytest

from .engines import DuckDB, Node, PostgreSQL, Spark

# Spark is large and slow to start, so only .ci/check-spark asks for it.
SPARK = ["spark"] if os.environ.get("CLAUSEWISE_SPARK") else []
collect_ignore = [] if SPARK else ["test_spark.py"]


@pytest.fixture(scope="session")
def duckdb():
    pytest.importorskip("duckdb")
    return DuckDB()


@pytest.fixture(scope="session")
def postgresql():
    if not PostgreSQL.programs():
        pytest.skip("PostgreSQL's server is not installed")
    with PostgreSQL.started() as server:
        yield server


@pytest.fixture(scope="session")
def node():
    if not shutil.which("node"):
        pytest.skip("node is not installed")
    return Node()


@pytest.fixture(scope="session")
def spark():
    # The queries are many and short, so Java's slower compiler would never pay off.
    with Spark.started(n_workers=2, java_options="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC") as session:
        yield session


@pytest.fixture(params=["duckdb", "postgresql", "node", *SPARK])
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["duckdb", "postgresql", *SPARK])
def database(request):
    return request.getfixturevalue(request.param)
