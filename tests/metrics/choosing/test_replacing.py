import numpy as np
from brute_force import SLACK
from pytest import approx
from samples import awkward, cells, count, every_flagging

import threshold_tuner as tt
from threshold_tuner.metrics import Matching


def test_matching_points_keep_the_volume_the_recall_or_the_precision(monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.counting.cuts.CHUNK", 4)
    for seed in range(12):
        y, scores, weights = awkward(seed, 30)
        old = tt.Point(0, *count(y, np.arange(len(y)) % 2 == 0, weights))
        points = [tt.Point(0, *count(y, cut, weights)) for cut in every_flagging(scores)]
        found = Matching(tt.Curve(y, scores, sample_weight=weights)).points(old)
        fitting = [point for point in points if point.flagged <= old.flagged + SLACK]
        assert cells(found["flagged"]) == approx(cells(fitting[-1]))
        catching = [point for point in points if point.recall >= old.recall - SLACK]
        assert cells(found["recall"]) == approx(cells(catching[0]))
        caught = [point.tp for point in points if point.precision >= old.precision - SLACK]
        assert found["precision"].tp == approx(max(caught)) if caught else not found["precision"]


def test_there_is_nothing_to_match_in_a_rule_that_caught_nothing():
    found = Matching(tt.Curve([0, 1], [1, 2])).points(tt.Point(9, 1, 0, 1, 0))
    assert (found["flagged"].flagged, found["recall"], found["precision"]) == (0, None, None)
