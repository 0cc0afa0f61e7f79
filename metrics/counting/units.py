"""Rows that share an id, such as a patient's. A unit, not a row, is then the independent draw."""

from functools import cached_property

import numpy as np

from .counts import Amount, Array
from .ranked import argsort, for_both, run_starts

# The cells (stayed and moved, for each class), from each class's total and what has moved.
_CELLS = np.array([[1, -1, 0, 0], [0, 1, 0, 0], [0, 0, 1, -1], [0, 0, 0, 1]], float)


class Units:
    """`codes` number the units from 0, perhaps with gaps. `mass` is each row's; None means 1."""

    def __init__(self, codes: Array, scores: Array, is_positive: Array, mass: Array | None) -> None:
        self.codes, self.scores, self.is_positive, self.mass = codes, scores, is_positive, mass
        self.size = int(codes.max()) + 1
        self._whole: Crossing | None = None

    @cached_property
    def _keys(self) -> Array:
        keys: Array = np.multiply(self.codes, 2, dtype=np.intp)
        keys += self.is_positive
        return keys

    def _sums(self, rows: Array | None) -> Array:
        """Each unit's negative and positive mass among these rows."""
        keys = self._keys if rows is None else self._keys.take(rows)
        mass = self.mass if self.mass is None or rows is None else self.mass.take(rows)
        return np.bincount(keys, mass, 2 * self.size).reshape(-1, 2).astype(float)

    @cached_property
    def totals(self) -> Array:
        return self._sums(None)

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.totals @ np.ones(2)))

    def _ascending(self, rows: Array) -> Array:
        rows = rows if self.mass is None else rows[self.mass.take(rows) > 0]
        return rows.take(argsort(self.scores.take(rows)))

    def moments(self, lowest: Array, positives: Amount, negatives: Amount) -> Array:
        """For cuts that flag so many rows of each class, from the scores `lowest` up."""
        if not self._whole:
            rows = np.flatnonzero(self.scores >= lowest.min())
            if not lowest.ndim:
                flagged = self._sums(rows)
                cells = np.stack([self.totals - flagged, flagged], axis=2).reshape(-1, 4)
                return np.asarray(cells.T @ cells)
            crossing = Crossing(self, self._ascending(rows)[::-1])
            if len(rows) < len(self.codes):
                return crossing.moments(positives, negatives)
            self._whole = crossing
        return self._whole.moments(positives, negatives)

    def moments_of_errors(self, of_class: bool, lowest: Array, errors: Array) -> Array:
        """The same for cuts with so many misses, or false alarms. Only that class's are right."""
        none = np.zeros_like(errors)
        if not of_class:
            rows = np.flatnonzero((self.scores >= lowest.min()) & ~self.is_positive)
            return Crossing(self, self._ascending(rows)[::-1]).moments(none, errors)
        rows = np.flatnonzero((self.scores < lowest.max()) & self.is_positive)
        moments = Crossing(self, self._ascending(rows)).moments(errors, none)
        return moments[[0, 1, 3, 2]][:, [0, 1, 3, 2]]  # these crossed the other way


class Crossing:
    """Running sums over the units, as `rows` cross the threshold one by one."""

    def __init__(self, units: Units, rows: Array) -> None:
        codes, is_positive = units.codes.take(rows).astype(np.int64), units.is_positive.take(rows)
        mass = np.ones(len(rows)) if units.mass is None else units.mass.take(rows)
        keys = np.sort(codes << 32 | np.arange(len(rows)))
        by_unit, starts = keys & 0xFFFFFFFF, run_starts(keys >> 32)
        sizes = np.diff(starts, append=len(rows))

        def crossed_before(values: Array) -> Array:
            """For each row, the sum over the earlier rows of its unit."""
            values = values.take(by_unit)
            sums, found = values.cumsum() - values, np.empty(len(rows))
            found[by_unit] = sums - sums[starts].repeat(sizes)
            return found

        members = ~is_positive, is_positive
        before = for_both(lambda member: crossed_before(mass * member), members, len(rows))

        def running(side: int) -> Array:
            """Its crossed mass times: either class's total, itself, and the other's crossed."""
            own = np.flatnonzero(members[side])
            step, sums = mass.take(own), np.zeros((4, len(own) + 1))
            sums[:2, 1:] = totals.take(codes.take(own), axis=0).T
            sums[2, 1:] = 2 * before[side].take(own) + step
            sums[3, 1:] = before[1 - side].take(own)
            sums[:, 1:] *= step
            return np.cumsum(sums, axis=1, out=sums)

        totals = units.totals
        self._totals, self._running = totals.T @ totals, for_both(running, (0, 1), len(rows))

    def moments(self, positives: Amount, negatives: Amount) -> Array:
        """Once so many rows of each class have crossed."""
        sums = [side[:, at] for side, at in zip(self._running, (negatives, positives), strict=True)]
        found = np.empty((4, 4, *np.shape(positives)))
        for a, b in np.ndindex(2, 2):
            found[2 * a, 2 * b] = self._totals[a, b]
            found[2 * a + 1, 2 * b] = found[2 * b, 2 * a + 1] = sums[a][b]
            found[2 * a + 1, 2 * b + 1] = sums[a][2] if a == b else sums[0][3] + sums[1][3]
        return np.asarray(np.einsum("ia,ab...,jb->ij...", _CELLS, found, _CELLS, optimize=True))
