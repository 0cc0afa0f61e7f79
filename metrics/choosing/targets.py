"""Which cuts meet a goal's targets, as observed or with a confidence."""

from __future__ import annotations

from collections.abc import Callable

from ..counting.counts import ROUNDING, Array, Counts
from ..counting.curve import Curve, Cuts
from ..counting.definitions import METRICS
from ..uncertainty.binomial import misses_allowed
from ..uncertainty.ladder import PrecisionLadder
from .goal import Goal

Test = Callable[[Cuts, Counts], Array]


def observed_test(name: str, target: float) -> Callable[[Counts], Array]:
    """Whether counts meet one target as they stand. An undefined metric never does."""
    if name == "flagged":
        return lambda counts: counts.flagged <= target * (1 + ROUNDING)
    return lambda counts: METRICS[name](counts) >= target - ROUNDING


def _test(curve: Curve, goal: Goal, name: str) -> Test:
    target = goal.targets_among(curve.positives + curve.negatives)[name]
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
