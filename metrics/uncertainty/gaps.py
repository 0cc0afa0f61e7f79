"""How far apart groups are, and whether that is more than chance."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ..counting.counts import CELLS, Array
from ..counting.curve import Curve
from ..counting.definitions import FALSE_POSITIVE_RATE, METRICS, Metric
from ..counting.intervals import difference_interval
from ..counting.point import Point, stack

GAP_METRICS = (METRICS["recall"], FALSE_POSITIVE_RATE, METRICS["flagged_rate"])
FEWEST_TO_JUDGE = 10  # rows of each class


def is_too_small(curve: Curve) -> bool:
    return bool(min(curve.positive.rows(0), curve.negative.rows(0)) < FEWEST_TO_JUDGE)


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


def correlation_of_groups(curve: Curve, flagged: Array, metric: Metric, *groups: Array) -> float:
    """Between a rate in two sets of rows, through the units that have rows in both."""
    assert curve.units and metric.share
    sums = []
    for rows in groups:
        cells = 2 * curve.is_positive[rows] + flagged[rows]
        is_hit, is_other = (np.isin(CELLS, side)[cells] for side in metric.share)
        mass = curve.row_mass(rows) * (is_hit | is_other)
        parts = mass * (is_hit - is_hit @ mass / mass.sum())
        sums.append(np.bincount(curve.units.codes[rows], parts, curve.units.size))
    scale = np.linalg.norm(sums[0]) * np.linalg.norm(sums[1])
    return float(sums[0] @ sums[1] / scale) if scale else 0.0


def largest_gaps(
    points: Mapping[str, Point], correlation: Callable[[Metric, str, str], float] | None = None
) -> list[Gap]:
    """One for each rate, the widest first."""
    if len(points) < 2:
        return []
    names, counts = list(points), stack(list(points.values()))
    level = 1 - 0.05 / (len(names) * (len(names) - 1) / 2)
    gaps = []
    for metric in GAP_METRICS:
        values = metric(counts)
        if np.isnan(values).any():  # for want of labels
            continue
        order = np.argsort(values, kind="stable")[[0, -1]]
        low, high = (names[index] for index in order)
        shared = correlation(metric, low, high) if correlation else 0.0
        least, _ = difference_interval(
            metric, points[low].counts, points[high].counts, level, shared
        )
        low_value, high_value = values[order].tolist()
        gaps.append(Gap(metric, low, high, low_value, high_value, bool(least > 0)))
    return sorted(gaps, key=lambda gap: -gap.size)


def by_gap(points: Mapping[str, Point], overall: Point, last: Collection[str]) -> list[str]:
    """The names, furthest from the overall rates first."""
    counts = stack(list(points.values()))
    distances = np.fmax.reduce([np.abs(m(counts) - m(overall.counts)) for m in GAP_METRICS])
    distance = dict(zip(points, distances, strict=True))
    return sorted(points, key=lambda name: (name in last, -distance[name]))
