"""The columns that a decision adds, by each route, as lists that can be compared."""

import pandas as pd
import pyarrow as pa

from threshold_tuner.jobs import applying
from threshold_tuner.reading import open_source


def as_arrow(frame):
    """With NaN kept as NaN, which engines treat otherwise than NULL."""
    columns = [pa.array(cells, from_pandas=cells.dtype.kind != "f") for _, cells in frame.items()]
    return pa.table(columns, list(frame.columns))


def added(columns, width):
    """The columns after the first `width`, with 1 for true and None for no decision."""
    return {
        name: [None if pd.isna(c) else c if isinstance(c, str) else int(c) for c in cells]
        for name, cells in list(columns.items())[width:]
    }


def by_apply(decision, source):
    table = open_source(source)
    contents, width = applying.apply(decision, table)[0], len(table.contents.header)
    pairs = list(zip(contents.header, contents.columns, strict=True))[width:]
    return added({name: cells.to_pylist() for name, cells in pairs}, 0)


def by_pandas(decision, frame):
    code, scope = decision.snippet("pandas"), {"df": frame.copy()}
    assert code.isascii() and "threshold_tuner" not in code
    exec(code, scope)
    return added(scope["df"], frame.shape[1])


def by_sql(decision, frame, run, dialect):
    return added(run(decision.snippet(dialect=dialect), as_arrow(frame)), frame.shape[1])
