"""Bounds from SciPy, and the risk at which a verdict must turn."""

from math import hypot

from scipy.stats import binomtest, norm


def wilson(hits, size, level=0.95):
    return tuple(binomtest(hits, size).proportion_ci(level, "wilson"))


def newcombe(before, after, level=0.95):
    """The interval of the change between two (hits, size) pairs."""
    old, new = before[0] / before[1], after[0] / after[1]
    (old_low, old_high), (low, high) = wilson(*before, level), wilson(*after, level)
    return new - old - hypot(new - low, old_high - old), new - old + hypot(
        high - new, old - old_low
    )


def score_test(hits, size, rate):
    """The one-sided p-value of the test that Wilson's interval inverts."""
    return norm.sf(abs(hits - size * rate) / (size * rate * (1 - rate)) ** 0.5)
