"""How many independent trials a study needs, before there is any data."""

import math
from bisect import bisect_left

import numpy as np

from ..counting.intervals import normal_quantile, wilson
from ..messages import InputError
from .binomial import misses_allowed, p_value

MOST_TRIALS = 10**8


def _power(trials: int, target: float, expected: float, risk: float) -> float:
    allowed = misses_allowed(trials, target, risk)
    return float(p_value(allowed, trials, expected)) if allowed >= 0 else 0.0


def _fewest_with(misses: int, target: float, risk: float) -> int:
    """The fewest trials in which so many misses still confirm the target."""
    sizes = range(misses + 1, 100 * MOST_TRIALS)
    return sizes[0] + bisect_left(sizes, True, key=lambda n: p_value(misses, n, target) <= risk)


def trials_to_confirm(target: float, expected: float, risk: float, power: float) -> int:
    """For the exact binomial test to confirm `target` with this power, if the rate is `expected`.

    Power falls with each trial until one more miss is allowed, so the answer is the size from
    which it never again falls short.

    >>> trials_to_confirm(0.9, 1.0, 0.05, 0.8), trials_to_confirm(0.9, 0.95, 0.05, 0.8)
    (29, 203)
    """
    spreads = (math.sqrt(rate * (1 - rate)) for rate in (target, expected))
    reach = np.dot(list(spreads), [normal_quantile(1 - 2 * risk), normal_quantile(2 * power - 1)])
    if (reach / (expected - target)) ** 2 > MOST_TRIALS:
        raise InputError("study too large", most=MOST_TRIALS)

    def is_enough(misses: int) -> bool:
        """Even at the last size that allows only so many."""
        return _power(_fewest_with(misses + 1, target, risk) - 1, target, expected, risk) >= power

    misses = bisect_left(range(2 * round(MOST_TRIALS * (1 - target)) + 9), True, key=is_enough)
    # Even that power wobbles a little as the misses grow.
    short = (later + 1 for later in range(misses, misses + 40) if not is_enough(later))
    return _fewest_with(max(short, default=misses), target, risk)


def trials_for_width(expected: float, width: float, level: float) -> int:
    """For Wilson's interval around the `expected` rate to be at most this wide.

    >>> trials_for_width(0.9, 0.1, 0.95)
    141
    """
    sizes = range(1, MOST_TRIALS)
    found = bisect_left(
        sizes, True, key=lambda n: bool(np.ptp(wilson(expected, n, level)) <= width)
    )
    if found == len(sizes):
        raise InputError("study too large", most=MOST_TRIALS)
    return sizes[found]
