"""The exact binomial test that every confident target rests on."""

from bisect import bisect_right

import numpy as np
lazy from scipy.special import betainc, gammaln

from ..counting.counts import Amount, Array


def p_value(misses: Amount, trials: Amount, target: float) -> Amount:
    """The chance of so few misses if the true rate were only `target`."""
    return betainc(trials - misses, misses + 1, target)


def misses_allowed(trials: int, target: float, risk: float) -> int:
    """The most misses in `trials` that still confirm the rate; -1 if even none would not.

    >>> misses_allowed(28, 0.9, 0.05), misses_allowed(29, 0.9, 0.05), misses_allowed(46, 0.9, 0.05)
    (-1, 0, 1)
    """
    return bisect_right(range(trials), risk, key=lambda misses: p_value(misses, trials, target)) - 1


def miss_chances(trials: Array, target: float, most: int) -> Array:
    """A row for each number of trials: the chances of exactly 0, 1, ... `most` misses."""
    misses = np.arange(most + 1)
    hits = trials[:, None] - misses
    log_factorial = gammaln(np.arange(max(trials.max(), most) + 1) + 1)
    ways = log_factorial[trials, None] - log_factorial[misses] - log_factorial[hits.clip(0)]
    logs = ways + hits * np.log(target) + misses * np.log1p(-target)
    return np.asarray(np.exp(np.where(hits < 0, -np.inf, logs)))
