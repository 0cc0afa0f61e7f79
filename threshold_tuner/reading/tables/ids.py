"""A column of ids as unit numbers."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threshold_tuner.metrics import Array

from .arrow import as_text, chunks_of, from_strings, is_text, to_numpy
from .column import Column
from .labels import MAYBE_MISSING, MISSING
from .table import Table

PROBES = 2000
_NOBODY = sorted({*MISSING, *MAYBE_MISSING, "-1", "unknown", "guest", "anonymous", "[deleted]"})


def _ids(table: Table, name: str) -> Column:
    column = table[name]
    if pa.types.is_floating(column.cells.type) and (np.abs(column.numbers) > 2**53).any():
        return Column(name, table.text(name))  # as floats, long ids run together
    return column


def may_repeat(table: Table, name: str) -> bool:
    """A quick look, as numbering millions of different ids takes seconds."""
    cells = _ids(table, name).cells
    if len(cells) < 50 * PROBES:
        return True
    cells = cells if pa.types.is_primitive(cells.type) or is_text(cells.type) else as_text(cells)
    rows = np.random.default_rng(0).choice(len(cells), PROBES, replace=False).tolist()
    # `take` would first join the column's chunks.
    probes = pa.chunked_array([chunk for row in rows for chunk in chunks_of(cells.slice(row, 1))])
    probes = pc.unique(probes.drop_null())
    return bool(pc.sum(pc.is_in(cells, probes)).as_py() > 1.02 * len(probes))


def _as_own_codes(column: Column) -> Array | None:
    """Small whole numbers need no hashing."""
    with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        numbers = to_numpy(column.cells.cast(pa.int32()), -1)
        if numbers.min() >= 0 and numbers.max() - numbers.min() < 4 * len(numbers):
            return np.asarray(numbers - numbers.min())
    return None


def unit_codes(table: Table, name: str) -> tuple[Array, int]:
    """A number for each id, whatever its case and spacing, and the number that all are below.

    A row with no id is a unit of its own, with a number from there up.
    """
    column = _ids(table, name)
    if (numbers := _as_own_codes(column)) is not None:
        return numbers, int(numbers.max()) + 1
    codes, texts = column.encoded
    if column.is_text or pa.types.is_floating(column.cells.type):
        keys = pc.utf8_lower(pc.utf8_trim_whitespace(texts))
        merged = Column(name, keys).encoded[0] if column.is_text else np.arange(len(keys))
    else:
        keys, merged = texts, np.arange(len(texts))
    is_nobody = to_numpy(pc.is_in(keys, from_strings(_NOBODY)))
    found = np.append(np.where(is_nobody, -1, merged.astype(np.int32)), np.int32(-1))[codes]
    missing = np.flatnonzero(found < 0)
    found[missing] = len(texts) + np.arange(len(missing))
    return found, len(texts)
