import os
from functools import partial

import databases
import pytest


@pytest.fixture(scope="session")
def postgres():
    programs = databases.find_postgres()
    if not programs:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No PostgreSQL server was found.")
    with databases.postgres_server(programs) as connection:
        yield partial(databases.on_postgres, connection)


@pytest.fixture
def engine(request):
    """Runs a query on the engine that the test is parametrised with."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    return {"duckdb": databases.on_duckdb, "sqlite": databases.on_sqlite}[request.param]
