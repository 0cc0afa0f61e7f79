"""Every scored row of a partly labelled curve, ready to be counted."""

from functools import cached_property

import numpy as np

from .census import Census
from .counts import Array
from .coverage import Coverage
from .ranked import RankedClass
from .thresholds import in_precision_of


class ScoredRows:
    def __init__(
        self, scores: Array, coverage: Coverage, counts: Array | None, units: Array | None
    ) -> None:
        self._scores, self._coverage, self._counts, self.units = scores, coverage, counts, units
        self.mass = coverage.flag_weights
        if counts is not None:
            self.mass = counts if self.mass is None else counts * self.mass

    @cached_property
    def ranked(self) -> RankedClass:
        member = np.ones(len(self._scores), bool) if self.mass is None else self.mass > 0
        return RankedClass(self._scores, member, self._coverage.flag_weights, self._counts)

    @cached_property
    def blind(self) -> RankedClass | None:
        is_blind = self._coverage.is_blind
        if is_blind is not None and self._counts is not None:
            is_blind &= self._counts > 0
        if is_blind is None or not is_blind.any():
            return None
        if is_blind.all() and self._coverage.flag_weights is None:
            return self.ranked
        return RankedClass(self._scores, is_blind, None, self._counts)

    @cached_property
    def size(self) -> float:
        return float(len(self._scores) if self.mass is None else self.mass.sum())

    @cached_property
    def squares(self) -> float:
        if self.units is None:
            return float(self.ranked.squares(0)[1])
        return float(np.sum(np.bincount(self.units, self.mass).astype(float) ** 2))

    def census(self, thresholds: Array, scale: float) -> Census:
        rounded, ranked = in_precision_of(self._scores, thresholds), self.ranked
        flagged = ranked.mass(ranked.scores.searchsorted(rounded)) * scale
        above = self.blind.rows(self.blind.scores.searchsorted(rounded)) if self.blind else 0
        below = self.blind.rows(0) - above if self.blind else 0
        same = np.ones_like(flagged)
        sizes = self.size * scale, self.squares * scale**2, above, below
        return Census(flagged, *(same * each for each in sizes))
