import numpy as np
from brute_force import priced
from pytest import approx
from samples import count, every_flagging

import threshold_tuner as tt
from threshold_tuner.metrics import Goal, Ledger, band_menu, threshold_menu


def test_a_threshold_menu_prices_every_cut_and_leaves_the_limit_to_be_shared():
    rates = Goal(min_recall=0.4, min_precision=0.5, confidence=None)
    for seed in range(10):
        rows = priced(seed)
        menu = threshold_menu(rows.curve, rates.with_target("flagged", 1), rows.ledger)
        cuts = rows.flags(menu.scores)
        assert len(cuts) == len(every_flagging(rows.scores[rows.mass > 0]))
        assert menu.flagged == approx([rows.mass[cut].sum() for cut in cuts])
        assert menu.by_lower == approx(
            [rows.bill(cut, cut) if rows.meets(rates, cut, cut) else np.inf for cut in cuts]
        )


def test_metrics_become_costs_that_add_up_over_groups():
    for seed in range(6):
        rows = priced(seed)
        for goal, cost in (
            (Goal(maximize="recall"), lambda tn, fp, fn, tp: -tp),
            (Goal(maximize="accuracy"), lambda tn, fp, fn, tp: -tp - tn),
            (Goal(), lambda tn, fp, fn, tp: -(tp + fn) * 2 * tp / (2 * tp + fp + fn)),
            (Goal(maximize="precision"), lambda tn, fp, fn, tp: tp and -(tp + fn) * tp / (tp + fp)),
            (Goal(min_recall=1, confidence=None), lambda tn, fp, fn, tp: np.inf if fn else tp + fp),
        ):
            menu = threshold_menu(rows.curve, goal, None)
            cells = [count(rows.y, cut, rows.mass) for cut in rows.flags(menu.scores)]
            assert menu.by_lower == approx([cost(*each) for each in cells])


def test_a_band_costs_its_lower_part_plus_its_upper_part():
    goal = Goal(min_recall=0.4, min_specificity=0.5, max_flagged=9, confidence=None)
    for seed in range(6):
        rows = priced(seed)
        menu = band_menu(rows.ledger, goal)
        cuts = rows.flags(menu.scores)
        for low, high in zip(*np.tril_indices(len(cuts)), strict=True):
            band = cuts[low], cuts[high]
            bill = rows.bill(*band) if rows.meets(goal, *band) else np.inf
            assert menu.by_lower[low] + menu.by_upper[high] == approx(bill)


def test_a_menu_can_be_held_to_a_number_of_flags():
    rows = priced(1)
    menu = band_menu(rows.ledger, Goal())
    held = menu.flagging_at_most(menu.flagged[2])
    assert (held.by_lower[:3] == menu.by_lower[:3]).all() and np.isinf(held.by_lower[3:]).all()


def test_a_confident_target_rules_out_what_the_binomial_test_does():
    goal, rows = Goal(min_recall=0.5, confidence=0.8), priced(0, 30, even=True)
    menu = threshold_menu(rows.curve, goal, None)
    met = [rows.meets(goal, cut, cut) for cut in rows.flags(menu.scores)]
    assert np.isfinite(menu.by_lower).tolist() == met and any(met)


def test_a_menu_keeps_the_cuts_that_add_only_false_alarms_when_those_can_pay():
    curve = tt.Curve([1, 0, 0, 1], [4, 3, 2, 1])
    menu = threshold_menu(curve, Goal(), Ledger(curve, tt.Costs(fp=-1)))
    assert menu.by_lower.tolist() == [0, 0, -1, -2, -2]
