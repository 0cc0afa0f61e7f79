import numpy as np
import pytest
from brute_force import priced
from pytest import approx
from samples import awkward, cells, count, every_flagging, predictions
from scipy.stats import binom, norm

import threshold_tuner as tt
from threshold_tuner.metrics import (
    SEARCHABLE,
    Goal,
    Ledger,
    best_threshold,
    default_threshold,
    search,
)


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.counting.cuts.CHUNK", 16)


def every_point(y, scores, weights):
    return [tt.Point(0.5, *count(y, flagged, weights)) for flagged in every_flagging(scores)]


@pytest.mark.parametrize("seed", range(24))
def test_maximum_matches_brute_force(seed):
    y, scores, weights = awkward(seed)
    points, curve = every_point(y, scores, weights), tt.Curve(y, scores, sample_weight=weights)
    for name in set(SEARCHABLE) - {"fbeta"}:
        decision = tt.tune(curve, maximize=name)
        best = max(getattr(point, name) for point in points if name not in point.undefined)
        assert getattr(decision.point, name) == approx(best), name
        assert cells(decision.point) == approx(count(y, decision.predict(scores), weights))
    found = tt.tune(curve, maximize="fbeta", beta=3).point.fbeta(3)
    assert found == approx(max(point.fbeta(3) for point in points))


@pytest.mark.parametrize("seed", range(36))
def test_observed_targets_match_brute_force(seed):
    y, scores, weights = awkward(seed)
    goal = {"min_precision": 0.61, "min_recall": 0.31, "min_specificity": 0.51, "max_flagged": 20.5}
    allowed = [
        point
        for point in every_point(y, scores, weights)
        if point.precision >= 0.61
        and point.recall >= 0.31
        and point.specificity >= 0.51
        and point.flagged <= 20.5
    ]
    curve = tt.Curve(y, scores, sample_weight=weights)
    if not allowed:
        with pytest.raises(tt.GoalNotMet):
            tt.tune(curve, confidence=None, **goal)
        return
    assert tt.tune(curve, confidence=None, **goal).point.tp == approx(max(p.tp for p in allowed))
    best = tt.tune(curve, confidence=None, maximize="f1", **goal).point.f1
    assert best == approx(max(point.f1 for point in allowed))


@pytest.mark.parametrize("seed", range(6))
def test_confident_recall_and_specificity_are_order_statistics(seed):
    y, scores = predictions(600, seed).to_numpy().T
    curve = tt.Curve(y, scores)
    for name, side, missed in (("min_recall", y == 1, "fn"), ("min_specificity", y == 0, "fp")):
        allowed = max(k for k in range(side.sum()) if binom.cdf(k, side.sum(), 0.1) <= 0.05)
        found = getattr(tt.tune(curve, **{name: 0.9}).point, missed)
        # Under a specificity target, false alarms that would catch nothing more are not spent.
        assert found == allowed if missed == "fn" else found <= allowed
    widest = max(p.tp for p in every_point(y, scores, None) if p.fp <= allowed)
    assert tt.tune(curve, min_specificity=0.9).point.tp == widest


def test_confident_precision_rarely_misses_the_truth_and_observed_often_does():
    def true_precision(threshold):
        caught = 0.3 * norm.sf(threshold - 2.5)
        return caught / (caught + 0.7 * norm.sf(threshold))

    random, misses = np.random.default_rng(0), {0.95: 0, None: 0}
    for _ in range(100):
        y = random.random(500) < 0.3
        curve = tt.Curve(y, random.normal(size=500) + 2.5 * y)
        for confidence in misses:
            threshold = tt.tune(curve, min_precision=0.8, confidence=confidence).threshold
            misses[confidence] += true_precision(threshold) < 0.8
    assert misses[0.95] <= 5 and misses[None] >= 25


def test_several_targets_share_the_risk():
    curve = tt.Curve(*predictions(3000, distance=3).to_numpy().T)
    both = tt.tune(curve, min_specificity=0.9, min_recall=0.5).point
    assert cells(both) == cells(tt.tune(curve, min_specificity=0.9, confidence=0.975).point)


def test_a_large_volume_is_not_evidence():
    curve = tt.Curve(np.repeat([1, 0], 20), np.linspace(1, 0, 40))
    for goal in ({"min_recall": 0.9}, {"min_precision": 0.9}):
        with pytest.raises(tt.GoalNotMet):
            tt.tune(curve, volume=1e6, prevalence=0.3, **goal)


@pytest.mark.parametrize(
    "goal",
    [
        {"maximize": "auc"},
        {"min_recall": 90},
        {"max_flagged": -1},
        {"confidence": 1},
        {"beta": 2, "maximize": "mcc"},
        {"min_recall": "90%"},
        {"prevalence": 1},
    ],
)
def test_bad_goals_are_refused(goal):
    with pytest.raises(tt.InputError):
        tt.tune(tt.Curve([0, 1], [0.1, 0.9]), **goal)


