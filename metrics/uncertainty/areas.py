"""Intervals for the areas under the ROC and precision-recall curves."""

import math
from bisect import bisect_left
from typing import Literal

import numpy as np

from ..counting.areas import catching_cuts
from ..counting.counts import ROUNDING, Array
from ..counting.curve import Curve
from ..counting.cuts import Cuts
from ..counting.intervals import UNIT_DOUBT, WEIGHT_DOUBT, Share, few_draws, normal_quantile, wilson
from ..counting.ranked import RankedClass, for_both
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


def _draws(curve: Curve, side: RankedClass) -> float:
    """How many of equal mass a class's rows or units are worth."""
    if not curve.units:
        return float(side.mass(0) ** 2 / side.squares(0)[1])
    masses = curve.units.totals[:, int(side is curve.positive)]
    return float(masses.sum() ** 2 / (masses @ masses))


def variance_of_class_means(curve: Curve, values: Array) -> float:
    """Of the sum of both classes' means of the values. With units, this is Obuchowski's."""
    deviations = np.zeros(len(values))
    for side in (curve.positive, curve.negative):
        own, mass = values[side.order], curve.row_mass(side.order)
        draws = _draws(curve, side) if curve.units else side.rows(0)
        few = few_draws(draws, 0.95) if curve.units else draws / (draws - 1)
        deviations[side.order] = (own - own @ mass / mass.sum()) / mass.sum() * np.sqrt(few)
    return variance_of_sum(curve, deviations, slice(None))


def around(value: float, variance: float) -> list[float]:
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


def _least_when_perfect(curve: Curve) -> float:
    """The lowest area from which Hanley and McNeil's variance still reaches to 1."""
    m, n = (_draws(curve, side) for side in (curve.positive, curve.negative))

    def reaches(area: float) -> bool:
        pairs = 1 + ((m + n) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area))
        return bool(around(area, area * (1 - area) * pairs / (m * n))[1] >= 1)

    return bisect_left(range(10**9), True, key=lambda step: reaches(step / 10**9)) / 10**9


def _on_the_logit_scale(value: float, variance: float) -> list[float]:
    logits = around(math.log(value / (1 - value)), variance / (value * (1 - value)) ** 2)
    return [(1 + math.tanh(logit / 2)) / 2 for logit in logits]


def auc_interval(curve: Curve) -> list[float]:
    """DeLong's. It has no width if the classes do not overlap, so then it is Newcombe's."""
    area = curve.roc_auc
    if not ROUNDING < area < 1 - ROUNDING:
        least = _least_when_perfect(curve)
        return [least, 1.0] if area > 0.5 else [0.0, 1 - least]
    if curve.is_plain:
        sides = zip(curve.areas.placements, (curve.positive, curve.negative), strict=True)
        variance = sum(each / (side.rows(0) - 1) for each, side in sides)
    else:
        variance = variance_of_class_means(curve, placements(curve))
    low, high = around(area, variance)
    if not curve.is_plain:  # a few heavy draws make the errors, so the interval is lopsided
        wider = around(area, variance + _unseen_variance(curve))
        low, high = (wider[0], high) if area >= 0.5 else (low, wider[1])
        shift = normal_quantile(0.95) ** 2 * variance * (0.5 - area) / (area * (1 - area))
        low, high = min(low + shift, area), max(high + shift, area)
    elif low <= 0 or high >= 1:  # so few pairs are misranked that the other end falls short
        far_low, far_high = _on_the_logit_scale(area, variance)
        low, high = min(low, far_low), max(high, far_high)
    return [max(low, 0.0), min(high, 1.0)]


def _precision_variance(curve: Curve) -> float:
    """Of the average precision, from how much it moves with each row's mass."""
    cuts = Cuts.joined(catching_cuts(curve.positive, curve.negative))
    counts, slopes = curve.tally(cuts), np.zeros(len(curve.scores))
    flagged = counts.tp + counts.fp
    pull = np.diff(counts.tp, prepend=0) / flagged**2
    # A row moves the precision of each cut that flags it.
    by_catch, by_alarm = (np.cumsum((pull * cell)[::-1]) for cell in (counts.fp, -counts.tp))
    by_catch += (counts.tp / flagged)[::-1] - curve.average_precision
    for side, starts, values in (
        (curve.positive, cuts.positive, by_catch),
        (curve.negative, cuts.negative, by_alarm),
    ):
        own = np.append(0, values).repeat(np.diff(starts[::-1], prepend=0, append=len(side)))
        if curve.has_fixed_prevalence:  # neither class's total is in doubt
            own -= np.average(own, weights=curve.row_mass(side.order))
        slopes[side.order] = own / curve.positives
    variance = variance_of_sum(curve, slopes, slice(None))
    return variance * float(few_draws(_draws(curve, curve.positive), 0.95) if curve.units else 1)


def average_precision_interval(curve: Curve) -> list[float]:
    """Boyd's logit interval, on as many positives as would give it this variance."""
    value, size = curve.average_precision, curve.positive.rows(0)
    is_alike = curve.positive.unit * curve.scale[0] == curve.negative.unit * curve.scale[1]
    if value > 1 - ROUNDING:
        return [float(wilson(1.0, _draws(curve, curve.positive))[0]), 1.0]
    if not (curve.is_plain and is_alike):
        size = min(size, value * (1 - value) / (_precision_variance(curve) or ROUNDING))
    return _on_the_logit_scale(value, value * (1 - value) / size)


def area_intervals(curve: Curve) -> dict[str, list[float]]:
    """Empty unless each class has two rows, and every range of the scores has labels."""
    if curve.is_blind or min(curve.positive.rows(0), curve.negative.rows(0)) < 2:
        return {}
    ways = {"roc_auc": auc_interval, "average_precision": average_precision_interval}
    rows = 0 if curve.is_plain else len(curve.scores)
    return dict(zip(ways, for_both(lambda way: way(curve), ways.values(), rows), strict=True))
