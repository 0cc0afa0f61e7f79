"""The rows of a dataset by day, week, month or year."""

import re
from collections.abc import Iterable

import numpy as np

from threshold_tuner.metrics import InputError
from threshold_tuner.model import MISSING_GROUP

from .dataset import Dataset
from .tables.arrow import from_strings
from .tables.column import Categories, Column
from .tables.days import DAY, days_in

PERIODS = ("day", "week", "month", "year")
_MONTHS = (
    "january february march april may june july august september october november december"
).split()
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + "|sept"
_YEAR_FIRST = r"(19|20)\d\d([-/. ]?[qhw]?\d\d?([-/.]?\d\d?([t ].*)?)?)?"
_YEAR_LAST = r"[qhw]?\d\d?[-/. ](19|20)\d\d"
_IS_A_DATE = rf"\d\d?[-/.]\d\d?[-/.](19|20)?\d\d( .*)?|[\d ,.-]*({_MONTH})[\d ,.-]+"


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


def in_date_order(names: Iterable[str]) -> list[str] | None:
    """The groups from the earliest on, if they are named after dates.

    >>> in_date_order(["Feb 2026", "Dec 2025"]), in_date_order(["Mary", "Janet"])
    (['Dec 2025', 'Feb 2026'], None)
    """
    names = list(names)
    dates = [name for name in names if name != MISSING_GROUP]

    def are(pattern: str) -> bool:
        return all(re.fullmatch(pattern, name, re.IGNORECASE) for name in dates)

    if (is_year_first := are(_YEAR_FIRST)) or are(_YEAR_LAST):
        numbers = [re.findall(r"\d+", name)[:: 1 if is_year_first else -1] for name in dates]
        order = np.argsort([" ".join(part.zfill(8) for part in each) for each in numbers])
    elif are(_MONTH):
        order = np.argsort([[each[:3] for each in _MONTHS].index(n[:3].lower()) for n in dates])
    elif are(_IS_A_DATE):
        column = Column("", from_strings(dates))
        try:
            order = np.argsort(days_in(column, column), kind="stable")
        except InputError:  # such as 01/02 beside 02/01
            return None
    else:
        return None
    return [dates[index] for index in order] + [MISSING_GROUP] * (len(dates) < len(names))
