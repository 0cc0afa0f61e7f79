"""The size of a study."""

import numpy as np
import pytest
from scipy.stats import binom
from statsmodels.stats.proportion import proportion_confint

import threshold_tuner as tt


def powers(target, expected, risk, most=1500):
    """For each size from 1, of the exact test."""
    sizes = np.arange(1, most)
    return binom.sf(binom.isf(risk, sizes, target), sizes, expected)


@pytest.mark.parametrize(
    ("target", "expected", "power"),
    [
        (0.9, 0.95, 0.8),
        (0.8, 0.9, 0.9),
        (0.95, 0.99, 0.8),
        (0.6, 0.9, 0.8),
        (0.7, 0.78, 0.6),
        (0.98, 1, 0.8),
        (0.1, 0.2, 0.8),
    ],
)
def test_it_is_the_size_from_which_the_power_never_falls_short(target, expected, power):
    found = tt.plan(min_sensitivity=target, sensitivity=expected, power=power)
    assert found.positives == np.flatnonzero(powers(target, expected, 0.05) < power)[-1] + 2


def test_the_least_size_is_the_one_at_which_tune_first_promises(result):
    size = result("plan", "--min-recall", 0.9)["positives"]
    y = np.arange(size + 5) >= 5
    assert size == 29 and tt.tune(y, y * 1.0, min_recall=0.9).point.tp == size
    with pytest.raises(tt.GoalNotMet):
        tt.tune(y[:-1], y[:-1] * 1.0, min_recall=0.9)


@pytest.mark.parametrize(("rate", "width"), [(0.9, 0.1), (0.5, 0.2), (0.99, 0.03)])
def test_a_width_is_just_reached(rate, width):
    size = tt.plan(sensitivity=rate, width=width).positives
    reached, missed = (
        np.ptp(proportion_confint(rate * n, n, method="wilson")) for n in (size, size - 1)
    )
    assert reached <= width < missed


def test_rows_follow_from_the_prevalence_and_the_scarcest_class(result):
    rates = ("--sensitivity", 0.95, "--specificity", 0.9, "--prevalence", 0.2)
    found = result("plan", "--min-sensitivity", 0.9, "--min-specificity", 0.8, *rates)
    positives, negatives = (need["trials"] for need in found["needs"])
    assert (found["rows"], found["positives"]) == (5 * positives, positives)
    assert powers(0.9, 0.95, 0.025)[positives - 1] * powers(0.8, 0.9, 0.025)[negatives - 1] >= 0.8
    (need,) = result("plan", "--min-ppv", 0.6, *rates)["needs"]
    assert need["expected"] == pytest.approx(0.19 / 0.27) and need["rows"] == np.ceil(
        need["trials"] / 0.27
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "--width"),
        (("--min-recall", 0.9, "--sensitivity", 0.9), "--sensitivity must be above the target"),
        (("--min-recall", 1), "below 1"),
        (("--width", 10), "--width must be"),
        (("--width", 0.00001), "more than"),
        (("--min-npv", 0.9, "--npv", 0.900001), "more than"),
    ],
)
def test_refusals(words, cause, refusal):
    assert cause in refusal("plan", *words)
