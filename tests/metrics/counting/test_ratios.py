"""Likelihood ratios and the diagnostic odds ratio."""

import json
import math

import numpy as np
import pytest
from pytest import approx
from samples import awkward, repeated
from sklearn.metrics import class_likelihood_ratios
from statsmodels.stats.contingency_tables import Table2x2

import threshold_tuner as tt

RATIOS = ("lr_positive", "lr_negative", "diagnostic_odds_ratio")


def test_s100b_as_epir_gives_it():
    """Turck and others' patients at 0.205, by epi.tests in epiR 2.0.57."""
    point = tt.Point(0.205, tn=58, fp=14, fn=15, tp=26)
    assert [[getattr(point, name), *point.intervals[name]] for name in RATIOS] == [
        approx([3.2613240418, 1.9302363206, 5.5103276176]),
        approx([0.4541631623, 0.2988046688, 0.6902977081]),
        approx([7.1809523810, 3.0301333804, 17.0177581725]),
    ]


@pytest.mark.parametrize("seed", range(20))
def test_intervals_match_statsmodels(seed):
    tn, fp, fn, tp = np.random.default_rng(seed).integers(1, 90, 4).tolist()
    found, flags = tt.Point(0, tn, fp, fn, tp).intervals, Table2x2([[tp, fn], [fp, tn]])
    assert found["lr_positive"] == approx(flags.riskratio_confint())
    assert found["lr_negative"] == approx(Table2x2([[fn, tp], [tn, fp]]).riskratio_confint())
    assert found["diagnostic_odds_ratio"] == approx(flags.oddsratio_confint())


def test_weighted_values_match_scikit_learn_at_any_prevalence():
    y, scores, weights = awkward(4, 400)
    curve, expected = (
        tt.Curve(y, scores, None, weights),
        class_likelihood_ratios(y, scores >= 0.3, sample_weight=weights),
    )
    for point in (curve.at(0.3), curve.in_production(0.001, 50).at(0.3)):
        assert (point.lr_positive, point.lr_negative) == approx(expected)
        assert point.intervals["lr_positive"] == approx(curve.at(0.3).intervals["lr_positive"])


def test_an_infinite_ratio_has_a_lower_end_and_strict_json():
    point = tt.Point(0, tn=20, fp=0, fn=5, tp=15)
    found = json.loads(json.dumps(point.to_dict(), allow_nan=False))
    corrected = Table2x2([[15.5, 5.5], [0.5, 20.5]])
    assert point.lr_positive == math.inf and found["metrics"]["lr_positive"] == 0
    assert found["infinite"] == approx(
        {
            "lr_positive": corrected.riskratio_confint()[0],
            "diagnostic_odds_ratio": corrected.oddsratio_confint()[0],
        }
    )
    assert set(found["infinite"]) <= set(found["undefined"])
    assert tt.Point(0, tn=20, fp=0, fn=5, tp=0).to_dict()["infinite"] == {}


def test_with_ids_the_interval_matches_a_bootstrap_of_the_units():
    y, scores, ids = repeated(400, distance=1.5)
    cells = np.zeros((400, 4))
    np.add.at(cells, (ids, 2 * y + (scores >= 0.7)), 1)
    tn, fp, fn, tp = (np.random.default_rng(0).multinomial(400, [1 / 400] * 400, 3000) @ cells).T
    low, high = tt.Curve(y, scores, clusters=ids).at(0.7).intervals["diagnostic_odds_ratio"]
    assert math.log(high / low) == approx(3.92 * np.log(tp * tn / fp / fn).std(), rel=0.08)
