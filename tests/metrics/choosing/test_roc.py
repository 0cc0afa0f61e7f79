"""Figures from the ROC curve, equal error rates, tied optima and the threshold's interval."""

from fractions import Fraction

import numpy as np
import pytest
from pytest import approx
from samples import awkward, count, every_flagging, predictions, repeated
from scipy.optimize import brentq
from scipy.stats import norm
from sklearn.metrics import det_curve, roc_auc_score, roc_curve

import threshold_tuner as tt
from threshold_tuner.metrics import (
    Goal,
    Stretch,
    best_threshold,
    equal_error_rate,
    miss_rate,
    partial_auc,
    threshold_interval,
)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.counting.cuts.CHUNK", 9)


@pytest.mark.parametrize(
    ("rate", "area", "standardised"),
    [("specificity", 0.1125, 0.8571428571), ("sensitivity", 0.1077945402, 0.8392172961)],
)
def test_partial_auc_of_hanley_and_mcneils_ratings_as_proc_gives_it(rate, area, standardised):
    counts = [33, 6, 6, 11, 2, 3, 2, 2, 11, 33]
    curve = tt.Curve(np.repeat([0, 1], 5), np.tile(np.arange(5), 2), counts=counts)
    found = partial_auc(curve, stretch := Stretch(rate, 0.8, 0.95))
    assert (found.value, stretch.standardised(found.value)) == approx((area, standardised))


@pytest.mark.parametrize("seed", range(24))
def test_figures_match_scikit_learn(seed):
    y, scores, weights = awkward(seed, 120)
    curve, stretch = tt.Curve(y, scores, None, weights), Stretch(low=0.7)
    area, equal, missed = (
        partial_auc(curve, stretch),
        equal_error_rate(curve),
        miss_rate(curve, 0.2),
    )
    expected = roc_auc_score(y, scores, sample_weight=weights, max_fpr=0.3)
    assert stretch.standardised(area.value) == approx(expected)
    alarms, recall, _ = roc_curve(y, scores, sample_weight=weights, drop_intermediate=False)
    steps = np.arange(len(alarms))
    crossing = brentq(lambda at: np.interp(at, steps, alarms + recall - 1), 0, steps[-1])
    assert equal.value == approx(np.interp(crossing, steps, alarms), abs=1e-9)
    alarms, misses, _ = det_curve(y, scores, sample_weight=weights)
    assert missed.estimate.value == approx(misses[alarms <= 0.2 + 1e-12].min(initial=1))
    assert all(
        0 <= low <= value <= high <= 1 for value, low, high in (area, equal, missed.estimate)
    )


@pytest.mark.parametrize("seed", range(24))
def test_equal_error_is_the_closest_cut(seed):
    y, scores, weights = awkward(seed)
    every = (count(y, flags, weights) for flags in every_flagging(scores))
    least = min(abs(fp / (fp + tn) - fn / (fn + tp)) for tn, fp, fn, tp in every)
    point = tt.tune(y, scores, sample_weight=weights, equal_error=True).point
    assert abs(point.recall - point.specificity) == approx(least, abs=1e-9)


def test_every_tied_optimum_is_found():
    several = 0
    for y, scores, _ in map(awkward, range(0, 180, 3)):
        every = [tuple(map(int, count(y, flags))) for flags in every_flagging(scores)]
        right = [Fraction(tn + tp) for tn, _, _, tp in every]
        best = [cells for cells, value in zip(every, right, strict=True) if value == max(right)]
        curve = tt.Curve(y, scores)
        found = tt.evaluate(curve, tt.tune(curve, maximize="accuracy")).tied_thresholds
        assert [count(y, scores >= threshold) for threshold in found] == best
        several += len(best) > 1
    assert several > 10


def test_a_threshold_that_only_adds_false_alarms_is_no_tie():
    curve = tt.Curve([1, 1, 0, 0], [4, 3, 2, 1])
    assert best_threshold(curve, Goal(maximize="recall")).ties == []


def test_a_clean_sample_does_not_make_the_figures_certain():
    curve = tt.Curve(np.arange(40) >= 20, np.arange(40))
    assert 0.02 < equal_error_rate(curve).high < 0.2 and miss_rate(curve, 0.1).estimate.high > 0.05
    assert partial_auc(curve, Stretch()).low < 0.095


def test_the_thresholds_interval_covers_the_true_best(monkeypatch):
    monkeypatch.undo()
    random, y, covered = np.random.default_rng(0), np.arange(400) < 150, []
    for _ in range(80):
        curve = tt.Curve(y, random.normal(1.6 * y))
        youden = threshold_interval(best_threshold(curve, Goal(maximize="youden")))
        recall = threshold_interval(best_threshold(curve, Goal(min_recall=0.8)))
        covered.append(
            [youden[0] <= 0.8 <= youden[1], recall[0] <= norm.ppf(0.2, 1.6) <= recall[1]]
        )
        assert np.ptp(youden) < 1.5 and np.ptp(recall) < 0.8
    assert np.mean(covered, axis=0).min() >= 0.87


def test_repeated_ids_widen_it_and_an_unlikely_goal_has_none():
    y, scores, ids = repeated(150, shared=0.95, distance=1.5)
    goal = Goal(min_recall=0.8, confidence=None)
    rows, units = (
        threshold_interval(best_threshold(tt.Curve(y, scores, clusters=c), goal))
        for c in (None, ids)
    )
    assert np.ptp(units) > 1.5 * np.ptp(rows)
    curve = tt.Curve(*predictions(distance=1).to_numpy().T)
    rates = {
        f"min_{name}": getattr(curve.at(0.3), name)
        for name in ("recall", "specificity", "precision")
    }
    assert threshold_interval(best_threshold(curve, Goal(**rates, confidence=None))) is None
