"""Weighted rows and repeated ids, as the number of plain rows that would say as much."""

from typing import NamedTuple

import numpy as np

from ..counting.counts import CELLS, Array, Counts, divide
from ..counting.curve import Curve
from ..counting.definitions import METRICS
from ..counting.intervals import Share, product

MOST_ROWS_LOOKED_AT = 300_000
QUARTERS = (0.25, 0.5, 0.75)


class Trials(NamedTuple):
    """A rate at some cuts, for a binomial test. For plain rows these are the counts themselves."""

    misses: Array
    trials: Array
    draws: Array  # the trials if each unit were all right or all wrong, so blind to the labels
    mass: Array


def as_trials(counts: Counts, name: str) -> Trials:
    """Match a beta distribution to the rate's variance, with one more draw that is all wrong.

    Without that draw, a cut at which no error was seen would have no variance.
    """
    sides = METRICS[name].share
    assert sides
    share, (right, wrong) = Share.of(counts, *sides), (CELLS.index(side[0]) for side in sides)
    extra, moments = share.unseen_other, counts.moments
    total = share.hit + share.other + extra
    error = (share.other + extra) / total
    moments[wrong, wrong] += extra**2
    slopes = np.zeros(moments.shape[1:])
    slopes[right], slopes[wrong] = -error, 1 - error
    if counts.fixed_prevalence and right // 2 != wrong // 2:  # it rests on both classes' rates
        lost, cells = right ^ 1, counts.cells  # the other cell of the right answers' class
        moments[lost, lost] += Share.of(counts, (CELLS[right],), (CELLS[lost],)).unseen_other ** 2
        pull = error * (1 - error) * total
        slopes[[wrong, wrong ^ 1]] -= pull / (cells[wrong] + cells[wrong ^ 1] + extra)
        slopes[[right, lost]] += pull / (cells[right] + cells[lost])
    squares = share.hit_squares + 2 * share.shared + share.other_squares + extra**2
    variance = product(moments, slopes, slopes) / (total**2 + squares)
    size = np.where(share.hit > 0, divide(error * (1 - error), variance) - 1, total / extra)
    return Trials(error * size - 1, size - 1, np.nan_to_num(share.draws), total - extra)


def variance_of_sum(curve: Curve, deviations: Array, rows: Array | slice) -> float:
    """Of the sum over these rows of their mass times a deviation from some mean."""
    parts = deviations * curve.row_mass(rows)
    if curve.units:
        return float(np.sum(np.bincount(curve.units.codes[rows], parts) ** 2))
    counts = 1 if curve.row_counts is None else np.maximum(curve.row_counts[rows], 1)
    return float(np.sum(parts**2 / counts))


def _effective_in_class(curve: Curve, rows: Array) -> float:
    scores, mass = curve.scores[rows], curve.row_mass(rows)
    plain = seen = 0.0
    for cut in np.quantile(scores, QUARTERS, method="lower"):
        for is_above in (scores >= cut, scores > cut):
            share = np.average(is_above, weights=mass)
            plain += share * (1 - share)
            seen += variance_of_sum(curve, is_above - share, rows) / mass.sum() ** 2
    fewest = mass.sum() ** 2 / variance_of_sum(curve, np.ones(len(rows)), rows)
    most = len(rows) if curve.row_counts is None else curve.row_counts[rows].sum()
    return float(np.clip(plain / seen * (1 - 1 / fewest), fewest, most) if seen else fewest)


def effective_rows(curve: Curve) -> int:
    """About how many plain rows would say as much about where each class's scores lie."""
    if curve.is_plain:
        return curve.rows
    if not curve.units:
        sides = (side for side in (curve.positive, curve.negative) if len(side))
        return round(sum(side.mass(0) ** 2 / side.squares(0)[1] for side in sides))
    found = 0.0
    for is_member in (curve.is_positive, ~curve.is_positive):
        rows = some = np.flatnonzero(is_member)
        if len(rows) > MOST_ROWS_LOOKED_AT and curve.units.count > 1000:
            kept = np.random.default_rng(0).random(curve.units.size) * len(rows)
            some = rows[(kept < MOST_ROWS_LOOKED_AT)[curve.units.codes[rows]]]
        if len(weighty := some[curve.row_mass(some) > 0]):
            found += _effective_in_class(curve, weighty) * len(rows) / len(some)
    return min(round(found), curve.rows)
