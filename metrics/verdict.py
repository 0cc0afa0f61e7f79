"""Whether a frozen threshold still does its job on other rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .definitions import METRICS, Metric
from .goal import Goal
from .intervals import difference_interval, interval
from .limits import rows_allowed
from .point import Point
from .targets import ROUNDING

FALSE_ALARM_RISK = 0.05
Status = Literal["holds", "within noise", "broken", "undefined"]


@dataclass(frozen=True)
class Finding:
    """One thing checked: what was asked or seen before, and what the new rows show."""

    metric: str
    kind: Literal["at least", "at most", "was"]
    reference: float
    value: float
    interval: tuple[float, float]
    status: Status

    @property
    def fails(self) -> bool:
        return self.status in ("broken", "undefined")


def _finding(
    metric: Metric,
    kind: Literal["at least", "at most", "was"],
    reference: float,
    new: Point,
    is_broken: bool,
) -> Finding:
    value = float(metric(new.counts))
    if np.isnan(value):
        return Finding(metric.name, kind, reference, 0.0, (0.0, 1.0), "undefined")
    margin = reference - value if kind == "at most" else value - reference
    status: Status = "holds" if margin >= -ROUNDING else "broken" if is_broken else "within noise"
    low, high = map(float, interval(metric, new.counts))
    return Finding(metric.name, kind, reference, value, (low, high), status)


def judge(
    goal: Goal, watched: Sequence[Metric], before: Point, new: Point, rules: int = 1
) -> list[Finding]:
    """Check each target or, with no targets, the `watched` metrics against their earlier values.

    Something is broken only when its one-sided bound is on the wrong side. All the checks, over
    all `rules` judged together, share one 5% risk of a false alarm.
    """
    level = 1 - 2 * FALSE_ALARM_RISK / (len(goal.targets or watched) * rules)
    findings = []
    for name, target in goal.rates.items():
        _, high = interval(METRICS[name], new.counts, level)
        findings.append(_finding(METRICS[name], "at least", target, new, bool(high < target)))
    if goal.max_flagged is not None:
        rate, total = METRICS["flagged_rate"], before.counts.total
        allowed = rows_allowed(goal.max_flagged, total) / total
        low, _ = interval(rate, new.counts, level)
        findings.append(_finding(rate, "at most", allowed, new, bool(low > allowed)))
    for metric in [] if goal.targets else watched:
        # Bounds that must not overlap leave room for the earlier value having been tuned upwards.
        is_apart = (
            interval(metric, new.counts, level)[1] < interval(metric, before.counts, level)[0]
        )
        if not np.isnan(was := float(metric(before.counts))):
            findings.append(_finding(metric, "was", was, new, bool(is_apart)))
    return findings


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
