"""The rows in independent blocks, so that whole units can be redrawn at any data size."""

import numpy as np

from ..counting.counts import Array
from ..counting.curve import Curve
from ..counting.cuts import Cuts

MOST_BLOCKS = 512


class Blocks:
    """Each unit, or else each row, in one block. Curves of the same rows get the same blocks."""

    def __init__(self, curve: Curve) -> None:
        random, units = np.random.default_rng(0), curve.units
        self.size = min(units.count if units else len(curve.scores), MOST_BLOCKS)
        if units:
            blocks = np.zeros(units.size, np.intp)
            blocks[units.totals.any(axis=1)] = random.permutation(units.count) % self.size
            self.of_row = blocks[units.codes]
        elif (rows := len(curve.scores)) <= 100 * MOST_BLOCKS:
            self.of_row = random.permutation(rows) % self.size
        else:
            self.of_row = random.integers(0, self.size, rows, np.int16)

    def sums(self, curve: Curve, cuts: Cuts, values: Array) -> tuple[Array, Array]:
        """For the positives and the negatives: the rows' values, by block and between the cuts."""
        found, bins = [], len(cuts.scores) - 1
        for side, positions in ((curve.positive, cuts.positive), (curve.negative, cuts.negative)):
            keys = np.repeat(np.arange(bins)[::-1] * self.size, -np.diff(positions)[::-1])
            keys += self.of_row.take(side.order)
            sums = np.bincount(keys, values.take(side.order), bins * self.size)
            found.append(sums.reshape(bins, self.size).T)
        return found[0], found[1]

    def rows(self, curve: Curve, cuts: Cuts) -> tuple[Array, Array]:
        counts = curve.row_counts
        return self.sums(curve, cuts, np.ones(len(curve.scores)) if counts is None else counts)

    def bootstrap(self, replicates: int) -> Array:
        """How often each block is drawn, in each replicate."""
        even = np.full(self.size, 1 / self.size)
        return np.random.default_rng(1).multinomial(self.size, even, replicates).astype(float)

    def folds(self, folds: int, repeats: int) -> Array:
        """A row for each fold of each repeat, with 1 for the blocks that it holds out."""
        random = np.random.default_rng(1)
        each = (random.permutation(self.size) % folds for _ in range(repeats))
        return np.vstack([fold == np.arange(folds)[:, None] for fold in each]).astype(float)
