"""A column as calendar days."""

import re
import warnings
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy import pandas as pd

from threshold_tuner.metrics import Array, InputError

from .arrow import as_text, matches, to_numpy
from .column import Column

DAY = "datetime64[D]"
_TIME = r"^\s+|[T ]\d\d?:\d\d.*$|\s+$"
_ISO = r"\d{4}-\d\d-\d\d"
_SERIAL_EPOCH = 25_569  # 1970-01-01 in a spreadsheet
_NO_DAY = np.datetime64("NaT", "D")
# What systems write for "unknown" or "never", beside anything outside this range.
_EARLIEST, _EPOCH, _LATEST = np.array(["1900-01-02", "1970-01-01", "2200-01-01"], DAY)


def are_serial(numbers: Array) -> bool:
    """A spreadsheet's day numbers, from 1982 to 2064."""
    return bool(((numbers > 30_000) & (numbers < 60_000)).mean() > 0.8)


def _either_order(name: str, texts: list[str]) -> Array:
    readings, texts = [], [re.sub(r"^(\d\d?[-/.]\w+[-/.])(\d\d)$", r"\g<1>20\2", t) for t in texts]
    for day_first in (False, True):
        is_iso = any(text[:4].isdecimal() for text in texts[:5])
        with warnings.catch_warnings(action="ignore"):
            parsed = pd.to_datetime(texts, dayfirst=day_first and not is_iso, errors="coerce")
        readings.append(np.asarray(parsed, DAY))
    failures = [np.isnat(reading).sum() for reading in readings]
    differ = np.flatnonzero((readings[0] != readings[1]) & ~np.isnat(readings[0]))
    is_dotted = len(differ) and "." in texts[differ[0]]  # 01.02.2024 is always day first
    if failures[0] == failures[1] and len(differ) and not is_dotted:
        raise InputError("day or month first", column=name, cell=texts[differ[0]])
    return readings[1 if failures[1] <= failures[0] else 0]


def _from_text(column: Column, sample: Column) -> Array:
    first = as_text(sample.cells)
    is_iso = matches(first, f"^{_ISO}").mean() > 0.8
    # The day alone is enough, and there are far fewer days than moments.
    if matches(first, _TIME).any():
        texts = as_text(column.cells)
        days = (
            pc.utf8_slice_codeunits(pc.ascii_ltrim_whitespace(texts), 0, 10)
            if is_iso
            else pc.replace_substring_regex(texts, _TIME, "")
        )
        column = Column(column.name, days)
    found = column.spellings
    try:  # pandas takes longer to import than most files take to read
        parsed = np.array([t if re.fullmatch(_ISO, t) else t and "?" for t in found.names], DAY)
    except ValueError:
        parsed = _either_order(column.name, found.names)
    return np.append(parsed, _NO_DAY).take(found.codes)


def _parsed(column: Column, sample: Column) -> Array:
    if pa.types.is_timestamp(column.cells.type) or pa.types.is_date(column.cells.type):
        numbers = column.cells.cast(pa.date32()).cast(pa.int32()).cast(pa.int64())
        return to_numpy(numbers, int(_NO_DAY.view(np.int64))).view(DAY)
    if (sample.numbers > 1e8).mean() > 0.8:  # since 1970; 20260131 is a date as it stands
        per_second = 1000 ** ((np.log10(np.nanmedian(sample.numbers)) - 8) // 3)
        with np.errstate(invalid="ignore"):
            return np.asarray(np.floor(column.numbers / per_second / 86400), DAY)
    if are_serial(sample.numbers):
        with np.errstate(invalid="ignore"):
            return np.asarray(np.floor(column.numbers) - _SERIAL_EPOCH, DAY)
    return _from_text(column, sample)


def days_in(column: Column, sample: Column) -> Array:
    """Each row's day, or NaT. The `sample` of its first rows shows how they are written."""
    days = _parsed(column, sample)
    some = days[:: len(days) // 50_000 + 1]
    usual = some[(some >= _EARLIEST) & (some != _EPOCH) & (some <= _LATEST)]
    if not len(usual):
        raise InputError("no dates", column=column.name)
    # A mistyped year lies further out than all the other dates are long.
    first, last = np.quantile(usual.view(np.int64), [0.02, 0.98], method="nearest")
    reach, numbers = max(last - first, 180), days.view(np.int64)
    days[(numbers > last + reach) | (numbers < first - 5 * reach) | (numbers == 0)] = _NO_DAY
    return days


def typed_days(text: str) -> tuple[np.datetime64, np.datetime64]:
    """The first and the last day of a day, a month or a year.

    >>> list(map(str, typed_days("2028-02")))
    ['2028-02-01', '2028-02-29']
    """
    found = re.fullmatch(r"(\d{4}(-\d\d){0,2})([T ]00:00.*)?", text.strip())
    try:
        period = np.datetime64(found[1] if found else "?")
    except ValueError:
        raise InputError("bad day", value=text) from None
    unit: Any = np.datetime_data(period.dtype)
    following = period + np.timedelta64(1, unit)
    return period.astype(DAY), following.astype(DAY) - np.timedelta64(1, "D")
