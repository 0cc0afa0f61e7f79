import numpy as np
import pytest
from pytest import approx
from samples import awkward, cells, count, every_flagging, predictions
from scipy.stats import binom, norm

import threshold_tuner as tt
from threshold_tuner.metrics import SEARCHABLE, Goal, best_threshold, expected_counts


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.counting.curve.CHUNK", 16)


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


def test_too_little_evidence_is_explained_and_the_advice_works():
    y, scores = np.repeat([1, 0], 20), np.linspace(1, 0, 40)
    with pytest.raises(tt.GoalNotMet, match="not enough evidence") as caught:
        tt.tune(tt.Curve(y, scores), min_recall=0.9)
    error = caught.value
    assert error.observed.recall == 0.9 and 9 <= error.more_positives <= 12
    assert tt.tune(tt.Curve(y, scores), min_recall=error.closest["recall"]).point.recall == 1


def test_conflicting_targets_name_what_each_could_be():
    y, scores = predictions(distance=1).to_numpy().T
    with pytest.raises(tt.GoalNotMet) as caught:
        tt.tune(tt.Curve(y, scores), min_recall=0.95, max_flagged=20, confidence=None)
    closest = caught.value.closest
    assert closest["recall"] < 0.2 and closest["flagged"] > 200


def test_several_targets_share_the_risk():
    curve = tt.Curve(*predictions(3000, distance=3).to_numpy().T)
    both = tt.tune(curve, min_specificity=0.9, min_recall=0.5).point
    assert cells(both) == cells(tt.tune(curve, min_specificity=0.9, confidence=0.975).point)


def test_uneven_weights_get_no_confidence():
    y, scores = predictions().to_numpy().T
    curve = tt.Curve(y, scores, sample_weight=np.linspace(1, 2, len(y)))
    with pytest.raises(tt.GoalNotMet, match="only the observed answer") as caught:
        tt.tune(curve, min_recall=0.8)
    assert caught.value.observed == tt.tune(curve, min_recall=0.8, confidence=None).point


def test_a_large_volume_is_not_evidence():
    curve = tt.Curve(np.repeat([1, 0], 20), np.linspace(1, 0, 40))
    for goal in ({"min_recall": 0.9}, {"min_precision": 0.9}):
        with pytest.raises(tt.GoalNotMet):
            tt.tune(curve, volume=1e6, prevalence=0.3, **goal)


def test_steady_pick_has_less_regret():
    def true_f1(threshold):
        caught = 0.2 * norm.sf(threshold - 1.5)
        return 2 * caught / (0.2 + caught + 0.8 * norm.sf(threshold))

    random, best, regret = np.random.default_rng(1), true_f1(np.linspace(0, 3, 999)).max(), [0, 0]
    for _ in range(30):
        y = random.random(300) < 0.2
        curve = tt.Curve(y, random.normal(size=300) + 1.5 * y)
        for steady in (False, True):
            regret[steady] += best - true_f1(tt.tune(curve, steady=steady).threshold)
    assert regret[True] < 0.7 * regret[False]


@pytest.mark.parametrize("seed", range(24))
def test_steady_pick_keeps_to_the_targets_and_its_range(seed):
    y, scores, weights = awkward(seed)
    goal = Goal(
        maximize=SEARCHABLE[seed % len(SEARCHABLE)], min_recall=0.4, confidence=None, steady=True
    )
    choice = best_threshold(tt.Curve(y, scores, sample_weight=weights), goal)
    low, high = choice.about_as_good
    assert choice.point.recall >= 0.4 - 1e-9
    assert low <= choice.point.threshold <= high and low <= choice.exact.threshold <= high
    assert sum(expected_counts(choice).cells) == approx(sum(cells(choice.point)))


@pytest.mark.parametrize("steady", [False, True])
def test_expectation_takes_out_the_optimism(steady):
    gaps = []
    for seed in range(15):
        choice = best_threshold(
            tt.Curve(*predictions(120, seed, 0.15, 1.2).to_numpy().T), Goal(steady=steady)
        )
        gaps.append(choice.exact.f1 - tt.Point.of(0.5, expected_counts(choice)).f1)
    assert 0.03 < np.mean(gaps) < 0.2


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
