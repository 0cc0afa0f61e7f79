"""The scale that thresholds were chosen on, and the scores that cannot be on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from threshold_tuner.metrics import Array, Curve, InputError

# Scores a little outside 0 to 1 happen. Codes for "missing" start at -1 and at 9.
AROUND_PROBABILITIES = (-0.75, 5.0)
SPANS = 100  # other scales have no ends, and may have long tails
_NINES = [sign * (10.0**digits - 1) for digits in range(3, 8) for sign in (1, -1)]
_CODES = [-1.0, -9.0, 99.0, -99.0, *_NINES]


def _is_another_scale(values: Array) -> bool:
    """Most lie outside 0 to 1 or, as percentages of a rare class do, many and in great variety."""
    outside, rows = values[(values < 0) | (values > 1)], int(np.count_nonzero(~np.isnan(values)))
    far = outside[(outside >= AROUND_PROBABILITIES[1]) & (outside <= 100)]
    return 2 * len(outside) > max(rows, 20) or (200 * len(far) > rows and len(np.unique(far)) > 10)


def codes_among_probabilities(values: Array) -> Array | None:
    """Which values are codes such as 999 or -1, if those are few and the rest are probabilities."""
    first = values[:1000]
    if not np.isin(first[(first < 0) | (first > 1)], _CODES).all():
        return None
    if not (np.fmin.reduce(values, initial=0) < 0 or np.fmax.reduce(values, initial=0) > 1):
        return None
    is_outside = ((values < 0) | (values > 1)) & np.isfinite(values)
    are_few = 0 < 10 * np.count_nonzero(is_outside) <= len(values)
    has_fractions = ((values > 0) & (values < 1)).any()
    return (
        is_outside
        if are_few and has_fractions and np.isin(values[is_outside], _CODES).all()
        else None
    )


@dataclass(frozen=True)
class ScoreRange:
    """The lowest and highest value that the score's column had."""

    lowest: float
    highest: float

    @classmethod
    def of(cls, curve: Curve, flip: bool) -> ScoreRange:
        return (
            cls(0 - curve.highest, 0 - curve.lowest) if flip else cls(curve.lowest, curve.highest)
        )

    @property
    def is_probability(self) -> bool:
        return self.lowest >= 0 and self.highest <= 1

    @property
    def _span(self) -> float:
        return max(self.highest - self.lowest, abs(self.lowest), abs(self.highest))

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """A score is decided only if it lies strictly between these, and is none of `codes`."""
        if self.is_probability:
            return AROUND_PROBABILITIES
        # A power of ten reads well in a snippet, and few of them are changed by float32.
        reach = 10.0 ** min(np.ceil(np.log10(self._span) + np.log10(SPANS)).item(), 308)
        return -max(reach, 1.0), max(reach, 1.0)

    @cached_property
    def codes(self) -> list[float]:
        """999, -9999 and the like, where they stand well apart from the scores."""
        near = self.lowest - self._span, self.highest + self._span
        low, high = self.bounds
        return [code for code in _NINES if low < code < high and not near[0] <= code <= near[1]]

    def far_off(self, values: Array) -> Array | None:
        """Which values cannot be scores, if any. Refuses when most are not probabilities."""
        least = float(np.fmin.reduce(values, initial=np.nan))
        most = float(np.fmax.reduce(values, initial=np.nan))
        if self.is_probability and (least < 0 or most > 1) and _is_another_scale(values):
            raise InputError("another scale", lowest=least, highest=most)
        (low, high), codes = self.bounds, [c for c in self.codes if least <= c <= most]
        if low < least and most < high and not codes:
            return None
        wide = values.astype(float)
        is_off = ((wide <= low) | (wide >= high) | np.isin(wide, codes)) & np.isfinite(wide)
        return is_off if is_off.any() else None
