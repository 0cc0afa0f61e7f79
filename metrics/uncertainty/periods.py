"""A curve's errors period by period, and whether they have changed at one threshold."""

from statistics import NormalDist

import numpy as np

from ..counting.counts import Array
from ..counting.curve import Curve
from ..counting.thresholds import flag
from .effective import variance_of_sum
from .trends import Series, scatter, shapes_over

PERIODS = 40
SMALLEST_SHARE = 0.04  # of the rows, on either side of a change
SHAPES_AS_TESTS = 12  # all the shapes of one series, as so many independent tests
CHANGE_RISK = 0.01


class Calendar:
    """A curve's days, in periods of about as many rows each."""

    def __init__(self, curve: Curve, days: Array) -> None:
        first, last = curve.span
        self.curve, self._days = curve, days
        rows, day = self._dated(np.arange(0, len(days), len(days) // 100_000 + 1))
        daily = np.bincount(day, curve.row_mass(rows), last - first + 1)
        seen, before = np.flatnonzero(daily), (daily.cumsum() - daily) / (daily.sum() or 1)
        firsts = np.unique((before[seen] * PERIODS).astype(int), return_index=True)[1]
        self._edges = np.append(0, seen[firsts[1:]])
        self.starts = (self._edges + first).astype("datetime64[D]")
        times = self._by_period(daily * np.linspace(0, 1, len(daily))) / self._by_period(daily)
        self._shapes = shapes_over(times, np.abs(before[self._edges] - 0.5) <= 0.5 - SMALLEST_SHARE)

    @classmethod
    def of(cls, curve: Curve) -> Calendar | None:
        """None unless the rows fall into two periods or more."""
        if curve.days is None or curve.span[0] == curve.span[1]:
            return None
        calendar = cls(curve, curve.days)
        return calendar if len(calendar.starts) > 1 else None

    def _dated(self, rows: Array) -> tuple[Array, Array]:
        """Those of the rows that have a date, and its distance from the first."""
        days, (first, last) = self._days.take(rows), self.curve.span
        if (is_missing := np.isnat(days)).any():
            rows, days = rows[~is_missing], days[~is_missing]
        return rows, days.view(np.int64).clip(first, last) - first

    def _by_period(self, daily: Array) -> Array:
        return np.add.reduceat(daily, self._edges)

    def series(self, name: str, cut: float) -> Series | None:
        """The errors of a rate at a cut; None if there are none, or nothing else."""
        curve, days = self.curve, self.curve.span[1] - self.curve.span[0] + 1
        is_flagged = flag(curve.scores, cut)
        is_positive = curve.is_positive & (name != "flagged_rate")  # there, every flag is an error
        concerned = (
            ~is_flagged
            if name == "npv"
            else {"precision": is_flagged, "recall": is_positive}.get(name)
        )
        rows, day = self._dated(np.flatnonzero(~is_positive if concerned is None else concerned))
        is_error = (is_flagged != is_positive).take(rows)
        mass = curve.row_mass(rows)
        right, wrong = np.bincount(2 * day + is_error, mass, 2 * days).reshape(-1, 2).T
        if not (right.any() and wrong.any()):
            return None
        rate, unit = wrong.sum() / mass.sum(), _mass_of_a_row(curve, rows, mass)
        lever = None if curve.is_plain else day - (mass @ day) / mass.sum()
        # Weights, and units whose rows come in a burst, make a trend out of less.
        if lever is not None and (plain := rate * (1 - rate) * (mass @ lever**2)):
            unit = max(unit, variance_of_sum(curve, (is_error - rate) * lever, rows) / plain)
        sizes, errors = self._by_period(right + wrong) / unit, self._by_period(wrong) / unit
        wider = scatter(sizes, errors)
        return Series(self._shapes, sizes / wider, errors / wider)


def _mass_of_a_row(curve: Curve, rows: Array, mass: Array) -> float:
    counts = 1 if curve.row_counts is None else curve.row_counts[rows].clip(1)
    return float(mass @ (mass / counts) / mass.sum())


def find_change(
    curve: Curve, name: str, cut: float, either_way: bool = False
) -> np.datetime64 | None:
    """If a rate at this cut has clearly got worse: the day from which it is much as it is now."""
    calendar = Calendar.of(curve)
    if not (calendar and (series := calendar.series(name, cut)) and series.has_enough):
        return None
    trend = (np.abs(series.trends) if either_way else series.trends).max()
    is_clear = trend > NormalDist().inv_cdf(1 - CHANGE_RISK / SHAPES_AS_TESTS)
    return calendar.starts[series.settled] if is_clear else None
