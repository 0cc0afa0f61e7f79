import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from samples import dated
from scipy.stats import binom, norm
from threshold_tuner.metrics.uncertainty.trends import Series, shapes_over

import threshold_tuner as tt
from threshold_tuner.metrics import Goal, find_drift, search

PATHS = {
    "step": lambda way: 0.6 * (way > 0.7),
    "creep": lambda way: 0.7 * way,
    "two steps": lambda way: 0.5 * (way > 0.3) + 0.3 * (way > 0.85),
    "down and up": lambda way: 0.7 * (2 * way - 1) ** 2,
}


def curve_of(frame, with_dates=True):
    return tt.Curve(frame.label, frame.score, dates=frame.date if with_dates else None)


def at_the_end(curve, shift):
    """The true precision and recall of the promised threshold."""
    if (cut := search(curve, Goal(min_precision=0.9))[0]) is None:
        return 1.0, 0.0
    recall, alarms = norm.sf(cut - 3.2), norm.sf(cut - shift)
    return recall / (recall + 3 * alarms), recall


@pytest.mark.parametrize("name", PATHS)
def test_a_promise_holds_on_the_last_day(name):
    frames, shift = [dated(path=PATHS[name], seed=seed) for seed in range(50)], PATHS[name](1.0)
    ours = np.array([at_the_end(curve_of(frame), shift) for frame in frames])
    undated = np.array([at_the_end(curve_of(frame, False), shift) for frame in frames])
    assert (ours[:, 0] < 0.9).sum() <= binom.ppf(0.99, 50, 0.05) and (
        undated[:, 0] < 0.9
    ).sum() >= 45
    assert ours[:, 1].mean() > 0.5


@pytest.mark.parametrize("rise", [0, 0.3])
def test_precision_follows_positives_that_score_lower(rise):
    missed = 0
    for seed in range(40):
        frame = dated(4000, lambda way: rise * (way > 0.76), seed)
        frame.loc[(frame.label == 1) & (frame.date > "2026-04-01"), "score"] -= 0.9
        if (cut := search(curve_of(frame), Goal(min_precision=0.9))[0]) is not None:
            missed += norm.sf(cut - 2.3) < 27 * norm.sf(cut - rise)
    assert missed <= binom.ppf(0.99, 40, 0.05)


def test_steady_rows_lose_nothing():
    frames = [dated(seed=seed) for seed in range(100)]
    same = [at_the_end(curve_of(f), 0) == at_the_end(curve_of(f, False), 0) for f in frames]
    assert sum(same) >= 88


def test_good_and_bad_days_are_no_trend():
    def days(seed):
        shifts = np.random.default_rng(seed).normal(0, 0.25, 120)
        return dated(30_000, lambda way: shifts[np.round(way * 119).astype(int)], seed)

    assert sum(bool(find_drift(curve_of(days(s)), "precision", 0.9, 0.05)) for s in range(30)) <= 6


def test_a_clear_gain_is_taken():
    frame = dated(path=lambda way: 1.5 * (way < 0.5))
    drift = find_drift(curve_of(frame), "precision", 0.9, 0.05)
    assert not drift.is_worse and str(drift.since).startswith("2026-03")
    assert at_the_end(curve_of(frame), 0)[1] > 1.3 * at_the_end(curve_of(frame, False), 0)[1]


def test_a_set_prevalence_is_not_moved_by_the_files_own():
    frame = dated(12_000)
    is_thinned = (frame.date > "2026-03-01") & (frame.label == 1) & (np.arange(12_000) % 3 > 0)
    curve = curve_of(frame[~is_thinned])
    assert find_drift(curve, "precision", 0.9, 0.05).is_worse
    assert find_drift(curve.in_production(0.25), "precision", 0.9, 0.05) is None


def test_recall_follows_the_positives():
    frame = dated()
    frame.loc[(frame.label == 1) & (frame.date > "2026-04-01"), "score"] -= 0.8
    threshold = tt.tune(curve_of(frame), min_recall=0.9).threshold
    assert 0.9 < norm.sf(threshold - 2.4) < 0.98


def test_counted_rows_are_the_rows_that_they_stand_for():
    frame = dated(path=PATHS["step"]).assign(score=lambda rows: rows.score.round(1))
    counted = frame.value_counts().reset_index()
    merged = tt.Curve(counted.label, counted.score, counts=counted["count"], dates=counted.date)
    found = [find_drift(curve, "precision", 0.9, 0.05) for curve in (curve_of(frame), merged)]
    assert found[0].since == found[1].since and found[0].lag == approx(found[1].lag)


def test_each_shape_is_a_logistic_regression():
    times, rows = np.linspace(0.05, 0.95, 10), np.full(10, 200.0)
    errors = np.random.default_rng(0).binomial(200, 0.1 + 0.2 * times) * 1.0
    shapes = shapes_over(times, np.ones(10, bool))
    fit = Series(shapes, rows, errors).fit(0, 1e9)
    for index in (0, 5, 15):
        outcomes, family = np.c_[errors, rows - errors], sm.families.Binomial()
        theirs = sm.GLM(outcomes, sm.add_constant(shapes[index]), family).fit()
        assert (fit.level[index], fit.change[index]) == approx(theirs.params, abs=1e-3)
        assert fit.variance[index] == approx(theirs.bse[1] ** 2, rel=0.01)


@pytest.mark.parametrize("dates", [["2026-01-01"] * 400, [None] * 399 + ["2026-01-01"]])
def test_dates_that_show_no_time_change_nothing(dates):
    frame = dated(400)
    curve = tt.Curve(frame.label, frame.score, dates=dates)
    assert at_the_end(curve, 0) == at_the_end(curve_of(frame, False), 0)


def test_numbers_are_not_taken_for_dates():
    with pytest.raises(tt.InputError, match="must hold dates"):
        tt.Curve([0, 1], [0.1, 0.9], dates=[1, 2])
