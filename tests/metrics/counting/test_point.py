import numpy as np
from pytest import approx
from samples import awkward, cells, count

import threshold_tuner as tt
from threshold_tuner.metrics import METRICS, beside, combine, describe, reviewed, stack


def two_groups():
    """Each row of a group weighs the same, so the pooled weights have an exact answer."""
    random = np.random.default_rng(0)
    y, scores, first = random.random(90) < 0.4, random.random(90), np.arange(90) < 50
    weights = np.where(first, np.where(y, 3.0, 0.5), np.where(y, 2.0, 7.0))
    parts = [tt.Curve(y[m], scores[m], sample_weight=weights[m]) for m in (first, ~first)]
    return y, scores, first, weights, parts


def test_combined_points_are_the_rows_counted_together():
    y, scores, first, weights, (a, b) = two_groups()
    flagged = scores >= np.where(first, 0.3, 0.6)
    found = combine([a.at(0.3), b.at(0.6)], 0.4)
    assert found.threshold == 0.4 and cells(found) == approx(count(y, flagged, weights))
    assert found.spread.row_weight == approx(np.divide(count(y, flagged, weights**2), cells(found)))
    assert combine([a.at(2), b.at(2)], 2).spread.row_weight[3] == 3  # the heavier, if none is seen


def test_beside_adds_the_settled_rows_at_every_threshold():
    y, scores, first, weights, (a, b) = two_groups()
    found = beside(a.counts([0.2, 0.7, 2]), b.at(0.6))
    for index, threshold in enumerate([0.2, 0.7, 2]):
        flagged = scores >= np.where(first, threshold, 0.6)
        mass, squares = count(y, flagged, weights), count(y, flagged, weights**2)
        assert np.array(found.cells)[:, index] == approx(mass)
        assert np.array(found.spread.row_weight)[:, index] == approx(np.divide(squares, mass))
    assert beside(a.counts([2]), b.at(2)).spread.row_weight[3] == 3


def test_a_part_keeps_the_noise_of_its_own_prevalence():
    curve = two_groups()[-1][0].in_production(0.1)
    negatives = curve.subset(np.flatnonzero(~curve.is_positive))
    assert curve.at(0.5).fixed_prevalence and not negatives.at(0.5).fixed_prevalence
    assert negatives.at(0.5).intervals["precision"][1] > 0


def test_reviewed_flags_only_the_rows_between():
    for seed in range(6):
        y, scores, weights = awkward(seed)
        curve, (low, high) = tt.Curve(y, scores, None, weights), np.quantile(scores, [0.3, 0.7])
        low, high = float(low), float(high)
        between = (scores >= low) & (scores < high)
        assert cells(reviewed(curve.at(low), curve.at(high))) == approx(count(y, between, weights))


def test_many_points_are_described_as_each_is_alone():
    curve = two_groups()[-1][0]
    points = [curve.at(threshold) for threshold in (0.2, 0.6, 1.0)]
    assert METRICS["net_benefit"](stack(points))[0] == points[0].net_benefit != 0
    for point, entry in zip(points, describe(points), strict=True):
        assert (entry["threshold"], cells(entry)) == (point.threshold, cells(point))
        assert entry["metrics"] == {name: getattr(point, name) for name in METRICS}
        assert entry["undefined"] == point.undefined
        assert set(entry["intervals"]) == set(METRICS) - set(point.undefined)
    assert points[0].flagged == points[0].tp + points[0].fp and "recall" in dir(points[0])
    assert repr(tt.Curve([0, 1], [1, 2]).at(2)) == "Point(threshold=2.0, tn=1, fp=0, fn=0, tp=1)"


def test_beside_pools_weights_of_any_size():
    light, heavy = (tt.Curve([1, 0], [1, 0], None, [weight] * 2) for weight in (0.01, 0.03))
    assert beside(light.counts([1]), heavy.at(1)).spread.row_weight[3] == approx(0.025)
