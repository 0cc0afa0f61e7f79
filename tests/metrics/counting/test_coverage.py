"""Curves of which only some rows have a label."""

import numpy as np
import pytest
from labelled import blank, partly, reviewed, world
from samples import cells, count
from sklearn.metrics import precision_score, recall_score

from threshold_tuner.metrics import (
    Curve,
    Goal,
    GoalNotMet,
    best_threshold,
    combine,
)
from threshold_tuner.metrics import reviewed as between

Y, SCORES = world()


@pytest.mark.parametrize("threshold", [-9, 0.3, 1.5, 2.8, 9])
def test_the_matrix_is_of_the_labelled_rows_and_the_flags_of_all(threshold):
    has_label = reviewed(SCORES)
    point = partly(Y, SCORES, has_label).at(threshold)
    assert cells(point) == count(Y[has_label], SCORES[has_label] >= threshold)
    assert point.flagged == np.sum(threshold <= SCORES)
    assert point.flagged_rate == pytest.approx(np.mean(threshold <= SCORES))
    assert sum(point.estimated) == pytest.approx(len(Y))


def test_rates_are_scikit_learns_under_the_weights_and_the_weights_are_the_design():
    has_label = reviewed(SCORES)
    curve = partly(Y, SCORES, has_label)
    seen = Y[has_label], SCORES[has_label] >= 2
    weights, is_alert = curve.weights[has_label], SCORES[has_label] >= 1.5
    assert curve.at(2).recall == pytest.approx(recall_score(*seen, sample_weight=weights))
    assert curve.at(2).precision == pytest.approx(precision_score(*seen, sample_weight=weights))
    assert np.median(weights[is_alert]) == pytest.approx(1 / 0.9, rel=0.03)
    assert np.median(weights[~is_alert]) == pytest.approx(1 / 0.06, rel=0.1)


def test_a_recall_promise_is_about_all_the_rows():
    recalls = []
    for seed in range(200):
        y, scores = world(seed=seed, distance=2)
        threshold = best_threshold(
            partly(y, scores, reviewed(scores, seed=seed)), Goal(min_recall=0.8)
        ).threshold
        recalls.append(np.mean(scores[y] >= threshold))
    assert np.mean(np.array(recalls) < 0.8) <= 0.05 and np.mean(recalls) < 0.88


@pytest.mark.parametrize("seed", range(20))
def test_labels_missing_at_random_change_nothing_but_the_flags(seed):
    random = np.random.default_rng([2, seed])
    y, scores = world(3000, seed, 0.3)
    scores = scores.round(1) if seed % 2 else scores
    has_label = random.random(len(y)) < random.uniform(0.2, 0.99)
    curve, alone = partly(y, scores, has_label), Curve(y[has_label], scores[has_label])
    for goal in (Goal(), Goal(min_precision=0.9), Goal(min_recall=0.8)):
        ours, theirs = (best_threshold(each, goal).point.to_dict() for each in (curve, alone))
        assert ours.pop("flagged") == np.sum(scores >= ours["threshold"]) >= theirs.pop("flagged")
        for each in (ours, theirs):
            del each["metrics"]["flagged_rate"], each["intervals"]["flagged_rate"]
        assert ours == theirs


@pytest.mark.parametrize("shares", [(0.9, 0.06), (0.9, 0), (0.05, 0.05), (0, 0)])
@pytest.mark.parametrize("limit", [0, 700, 5000, "3%"])
def test_a_limit_is_met_on_all_scored_rows(shares, limit):
    curve = partly(Y, SCORES, reviewed(SCORES, *shares))
    flagged = np.sum(best_threshold(curve, Goal(max_flagged=limit)).threshold <= SCORES)
    most = 600 if limit == "3%" else limit
    assert (most if shares[1] == 0 else most / 2) <= flagged <= most


