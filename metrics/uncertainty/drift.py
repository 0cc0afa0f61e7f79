"""Whether a rate has moved over time, and which rows then speak for the present.

Even the latest rows lag the last day under a creep, so the fitted lag is added to the target.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..counting.counts import Array
from ..counting.curve import Curve
from ..counting.definitions import METRICS
from ..counting.thinning import quantiles, spread_cuts
from .effective import variance_of_sum
from .trends import Series, scatter, shapes_over

PERIODS = 40
FEWEST_ERRORS = 10
SMALLEST_SHARE = 0.04  # of the rows, on either side of a change
WIDER = (3, 9, 27)  # the odds of an error at the wider cuts, against those that the target allows
LOOKS = 30  # all the shapes and cuts, as so many independent tests
BETTER_LOOKS = 1000  # a change for the better breaks no promise, so it must be plain to see
# A shift in the scores moves the odds more at the promised cut than at a wider one, and more
# again than in the bulk of the negatives. That is known only to within the share `UNSURE`.
WIDE, BULK, UNSURE = 1.15, 1.6, 0.3
BULK_SHARE = 0.3  # of the negatives, above the cut that stands for their bulk
STRICTER = 1.1  # likewise for the cut that is promised, against the one that just meets the target
SHAPE_ERROR = 0.25  # of a lag, for being fitted with shapes that are too simple
PROMISED_SHARE = 0.3  # of the errors that the target allows, a promised cut has about so many
MISFIT = 2.5  # standard errors; past them, the share `FORGOTTEN` of the history is dropped
FORGOTTEN = 0.3


@dataclass(frozen=True)
class Drift:
    """A promise rests on the rows `since` a day, with `lag` added to its target's log-odds."""

    since: np.datetime64
    lag: float
    is_worse: bool


class _Look(NamedTuple):
    """A rate at a cut, and how a change in it carries over to the rate `at_target`."""

    name: str
    cut: float
    factor: float
    at_target: tuple[str, float]


def _odds(rate: float) -> float:
    return max((1 - rate) / rate, 1e-3)


def _looks(curve: Curve, name: str, target: float) -> Iterator[_Look]:
    """Where the rate meets its target, and wider cuts, whose many errors show a trend sooner."""
    cuts = spread_cuts(curve, 400)
    rates, odds = METRICS[name](curve.tally(cuts)), _odds(target)
    allowed = [odds, *(odds * times for times in WIDER if times <= 3 or odds * times <= 1.01)]
    met = [cuts.scores[rates >= 1 / (1 + each)] for each in allowed]
    scores = list(dict.fromkeys(m[0 if name == "recall" else -1] for m in met if len(m)))
    # With a set prevalence, the mix of the classes is not in doubt.
    is_set = name == "precision" and curve.prevalence is not None
    for each in ("specificity", "recall") if is_set else (name,):
        for cut in scores:
            yield _Look(each, cut, 1 if cut == scores[0] else WIDE, (each, scores[0]))
    if name != "recall" and scores:
        bulk = quantiles(curve.negative, np.array([1 - BULK_SHARE]))[0]
        if bulk < scores[0]:
            yield _Look("specificity", bulk, BULK, ("specificity" if is_set else name, scores[0]))


