"""Whether a rate has moved over time, and which rows then speak for the present.

Even the latest rows lag the last day under a creep, so the fitted lag is added to the target.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..counting.counts import Array
from ..counting.curve import Curve
from ..counting.definitions import METRICS
from ..counting.thinning import quantiles, spread_cuts
from .periods import Calendar
from .trends import Series, expit, logit

WIDER = (3, 9, 27)  # the odds of an error at the wider cuts, against those that the target allows
LOOKS = 36  # all the shapes and cuts, as so many independent tests
BETTER_LOOKS = 1000  # a change for the better breaks no promise, so it must be plain to see
# A shift in the scores moves the odds more at the promised cut than at a wider one, and more
# again than in the bulk of the negatives. That is known only to within the share `UNSURE`.
WIDE, BULK, UNSURE = 1.15, 1.6, 0.3
BULK_SHARE = 0.3  # of the negatives, above the cut that stands for their bulk
STRICTER = 1.1  # likewise for the cut that is promised, against the one that just meets the target
# The error of a lag, as a share of it. A change that shows best in the bulk of a class is a shift,
# which carries over to any cut. One in the tail may be a new kind of row, which does not.
SHIFT_ERROR, TAIL_ERROR = 0.25, 0.6
PROMISED_SHARE = 0.3  # of the errors that the target allows, a promised cut has about so many
MISFIT = 2.5  # standard errors; past them, the share `FORGOTTEN` of the history is dropped
FORGOTTEN = 0.3
STEADY_LAG = 0.05
SECOND_CAUSE = 2.5  # standard errors


@dataclass(frozen=True)
class Drift:
    """A promise rests on the rows `since` a day, with `lag` added to its target's log-odds."""

    since: np.datetime64
    lag: float
    is_worse: bool
    latest: np.datetime64  # the rows from this day on are much like the present


_FOUND = WeakKeyDictionary[Curve, dict[tuple[str, float, float], Drift | None]]()


class _Look(NamedTuple):
    """A rate at a cut, and how a change in it carries over to the rate `at_target`."""

    name: str
    cut: float
    factor: float
    at_target: tuple[str, float]
    error: float = TAIL_ERROR
    is_bulk: bool = False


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
            is_shift = name == "recall" or cut not in scores[:2]
            factor, error = 1 if cut == scores[0] else WIDE, SHIFT_ERROR if is_shift else TAIL_ERROR
            yield _Look(each, cut, factor, (each, scores[0]), error)
    if name != "recall" and scores:
        bulk = quantiles(curve.negative, np.array([1 - BULK_SHARE]))[0]
        if bulk < scores[0]:
            at_target = "specificity" if is_set else name, scores[0]
            yield _Look("specificity", bulk, BULK, at_target, SHIFT_ERROR, True)
    if name == "precision" and scores and not is_set:
        # Positives that score lower thin out the catches, by the share that is missed.
        missed = 1 - float(METRICS["recall"](curve.tally(curve.locate(scores[0]))))
        bulk = quantiles(curve.positive, np.array([0.5]))[0]
        yield _Look("recall", bulk, min(missed + 0.25, 1), (name, scores[0]), SHIFT_ERROR, True)


def _from_each(values: Array) -> Array:
    """The sums from each period to the last."""
    return np.asarray(np.cumsum(values[..., ::-1], axis=-1)[..., ::-1])


def _window(
    causes: list[tuple[Series, _Look]], narrow: Series, odds: float, z: float
) -> tuple[int, float]:
    """The first period of the window that bounds the last day best, and its lag with a margin.

    The first of the `causes` shows the shape of the change, and the effects of all add up.
    """
    seen, look = causes[0]
    shape = fit = seen.alone
    if narrow is not seen:
        expected = np.sum([each.factor * s.alone.change for s, each in causes], axis=0)
        variance = np.sum([each.factor**2 * s.alone.variance for s, each in causes], axis=0)
        fit = narrow.fit(expected, variance + (UNSURE * expected) ** 2)
    sizes = narrow.rows + 1e-9
    rows, chances = _from_each(sizes), expit(fit.level[:, None] + fit.change[:, None] * seen.shapes)
    lags = (fit.level + fit.change)[:, None] - logit(
        (_from_each(chances * sizes) / rows).clip(1e-12, 1 - 1e-12)
    )
    lags *= STRICTER
    lag = shape.support @ lags
    levers = 1 - _from_each(seen.shapes * sizes) / rows
    doubt = shape.support @ (fit.variance[:, None] * levers**2 + (lags - lag) ** 2)
    doubt += (look.error * lag) ** 2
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
    if not (curve.has_both_classes and (calendar := Calendar.of(curve))):
        return known
    looks = list(_looks(curve, name, target))
    every = {look[:2]: calendar.series(*look[:2]) for look in looks}
    usable = [(series, look) for look in looks if (series := every[look[:2]]) and series.has_enough]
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
    causes = [(series, look)]
    for (other, its), trend in zip(usable, worse, strict=True):  # both classes may have moved
        if look.is_bulk and its.is_bulk and its is not look and trend > SECOND_CAUSE:
            causes.append((other, its))
    first, lag = _window(causes, narrow, _odds(target), z)
    latest = calendar.starts[max(first, series.settled) if is_worse or is_better else first]
    if known:
        latest, is_worse = max(latest, known.latest), is_worse or known.is_worse
    found = Drift(calendar.starts[first], lag, is_worse, latest)
    if series.misfit < MISFIT:
        return found
    later = calendar.starts[math.ceil(FORGOTTEN * len(calendar.starts))]
    found = replace(found, since=max(later, found.since), latest=max(later, latest))
    return _own_drift(since(curve, later), name, target, risk, found)


def since(curve: Curve, day: np.datetime64) -> Curve:
    """The rows from that day on, as a sample of their own."""
    latest = curve.subset(np.flatnonzero(curve.is_since(day)))
    latest.whole = curve.whole
    if curve.has_fixed_prevalence and latest.has_both_classes:
        return latest.in_production(curve.prevalence, curve.volume)
    return latest


def _is_steady(curve: Curve, drift: Drift, name: str, target: float, risk: float) -> bool:
    """Whether these rows are enough to show that a change elsewhere has passed them by."""
    own = _own_drift(curve, name, target, risk, drift)
    return own is not None and own is not drift and own.lag < STEADY_LAG


def find_drift(curve: Curve, name: str, target: float, risk: float) -> Drift | None:
    """For a promise of this rate. A group takes on what all the rows show, unless it is steady."""
    if curve.days is None:
        return None
    known, key = _FOUND.setdefault(curve, {}), (name, target, risk)
    if key not in known and name == "npv":
        known[key] = find_drift(curve.mirrored, "precision", target, risk)
    if key not in known:
        own = _own_drift(curve, name, target, risk)
        shared = find_drift(curve.whole, name, target, risk) if curve.whole else None
        if shared and not (shared.is_worse and (own or not _is_steady(curve, shared, *key))):
            shared = None
        found = filter(None, (own, shared))
        known[key] = max(found, key=lambda each: (each.is_worse, each.since), default=None)
    return known[key]
