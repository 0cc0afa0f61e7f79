"""Confidence intervals for any metric, from the counts and the real sample sizes behind them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from .counts import CELLS, Amount, Array, Counts, divide
from .definitions import Metric

Interval = tuple[Array, Array]


def normal_quantile(level: float) -> float:
    """The z of a two-sided interval."""
    return NormalDist().inv_cdf(0.5 + level / 2)


def wilson(share: Amount, size: Amount, level: float = 0.95) -> Interval:
    """Wilson's interval for a proportion seen in `size` rows.

    >>> [round(float(end), 4) for end in wilson(81 / 263, 263)]  # Newcombe 1998, table I
    [0.2553, 0.3662]
    """
    pull = divide(normal_quantile(level) ** 2, size)
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)


def _share_interval(
    counts: Counts, hits: tuple[str, ...], others: tuple[str, ...], level: float
) -> Interval:
    def pooled(cells: tuple[str, ...]) -> tuple[Amount, Amount]:
        sizes = [np.asarray(getattr(counts, cell), float) for cell in cells]
        weights = [counts.row_weight[CELLS.index(cell)] for cell in cells]
        size = sum(sizes)
        mean = divide(sum(s * w for s, w in zip(sizes, weights, strict=True)), size)
        return size, np.where(size > 0, mean, sum(weights) / len(weights))

    (hit, hit_weight), (other, other_weight) = pooled(hits), pooled(others)
    # The number of plain rows that would give this ratio the same variance.
    size = divide((hit + other) ** 2, other * hit_weight + hit * other_weight)
    return wilson(divide(hit, hit + other), size, level)


def _shifted(counts: Counts, level: float) -> Iterator[list[Counts]]:
    """For each thing that the sample estimates, the counts at both ends of its interval."""
    for flagged, passed in (("tp", "fn"), ("fp", "tn")):
        size = getattr(counts, flagged) + getattr(counts, passed)
        ends = _share_interval(counts, (flagged,), (passed,), level)
        yield [replace(counts, **{flagged: end * size, passed: (1 - end) * size}) for end in ends]
    if not counts.fixed_prevalence:
        tn, fp = (divide(cell, counts.negatives) for cell in (counts.tn, counts.fp))
        fn, tp = (divide(cell, counts.positives) for cell in (counts.fn, counts.tp))
        yield [
            replace(counts, tn=tn * (1 - end), fp=fp * (1 - end), fn=fn * end, tp=tp * end)
            for end in _share_interval(counts, ("tp", "fn"), ("fp", "tn"), level)
        ]


def _propagated(metric: Metric, counts: Counts, level: float) -> Interval:
    """Add up the effects of those shifts, in quadrature and on each side separately."""
    value = metric(counts)
    below, above = np.zeros_like(value), np.zeros_like(value)
    for ends in _shifted(counts, level):
        first, second = (metric(end) - value for end in ends)
        below = below + np.fmin(np.fmin(first, second), 0) ** 2
        above = above + np.fmax(np.fmax(first, second), 0) ** 2
    return np.maximum(value - np.sqrt(below), metric.lowest), np.minimum(value + np.sqrt(above), 1)


def interval(metric: Metric, counts: Counts, level: float = 0.95) -> Interval:
    """The two-sided interval of a metric; NaN where the metric is undefined."""
    if not counts.fixed_prevalence:
        if metric.share:
            return _share_interval(counts, *metric.share, level)
        if metric.name == "f1":
            low, high = _share_interval(counts, ("tp",), ("fp", "fn"), level)
            return 2 * low / (1 + low), 2 * high / (1 + high)
    return _propagated(metric, counts, level)


def difference_interval(
    metric: Metric, before: Counts, after: Counts, level: float = 0.95
) -> Interval:
    """The interval of `after - before` on two independent sets of rows (Newcombe's method)."""
    old, new = metric(before), metric(after)
    old_low, old_high = interval(metric, before, level)
    new_low, new_high = interval(metric, after, level)
    return (
        new - old - np.hypot(new - new_low, old_high - old),
        new - old + np.hypot(new_high - new, old - old_low),
    )
