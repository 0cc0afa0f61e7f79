import math
from dataclasses import replace

import numpy as np
import pytest
from brute_force import SLACK, priced
from pytest import approx
from samples import predictions

import threshold_tuner as tt
from threshold_tuner.metrics import Goal, Ledger, best_band, best_threshold, costs_of_targets

GOALS = {
    "none": Goal(),
    "recall": Goal(min_recall=0.8, confidence=None),
    "precision": Goal(min_precision=0.7, confidence=None),
    "all": Goal(
        min_recall=0.6, min_precision=0.6, min_specificity=0.7, max_flagged=8, confidence=None
    ),
    "confident": Goal(min_recall=0.5, min_specificity=0.4, confidence=0.7),
}


@pytest.mark.parametrize("name", GOALS)
def test_the_band_is_the_cheapest_within_targets_and_capacity(name):
    goal, solved = GOALS[name], 0
    for seed in range(25):
        rows = priced(seed, even=goal.is_confident)
        allowed = [(rows.bill(*b), rows.reviews(*b)) for b in rows.bands() if rows.meets(goal, *b)]
        quarter = rows.mass.sum() / 4
        for capacity, most in ((None, np.inf), (0, 0), (1, 1), (4.7, 4.7), ("25%", quarter)):
            bills = [bill for bill, reviews in allowed if reviews <= most + SLACK]
            if not bills:
                with pytest.raises(tt.GoalNotMet):
                    best_band(rows.ledger, goal, capacity, explain=False)
                continue
            lower, upper = best_band(rows.ledger, goal, capacity)
            band, solved = rows.flags([lower, upper]), solved + 1
            assert lower <= upper and rows.meets(goal, *band)
            assert rows.reviews(*band) <= most + SLACK
            assert rows.bill(*band) == approx(min(bills)), (seed, capacity)
    assert solved > 40


@pytest.mark.parametrize(
    "targets",
    [
        {"min_recall": 0.8},
        {"min_precision": 0.7},
        {"min_specificity": 0.8},
        {"min_recall": 0.8, "min_specificity": 0.8},
    ],
)
def test_without_costs_the_unbounded_error_comes_first_and_then_the_reviews(targets):
    goal = Goal(**targets, confidence=None)

    def rank(rows, flagged, blocked):
        misses = 0 if goal.min_recall else rows.mass[rows.y & ~flagged].sum()
        alarms = rows.mass[~rows.y & blocked].sum() if set(targets) == {"min_recall"} else 0
        return round(misses + alarms, 6), round(rows.reviews(flagged, blocked), 4)

    for seed in range(12):
        rows = priced(seed)
        ranks = [rank(rows, *band) for band in rows.bands() if rows.meets(goal, *band)]
        for most in (3, 99):
            if fitting := [each for each in ranks if each[1] <= most]:
                found = best_band(Ledger(rows.curve, costs_of_targets(goal)), goal, most)
                assert rank(rows, *rows.flags(found)) == min(fitting), seed


def test_confident_edges_are_those_of_each_target_alone_at_half_the_risk():
    curve = tt.Curve(*predictions(1500).to_numpy().T)
    goal = Goal(min_recall=0.95, min_precision=0.85)
    lower, upper = best_band(Ledger(curve, costs_of_targets(goal)), goal)
    assert lower == best_threshold(curve, Goal(min_recall=0.95, confidence=0.975)).threshold
    alone = best_threshold(curve, Goal(min_precision=0.85, confidence=0.975))
    assert curve.at(upper).tp == alone.point.tp


def test_too_little_capacity_is_told_the_fewest_reviews_that_would_do():
    goal, refused = Goal(min_recall=0.9, min_specificity=0.9, confidence=None), 0
    for seed in range(12):
        rows = priced(seed)
        fewest = min(rows.reviews(*band) for band in rows.bands() if rows.meets(goal, *band))
        if fewest > 0.5:
            with pytest.raises(tt.GoalNotMet) as caught:
                best_band(rows.ledger, goal, 0.5)
            assert caught.value.closest == {"reviewed": math.ceil(fewest - SLACK)}
            refused += 1
    assert refused > 5


def test_an_edge_that_fails_alone_gives_its_own_advice():
    curve = tt.Curve(np.repeat([1, 0], 20), np.linspace(1, 0, 40))
    with pytest.raises(tt.GoalNotMet) as alone:
        best_threshold(curve, Goal(min_recall=0.9))
    with pytest.raises(tt.GoalNotMet) as caught:
        best_band(Ledger(curve, tt.Costs(review=1)), Goal(min_recall=0.9))
    assert vars(caught.value) == vars(alone.value) | {"observed": None}


@pytest.mark.parametrize("capacity", [None, 3])
def test_edges_that_would_cross_are_out_of_reach(capacity):
    ledger = Ledger(tt.Curve([0, 1, 1, 1], [4, 3, 2, 1]), tt.Costs(review=1))
    with pytest.raises(tt.GoalNotMet) as caught:
        best_band(ledger, Goal(min_precision=0.7, max_flagged=2, confidence=None), capacity)
    assert [reason.kind for reason in caught.value.reasons] == ["all out of reach"]


def test_free_reviews_are_not_spent_for_nothing():
    ledger = Ledger(tt.Curve([1, 1, 0, 1, 0, 0], [6, 5, 4, 3, 2, 1]), tt.Costs(fp=1, fn=1))
    assert best_band(ledger, Goal()) == [2.5, 4.5]


def test_a_band_needs_both_classes_and_can_be_promised_with_weights():
    with pytest.raises(tt.InputError, match="one class"):
        best_band(Ledger(tt.Curve([1, 1], [1, 2]), tt.Costs()), Goal())
    curve = tt.Curve(*predictions().to_numpy().T, sample_weight=np.linspace(1, 2, 400))
    ledger, goal = Ledger(curve, tt.Costs(fp=1, review=0.1)), Goal(min_recall=0.5)
    assert curve.at(best_band(ledger, replace(goal, confidence=None))[0]).recall >= 0.5
    assert curve.at(best_band(ledger, goal)[0]).intervals["recall"][0] > 0.48
