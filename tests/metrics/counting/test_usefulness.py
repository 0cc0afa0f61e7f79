import numpy as np
from pytest import approx
from samples import predictions

import threshold_tuner as tt
from threshold_tuner.metrics import METRICS, Counts, lift, majority_accuracy, treat_all_benefit


def test_lift_and_decision_curve_from_their_definitions():
    y, scores = predictions().to_numpy().T
    risks = np.array([0, 0.1, 0.25, 0.6])
    counts, odds = tt.Curve(y, scores).counts(risks), risks / (1 - risks)
    assert lift(counts) == approx([y[scores >= risk].mean() / y.mean() for risk in risks])
    each_row = (scores >= risks[:, None]) * np.where(y, 1, -odds[:, None])
    assert METRICS["net_benefit"](counts) == approx(each_row.mean(axis=1))
    assert treat_all_benefit(counts) == approx(y.mean() - (1 - y.mean()) * odds)


def test_net_benefit_needs_a_threshold_that_is_a_probability():
    curve = tt.Curve([1, 0, 0, 1], [0.9, 0.8, 0.1, 0.1])
    assert curve.at(0.2).net_benefit == approx((1 - 0.25) / 4)
    for point in (tt.Curve([1, 0], [3, -2]).at(0.2), curve.at(1), curve.at(1.5), curve.at(-0.5)):
        assert "net_benefit" in point.undefined


def test_majority_accuracy():
    assert majority_accuracy(Counts(5, 2, 1, 2)) == majority_accuracy(Counts(1, 2, 3, 4)) == 0.7
