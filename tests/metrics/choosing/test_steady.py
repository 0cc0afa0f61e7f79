import numpy as np
import pytest
from pytest import approx
from samples import awkward, cells, every_flagging, predictions
from scipy.stats import norm
from threshold_tuner.metrics.choosing.resampling import ScoreBins
from threshold_tuner.metrics.choosing.steady import _disagreement

import threshold_tuner as tt
from threshold_tuner.metrics import SEARCHABLE, Goal, Ledger, best_threshold, expected_counts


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


def test_steady_pick_works_with_amounts():
    y, scores = predictions(2000).to_numpy().T
    costs = tt.Costs(fp=5, fn=np.random.default_rng(9).uniform(0, 10, len(y)))
    assert tt.tune(tt.Curve(y, scores), costs=costs, steady=True).threshold == approx(0.5, abs=0.15)


def expected_sample(rows=4000):
    """A sample without noise, whose scores are the true chances."""
    chances = (np.arange(100) + 0.5) / 100
    counts = np.r_[chances, 1 - chances] * rows / 100
    return tt.Curve(np.repeat([1, 0], 100), np.tile(chances, 2), counts=counts.round())


def test_on_true_chances_the_pick_is_the_textbook_threshold():
    curve = expected_sample()
    choice = best_threshold(curve, Goal(steady=True), Ledger(curve, tt.Costs(fp=1, fn=3)))
    assert choice.threshold == choice.steady.threshold == 1 / (1 + 3)
    # The best F1 on true chances is at half its own value (Lipton and others, 2014).
    best = best_threshold(curve, Goal(steady=True)).point
    assert best.threshold == approx(best.f1 / 2, abs=0.006)


@pytest.mark.parametrize("seed", range(4))
def test_about_as_good_ends_where_a_score_test_passes_one_and_a_half(seed):
    y, scores = predictions(300, seed).to_numpy().T
    curve = tt.Curve(y, scores, sample_weight=np.where(y, 2, 3)).in_production(None, 50)
    if seed % 2:
        curve = tt.Curve(y, scores).in_production(2 * y.sum() / (2 * y.sum() + 3 * (1 - y).sum()))
    choice = best_threshold(curve, Goal(), Ledger(curve, tt.Costs(fp=1, fn=3.5)))
    even, cuts = 3 / (3 + 2 * 3.5), every_flagging(scores)  # the chance at which a flag breaks even
    best = scores >= choice.threshold

    def is_close(cut):
        between = y[cut != best]
        return abs((between - even).sum()) <= 1.5 * np.sqrt(len(between) * even * (1 - even))

    first = last = next(index for index, cut in enumerate(cuts) if (cut == best).all())
    while is_close(cuts[first - 1]):
        first -= 1
    while is_close(cuts[last + 1]):
        last += 1
    found = [(scores >= threshold).sum() for threshold in choice.about_as_good]
    pick = (scores >= choice.steady.threshold).sum()  # the range always holds it
    assert found == [max(cuts[last].sum(), pick), min(cuts[first].sum(), pick)]


