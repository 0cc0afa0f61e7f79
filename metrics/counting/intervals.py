"""Confidence intervals for any metric, from the counts and the real sample sizes behind them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import combinations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from .counts import CELLS, Amount, Array, Counts, divide
from .definitions import Metric

Interval = tuple[Array, Array]
# How much of one more draw, of the heaviest likely kind, an end of an interval allows for.
WEIGHT_DOUBT, UNIT_DOUBT = 0.5, 0.15
LARGEST_END = 1e300  # with a single unit, the logarithm of a ratio could be anything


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


def _indicator(cells: tuple[str, ...]) -> Array:
    return np.isin(CELLS, cells).astype(float)


def product(moments: Array, first: Amount, second: Amount) -> Array:
    """The sum over the draws of the product of two linear forms of their cells."""
    return np.asarray(np.einsum("ij...,i...,j...->...", moments, first, second))


class Share(NamedTuple):
    """A proportion's two masses, and the sums over the draws of their squares and product."""

    hit: Amount
    other: Amount
    hit_squares: Amount
    other_squares: Amount
    shared: Amount
    # What one more draw would weigh, if all of it were hits or none of it.
    unseen_hit: Amount
    unseen_other: Amount

    @classmethod
    def of(cls, counts: Counts, hits: tuple[str, ...], others: tuple[str, ...]) -> Share:
        spread, sides = counts.spread, [list(map(CELLS.index, side)) for side in (hits, others)]
        cells, likely = counts.cells, spread.unseen or spread.row_weight
        hit, other = (sum(np.asarray(cells[i], float) for i in side) for side in sides)
        unseen = [reduce(np.maximum, (likely[i] for i in side)) for side in sides]
        if spread.overlap is None:
            squares = [sum(cells[i] * spread.row_weight[i] for i in side) for side in sides]
            return cls(hit, other, squares[0], squares[1], 0.0, *unseen)
        moments = counts.moments
        (first, shared), (_, second) = (
            [moments[a][:, b].sum(axis=(0, 1)) for b in sides] for a in sides
        )
        unit = divide(first + 2 * shared + second, hit + other)
        return cls(hit, other, first, second, shared, *(np.fmax(each, unit) for each in unseen))

    @property
    def draws(self) -> Array:
        """How many draws of equal mass these are worth, if each is all hits or none."""
        squares = self.hit_squares + 2 * self.shared + self.other_squares
        return divide((self.hit + self.other) ** 2, squares)


def _mean_weight(mass: Amount, squares: Amount, unseen: Amount, doubt: float) -> Array:
    seen = np.where(mass > 0, divide(squares, mass), unseen)
    extra = doubt * np.maximum(unseen, seen)
    return np.where(extra > 0, divide(squares + extra**2 / (doubt or 1), mass + extra), seen)


def few_draws(draws: Amount, level: float) -> Array:
    """By how much a variance that so few draws estimate must grow, after Student's t."""
    freedom = np.maximum(draws - 1, 1e-3)
    return np.asarray(
        (1 + 1 / freedom) * (1 + (normal_quantile(level) ** 2 + 1) / (4 * freedom)) ** 2
    )


def _plain_sizes(
    counts: Counts, hits: tuple[str, ...], others: tuple[str, ...], level: float
) -> tuple[Array, Array, Array]:
    """A proportion, and the plain rows that would give it the same variance: downward, and up."""
    share, spread = Share.of(counts, hits, others), counts.spread
    hit, other, total = share.hit, share.other, share.hit + share.other

    def size(hit_doubt: float, other_doubt: float) -> Array:
        hit_weight = _mean_weight(hit, share.hit_squares, share.unseen_hit, hit_doubt)
        other_weight = _mean_weight(other, share.other_squares, share.unseen_other, other_doubt)
        noise = other * hit_weight + hit * other_weight - 2 * share.shared
        rows = divide(total**2, np.maximum(noise, 1e-12 * total))
        if spread.overlap is None:
            return rows
        return np.asarray(np.clip(share.draws, rows / few_draws(share.draws, level), rows))

    if spread.is_plain:
        return divide(hit, total), (rows := size(0, 0)), rows
    # Each end allows for a heavy draw that the sample happened to miss on its side.
    doubt = WEIGHT_DOUBT if spread.overlap is None else UNIT_DOUBT
    return divide(hit, total), size(0, doubt), size(doubt, 0)


def _share_interval(
    counts: Counts, hits: tuple[str, ...], others: tuple[str, ...], level: float
) -> Interval:
    share, downward, upward = _plain_sizes(counts, hits, others, level)
    low, high = wilson(share, downward, level)
    return low, high if upward is downward else wilson(share, upward, level)[1]


_ESTIMATED = ((("tp",), ("fn",)), (("fp",), ("tn",)), (("tp", "fn"), ("fp", "tn")))


def _shifted(counts: Counts, level: float) -> Iterator[list[Counts]]:
    """For each thing that the sample estimates, the counts at both ends of its interval."""
    for (flagged,), (passed,) in _ESTIMATED[:2]:
        size = getattr(counts, flagged) + getattr(counts, passed)
        ends = _share_interval(counts, (flagged,), (passed,), level)
        yield [replace(counts, **{flagged: end * size, passed: (1 - end) * size}) for end in ends]
    if not counts.fixed_prevalence:
        tn, fp = (divide(cell, counts.negatives) for cell in (counts.tn, counts.fp))
        fn, tp = (divide(cell, counts.positives) for cell in (counts.fn, counts.tp))
        yield [
            replace(counts, tn=tn * (1 - end), fp=fp * (1 - end), fn=fn * end, tp=tp * end)
            for end in _share_interval(counts, *_ESTIMATED[2], level)
        ]


