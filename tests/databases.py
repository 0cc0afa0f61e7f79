"""Running a query over an Arrow table on real engines."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa


def _quoted(name):
    return '"' + name.replace('"', '""') + '"'


def _columns(cursor):
    names, rows = [column[0] for column in cursor.description], cursor.fetchall()
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}


def _plain(table):
    """The rows as Python values, with each record as JSON."""
    return [
        [json.dumps(cell) if isinstance(cell, dict) else cell for cell in row.values()]
        for row in table.to_pylist()
    ]


def on_duckdb(query, table):
    with duckdb.connect() as database:
        database.register("predictions", table)
        return _columns(database.execute(query))


def on_sqlite(query, table):
    def stored(cell):
        if isinstance(cell, list):
            return json.dumps(cell).replace("Infinity", "9e999")
        return str(cell) if hasattr(cell, "isoformat") else cell

    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(
            f"CREATE TABLE predictions ({', '.join(map(_quoted, table.column_names))})"
        )
        database.executemany(
            f"INSERT INTO predictions VALUES ({', '.join('?' * table.num_columns)})",
            [list(map(stored, row)) for row in _plain(table)],
        )
        return _columns(database.execute(query))


def _postgres_type(kind):
    if pa.types.is_list(kind):
        return f"{_postgres_type(kind.value_type)}[]"
    names = {"double": "float8", "float": "real", "int": "bigint", "bool": "boolean"}
    names |= {"timestamp": "timestamp", "date": "date", "struct": "jsonb"}
    return next((name for start, name in names.items() if str(kind).startswith(start)), "text")


def on_postgres(connection, query, table):
    columns = ", ".join(f"{_quoted(f.name)} {_postgres_type(f.type)}" for f in table.schema)
    with connection.transaction(force_rollback=True), connection.cursor() as cursor:
        cursor.execute(f"CREATE TABLE predictions ({columns})")
        with cursor.copy("COPY predictions FROM STDIN") as copy:
            for row in _plain(table):
                copy.write_row(row)
        return _columns(cursor.execute(query))


def find_postgres():
    """The folder with the server's programs, which Debian keeps off the path."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    return Path(found).parent if found and os.name == "posix" else None


@contextmanager
def postgres_server(programs):
    """A connection to a new cluster, which listens only on a socket in its own folder."""
    import psycopg

    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *words):
            command = [programs / program, "--pgdata", "data", *words]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--username=tests", "--auth=trust", "--encoding=UTF8", "--locale=C", "-N")
        run("pg_ctl", "start", "--log=log", "-o", f"-F -h '' -k {folder} -c jit=off")
        try:
            with psycopg.connect(host=folder, user="tests", dbname="postgres") as connection:
                yield connection
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
