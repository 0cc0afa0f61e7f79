"""From a goal to a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..counting.costs import Ledger
from ..counting.curve import Curve
from ..counting.point import Point
from ..counting.thinning import quantiles
from ..messages import InputError, Message
from .goal import Goal
from .search import optima
from .shortfall import GoalNotMet, explain_shortfall, unknown
from .steady import Steady, steady_pick
from .targets import Region


@dataclass(frozen=True)
class Choice:
    """A met goal. `point` is the answer; the alternatives are worked out when asked for."""

    curve: Curve
    goal: Goal
    ledger: Ledger | None
    best_cut: float
    region: Region
    ties: Sequence[float] = ()  # lower cuts that are just as good

    @cached_property
    def threshold(self) -> float:
        cut, coverage = self._steady.cut if self.goal.steady else self.best_cut, self.curve.coverage
        # Labels that are missing at random do not move it, unless the rows without count.
        is_free = coverage and coverage.chances is None and self.goal.max_flagged is None
        return self.curve.shorten(cut, of_labelled=bool(is_free) and cut < np.inf)[0]

    @cached_property
    def point(self) -> Point:
        return self.curve.at(self.threshold)

    @cached_property
    def exact(self) -> Point:
        """The best on this data."""
        return self.curve.at_cut(self.best_cut)

    @property
    def has_trade_off(self) -> bool:
        return self.goal.has_trade_off(bool(self.ledger)) and not self.curve.is_blind

    @cached_property
    def _steady(self) -> Steady:
        if not self.has_trade_off:
            return Steady(self.best_cut, self.best_cut, self.best_cut)
        return steady_pick(self.curve, self.goal, self.ledger, self.best_cut, self.region)

    @property
    def steady(self) -> Point:
        return self.curve.at_cut(self._steady.cut)

    @property
    def about_as_good(self) -> list[float]:
        """The lowest and highest thresholds that this data cannot tell from the best."""
        return self.curve.shorten([self._steady.lowest, self._steady.highest])

    @cached_property
    def observed(self) -> Point:
        """The answer if the targets only had to hold on this data."""
        return best_threshold(self.curve, replace(self.goal, confidence=None), self.ledger).point


def best_threshold(
    curve: Curve, goal: Goal, ledger: Ledger | None = None, explain: bool = True
) -> Choice:
    """Meet the goal, at the lowest cost if there is a `ledger`.

    Raises `GoalNotMet`, which says why unless `explain` is off: that takes several more searches.
    """
    searched = curve
    if curve.is_blind:
        if goal.needs_recall or (goal.rates and not curve.rows):
            raise unknown(curve)
        searched = curve if goal.rates or goal.maximize else curve.as_scored
    elif not curve.has_both_classes:
        raise InputError("one class")
    cuts, region = optima(searched, goal, ledger)
    if cuts:
        return Choice(curve, goal, ledger, cuts[0], region, cuts[1:])
    if len(region.switches):
        raise InputError("metric undefined")
    raise explain_shortfall(curve, goal, ledger) if explain else GoalNotMet()


def default_threshold(curve: Curve) -> tuple[float, Message]:
    """Where to start when the user names no threshold, and why."""
    if curve.is_probability:
        return curve.on_grid(0.5), Message("usual for probabilities")
    if curve.lowest < 0 < curve.highest:
        return 0.0, Message("usual for margins")
    if curve.is_blind:
        top = quantiles(curve.as_scored.positive, np.array([0.95]))
        return curve.shorten(top)[0], Message("the top rows")
    if not curve.has_both_classes:
        return curve.shorten(float("inf"))[0], Message("above every score")
    return best_threshold(curve, Goal()).point.threshold, Message("no usual cut")
