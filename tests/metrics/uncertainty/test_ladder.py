"""The precision test: its risk, worked out row by row, and its sweep against a plain loop."""

import numpy as np
import pytest
from samples import every_flagging, predictions
from scipy.stats import binom
from threshold_tuner.metrics.uncertainty.ladder import PrecisionLadder, Rung, ladder

import threshold_tuner as tt


def untied(positives):
    return tt.Curve(np.arange(4 * positives) < positives, np.arange(4 * positives))


def hardest_risk(rungs, target):
    """Over every first cut from which precision only equals the target, the most risk of a miss."""
    false = np.arange(rungs[-1].flagged + 2)
    starts_later, risks, ahead = np.zeros(len(false)), [], list(rungs)
    for flagged in range(rungs[-1].flagged, rungs[0].flagged - 1, -1):
        rung = ahead[-1]
        p = binom.cdf(false, flagged, 1 - target) / (1 + 1e-9)
        if flagged == rung.flagged:
            starts_later[p <= ahead.pop().starting_p] = 1
        runs_on = (p <= rung.running_p) | (false <= rung.running_false)
        risks.append(binom.pmf(false, flagged, 1 - target) @ np.where(runs_on, 1, starts_later))
        starts_later[:-1] = target * starts_later[:-1] + (1 - target) * starts_later[1:]
    return max(risks)


