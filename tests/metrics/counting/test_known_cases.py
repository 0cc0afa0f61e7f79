"""Small cases with known answers. Each stands for a kind of fault."""

import json

import numpy as np
import pytest
from pytest import approx
from samples import cells

import threshold_tuner as tt
from threshold_tuner.metrics import METRICS, Counts, metric_named


@pytest.mark.parametrize(
    ("y", "scores", "threshold", "expected"),
    [
        ([0, 0, 0, 0, 1, 1], [0, 0, 1, 0, 1, 0], 0.5, (3, 1, 1, 1)),
        ([0, 0], [0, 0], 0.5, (2, 0, 0, 0)),
        ([0, 1, 1], [0.2, 0.5, 0.9], 0.5, (1, 0, 0, 2)),
        ([1, 1, 0, 0], [0.7] * 4, 0.7, (0, 2, 0, 2)),
        ([0, 1, 0, 1], [0.7] * 4, 0.7, (0, 2, 0, 2)),
        ([1], np.float32([0.7]), 0.7, (0, 0, 0, 1)),
        *(([1, 0], [t, t - 0.01], t, (1, 0, 0, 1)) for t in (0.29, 0.57, 0.58)),
    ],
)
def test_counts(y, scores, threshold, expected):
    assert cells(tt.Curve(y, scores).at(threshold)) == expected


def test_textbook_metrics():
    point = tt.Curve([1, 1, 1, 1, 0, 0], [1, 1, 0, 0, 1, 0]).at(0.5)
    assert (point.precision, point.recall, point.f1) == approx((2 / 3, 0.5, 4 / 7))
    curve = tt.Curve([0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9])
    assert (curve.at(0.5).precision, curve.at(0.5).recall) == (0.5, 0.5)
    assert (curve.at(0.3).precision, curve.at(0.3).recall) == approx((2 / 3, 1))


def test_flagging_nothing_leaves_precision_undefined():
    point = tt.Curve(["A", "B", "B"], [0.1, 0.2, 0.3], pos_label="B").at(0.5)
    assert (point.precision, point.recall) == (0, 0)
    assert "precision" in point.undefined and "recall" not in point.undefined
    assert "precision" not in point.intervals


def test_accuracy_flatters_a_rare_class():
    point = tt.Curve([1, 1] + [0] * 198, [0.1] * 200).at(0.5)
    assert (point.accuracy, point.recall) == (0.99, 0)


def test_one_class():
    curve = tt.Curve([0, 0], [0.1, 0.2])
    assert {"precision", "recall"} <= set(curve.at(0.5).undefined)
    assert "roc_auc" in curve.undefined
    with pytest.raises(tt.InputError, match="one class"):
        tt.tune(curve)


def test_chosen_threshold_survives_printing():
    curve = tt.Curve([0, 1], [0.12341, 0.12344])
    assert cells(curve.at(float(str(tt.tune(curve).threshold)))) == (1, 0, 0, 1)


def test_no_float_between_gives_the_upper_score():
    decision = tt.tune(tt.Curve([0, 1], [0.3, 0.30000000000000004]))
    assert (decision.threshold, cells(decision.point)) == (0.30000000000000004, (1, 0, 0, 1))


@pytest.mark.parametrize(
    ("y", "scores", "f1"),
    [
        ([0, 0, 1, 1, 0], [0.001, 0.002, 0.003, 0.004, 0.9], 0.8),
        ([0, 1, 1, 0], [0.9, 0.8, 0.7, 0.1], 0.8),
    ],
)
def test_best_f1(y, scores, f1):
    assert tt.tune(tt.Curve(y, scores), maximize="f1").point.f1 == approx(f1)


def test_tied_optima_take_the_fewest_false_alarms_then_the_most_catches():
    assert cells(tt.tune(tt.Curve([1, 0, 0, 1], [0.9, 0.7, 0.5, 0.3])).point) == (2, 0, 1, 1)
    clean_top = tt.Curve([1, 1, 1, 0], [0.9, 0.8, 0.7, 0.1])
    assert tt.tune(clean_top, maximize="precision").point.tp == 3