def test_with_no_low_labels_recall_is_unknown_and_precision_known_above():
    curve = partly(Y, SCORES, reviewed(SCORES, 0.3, 0))
    assert {"recall", "f1", "specificity"} <= set(
        curve.at(1.5).undefined
    ) and "roc_auc" in curve.undefined
    low, high = curve.at(1.5).intervals["precision"]
    assert low < Y[SCORES >= 1.5].mean() < high and "precision" in curve.at(1).undefined
    assert Y[best_threshold(curve, Goal(min_precision=0.9)).threshold <= SCORES].mean() >= 0.9
    for goal in (Goal(), Goal(min_recall=0.5), Goal(min_precision=0.5, min_specificity=0.5)):
        with pytest.raises(GoalNotMet, match="no labels"):
            best_threshold(curve, goal)


def test_an_unlabelled_top_leaves_precision_unknown():
    curve = partly(Y, SCORES, SCORES < 3)
    assert "precision" in curve.at(2).undefined and "npv" not in curve.at(2).undefined
    with pytest.raises(GoalNotMet):
        best_threshold(curve, Goal(min_precision=0.5))


def test_a_few_blanks_at_the_bottom_are_harmless():
    curve = partly(Y, SCORES, np.sort(SCORES)[8] < SCORES)
    assert curve.at(1).recall == pytest.approx(Curve(Y, SCORES).at(1).recall, abs=1e-3)


def test_no_labels_give_only_flags():
    point = blank(SCORES).at(1)
    assert cells(point) == (0, 0, 0, 0) and list(point.intervals) == ["flagged_rate"]


def test_counted_rows_are_like_repeated_rows():
    scores, has_label = SCORES.round(1), reviewed(SCORES.round(1))
    rows, counts = np.unique(
        np.column_stack([scores, has_label, Y & has_label]), axis=0, return_counts=True
    )
    counted = partly(rows[:, 2] > 0, rows[:, 0], rows[:, 1] > 0, counts=counts.astype(float)).at(2)
    plain = partly(Y, scores, has_label).at(2)
    assert (cells(counted), counted.flagged) == (cells(plain), plain.flagged)
    assert counted.recall == pytest.approx(plain.recall, abs=0.02)


@pytest.mark.parametrize("scale", [1, 0.2])
def test_sampling_weights_are_not_applied_twice(scale):
    has_label, weights = reviewed(SCORES), scale / np.where(SCORES >= 1.5, 0.9, 0.06)
    point = partly(Y, SCORES, has_label, weights=weights).at(2)
    assert (
        point.recall
        == Curve(Y[has_label], SCORES[has_label], None, weights[has_label]).at(2).recall
    )
    assert point.flagged == np.sum(SCORES >= 2)


def test_parts_add_up_to_the_whole():
    curve = partly(Y, SCORES, reviewed(SCORES))
    parts = [part.at(2) for _, part in curve.split(np.arange(len(Y)) % 3, 3).values()]
    whole, total = curve.at(2), combine(parts, 2)
    assert (cells(total), total.flagged) == (cells(whole), whole.flagged)
    assert total.estimated == pytest.approx(whole.estimated)
    assert between(curve.at(1), whole).flagged == np.sum((SCORES >= 1) & (SCORES < 2))


def test_a_large_tie_without_labels_stays_unknown():
    scores = np.where(SCORES < 1.5, 0, SCORES)
    assert "recall" in partly(Y, scores, reviewed(scores, 0.5, 0)).at(2).undefined


def test_a_few_heavy_labels_of_one_class_are_still_few():
    has_label = np.isin(np.arange(len(Y)), np.flatnonzero(Y & (SCORES > 3.5))[:5])
    assert partly(Y, SCORES, has_label).at(3.8).intervals["precision"][0] < 0.6


@pytest.mark.parametrize("is_blank", [False, True])
def test_amounts_are_not_taken_for_sampling_weights(is_blank):
    has_label = reviewed(SCORES)
    amounts = np.random.default_rng(0).gamma(9, size=len(Y)) / 9 / has_label.mean()
    found = partly(Y, SCORES, has_label, np.where(has_label | (not is_blank), amounts, np.nan)).at(
        1.5
    )
    low, high = found.intervals["recall"]
    assert low < Curve(Y, SCORES, None, amounts).at(1.5).recall < high < 0.99
