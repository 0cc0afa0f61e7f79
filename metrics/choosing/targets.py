"""Which cuts meet a goal's targets, as observed or with a confidence."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..counting.counts import ROUNDING, Array, Counts
from ..counting.curve import Curve
from ..counting.cuts import Cuts
from ..counting.definitions import METRICS
from ..uncertainty.binomial import misses_allowed
from ..uncertainty.drift import find_drift, since
from ..uncertainty.ladder import PrecisionLadder
from ..uncertainty.promises import promised_switches, switches_of
from .goal import Goal

Test = Callable[[Cuts, Counts], Array]


@dataclass(frozen=True)
class Region:
    """The cuts that meet the targets, as the descending cuts at which that switches on and off."""

    switches: Array

    @classmethod
    def of(cls, scores: Array, passed: Array) -> Region:
        """From some cuts, highest first. One between two of them passes if both do."""
        return cls(switches_of(scores, passed))

    def covers(self, cuts: Array) -> Array:
        return np.asarray(np.searchsorted(-self.switches, -cuts, side="right") % 2 == 1)

    def holds(self, curve: Curve, thresholds: ArrayLike) -> Array:
        """A region ends at a cut between labelled rows, but a blind curve's may end at any."""
        return self.covers(curve.gaps(thresholds, of_labelled=not curve.is_blind)[1])


def observed_test(name: str, target: float) -> Callable[[Counts], Array]:
    """Whether counts meet one target as they stand. An undefined metric never does."""
    if name == "flagged":
        return lambda counts: counts.flagged <= target * (1 + ROUNDING)
    return lambda counts: METRICS[name](counts) >= target - ROUNDING


def _binomial_test(curve: Curve, name: str, target: float, risk: float) -> Test:
    if name == "precision":
        return PrecisionLadder(curve, target, risk)
    size = int((curve.positive if name == "recall" else curve.negative).rows(0))
    allowed = misses_allowed(size, target, risk)
    if name == "recall":
        return lambda cuts, counts: size - curve.positive.rows(cuts.positive) <= allowed
    return lambda cuts, counts: curve.negative.rows(cuts.negative) <= allowed


def basis(curve: Curve, goal: Goal, name: str) -> tuple[Curve, float]:
    """The rows that a promise rests on, and the rate that they have to show."""
    curve, target = curve.at_worst(name), goal.rates[name]
    if not (drift := find_drift(curve, name, target, goal.risk)):
        return curve, target
    return since(curve, drift.since), target / (target + (1 - target) * math.exp(-drift.lag))


def _npv_test(rows: Curve, target: float, risk: float) -> Test:
    """Its ladder climbs from the lowest score, so it is run beforehand."""
    mirror = rows.mirrored
    if mirror.is_plain:
        ladder = PrecisionLadder(mirror, target, risk)
        chunks = [(cuts.scores, ladder(cuts, mirror.tally(cuts))) for cuts in mirror.sweep()]
        region = Region.of(*map(np.concatenate, zip(*chunks, strict=True)))
    else:
        region = Region(promised_switches(mirror, "precision", target, risk))

    def test(cuts: Cuts, counts: Counts) -> Array:
        low, high = rows.in_the_mirror(cuts.scores[[0, -1]])
        if ((low <= region.switches) & (region.switches <= high)).any():
            return region.covers(rows.in_the_mirror(cuts.scores))
        return np.full(len(cuts.scores), region.covers(low))  # most chunks hold no switch

    return test


def _test(curve: Curve, goal: Goal, name: str) -> Test:
    if name == "flagged" or goal.confidence is None:
        observed = observed_test(name, goal.targets_among(curve.size)[name])
        return lambda cuts, counts: observed(counts)
    rows, target = basis(curve, goal, name)
    if name == "npv":
        return _npv_test(rows, target, goal.risk)
    if rows is curve and curve.is_plain:
        return _binomial_test(curve, name, target, goal.risk)
    region = Region(promised_switches(rows, name, target, goal.risk))
    return lambda cuts, counts: region.covers(cuts.scores)


def _is_known(name: str, cuts: Cuts, counts: Counts) -> Array:
    return np.asarray(~np.isnan(METRICS[name](counts)))


def target_tests(curve: Curve, goal: Goal) -> list[Test]:
    """One test per target, each good for one sweep from the top."""
    tests = [_test(curve, goal, name) for name in goal.targets]
    if curve.is_blind:
        tests += [partial(_is_known, name) for name in goal.rates]
    return tests
