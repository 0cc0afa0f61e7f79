import numpy as np
import pytest
from pytest import approx
from samples import cells, count, predictions

import threshold_tuner as tt
from threshold_tuner.metrics import Goal, Ledger, best_threshold, expected_counts


@pytest.mark.parametrize("steady", [False, True])
def test_expectation_takes_out_the_optimism(steady):
    gaps = []
    for seed in range(15):
        choice = best_threshold(
            tt.Curve(*predictions(120, seed, 0.15, 1.2).to_numpy().T), Goal(steady=steady)
        )
        gaps.append(choice.exact.f1 - tt.Point.of(0.5, expected_counts(choice)).f1)
    assert 0.03 < np.mean(gaps) < 0.2


def by_rows(y, scores, splits, value):
    """Choose on the kept rows, cut in the middle of their gap, and pool the held-out counts."""
    y, pooled = y[np.argsort(-scores)] == 1, np.zeros(4)
    for draw, (kept, held) in enumerate(splits):
        tp, fp = (np.r_[0, np.cumsum(kept * side)] for side in (y, ~y))
        best = value(tp, fp, tp[-1], kept.sum()).argmax()
        gap = np.flatnonzero(tp + fp == (tp + fp)[best])
        pooled += count(y, np.arange(len(y)) < gap[(len(gap) - draw % 2) // 2], held)
    return pooled * len(y) / pooled.sum()


def folds(size):
    random = np.random.default_rng(1)
    for _ in range(30):
        fold = random.integers(10, size=size)
        yield from ((fold != each, fold == each) for each in range(10))


def f1(tp, fp, positives, total):
    return 2 * tp / (tp + fp + positives)


CHOICES = {
    "f1": (Goal(), f1),
    "precision": (
        Goal(min_precision=0.6, confidence=None),
        lambda tp, fp, positives, total: tp * (tp >= 0.6 * (tp + fp)),
    ),
    "flagged": (
        Goal(max_flagged="25%"),
        lambda tp, fp, positives, total: tp * (tp + fp <= 0.25 * total),
    ),
}


@pytest.fixture
def _many_repeats(monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.choosing.expectation.REPEATS", 60)


@pytest.mark.usefixtures("_many_repeats")
@pytest.mark.parametrize("name", CHOICES)
def test_it_is_ten_fold_cross_validation(name):
    (goal, value), errors = CHOICES[name], []
    for seed in range(6):
        y, scores = predictions(100, seed, distance=1.2).to_numpy().T
        found = expected_counts(best_threshold(tt.Curve(y, scores), goal)).cells
        errors.append(found - by_rows(y, scores, folds(100), value))
    assert np.abs(errors).mean() < 0.25 and np.abs(np.mean(errors, axis=0)).max() < 0.15


@pytest.mark.usefixtures("_many_repeats")
def test_for_the_steady_pick_it_is_the_632_bootstrap():
    random, errors = np.random.default_rng(1), []
    for seed in range(6):
        y, scores = predictions(100, seed, distance=1.2).to_numpy().T
        choice = best_threshold(tt.Curve(y, scores), Goal(steady=True))
        draws = random.multinomial(100, np.full(100, 0.01), 200)
        left_out = by_rows(y, scores, [(draw, draw == 0) for draw in draws], f1)
        expected = 0.368 * np.array(cells(choice.exact)) + 0.632 * left_out
        errors.append(expected_counts(choice).cells - expected)
    assert np.abs(errors).mean() < 0.55 and np.abs(np.mean(errors, axis=0)).max() < 0.5


@pytest.mark.parametrize("steady", [False, True])
def test_with_plenty_of_rows_there_is_no_optimism(steady):
    counts = np.array([500, 300, 200, 100, 900, 4000]) * 1000
    curve = tt.Curve([1, 1, 1, 0, 0, 0], [3, 2, 1] * 2, counts=counts).in_production(None, 60)
    choice = best_threshold(curve, Goal(steady=steady), Ledger(curve, tt.Costs(fp=1, fn=5)))
    found = expected_counts(choice)
    assert found.cells == approx((40, 10, 2, 8), rel=1e-3)
    assert found.cells == expected_counts(choice).cells
    assert found.spread == choice.point.spread


def test_a_promise_is_repeated_with_its_margin_and_not_at_the_bare_target():
    choice = best_threshold(tt.Curve(*predictions().to_numpy().T), Goal(min_recall=0.8))
    expected = expected_counts(choice)
    assert choice.point.recall > 0.85
    assert expected.tp / expected.positives == approx(choice.point.recall, abs=0.02)


def test_a_promise_among_ties_is_not_repeated_a_whole_grade_away():
    counts = [700, 500, 300, 60, 10, 5, 15, 40, 200, 140]
    curve = tt.Curve(np.repeat([0, 1], 5), np.tile(np.arange(5), 2), counts=counts)
    for goal in (Goal(min_precision=0.7), Goal(min_recall=0.75)):
        choice = best_threshold(curve, goal)
        assert expected_counts(choice).cells == approx(choice.point.counts.cells)


def test_a_bootstrap_sample_is_as_large_as_the_data_and_lacks_the_held_out_rows(monkeypatch):
    draws = []

    def record(choice, bins, kept, held):
        draws.extend([sum(kept), sum(held)])
        return choice.point.counts

    monkeypatch.setattr("threshold_tuner.metrics.choosing.expectation._held_out", record)
    expected_counts(best_threshold(tt.Curve(*predictions().to_numpy().T), Goal(steady=True)))
    kept, held = draws
    assert (kept.mean(), held.mean()) == approx((1, np.exp(-1)), rel=0.03)
