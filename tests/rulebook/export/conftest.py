import shutil

import pytest

from .engines import DuckDB, Node, PostgreSQL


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


@pytest.fixture(params=["duckdb", "postgresql", "node"])
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["duckdb", "postgresql"])
def database(request):
    return request.getfixturevalue(request.param)
