"""Intervals of the two areas."""

import numpy as np
import pytest
from pytest import approx
from samples import awkward, predictions, repeated
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn.metrics import average_precision_score

import threshold_tuner as tt
from threshold_tuner.metrics import area_intervals


def test_hanley_and_mcneils_ratings_as_proc_gives_them():
    counts = [33, 6, 6, 11, 2, 3, 2, 2, 11, 33]
    curve = tt.Curve(np.repeat([0, 1], 5), np.tile(np.arange(5), 2), counts=counts)
    assert area_intervals(curve)["roc_auc"] == approx([0.8329523277, 0.9533897954])


@pytest.mark.parametrize("seed", range(0, 36, 3))
def test_one_pass_gives_delong_from_every_pair(seed, monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.counting.cuts.CHUNK", 7)
    y, scores, _ = awkward(seed, 300)
    wins = (np.sign(scores[y][:, None] - scores[~y]) + 1) / 2
    variance = sum(each.var(ddof=1) / len(each) for each in (wins.mean(0), wins.mean(1)))
    area, reach = wins.mean(), 1.959964 * variance**0.5 * np.array([-1, 1])
    ends = np.clip(area + reach, 0, 1)
    if ends[0] > 0 and ends[1] == 1:
        ends = [expit(logit(area) + reach[0] / (area * (1 - area))), 1]
    assert variance and area_intervals(tt.Curve(y, scores))["roc_auc"] == approx(ends, abs=1e-6)


def test_an_interval_that_reaches_one_still_covers():
    random, y, truth = np.random.default_rng(0), np.arange(120) < 40, norm.cdf(3 / 2**0.5)
    found = [area_intervals(tt.Curve(y, random.normal(3 * y)))["roc_auc"] for _ in range(300)]
    assert np.mean([low <= truth <= high for low, high in found]) > 0.91  # DeLong's alone: 0.85
    assert np.median(found, axis=0)[0] > 0.93


def test_average_precision_has_boyds_logit_interval():
    y, scores = predictions().to_numpy().T
    area = average_precision_score(y, scores)
    reach = 1.959964 / np.sqrt(y.sum() * area * (1 - area))
    assert area_intervals(tt.Curve(y, scores))["average_precision"] == approx(
        expit(logit(area) + np.array([-reach, reach]))
    )


def test_with_ids_it_matches_a_bootstrap_of_the_units():
    y, scores, ids = repeated(300, distance=1.2)
    drawn = np.random.default_rng(0).multinomial(300, [1 / 300] * 300, 300)
    spread = np.std([average_precision_score(y, scores, sample_weight=w[ids]) for w in drawn])
    found = area_intervals(tt.Curve(y, scores, clusters=ids))["average_precision"]
    assert np.ptp(found) == approx(3.92 * spread, rel=0.12)


def test_at_a_set_prevalence_it_matches_a_bootstrap_within_each_class():
    y, scores = predictions(600, prevalence=0.5).to_numpy().T
    random, areas = np.random.default_rng(0), []
    for weights in random.poisson(1, (300, 600)):
        areas.append(tt.Curve(y, scores, None, weights).in_production(0.1).average_precision)
    found = area_intervals(tt.Curve(y, scores).in_production(0.1))["average_precision"]
    assert np.ptp(found) == approx(3.92 * np.std(areas), rel=0.2)


def test_a_perfect_ranking_of_few_rows_is_not_certain():
    few, many = (area_intervals(tt.Curve(np.arange(n) >= n / 2, np.arange(n))) for n in (10, 200))
    for name in few:
        assert 0.4 < few[name][0] < 0.9 < many[name][0] < 1 == many[name][1]
    backwards = area_intervals(tt.Curve(np.arange(10) < 5, np.arange(10)))["roc_auc"]
    assert backwards == approx([0, 1 - few["roc_auc"][0]])
    assert area_intervals(tt.Curve([0, 0, 1], [1, 2, 3])) == {}