@pytest.mark.parametrize("positive", ["a", "b"])
def test_scorer_ranks_models_in_a_grid_search(positive):
    from sklearn.datasets import make_classification
    from sklearn.metrics import precision_recall_curve
    from sklearn.model_selection import GridSearchCV
    from sklearn.tree import DecisionTreeClassifier

    x, y = make_classification(600, n_informative=6, random_state=0)
    y = np.array(["a", "b"])[y]
    scorer = tt.scorer(min_precision=0.8, pos_label=positive)
    grid = {"min_samples_leaf": [15, 300]}
    search = GridSearchCV(DecisionTreeClassifier(random_state=0), grid, scoring=scorer, cv=3).fit(
        x, y
    )
    assert search.best_params_ == {"min_samples_leaf": 15}
    chances = search.predict_proba(x)[:, ["a", "b"].index(positive)]
    precision, recall, _ = precision_recall_curve(y, chances, pos_label=positive)
    assert scorer(search.best_estimator_, x, y) == approx(recall[precision >= 0.8].max())


def test_each_rate_target_keeps_its_share_of_the_risk():
    rates = {"min_precision": 0.7, "min_recall": 0.8, "min_specificity": 0.9}
    goal = Goal(**rates, max_flagged=50, confidence=0.94, maximize="fbeta", beta=2, steady=True)
    lower, upper = goal.edges
    assert lower.targets == {"recall": 0.8, "flagged": 50}
    assert upper.targets == {"precision": 0.7, "specificity": 0.9}
    assert (lower.confidence, upper.confidence) == approx((0.98, 0.96))
    assert goal.only(*goal.rates) == Goal(**rates, confidence=0.94)
    assert goal.only("flagged") == Goal(max_flagged=50, confidence=0.94)
    assert Goal(**rates, confidence=None).only("recall") == Goal(min_recall=0.8, confidence=None)


def test_the_ends_of_each_range():
    Goal(min_recall=1, confidence=0.5, max_flagged=0)
    for bad in ({"min_recall": 0}, {"min_recall": 1.01}, {"confidence": 0.49}, {"confidence": "x"}):
        with pytest.raises(tt.InputError):
            Goal(**bad)


def test_the_region_is_every_cut_that_meets_the_targets():
    goal = Goal(min_precision=0.55, max_flagged=25, confidence=None)
    for seed in range(8):
        rows = priced(seed, 40)
        cuts = [np.inf, *np.unique(rows.scores)]
        met = [rows.meets(goal, flagged, flagged) for flagged in rows.flags(cuts)]
        assert search(rows.curve, goal)[1].holds(rows.curve, cuts).tolist() == met


@pytest.mark.parametrize("chunk", [1, 16])
def test_ties_take_the_fewest_false_alarms_and_then_the_most_catches(chunk, monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.counting.cuts.CHUNK", chunk)
    for seed in range(12):
        y, scores, _ = awkward(seed, 14)
        curve = tt.Curve(y, scores, sample_weight=np.full(len(y), 0.1))
        for name in ("accuracy", "precision", "specificity", "recall"):
            points = [p for p in every_point(y, scores, None) if name not in p.undefined]
            best = max((round(getattr(p, name), 9), -p.fp, p.tp) for p in points)
            found = best_threshold(curve, Goal(maximize=name)).point
            assert (-10 * found.fp, 10 * found.tp) == approx(best[1:])


def test_a_choice_offers_the_answer_without_its_confidence():
    curve = tt.Curve(*predictions().to_numpy().T)
    ledger = Ledger(curve, tt.Costs(fp=1, fn=3))
    for priced_by in (None, ledger):
        choice = best_threshold(curve, Goal(min_recall=0.8), priced_by)
        plain = best_threshold(curve, Goal(min_recall=0.8, confidence=None), priced_by)
        assert choice.observed == plain.point


def test_one_class_or_a_metric_that_is_never_defined_is_refused():
    for y, cause in (([1, 1], "one class"), ([0, 1], "undefined")):
        with pytest.raises(tt.InputError, match=cause):
            best_threshold(tt.Curve(y, [1, 1]), Goal(maximize="mcc"))


@pytest.mark.parametrize(
    ("y", "scores", "threshold"),
    [
        ([0, 1], [0, 0.2], 0.5),
        ([0, 1], [-3, 0.5], 0),
        ([0, 1], [0, 8], 4),
        ([0, 1], [-8, 0], -4),
        ([0, 0], [100, 300], 310),
    ],
)
def test_the_default_threshold_suits_the_scale(y, scores, threshold):
    assert default_threshold(tt.Curve(y, scores))[0] == threshold


def test_each_of_two_targets_is_tested_at_half_the_risk():
    # Every false alarm buys a catch, so the search spends all that it is allowed.
    curve = tt.Curve(np.arange(2000) % 2, -np.arange(2000))
    allowed = (binom.cdf(np.arange(1000), 1000, 0.5) <= 0.025).sum() - 1
    assert best_threshold(curve, Goal(min_specificity=0.5, min_recall=0.1)).point.fp == allowed


def test_the_search_goes_on_past_a_dip(monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.counting.cuts.CHUNK", 1)
    curve = tt.Curve(np.repeat([1, 0, 1, 0], [3, 5, 9, 2]), -np.arange(19))
    assert cells(best_threshold(curve, Goal(maximize="accuracy")).point) == (2, 5, 0, 12)
    paid_alarms = Ledger(curve, tt.Costs(fp=-1))
    assert best_threshold(curve, Goal(), paid_alarms).point.fp == 7
