import numpy as np
import pytest
from pytest import approx
from samples import awkward, cells, every_flagging, predictions

import threshold_tuner as tt
from threshold_tuner.metrics import Ledger


def priced(seed):
    y, scores, weights = awkward(seed, 30)
    random = np.random.default_rng(seed)
    amounts = random.uniform(0, 10, len(y))
    costs = tt.Costs(
        fp=1.5,
        fn=amounts if seed % 2 else 3,
        tp=-amounts / 3 if seed % 5 else 0,
        tn=0.1,
        review=0.4,
    )
    mass = np.ones(len(y)) if weights is None else weights
    curve = tt.Curve(y, scores, sample_weight=weights)
    if seed % 7 < 3:
        curve = curve.in_production(0.2, 40)
        mass = mass * np.where(y, 8 / mass[y].sum(), 32 / mass[~y].sum())
    return y, scores, mass, curve, costs


def bill(y, mass, costs, blocked, reviewed=False):
    caught = np.where(blocked | reviewed, costs.tp, costs.fn)
    return (
        mass
        * (np.where(y, caught, np.where(blocked, costs.fp, costs.tn)) + costs.review * reviewed)
    ).sum()


@pytest.mark.parametrize("capacity", [None, 7.3])
@pytest.mark.parametrize("seed", range(30))
def test_cheapest_threshold_matches_brute_force(seed, capacity):
    y, scores, mass, curve, costs = priced(seed)
    fitting = [f for f in every_flagging(scores) if capacity is None or mass[f].sum() <= capacity]
    no_band = tt.Costs(fp=costs.fp, fn=costs.fn, tp=costs.tp, tn=costs.tn)
    threshold = tt.tune(curve, costs=no_band, max_flagged=capacity).threshold
    cheapest = min(bill(y, mass, costs, flagged) for flagged in fitting)
    assert bill(y, mass, costs, scores >= threshold) == approx(cheapest)
    assert Ledger(curve, costs).total(threshold) == approx(cheapest)
    assert capacity is None or mass[scores >= threshold].sum() <= capacity


@pytest.mark.parametrize("seed", range(12))
def test_threshold_is_cheapest_exactly_over_its_range_of_ratios(seed):
    curve = tt.Curve(*predictions(200, seed).to_numpy().T)

    def cheapest(ratio):
        return tt.tune(curve, costs=tt.Costs(fp=1, fn=ratio)).threshold

    threshold = cheapest(2.13)
    low, high, is_best = Ledger(curve, tt.Costs(fp=1, fn=2.13)).ratio_range(threshold)
    assert is_best and cheapest(low * 1.001) == threshold == cheapest(high * 0.999)
    assert cheapest(low * 0.999) > threshold > cheapest(high * 1.001)


def test_ties_are_not_split_to_fill_a_quota():
    curve = tt.Curve([1, 1, 1, 1, 0], [0.9, 0.5, 0.5, 0.5, 0.1])
    assert cells(tt.tune(curve, max_flagged=3).point) == (1, 0, 3, 1)


def test_missing_amount_is_reported_only_where_it_matters(write, result, refusal):
    words = ("--cost-fp", 1, "--cost-fn", "amount")
    assert (
        result("evaluate", write("y,score,amount\n1,.2,70\n0,.9,\n1,.8,5\n"), *words)["cost"] == 71
    )
    assert "missing" in refusal(
        "evaluate", write("y,score,amount\n1,.2,\n0,.9,3\n1,.8,5\n"), *words
    )


def test_production_units(write, result):
    file = write("y,score,n\n1,.9,90\n1,.1,10\n0,.9,10\n0,.1,90\n")
    found = result(
        "evaluate", file, "--count", "n", "--prevalence", "1%", "--volume", 10_000, "--cost-fp", 2
    )
    assert cells(found) == approx((8910, 990, 10, 90))
    assert found["cost"] == approx(1980)
    assert cells(found["production"]["sample"]) == (90, 10, 10, 90)
