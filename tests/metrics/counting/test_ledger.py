import numpy as np
import pytest
from pytest import approx
from samples import awkward, every_flagging, predictions

import threshold_tuner as tt
from threshold_tuner.metrics import CELLS, Ledger


def test_the_bill_is_each_rows_price_added_up():
    for seed in range(12):
        y, scores, weights = awkward(seed)
        random, mass = np.random.default_rng(seed), np.ones(len(y)) if weights is None else weights
        repeats = random.integers(1, 4, len(y))
        curve, mass = tt.Curve(y, scores, None, mass, counts=repeats), mass * repeats
        mass = mass * np.where(y, 8 / mass[y].sum(), 32 / mass[~y].sum())
        price = {c: random.uniform(-3, 9, len(y) if seed % 2 else None) for c in CELLS}
        ledger = Ledger(curve.in_production(0.2, 40), tt.Costs(**price, review=0.7))
        low, high = np.quantile(scores, [0.3, 0.7]).tolist()
        flagged, blocked = scores >= low, scores >= high
        assert ledger.is_per_row == seed % 2
        for bill, caught in ((ledger.bill(high, low), flagged), (ledger.bill(high), blocked)):
            rows = {"tn": ~y & ~blocked, "fp": ~y & blocked, "fn": y & ~caught, "tp": y & caught}
            parts = {cell: (mass * price[cell])[rows[cell]].sum() for cell in CELLS}
            parts["review"] = 0.7 * mass[caught & ~blocked].sum()
            assert vars(bill) == approx(parts) and bill.total == approx(sum(parts.values()))
            assert vars(bill + bill) == approx({name: 2 * part for name, part in parts.items()})
        total = ledger.bill(high).total
        assert (ledger.total(high), mass @ ledger.row_costs(blocked)) == approx((total, total))
        assert seed % 2 or ledger.total_of(ledger.curve.counts(high)) == approx(total)
        by_lower, by_upper = ledger.band_parts(curve.locate([low, high]))
        assert by_lower[0] + by_upper[1] == approx(ledger.bill(high, low).total)


def test_costs_follow_a_subset_and_reviews_are_free_unless_priced():
    part = tt.Costs(fp=2, fn=[5, 6, 7], review=3).subset(np.array([2, 0]))
    assert (part.fp, part.fn.tolist(), part.review) == (2, [7, 5], 3)
    assert Ledger(tt.Curve([0, 1], [1, 2]), tt.Costs()).bill(3, 0).total == 0


def test_a_price_is_needed_only_where_it_could_be_charged():
    curve = tt.Curve([1, 0], [1, 2])
    assert Ledger(curve, tt.Costs(fn=[4, np.nan])).total(3) == 4
    for prices, cause in (([np.nan, 4], "missing"), (["x", 4], "number"), ([4], "1 value for")):
        with pytest.raises(tt.InputError, match=cause):
            Ledger(curve, tt.Costs(fn=prices))


@pytest.mark.parametrize("seed", range(4))
def test_ranges_of_ratios_match_every_pair_of_cuts(seed):
    y, scores = predictions(40, seed, 0.4, 1).to_numpy().T
    y, scores = y == 1, scores.round(1 + seed)
    amounts = np.random.default_rng(seed).uniform(1, 9, 40) if seed % 2 else np.full(40, 0.01)
    ledger = Ledger(tt.Curve(y, scores), tt.Costs(fp=0.03, tn=0.01, fn=amounts, tp=-amounts))
    assert ledger.miss_to_alarm == approx(2 * amounts[y].mean() / 0.02)
    cuts, ratios = every_flagging(scores), np.geomspace(1e-3, 1e3, 3000)
    misses = np.array([amounts[y & ~cut].sum() / amounts[y].mean() for cut in cuts])
    bills = np.outer(misses, ratios) + np.array([(~y & cut).sum() for cut in cuts])[:, None]
    found = ledger.ratio_range([np.inf, *np.unique(scores)[::-1]])
    for regret, low, high, is_best in zip(bills - bills.min(axis=0), *found, strict=True):
        if (regret < 1e-9).any():
            assert is_best and ((regret < 1e-9) == ((low <= ratios) & (ratios <= high))).all()
        else:
            assert high == approx(low, rel=0.01) and (not is_best or regret.min() < 0.05)
            assert np.interp(low, ratios, regret) == approx(regret.min(), abs=0.05)


def test_there_is_no_ratio_unless_every_error_costs_something():
    curve = tt.Curve([1, 0, 1, 0], [4, 3, 2, 1])
    for costs in (tt.Costs(fp=1), tt.Costs(fn=1)):
        assert Ledger(curve, costs).miss_to_alarm is None
    for costs in ({"fn": 1}, {"fp": 1, "fn": [5, 0, -1, 0]}):
        assert Ledger(curve, tt.Costs(**costs)).ratio_range(2) is None


def test_the_ranges_of_ratios_start_at_nought_and_end_at_infinity():
    ledger = Ledger(tt.Curve([0, 0, 1, 0], [4, 3, 2, 1]), tt.Costs(fp=1, fn=1))
    found = np.array(ledger.ratio_range([5, 4, 2, 1])).T.tolist()
    assert found == [[0, 2, True], [0, 0, False], [2, np.inf, True], [2, 2, False]]
