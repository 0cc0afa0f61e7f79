"""One limit on rows, shared out between groups or classes at the least cost in all.

A price on each row is raised until what every menu picks for itself fits. That bounds how far
from its own best any better pick can be, and those few are then tried together.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..counting.counts import ROUNDING, Array
from .menu import Menu

# Past these, only the most promising are kept, so the result can be a little short of the best.
MOST_CUTS, MOST_PICKS, MOST_TOTALS = 200, 400, 1000


def _is_lower_than_before(costs: Array) -> Array:
    return np.append(True, costs[1:] < costs[:-1])


def _trimmed(menu: Menu) -> Menu:
    """Without the cuts that a neighbour beats at any price."""
    if menu.by_upper is None:
        return menu.take(_is_lower_than_before(np.minimum.accumulate(menu.by_lower)))
    as_upper = _is_lower_than_before(menu.by_upper[::-1])[::-1]
    as_both = _is_lower_than_before(menu.by_lower + menu.by_upper)
    return menu.take(_is_lower_than_before(menu.by_lower) | as_upper | as_both)


def _least(values: Array, bound: float, most: int) -> Array:
    """The positions of the lowest values up to `bound`."""
    within = np.flatnonzero(values <= bound)
    return within[np.argsort(values[within], kind="stable")[:most]]


def _unbeaten(rows: Array, costs: Array) -> Array:
    """The positions of those that cost less than all that take as few rows, fewest rows first."""
    order = np.lexsort((costs, rows))
    return np.asarray(order[_is_lower_than_before(np.minimum.accumulate(costs[order]))])


@dataclass(frozen=True)
class _Bidder:
    menu: Menu
    for_reviews: bool  # the limit is on the rows between the two cuts

    def rows(self, low: Array | int, high: Array | int) -> Array:
        return np.asarray(self.menu.flagged[low] - self.for_reviews * self.menu.flagged[high])

    def cost(self, low: Array | int, high: Array | int) -> Array:
        upper = self.menu.by_upper
        return np.asarray(self.menu.by_lower[low] + (0 if upper is None else upper[high]))

    def _priced(self, price: float) -> tuple[Array, Array | None]:
        charge, upper = price * self.menu.flagged, self.menu.by_upper
        if upper is not None and self.for_reviews:
            upper = upper - charge
        return self.menu.by_lower + charge, upper

    def best(self, price: float) -> tuple[int, int]:
        lower, upper = self._priced(price)
        if upper is None:
            return (cut := int(lower.argmin())), cut
        low = int((lower + np.minimum.accumulate(upper)).argmin())
        return low, low - int(upper[low::-1].argmin())

    def near_best(self, price: float, slack: float) -> tuple[Array, Array]:
        """The picks that cost at most `slack` more than the best, at this price."""
        (lower, upper), (low, high) = self._priced(price), self.best(price)
        if upper is None:
            lows = highs = _least(lower, lower[low] + slack, MOST_PICKS)
        else:
            bound = lower[low] + upper[high] + slack
            lows = _least(lower + np.minimum.accumulate(upper), bound, MOST_CUTS)
            highs = _least(upper + np.minimum.accumulate(lower[::-1])[::-1], bound, MOST_CUTS)
            lows, highs = (each.ravel() for each in np.meshgrid(lows, highs))
            lows, highs = lows[highs <= lows], highs[highs <= lows]
            kept = _unbeaten(self.rows(lows, highs), self.cost(lows, highs))
            kept = kept[_least((lower[lows] + upper[highs])[kept], bound, MOST_PICKS)]
            lows, highs = lows[kept], highs[kept]
        return np.append(low, lows), np.append(high, highs)


def _taken(bidders: Sequence[_Bidder], price: float) -> float:
    return float(sum(bidder.rows(*bidder.best(price)) for bidder in bidders))


def _price_range(bidders: Sequence[_Bidder]) -> tuple[float, float]:
    """From a price that changes nothing to one at which only the number of rows counts."""
    sides = [c for b in bidders for c in (b.menu.by_lower, b.menu.by_upper) if c is not None]
    money = max(np.abs(costs[np.isfinite(costs)]).max(initial=0) for costs in sides) or 1.0
    usual = money / (max(bidder.menu.flagged[-1] for bidder in bidders) or 1.0)
    return usual * 1e-14, usual * 1e10


def _lowest_price(bidders: Sequence[_Bidder], limit: float) -> float:
    low, high = _price_range(bidders)
    while high > 1.0001 * low:
        middle = (low * high) ** 0.5
        low, high = (low, middle) if _taken(bidders, middle) <= limit else (middle, high)
    return high


def _improved(bidders: Sequence[_Bidder], price: float, spare: float) -> list[tuple[int, int]]:
    """The cheapest picks that take at most `spare` more rows than those at `price`."""
    rows, costs, trail = np.zeros(1), np.zeros(1), []
    slack = price * spare * (1 + 1e-9)
    for bidder in bidders:
        lows, highs = bidder.near_best(price, slack)
        more_rows, more_cost = bidder.rows(lows, highs), bidder.cost(lows, highs)
        rows = np.add.outer(rows, more_rows - more_rows[0]).ravel()
        costs = np.add.outer(costs, more_cost - more_cost[0]).ravel()
        kept = _unbeaten(rows, costs)
        best_that_fits = kept[rows[kept] <= spare][-1]
        kept = np.union1d(
            kept[_least((costs + price * rows)[kept], slack, MOST_TOTALS)], best_that_fits
        )
        rows, costs = rows[kept], costs[kept]
        trail.append((kept, lows, highs))
    total, picks = int(np.where(rows <= spare, costs, np.inf).argmin()), []
    for kept, lows, highs in reversed(trail):
        total, pick = divmod(int(kept[total]), len(lows))
        picks.append((int(lows[pick]), int(highs[pick])))
    return picks[::-1]


class Sharing:
    """Menus that share a limit on their flagged rows or, `for_reviews`, on their reviews."""

    def __init__(self, menus: Sequence[Menu], for_reviews: bool = False) -> None:
        self._bidders = [_Bidder(_trimmed(menu), for_reviews) for menu in menus]

    @property
    def fewest(self) -> float:
        """The lowest limit that every menu's targets allow; infinite if some menu has no pick."""
        if any(np.isinf(bidder.cost(*bidder.best(0))) for bidder in self._bidders):
            return np.inf
        return _taken(self._bidders, _price_range(self._bidders)[1])

    def within(self, limit: float) -> list[list[float]] | None:
        """Each menu's lower and upper threshold; None if its targets take more than the limit."""
        limit += ROUNDING * max(limit, 1)
        if self.fewest > limit:
            return None
        price = _lowest_price(self._bidders, limit)
        picks = _improved(self._bidders, price, limit - _taken(self._bidders, price))
        return [b.menu.thresholds(*pick) for b, pick in zip(self._bidders, picks, strict=True)]
