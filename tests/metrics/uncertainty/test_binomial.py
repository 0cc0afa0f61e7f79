import numpy as np
from pytest import approx
from scipy.stats import binom, binomtest
from threshold_tuner.metrics.uncertainty.binomial import miss_chances, misses_allowed, p_value


def test_the_p_value_is_scipys_one_sided_test():
    for misses, trials, target in ((0, 29, 0.9), (12, 200, 0.9), (3, 5, 0.2), (40, 99, 0.5)):
        expected = binomtest(trials - misses, trials, target, alternative="greater").pvalue
        assert p_value(misses, trials, target) == approx(expected)


def test_the_misses_allowed_are_the_most_that_pass():
    for target, risk in ((0.9, 0.05), (0.5, 0.2), (0.05, 0.4), (1, 0.05)):
        for trials in range(80):
            passing = binom.cdf(np.arange(trials + 1), trials, 1 - target) <= risk
            assert misses_allowed(trials, target, risk) == passing.sum() - 1


def test_published_sample_sizes_for_95_percent_with_95_percent_confidence():
    """Wilks's one-sided tolerance limits of the first to the fourth order."""
    for misses, size in enumerate((59, 93, 124, 153)):
        assert [misses_allowed(n, 0.95, 0.05) for n in (size - 1, size)] == [misses - 1, misses]


def test_miss_chances_are_binomial():
    trials = np.array([0, 1, 7, 30])
    for most in (5, 40):
        expected = binom.pmf(np.arange(most + 1), trials[:, None], 0.2)
        assert miss_chances(trials, 0.8, most) == approx(expected)
