"""Two thresholds: pass below the lower, review between them, block from the upper."""

import math

import numpy as np

from ..counting.costs import Costs, Ledger
from ..counting.counts import ROUNDING, Array
from ..counting.limits import Limit, rows_allowed
from ..messages import InputError, Message
from .choice import best_threshold
from .goal import Goal
from .menu import Menu, band_menu
from .shortfall import GoalNotMet, unknown


def costs_of_targets(goal: Goal) -> Costs:
    """For a band with no costs: avoid the error that no target bounds, and then avoid reviews."""
    lower, upper = goal.edges
    return Costs(fn=float(not lower.rates), fp=float(not upper.rates), review=2.0**-30)


def _window_minima(values: Array, starts: Array, ends: Array) -> Array:
    """The least of each `values[start : end + 1]`, by doubling the span each round."""
    spans, starts, ends = values[starts[0] : ends[-1] + 1], starts - starts[0], ends - starts[0]
    levels = np.log2(ends - starts + 1).astype(np.int8)
    minima = np.empty(len(ends))
    for level in range(levels.max() + 1):
        rows = np.flatnonzero(levels == level)
        minima[rows] = np.minimum(spans[starts[rows]], spans[ends[rows] + 1 - (1 << level)])
        spans = np.minimum(spans[: -(1 << level)], spans[1 << level :])
    return minima


def _cheapest(menu: Menu, most: float | None) -> tuple[int, int] | None:
    """The positions of the lower and the upper cut."""
    flagged, by_lower, by_upper = menu.flagged, menu.by_lower, menu.by_upper
    assert by_upper is not None
    # A lower cut is worth trying if it saves on the one before, and could beat reviewing nothing.
    minima = np.minimum.accumulate(by_upper)
    no_review = int((by_lower + by_upper).argmin())
    is_worth_trying = by_lower + minima <= by_lower[no_review] + by_upper[no_review]
    is_worth_trying[1:] &= by_lower[1:] < by_lower[:-1]
    is_worth_trying[no_review] = True
    lows = np.flatnonzero(is_worth_trying)
    if most is None:
        starts, minima = np.zeros_like(lows), minima[lows]
    else:
        starts = flagged.searchsorted(flagged[lows] - most - ROUNDING * flagged[-1])
        minima = _window_minima(by_upper, starts, lows)
    costs = by_lower[lows] + minima
    if np.isinf(costs[best := costs.argmin()]):
        return None
    low, start = int(lows[best]), starts[best]
    return low, low - int(by_upper[start : low + 1][::-1].argmin())  # the fewest reviews, if tied


def _explain(ledger: Ledger, goal: Goal, capacity: Limit | None) -> GoalNotMet:
    curve = ledger.curve
    for edge in goal.edges:
        try:
            best_threshold(curve, edge)
        except GoalNotMet as error:
            return GoalNotMet(error.reasons, None, error.closest, error.more_positives)
    menu = band_menu(Ledger(curve, Costs(review=1.0)), goal)
    if capacity is None or not (found := _cheapest(menu, None)):
        return GoalNotMet([Message("all out of reach", targets=goal.targets)])
    needed = math.ceil(menu.flagged[found[0]] - menu.flagged[found[1]] - 1e-9)
    reason = Message("too many reviews", targets=goal.targets, rows=needed, limit=capacity)
    return GoalNotMet([reason], None, {"reviewed": needed})


def best_band(
    ledger: Ledger, goal: Goal, capacity: Limit | None = None, explain: bool = True
) -> list[float]:
    """The lower and upper threshold of the cheapest band within the targets and the capacity."""
    curve = ledger.curve
    if curve.is_blind:
        raise unknown(curve)
    if not curve.has_both_classes:
        raise InputError("one class")
    menu = band_menu(ledger, goal)
    most = None if capacity is None else rows_allowed(capacity, menu.flagged[-1])
    if found := _cheapest(menu, most):
        return menu.thresholds(*found)
    raise _explain(ledger, goal, capacity) if explain else GoalNotMet()
