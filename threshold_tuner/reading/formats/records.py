"""JSON, JSON Lines, NumPy arrays and data frames."""

import io
import json
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from threshold_tuner.metrics import InputError
from threshold_tuner.reading.problems import check_width, quoted
from threshold_tuner.reading.tables.arrow import Cells, from_numpy, from_strings
from threshold_tuner.reading.tables.table import MemoryTable, Table


def _column(values: Any) -> Cells:
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # mixed types
        return from_strings(["" if value is None else str(value) for value in values])


def _from_columns(name: str, columns: Iterable[tuple[Any, Any]]) -> Table:
    pairs = [(str(title), _column(values)) for title, values in columns]
    if len({len(cells) for _, cells in pairs}) > 1:
        raise InputError(f"The columns of {quoted(name)} have different lengths.")
    table = pa.Table.from_arrays([cells for _, cells in pairs], [title for title, _ in pairs])
    return MemoryTable.from_arrow(name, table)


def _from_json(name: str, document: Any) -> Table:
    """Records, columns, rows, any of pandas' layouts, or one of those wrapped in an object."""
    if isinstance(document, dict):
        lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
        records = [value for value in lists.values() if isinstance(value[0], dict)]
        if {"columns", "data"} <= set(lists) and not records:
            return _from_columns(
                name, zip(lists["columns"], zip(*lists["data"], strict=True), strict=True)
            )
        if len(records) == 1:
            return _from_json(name, records[0])
        if lists and not records:
            longest = max(map(len, lists.values()))
            # A short list beside the columns is metadata, such as the class names.
            return _from_columns(name, [(k, v) for k, v in lists.items() if 2 * len(v) > longest])
        if document and all(isinstance(value, dict) for value in document.values()):
            inner = list(dict.fromkeys(key for value in document.values() for key in value))
            if len(inner) < len(document) and not all(key.isdecimal() for key in inner):
                return _from_json(name, [{"id": key, **value} for key, value in document.items()])
            return _from_columns(
                name, [(k, [v.get(row) for row in inner]) for k, v in document.items()]
            )
    elif isinstance(document, list):
        if all(isinstance(row, dict) for row in document):
            titles = dict.fromkeys(key for row in document for key in row)
            check_width(len(titles))
            return _from_columns(name, [(t, [row.get(t) for row in document]) for t in titles])
        return _from_columns(name, [("values", document)])
    raise InputError(f"{quoted(name)} is JSON, but holds no single table of rows or columns.")


def read_json(name: str, content: bytes) -> Table:
    import pyarrow.json as arrow_json

    content = content.removeprefix(b"\xef\xbb\xbf").strip()
    is_lines = re.match(rb"\{[^\r\n]*\}[ \t]*[\r\n]", content)
    try:
        if not is_lines:
            return _from_json(name, json.loads(content))
        try:
            return MemoryTable.from_arrow(name, arrow_json.read_json(io.BytesIO(content)))
        except pa.ArrowInvalid:  # a value changes type further down
            return _from_json(
                name, [json.loads(line) for line in content.splitlines() if line.strip()]
            )
    except InputError:
        raise
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{quoted(name)} is not valid JSON, or is cut off: {error}.") from error


def from_array(name: str, array: Any) -> Table:
    if array.dtype.names:
        return _from_columns(name, [(title, array[title]) for title in array.dtype.names])
    if array.ndim not in (1, 2):
        raise InputError(f"{quoted(name)} has the shape {array.shape}, which is not a table.")
    convert = from_numpy if array.dtype.kind in "biuf" else _column
    if array.ndim == 1 or array.shape[1] == 1:
        return MemoryTable(name, ["values"], [convert(array.ravel())])
    check_width(array.shape[1])
    titles = [f"values[{index}]" for index in range(array.shape[1])]
    table = MemoryTable(name, titles, [convert(column) for column in array.T])
    table.vectors["values"] = titles
    return table


def read_npy(name: str, content: bytes) -> Table:
    try:
        array = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, EOFError, MemoryError) as error:
        cause = (
            "holds pickled objects, which are never loaded"
            if "pickle" in str(error)
            else "is damaged or cut off"
        )
        raise InputError(f"{quoted(name)} {cause}.") from error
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
        return MemoryTable.from_arrow(name, pa.table(frame))
    raise InputError(f"Cannot read a {type(frame).__name__}. Pass a path or a data frame.")
