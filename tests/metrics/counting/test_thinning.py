import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from threshold_tuner.metrics.counting.thinning import rank_cuts, rows_between

import threshold_tuner as tt
from threshold_tuner.metrics import quantiles, spread_cuts

RANDOM = np.random.default_rng(0)
Y = RANDOM.random(20_000) < 0.2
SCORES = RANDOM.normal(size=20_000) + 2 * Y


@pytest.mark.parametrize("counted", [False, True])
def test_quantiles_are_those_of_the_rows_written_out(counted):
    repeats, shares = 1 + counted * (np.arange(31) % 5), np.linspace(0, 1, 17)
    curve = tt.Curve(np.ones(31), SCORES[:31], counts=repeats if counted else None)
    descending = np.quantile(-SCORES[:31].repeat(repeats), 1 - shares, method="inverted_cdf")
    assert (quantiles(curve.positive, shares) == -descending).all()
    assert not len(quantiles(curve.negative, shares))


def test_few_cuts_are_all_kept():
    curve = tt.Curve(Y[:99], SCORES[:99])
    for cuts in (spread_cuts(curve, 100), rank_cuts(curve, 100)):
        assert cuts.scores.tolist() == [np.inf, *sorted(SCORES[:99], reverse=True)]
    assert len(spread_cuts(curve, 99, 32).scores) <= 32


def test_a_thinned_curve_keeps_both_ends_and_never_skips_much_of_a_class():
    curve = tt.Curve(Y, SCORES)
    cuts = spread_cuts(curve, 400)
    assert 360 < len(cuts.scores) <= 400 and cuts.scores[[0, -1]].tolist() == [np.inf, SCORES.min()]
    for side, between in zip((Y, ~Y), rows_between(curve, cuts), strict=True):
        flagged = (SCORES[side] >= cuts.scores[:, None]).sum(axis=1)
        assert (between == np.diff(flagged)).all() and between.max() <= side.sum() / 140
        assert {1, 2, side.sum() - 1, side.sum() - 2} <= set(flagged)
    tails = np.log(np.geomspace(1 / 20_000, 0.1, 25) * (~Y).sum())[8:]
    assert np.abs(np.log(flagged[flagged > 0]) - tails[:, None]).min(axis=1).max() < 0.1


def test_rank_cuts_are_even_on_the_log_odds_whatever_the_labels():
    for y in (Y[:700], ~Y[:700], SCORES[:700] > 0):
        curve = tt.Curve(y, SCORES[:700])
        wanted = np.ceil(700 * expit(np.linspace(-1, 1, 100) * np.log(700)))
        assert curve.flagged_rows(rank_cuts(curve, 100)) == approx(np.unique([0, *wanted, 700]))