def _correlations(counts: Counts) -> Iterator[tuple[int, int, Array]]:
    """Between those estimates. With plain rows there are none."""
    moments, cells, slopes = counts.moments, np.array(np.broadcast_arrays(*counts.cells)), []
    for hits, others in _ESTIMATED[: 2 if counts.fixed_prevalence else 3]:
        is_hit, is_other = _indicator(hits), _indicator(others)
        hit, other = (np.tensordot(side, cells, 1) for side in (is_hit, is_other))
        slopes.append(np.multiply.outer(is_hit, other) - np.multiply.outer(is_other, hit))
    for (i, a), (j, b) in combinations(enumerate(slopes), 2):
        scale = np.sqrt(np.abs(product(moments, a, a) * product(moments, b, b)))
        yield i, j, np.nan_to_num(divide(product(moments, a, b), scale)).clip(-1, 1)


def _propagated(metric: Metric, counts: Counts, level: float) -> Interval:
    """Add up the effects of those shifts, in quadrature and on each side separately."""
    value = metric(counts)
    changes = [[metric(end) - value for end in ends] for ends in _shifted(counts, level)]
    signs = [np.sign(np.nan_to_num(high) - np.nan_to_num(low)) for low, high in changes]
    correlations = [] if counts.spread.is_plain else list(_correlations(counts))

    def reach(furthest: np.ufunc) -> Array:
        parts = [furthest(furthest(*ends), 0) for ends in changes]
        square = sum(part**2 for part in parts)
        for i, j, correlation in correlations:
            square = square + 2 * correlation * signs[i] * signs[j] * parts[i] * parts[j]
        return np.asarray(np.sqrt(np.maximum(square, 0)))

    return np.maximum(value - reach(np.fmin), metric.lowest), np.minimum(value + reach(np.fmax), 1)


def _log_interval(metric: Metric, counts: Counts, level: float) -> Interval:
    """Simel's for a likelihood ratio and Woolf's for the odds ratio, on the plain sizes.

    Where a cell is empty, half a row joins each (Haldane). An infinite ratio has a lower end.
    """
    assert metric.odds
    above, below = metric.odds
    powers = {cell: (cell in above) - (cell in below) for cell in CELLS}
    rates = [_plain_sizes(counts, *sides, level) for sides in _ESTIMATED[:2]]
    correlation = 0.0 if counts.spread.is_plain else next(_correlations(counts))[2]
    value = np.where(metric.is_infinite(counts), np.inf, metric(counts))
    is_certain = (rates[0][0] % 1 == 0) & (rates[1][0] % 1 == 0)
    half = np.where((value == 0) | np.isinf(value) | is_certain, 0.5, 0.0)

    def end(sign: int) -> Array:
        log, errors = np.zeros(value.shape), []
        for ((flagged,), (passed,)), (rate, *sizes) in zip(_ESTIMATED, rates, strict=False):
            size = sizes[sign * (powers[flagged] - powers[passed]) > 0]
            rate, size = (rate * size + half) / (size + 2 * half), size + 2 * half
            slope = np.zeros(value.shape)
            for cell, share, way in ((flagged, rate, 1), (passed, 1 - rate, -1)):
                if powers[cell]:
                    log, slope = (
                        log + powers[cell] * np.log(share),
                        slope + way * powers[cell] / share,
                    )
            errors.append(slope * np.sqrt(rate * (1 - rate) / size))
        variance = errors[0] ** 2 + errors[1] ** 2 + 2 * correlation * errors[0] * errors[1]
        return np.asarray(np.exp(log + sign * normal_quantile(level) * np.sqrt(np.abs(variance))))

    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.minimum(end(-1), value), np.maximum(end(1).clip(max=LARGEST_END), value)


def interval(metric: Metric, counts: Counts, level: float = 0.95) -> Interval:
    """The two-sided interval of a metric; NaN where the metric is undefined."""
    counts = metric.evidence(counts)
    if metric.odds:
        return _log_interval(metric, counts, level)
    if not counts.fixed_prevalence:
        if metric.share:
            return _share_interval(counts, *metric.share, level)
        if metric.name == "f1":
            low, high = _share_interval(counts, ("tp",), ("fp", "fn"), level)
            return 2 * low / (1 + low), 2 * high / (1 + high)
    return _propagated(metric, counts, level)


def standard_error(metric: Metric, counts: Counts) -> float:
    """At one threshold, going by the width of the interval."""
    low, high = interval(metric, counts)
    return float(high - low) / (2 * normal_quantile(0.95))


def difference_interval(
    metric: Metric, before: Counts, after: Counts, level: float = 0.95, correlation: float = 0.0
) -> Interval:
    """The interval of `after - before` on two sets of rows (Newcombe's method)."""
    old, new = metric(before), metric(after)
    old_low, old_high = interval(metric, before, level)
    new_low, new_high = interval(metric, after, level)

    def reach(a: Array, b: Array) -> Array:
        return np.asarray(np.sqrt(np.maximum(a * a + b * b - 2 * correlation * a * b, 0)))

    change = new - old
    return change - reach(new - new_low, old_high - old), change + reach(
        new_high - new, old - old_low
    )