def test_float32_weights_do_not_saturate():
    weights = np.float32([16777216, 1, 1])
    assert (
        sum(cells(tt.Curve([1, 1, 0], [0.9, 0.8, 0.1], sample_weight=weights).at(0.5))) == 16777218
    )


def test_zero_weight_row_is_absent():
    weighted = tt.Curve([0, 1, 0], [0.9, 0.6, 0.2], sample_weight=[0, 1, 1])
    assert weighted.to_frame().equals(tt.Curve([1, 0], [0.6, 0.2]).to_frame())


def test_areas():
    assert tt.Curve([0, 1], [40, 50]).roc_auc == 1
    assert tt.Curve([1] + [0] * 9, [0.5] * 10).average_precision == approx(0.1)


def test_flagging_nothing_can_be_cheapest():
    decision = tt.tune(tt.Curve([0, 0, 1], [1, 0.6, 0.3]), costs=tt.Costs(fp=1, fn=1))
    assert cells(decision.point) == (2, 0, 1, 0)
    assert 1 < json.loads(decision.to_json())["threshold"] < 2


def test_precision_is_not_monotone():
    curve = tt.Curve([1, 0, 1, 1, 1, 0], [0.9, 0.8, 0.7, 0.6, 0.5, 0.1])
    assert tt.tune(curve, min_precision=0.8, confidence=None).point.recall == 1


@pytest.mark.parametrize("confidence", [None, 0.95])
def test_unreachable_target(confidence):
    with pytest.raises(tt.GoalNotMet, match=r"not reachable; the best is 0\.5"):
        tt.tune(tt.Curve([0, 1], [0.9, 0.8]), min_precision=0.9, confidence=confidence)


def test_capacity_sees_every_cut():
    curve = tt.Curve([1, 1, 1, 1, 0], [0.9, 0.8, 0.7, 0.6, 0.1])
    assert tt.tune(curve, max_flagged=2).point.recall == 0.5


def test_changed_prevalence():
    curve = tt.Curve([1] * 10 + [0] * 10, [1] * 9 + [0] + [1] + [0] * 9)
    assert curve.in_production(0.01).at(0.5).precision == approx(0.0833, abs=1e-4)


def test_the_right_column_for_the_class(write, result):
    file = write("y,p_ok,p_fraud\nfraud,.1,.9\nok,.7,.3\nok,.8,.2\nok,.9,.1\n")
    found = result("evaluate", file)
    assert (found["score_column"], found["average_precision"]) == ("p_fraud", 1)


def test_reversed_scores_warn_and_are_not_flipped(write, result):
    file = write("y,s\n1,.1\n1,.2\n0,.8\n0,.9\n")
    found = result("evaluate", file)
    assert found["roc_auc"] == 0 and "--flip" in found["warnings"][0]
    assert result("evaluate", file, "--flip", "--threshold", -0.5)["tp"] == 2


def test_missing_score_is_reported(write, result):
    found = result("evaluate", write("y,s\n0,.1\n1,\n1,.9\n"))
    assert (found["rows"], found["dropped_rows"], found["fn"]) == (2, 1, 0)


def test_huge_whole_counts_do_not_overflow():
    assert METRICS["mcc"](Counts(*np.array([3, 1, 1, 3]) * 10**6)) == approx(0.5)


def test_a_named_metric_takes_its_beta():
    counts = Counts(5, 1, 4, 2)
    assert metric_named("fbeta", 0.5)(counts) == approx(1.25 * (2 / 9) / (0.25 * 2 / 3 + 1 / 3))
    assert metric_named("fbeta")(counts) == approx(4 / 9)
    assert metric_named("recall")(counts) == 1 / 3
    with pytest.raises(tt.InputError):
        metric_named("fbeta", 0)
