"""Units and weights in the intervals, against sums by hand and statsmodels."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from samples import cells, repeated
from scipy.stats import norm

import threshold_tuner as tt
from threshold_tuner.metrics import METRICS, describe, effective_rows


def by_hand(y, flagged, ids, mass):
    sums = np.zeros((ids.max() + 1, 4))
    np.add.at(sums, (ids, 2 * y + flagged), mass)
    return sums.T @ sums


@pytest.mark.parametrize("seed", range(8))
def test_every_way_to_the_moments_gives_the_sums_by_hand(seed):
    random = np.random.default_rng(seed)
    y, ids = random.random(120) < 0.4, random.integers(0, 25, 120)
    scores = random.normal(y).round(1).astype("f4" if seed % 2 else float)
    weights = random.integers(0, 4, 120) * 0.7 if seed > 1 else None
    counts = random.integers(1, 4, 120) if seed > 4 else None
    curve = tt.Curve(y, scores, None, weights, counts=counts, clusters=ids)
    curve = curve.in_production(0.1, 500) if seed % 3 else curve
    for thresholds in (0.3, [0.7, 1.1], [-9, -0.2, 0.3, 9], 0.3):  # the last from running sums
        found = curve.counts(thresholds).moments.reshape(4, 4, -1)
        for index, threshold in enumerate(np.atleast_1d(thresholds).tolist()):
            expected = by_hand(y, scores >= threshold, ids, curve.row_mass())
            assert found[..., index] == approx(expected, abs=1e-6)
    cuts = curve.locate([0.5, -0.2])
    for of_class, own in ((True, slice(2, 4)), (False, slice(2))):
        found = curve.spread(cuts, of_class).moments(curve.tally(cuts).cells)
        assert found[own, own] == approx(curve.counts(cuts.scores).moments[own, own], abs=1e-6)


@pytest.mark.parametrize("weighted", [False, True])
def test_intervals_are_as_wide_as_statsmodels_cluster_robust_ones(weighted):
    y, scores, ids = repeated(1500, distance=1.5)
    weights = np.random.default_rng(1).uniform(1, 3, len(y)) if weighted else np.ones(len(y))
    flagged = scores >= 0.8
    point = tt.Curve(y, scores, sample_weight=weights, clusters=ids).at(0.8)
    shares = {"recall": (flagged, y), "precision": (y, flagged), "specificity": (~flagged, ~y)}
    for name, (hit, among) in (shares | {"accuracy": (y == flagged, y | ~y)}).items():
        model = sm.WLS(hit[among] * 1.0, np.ones(among.sum()), weights[among])
        ends = model.fit(cov_type="cluster", cov_kwds={"groups": ids[among]}).conf_int()[0]
        assert point.intervals[name] == approx(ends, abs=0.03 * np.ptp(ends) + 1e-3), name


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_every_interval_matches_a_bootstrap_of_the_units(prevalence):
    y, scores, ids = repeated(800, distance=1.5)
    scores, random = norm.cdf(scores - 0.8), np.random.default_rng(0)

    def point(weights=None, clusters=None):
        curve = tt.Curve(y, scores, sample_weight=weights, clusters=clusters)
        return curve.in_production(prevalence).at(0.4)

    redrawn = [point(each[ids]) for each in random.multinomial(800, np.full(800, 1 / 800), 500)]
    for name, ends in point(clusters=ids).intervals.items():
        spread = np.std([getattr(each, name) for each in redrawn])
        assert np.ptp(ends) == approx(3.92 * spread, rel=0.13), name


def test_copies_of_the_rows_add_nothing_and_change_no_count():
    y, scores, _ = repeated(300, shared=0)
    once = tt.Curve(y, scores)
    stacked = tt.Curve(np.tile(y, 5), np.tile(scores, 5), clusters=np.tile(np.arange(len(y)), 5))
    assert cells(stacked.at(1)) == tuple(5 * cell for cell in cells(once.at(1)))
    assert effective_rows(stacked) == approx(len(y), rel=0.01)
    for name, ends in once.at(1).intervals.items():
        assert stacked.at(1).intervals[name] == approx(ends, abs=1e-3)
    for goal in ({"min_recall": 0.9}, {"min_specificity": 0.9}):
        assert tt.tune(stacked, **goal).threshold == approx(
            tt.tune(once, **goal).threshold, abs=0.01
        )


def test_effective_rows_run_from_the_units_to_the_rows():
    alike, apart = (repeated(400, shared) for shared in (1, 0))
    assert 300 < effective_rows(tt.Curve(*alike[:2], clusters=alike[2])) <= 400
    assert effective_rows(tt.Curve(*apart[:2], clusters=apart[2])) > 0.85 * len(apart[0])


def test_an_audits_intervals_cover_and_are_no_wider_than_needed():
    random, points = np.random.default_rng(0), []
    for _ in range(300):
        y = random.random(6000) < 0.08
        scores = random.normal(3 * y)
        chance = np.where(scores > 1.5, 0.5, 0.03)
        kept = random.random(6000) < chance
        points.append(tt.Curve(y[kept], scores[kept], None, 1 / chance[kept]).at(1.5))
    caught, false = 0.08 * norm.sf(-1.5), 0.92 * norm.sf(1.5)
    found = [entry["intervals"] for entry in describe(points)]
    for name, truth in (("recall", norm.sf(-1.5)), ("precision", caught / (caught + false))):
        assert np.mean([each[name][0] <= truth <= each[name][1] for each in found]) > 0.92
    width = np.mean([np.ptp(each["precision"]) for each in found])
    assert width < 1.15 * 3.92 * np.std([point.precision for point in points])


def test_the_order_of_the_rows_changes_no_interval():
    random = np.random.default_rng(0)
    y, weights, ids = (
        random.random(200) < 0.3,
        random.uniform(1, 9, 200),
        random.integers(0, 60, 200),
    )
    scores, order = random.normal(2 * y).round(0), random.permutation(200)
    first = tt.Curve(y, scores, None, weights, clusters=ids).at(2).intervals
    second = tt.Curve(y[order], scores[order], None, weights[order], clusters=ids[order]).at(2)
    assert all(second.intervals[name] == approx(first[name], abs=1e-5) for name in first)


@pytest.mark.parametrize(
    "spelled",
    [
        lambda ids: ids * 10**12 - 7,
        lambda ids: [f"p{each}" for each in ids],
        lambda ids: pd.Series(ids).astype("category"),
        lambda ids: pd.Series(ids).astype("Int64"),
        lambda ids: ids.astype(np.uint8),
        lambda ids: ids / 2,
    ],
)
def test_ids_of_any_type_give_the_same_point(spelled):
    y, scores, ids = repeated(40)
    assert tt.Curve(y, scores, clusters=spelled(ids)).at(1) == tt.Curve(y, scores, clusters=ids).at(
        1
    )


def test_ids_that_are_missing_or_never_repeat_leave_the_rows_plain():
    y, scores, _ = repeated(20)
    for ids in (np.arange(len(y)), [None] * len(y), np.full(len(y), np.nan)):
        assert tt.Curve(y, scores, clusters=ids).at(1) == tt.Curve(y, scores).at(1)
    with pytest.raises(tt.InputError, match="clusters"):
        tt.Curve(y, scores, clusters=[1, 1])


def test_one_unit_tells_next_to_nothing():
    point = tt.Curve([0, 0, 1, 1, 1, 1] * 20, [1, 2, 1, 2, 2, 2] * 20, clusters=[7] * 120).at(2)
    assert np.ptp(point.intervals["recall"]) > 0.8 and set(point.intervals) <= set(METRICS)


def test_a_curve_with_ids_and_dates_can_be_pickled():
    y, scores, ids = repeated(30)
    frame = pd.DataFrame({"label": y, "score": scores, "user_id": ids, "date": "2026-03-01"})
    curve = tt.read(frame).curve.subset(np.arange(100))
    again = pickle.loads(pickle.dumps(curve))
    assert again.at(1) == curve.at(1) and str(again.days[0]) == "2026-03-01"
