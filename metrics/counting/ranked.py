"""One class's scores in order, with running totals. Every count is a look-up in two of these."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import numpy as np

from .counts import Amount, Array, divide

# Rows per step: small enough to stay in the processor's cache and to bound the memory.
CHUNK = 1 << 15


def _from_the_top(values: Array) -> Array:
    """Entry i is the sum of `values[i:]`."""
    totals = np.zeros(len(values) + 1)
    np.cumsum(values[::-1], out=totals[-2::-1] if len(values) else None)
    return totals


def _members(values: Array, member: Array) -> Array:
    """`values[member]`. In chunks `compress` is faster, as it does not branch on every row."""
    chosen, start = np.empty(np.count_nonzero(member), values.dtype), 0
    for first in range(0, len(values), CHUNK):
        part = values[first : first + CHUNK].compress(member[first : first + CHUNK])
        chosen[start : start + len(part)] = part
        start += len(part)
    return chosen


def for_both[Result](work: Callable[[Any], Result], both: Iterable[Any], rows: int) -> list[Result]:
    """For each of two, side by side if there are many rows. NumPy lets go of the interpreter."""
    if rows <= 8 * CHUNK:
        return list(map(work, both))
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(work, both))


def run_starts(ordered: Array) -> Array:
    is_start = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_start[1:])
    return np.flatnonzero(is_start)


def argsort(values: Array) -> Array:
    """A stable argsort, several times faster than NumPy's because its plain sort is vectorised.

    Each value's leading bits and its position are sorted as one integer. The few values that
    differ only in the bits that were given up are then put right.
    """
    keys = np.add(values, 0.0, dtype=float).view(np.int64)  # adding zero turns -0.0 into 0.0
    if len(keys) and keys.min() < 0:
        keys ^= (keys >> 63) & np.iinfo(np.int64).max  # negative floats count the other way
    position_bits = (1 << len(values).bit_length()) - 1
    keys &= ~position_bits
    keys |= np.arange(len(values))
    keys.sort()
    order = keys & position_bits
    keys &= ~position_bits
    is_unsure = np.zeros(len(keys), bool)
    is_unsure[1:] = keys[1:] == keys[:-1]
    is_unsure[:-1] |= is_unsure[1:]
    unsure = order[is_unsure]
    order[is_unsure] = unsure[np.argsort(values[unsure], kind="stable")]
    return order


class RankedClass:
    """The rows of one class by ascending score. A position is the number of them left unflagged."""

    def __init__(
        self,
        scores: Array,
        member: Array,
        weights: Array | None,
        counts: Array | None,
        is_sampled: bool = False,
    ) -> None:
        """Sampled rows that happen to weigh the same say nothing of those that were not drawn."""
        self._all_scores, self._member = scores, member
        self.unit = 1.0  # the weight of a row, when all rows weigh the same
        self._weights: Array | None = None
        self._counts: Array | None = None
        if weights is not None and member.any():
            first = weights[member.argmax()]
            if is_sampled or ((weights != first) & member).any():
                self._weights = weights.take(self.order)
            else:
                self.unit = float(first)
        if counts is not None:
            self._counts = counts.take(self.order)
        # Sorting again is cheaper than following `order`, which misses the cache on every row.
        self.scores = _members(scores, member)
        self.scores.sort()

    def __len__(self) -> int:
        return len(self.scores)

    @cached_property
    def order(self) -> Array:
        """The row numbers, by ascending score. Dearer than sorting, so only made on demand."""
        rows = np.flatnonzero(self._member)
        return rows.take(argsort(self._all_scores.take(rows)))

    @property
    def is_uniform(self) -> bool:
        return self._weights is None

    @property
    def row_weights(self) -> Amount:
        return self.unit if self._weights is None else self._weights

    @property
    def row_counts(self) -> Amount:
        return 1 if self._counts is None else self._counts

    def running(self, values: Amount) -> Array:
        """For each position, the weighted sum of `values` over the flagged rows."""
        weighted = values * self.row_weights * self.row_counts
        return _from_the_top(np.broadcast_to(weighted, len(self)))

    @cached_property
    def _rows_above(self) -> Array:
        return _from_the_top(self.row_counts)

    @cached_property
    def _mass_above(self) -> Array:
        return self.running(1.0)

    @cached_property
    def _squares_above(self) -> Array:
        return self.running(self._weights)

    def rows(self, position: Amount) -> Amount:
        """How many real observations are flagged."""
        return len(self) - position if self._counts is None else self._rows_above[position]

    def mass(self, position: Amount) -> Amount:
        """Their total weight."""
        return self.rows(position) * self.unit if self.is_uniform else self._mass_above[position]

    def tied_with(self, position: Amount) -> tuple[Amount, Amount]:
        """Where the run of scores starts and ends that equal the one at, or nearest, a position."""
        score = self.scores.take(position, mode="clip")
        return self.scores.searchsorted(score), self.scores.searchsorted(score, "right")

    def weight_between(self, start: Amount, end: Amount) -> Amount:
        """The sum of squared weights over the sum of weights; NaN where there are no rows."""
        if self.is_uniform:
            return np.where(end > start, self.unit, np.nan)
        squares, mass = self._squares_above, self._mass_above
        return divide(squares[start] - squares[end], mass[start] - mass[end])

    def squares(self, position: Amount) -> tuple[Amount, Amount]:
        """The sum of squared weights, in the unflagged and the flagged rows."""
        if self.is_uniform:
            flagged, whole = (self.mass(at) * self.unit for at in (position, 0))
        else:
            flagged, whole = self._squares_above[position], self._squares_above[0]
        return whole - flagged, flagged
