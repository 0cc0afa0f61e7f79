"""Whether two models really differ on the same rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..counting.counts import Array
from ..counting.curve import Curve
from ..counting.intervals import UNIT_DOUBT, WEIGHT_DOUBT, Share, few_draws, normal_quantile
from ..counting.ranked import RankedClass
from ..messages import InputError
from .effective import variance_of_sum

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


def _variance_of_class_means(curve: Curve, values: Array) -> float:
    """Of the sum of both classes' means of the values. With units, this is Obuchowski's."""
    deviations = np.zeros(len(values))
    for side in (curve.positive, curve.negative):
        own, mass = values[side.order], curve.row_mass(side.order)
        draws = side.rows(0)
        if curve.units:
            draws = mass.sum() ** 2 / variance_of_sum(curve, np.ones(len(own)), side.order)
        few = few_draws(draws, 0.95) if curve.units else draws / (draws - 1)
        deviations[side.order] = (own - own @ mass / mass.sum()) / mass.sum() * np.sqrt(few)
    return variance_of_sum(curve, deviations, slice(None))


def _around(value: float, variance: float) -> list[float]:
    reach = normal_quantile(0.95) * math.sqrt(variance)
    return [value - reach, value + reach]


def _unseen_variance(curve: Curve) -> float:
    """Of part of one more draw, of the heaviest likely kind, that is ranked by chance."""
    low, high = curve.positive.scores[0], curve.negative.scores[-1]
    misses = Share.of(curve.counts(low), ("tp",), ("fn",))
    alarms = Share.of(curve.counts(high), ("tn",), ("fp",))
    masses = [misses.unseen_other / curve.positives, alarms.unseen_other / curve.negatives]
    doubt = UNIT_DOUBT if curve.units else WEIGHT_DOUBT
    return float(doubt * np.sum(np.square(masses)) * (curve.roc_auc - 0.5) ** 2)


def auc_interval(curve: Curve, placed: Array) -> list[float]:
    area, variance = curve.roc_auc, _variance_of_class_means(curve, placed)
    low, high = _around(area, variance)
    if not curve.is_plain:  # a few heavy draws make the errors, so the interval is lopsided
        wider = _around(area, variance + _unseen_variance(curve))
        low, high = (wider[0], high) if area >= 0.5 else (low, wider[1])
        if 0 < area < 1:
            shift = normal_quantile(0.95) ** 2 * variance * (0.5 - area) / (area * (1 - area))
            low, high = min(low + shift, area), max(high + shift, area)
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
    variance = _variance_of_class_means(a, placed_a - placed_b)
    p_value = math.erfc(abs(value) / math.sqrt(2 * variance)) if variance else float(value == 0)
    return Difference(value, _around(value, variance), p_value)


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value, allowing for how many there are.

    >>> holm([0.01, 0.04, 0.03])
    [0.03, 0.06, 0.06]
    """
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return list(adjusted.clip(max=1).tolist())
