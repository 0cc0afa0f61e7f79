"""A curve as bins of neighbouring rows, whose counts can be redrawn at any data size."""

import numpy as np

from ..counting.costs import Ledger
from ..counting.counts import Array, Counts, divide
from ..counting.curve import Curve
from ..counting.cuts import Cuts
from ..counting.thinning import rows_between
from ..uncertainty.blocks import Blocks
from .goal import Goal
from .search import objective
from .targets import observed_test


def running(amounts: Array) -> Array:
    """Running totals along the last axis, starting from zero."""
    return np.concatenate([np.zeros_like(amounts[..., :1]), amounts.cumsum(axis=-1)], axis=-1)


class ScoreBins:
    """The rows between consecutive `cuts`. Methods take row numbers per bin, in any batch."""

    def __init__(self, curve: Curve, cuts: Cuts, goal: Goal, ledger: Ledger | None) -> None:
        self.curve, self.cuts, self.goal, self.ledger = curve, cuts, goal, ledger
        self.positives, self.negatives = rows_between(curve, cuts)
        self._tally = curve.tally(cuts)

    @property
    def has_alike_rows(self) -> bool:
        """Whether rows of a class are alike in weight and price."""
        return self.curve.is_uniform and not (self.ledger and self.ledger.is_per_row)

    @property
    def whole_rows(self) -> list[Array]:
        return [self.positives.astype(int), self.negatives.astype(int)]

    def redrawn(self, replicates: int) -> list[Array]:
        """The positives and the negatives of each bin, in each replicate of a bootstrap."""
        if self.curve.units:
            blocks = Blocks(self.curve)
            return [
                blocks.bootstrap(replicates) @ each for each in blocks.rows(self.curve, self.cuts)
            ]
        random, shape = np.random.default_rng(0), (replicates, len(self.positives))
        return [random.gamma(each, size=shape) for each in (self.positives, self.negatives)]

    def _spread(self, per_cut: Counts, positives: Array, negatives: Array) -> Counts:
        """Cell totals for other row numbers, each row worth its bin's average."""

        def above(cell: Array, observed: Array, rows: Array) -> Array:
            each = divide(np.diff(cell), observed)
            usual = (cell[-1] - cell[0]) / observed.sum()
            return running(np.where(observed > 0, each, usual) * rows)

        tp = above(per_cut.tp, self.positives, positives)
        fp = above(per_cut.fp, self.negatives, negatives)
        caught = above(-per_cut.fn, self.positives, positives)
        alarmed = above(-per_cut.tn, self.negatives, negatives)
        return Counts(alarmed[..., -1:] - alarmed, fp, caught[..., -1:] - caught, tp)

    def counts(self, positives: Array, negatives: Array) -> Counts:
        return self._spread(self._tally, positives, negatives)

    def values(self, positives: Array, negatives: Array) -> Array:
        """The goal's objective at each cut; minus infinity where it is undefined."""
        if self.ledger:
            return -np.asarray(
                self._spread(self.ledger.money(self.cuts), positives, negatives).total
            )
        values = objective(self.goal, None, self.counts(positives, negatives))
        return np.where(np.isnan(values), -np.inf, values)

    def values_within_targets(self, positives: Array, negatives: Array) -> Array:
        """Minus infinity too where a target is not met as observed."""
        values, counts = self.values(positives, negatives), None
        for name, target in self.goal.targets_among(self.curve.size).items():
            counts = counts or self.counts(positives, negatives)
            if name == "flagged":
                target = target * counts.total / self.curve.size
            values = np.where(observed_test(name, target)(counts), values, -np.inf)
        return values
