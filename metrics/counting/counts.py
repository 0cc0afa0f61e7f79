"""The four cells of the confusion matrix, at one threshold or at many."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .census import Census
from .spread import PLAIN, Spread

Array = NDArray[Any]
Amount = Any  # a number, or an array with one number per threshold
CELLS = ("tn", "fp", "fn", "tp")
ROUNDING = 1e-12  # sums of weights are not exact


@dataclass(frozen=True)
class Counts:
    """Cell totals, with what an interval needs to know about the rows behind them."""

    tn: Amount
    fp: Amount
    fn: Amount
    tp: Amount
    spread: Spread = PLAIN
    # True when the class balance was set by the user, so it has no sampling error.
    fixed_prevalence: bool = False
    # The threshold as a probability; NaN when the scores are not probabilities.
    risk: Amount = np.nan
    census: Census | None = None  # if some scored rows have no label

    @property
    def cells(self) -> tuple[Amount, Amount, Amount, Amount]:
        return self.tn, self.fp, self.fn, self.tp

    @property
    def positives(self) -> Amount:
        return self.tp + self.fn

    @property
    def negatives(self) -> Amount:
        return self.tn + self.fp

    def share_of_class(self, cell: str) -> Array:
        return divide(
            getattr(self, cell), self.positives if cell in ("tp", "fn") else self.negatives
        )

    @property
    def flagged(self) -> Amount:
        """Of every scored row, with a label or not."""
        return self.tp + self.fp if self.census is None else self.census.flagged

    @property
    def size(self) -> Amount:
        """Every scored row. The cells add up to `total`."""
        return self.total if self.census is None else self.census.total

    @property
    def known(self) -> tuple[Amount, ...]:
        """The cells of all the rows, with NaN for those that rows of a blind range would join."""
        if not (census := self.census):
            return self.cells
        # With no recall to keep in step with, the flagged cells can add up to the flags.
        to_flags = np.where(census.blind_passed > 0, divide(census.flagged, self.tp + self.fp), 1)
        flagged = np.where(census.blind_flagged > 0, np.nan, np.nan_to_num(to_flags))
        passed = np.where(census.blind_passed > 0, np.nan, 1)
        return self.tn * passed, self.fp * flagged, self.fn * passed, self.tp * flagged

    @property
    def matrix(self) -> tuple[Amount, ...]:
        """The cells to show: as counted, even where the rates rest on estimates."""
        return (self.census and self.census.labelled) or self.cells

    @property
    def total(self) -> Amount:
        return self.positives + self.negatives

    @property
    def moments(self) -> Array:
        """For each pair of cells, the sum over the draws of the product of their two masses."""
        return np.asarray(self.spread.moments(self.cells))


def divide(top: Amount, bottom: Amount) -> Array:
    """`top / bottom`, and NaN where `bottom` is zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.where(bottom != 0, np.true_divide(top, bottom), np.nan))


def plain_number(value: Amount) -> float:
    """A Python number, and an int when it is whole, so that counts print as counts."""
    number = float(value)
    return int(number) if number.is_integer() else number
