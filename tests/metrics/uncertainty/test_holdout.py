import numpy as np
import pytest
from pytest import approx
from scipy.stats import hypergeom

import threshold_tuner as tt
from threshold_tuner.metrics import held_out_counts, share_rows

STRATA = np.array([0, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0])


@pytest.mark.parametrize("counts", [None, 1.0 + np.arange(15) % 4])
def test_each_stratum_gives_its_share_drawn_without_replacement(counts):
    sizes = np.ones(15) if counts is None else counts
    held = np.array([held_out_counts(STRATA, counts, 0.38, seed) for seed in range(600)])
    assert held.dtype.kind == "i" and (held <= sizes).all()
    assert (held[7] == held_out_counts(STRATA, counts, 0.38, 7)).all()
    for rows in (STRATA == 0, STRATA == 1):
        total = sizes[rows].sum()
        assert set(held[:, rows].sum(axis=1)) == {round(0.38 * total)}
        law = hypergeom(int(total), sizes[rows].astype(int), round(0.38 * total))
        assert held[:, rows].mean(axis=0) == approx(law.mean(), abs=0.12)
        assert held[:, rows].var(axis=0) == approx(law.var(), rel=0.2)


def test_huge_counts_are_split_too():
    counts = np.array([6e8, 4e8])
    assert held_out_counts(np.zeros(2), counts, 0.3, 0) == approx(0.3 * counts, rel=1e-3)


def curve_of(rows, kind="f8"):
    rows = np.array(rows)
    return tt.Curve(rows % 2, (rows / 7).astype(kind))


@pytest.mark.parametrize(("shared", "is_same"), [(0, False), (50, False), (51, True), (100, True)])
def test_rows_are_shared_when_most_of_the_smaller_set_is_in_the_other(shared, is_same):
    small, large = curve_of(range(300 - shared, 400 - shared), "f4"), curve_of(range(300))
    assert share_rows(small, large) is share_rows(large, small) is is_same


def test_matches_mean_nothing_with_few_rows_coarse_scores_or_other_labels():
    assert [share_rows(curve_of(range(n)), curve_of(range(99))) for n in (19, 20)] == [False, True]
    assert not share_rows(curve_of(range(30)), curve_of([*range(30)] * 2))
    assert not share_rows(curve_of(range(30)), tt.Curve(1 - np.arange(30) % 2, np.arange(30) / 7))


def test_large_sets_are_probed_over_their_whole_range():
    large = curve_of(range(40_000))
    assert share_rows(curve_of(range(-12_000, 18_000)), large)
    assert not share_rows(curve_of(range(28_000, 58_000)), large)
