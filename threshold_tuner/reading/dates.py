"""A date column as days, weeks, months or years."""

import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from threshold_tuner.metrics import Array, InputError
from threshold_tuner.model import MISSING_GROUP

from .dataset import Dataset
from .tables.arrow import as_text, matches
from .tables.column import Categories, Column
from .tables.table import Table

PERIODS = ("day", "week", "month", "year")
_TIME = r"^\s+|[T ]\d\d?:\d\d.*$|\s+$"


def _parse_dates(table: Table, name: str) -> Array:
    column = table[name]
    if pa.types.is_temporal(column.cells.type):
        moments = pd.to_datetime(column.cells.to_pandas(), utc=True)
        return np.asarray(moments.dt.tz_localize(None), "datetime64[D]")
    if (
        table.sample[name].numbers > 1e8
    ).mean() > 0.8:  # seconds since 1970; 20260131 is a date as it stands
        seconds = column.numbers / (1000 if np.nanmedian(column.numbers) > 1e11 else 1)
        return np.asarray(pd.to_datetime(seconds, unit="s", errors="coerce"), "datetime64[D]")
    # The day alone is enough, and there are far fewer days than moments.
    if matches(as_text(table.sample[name].cells), _TIME).any():
        column = Column(name, pc.replace_substring_regex(as_text(column.cells), _TIME, ""))
    days = column.spellings
    readings = []
    for day_first in (False, True):
        is_iso = any(text[:4].isdecimal() for text in days.names[:5])
        with warnings.catch_warnings(action="ignore"):
            parsed = pd.to_datetime(days.names, dayfirst=day_first and not is_iso, errors="coerce")
        readings.append(np.asarray(parsed, "datetime64[D]"))
    failures = [np.isnat(reading).sum() for reading in readings]
    differ = np.flatnonzero((readings[0] != readings[1]) & ~np.isnat(readings[0]))
    is_dotted = len(differ) and "." in days.names[differ[0]]  # 01.02.2024 is always day first
    if failures[0] == failures[1] and len(differ) and not is_dotted:
        raise InputError("day or month first", column=name, cell=days.names[differ[0]])
    best = readings[1 if failures[1] <= failures[0] else 0]
    return np.append(best, np.datetime64("NaT", "D"))[days.codes]


def periods(dataset: Dataset, name: str, period: str | None = None) -> tuple[Categories, str]:
    """Each row's period, named by its first day. By default, the finest that gives at most 30."""
    days = dataset.take(_parse_dates(dataset.table, name))
    known = ~np.isnat(days)
    if not known.any():
        raise InputError("no dates", column=name)
    first = np.nanmin(days)
    span = int((np.nanmax(days) - first).astype(int))
    period = period or PERIODS[int(np.searchsorted([30, 30 * 7, 30 * 61], span, side="right"))]
    # Each day of the span is named once, however many rows there are.
    calendar = first + np.arange(span + 1).astype("timedelta64[D]")
    if period == "week":  # day 0 of NumPy's calendar was a Thursday
        calendar -= (calendar.astype(np.int64) + 3) % 7 * np.timedelta64(1, "D")
    elif period != "day":
        calendar = calendar.astype(f"datetime64[{period[0].upper()}]").astype("datetime64[D]")
    starts, index = np.unique(calendar, return_inverse=True)
    offsets = np.where(known, (days - first).astype(np.int64), span + 1)
    return Categories(
        np.append(index, len(starts))[offsets], [*map(str, starts), MISSING_GROUP]
    ), period
