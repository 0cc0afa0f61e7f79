"""Whether frozen thresholds still do their job on other rows.

Something is broken only when chance, at the one-sided `risk`, does not explain the shortfall. It is
confirmed when chance does not explain its being met.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..counting.counts import ROUNDING
from ..counting.definitions import METRICS, Metric
from ..counting.intervals import Share, difference_interval, interval, standard_error, wilson
from ..counting.point import Point
from ..counting.spread import Spread
from .binomial import p_value
from .effective import as_trials
from .settling import growth_to_settle

FALSE_ALARM_RISK = 0.05  # shared by all the checks of one rule
SCORED = "scored_positives"
# How far the share of positives that have a score may fall: on its own, and with the negatives'.
FORGIVEN_ALONE, FORGIVEN_TOGETHER = 0.05, 0.2
FORGIVEN_DROP = 0.05  # a rate with no target is confirmed once it cannot have fallen further
# Standard errors by which tuning one threshold flatters its own rows. With uneven weights, it can
# also settle where no heavy false alarm happened to be drawn.
OPTIMISM, WEIGHTED_OPTIMISM = 0.6, 1.5

Kind = Literal["at least", "at most", "was"]
Status = Literal["holds", "within noise", "broken", "undefined"]
Verdict = Literal["confirmed", "broken", "cannot tell"]


@dataclass(frozen=True)
class Finding:
    """One thing checked: what was asked or seen before, and what the new rows show."""

    metric: str
    kind: Kind
    reference: float
    value: float
    interval: tuple[float, float]
    status: Status
    is_confirmed: bool = False
    growth: float | None = None  # so many times the rows would settle it; None if no number would

    @property
    def verdict(self) -> Verdict:
        if self.status == "broken":
            return "broken"
        return "confirmed" if self.is_confirmed else "cannot tell"


def _finding(metric: Metric, kind: Kind, reference: float, new: Point, is_broken: bool) -> Finding:
    value = float(metric(new.counts))
    if np.isnan(value):
        return Finding(metric.name, kind, reference, 0.0, (0.0, 1.0), "undefined")
    margin = reference - value if kind == "at most" else value - reference
    status: Status = "holds" if margin >= -ROUNDING else "broken" if is_broken else "within noise"
    low, high = map(float, interval(metric, new.counts))
    return Finding(metric.name, kind, reference, value, (low, high), status)


def _judge_bound(
    metric: Metric, kind: Kind, bound: float, before: Point | None, new: Point, risk: float
) -> Finding:
    """A rule that just met the bound on the rows `before` misses it by their noise too."""
    sign, side, level = (-1, 0, 1 - 2 * risk) if kind == "at most" else (1, 1, 1 - 2 * risk)
    is_broken = sign * (interval(metric, new.counts, level)[side] - bound) < 0
    slack = earlier = 0.0
    if before and (spare := sign * (float(metric(before.counts)) - bound)) >= -ROUNDING:
        is_broken &= sign * difference_interval(metric, before.counts, new.counts, level)[side] < 0
        slack, earlier = -spare, standard_error(metric, before.counts)
    found = _finding(metric, kind, bound, new, bool(is_broken))
    if found.status in ("broken", "undefined"):
        return found
    if kind == "at most":
        is_confirmed = interval(metric, new.counts, 1 - 2 * FALSE_ALARM_RISK)[1] <= bound
    else:
        misses, trials, *_ = as_trials(new.counts, metric.name)
        is_confirmed = p_value(misses, trials, bound) <= FALSE_ALARM_RISK
    if is_confirmed and found.status == "holds":
        return replace(found, is_confirmed=True)
    margin = sign * (found.value - bound)
    return replace(
        found,
        growth=growth_to_settle(
            margin, standard_error(metric, new.counts), (FALSE_ALARM_RISK, risk), slack, earlier
        ),
    )


def judge_target(
    metric: Metric, target: float, before: Point | None, new: Point, risk: float
) -> Finding:
    """`before` is for a target that was only met as observed. A promise has no such excuse."""
    return _judge_bound(metric, "at least", target, before, new, risk)


def judge_limit(allowed: float, before: Point | None, new: Point, risk: float) -> Finding:
    """The flagged rate against the share `allowed`."""
    return _judge_bound(METRICS["flagged_rate"], "at most", allowed, before, new, risk)


def judge_drop(
    metric: Metric, before: Point, new: Point, tuned: int, risk: float
) -> Finding | None:
    """Against the earlier value, which each of so many `tuned` thresholds has flattered."""
    if np.isnan(was := float(metric(before.counts))):
        return None
    earlier = standard_error(metric, before.counts)
    flattery = (WEIGHTED_OPTIMISM if before.spread.is_uneven else OPTIMISM) * tuned**0.5 * earlier
    _, most = difference_interval(metric, before.counts, new.counts, 1 - 2 * risk)
    found = _finding(metric, "was", was, new, bool(most < -flattery))
    if found.status in ("broken", "undefined"):
        return found
    least = was - flattery - FORGIVEN_DROP
    if interval(metric, new.counts, 1 - 2 * FALSE_ALARM_RISK)[0] >= least:
        return replace(found, is_confirmed=True)
    growth = growth_to_settle(
        found.value - least,
        standard_error(metric, new.counts),
        (FALSE_ALARM_RISK, risk),
        -FORGIVEN_DROP,
        earlier,
    )
    return replace(found, growth=growth)


def judge_silence(before: Point, new: Point, risk: float) -> Finding | None:
    """For rows of which none is flagged any more, though some are positive."""
    if new.flagged or not new.fn or not before.recall:
        return None
    recall = METRICS["recall"]
    least, _ = interval(recall, before.counts, 1 - 2 * risk)
    chance = (1 - least) ** (new.counts.fn / new.spread.row_weight[2])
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
    alike = 1.0
    if before.census:
        alike = before.census.squares / before.census.total
    elif before.spread.overlap:  # the new rows come in units too, like those before
        share = Share.of(before.counts, ("tp", "fp"), ("tn", "fn"))
        noise = (
            standard_error(METRICS["flagged_rate"], before.counts) ** 2
            * (share.hit + share.other) ** 3
        )
        rows = min(before.spread.unseen or (1.0,))
        alike = max(float(noise / (share.hit * share.other * rows or np.inf)), 1.0)
    new = Point(before.threshold, total - flagged, flagged, 0, 0, Spread((alike,) * 4))
    low, high = difference_interval(METRICS["flagged_rate"], before.counts, new.counts)
    return Shift(before.flagged_rate, new.flagged_rate, (float(low), float(high)))
