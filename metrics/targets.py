"""Which cuts meet a goal's targets, as observed or with a confidence."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable

import numpy as np

from .counts import Amount, Array, Counts
from .curve import Curve, Cuts
from .definitions import METRICS
from .goal import Goal

Test = Callable[[Cuts, Counts], Array]
REACH = 0.6  # a start that needs more recall than this is seldom met, and wastes error budget
ROUNDING = 1e-12  # sums of weights are not exact


def _binomial_cdf(misses: Amount, trials: Amount, target: float) -> Amount:
    """The chance of so few misses if the true rate were only `target`."""
    from scipy.special import betainc

    return betainc(trials - misses, misses + 1, target)


def misses_allowed(trials: int, target: float, risk: float) -> int:
    """The most misses in `trials` that still confirm the rate; -1 if even none would not."""
    confirming = bisect_right(
        range(trials), risk, key=lambda misses: _binomial_cdf(misses, trials, target)
    )
    return confirming - 1


def ladder_starts(positives: float, target: float, risk: float) -> list[int]:
    """The numbers of flagged rows at which the precision test gets more error budget.

    >>> ladder_starts(200, 0.9, 0.05)
    [36, 72]
    """

    def first(rungs: int) -> int:
        return math.ceil(math.log(risk / rungs) / math.log(target))

    rungs = 1
    while first(rungs + 1) * 2**rungs <= REACH * positives / target:
        rungs += 1
    return [first(rungs) * 2**rung for rung in range(rungs)]


class PrecisionLadder:
    """Fixed-sequence tests of precision, from the highest cut down. Feed it the cuts in order.

    Testing every cut on its own would find a lucky one far more often than `risk` allows.
    """

    def __init__(self, curve: Curve, target: float, risk: float) -> None:
        self._curve = curve
        # Rebalanced classes move the target: this is the same demand in real rows.
        positive = curve.positive.unit * curve.scale[0]
        negative = curve.negative.unit * curve.scale[1]
        self._target = target * negative / (target * negative + (1 - target) * positive)
        possible = self._target < 1
        self._starts = ladder_starts(curve.positive.rows(0), self._target, risk) if possible else []
        self._instalment = risk / max(len(self._starts), 1)
        self._budget = 0.0

    def __call__(self, cuts: Cuts, counts: Counts) -> Array:
        false = self._curve.negative.rows(cuts.negative)
        flagged = false + self._curve.positive.rows(cuts.positive)
        passed = np.zeros(len(flagged), bool)
        begin = 0
        while begin < len(flagged):
            while self._starts and flagged[begin] >= self._starts[0]:
                self._starts.pop(0)
                self._budget += self._instalment
            end = int(np.searchsorted(flagged, self._starts[0])) if self._starts else len(flagged)
            if self._budget:
                run = self._passing_run(false[begin:end], flagged[begin:end])
                passed[begin : begin + run] = True
                if begin + run < end:
                    self._budget = 0.0
            begin = end
        return passed

    def _passing_run(self, false: Array, flagged: Array) -> int:
        """How many of these cuts pass before the first failure."""
        # More false rows or fewer flagged rows only hurt, so one test can clear a whole stretch.
        if _binomial_cdf(min(false[-1], flagged[0]), flagged[0], self._target) <= self._budget:
            return len(false)
        if len(false) <= 64:
            passes = _binomial_cdf(false, flagged, self._target) <= self._budget
            return len(false) if passes.all() else int(passes.argmin())
        half = len(false) // 2
        run = self._passing_run(false[:half], flagged[:half])
        return run if run < half else half + self._passing_run(false[half:], flagged[half:])


def observed_test(name: str, target: float) -> Callable[[Counts], Array]:
    """Whether counts meet one target as they stand. An undefined metric never does."""
    if name == "flagged":
        return lambda counts: counts.flagged <= target * (1 + ROUNDING)
    return lambda counts: METRICS[name](counts) >= target - ROUNDING


def _test(curve: Curve, goal: Goal, name: str) -> Test:
    target = goal.targets[name]
    if name == "flagged" or goal.confidence is None:
        observed = observed_test(name, target)
        return lambda cuts, counts: observed(counts)
    risk = (1 - goal.confidence) / len(goal.rates)
    if name == "precision":
        return PrecisionLadder(curve, target, risk)
    size = int((curve.positive if name == "recall" else curve.negative).rows(0))
    allowed = misses_allowed(size, target, risk)
    if name == "recall":
        return lambda cuts, counts: size - curve.positive.rows(cuts.positive) <= allowed
    return lambda cuts, counts: curve.negative.rows(cuts.negative) <= allowed


def target_tests(curve: Curve, goal: Goal) -> list[Test]:
    """One test per target, each good for one sweep from the top."""
    return [_test(curve, goal, name) for name in goal.targets]
