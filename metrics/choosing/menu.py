"""Every choice that one set of rows allows, with what it costs and how many rows it takes."""

from dataclasses import dataclass, replace

import numpy as np

from ..counting.costs import Ledger
from ..counting.counts import Array, Counts
from ..counting.curve import Curve
from ..counting.cuts import Cuts
from .goal import Goal
from .search import cuts_to_try, objective
from .targets import Test, target_tests

# The metrics that say nothing about rightly passed rows count by positives, and others by rows.
_BY_POSITIVES = ("precision", "recall", "f1", "fbeta")


@dataclass(frozen=True)
class Menu:
    """Cuts from the highest down. A cost is infinite where a target rules the cut out.

    One threshold costs `by_lower[cut]`. A band costs `by_lower[low] + by_upper[high]`.
    """

    curve: Curve
    scores: Array
    flagged: Array
    by_lower: Array
    by_upper: Array | None = None

    def take(self, kept: Array) -> Menu:
        upper = None if self.by_upper is None else self.by_upper[kept]
        return Menu(self.curve, self.scores[kept], self.flagged[kept], self.by_lower[kept], upper)

    def flagging_at_most(self, rows: float) -> Menu:
        return replace(self, by_lower=np.where(self.flagged <= rows, self.by_lower, np.inf))

    def thresholds(self, low: int, high: int) -> list[float]:
        return self.curve.shorten(self.scores[[low, high]])


def _where_met(costs: Array, tests: list[Test], cuts: Cuts, counts: Counts) -> Array:
    for test in tests:
        costs = np.where(test(cuts, counts), costs, np.inf)
    return costs


def threshold_menu(curve: Curve, goal: Goal, ledger: Ledger | None) -> Menu:
    """Within the goal's rate targets. Its costs add up over groups or classes."""
    tests, chunks, weight = target_tests(curve, goal.only(*goal.rates)), [], 1.0
    if goal.metric and not ledger:
        weight = curve.positives + curve.negatives * (goal.metric.name not in _BY_POSITIVES)
    for cuts in cuts_to_try(curve, goal, ledger, bool(tests)):
        counts = curve.tally(cuts)
        costs = -weight * np.nan_to_num(objective(goal, ledger, counts, cuts))
        chunks.append((cuts.scores, counts.flagged, _where_met(costs, tests, cuts, counts)))
    return Menu(curve, *map(np.concatenate, zip(*chunks, strict=True)))


def band_menu(ledger: Ledger, goal: Goal) -> Menu:
    """Within all the goal's targets, each at the edge that it concerns."""
    curve, chunks = ledger.curve, []
    lower_tests, upper_tests = (target_tests(curve, edge) for edge in goal.edges)
    for cuts in curve.sweep():
        counts, (by_lower, by_upper) = curve.tally(cuts), ledger.band_parts(cuts)
        by_lower = _where_met(by_lower, lower_tests, cuts, counts)
        by_upper = _where_met(by_upper, upper_tests, cuts, counts)
        chunks.append((cuts.scores, counts.flagged, by_lower, by_upper))
    return Menu(curve, *map(np.concatenate, zip(*chunks, strict=True)))
