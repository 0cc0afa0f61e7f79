"""Where to set a retrained model."""

from functools import cached_property

import numpy as np

from ..counting.counts import ROUNDING, Array, Counts
from ..counting.curve import Curve
from ..counting.definitions import METRICS
from ..counting.point import Point

KEEPABLE = ("flagged", "recall", "precision")


class Matching:
    """The cuts at which a model keeps another's alert volume, recall or precision."""

    def __init__(self, curve: Curve) -> None:
        self.curve = curve

    @cached_property
    def _catching(self) -> tuple[Array, Counts]:
        """A cut that only adds false alarms keeps no rate better than the one before."""
        cuts = self.curve.every_cut(positives_only=True)
        return cuts.scores, self.curve.tally(cuts)

    def _within(self, most: Array) -> Array:
        """By bisection in each class's sorted scores, so that no list of all cuts is needed."""
        curve, found = self.curve, np.full(len(most), np.inf)
        for side in [curve.scored.ranked] if curve.scored else [curve.positive, curve.negative]:
            low, high = np.zeros(len(most), int), np.full(len(most), len(side))
            while (is_open := low < high).any():
                middle = (low + high) // 2
                cuts = side.scores.take(middle, mode="clip").astype(float)
                fits = curve.tally(curve.locate(cuts)).flagged <= most * (1 + ROUNDING)
                found = np.where(fits, np.minimum(found, cuts), found)
                low, high = np.where(is_open & ~fits, middle + 1, low), np.where(fits, middle, high)
        return found

    def cuts(self, kept: str, old: Counts) -> Array:
        """Volume is not exceeded, and a rate is at least as high. NaN where no cut does that."""
        if kept == "flagged":
            return self._within(np.atleast_1d(old.flagged))
        (scores, counts), wanted = self._catching, np.atleast_1d(METRICS[kept](old))
        rates = np.nan_to_num(METRICS[kept](counts))
        if kept == "precision":  # the last cut that has it catches the most
            scores, rates = scores[::-1], rates[::-1]
        first = np.maximum.accumulate(rates).searchsorted(wanted - ROUNDING)
        return np.asarray(np.where(wanted > 0, np.append(scores, np.nan)[first], np.nan))

    def point(self, kept: str, old: Point) -> Point | None:
        cut = self.cuts(kept, old.counts).item()
        return None if np.isnan(cut) else self.curve.at_cut(cut)

    def points(self, old: Point) -> dict[str, Point | None]:
        return {kept: self.point(kept, old) for kept in KEEPABLE}
