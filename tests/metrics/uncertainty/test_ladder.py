"""The precision test: its risk, worked out row by row, and its sweep against a plain loop."""

import numpy as np
import pytest
from samples import every_flagging, predictions
from scipy.stats import binom
from threshold_tuner.metrics.uncertainty.ladder import ladder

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
    monkeypatch.setattr("threshold_tuner.metrics.counting.curve.CHUNK", chunk)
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
