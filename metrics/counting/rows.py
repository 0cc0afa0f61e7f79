"""Which input rows are behind a number."""

import numpy as np

from .counts import Array
from .curve import Curve
from .thresholds import flag


def rows_in_cell(curve: Curve, threshold: float, cell: str) -> Array:
    """The rows of "tn", "fp", "fn" or "tp", closest to the threshold first."""
    cut = curve.locate(threshold)
    side, position = (
        (curve.positive, cut.positive) if cell in ("tp", "fn") else (curve.negative, cut.negative)
    )
    return side.order[position:] if cell in ("tp", "fp") else side.order[:position][::-1]


def disagreements(
    a: Curve, threshold_a: float, b: Curve, threshold_b: float
) -> tuple[Array, Array]:
    """The rows that only the first rule flags, and those that only the second does."""
    first, second = flag(a.scores, threshold_a), flag(b.scores, threshold_b)
    return np.flatnonzero(first & ~second), np.flatnonzero(second & ~first)
