import numpy as np
import pytest
from brute_force import SLACK, priced
from pytest import approx
from samples import predictions

import threshold_tuner as tt
from threshold_tuner.metrics import Goal, Ledger, Sharing, band_menu, threshold_menu

GOALS = {
    "free": Goal(),
    "recall": Goal(min_recall=0.5, confidence=None),
    "both edges": Goal(min_recall=0.6, min_specificity=0.5, confidence=None),
    "precision": Goal(min_precision=0.55, confidence=None),
}


def check_against_every_combination(groups, goal, shape):
    def taken(rows, flagged, blocked):
        return rows.reviews(flagged, blocked) if shape == "reviews" else rows.mass[flagged].sum()

    used, bills = np.zeros(1), np.zeros(1)
    for rows in groups:
        rules = rows.thresholds() if shape == "thresholds" else rows.bands()
        rules = [rule for rule in rules if rows.meets(goal, *rule)]
        used = np.add.outer(used, [taken(rows, *rule) for rule in rules]).ravel()
        bills = np.add.outer(bills, [rows.bill(*rule) for rule in rules]).ravel()
    if shape == "thresholds":
        menus = [threshold_menu(rows.curve, goal, rows.ledger) for rows in groups]
    else:
        menus = [band_menu(rows.ledger, goal) for rows in groups]
    sharing = Sharing(menus, for_reviews=True) if shape == "reviews" else Sharing(menus)
    fewest = used.min(initial=np.inf)
    assert sharing.fewest == approx(fewest)
    for limit in (0, *(min(fewest, 99) + more for more in (-0.01, 0, 1, 2.5, 5, 99))):
        found, fits = sharing.within(limit), used <= limit + SLACK
        if not fits.any():
            assert found is None
            continue
        rules = [(rows, *rows.flags(pair)) for rows, pair in zip(groups, found, strict=True)]
        assert all(lower <= upper for lower, upper in found)
        assert all(rows.meets(goal, *rule) for rows, *rule in rules)
        assert sum(taken(*rule) for rule in rules) <= limit + SLACK
        assert sum(rows.bill(*rule) for rows, *rule in rules) == approx(bills[fits].min()), limit


@pytest.mark.parametrize("shape", ["thresholds", "bands", "reviews"])
@pytest.mark.parametrize("name", GOALS)
def test_the_shares_are_the_exact_optimum(name, shape):
    for seed in range(8):
        groups = [priced(10 * seed + group, 9) for group in range(1 + seed % 3)]
        check_against_every_combination(groups, GOALS[name], shape)


def test_tied_rows_make_a_knapsack_that_the_best_rate_does_not_solve():
    def group(size, worth):
        curve = tt.Curve([1, 0], [1, 0], counts=[size, 1])
        return threshold_menu(curve, Goal(), Ledger(curve, tt.Costs(fn=worth / size)))

    found = Sharing([group(10, 60), group(20, 100), group(30, 120)]).within(50)
    assert [lower <= 1 for lower, _ in found] == [False, True, True]


@pytest.mark.parametrize("shape", ["thresholds", "reviews"])
@pytest.mark.parametrize(("weight", "money"), [(1, 1), (2.0**30, 1e-9), (2.0**-20, 1e12)])
def test_larger_menus_in_any_units_match_dynamic_programming(shape, weight, money, monkeypatch):
    # Few enough that only a well-found price leaves the best picks among them.
    for cap in ("MOST_CUTS", "MOST_PICKS", "MOST_TOTALS"):
        monkeypatch.setattr(f"threshold_tuner.metrics.choosing.sharing.{cap}", 40)
    size, limit = 900, 150
    menus, ledgers, least = [], [], np.zeros(limit + 1)  # the least cost within each number of rows
    for seed in range(4):
        y, scores = predictions(size, seed, distance=1).to_numpy().T
        amounts, order = np.random.default_rng(seed).uniform(0, 10, size), np.argsort(-scores)
        curve = tt.Curve(y, -np.argsort(order), sample_weight=np.full(size, weight))
        ledger = Ledger(curve, tt.Costs(fp=3 * money, fn=amounts * money, review=0.2 * money))
        is_band = shape == "reviews"
        menus.append(
            band_menu(ledger, Goal()) if is_band else threshold_menu(curve, Goal(), ledger)
        )
        missed = amounts @ y - np.r_[0, (amounts * y)[order].cumsum()]
        alarms = np.r_[0, 3 * (1 - y)[order].cumsum()]
        own = missed + alarms
        if is_band:
            own = [(missed[n:] + alarms[: size + 1 - n]).min() + 0.2 * n for n in range(limit + 1)]
        least = np.array([(least[n::-1] + own[: n + 1]).min() for n in range(limit + 1)])
        ledgers.append(ledger)
    sharing = Sharing(menus, is_band)
    for rows in (7, 60, limit):
        found = zip(ledgers, sharing.within(rows * weight), strict=True)
        bill = sum(ledger.bill(upper, lower).total for ledger, (lower, upper) in found)
        assert bill / weight / money == approx(least[rows])
