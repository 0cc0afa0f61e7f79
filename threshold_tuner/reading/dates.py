"""The rows of a dataset by day, week, month or year."""

import numpy as np

from threshold_tuner.metrics import InputError
from threshold_tuner.model import MISSING_GROUP

from .dataset import Dataset
from .tables.column import Categories
from .tables.days import DAY

PERIODS = ("day", "week", "month", "year")


def periods(dataset: Dataset, period: str | None = None, most: int = 30) -> tuple[Categories, str]:
    """Each row's period, named by its first day. By default, the finest of at `most` so many."""
    days = dataset.days
    if days is None or not (known := ~np.isnat(days)).any():
        raise InputError("undated", why=dataset.why_undated)
    first = np.nanmin(days)
    span = int((np.nanmax(days) - first).astype(int))
    period = period or PERIODS[int(np.searchsorted([most, most * 7, 30 * 61], span, side="right"))]
    # Each day of the span is named once, however many rows there are.
    calendar = first + np.arange(span + 1).astype("timedelta64[D]")
    if period == "week":  # day 0 of NumPy's calendar was a Thursday
        calendar -= (calendar.astype(np.int64) + 3) % 7 * np.timedelta64(1, "D")
    elif period != "day":
        calendar = calendar.astype(f"datetime64[{period[0].upper()}]").astype(DAY)
    starts, index = np.unique(calendar, return_inverse=True)
    offsets = np.where(known, (days - first).astype(np.int64), span + 1)
    return Categories(
        np.append(index, len(starts))[offsets], [*map(str, starts), MISSING_GROUP]
    ), period
