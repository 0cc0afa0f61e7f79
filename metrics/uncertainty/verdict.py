"""Whether frozen thresholds still do their job on other rows.

Something is broken only when chance, at the one-sided `risk`, does not explain the shortfall.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..counting.counts import ROUNDING
from ..counting.definitions import METRICS, Metric
from ..counting.intervals import difference_interval, interval, wilson
from ..counting.point import Point

FALSE_ALARM_RISK = 0.05  # shared by all the checks of one rule
SCORED = "scored_positives"
# How far the share of positives that have a score may fall: on its own, and with the negatives'.
FORGIVEN_ALONE, FORGIVEN_TOGETHER = 0.05, 0.2

Kind = Literal["at least", "at most", "was"]
Status = Literal["holds", "within noise", "broken", "undefined"]


@dataclass(frozen=True)
class Finding:
    """One thing checked: what was asked or seen before, and what the new rows show."""

    metric: str
    kind: Kind
    reference: float
    value: float
    interval: tuple[float, float]
    status: Status


def _finding(metric: Metric, kind: Kind, reference: float, new: Point, is_broken: bool) -> Finding:
    value = float(metric(new.counts))
    if np.isnan(value):
        return Finding(metric.name, kind, reference, 0.0, (0.0, 1.0), "undefined")
    margin = reference - value if kind == "at most" else value - reference
    status: Status = "holds" if margin >= -ROUNDING else "broken" if is_broken else "within noise"
    low, high = map(float, interval(metric, new.counts))
    return Finding(metric.name, kind, reference, value, (low, high), status)


def judge_target(metric: Metric, target: float, new: Point, risk: float) -> Finding:
    _, high = interval(metric, new.counts, 1 - 2 * risk)
    return _finding(metric, "at least", target, new, bool(high < target))


def judge_limit(allowed: float, before: Point | None, new: Point, risk: float) -> Finding:
    """The flagged rate against the share `allowed`.

    A rule that just met it on the rows `before` misses it by their noise as well as the new rows'.
    """
    rate, level = METRICS["flagged_rate"], 1 - 2 * risk
    is_broken = interval(rate, new.counts, level)[0] > allowed
    if before and before.flagged_rate <= allowed + ROUNDING:
        least_rise, _ = difference_interval(rate, before.counts, new.counts, level)
        is_broken &= least_rise > 0
    return _finding(rate, "at most", allowed, new, bool(is_broken))


def judge_drop(metric: Metric, before: Point, new: Point, risk: float) -> Finding | None:
    """Bounds that must not overlap leave room for the earlier value having been tuned upwards."""
    if np.isnan(was := float(metric(before.counts))):
        return None
    level = 1 - 2 * risk
    is_apart = interval(metric, new.counts, level)[1] < interval(metric, before.counts, level)[0]
    return _finding(metric, "was", was, new, bool(is_apart))


def judge_silence(before: Point, new: Point, risk: float) -> Finding | None:
    """For rows of which none is flagged any more, though some are positive."""
    if new.flagged or not new.fn or not before.tp:
        return None
    recall = METRICS["recall"]
    least, _ = interval(recall, before.counts, 1 - 2 * risk)
    chance = (1 - least) ** (new.fn / new.row_weight[2])
    return _finding(recall, "was", before.recall, new, bool(chance <= risk))


@dataclass(frozen=True)
class Scored:
    """How many labelled rows of each class there are, and how many of them have a score."""

    positives: float
    scored_positives: float
    negatives: float
    scored_negatives: float


def judge_scored(before: Scored | None, new: Scored, risk: float) -> Finding | None:
    """A positive with no score is never caught, though no rate shows that."""
    if new.scored_positives == new.positives:
        return None
    was = before.scored_positives / before.positives if before and before.positives else 1.0
    others = new.scored_negatives / new.negatives if new.negatives else 1.0
    least = max(min(was, others) - FORGIVEN_ALONE, was - FORGIVEN_TOGETHER)
    if (share := new.scored_positives / new.positives) >= least:
        return None
    is_broken = wilson(share, new.positives, 1 - 2 * risk)[1] < least
    low, high = map(float, wilson(share, new.positives))
    status: Status = "broken" if is_broken else "within noise"
    return Finding(SCORED, "was", was, share, (low, high), status)


@dataclass(frozen=True)
class Shift:
    """The change in the flagged rate, which needs no labels."""

    before: float
    now: float
    interval: tuple[float, float]  # of the change

    @property
    def is_real(self) -> bool:
        return not self.interval[0] <= 0 <= self.interval[1]


def flagged_shift(before: Point, flagged: float, total: float) -> Shift:
    new = Point(before.threshold, tn=total - flagged, fp=flagged, fn=0, tp=0)
    low, high = difference_interval(METRICS["flagged_rate"], before.counts, new.counts)
    return Shift(before.flagged_rate, new.flagged_rate, (float(low), float(high)))
