import numpy as np
import pytest
from pytest import approx
from samples import repeated
from scipy.stats import norm
from statsmodels.stats.multitest import multipletests

import threshold_tuner as tt
from threshold_tuner.metrics import (
    auc_difference,
    auc_interval,
    holm,
    placements,
)

REACH = norm.ppf(0.975) * np.array([-1, 1])


def two_models(size, seed=0):
    random = np.random.default_rng(seed)
    y = random.random(size) < 0.3
    a = random.normal(size=size) + 1.2 * y
    return y, a.round(1), (a + random.normal(size=size)).round(1)


def wins(y, scores):
    """For each positive and each negative: 1 if ranked rightly, and a half if tied."""
    return (np.sign(scores[y][:, None] - scores[~y]) + 1) / 2


def delong_variance(pairs):
    return sum(pairs.mean(axis).var(ddof=1) / pairs.shape[1 - axis] for axis in (0, 1))


@pytest.mark.parametrize("counted", [False, True])
def test_delong_from_every_pair_of_rows(counted):
    y, a, b = two_models(70)
    repeats = 1 + counted * (np.arange(70) % 4)
    curves = [tt.Curve(y, scores, counts=repeats if counted else None) for scores in (a, b)]
    first, second = (wins(y.repeat(repeats), scores.repeat(repeats)) for scores in (a, b))
    placed = [placements(curve) for curve in curves]
    assert placed[0].repeat(repeats)[y.repeat(repeats)] == approx(first.mean(axis=1))
    assert placed[0].repeat(repeats)[~y.repeat(repeats)] == approx(first.mean(axis=0))
    ends = first.mean() + REACH * delong_variance(first) ** 0.5
    assert auc_interval(curves[0]) == approx(ends)
    found = auc_difference(*curves, *placed)
    value, error = (first - second).mean(), delong_variance(first - second) ** 0.5
    assert (found.value, found.interval) == (approx(value), approx(value + REACH * error))
    assert found.p_value == approx(2 * norm.sf(abs(value) / error))


def test_the_area_of_hanley_and_mcneils_ratings():
    """Radiology 1982, table I: an area of 0.893, with a standard error of 0.032."""
    counts = [33, 6, 6, 11, 2, 3, 2, 2, 11, 33]
    curve = tt.Curve(np.repeat([0, 1], 5), np.tile(np.arange(5), 2), counts=counts)
    low, high = auc_interval(curve)
    assert curve.roc_auc == approx(0.893, abs=5e-4)
    assert (high - low) / 2 / 1.96 == approx(0.032, abs=0.002)


def test_weighted_delong_matches_the_jackknife():
    y, scores, _ = two_models(300)
    weights = np.random.default_rng(1).uniform(0.2, 3, 300) * np.where(y, 50, 2)
    pairs, variance = wins(y, scores), 0
    for table, ours, theirs in ((pairs, y, ~y), (pairs.T, ~y, y)):
        without_each = weights[ours] * (1 - np.eye(ours.sum()))
        areas = without_each @ table @ weights[theirs] / without_each.sum(1) / weights[theirs].sum()
        variance += (ours.sum() - 1) * areas.var()
    curve = tt.Curve(y, scores, sample_weight=weights)
    found = np.subtract(auc_interval(curve), curve.roc_auc)
    assert np.ptp(found) == approx(np.ptp(REACH) * variance**0.5, rel=0.01)
    assert -found[0] > found[1]  # the errors make it lopsided


def test_the_extremes_of_delong():
    def curve(*scores):
        made = tt.Curve([0, 0, 1, 1], scores)
        return made, placements(made)

    (perfect, placed), (backwards, misplaced) = curve(1, 2, 3, 4), curve(4, 3, 2, 1)
    assert auc_difference(perfect, perfect, placed, placed).p_value == 1
    assert auc_difference(perfect, backwards, placed, misplaced).p_value == 0
    assert (auc_interval(curve(1, 3, 2, 4)[0])[1], auc_interval(curve(4, 2, 3, 1)[0])[0]) == (1, 0)
    for y in ([0, 0, 1], [0, 1, 1]):
        with pytest.raises(tt.InputError):
            placements(tt.Curve(y, [1, 2, 3]))


def test_delong_by_unit_matches_a_bootstrap_of_the_units():
    y, scores, ids = repeated(150, seed=3)
    curve, random = tt.Curve(y, scores, clusters=ids), np.random.default_rng(0)
    drawn = random.multinomial(150, np.full(150, 1 / 150), 600)
    areas = [tt.Curve(y, scores, sample_weight=each[ids]).roc_auc for each in drawn]
    assert np.ptp(auc_interval(curve)) == approx(3.92 * np.std(areas), rel=0.1)


def test_holm_matches_statsmodels():
    p_values = np.random.default_rng(0).random(10) ** 3
    assert holm(p_values) == approx(multipletests(p_values, method="holm")[1])
