"""What a panel counts: the rows whose thresholds move, with the rest of the rule as it stands."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from threshold_tuner.jobs.today import Baseline
from threshold_tuner.metrics import Array, Bill, Counts, Curve, Ledger, beside
from threshold_tuner.model import Outcome

_NO_BILL = Bill(0, 0, 0, 0)


@dataclass(frozen=True)
class Subject:
    curve: Curve
    ledger: Ledger | None = None
    rest: Outcome | None = None  # the other groups, at their own thresholds
    whole: Ledger | None = None  # of all the rows, when there is a rest
    # All the rows, with the rest's scores pinned far out, where units reach across groups.
    pinned: Curve | None = None
    is_band: bool = False
    is_grey_zone: bool = False
    today: Baseline | None = None

    @property
    def without_costs(self) -> Subject:
        """So that a changed cost redoes nothing that does not depend on it."""
        rest = self.rest and Outcome(self.rest.point, self.rest.lower)
        return self if self.today else replace(self, ledger=None, whole=None, rest=rest)

    def counts(self, thresholds: ArrayLike) -> Counts:
        counts = self.curve.counts(thresholds)
        if not self.rest:
            return counts
        counts = beside(counts, self.rest.point)
        if self.pinned:
            whole = self.pinned.counts(thresholds)
            counts = replace(counts, spread=whole.spread, census=whole.census)
        return replace(counts, fixed_prevalence=self.curve.prevalence is not None)

    @property
    def rest_bill(self) -> Bill:
        return (self.rest and self.rest.bill) or _NO_BILL

    def money(self, thresholds: ArrayLike) -> Counts:
        assert self.ledger
        own, rest = self.ledger.money(self.curve.locate(thresholds)), self.rest_bill
        return Counts(own.tn + rest.tn, own.fp + rest.fp, own.fn + rest.fn, own.tp + rest.tp)

    @property
    def extremes(self) -> Array:
        """The cost of flagging nothing, and everything."""
        ledger = self.whole or self.ledger
        assert ledger
        return np.asarray(ledger.total([np.inf, -np.inf]))
