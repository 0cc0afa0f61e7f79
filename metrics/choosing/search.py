"""The exact best cut for a goal."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..counting.costs import Ledger
from ..counting.counts import ROUNDING, Array, Counts
from ..counting.curve import Curve
from ..counting.cuts import Cuts
from .goal import Goal
from .targets import Region, target_tests


def objective(goal: Goal, ledger: Ledger | None, counts: Counts, cuts: Cuts | None = None) -> Array:
    """What the goal wants as high as possible. Per-row costs need the `cuts`."""
    if ledger:
        return -np.asarray(ledger.money(cuts, counts).total if cuts else ledger.total_of(counts))
    if goal.is_equal_error:
        return np.asarray(1 - np.abs(counts.share_of_class("fn") - counts.share_of_class("fp")))
    metric = goal.metric
    if not goal.maximize and goal.targets and metric:  # the most caught, even if recall is unknown
        counts = replace(counts, census=None)
    return metric(counts) if metric else -np.asarray(counts.flagged)


def cuts_to_try(curve: Curve, goal: Goal, ledger: Ledger | None, has_tests: bool) -> Iterator[Cuts]:
    """A metric alone never gains from a cut that adds only false alarms."""
    return curve.sweep(positives_only=not (has_tests or ledger or goal.is_equal_error))


def _unbeaten(tied: Array) -> Array:
    """Of columns of a cut, its false alarms and its catches: those that no other beats outright."""
    if tied.shape[1] == 1:
        return tied
    tied = tied[:, np.diff(tied[1], append=np.inf) > 0]
    return tied[:, np.diff(tied[2], prepend=-np.inf) > 0]


def optima(curve: Curve, goal: Goal, ledger: Ledger | None = None) -> tuple[list[float], Region]:
    """The equally best cuts among those that meet the targets, highest first, and all that do."""
    tests = target_tests(curve, goal)
    best, best_value = np.empty((3, 0)), -np.inf
    switches, was_met = [], False
    for cuts in cuts_to_try(curve, goal, ledger, bool(tests)):
        counts = curve.tally(cuts)
        met = np.ones(len(cuts.scores), bool)
        for test in tests:
            met &= test(cuts, counts)
        switches.append(cuts.scores[met != np.concatenate([[was_met], met[:-1]])])
        was_met = bool(met[-1])
        if not met.any():
            continue
        values = np.where(met, objective(goal, ledger, counts, cuts), np.nan)
        top = float(np.fmax.reduce(values))
        slack = ROUNDING * abs(top)
        if not top >= best_value - slack:
            continue
        if top > best_value + slack:
            best, best_value = best[:, :0], top
        tied = np.flatnonzero(values >= top - slack)
        best = _unbeaten(np.hstack([best, [cuts.scores[tied], counts.fp[tied], counts.tp[tied]]]))
    return best[0].tolist(), Region(np.concatenate(switches))


def search(curve: Curve, goal: Goal, ledger: Ledger | None = None) -> tuple[float | None, Region]:
    """The best cut (None if none meets the targets), and the region in which they are met.

    Among equally good cuts it takes the one with the fewest false alarms, then the most catches.
    """
    cuts, region = optima(curve, goal, ledger)
    return next(iter(cuts), None), region
