"""How many more labels would turn a goal that is met as observed into a promise.

New rows will not copy these. So populations that fit these rows are drawn, more rows are drawn from
each, and the promise is tested on all the rows together.
"""

import math
from bisect import bisect_left

import numpy as np

from ..counting.counts import Array, divide
from ..counting.curve import Curve
from ..counting.thinning import spread_cuts
from ..uncertainty.effective import Trials
from ..uncertainty.ladder import real_target
from ..uncertainty.promises import passes, trials_at
from ..uncertainty.settling import GROWTHS, SETTLED, round_up
from .goal import RATE_TARGETS, Goal
from .targets import basis, observed_test

POPULATIONS, CUTS = 200, 96
UNSEEN_ERRORS = 0.1  # allowed for beyond the strictest cut, where none may have been seen
LEAST_HOPE = 0.25  # the share of the populations in which the goal must be within reach


class _Forecast:
    """One rate at some cuts, in each population."""

    def __init__(self, curve: Curve, goal: Goal, name: str, scores: Array) -> None:
        rows, target = basis(curve, goal, name)
        self.positives, self._seed = rows.positive.rows(0), RATE_TARGETS.index(name)
        self._order = slice(None, None, -1 if name == "npv" else 1)
        if name == "npv":
            rows, scores, name = rows.mirrored, rows.in_the_mirror(scores)[::-1], "precision"
        self.name, self.risk = name, goal.risk
        self.target = real_target(target, *rows.scale) if name == "precision" else target
        self.seen = seen = trials_at(rows, name, rows.locate(scores))
        self._way = slice(None, None, -1 if name == "recall" else 1)
        self._worth: Array | float = 1.0  # of a new row, as a trial at each cut
        misses, trials = seen.misses[self._way].clip(0), seen.trials[self._way]
        hits = np.diff(np.maximum.accumulate(trials - misses).clip(0), prepend=0)
        if name != "precision":  # every row is a trial, and a hit until the cut passes it
            size = trials[max(int(np.sum(misses <= trials * (1 - self.target))) - 1, 0)]
            misses, self._worth = np.nan_to_num(divide(misses, trials)) * size, seen.trials / size
            hits = np.array([max(size - misses.max(), 0)])
        errors = np.diff(np.maximum.accumulate(misses), prepend=0)
        errors[int(name == "recall" and len(errors) > 1)] += UNSEEN_ERRORS
        random = np.random.default_rng([0, self._seed])
        self._means = [random.gamma(each, size=(POPULATIONS, len(each))) for each in (errors, hits)]
        if name != "precision":  # how many rows there will be is the question, and not in doubt
            total = sum(each.sum(axis=1, keepdims=True) for each in self._means)
            self._means = [each * size / total for each in self._means]

    def _at_cuts(self, errors: Array, hits: Array) -> tuple[Array, Array]:
        """The errors and the trials."""
        errors = errors.cumsum(axis=1)
        rows = errors + hits.cumsum(axis=1) if self.name == "precision" else errors[:, -1:] + hits
        return errors[:, self._way], rows

    @property
    def is_reachable(self) -> Array:
        errors, trials = self._at_cuts(*self._means)
        return (errors < (1 - self.target) * trials)[:, self._order]

    def is_promised(self, growth: float) -> Array:
        random, seen = np.random.default_rng([1, self._seed]), self.seen
        errors, trials = self._at_cuts(*(random.poisson(m * (growth - 1)) for m in self._means))
        sizes = seen.draws * growth, seen.mass * growth
        grown = Trials(
            seen.misses + errors * self._worth, seen.trials + trials * self._worth, *sizes
        )
        return passes(self.name, grown, self.target, self.risk)[:, self._order]


def more_positives(curve: Curve, goal: Goal, observed_cut: float) -> int | None:
    """Enough to settle it four times in five, if it can be met at all. None if that is unlikely."""
    # No cut below the lowest positive can serve a goal better.
    scores = spread_cuts(curve, CUTS).scores[1:].clip(curve.positive.scores[0])
    cuts = curve.locate(np.unique([*scores, observed_cut])[::-1])
    limit = goal.targets_among(curve.size).get("flagged", math.inf)
    is_within = observed_test("flagged", limit)(curve.tally(cuts))
    forecasts = [_Forecast(curve, goal, name, cuts.scores) for name in goal.rates]

    def is_met(each: list[Array]) -> Array:
        return np.asarray((np.logical_and.reduce(each) & is_within).any(axis=1))

    is_hopeful = is_met([forecast.is_reachable for forecast in forecasts])
    if is_hopeful.mean() < LEAST_HOPE:
        return None

    def settles(growth: float) -> bool:
        promised = is_met([forecast.is_promised(growth) for forecast in forecasts])
        return bool(promised[is_hopeful].mean() >= SETTLED)

    if (index := bisect_left(GROWTHS, True, key=settles)) == len(GROWTHS):
        return None
    positives = min(forecast.positives for forecast in forecasts)
    return round_up(positives * (GROWTHS[index] - 1))
