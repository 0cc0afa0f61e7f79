"""The money in each cell at any threshold."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.optimize import isotonic_regression

from ..messages import InputError, Message
from .counts import CELLS, Amount, Array, Counts
from .curve import Curve
from .cuts import Cuts
from .inputs import as_column, as_numbers


@dataclass(frozen=True, kw_only=True, eq=False)
class Costs:
    """What each outcome costs: one number, or one number per row. A gain is a negative cost.

    `review` is the cost of having a person look at one row, and asks for a review band.
    """

    fp: ArrayLike = 0.0
    fn: ArrayLike = 0.0
    tp: ArrayLike = 0.0
    tn: ArrayLike = 0.0
    review: float | None = None

    def subset(self, rows: Array) -> Costs:
        parts = {cell: getattr(self, cell) for cell in CELLS}
        taken = {c: np.asarray(cost)[rows] if np.ndim(cost) else cost for c, cost in parts.items()}
        return Costs(**taken, review=self.review)


@dataclass(frozen=True)
class Bill:
    """What a rule costs. A review ends in the right answer, so its row is a catch or a pass."""

    tn: float
    fp: float
    fn: float
    tp: float
    review: float = 0.0

    @property
    def total(self) -> float:
        return (self.tp + self.fn) + (self.tn + self.fp) + self.review

    def __add__(self, other: Bill) -> Bill:
        return Bill(**{name: cost + getattr(other, name) for name, cost in vars(self).items()})


class Ledger:
    """Costs laid along a curve, so that the money at any cut is a look-up."""

    def __init__(self, curve: Curve, costs: Costs) -> None:
        self.curve, self.costs = curve, costs
        self.review = float(as_numbers([costs.review or 0.0], Message("review cost"))[0])
        self._rates = {cell: self._rate(cell) for cell in CELLS}

    def _rate(self, cell: str) -> Amount:
        """The cell's one price, or the running total of its per-row prices."""
        if isinstance(cost := getattr(self.costs, cell), float) and math.isfinite(cost):
            return cost
        name = Message("cell cost", cell=cell.upper())
        if not np.ndim(cost):
            return float(as_numbers([cost], name)[0])
        is_positive = cell in ("tp", "fn")
        side = self.curve.positive if is_positive else self.curve.negative
        # A price is needed only for the rows that can land in this cell.
        prices = as_column(cost, name, len(self.curve.scores))[side.order]
        try:
            prices = prices.astype(float)
        except (TypeError, ValueError) as error:
            raise InputError("not numbers", name=name, cause=str(error)) from error
        if missing := np.count_nonzero(~np.isfinite(prices)):
            raise InputError("missing prices", name=name, missing=missing, rows=len(side))
        return side.running(prices) * self.curve.scale[0 if is_positive else 1]

    @property
    def is_per_row(self) -> bool:
        return any(np.ndim(rate) for rate in self._rates.values())

    def money(self, cuts: Cuts, counts: Counts | None = None) -> Counts:
        """The cost of each cell; its `total` is the bill."""
        counts = counts or self.curve.tally(cuts)

        def in_cell(cell: str, position: Array) -> Amount:
            rate = self._rates[cell]
            if not np.ndim(rate):
                return rate * getattr(counts, cell)
            return rate[position] if cell in ("tp", "fp") else rate[0] - rate[position]

        return Counts(
            in_cell("tn", cuts.negative),
            in_cell("fp", cuts.negative),
            in_cell("fn", cuts.positive),
            in_cell("tp", cuts.positive),
        )

    def total(self, thresholds: ArrayLike) -> Amount:
        return self.money(self.curve.locate(thresholds)).total

    def total_of(self, counts: Counts) -> Amount:
        """The bill for any counts, when each outcome has one price."""
        return sum(self._rates[cell] * getattr(counts, cell) for cell in CELLS)

    def row_costs(self, flagged: Array) -> Array:
        """What each input row costs under these flags, before weights."""
        price = {cell: np.asarray(getattr(self.costs, cell), float) for cell in CELLS}
        return np.where(
            self.curve.is_positive,
            np.where(flagged, price["tp"], price["fn"]),
            np.where(flagged, price["fp"], price["tn"]),
        )

    def bill(self, threshold: float, review_from: float | None = None) -> Bill:
        """For one threshold or, with `review_from`, for a band."""
        cuts = self.curve.locate([threshold, threshold if review_from is None else review_from])
        counts = self.curve.tally(cuts)
        money, reviews = self.money(cuts, counts), np.diff(counts.tp + counts.fp)[0]
        parts = money.tn[0], money.fp[0], money.fn[1], money.tp[1], self.review * reviews
        return Bill(*map(float, parts))

    def band_parts(self, cuts: Cuts) -> tuple[Array, Array]:
        """A band's bill splits into a part set by its lower cut and a part set by its upper one."""
        counts = self.curve.tally(cuts)
        money, reviews = self.money(cuts, counts), self.review * (counts.tp + counts.fp)
        return money.positives + reviews, money.negatives - reviews

    def _stakes(self, cuts: Cuts) -> tuple[Array, Array]:
        """Against flagging nothing: what the catches save, and what the false alarms cost."""
        money, nothing = self.money(cuts), self.money(self.curve.locate(np.inf))
        return nothing.positives - money.positives, money.negatives - nothing.negatives

    @cached_property
    def miss_to_alarm(self) -> float | None:
        """How many false alarms the average miss costs; None unless both errors cost something."""
        saved, spent = self._stakes(self.curve.locate(-np.inf))
        if not (saved > 0 and spent > 0):
            return None
        return float((saved / self.curve.positives) / (spent / self.curve.negatives))

    @cached_property
    def _hull(self) -> tuple[Array, Array, Array] | None:
        """The cuts that are cheapest at some ratio: saved, spent, and the ratios between them."""
        saved, spent = self._stakes(self.curve.every_cut(positives_only=True))
        if not self.miss_to_alarm or (np.diff(saved) < 0).any() or (np.diff(spent) < 0).any():
            return None
        saved, first = np.unique(saved, return_index=True)
        spent = spent[first]
        fit = isotonic_regression(np.diff(spent) / np.diff(saved), weights=np.diff(saved))
        ratios = np.concatenate([[0], fit.x[fit.blocks[:-1]] * self.miss_to_alarm, [np.inf]])
        return saved[fit.blocks], spent[fit.blocks], ratios

    def ratio_range(self, thresholds: ArrayLike) -> tuple[Array, Array, Array] | None:
        """For which cost of a miss, in false alarms, each threshold is the cheapest.

        Returns (low, high, is_best). A threshold that is never the cheapest gets the ratio at which
        it comes closest, as both ends. None when some row's error is a gain.
        """
        if self._hull is None:
            return None
        hull_saved, hull_spent, ratios = self._hull
        saved, spent = self._stakes(self.curve.locate(thresholds))
        vertex = np.minimum(np.searchsorted(hull_saved, saved), len(hull_saved) - 1)
        is_best = (hull_saved[vertex] == saved) & (spent <= hull_spent[vertex])
        return ratios[vertex], np.where(is_best, ratios[vertex + 1], ratios[vertex]), is_best
