"""Single cells as Python values, for the formats in which each cell has a type of its own."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from json.encoder import encode_basestring
from typing import Any

import pyarrow as pa
lazy import pandas as pd

from .arrow import Cells, as_text, from_strings, is_opaque

Values = list[Any]
ABSENT: Any = type("Absent", (), {})()  # a key that a record lacks, as against one that is null


class Number(str):
    """A JSON number as it was written, which a float may not hold."""

    __slots__ = ()


class ErrorCell(str):
    """A spreadsheet's #N/A or the like."""


def text_of(value: Any) -> str | None:
    """
    >>> text_of(True), text_of(datetime(2026, 5, 1, 9)), text_of({"a": [1, math.inf]})
    ('true', '2026-05-01 09:00:00', '{"a": [1, "Infinity"]}')
    """
    if isinstance(value, str) or type(value) is int:
        return str(value)
    if value is None or value is ABSENT:
        return None
    if isinstance(value, bool | dict | list | tuple):
        return json_of(value)
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, timedelta):
        return str(pd.Timedelta(value))
    with suppress(UnicodeDecodeError):
        if isinstance(value, bytes):
            return value.decode()
    return str(value)


def json_of(value: Any) -> str:
    """Strict JSON. What it has no type for, such as a date or infinity, becomes a string."""
    if isinstance(value, str):
        return value if isinstance(value, Number) else encode_basestring(value)
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return repr(value)
    if value is None or isinstance(value, bool):
        return "null" if value is None else "true" if value else "false"
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, dict):
        pairs = (
            f"{encode_basestring(str(text_of(key)))}: {json_of(item)}"
            for key, item in value.items()
        )
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(json_of, value))}]"
    return encode_basestring(str(text_of(value)))


def values_of(column: Cells | Values) -> Values:
    """A column's cells. Those that Python's own types cannot hold come as text."""
    if isinstance(column, list):
        return column
    kind = column.type
    if pa.types.is_dictionary(kind):
        return values_of(column.cast(kind.value_type))
    if getattr(kind, "extension_name", "").startswith("pandas."):  # periods and intervals
        cells = kind.to_pandas_dtype().__from_arrow__(column)
        return [None if pd.isna(cell) else str(cell) for cell in cells]
    if pa.types.is_float32(kind):  # 0.7, not 0.699999988079071
        return [None if text is None else float(text) for text in as_text(column).to_pylist()]
    if kind != pa.time64("ns"):
        with suppress(OverflowError, ValueError):  # beyond the year 9999, or a map with a key twice
            return list(column.to_pylist(maps_as_pydicts="strict"))
    return list(as_text(column).to_pylist())


def texts_of(column: Cells | Values) -> Cells:
    """A column as strings that read back as the same values."""
    if isinstance(column, list):
        return from_strings([cell if isinstance(cell, str) else text_of(cell) for cell in column])
    kind = getattr(column.type, "value_type", column.type)
    is_misspelled = pa.types.is_duration(kind) or pa.types.is_decimal(kind) or "binary" in str(kind)
    if is_opaque(column.type) or is_misspelled:
        return texts_of(values_of(column))
    return as_text(column)


def column_of(values: Any) -> Cells:
    """Python values or an array as a column: as text, if they are of several types."""
    try:
        return pa.array(values, from_pandas=True)
    except pa.ArrowException, OverflowError, UnicodeError:
        return texts_of(list(values))


def _typed(value: Any) -> Any:
    if isinstance(value, Number):
        if len(value) <= 18 and "e" not in value.lower():
            return float(value)
        digits = Decimal(value).normalize()
        if len(digits.as_tuple().digits) > 17 or abs(digits.adjusted()) > 307:
            raise OverflowError
        return float(value)
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    return None if value is ABSENT else value


def _is_same(kept: Any, given: Any) -> bool:
    if isinstance(given, dict):
        return isinstance(kept, dict) and all(_is_same(kept[k], v) for k, v in given.items())
    if isinstance(given, list):
        return isinstance(kept, list) and all(map(_is_same, kept, given, strict=False))
    is_equal = kept == given or (kept != kept and given != given)
    return bool(is_equal and isinstance(kept, bool) == isinstance(given, bool))


def exact_column(values: Sequence[Any]) -> Cells:
    """As a column of one type if that changes no value, and otherwise as text."""
    with suppress(pa.ArrowException, OverflowError, UnicodeError, TypeError):
        typed = list(map(_typed, values))
        if {date, datetime} <= (kinds := set(map(type, typed))):  # a sheet gives midnight as a date
            typed = [datetime.combine(v, time()) if type(v) is date else v for v in typed]
        cells = pa.array(typed)
        is_plain = kinds - {type(None)} in ({str}, {int}, {float})
        if is_plain or ("struct<>" not in str(cells.type) and _is_same(cells.to_pylist(), typed)):
            return cells
    return texts_of(list(values))
