"""NumPy arrays and data frames."""

import io
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from threshold_tuner.metrics import InputError
from threshold_tuner.reading.problems import check_width
from threshold_tuner.reading.tables.arrow import from_numpy
from threshold_tuner.reading.tables.contents import Contents
from threshold_tuner.reading.tables.table import MemoryTable, Table
from threshold_tuner.reading.tables.values import column_of


def _from_columns(name: str, columns: Iterable[tuple[Any, Any]]) -> Table:
    return MemoryTable(name, Contents.named(name, ((t, column_of(v)) for t, v in columns)))


def from_array(name: str, array: Any) -> Table:
    if array.dtype.names:
        return _from_columns(name, [(title, array[title]) for title in array.dtype.names])
    if array.ndim not in (1, 2):
        raise InputError("array not a table", file=name, shape=array.shape)
    convert = from_numpy if array.dtype.kind in "biuf" else column_of
    if array.ndim == 1 or array.shape[1] == 1:
        return MemoryTable(name, Contents(["values"], [convert(array.ravel())]))
    check_width(array.shape[1])
    titles = [f"values[{index}]" for index in range(array.shape[1])]
    table = MemoryTable(name, Contents(titles, [convert(column) for column in array.T]))
    table.vectors["values"] = titles
    return table


def read_npy(name: str, content: bytes) -> Table:
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        if "pickle" in str(error):  # NumPy has no error of its own for this
            raise InputError("pickled objects", file=name) from error
        raise InputError("damaged array", file=name) from error
    return from_array(name, array)


def from_frame(frame: Any) -> Table:
    """A pandas, polars or Arrow table, a dict of columns, or an array."""
    name = "the data frame"
    if isinstance(frame, np.ndarray):
        return from_array("the array", frame)
    if hasattr(frame, "iloc") and frame.ndim == 2:
        frame = (
            frame.reset_index()
            if any(frame.index.names) and not set(frame.index.names) & set(frame.columns)
            else frame
        )
        return _from_columns(name, frame.items())
    if isinstance(frame, dict):
        return _from_columns(name, frame.items())
    if hasattr(frame, "__arrow_c_stream__") and hasattr(frame, "schema"):
        return MemoryTable(name, Contents.of(pa.table(frame)))
    raise InputError("not a frame", type=type(frame).__name__)
