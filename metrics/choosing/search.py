"""The exact best cut for a goal."""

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
    metric = goal.metric
    if not goal.maximize and goal.targets and metric:  # the most caught, even if recall is unknown
        counts = replace(counts, census=None)
    return metric(counts) if metric else -np.asarray(counts.flagged)


def search(curve: Curve, goal: Goal, ledger: Ledger | None = None) -> tuple[float | None, Region]:
    """The best cut among those that meet the targets (None if none does), and all that do.

    Among equally good cuts it takes the one with the fewest false alarms, then the most catches.
    """
    tests = target_tests(curve, goal)
    best: float | None = None
    best_value, best_fp = -np.inf, np.inf
    switches, was_met = [], False
    for cuts in curve.sweep(positives_only=not tests and ledger is None):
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
        tied = np.flatnonzero(values >= top - slack)
        index = tied[counts.fp[tied] == counts.fp[tied[0]]][-1]
        if top > best_value + slack or counts.fp[index] == best_fp:
            best, best_value, best_fp = float(cuts.scores[index]), top, counts.fp[index]
    return best, Region(np.concatenate(switches))