def test_with_amounts_the_standard_error_is_that_of_the_rows_between(monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.choosing.steady.REPLICATES", 2000)
    y, scores = predictions(200).to_numpy().T
    amounts = np.random.default_rng(0).uniform(1, 5, 200)
    curve, gains = tt.Curve(y, scores), np.where(y, amounts, -2)[np.argsort(-scores)]
    bins = ScoreBins(curve, curve.every_cut(), Goal(), Ledger(curve, tt.Costs(fp=2, fn=amounts)))
    best = gains.cumsum().argmax() + 1
    found = _disagreement(bins, best)
    for cut in (0, 20, 120, 200):
        between = gains[min(cut, best) : max(cut, best)]
        assert found[cut] == approx(abs(between.sum()) / np.linalg.norm(between), rel=0.05)
    assert found[best] == 0


def test_with_amounts_the_pick_is_the_mean_best_rank_of_redrawn_rows():
    for seed in range(4):
        y, scores = predictions(400, seed, distance=1).to_numpy().T
        random, curve = np.random.default_rng(seed), tt.Curve(y, scores)
        amounts = random.uniform(1, 5, 400)
        gains = np.where(y, amounts, -2)[np.argsort(-scores)] * random.exponential(size=(1000, 400))
        ranks = gains.cumsum(axis=1).argmax(axis=1) + 1
        ledger = Ledger(curve, tt.Costs(fp=2, fn=amounts))
        picks = [best_threshold(curve, Goal(steady=True), ledger).point for _ in "12"]
        assert picks[0] == picks[1]
        assert picks[0].flagged == approx(ranks.mean(), abs=0.3 * ranks.std() + 0.5)


def test_a_sharp_step_in_the_data_overrules_the_smooth_fit():
    chances = np.where(np.arange(200) < 127, 0.02, 0.6)
    counts = np.r_[chances, 1 - chances] * 500
    curve = tt.Curve(np.repeat([1, 0], 200), np.tile(np.arange(200), 2), counts=counts.round())
    choice = best_threshold(curve, Goal(steady=True), Ledger(curve, tt.Costs(fp=1, fn=20)))
    assert [choice.threshold, *choice.about_as_good] == [126.5] * 3


def test_the_edge_of_a_target_is_not_moved():
    curve = tt.Curve(*predictions().to_numpy().T)
    for goal in ({"min_recall": 0.8}, {"max_flagged": 90}, {"maximize": "specificity"}):
        choice = best_threshold(curve, Goal(**goal, steady=True))
        assert not choice.has_trade_off
        assert [choice.threshold, *choice.about_as_good] == [choice.exact.threshold] * 3


def test_catching_nothing_is_about_as_good_only_in_money():
    curve = tt.Curve([1, 0, 0, 0, 0, 0], [6, 5, 4, 3, 2, 1])
    assert best_threshold(curve, Goal()).about_as_good[1] < 6
    assert best_threshold(curve, Goal(), Ledger(curve, tt.Costs(fp=1, fn=1))).about_as_good[1] > 6


def test_a_metric_is_as_uncertain_as_the_costs_that_it_stands_for():
    for seed in range(3):
        curve = tt.Curve(*predictions(300, seed).to_numpy().T).in_production(0.1, 70)
        for name, miss in (("accuracy", 1), ("youden", 9)):
            priced = best_threshold(curve, Goal(), Ledger(curve, tt.Costs(fp=1, fn=miss)))
            low, high = best_threshold(curve, Goal(maximize=name)).about_as_good
            assert low < high and [low, high] == priced.about_as_good


def test_a_target_that_does_not_bind_leaves_the_averaged_pick_alone():
    y, scores = predictions(distance=1).to_numpy().T
    curve = tt.Curve(y, scores, sample_weight=np.linspace(1, 2, 400))
    free = best_threshold(curve, Goal(steady=True))
    goal = Goal(maximize="f1", min_recall=0.1, confidence=None, steady=True)
    assert best_threshold(curve, goal).threshold == free.threshold != free.exact.threshold


def test_ranks_are_not_averaged_when_most_rows_are_tied():
    # The best cut and the lowest are near equals, and their average is worse than either.
    y, scores = np.array([[1, 0, 1, 0, 1], [4, 3, 3, 2, 1]]).repeat([9, 12, 1, 12, 22], axis=1)
    curve = tt.Curve(y, scores, sample_weight=np.linspace(1, 1.01, len(y)))
    assert best_threshold(curve, Goal(maximize="accuracy", steady=True)).threshold == 3.5


def test_with_hardly_any_rows_every_threshold_is_about_as_good():
    curve = tt.Curve([1, 1, 0], [3, 2, 1])
    low, high = best_threshold(curve, Goal(), Ledger(curve, tt.Costs(fp=1, fn=1))).about_as_good
    assert low < 1 and high > 3
