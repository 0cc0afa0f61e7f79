"""The one comparison, and the choice of a threshold that survives being copied."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..messages import InputError
from .counts import Array

_FLOAT32_MAX = float(np.finfo(np.float32).max)


def in_precision_of(scores: Array, thresholds: ArrayLike) -> Array:
    """Thresholds rounded as NumPy rounds a Python float when it meets these scores."""
    if scores.dtype == float:
        return np.asarray(thresholds, dtype=float)
    with np.errstate(over="ignore"):
        return np.asarray(thresholds, dtype=float).astype(scores.dtype)


def flag(scores: Array, thresholds: ArrayLike) -> Array:
    """`scores >= thresholds`: the rule that every count obeys."""
    return scores >= in_precision_of(scores, thresholds)


def checked_threshold(threshold: Any) -> float:
    try:
        number = float(threshold)
    except TypeError, ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError("bad threshold", value=threshold)
    return number


def shortest_between(low: float, high: float) -> float:
    """The decimal with the fewest digits from `low` to `high`; the most central, if several.

    >>> shortest_between(0.26, 0.34), shortest_between(140.0, 162.0)
    (0.3, 150.0)
    """
    middle, width = low / 2 + high / 2, high - low
    if 0 < width < math.inf:
        coarsest = -math.floor(math.log10(width)) - 1
        for digits in range(coarsest, coarsest + 3):
            if low <= (rounded := round(middle, digits)) <= high:
                return rounded + 0.0  # never -0.0
    return middle


def threshold_in_gap(lower: float, upper: float, dtype: np.dtype[Any]) -> float:
    """A short decimal that flags `upper` and not `lower`, under > or >=, in 32 or 64 bits.

    Where there is none, it is the upper score.

    >>> threshold_in_gap(0.12341, 0.12345, np.dtype(float))
    0.12343
    >>> threshold_in_gap(0.3, 0.30000000000000004, np.dtype(float))
    0.30000000000000004
    """
    quarter = upper / 4 - lower / 4
    candidate = shortest_between(lower + quarter, upper - quarter)
    narrow = np.float16 if dtype == np.float16 else np.float32
    if max(abs(lower), abs(upper)) < _FLOAT32_MAX:
        for choice in (candidate, shortest_between(lower + 1.9 * quarter, upper - 1.9 * quarter)):
            if narrow(lower) < narrow(choice) < narrow(upper):
                return choice
    # A narrow float's printed form can lie below its value, and that form is what a CSV holds.
    return min(upper, float(str(dtype.type(upper))))
