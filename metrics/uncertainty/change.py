"""What changes when the same rows get other flags. Only the rows that change sides say anything."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..counting.costs import Ledger
from ..counting.counts import Amount, Array, divide
from ..counting.curve import Curve
from ..counting.intervals import normal_quantile
from ..counting.ranked import run_starts
from ..counting.thresholds import flag, in_precision_of


class Estimate(NamedTuple):
    """With its 95% interval. NaN where labels are lacking."""

    value: Amount
    low: Amount
    high: Amount


class Change(NamedTuple):
    """The new flags less the old ones, at each threshold."""

    rows: Amount  # that change sides: real ones, whatever their weights
    caught: Estimate
    flagged: Estimate
    saved: Estimate | None


class _Movers:
    """Some rows of a curve. Each adds `start` to a sum, and `step` more while it is flagged."""

    def __init__(self, curve: Curve, rows: Array, thresholds: Array) -> None:
        self.rows, self.mass, self._size = rows, curve.row_mass(rows), len(thresholds)
        self.copies = 1 if curve.row_counts is None else curve.row_counts[rows]
        rounded = in_precision_of(curve.scores, thresholds)
        self._reached = rounded.searchsorted(curve.scores[rows], "right")
        self._runs = None
        if curve.units and len(rows):
            codes = curve.units.codes[rows].astype(np.int64)
            order = np.argsort(codes * (self._size + 1) - self._reached)
            self._runs = order, run_starts(codes[order])

    def total(self, start: Array, step: Array) -> Array:
        by_reach = np.bincount(self._reached, step, self._size + 1)
        return np.asarray(start.sum() + by_reach[:0:-1].cumsum()[::-1])

    def squares(self, start: Array, step: Array) -> Array:
        """The sum, over the independent draws, of the square of what each adds."""
        if self._runs is None:
            copies = np.maximum(self.copies, 1)
            return self.total(start**2 / copies, step * (2 * start + step) / copies)
        order, firsts = self._runs
        steps, starts = step[order], np.add.reduceat(start[order], firsts)
        earlier, before = steps.cumsum() - steps, np.empty(len(order))
        before[order] = earlier + (starts - earlier[firsts]).repeat(
            np.diff(firsts, append=len(order))
        )
        return self.total(starts**2, step * (2 * before + step))

    def estimate(self, start: Array, step: Array, unseen: Amount) -> Estimate:
        """Rao's score interval for a compound Poisson sum. `unseen` is what one more row would add.

        Its variance grows with the sum, by the size of a typical draw, so the interval is lopsided.
        """
        start, step = start * self.mass, step * self.mass
        value, squares = self.total(start, step), np.maximum(self.squares(start, step), 0)
        gross = self.total(np.abs(start), np.abs(start + step) - np.abs(start))
        is_seen = gross > 1e-9 * np.abs(step).max(initial=0)
        value, squares = value * is_seen, squares * is_seen
        seen = np.where(is_seen, divide(squares, gross), 0)
        lean, z = np.where(is_seen, divide(value, gross), np.sign(unseen)), normal_quantile(0.95)
        # The heavier of the two may only widen it.
        pulls = z * z / 2 * lean * np.array([seen, np.maximum(seen, np.abs(unseen))])
        reaches = np.sqrt(z * z * squares + pulls**2)
        return Estimate(value, value + (pulls - reaches).min(0), value + (pulls + reaches).max(0))


def _unseen_mass(curve: Curve, is_positive: bool) -> float:
    """Of a draw that could have moved: between the class's lightest row and its typical draw."""
    side, scale = (
        (curve.positive, curve.scale[0]) if is_positive else (curve.negative, curve.scale[1])
    )
    if not len(side):
        return scale
    lightest = (
        1.0
        if curve.weights is None
        else curve.weights[side.order[:: len(side) // 10_000 + 1]].min()
    )
    if curve.units:
        totals = curve.units.totals[:, int(is_positive)]
        return float(scale * np.sqrt(lightest * (totals @ totals) / totals.sum()))
    return float(scale * np.sqrt(lightest * side.squares(0)[1] / side.mass(0)))


def _saved(
    ledger: Ledger, movers: _Movers, was: Array, blocked: Array | None, direction: Array
) -> Estimate:
    """Each class on its own, as a few dear misses hide among many cheap false alarms."""
    curve, parts = ledger.curve, []
    for is_positive, cells in ((True, ("fn", "tp")), (False, ("tn", "fp"))):
        prices = [np.asarray(getattr(ledger.costs, cell), float) for cell in cells]
        passed, held = (np.broadcast_to(p, len(curve.scores))[movers.rows] for p in prices)
        is_member = (curve.is_positive[movers.rows] == is_positive) & (movers.mass > 0)
        start = np.where(was, held - passed, 0)
        if blocked is not None:
            held = np.where(blocked, held, (held if is_positive else passed) + ledger.review)
        stakes = np.broadcast_to(prices[0] - prices[1], len(curve.scores))
        stakes = stakes[(curve.is_positive == is_positive) & np.isfinite(stakes)][:100_000]
        typical = np.nan_to_num(divide(stakes @ np.abs(stakes), np.abs(stakes).sum()))
        unseen = direction * typical * _unseen_mass(curve, is_positive)
        start, step = (np.where(is_member, each, 0) for each in (start, passed - held))
        parts.append(movers.estimate(start, step, unseen))
    value = sum(part.value for part in parts)
    below, above = (np.hypot(*(part[end] - part.value for part in parts)) for end in (1, 2))
    return Estimate(value, value - below, value + above)


def change_from(
    was: Array,
    curve: Curve,
    thresholds: ArrayLike,
    ledger: Ledger | None = None,
    blocked: Array | None = None,
) -> Change:
    """From the rows that `was` flagged, to those at each of some ascending thresholds.

    With `blocked`, the other flagged rows are reviewed. The `ledger` is of the same rows.

    >>> curve = Curve([0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9])
    >>> change_from(curve.scores >= 0.5, curve, [0.05, 0.3, 0.7]).flagged.value.tolist()
    [2.0, 1.0, -1.0]
    """
    ascending = np.atleast_1d(np.asarray(thresholds, float))
    may_move = np.not_equal(flag(curve.scores, ascending[0]), was)
    may_move |= flag(curve.scores, ascending[-1]) != was
    rows = np.flatnonzero(may_move if blocked is None else may_move | (was & ~blocked))
    movers, was, every = _Movers(curve, rows, ascending), was[rows], curve.as_scored
    scored = movers if every is curve else _Movers(every, rows, ascending)
    start, step = -was.astype(float), np.ones(len(rows))

    def count(is_counted: Array) -> Array:
        copies = is_counted * scored.copies
        return scored.total(-start * copies, (1 + 2 * start) * copies)

    moved = count(scored.mass > 0)
    direction = np.sign(scored.total(start * scored.mass, scored.mass)) * (moved > 0)
    heavier = max(
        _unseen_mass(every, side) for side in ([True, False] if every is curve else [True])
    )
    flagged = scored.estimate(start, step, direction * heavier)
    is_positive = curve.is_positive[rows]
    unseen = direction * _unseen_mass(curve, True)
    caught = movers.estimate(start * is_positive, step * is_positive, unseen)
    if curve.is_blind and curve.coverage and (is_blind := curve.coverage.is_blind) is not None:
        is_unknown = count(is_blind[rows]) > 0
        caught = Estimate(*(np.where(is_unknown, np.nan, each) for each in caught))
    most = max(every.size, curve.positives)
    caught, flagged = (Estimate(e.value, *np.clip(e[1:], -most, most)) for e in (caught, flagged))
    blocked = None if blocked is None else blocked[rows]
    saved = _saved(ledger, movers, was, blocked, direction) if ledger else None
    return Change(moved, caught, flagged, saved)
