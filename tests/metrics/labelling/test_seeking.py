"""Labelling for a target. `benchmarks/labelling.py` measures the same on far more runs."""

import numpy as np
import pytest
from labelled import answered, blank, finished, partly, reviewed, world

from threshold_tuner.metrics import Goal, InputError, Progress, seeking

PRECISION = Goal(min_precision=0.9)
Y, SCORES = world()


def start(scores=SCORES, budget=300, goal=PRECISION, seed=0):
    return seeking(blank(scores), goal, Progress.start(budget, seed))


@pytest.mark.parametrize("budget, least", [(100, 0.5), (300, 0.8)])
def test_it_keeps_most_of_the_reachable_recall(budget, least):
    kept, missed = [], 0
    for seed in range(25):
        y, scores = world(seed=seed)
        rounds = finished(start(scores, budget, seed=seed), y)
        assert len(set(rounds.progress.asked)) == len(rounds.progress.asked) <= budget
        caught = y[np.argsort(-scores)].cumsum()
        flagged = y[scores >= rounds.choice.threshold] if rounds.choice else y[:0]
        kept.append(flagged.sum() / caught[caught >= 0.9 * np.arange(1, len(y) + 1)].max())
        missed += flagged.sum() < 0.9 * len(flagged)
        assert not (rounds.choice and "precision" in rounds.choice.point.undefined)
    assert np.mean(kept) >= least and missed <= 2


def test_a_target_just_out_of_reach_is_seldom_promised_however_often_one_looks():
    scores, lucky = -np.arange(4000.0), 0
    for seed in range(120):
        y = np.random.default_rng(seed).random(4000) < np.where(scores > -2000, 0.895, 0.05)
        rounds, looks = start(scores, 100, seed=seed), []
        for budget in (100, 200):
            rounds = rounds.at(rounds.progress.with_budget(budget))
            while (rounds := rounds.refilled()).progress.pending:
                looks.append((rounds := answered(rounds, y)).passing.any())
        lucky += any(looks)
    assert lucky <= 8


def test_skipping_the_false_rows_is_the_same_as_calling_them_false():
    skipping = finished(start(), np.where(Y, True, None))
    assert skipping.progress.skipped
    assert skipping.choice.threshold == finished(start(), Y).choice.threshold


def test_leaving_the_false_rows_blank_promises_nothing_more():
    y, scores = world(prevalence=0.5, distance=0.8)
    rounds = start(scores, 600)
    while (more := rounds.refilled(ahead=len(rounds.progress.pending))) is not rounds:
        rounds = answered(more, y, [row for row in more.progress.pending if y[row]])
    assert rounds.progress.answered > 100 and rounds.choice is None


def test_an_early_look_and_a_raised_budget_take_less_of_the_risk():
    done = finished(start(budget=200), Y).progress
    assert done.share_of_risk(200) == 1 > 0.2 > done.share_of_risk(150)
    assert done.with_budget(400).share_of_risk(400) < 0.1
    assert start(budget=200).progress.with_budget(400).share_of_risk(400) == 1


def test_more_budget_does_not_take_a_promise_away():
    first = finished(start(budget=150), Y)
    more = finished(first.at(first.progress.with_budget(160)), Y)
    assert more.progress.answered == 160 and more.choice.threshold <= first.choice.threshold


def test_a_lower_budget_lets_waiting_rows_go():
    rounds = answered(start().refilled(), Y).refilled()
    assert len(rounds.progress.with_budget(12).asked) == 12


def test_what_more_it_would_take_does_settle_it():
    settled = []
    for seed in range(20):
        y, scores = world(seed=seed, distance=2.6)
        rounds = finished(start(scores, 45, seed=seed), y)
        if not rounds.choice and (more := rounds.needs.labels):
            settled.append(
                bool(finished(rounds.at(rounds.progress.with_budget(45 + more)), y).choice)
            )
    assert len(settled) > 10 and np.mean(settled) >= 0.7


def test_a_hopeless_target_is_called_so():
    y, scores = world(distance=0.3)
    rounds = finished(start(scores), y)
    assert rounds.choice is None and rounds.needs.labels is None


def test_labels_that_the_rows_have_are_used_and_not_asked_again():
    has_label = reviewed(SCORES, 0.3, 0.05)
    rounds = finished(seeking(partly(Y, SCORES, has_label), PRECISION, Progress.start(20)), Y)
    assert not has_label[rounds.progress.asked].any()
    assert (
        Y[rounds.choice.threshold <= SCORES].mean() >= 0.9
        and finished(start(budget=20), Y).choice is None
    )


def test_hand_picked_labels_spare_asking_and_flatter_nothing():
    known = np.where(Y, 1, -1).astype(np.int8)
    rounds = finished(seeking(blank(SCORES), PRECISION, Progress.start(40), known), Y)
    assert Y[rounds.progress.asked].sum() == len(rounds.progress.spared) > 100
    assert Y[rounds.choice.threshold <= SCORES].mean() >= 0.9


def test_a_limit_on_flags_holds_too():
    rounds = finished(start(goal=Goal(min_precision=0.9, max_flagged=500)), Y)
    assert np.sum(rounds.choice.threshold <= SCORES) == 500


def test_recall_is_promised_on_about_the_labels_that_were_said():
    recalls = []
    for seed in range(20):
        y, scores = world(seed=seed)
        rounds = start(scores, 1000, Goal(min_recall=0.8), seed)
        assert rounds.needs.is_guess
        for _ in range(3):
            rounds = answered(rounds.refilled(), y)
        rounds = finished(rounds.at(rounds.progress.with_budget(45 + rounds.needs.labels)), y)
        recalls += [np.mean(scores[y] >= rounds.choice.threshold)] if rounds.choice else []
    assert len(recalls) >= 16 and np.sum(np.array(recalls) < 0.8) <= 2 and np.mean(recalls) < 0.94


def test_skipped_positives_count_as_misses():
    goal, is_hard = Goal(min_recall=0.8), Y & (SCORES < 3)
    rounds = finished(start(budget=1500, goal=goal), np.where(is_hard, None, Y))
    assert rounds.choice is None or np.mean(SCORES[Y] >= rounds.choice.threshold) >= 0.8


@pytest.mark.parametrize("scores", [[1.0], [2.0] * 50, [0, 1, 2], [0] * 300 + [1] * 300])
@pytest.mark.parametrize("goal", [PRECISION, Goal(min_recall=0.5), Goal(min_specificity=0.9)])
def test_few_rows_and_ties_come_to_an_end(scores, goal):
    scores = np.array(scores, float)
    rounds = finished(start(scores, goal=goal), scores >= 1)
    assert rounds.is_finished and (rounds.choice or rounds.needs)
    assert len(scores) < 600 or rounds.choice.point.fn == 0 or "specificity" in goal.rates


@pytest.mark.parametrize(
    "goal", [Goal(), Goal(max_flagged=5), Goal(min_recall=1), Goal(min_recall=0.9, confidence=None)]
)
def test_a_goal_that_labels_cannot_promise_is_refused(goal):
    with pytest.raises(InputError):
        start(goal=goal)


def test_a_lower_budget_keeps_the_rows_that_were_passed_over():
    rounds = start().refilled()
    first, *others = rounds.progress.pending
    progress = answered(rounds, Y, others).progress.with_budget(1)
    assert progress.pending == [first] and progress.settled == []


def test_a_large_budget_promises_a_short_clean_top_as_a_small_one_does():
    scores = -np.arange(5000.0)
    found = [finished(start(scores, budget), scores > -42).choice for budget in (100, 1000)]
    assert [choice.threshold for choice in found] == [-41.5, -41.5]
