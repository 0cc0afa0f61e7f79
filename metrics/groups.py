"""The same curve split by customer, region or period."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .choice import choose
from .costs import Costs, Ledger
from .counts import Array
from .curve import Curve
from .definitions import FALSE_POSITIVE_RATE, METRICS, Metric
from .errors import GoalNotMet, InputError
from .goal import Goal
from .intervals import difference_interval
from .point import Point, stack

GAP_METRICS = (METRICS["recall"], FALSE_POSITIVE_RATE, METRICS["flagged_rate"])
FEWEST_TO_JUDGE = 10  # rows of each class


@dataclass(frozen=True)
class Group:
    name: str
    rows: Array
    curve: Curve

    @property
    def is_too_small(self) -> bool:
        return bool(min(self.curve.positive.rows(0), self.curve.negative.rows(0)) < FEWEST_TO_JUDGE)


def split_into_groups(curve: Curve, codes: Array, names: Sequence[str]) -> list[Group]:
    """One curve per group, from a single pass over the rows. `codes` index `names`."""
    order = np.argsort(codes.astype(np.min_scalar_type(len(names))), kind="stable")
    members = np.split(order, np.bincount(codes, minlength=len(names)).cumsum()[:-1])
    mass = np.bincount(codes, curve.row_mass(), len(names))
    return [
        Group(name, rows, curve.subset(rows))
        for name, rows, size in zip(names, members, mass, strict=True)
        if size > 0
    ]


@dataclass(frozen=True)
class Gap:
    """The distance in one rate between the lowest and the highest group that can be judged."""

    metric: Metric
    lowest: str
    highest: str
    low_value: float
    high_value: float
    is_real: bool  # beyond chance, allowing for the number of pairs it was picked from

    @property
    def size(self) -> float:
        return self.high_value - self.low_value


def largest_gaps(groups: Sequence[Group], points: Sequence[Point]) -> list[Gap]:
    judged = [(g.name, p) for g, p in zip(groups, points, strict=True) if not g.is_too_small]
    if len(judged) < 2:
        return []
    counts = stack([point for _, point in judged])
    level = 1 - 0.05 / (len(judged) * (len(judged) - 1) / 2)
    gaps = []
    for metric in GAP_METRICS:
        values = metric(counts)
        low, high = np.argsort(values, kind="stable")[[0, -1]]
        (low_name, low_point), (high_name, high_point) = judged[low], judged[high]
        least, _ = difference_interval(metric, low_point.counts, high_point.counts, level)
        ends = float(values[low]), float(values[high])
        gaps.append(Gap(metric, low_name, high_name, *ends, bool(least > 0)))
    return sorted(gaps, key=lambda gap: -gap.size)


def by_gap(groups: Sequence[Group], points: Sequence[Point], overall: Point) -> list[int]:
    """The groups' positions, furthest from the overall rates first and too small ones last."""
    counts = stack(points)
    distance = np.fmax.reduce([np.abs(m(counts) - m(overall.counts)) for m in GAP_METRICS])
    return sorted(range(len(groups)), key=lambda i: (groups[i].is_too_small, -distance[i]))


def tune_each(groups: Sequence[Group], goal: Goal, costs: Costs | None) -> list[Point | str]:
    """Each group's own best point, or the reason why it has none."""
    if goal.max_flagged is not None:
        raise InputError("A limit on flagged rows is shared, so it cannot be tuned per group.")
    results: list[Point | str] = []
    for group in groups:
        ledger = Ledger(group.curve, costs.subset(group.rows)) if costs else None
        try:
            results.append(choose(group.curve, goal, ledger, explain=False).point)
        except GoalNotMet:
            results.append(
                f"its own rows cannot {'promise' if goal.is_confident else 'meet'} the goal"
            )
        except InputError:
            results.append(
                "it has one class"
                if not group.curve.has_both_classes
                else "its scores are all tied"
            )
    return results
