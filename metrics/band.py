"""Two thresholds: pass below the lower, review between them, block from the upper."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from .costs import Ledger
from .counts import Array, plain_number
from .curve import Curve, Cuts
from .errors import InputError
from .targets import ROUNDING

ACTIONS = ("pass", "review", "block")


@dataclass(frozen=True)
class Band:
    """Each class's rows that are passed, reviewed and blocked."""

    review_threshold: float
    threshold: float
    negatives: list[float]
    positives: list[float]
    cost: float | None

    @property
    def workload(self) -> float:
        return self.negatives[1] + self.positives[1]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"workload": self.workload}


def band_cost_parts(ledger: Ledger, cuts: Cuts) -> tuple[Array, Array]:
    """The bill splits into a part set by the lower cut and a part set by the upper one.

    A review costs its price and ends in the right answer.
    """
    counts = ledger.curve.tally(cuts)
    money = ledger.money(cuts, counts)
    reviews = ledger.costs.review * counts.flagged
    return money.positives + reviews, money.negatives - reviews


def band_at(curve: Curve, lower: float, upper: float, ledger: Ledger | None = None) -> Band:
    low, high = curve.at(lower), curve.at(upper)
    if lower > upper:
        raise InputError(f"The review threshold {lower} is above the threshold {upper}.")
    cost = None
    if ledger:
        by_lower, by_upper = band_cost_parts(ledger, curve.locate([lower, upper]))
        cost = float(by_lower[0] + by_upper[1])
    negatives = [low.tn, plain_number(low.fp - high.fp), high.fp]
    return Band(lower, upper, negatives, [low.fn, plain_number(low.tp - high.tp), high.tp], cost)


def _window_minima(values: Array, starts: Array) -> Array:
    """For each i, the least of `values[starts[i] : i + 1]`, by doubling the span each round."""
    ends = np.arange(len(values))
    levels = np.log2(ends - starts + 1).astype(np.int8)
    minima, spans = np.empty(len(values)), values
    for level in range(levels.max() + 1):
        rows = np.flatnonzero(levels == level)
        minima[rows] = np.minimum(spans[starts[rows]], spans[rows + 1 - (1 << level)])
        spans = np.minimum(spans[: -(1 << level)], spans[1 << level :])
    return minima


def best_band(ledger: Ledger, capacity: float | None = None) -> Band:
    """The cheapest band that sends at most `capacity` rows to review."""
    if capacity is not None and not 0 <= capacity < math.inf:
        raise InputError(f"The most rows to review cannot be {capacity:g}.")
    curve = ledger.curve
    cuts = curve.every_cut()
    by_lower, by_upper = band_cost_parts(ledger, cuts)
    if capacity is None:
        starts, minima = np.zeros(len(by_lower), int), np.minimum.accumulate(by_upper)
    else:
        flagged = curve.tally(cuts).flagged
        starts = np.searchsorted(flagged, flagged - capacity - ROUNDING * flagged[-1])
        minima = _window_minima(by_upper, starts)
    low = int((by_lower + minima).argmin())
    high = low - int(by_upper[starts[low] : low + 1][::-1].argmin())  # the fewest reviews, if tied
    lower, upper = curve.shorten(cuts.scores[[low, high]])
    return band_at(curve, lower, upper, ledger)
