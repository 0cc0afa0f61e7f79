import math

import numpy as np
import pytest
from brute_force import priced
from pytest import approx
from samples import cells, count, predictions
from scipy.stats import binom

import threshold_tuner as tt
from threshold_tuner.metrics import (
    Goal,
    Ledger,
    best_threshold,
)


def test_too_little_evidence_is_explained_and_the_advice_works():
    y, scores = np.repeat([1, 0], 20), np.linspace(1, 0, 40)
    with pytest.raises(tt.GoalNotMet, match="not enough evidence") as caught:
        tt.tune(tt.Curve(y, scores), min_recall=0.9)
    error = caught.value
    assert error.observed.recall == 0.9 and 9 <= error.more_positives <= 15
    assert tt.tune(tt.Curve(y, scores), min_recall=error.closest["recall"]).point.recall == 1


def test_conflicting_targets_name_what_each_could_be():
    y, scores = predictions(distance=1).to_numpy().T
    with pytest.raises(tt.GoalNotMet) as caught:
        tt.tune(tt.Curve(y, scores), min_recall=0.95, max_flagged=20, confidence=None)
    closest = caught.value.closest
    assert closest["recall"] < 0.2 and closest["flagged"] > 200


def test_uneven_weights_are_worth_fewer_rows():
    y, scores = np.repeat([1, 0], 32), -np.arange(64)
    assert tt.tune(tt.Curve(y, scores), min_recall=0.9).point.recall == 1
    with pytest.raises(tt.GoalNotMet, match="not enough evidence"):
        tt.tune(tt.Curve(y, scores, sample_weight=[1, 4] * 32), min_recall=0.9)


def refusal(curve, goal, ledger=None):
    with pytest.raises(tt.GoalNotMet) as caught:
        best_threshold(curve, goal, ledger)
    return caught.value


@pytest.mark.parametrize(
    "targets",
    [
        {"min_recall": 0.9, "max_flagged": 3},
        {"min_precision": 0.6, "max_flagged": 1, "min_recall": 0.3},
        {"min_precision": 0.9, "min_recall": 0.9, "maximize": "fbeta", "beta": 2},
        {"min_specificity": 0.9, "min_recall": 0.9},
        {"min_specificity": 0.1, "min_precision": 0.95, "min_recall": 0.5},
    ],
)
def test_the_closest_is_the_best_with_the_other_targets_kept(targets):
    goal, refused = Goal(**targets, confidence=None), 0
    for seed in range(10):
        rows, closest = priced(seed), {}
        if any(rows.meets(goal, *rule) for rule in rows.thresholds()):
            continue
        for name in goal.targets:
            rules = [r for r in rows.thresholds() if rows.meets(goal.with_target(name, None), *r)]
            points = [tt.Point(0, *count(rows.y, cut, rows.mass)) for cut, _ in rules]
            if values := [getattr(p, name) for p in points if name not in p.undefined]:
                closest[name] = min(values) if name == "flagged" else max(values)
        error, refused = refusal(rows.curve, goal), refused + 1
        assert error.closest == approx(closest)
        assert error.observed is error.more_positives is None
        told = [reason.values.get("best") for reason in error.reasons]
        assert told == ([{name: value} for name, value in error.closest.items()] or [None])
    assert refused > 3


@pytest.mark.parametrize(("positives", "target"), [(20, 0.9), (150, 0.99), (10, 0.75)])
def test_advice_on_a_perfect_ranking_has_a_closed_form(positives, target):
    curve = tt.Curve(np.arange(300) < positives, -np.arange(300))
    for name in ("recall", "precision"):
        error = refusal(curve, Goal().with_target(name, target))
        assert error.closest == {name: math.floor(100 * 0.05 ** (1 / positives)) / 100}
        needed = math.ceil(math.log(0.05) / math.log(target))
        # New rows may hold fewer positives than expected and, for precision, a false alarm.
        most = 1.3 if name == "recall" else 2.5
        assert needed <= positives + error.more_positives <= most * needed
        assert error.reasons[1].values["value"] == error.closest[name]
        assert error.reasons[2].values == {"rows": error.more_positives, "new": None}


def test_under_a_limit_the_advice_follows_the_binomial_bound():
    y = np.repeat([1, 0, 1, 0], [93, 7, 7, 93])
    curve = tt.Curve(y, -np.arange(200)).in_production(None, 2000)
    error = refusal(curve, Goal(min_recall=0.9, max_flagged=1000))
    misses = max(k for k in range(100) if binom.cdf(k, 100, 0.1) <= 0.05)
    recall = max(k / 100 for k in range(100) if binom.cdf(7, 100, 1 - k / 100) <= 0.05)
    assert error.closest == approx({"recall": recall, "flagged": 10 * (107 - misses)})
    # Recall could be anything that fits 7 misses in 100 and is above the target.
    true_misses = np.random.default_rng(0).beta(7, 93, 20_000)
    true_misses, more = true_misses[true_misses < 0.1], error.more_positives
    allowed = binom.ppf(0.05, 100 + more, 0.1) - 1 - 7
    assert binom.cdf(allowed, more, true_misses).mean() == approx(0.8, abs=0.06)
    assert error.reasons[2].values == {"rows": 10 * (107 - misses)}
    assert error.reasons[0].values == {
        "threshold": error.observed.threshold,
        "targets": {"recall": 0.9},
        "confidence": 0.95,
    }


def test_a_target_that_is_only_just_met_takes_many_times_the_labels():
    curve = tt.Curve([1, 0, 0], [1, 1, 0], counts=[90, 10, 50])
    assert refusal(curve, Goal(min_precision=0.9)).more_positives > 20 * 90


def test_no_number_of_labels_is_named_when_the_targets_can_hardly_hold_together():
    curve = tt.Curve([1, 1, 0, 0], [1, 0, 1, 0], counts=[90, 10, 20, 180])
    goal = Goal(min_recall=0.9, min_specificity=0.9, min_precision=0.818)
    assert refusal(curve, goal).more_positives is None


def test_the_observed_answer_on_offer_is_the_cheapest():
    curve = tt.Curve([1, 1, 0, 1, 0], [5, 4, 3, 2, 1])
    error = refusal(curve, Goal(min_recall=0.6), Ledger(curve, tt.Costs(fp=1, fn=9)))
    assert cells(error.observed) == (1, 1, 0, 3)


def test_the_closest_precision_need_not_be_at_the_top_or_catch_the_most():
    curve = tt.Curve([0, 1, 1, 1, 0, 0, 1], -np.arange(7))
    assert refusal(curve, Goal(min_precision=0.9)).closest == {"precision": 0.75}


def test_advice_on_precision_is_at_the_production_prevalence():
    curve = tt.Curve([1, 0], [1, 0], counts=[20, 20]).in_production(0.2)
    real = 0.05 ** (1 / 20)  # what 20 clean flags confirm; each negative counts four times
    closest = math.floor(100 * real / (real + 4 * (1 - real))) / 100
    # The later rungs of the ladder take a little of the risk.
    assert closest - 0.015 < refusal(curve, Goal(min_precision=0.7)).closest["precision"] <= closest


def test_nothing_is_promised_when_the_other_target_fails_as_well():
    curve = tt.Curve([1, 0], [1, 0], counts=[20, 20])
    assert refusal(curve, Goal(min_recall=0.9, min_specificity=0.9)).closest == {}