class _Calendar:
    """A curve's days, in periods of about as many rows each."""

    def __init__(self, curve: Curve, days: Array) -> None:
        first, last = curve.span
        self.curve, self._is_dated = curve, ~np.isnat(days)
        self._day = days.view(np.int64).clip(first, last) - first
        some = slice(None, None, len(days) // 100_000 + 1)
        dated = self._day[some][self._is_dated[some]]
        daily = np.bincount(dated, curve.row_mass(some)[self._is_dated[some]], last - first + 1)
        seen, before = np.flatnonzero(daily), (daily.cumsum() - daily) / (daily.sum() or 1)
        firsts = np.unique((before[seen] * PERIODS).astype(int), return_index=True)[1]
        self._edges = np.append(0, seen[firsts[1:]])
        self.starts = (self._edges + first).astype("datetime64[D]")
        times = self._by_period(daily * np.linspace(0, 1, len(daily))) / self._by_period(daily)
        self._shapes = shapes_over(times, np.abs(before[self._edges] - 0.5) <= 0.5 - SMALLEST_SHARE)

    def _by_period(self, daily: Array) -> Array:
        return np.add.reduceat(daily, self._edges)

    def series(self, name: str, cut: float) -> Series | None:
        curve, days = self.curve, self.curve.span[1] - self.curve.span[0] + 1
        is_flagged = curve.scores >= curve.scores.dtype.type(cut)
        concerned = {"precision": is_flagged, "recall": curve.is_positive}.get(name)
        rows = np.flatnonzero(
            (~curve.is_positive if concerned is None else concerned) & self._is_dated
        )
        is_error, day = is_flagged[rows] != curve.is_positive[rows], self._day[rows]
        mass = curve.row_mass(rows)
        right, wrong = np.bincount(2 * day + is_error, mass, 2 * days).reshape(-1, 2).T
        if not (right.any() and wrong.any()):
            return None
        rate, unit = wrong.sum() / mass.sum(), _mass_of_a_row(curve, rows, mass)
        lever = None if curve.is_plain else day - (mass @ day) / mass.sum()
        # Weights, and units whose rows come in a burst, make a trend out of less.
        if lever is not None and (plain := rate * (1 - rate) * (mass @ lever**2)):
            unit = max(unit, variance_of_sum(curve, (is_error - rate) * lever, rows) / plain)
        sizes, errors = self._by_period(right + wrong) / unit, self._by_period(wrong) / unit
        wider = scatter(sizes, errors)
        return Series(self._shapes, sizes / wider, errors / wider)


def _mass_of_a_row(curve: Curve, rows: Array, mass: Array) -> float:
    counts = 1 if curve.row_counts is None else curve.row_counts[rows].clip(1)
    return float(mass @ (mass / counts) / mass.sum())


def _from_each(values: Array) -> Array:
    """The sums from each period to the last."""
    return np.asarray(np.cumsum(values[..., ::-1], axis=-1)[..., ::-1])


def _window(
    seen: Series, factor: float, narrow: Series, odds: float, z: float
) -> tuple[int, float]:
    """The first period of the window that bounds the last day best, and its lag with a margin."""
    from scipy.special import expit, logit

    shape = fit = seen.alone
    if narrow is not seen:
        expected = factor * shape.change
        fit = narrow.fit(expected, factor**2 * shape.variance + (UNSURE * expected) ** 2)
    sizes = narrow.rows + 1e-9
    rows, chances = _from_each(sizes), expit(fit.level[:, None] + fit.change[:, None] * seen.shapes)
    lags = (fit.level + fit.change)[:, None] - logit(_from_each(chances * sizes) / rows)
    lags *= STRICTER
    lag = shape.support @ lags
    levers = 1 - _from_each(seen.shapes * sizes) / rows
    doubt = shape.support @ (fit.variance[:, None] * levers**2 + (lags - lag) ** 2)
    doubt += (SHAPE_ERROR * lag) ** 2
    noise = 1 / (
        _from_each(narrow.rows - narrow.errors) * PROMISED_SHARE * odds * np.exp(-lag.clip(0)) + 0.5
    )
    best = 1 + int((z * np.sqrt(doubt + noise) - lag.clip(max=0))[1:].argmin())
    margin = z * (np.sqrt(doubt + noise) - np.sqrt(noise))
    return best, max(float(lag[best] + margin[best]), 0.0)


def _own_drift(
    curve: Curve, name: str, target: float, risk: float, known: Drift | None = None
) -> Drift | None:
    """With a `known` drift, these are the latest rows of a history that no one shape fits."""
    if curve.days is None or curve.span[0] == curve.span[1] or not curve.has_both_classes:
        return known
    calendar, looks = _Calendar(curve, curve.days), list(_looks(curve, name, target))
    every = {look[:2]: calendar.series(*look[:2]) for look in looks if calendar.starts[1:].size}
    usable = [
        (series, look)
        for look in looks
        if (series := every.get(look[:2]))
        and min(series.errors.sum(), (series.rows - series.errors).sum()) >= FEWEST_ERRORS
    ]
    if not usable:
        return known
    worse, better = (np.array([(s.trends * sign).max() for s, _ in usable]) for sign in (1, -1))
    is_worse = bool(worse.max() > NormalDist().inv_cdf(1 - risk / LOOKS))
    is_better = better.max() > NormalDist().inv_cdf(1 - risk / BETTER_LOOKS)
    if not (known or is_worse or is_better):
        return None
    # With no trend left to see, the look with the most errors bounds what there may still be.
    sizes = worse if is_worse else better if is_better else [s.errors.sum() for s, _ in usable]
    series, look = usable[int(np.argmax(sizes))]
    narrow, z = every[look.at_target] or series, NormalDist().inv_cdf(1 - risk)
    first, lag = _window(series, look.factor, narrow, _odds(target), z)
    found = Drift(calendar.starts[first], lag, is_worse or bool(known and known.is_worse))
    if series.misfit < MISFIT:
        return found
    later = calendar.starts[math.ceil(FORGOTTEN * len(calendar.starts))]
    return _own_drift(
        since(curve, later), name, target, risk, replace(found, since=max(later, found.since))
    )


def since(curve: Curve, day: np.datetime64) -> Curve:
    """The rows from that day on, as a sample of their own."""
    latest = curve.subset(np.flatnonzero(curve.is_since(day)))
    latest.whole = curve.whole
    if curve.has_fixed_prevalence and latest.has_both_classes:
        return latest.in_production(curve.prevalence, curve.volume)
    return latest


def find_drift(curve: Curve, name: str, target: float, risk: float) -> Drift | None:
    """For a promise of this rate. A group also takes what all the rows show more clearly."""
    if curve.days is None:
        return None
    key = name, target, risk, curve.prevalence
    if key not in curve.drifts:
        own = _own_drift(curve, name, target, risk)
        shared = curve.whole and find_drift(curve.whole, name, target, risk)
        found = [each for each in (own, shared) if each and (each is own or each.is_worse)]
        curve.drifts[key] = max(found, key=lambda each: (each.is_worse, each.since), default=None)
    drift: Drift | None = curve.drifts[key]
    return drift
