"""How many rows a rule sends on a single day. The average day says little of that."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
lazy from scipy.special import betainc

from ..counting.counts import Array
from ..counting.curve import Curve
from ..counting.definitions import METRICS
from ..counting.intervals import standard_error
from ..counting.point import Point

DAYS_COVERED = 0.9
FEWEST_DAYS = 7


@dataclass(frozen=True)
class Load:
    """Nine days in ten bring from `low` to `high` rows."""

    mean: float
    low: int
    high: int
    limit: float
    share_over: float  # of the days
    is_from_dates: bool  # busy and quiet days are allowed for, and not only chance
    since: str | None = None  # the first day that it goes by, if the load has changed


def daily_swing(curve: Curve, is_sent: Array) -> float | None:
    """The squared relative variation of these rows' number from day to day, beyond chance."""
    if curve.days is None:
        return None
    (first, last), day = curve.span, curve.days.view(np.int64)
    is_dated = (day >= first) & (day <= last)
    has_rows = np.bincount(day[is_dated] - first, minlength=last - first + 1) > 0
    rows = np.flatnonzero(is_sent & is_dated)
    if np.count_nonzero(has_rows) < FEWEST_DAYS or not (mass := curve.row_mass(rows)).any():
        return None
    squares = mass**2 / (1 if curve.row_counts is None else curve.row_counts[rows].clip(1))
    daily = np.bincount(day[rows] - first, mass, len(has_rows))[has_rows]
    return float(max(daily.var(ddof=1) - squares.sum() / len(daily), 0) / daily.mean() ** 2)


def daily_load(point: Point, limit: float, swing: float | None) -> Load:
    """For a point in rows a day. A day's count is taken to be negative binomial."""
    if not (mean := point.flagged):
        return Load(0.0, 0, 0, limit, 0.0, swing is not None)
    unsure = standard_error(METRICS["flagged_rate"], point.counts) / point.flagged_rate
    shape = 1 / max(unsure**2 + (swing or 0), 1e-9)

    def at_most(rows: float) -> float:
        return float(betainc(shape, np.floor(rows) + 1, shape / (shape + mean)))

    counts = range(min(int(100 * mean) + 100, 1 << 62))
    ends = [bisect_left(counts, 0.5 + side * DAYS_COVERED / 2, key=at_most) for side in (-1, 1)]
    return Load(mean, ends[0], ends[1], limit, 1 - at_most(limit), swing is not None)
