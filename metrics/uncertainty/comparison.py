"""Whether two models really differ on the same rows."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..counting.costs import Ledger
from ..counting.counts import Array, Counts, divide
from ..counting.curve import Curve
from ..counting.definitions import Metric
from ..counting.intervals import normal_quantile
from ..counting.point import Point
from ..counting.ranked import RankedClass
from ..counting.thresholds import flag
from ..messages import InputError

DRAWS = 4000
_ENDS: tuple[Literal["left", "right"], ...] = ("left", "right")


def _share_above(ascending: Array, other: RankedClass) -> Array:
    """The share of `other` that outscores each value, a tie counting half."""
    if len(ascending) <= len(other):
        masses = [other.mass(other.scores.searchsorted(ascending, end)) for end in _ENDS]
    else:  # the answer is a staircase, and its few steps are quicker to find
        levels = other.mass(np.arange(len(other) + 1))
        steps = (ascending.searchsorted(other.scores, end) for end in _ENDS)
        masses = [levels.repeat(np.diff(at, prepend=0, append=len(ascending))) for at in steps]
    return np.asarray(np.add(*masses) / (2 * other.mass(0)))


def placements(curve: Curve) -> Array:
    """For each row, the share of the other class that it is ranked rightly against (DeLong)."""
    if min(curve.positive.rows(0), curve.negative.rows(0)) < 2:
        raise InputError("too few to compare")
    shares = np.zeros(len(curve.scores))
    for side, other in ((curve.positive, curve.negative), (curve.negative, curve.positive)):
        above = _share_above(side.scores, other)
        shares[side.order] = 1 - above if side is curve.positive else above
    return shares


def _variance_of_class_means(curve: Curve, values: Array, totals: tuple[float, float]) -> float:
    """The variance of the sum over both classes of `total * mean(values)`."""
    variance = 0.0
    for side, total in zip((curve.positive, curve.negative), totals, strict=True):
        own, mass, size = values[side.order], side.row_weights * side.row_counts, side.rows(0)
        deviations = own - np.sum(own * mass) / side.mass(0)
        spread = np.sum(deviations**2 * mass * side.row_weights) / side.mass(0) ** 2
        variance += total**2 * spread * size / (size - 1)
    return float(variance)


def _around(value: float, variance: float) -> list[float]:
    reach = normal_quantile(0.95) * math.sqrt(variance)
    return [value - reach, value + reach]


def auc_interval(curve: Curve, placed: Array) -> list[float]:
    low, high = _around(curve.roc_auc, _variance_of_class_means(curve, placed, (1, 1)))
    return [max(low, 0.0), min(high, 1.0)]


@dataclass(frozen=True)
class Difference:
    """The first model's value minus the second's."""

    value: float
    interval: list[float]
    p_value: float | None = None


def auc_difference(a: Curve, b: Curve, placed_a: Array, placed_b: Array) -> Difference:
    """DeLong's paired test."""
    value = a.roc_auc - b.roc_auc
    variance = _variance_of_class_means(a, placed_a - placed_b, (1, 1))
    p_value = math.erfc(abs(value) / math.sqrt(2 * variance)) if variance else float(value == 0)
    return Difference(value, _around(value, variance), p_value)


def metric_difference(a: Curve, at_a: Point, b: Curve, at_b: Point, metric: Metric) -> Difference:
    """A paired interval at two fixed thresholds, by redrawing the eight kinds of row."""
    kind = 4 * a.is_positive + 2 * flag(a.scores, at_a.threshold) + flag(b.scores, at_b.threshold)
    mass = a.row_mass()
    weight = mass if a.row_counts is None else np.nan_to_num(divide(mass, a.row_counts))
    sizes = np.bincount(kind, mass, 8).reshape(2, 2, 2)
    squares = np.bincount(kind, mass * weight, 8).reshape(2, 2, 2)
    class_sizes = sizes.sum(axis=(1, 2), keepdims=True)
    usual = squares.sum(axis=(1, 2), keepdims=True) / class_sizes
    unit = np.where(sizes > 0, divide(squares, sizes), usual)
    # A quarter of a row in each kind keeps an empty kind from looking impossible.
    drawn = np.random.default_rng(0).gamma(sizes / unit + 0.25, unit, (DRAWS, 2, 2, 2))
    if a.prevalence is not None:
        drawn *= class_sizes / drawn.sum(axis=(2, 3), keepdims=True)
    first, second = (metric(Counts(*drawn.sum(axis=axis).reshape(-1, 4).T)) for axis in (3, 2))
    value = np.nan_to_num(metric(at_a.counts)) - np.nan_to_num(metric(at_b.counts))
    low, high = np.nanquantile(first - second, [0.025, 0.975])
    return Difference(float(value), [float(min(low, value)), float(max(high, value))])


def cost_difference(a: Ledger, at_a: Point, b: Ledger, at_b: Point) -> Difference:
    curve = a.curve
    per_row = a.row_costs(flag(curve.scores, at_a.threshold))
    per_row = per_row - b.row_costs(flag(b.curve.scores, at_b.threshold))
    value = float(a.total(at_a.threshold) - b.total(at_b.threshold))
    variance = _variance_of_class_means(curve, per_row, (curve.positives, curve.negatives))
    return Difference(value, _around(value, variance))
