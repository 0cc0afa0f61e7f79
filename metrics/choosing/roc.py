"""Figures that are read off the ROC curve, with intervals from redrawn samples.

Tied scores make a sloping stretch, along which the curve is taken as straight.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..counting.counts import ROUNDING, Array, Counts, divide
from ..counting.curve import Curve
from ..counting.point import Point
from ..counting.thinning import cuts_around
from ..messages import InputError
from ..uncertainty.change import Estimate
from .goal import Goal
from .resampling import ScoreBins
from .search import search

REPLICATES = 1000
UNSEEN = 0.5  # of a row of each class, on the wrong end of the scores
# From the false-positive rate and recall along the last axis, from the highest cut down.
Reading = Callable[[Array, Array], Array]


@dataclass(frozen=True)
class Stretch:
    """The part of the curve on which one rate runs from `low` to `high`."""

    rate: Literal["specificity", "sensitivity"] = "specificity"
    low: float = 0.9
    high: float = 1.0

    def __post_init__(self) -> None:
        if self.rate not in ("specificity", "sensitivity") or not 0 <= self.low < self.high <= 1:
            raise InputError("bad stretch")

    def standardised(self, area: float) -> float:
        """McClish's scale, on which guessing is 0.5 and a perfect ranking is 1."""
        most = self.high - self.low
        guessing = most * (1 - (self.low + self.high) / 2)
        return (1 + (area - guessing) / (most - guessing)) / 2

    def area(self, alarms: Array, recall: Array) -> Array:
        x, y = (1 - alarms, recall) if self.rate == "specificity" else (recall, 1 - alarms)
        kept = x.clip(self.low, self.high)
        slopes = np.nan_to_num(divide(np.diff(y), np.diff(x)))
        heights = y[..., :-1] + slopes * ((kept[..., :-1] + kept[..., 1:]) / 2 - x[..., :-1])
        return np.asarray(np.sum(np.abs(np.diff(kept)) * heights, axis=-1))


class MissRate(NamedTuple):
    """The fewest misses with at most this share of false alarms."""

    false_alarm_rate: float
    point: Point
    estimate: Estimate


def _rates(counts: Counts) -> tuple[Array, Array]:
    return counts.share_of_class("fp"), counts.share_of_class("tp")


def _stretches(curve: Curve) -> Iterator[tuple[Array, Array]]:
    """The whole curve in chunks, each starting where the last one ended."""
    alarms = recall = np.empty(0)
    for cuts in curve.sweep():
        new_alarms, new_recall = _rates(curve.tally(cuts))
        alarms, recall = np.append(alarms[-1:], new_alarms), np.append(recall[-1:], new_recall)
        yield alarms, recall


def _estimate(curve: Curve, value: float, reading: Reading, most: float, *near: float) -> Estimate:
    """Redrawn rows never hold an error that the sample lacks, so some replicates get a little."""
    bins, random = (
        ScoreBins(curve, cuts_around(curve, *near), Goal(), None),
        np.random.default_rng(2),
    )
    positives, negatives = bins.redrawn(REPLICATES)
    found = [reading(*_rates(bins.counts(positives, negatives)))]
    positives[:, -1] += random.gamma(UNSEEN, size=REPLICATES)
    negatives[:, 0] += random.gamma(UNSEEN, size=REPLICATES)
    found.append(reading(*_rates(bins.counts(positives, negatives))))
    binned = reading(*_rates(bins.counts(bins.positives, bins.negatives)))
    ends = np.nanquantile(found, [0.025, 0.975], axis=1) + value - binned
    return Estimate(
        value, float(np.clip(ends.min(), 0, value)), float(np.clip(ends.max(), value, most))
    )


def partial_auc(curve: Curve, stretch: Stretch) -> Estimate:
    """The area itself, which is at most the width of the stretch."""
    most = stretch.high - stretch.low
    area = min(float(sum(stretch.area(*rates) for rates in _stretches(curve))), most)
    return _estimate(curve, area, stretch.area, most)


def _crossing(alarms: Array, recall: Array) -> Array:
    lead = alarms + recall - 1
    after = (lead >= 0).argmax(axis=-1, keepdims=True).clip(1)
    (a, b), (x, y) = (
        [np.take_along_axis(v, after + i, -1) for i in (-1, 0)] for v in (lead, alarms)
    )
    return np.asarray((x + (y - x) * divide(-a, b - a))[..., 0])


def equal_error_rate(curve: Curve) -> Estimate:
    """Where the miss rate meets the false-alarm rate."""
    crossed = next(rates for rates in _stretches(curve) if rates[0][-1] + rates[1][-1] >= 1)
    value = float(_crossing(*crossed))
    near = curve.negative.scores[
        min(int((1 - value) * len(curve.negative)), len(curve.negative) - 1)
    ]
    return _estimate(curve, value, _crossing, 1.0, float(near))


def check_false_alarm_rate(rate: float) -> float:
    if not 0 < rate < 1:
        raise InputError("bad false-alarm rate", value=rate)
    return rate


def miss_rate(curve: Curve, false_alarm_rate: float) -> MissRate:
    """Its interval allows for not knowing where that false-alarm rate lies."""
    check_false_alarm_rate(false_alarm_rate)

    def reading(alarms: Array, recall: Array) -> Array:
        return np.asarray(1 - np.max(recall * (alarms <= false_alarm_rate + ROUNDING), axis=-1))

    cut, _ = search(curve, Goal(min_specificity=1 - false_alarm_rate, confidence=None))
    point = curve.at_cut(np.inf if cut is None else cut)
    found = _estimate(curve, 1 - point.recall, reading, 1.0, point.threshold)
    return MissRate(false_alarm_rate, point, found)
