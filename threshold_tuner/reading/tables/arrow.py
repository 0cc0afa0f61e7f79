"""Between Arrow and NumPy. PyArrow's own converters import pandas, which doubles a short run."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threshold_tuner.metrics import Array

Cells = Any  # a pyarrow Array or ChunkedArray


def chunks_of(cells: Cells) -> list[Cells]:
    return cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]


def to_numpy(cells: Cells, missing: float = np.nan) -> Array:
    """A numeric or boolean column as a new array, with `missing` in place of nulls."""
    if pa.types.is_boolean(cells.type):
        return to_numpy(cells.cast(pa.uint8()), 0).view(bool)
    kind = "f" if pa.types.is_floating(cells.type) else "i"
    kind = "u" if pa.types.is_unsigned_integer(cells.type) else kind
    values = np.empty(len(cells), f"{kind}{cells.type.byte_width}")
    start = 0
    for chunk in filter(len, chunks_of(cells)):
        part = values[start : start + len(chunk)]
        part[:] = np.frombuffer(
            chunk.buffers()[1], values.dtype, len(chunk), chunk.offset * values.itemsize
        )
        if chunk.null_count:
            part[to_numpy(chunk.is_null())] = missing
        start += len(chunk)
    return values


def from_numpy(values: Array, valid: Array | None = None) -> Cells:
    """A numeric or boolean array as a column, sharing its memory. Rows not `valid` are null."""
    if values.dtype == bool:
        return from_numpy(values.view(np.uint8), valid).cast(pa.bool_())
    values = np.ascontiguousarray(values, values.dtype.newbyteorder("="))
    bitmap = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    buffers = [bitmap, pa.py_buffer(values)]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def from_strings(texts: Sequence[str | None]) -> Cells:
    encoded = [text.encode(errors="backslashreplace") if text else b"" for text in texts]
    valid = (
        np.packbits([text is not None for text in texts], bitorder="little")
        if None in texts
        else None
    )
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    bitmap = None if valid is None else pa.py_buffer(valid)
    buffers = [bitmap, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


def take(cells: Cells, rows: Array) -> Cells:
    """These rows of a column or table. A negative row number gives a null."""
    return cells.take(from_numpy(rows, rows >= 0))


def is_text(kind: Any) -> bool:
    return bool(
        pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind)
    )


def is_list(kind: Any) -> bool:
    return bool(
        pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)
    )


def is_opaque(kind: Any) -> bool:
    """Lists, records, and types such as UUID that Arrow's kernels do not know."""
    return bool(pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType))


def as_text(cells: Cells) -> Cells:
    """Any column as strings."""
    if pa.types.is_float64(cells.type):
        # Arrow would write a phone number as 4.47700900123e+11.
        values, texts = to_numpy(cells), cells.cast(pa.large_string())
        is_long = (np.abs(values) >= 1e10) & (np.abs(values) < 2**53) & (np.floor(values) == values)
        if not is_long.any():
            return texts
        whole = from_numpy(np.where(is_long, values, 0).astype(np.int64))
        return pc.if_else(from_numpy(is_long), whole.cast(pa.large_string()), texts)
    if not is_opaque(cells.type):
        with suppress(pa.ArrowNotImplementedError, pa.ArrowInvalid):
            return cells.cast(pa.large_string())
    return from_strings(["" if cell is None else str(cell) for cell in cells.to_pylist()])


def matches(texts: Cells, pattern: str) -> Array:
    return to_numpy(pc.match_substring_regex(texts, pattern))
