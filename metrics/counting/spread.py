"""How the mass in the four cells is spread over independent draws, which is what sets its noise.

A draw is a row or, where ids repeat, all the rows of one unit.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

PAIRS = tuple(combinations(range(4), 2))
Values = tuple[Any, ...]  # each a number, or an array with one number per threshold


class Spread(NamedTuple):
    # For each cell: the sum of the draws' squared masses over the sum of their masses.
    row_weight: Values = (1.0, 1.0, 1.0, 1.0)
    # For each cell: the weight of a row that could have landed there. None if rows are alike.
    unseen: Values | None = None
    # For each of `PAIRS`: the cosine between the units' masses in both cells. None without units.
    overlap: Values | None = None

    @classmethod
    def of(cls, moments: Any, cells: Values, unseen: Values, has_units: bool) -> Spread:
        """From the sums of products of the draws' masses, by pair of cells."""
        squares = [np.maximum(moments[i][i], 0) * (np.asarray(cells[i]) > 0) for i in range(4)]
        with np.errstate(divide="ignore", invalid="ignore"):
            weights = tuple(
                np.where(square > 0, square / cell, otherwise)
                for square, cell, otherwise in zip(squares, cells, unseen, strict=True)
            )
            cosines = (moments[i][j] / np.sqrt(squares[i] * squares[j]) for i, j in PAIRS)
            overlap = tuple(np.where(np.isfinite(c), c, 0).clip(0, 1) for c in cosines)
        return cls(weights, unseen, overlap if has_units else None)

    @classmethod
    def stacked(cls, spreads: Sequence[Spread]) -> Spread:
        weights = tuple(np.array([each.row_weight for each in spreads]).T)
        unseen = np.array([each.unseen or each.row_weight for each in spreads]).T
        overlap = np.array([each.overlap or (0.0,) * len(PAIRS) for each in spreads]).T
        return cls(
            weights,
            tuple(unseen) if any(each.unseen for each in spreads) else None,
            tuple(overlap) if any(each.overlap for each in spreads) else None,
        )

    @property
    def is_plain(self) -> bool:
        """Whether rows are independent, and alike within each class."""
        return self.unseen is None

    @property
    def is_uneven(self) -> bool:
        """Whether the rows of a class differ in weight."""
        return self.unseen is not None and self.unseen[::2] != self.unseen[1::2]

    def moments(self, cells: Values) -> Any:
        """The inverse of `of`: an array whose first two axes are the cells."""
        roots = np.sqrt(
            np.broadcast_arrays(*map(np.multiply, cells, self.row_weight, strict=True))
        ).clip(0)
        found = np.zeros((4, *roots.shape))
        found[range(4), range(4)] = roots**2
        for (i, j), cosine in zip(PAIRS, self.overlap or (), strict=False):
            found[i, j] = found[j, i] = cosine * roots[i] * roots[j]
        return found

    def scaled(self, positive: float, negative: float) -> Spread:
        def times(values: Values) -> Values:
            return tuple(
                map(np.multiply, values, (negative, negative, positive, positive), strict=True)
            )

        if positive == negative == 1:
            return self
        return Spread(times(self.row_weight), self.unseen and times(self.unseen), self.overlap)

    def each(self, change: Callable[[Any], Any]) -> Spread:
        weights, unseen, overlap = (part and tuple(map(change, part)) for part in self)
        return Spread(weights or (), unseen, overlap)


PLAIN = Spread()
