from dataclasses import replace

import numpy as np
from brute_force import priced
from pytest import approx
from samples import count, every_flagging
from threshold_tuner.metrics.choosing.resampling import ScoreBins

import threshold_tuner as tt
from threshold_tuner.metrics import Goal, Ledger


def test_redrawn_bins_count_like_rows_repeated_that_often():
    for seed in range(6):
        rows = priced(seed, even=True)
        y, random = rows.y, np.random.default_rng(seed)
        scores, weights = -np.arange(len(y)), random.uniform(0.5, 2, len(y))
        curve, repeats = tt.Curve(y, scores, None, weights), random.integers(0, 4, (3, len(y)))
        bins = ScoreBins(curve, curve.every_cut(), Goal(), Ledger(curve, rows.costs))
        drawn, cuts = (repeats * y, repeats * ~y), every_flagging(scores)
        for draw, mass in enumerate(repeats * weights):
            found = np.array(bins.counts(*drawn).cells)[:, draw].T
            assert found == approx(np.array([count(y, cut, mass) for cut in cuts]))
            bills = [replace(rows, mass=mass).bill(cut, cut) for cut in cuts]
            assert -bins.values(*drawn)[draw] == approx(bills)


def test_a_row_drawn_into_an_empty_bin_is_an_average_one():
    curve = tt.Curve([1, 0, 1], [3, 2, 1], sample_weight=[2, 5, 4])
    bins = ScoreBins(curve, curve.every_cut(), Goal(maximize="precision"), None)
    drawn = np.array([0.0, 1, 0]), np.array([0.0, 1, 1])
    assert np.array(bins.counts(*drawn).cells)[:, 2].tolist() == [5, 5, 0, 3]
    assert bins.values(*drawn).tolist() == [-np.inf, -np.inf, 3 / 8, 3 / 13]
    assert not bins.has_alike_rows
