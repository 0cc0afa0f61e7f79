import numpy as np
import pytest
from pytest import approx
from samples import awkward
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

import threshold_tuner as tt
from threshold_tuner.metrics import calibration


def test_counted_rows_agree_with_scikit_learn_and_scipy():
    y, scores, _ = awkward(6, 500)
    repeats = np.random.default_rng(0).integers(1, 4, len(y))
    found = calibration(tt.Curve(y, scores, counts=repeats))
    y, scores = y.repeat(repeats), scores.repeat(repeats)
    observed, mean_score = calibration_curve(y, scores, n_bins=10, strategy="uniform")
    assert (found.observed, found.mean_score) == (approx(observed), approx(mean_score))
    assert found.brier == approx(brier_score_loss(y, scores))
    assert found.brier_of_guessing == approx(brier_score_loss(y, np.full(len(y), y.mean())))
    bins = [y[scores // 0.1 == tenth] for tenth in np.unique(scores // 0.1)]
    assert found.rows.tolist() == [len(rows) for rows in bins]
    ends = [binomtest(rows.sum(), len(rows)).proportion_ci(method="wilson") for rows in bins]
    assert np.c_[found.low, found.high] == approx(np.array(ends))


def test_weights_and_a_prevalence_move_the_estimates():
    y, scores, weights = awkward(10, 500)
    found = calibration(tt.Curve(y, scores, sample_weight=weights).in_production(0.1, 1e4))
    mass = weights * np.where(y, 0.1 / weights[y].sum(), 0.9 / weights[~y].sum())
    assert found.brier == approx(brier_score_loss(y, scores, sample_weight=mass))
    assert found.brier_of_guessing == approx(0.09)
    bins = [scores // 0.1 == tenth for tenth in np.unique(scores // 0.1)]
    assert found.observed == approx([np.average(y[rows], weights=mass[rows]) for rows in bins])
    assert found.mean_score == approx([np.average(scores[r], weights=mass[r]) for r in bins])


def test_a_rebalanced_bin_has_the_error_of_its_real_rows():
    curve = tt.Curve([1, 0], [0.35, 0.35], counts=[40_000, 90_000])
    found = calibration(curve.in_production(0.1, 50))
    # The delta method, on the log of the odds.
    assert found.high - found.low == approx(2 * 1.96 * 0.09 * np.sqrt(1 / 4e4 + 1 / 9e4), rel=1e-3)


def test_a_bin_holds_its_lower_edge_and_the_last_holds_one():
    found = calibration(tt.Curve([0, 1, 0, 1, 1], [0, 0.29, 0.3, 0.9, 1]))
    assert (found.rows.tolist(), found.observed.tolist()) == ([1, 1, 1, 2], [0, 1, 0, 1])


@pytest.mark.parametrize("others", [[], [0.05, 0.15, 0.95]])
def test_a_bin_is_off_just_beyond_its_share_of_the_risk(others):
    low, high = binomtest(220, 400).proportion_ci(1 - 0.05 / (1 + len(others)), "wilson")
    for score, is_off in ((low - 1e-6, 1), (low + 1e-6, 0), (high - 1e-6, 0), (high + 1e-6, 1)):
        rest = [1] * len(others)
        found = calibration(
            tt.Curve([1, 0, *rest], [score, score, *others], counts=[220, 180, *rest])
        )
        assert found.is_off[found.rows == 400].tolist() == [is_off]


def test_other_scales_are_refused():
    with pytest.raises(tt.InputError, match="probabilit"):
        calibration(tt.Curve([0, 1], [0.5, 1.5]))
