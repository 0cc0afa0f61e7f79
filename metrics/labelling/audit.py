"""A stratified audit of one threshold: how thickly to label each band, and what that will take."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from ..counting.counts import Array, Counts, divide
from ..counting.definitions import PASSING_RATES
from ..counting.spread import Spread
from ..uncertainty.binomial import p_value
from ..uncertainty.effective import as_trials
from ..uncertainty.settling import SETTLED, round_up

LEVELS = np.geomspace(1e-6, 1, 240)
FAVOURS = (
    3.0,
    10.0,
    30.0,
    100.0,
    1000.0,
)  # how much more thickly the likely positives may be labelled
# The test allows for one more error than it sees, so its own noise is less than it reckons with.
SPARE = 0.75 * NormalDist().inv_cdf(SETTLED)


@dataclass(frozen=True, eq=False)
class Audit:
    """Each array has a value for every band, from the highest scores down."""

    sizes: Array
    labelled: Array
    positive: Array  # the share that is expected
    flagged: Array  # and the share that the rule flags
    targets: Mapping[str, float]
    risk: float

    def _rates(self, favour: float) -> Array:
        """Neyman's allocation, over a floor: a positive may hide in any band."""
        if set(self.targets) == {"precision"}:
            return (self.flagged > 0).astype(float)
        recall = max((t for name, t in self.targets.items() if name in PASSING_RATES), default=0.5)
        stake = np.where(self.flagged > 0, 1 if "precision" in self.targets else 1 - recall, recall)
        rates = 1 + favour * stake * np.sqrt(self.positive)
        return np.asarray(rates / rates.min())

    def _expected(self, shares: Array) -> Counts:
        """For each way to sample, along the first axis."""
        weights = 1 / np.where(shares > 0, shares, np.inf)
        sides = [self.sizes * (1 - self.flagged), self.sizes * self.flagged]
        masses = [side * share for share in (1 - self.positive, self.positive) for side in sides]
        typical = [
            np.nan_to_num(divide(weights @ m, m.sum()), nan=1).clip(1) for m in (*masses, *sides)
        ]
        tn, fp, fn, tp = (np.full(len(shares), mass.sum()) for mass in masses)
        return Counts(tn, fp, fn, tp, Spread(tuple(typical[:4]), tuple(typical[4:] * 2)))

    def _outlook(self, favour: float) -> tuple[Array, Array]:
        """At each level: the labels that it takes, and whether they should settle every target."""
        shares = np.maximum(
            (LEVELS[:, None] * self._rates(favour)).clip(max=1), self.labelled / self.sizes
        )
        counts, normal = self._expected(shares), NormalDist()
        enough = normal.cdf(normal.inv_cdf(self.risk) - SPARE)
        settles = np.ones(len(LEVELS), bool)
        for name, target in self.targets.items():
            with np.errstate(invalid="ignore", divide="ignore"):
                misses, trials, *_ = as_trials(counts, name)
                settles &= p_value(misses, trials, target) <= enough
        return shares @ self.sizes - self.labelled.sum(), settles

    @cached_property
    def _cheapest(self) -> tuple[float, float]:
        outlooks = ((*self._outlook(favour), favour) for favour in FAVOURS)
        costs = [
            (costs[settles].min(initial=np.inf), favour) for costs, settles, favour in outlooks
        ]
        return min(costs) if np.isfinite(min(costs)[0]) else (np.inf, FAVOURS[2])

    @property
    def rates(self) -> Array:
        return self._rates(self._cheapest[1])

    @property
    def labels_needed(self) -> int | None:
        """To settle it four times in five, if the rows are as expected. None if no number would."""
        labels = self._cheapest[0]
        return round_up(max(labels, 0)) if np.isfinite(labels) else None


def positives_as_seen(sizes: Array, flagged: Array, precision: float, recall: float) -> Array:
    """Each band's share of positives at those rates. Most misses lie just under the threshold."""
    caught, passed = precision * (sizes @ flagged), sizes * (1 - flagged)
    nearness = 1 / np.cumsum(sizes) ** 2.0
    missed = caught * (1 / recall - 1) * np.nan_to_num(divide(nearness, nearness @ passed))
    return np.asarray(precision * flagged + missed.clip(max=precision) * (1 - flagged))
