"""Whether one model meets a goal better than another, when each was tuned on these same rows.

Much of such a difference is where each threshold happened to fall. So the rows are redrawn, and
every model is tuned again on every replicate.
"""

from dataclasses import replace

import numpy as np

from ..counting.costs import Ledger
from ..counting.counts import ROUNDING, Array, Counts
from ..counting.curve import Curve
from ..counting.definitions import METRICS, Metric
from ..counting.intervals import Share, few_draws, normal_quantile
from ..counting.thinning import cuts_around
from ..uncertainty.blocks import Blocks
from ..uncertainty.comparison import Difference
from ..uncertainty.drift import find_drift, since
from .goal import Goal
from .resampling import running
from .search import objective, search
from .targets import observed_test

REPLICATES = 400


def judged_by(goal: Goal) -> Metric:
    return goal.metric or METRICS["flagged_rate"]


class Entrant:
    """A model's result at its threshold, and its `values` when tuned again on each replicate.

    With a `day`, the results are those of the rows from then on.
    """

    def __init__(
        self,
        curve: Curve,
        threshold: float,
        goal: Goal,
        ledger: Ledger | None,
        blocks: Blocks,
        day: np.datetime64 | None = None,
    ) -> None:
        self._curve, self._goal, self._blocks = curve, goal, blocks
        self._cuts = cuts_around(curve, threshold)
        self._drawn = np.vstack([np.ones(blocks.size), blocks.bootstrap(REPLICATES)])
        self._mass = every = curve.row_mass()
        if day is not None:
            self._mass = every * curve.is_since(day)
            self._mass *= every.sum() / self._mass.sum()
        self._classes = self._above(self._mass)
        counts = self._counts(self._mass)
        at = (curve if day is None else since(curve, day)).at(threshold).counts
        self.draws = float(Share.of(at, ("tp",), ("fn",)).draws) if curve.units else np.inf
        if ledger:
            values = self._cost(ledger)
            own = values[0, np.count_nonzero(self._cuts.scores > threshold)]
            self.value, self.step, best = float(own), 0.0, -values
        else:
            metric = judged_by(goal)
            values, self.value = metric(counts), float(np.nan_to_num(metric(at)))
            best = objective(goal, None, counts) if goal.metric else -values
            best = np.where(np.isnan(best), -np.inf, best)
            half = at.spread.row_weight[3] / 2
            nudged = metric(replace(at, tp=at.tp - half, fn=at.fn + half))
            self.step = float(np.nan_to_num(nudged - self.value))
        margins = self._margins(counts if day is None else self._counts(every))
        # A replicate that cannot meet the targets comes as close as it can.
        is_met = margins >= np.minimum(margins.max(axis=1, keepdims=True), -ROUNDING)
        picks = np.where(is_met, best, -np.inf).argmax(axis=1)
        self.values = np.nan_to_num(values[np.arange(len(picks)), picks])[1:]

    def _above(self, values: Array) -> list[Array]:
        """For the positives and the negatives: the sum above each cut, in each replicate."""
        curve = self._curve
        sums = self._blocks.sums(curve, self._cuts, values)
        if curve.row_counts is None or curve.units:
            return [running(self._drawn @ each) for each in sums]
        # A row that stands for many is that many draws, so it varies less.
        noise = self._blocks.sums(curve, self._cuts, values / np.sqrt(curve.row_counts.clip(1)))
        pairs = zip(sums, noise, strict=True)
        return [running(each.sum(axis=0) + (self._drawn - 1) @ part) for each, part in pairs]

    def _rebalanced(self, sums: list[Array], classes: list[Array]) -> list[Array]:
        curve = self._curve
        if curve.prevalence is None:
            return sums
        parts = zip(sums, classes, (curve.positives, curve.negatives), strict=True)
        return [each * total / np.maximum(own[:, -1:], 1e-300) for each, own, total in parts]

    def _counts(self, mass: Array) -> Counts:
        sums = self._classes if mass is self._mass else self._above(mass)
        tp, fp = self._rebalanced(sums, sums)
        return Counts(fp[:, -1:] - fp, fp, tp[:, -1:] - tp, tp)

    def _cost(self, ledger: Ledger) -> Array:
        passed, flagged = (ledger.row_costs(np.array(flag)) * self._mass for flag in (False, True))
        extra, base = (
            self._rebalanced(self._above(each), self._classes)
            for each in (flagged - passed, passed)
        )
        return np.asarray(sum(extra) + sum(each[:, -1:] for each in base))

    def _margins(self, counts: Counts) -> Array:
        """By how much each cut clears the target that it is closest to missing."""
        curve, goal, margins = self._curve, self._goal, [np.ones(counts.tp.shape)]
        if (limit := goal.targets_among(curve.size).get("flagged")) is not None:
            is_within = observed_test("flagged", limit * counts.total / curve.size)(counts)
            margins.append(np.where(is_within, 1, -np.inf))
        for name, target in goal.rates.items():
            seen = counts
            if goal.is_confident and (drift := find_drift(curve, name, target, goal.risk)):
                seen = self._counts(curve.row_mass() * curve.is_since(drift.since))
            hit, other = (getattr(seen, cell) for (cell,) in METRICS[name].share or ())
            with np.errstate(invalid="ignore", divide="ignore"):
                margin = (hit / (hit + other) - target) * np.sqrt(hit + other)
            if goal.is_confident:  # which asks for the margin that its last passing cut had
                edge = self._cuts.scores >= search(curve, goal.only(name))[0]
                margin -= np.nan_to_num(margin[0, edge.sum() - 1])
            margins.append(np.nan_to_num(margin, nan=-np.inf))
        return np.asarray(np.minimum.reduce(margins))


def tuned_difference(a: Entrant, b: Entrant, level: float = 0.95) -> Difference:
    """The first model's result minus the second's."""
    # Half a row on each side keeps two results that never vary from looking certain.
    variance = max(np.var(a.values - b.values), a.step**2 + b.step**2)
    if np.isfinite(a.draws):
        variance *= np.sqrt(few_draws(a.draws, level))
    value, reach = a.value - b.value, normal_quantile(level) * float(np.sqrt(variance))
    return Difference(value, [value - reach, value + reach])
