import numpy as np
import pytest
from pytest import approx
from samples import awkward
from scipy.optimize import brentq
from scipy.stats import binomtest, norm
from threshold_tuner.metrics.counting.intervals import difference_interval, wilson

import threshold_tuner as tt
from threshold_tuner.metrics import FALSE_POSITIVE_RATE, METRICS, Counts, Spread, interval


def scipy_wilson(hits, size, level=0.95):
    return tuple(binomtest(hits, size).proportion_ci(level, "wilson"))


def score_interval(share, size, level=0.95):
    """The rates that a score test does not reject, for a size that need not be whole."""
    z = norm.ppf((1 + level) / 2)

    def excess(rate):
        return (share - rate) ** 2 * size - z**2 * rate * (1 - rate)

    low = brentq(excess, 0, min(share, 1 - 1e-9)) if share > 0 else 0
    return low, brentq(excess, max(share, 1e-9), 1) if share < 1 else 1


def floats(ends):
    return tuple(map(float, ends))


@pytest.mark.parametrize(
    ("hits", "size", "ends"),
    [(15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],
)
def test_wilson_as_published(hits, size, ends):
    """Newcombe 1998, "Two-sided confidence intervals for the single proportion"."""
    assert wilson(hits / size, size) == approx(ends, abs=5e-5)
    assert wilson(1 - hits / size, size) == approx((1 - ends[1], 1 - ends[0]), abs=5e-5)


@pytest.mark.parametrize(
    ("after", "before", "ends"),
    [
        ((56, 70), (48, 80), (0.0524, 0.3339)),
        ((9, 10), (3, 10), (0.1705, 0.8090)),
        ((5, 56), (0, 29), (-0.0381, 0.1926)),
        ((0, 10), (0, 20), (-0.1611, 0.2775)),
        ((10, 10), (0, 20), (0.6791, 1)),
    ],
)
def test_a_difference_as_published(after, before, ends):
    """Newcombe 1998, "Interval estimation for the difference between independent proportions"."""
    counts = [Counts(0, 0, size - hits, hits) for hits, size in (before, after)]
    assert floats(difference_interval(METRICS["recall"], *counts)) == approx(ends, abs=5e-5)


def test_a_difference_of_extremes_at_another_level():
    low, _ = difference_interval(METRICS["recall"], Counts(0, 0, 20, 0), Counts(0, 0, 0, 10), 0.8)
    assert low == approx(1 - np.hypot(scipy_wilson(0, 20, 0.8)[1], scipy_wilson(0, 10, 0.8)[1]))


@pytest.mark.parametrize("level", [0.8, 0.95])
@pytest.mark.parametrize(("tn", "fp", "fn", "tp"), [(50, 7, 11, 23), (9, 0, 0, 1), (0, 4, 1, 0)])
def test_shares_and_f1_are_wilson(tn, fp, fn, tp, level):
    counts, total = Counts(tn, fp, fn, tp), tn + fp + fn + tp
    for metric, hits, size in (
        (METRICS["accuracy"], tp + tn, total),
        (METRICS["precision"], tp, tp + fp),
        (METRICS["recall"], tp, tp + fn),
        (METRICS["specificity"], tn, tn + fp),
        (METRICS["npv"], tn, tn + fn),
        (METRICS["flagged_rate"], tp + fp, total),
        (FALSE_POSITIVE_RATE, fp, tn + fp),
    ):
        assert floats(interval(metric, counts, level)) == approx(scipy_wilson(hits, size, level))
    jaccard = np.array(scipy_wilson(tp, tp + fp + fn, level))
    assert floats(interval(METRICS["f1"], counts, level)) == approx(2 * jaccard / (1 + jaccard))


def linearised_size(is_hit, weights):
    """The number of plain rows whose share has the variance of this weighted one."""
    share = np.average(is_hit, weights=weights)
    variance = np.sum((weights * (is_hit - share)) ** 2) / weights.sum() ** 2
    return share, share * (1 - share) / variance


def test_weights_count_as_the_plain_rows_of_the_same_variance():
    random = np.random.default_rng(0)
    y, flagged = random.random((2, 4000)) < [[0.3], [0.4]]
    for weights, within in (
        (np.where(y, 7.0, 0.5), 1e-6),
        (random.lognormal(0, 0.6, 4000) * (1 + y + 2 * flagged), 1e-2),
    ):
        point = tt.Curve(y, flagged, sample_weight=weights).at(0.5)
        for name, among, is_hit in (
            ("precision", flagged, y),
            ("recall", y, flagged),
            ("npv", ~flagged, ~y),
            ("accuracy", y | ~y, y == flagged),
        ):
            share, size = linearised_size(is_hit[among], weights[among])
            reach = np.subtract(score_interval(share, size), share)
            assert np.subtract(point.intervals[name], share) == approx(reach, rel=within), name


def test_with_no_errors_seen_the_size_is_in_rows_of_the_kind_that_would_be_errors():
    counts = Counts(30, 0, 0, 10, Spread((4, 4, 2, 2)))
    assert floats(interval(METRICS["precision"], counts)) == approx(score_interval(1, 10 / 4))
    assert floats(interval(METRICS["accuracy"], counts)) == approx(score_interval(1, 40 / 4))


def test_youden_is_newcombes_difference_of_the_two_rates():
    counts = Counts(32, 48, 14, 56)
    assert floats(interval(METRICS["youden"], counts)) == approx((0.0524, 0.3339), abs=5e-5)
    halved = floats(interval(METRICS["balanced_accuracy"], counts))
    assert halved == approx((1.0524 / 2, 1.3339 / 2), abs=5e-5)
    mirrored = floats(interval(METRICS["youden"], Counts(48, 32, 56, 14)))
    assert mirrored == approx((-0.3339, -0.0524), abs=5e-5)


@pytest.mark.parametrize("fixed", [False, True])
def test_large_samples_match_the_spread_of_redrawn_ones(fixed):
    cells, random = np.array([60_000, 9_000, 1_000, 3_000]), np.random.default_rng(0)
    drawn = random.multinomial(cells.sum(), cells / cells.sum(), 20_000).astype(float)
    if fixed:
        for side in (slice(0, 2), slice(2, 4)):
            drawn[:, side] *= cells[side].sum() / drawn[:, side].sum(axis=1, keepdims=True)
    for name, metric in METRICS.items():
        counts = Counts(*cells, fixed_prevalence=fixed, risk=0.2)
        ends = np.quantile(metric(Counts(*drawn.T, risk=0.2)), [0.05, 0.95]) - metric(counts)
        assert np.subtract(interval(metric, counts, 0.9), metric(counts)) == approx(
            ends, rel=0.04
        ), name


def test_a_set_prevalence_carries_each_rates_interval_through_bayes_rule():
    def precision(recall, alarms):
        return 0.01 * recall / (0.01 * recall + 0.99 * alarms)

    curve = tt.Curve([1, 1, 0, 0], [1, 0, 1, 0], counts=[40, 10, 6, 194])
    recalls, alarms, value = scipy_wilson(40, 50), scipy_wilson(6, 200), precision(0.8, 0.03)
    down = np.hypot(precision(recalls[0], 0.03) - value, precision(0.8, alarms[1]) - value)
    up = np.hypot(precision(recalls[1], 0.03) - value, precision(0.8, alarms[0]) - value)
    found = curve.in_production(0.01, 1e6).at(0.5).intervals
    assert found["precision"] == approx([value - down, value + up])
    assert found["recall"] == approx(recalls)


def test_intervals_hold_their_value_and_stay_in_range():
    counts = Counts(*np.indices((4, 4, 4, 4)).reshape(4, -1), risk=0.3)
    for name, metric in METRICS.items():
        value, (low, high) = metric(counts), interval(metric, counts)
        known = ~np.isnan(value)
        assert (np.isnan(low) == ~(known | metric.is_infinite(counts))).all(), name
        assert ((low <= value + 1e-12) & (value <= high + 1e-12))[known].all(), name
        assert high[known].max() <= (1e6 if metric.odds else 1), name
        assert name == "net_benefit" or low[known].min() >= -1


def test_an_interval_does_not_depend_on_the_unit_of_the_weights():
    y, scores, weights = awkward(1)
    small, usual = (tt.Curve(y, scores, None, weights * unit).at(0) for unit in (1e-4, 1))
    for name, ends in usual.intervals.items():
        assert small.intervals[name] == approx(ends)


def test_rounding_never_leaves_a_share_outside_its_interval():
    sizes = np.arange(1, 500)
    assert (wilson(0.0, sizes)[0] == 0).all() and (wilson(1.0, sizes)[1] == 1).all()
