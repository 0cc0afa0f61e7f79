"""Two thresholds: pass below the lower, review between them, block from the upper."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from .costs import Ledger
from .counts import Array, plain_number
from .curve import Curve, Cuts
from .errors import InputError
from .limits import Limit, check_limit, rows_allowed
from .point import Point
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


def reviewed(lower: Point, upper: Point) -> Point:
    """The matrix in which only the rows between two thresholds count as flagged."""
    fp, tp = plain_number(lower.fp - upper.fp), plain_number(lower.tp - upper.tp)
    return replace(lower, tn=lower.tn + upper.fp, fp=fp, fn=lower.fn + upper.tp, tp=tp)


def band_at(curve: Curve, lower: float, upper: float, ledger: Ledger | None = None) -> Band:
    low, high = curve.at(lower), curve.at(upper)
    if lower > upper:
        raise InputError(f"The review threshold {lower} is above the threshold {upper}.")
    cost = None
    if ledger:
        by_lower, by_upper = band_cost_parts(ledger, curve.locate([lower, upper]))
        cost = float(by_lower[0] + by_upper[1])
    between = reviewed(low, high)
    return Band(lower, upper, [low.tn, between.fp, high.fp], [low.fn, between.tp, high.tp], cost)


def _window_minima(values: Array, starts: Array, ends: Array) -> Array:
    """The least of each `values[start : end + 1]`, by doubling the span each round."""
    spans, starts, ends = values[starts[0] : ends[-1] + 1], starts - starts[0], ends - starts[0]
    levels = np.log2(ends - starts + 1).astype(np.int8)
    minima = np.empty(len(ends))
    for level in range(levels.max() + 1):
        rows = np.flatnonzero(levels == level)
        minima[rows] = np.minimum(spans[starts[rows]], spans[ends[rows] + 1 - (1 << level)])
        spans = np.minimum(spans[: -(1 << level)], spans[1 << level :])
    return minima


def _along_every_cut(ledger: Ledger) -> Iterator[Array]:
    """Each cut's score, its flagged rows, and the two parts of its bill."""
    chunks = (
        (cuts.scores, ledger.curve.tally(cuts).flagged, *band_cost_parts(ledger, cuts))
        for cuts in ledger.curve.sweep()
    )
    return map(np.concatenate, zip(*chunks, strict=True))


def best_band(ledger: Ledger, capacity: Limit | None = None) -> Band:
    """The cheapest band that sends at most `capacity` rows to review."""
    if capacity is not None:
        check_limit(capacity, "review")
    scores, flagged, by_lower, by_upper = _along_every_cut(ledger)
    # A lower cut is worth trying if it saves on the one before, and could beat reviewing nothing.
    minima = np.minimum.accumulate(by_upper)
    no_review = int((by_lower + by_upper).argmin())
    is_worth_trying = by_lower + minima <= by_lower[no_review] + by_upper[no_review]
    is_worth_trying[1:] &= by_lower[1:] < by_lower[:-1]
    is_worth_trying[no_review] = True
    lows = np.flatnonzero(is_worth_trying)
    if capacity is None:
        starts, minima = np.zeros_like(lows), minima[lows]
    else:
        most = rows_allowed(capacity, flagged[-1])
        starts = flagged.searchsorted(flagged[lows] - most - ROUNDING * flagged[-1])
        minima = _window_minima(by_upper, starts, lows)
    best = (by_lower[lows] + minima).argmin()
    low, start = lows[best], starts[best]
    high = low - by_upper[start : low + 1][::-1].argmin()  # the fewest reviews, if tied
    lower, upper = ledger.curve.shorten(scores[[low, high]])
    return band_at(ledger.curve, lower, upper, ledger)