@pytest.mark.parametrize("joint_rows", [60, 2000])
@pytest.mark.parametrize(
    "positives, target, risk",
    [(35, 0.9, 0.05), (200, 0.9, 0.05), (400, 0.95, 0.025), (90, 0.5, 0.05), (60, 0.2, 0.2)],
)
def test_the_risk_is_used_but_never_exceeded(positives, target, risk, joint_rows, monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.uncertainty.ladder.JOINT_ROWS", joint_rows)
    rungs = ladder(untied(positives), target, risk)
    assert 0.85 * risk < hardest_risk(rungs, target) <= risk * (1 + 1e-9)


def plain_run(y, scores, rungs, target):
    running, caught = None, None
    for flagged in every_flagging(scores)[1:]:
        false = (flagged & (y == 0)).sum()
        p = binom.cdf(false, flagged.sum(), 1 - target) / (1 + 1e-9)
        reached = [rung for rung in rungs if rung.flagged <= flagged.sum()]
        rungs = rungs[len(reached) :]
        if reached and (running or p <= sum(rung.starting_p for rung in reached)):
            running = reached[-1]
        if running and (p <= running.running_p or false <= running.running_false):
            caught = y[flagged].sum()
        else:
            running = None
    return caught


@pytest.mark.parametrize("chunk, joint_rows", [(16, 60), (16, 2000), (1 << 15, 2000)])
@pytest.mark.parametrize("seed", range(8))
def test_the_sweep_matches_a_plain_loop(seed, chunk, joint_rows, monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.counting.cuts.CHUNK", chunk)
    monkeypatch.setattr("threshold_tuner.metrics.uncertainty.ladder.JOINT_ROWS", joint_rows)
    y, scores = predictions(900, seed, distance=1.2 + seed / 5).to_numpy().T
    scores = scores.round(2) if seed % 2 else scores
    curve = tt.Curve(y, scores)
    try:
        caught = tt.tune(curve, min_precision=0.85).point.tp
    except tt.GoalNotMet:
        caught = None
    assert caught == plain_run(y, scores, ladder(curve, 0.85, 0.05), 0.85)


def test_a_perfect_ranking_needs_29_positives_and_then_keeps_them_all():
    def recall(positives):
        y = np.arange(500) < positives
        return tt.tune(tt.Curve(y, -np.arange(500)), min_precision=0.9).point.recall

    assert {recall(positives) for positives in range(29, 300)} == {1}
    with pytest.raises(tt.GoalNotMet):
        recall(28)


def test_precision_that_only_arrives_late_is_found():
    y = np.repeat([0, 1, 0], [380, 5000, 5000])
    assert tt.tune(tt.Curve(y, -np.arange(len(y))), min_precision=0.9).point.tp == 5000


def test_a_lone_tied_cut_gets_the_whole_risk():
    assert binom.cdf(12, 200, 0.1) < 0.05 < binom.cdf(13, 200, 0.1)

    def curve(false):
        return tt.Curve([1, 0, 1, 0], [1, 1, 0, 0], counts=[200 - false, false, 100, 5000])

    assert tt.tune(curve(12), min_precision=0.9).point.fp == 12
    with pytest.raises(tt.GoalNotMet):
        tt.tune(curve(13), min_precision=0.9)


def test_huge_counts_are_no_more_work():
    curve = tt.Curve([1, 0, 0], [1, 1, 0], counts=[9.1e13, 0.9e13, 1e14])
    assert tt.tune(curve, min_precision=0.9).point.recall == 1


def test_the_rungs_run_from_the_fewest_rows_that_could_pass_to_the_most():
    rungs = [rung.flagged for rung in ladder(untied(4500), 0.9, 0.05)]
    assert (len(rungs), rungs[0], rungs[-1]) == (48, 29, 5000)
    assert np.diff(np.log(rungs)) == pytest.approx(np.log(5000 / 29) / 47, abs=0.03)
    assert [rung.flagged for rung in ladder(untied(10), 0.9, 0.05)] == [29]
    assert ladder(untied(100), 1, 0.05) == []


def test_every_cut_is_judged_as_in_a_plain_loop():
    rungs = [
        Rung(20, 0.01, 0.02, 2),
        Rung(30, 0, 0.1, 1),
        Rung(300, 0.02, 0.3),
        Rung(310, 0.02, 0.3),
    ]
    for seed in range(12):
        y = np.random.default_rng(seed).random(900) < np.linspace(0.93, 0.7, 900)
        curve = tt.Curve(y, -(np.arange(900) // (1, 3, 40)[seed % 3]))
        cuts, test = curve.every_cut(), PrecisionLadder(curve, 0.8, 0.05)
        test._ahead, counts = list(rungs), curve.tally(cuts)
        chances = binom.cdf(counts.fp, counts.flagged, 0.2)
        expected, running, ahead = [], None, rungs
        for false, flagged, p in zip(counts.fp, counts.flagged, chances, strict=True):
            reached = [rung for rung in ahead if rung.flagged <= flagged]
            ahead = ahead[len(reached) :]
            if reached and (running or p <= sum(rung.starting_p for rung in reached)):
                running = reached[-1]
            if running and p > running.running_p and false > running.running_false:
                running = None
            expected.append(bool(running))
        assert test(cuts, counts).tolist() == expected, seed


def test_rebalanced_classes_are_tested_on_their_real_rows():
    # If a negative counts three times, 75% precision is 9 real positives to each real negative.
    y, scores = predictions(900).to_numpy().T
    plain = tt.tune(tt.Curve(y, scores), min_precision=0.9).threshold
    weighted = tt.Curve(y, scores, sample_weight=np.where(y, 2, 6))
    moved = weighted.in_production(y.sum() / (y.sum() + 3 * (1 - y).sum()), 77)
    again = tt.Curve(y, scores).in_production(moved.prevalence)
    for curve in (weighted, moved, again):
        assert tt.tune(curve, min_precision=0.75).threshold == plain


def test_each_rung_may_run_on_with_all_the_risk_that_later_starts_leave():
    rungs = ladder(untied(200), 0.9, 0.05)
    false, ahead = np.arange(rungs[-1].flagged + 2), list(rungs)
    starts_later = np.zeros(len(false))
    for flagged in range(rungs[-1].flagged, rungs[0].flagged - 1, -1):
        if flagged == ahead[-1].flagged:
            rung, chances = ahead.pop(), binom.pmf(false, flagged, 0.1)
            assert rung.running_p == pytest.approx(0.05 - chances @ starts_later)
            assert chances @ np.where(false <= rung.running_false + 1, 1, starts_later) > 0.05
            assert rung.starting_p >= 0
            starts_later[chances.cumsum() <= rung.starting_p * (1 + 1e-9)] = 1
        starts_later[:-1] = 0.9 * starts_later[:-1] + 0.1 * starts_later[1:]


def test_rungs_reached_at_once_pool_their_risk_and_a_failed_run_stays_over():
    assert 0.03 < binom.cdf(12, 200, 0.1) < 0.04
    # After the tied top, three false rows end the run, though the rows below would mend it.
    y, scores = np.repeat([1, 0, 0, 1], [188, 12, 3, 400]), -np.arange(603).clip(199)
    curve = tt.Curve(y, scores)
    cuts, test = curve.every_cut(), PrecisionLadder(curve, 0.9, 0.05)
    test._ahead = [Rung(100, 0.02, 0.04), Rung(150, 0.02, 0.04)]
    assert np.flatnonzero(test(cuts, curve.tally(cuts))).tolist() == [1]
