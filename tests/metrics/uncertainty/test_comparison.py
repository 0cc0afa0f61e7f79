import numpy as np
import pytest
from pytest import approx
from scipy.stats import norm

import threshold_tuner as tt
from threshold_tuner.metrics import (
    METRICS,
    Counts,
    Ledger,
    auc_difference,
    auc_interval,
    cost_difference,
    metric_difference,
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
    assert auc_interval(curves[0], placed[0]) == approx(ends)
    found = auc_difference(*curves, *placed)
    value, error = (first - second).mean(), delong_variance(first - second) ** 0.5
    assert (found.value, found.interval) == (approx(value), approx(value + REACH * error))
    assert found.p_value == approx(2 * norm.sf(abs(value) / error))


def test_the_area_of_hanley_and_mcneils_ratings():
    """Radiology 1982, table I: an area of 0.893, with a standard error of 0.032."""
    counts = [33, 6, 6, 11, 2, 3, 2, 2, 11, 33]
    curve = tt.Curve(np.repeat([0, 1], 5), np.tile(np.arange(5), 2), counts=counts)
    low, high = auc_interval(curve, placements(curve))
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
    found = np.subtract(auc_interval(curve, placements(curve)), curve.roc_auc)
    assert found == approx(REACH * variance**0.5, rel=0.01)


def test_the_extremes_of_delong():
    def curve(*scores):
        made = tt.Curve([0, 0, 1, 1], scores)
        return made, placements(made)

    (perfect, placed), (backwards, misplaced) = curve(1, 2, 3, 4), curve(4, 3, 2, 1)
    assert auc_difference(perfect, perfect, placed, placed).p_value == 1
    assert auc_difference(perfect, backwards, placed, misplaced).p_value == 0
    assert (auc_interval(*curve(1, 3, 2, 4))[1], auc_interval(*curve(4, 2, 3, 1))[0]) == (1, 0)
    for y in ([0, 0, 1], [0, 1, 1]):
        with pytest.raises(tt.InputError):
            placements(tt.Curve(y, [1, 2, 3]))


@pytest.mark.parametrize("kind", ["plain", "weighted and counted", "set prevalence"])
def test_a_metrics_difference_matches_a_bootstrap_of_the_rows(kind):
    y, a, b = two_models(400)
    random, weights, repeats = np.random.default_rng(1), np.ones(400), np.ones(400, int)
    if kind == "weighted and counted":
        weights, repeats = random.uniform(1, 9, 400) * (1 + 2 * (a > 1)), 1 + np.arange(400) % 5
    curves = [
        tt.Curve(y, s, None, weights, counts=None if kind == "plain" else repeats) for s in (a, b)
    ]
    draws = random.multinomial(repeats.sum(), repeats / repeats.sum(), 2000)
    mass = np.vstack([repeats, draws]) * weights
    if kind == "set prevalence":
        curves = [curve.in_production(0.1, 1e5) for curve in curves]
        mass *= np.where(y, 0.1 / (mass @ y)[:, None], 0.9 / (mass @ ~y)[:, None])
    first, second = (
        Counts(*(mass @ cell for cell in (~y & ~f, ~y & f, y & ~f, y & f)))
        for f in (a >= 0, b >= 1.5)
    )
    for name in ("f1", "recall", "precision", "accuracy"):
        metric = METRICS[name]
        found = metric_difference(curves[0], curves[0].at(0), curves[1], curves[1].at(1.5), metric)
        value, *redrawn = metric(first) - metric(second)
        ends = np.quantile(redrawn, [0.025, 0.975])
        assert found.value == approx(value)
        assert found.interval == approx(ends, abs=0.07 * np.ptp(ends)), name
        assert np.ptp(found.interval) == approx(np.ptp(ends), rel=0.07), name


@pytest.mark.parametrize("weight", [1, 40])
def test_models_that_never_disagreed_still_might(weight):
    curve = tt.Curve([1, 1, 0, 0], [1, 0, 1, 0], None, [weight] * 4, counts=[30, 20, 10, 40])
    found, again = (
        metric_difference(curve, curve.at(1), curve, curve.at(1), METRICS["recall"]) for _ in "12"
    )
    shares = np.random.default_rng(1).dirichlet([0.25, 0.25, 50.5], 40_000)
    ends = np.quantile(shares[:, 0] - shares[:, 1], [0.025, 0.975])
    assert found == again and found.value == 0 and found.interval == approx(ends, rel=0.15)


def test_a_cost_difference_is_a_paired_sum_within_each_class():
    y, a, b = two_models(80)
    amounts, repeats = np.random.default_rng(1).uniform(0, 20, 80), 1 + np.arange(80) % 3
    curves = [tt.Curve(y, s, counts=repeats).in_production(0.1, 1000) for s in (a, b)]
    first, second = (Ledger(curve, tt.Costs(fp=2, fn=amounts, tp=1)) for curve in curves)
    found = cost_difference(first, curves[0].at(0.5), second, curves[1].at(1))
    bills = [np.where(y, np.where(f, 1, amounts), 2 * f) for f in (a >= 0.5, b >= 1)]
    change, y = (bills[0] - bills[1]).repeat(repeats), y.repeat(repeats)
    sides = (100 * change[y], 900 * change[~y])
    value, error = sum(s.mean() for s in sides), sum(s.var(ddof=1) / len(s) for s in sides) ** 0.5
    assert (found.value, found.interval) == (approx(value), approx(value + REACH * error))


@pytest.mark.parametrize("extreme", [-99, 99])
def test_the_scale_of_the_weights_does_not_move_a_difference_in_recall(extreme):
    y, a, b = two_models(60)

    def found(weights):
        first, second = (tt.Curve(y, scores, sample_weight=weights) for scores in (a, b))
        # The second flags all or nothing, so half the kinds of row are empty.
        return metric_difference(first, first.at(1), second, second.at(extreme), METRICS["recall"])

    assert found(np.where(y, 0.01, 7)).interval == approx(found(None).interval)
    uneven = np.random.default_rng(0).uniform(1, 9, 60)
    assert found(uneven / 1000).interval == approx(found(uneven).interval)
