import numpy as np
import pytest
from pytest import approx
from samples import cells, class_predictions, count
from scipy import special
from sklearn import metrics as sk

import threshold_tuner as tt
from threshold_tuner import metrics

ACTUAL, CHANCES, LOGITS = class_predictions(80, names=(0, 1, 2))
WEIGHTS = np.random.default_rng(0).uniform(0.2, 3, 80)
REPEATS = np.random.default_rng(1).integers(1, 4, 80)


def test_softmax_agrees_with_scipy_even_for_large_logits():
    for logits in (LOGITS, LOGITS * 1000, LOGITS + 1000 * np.arange(80)[:, None]):
        assert approx(special.softmax(logits, 1)) == np.array(metrics.softmax(list(logits.T))).T


@pytest.mark.parametrize("kind", ["f4", "f8"])
def test_the_complement_of_a_short_decimal_is_short(kind):
    found = metrics.complement((np.arange(1001) / 1000).astype(kind))
    assert found.dtype == kind and (found == (np.arange(1000, -1, -1) / 1000).astype(kind)).all()
    assert metrics.complement(np.array([1 / 3]))[0] == 1 - 1 / 3


def test_the_top_class_is_the_first_of_the_highest():
    best, confidence = metrics.top_class(list(CHANCES.round(1).T))
    assert best.dtype.kind == "i" and (best == CHANCES.round(1).argmax(axis=1)).all()
    assert (confidence == CHANCES.round(1).max(axis=1)).all()


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("size", [3, 4], ids=["all present", "a class never seen"])
def test_matrix_report_and_averages_agree_with_scikit_learn(weights, size):
    predicted, given = CHANCES.argmax(axis=1), {"labels": range(size), "sample_weight": weights}
    matrix = metrics.confusion_matrix(ACTUAL, predicted, size, weights)
    assert matrix == approx(sk.confusion_matrix(ACTUAL, predicted, **given))
    each = np.array(metrics.against_the_rest(matrix).cells).T
    assert each.ravel() == approx(
        sk.multilabel_confusion_matrix(ACTUAL, predicted, **given).ravel()
    )
    report = metrics.classification_report({k: tt.Point(0, *c) for k, c in enumerate(each)})

    def expected(average):
        return sk.precision_recall_fscore_support(
            ACTUAL, predicted, average=average, zero_division=0, **given
        )

    found = [(c.precision, c.recall, c.f1, c.support) for c in report.classes.values()]
    assert np.array(found) == approx(np.array(expected(None)).T)
    undefined = [[], [], [], ["precision", "recall", "f1"]][:size]
    assert [scores.undefined for scores in report.classes.values()] == undefined
    for average in ("macro", "micro", "weighted"):
        assert list(report.averages[average].values()) == approx(expected(average)[:3])


def test_averages_of_classes_with_no_rows_are_zero():
    report = metrics.classification_report({"a": tt.Point(0, 3, 1, 0, 0)})
    assert {value for each in report.averages.values() for value in each.values()} == {0}


def test_the_negative_class_sees_the_mirrored_matrix():
    y, flagged = ACTUAL == 0, CHANCES[:, 0] > 0.3
    point = tt.Point(0.3, *count(y, flagged))
    expected = {"no": tt.Point(0.3, *count(~y, ~flagged)), "yes": point}
    assert metrics.both_classes(point, "no", "yes") == expected


def test_any_class_counts_each_row_once():
    curves = [tt.Curve(k == ACTUAL, CHANCES[:, k], None, WEIGHTS, counts=REPEATS) for k in (0, 1)]
    flagged, mass = (CHANCES[:, :2] >= [0.2, 0.4]).any(axis=1), WEIGHTS * REPEATS
    found = metrics.any_class([curve.in_production(volume=1000) for curve in curves], [0.2, 0.4])
    assert cells(found) == approx(count(ACTUAL < 2, flagged, 1000 * mass / mass.sum()))
    assert found.undefined == ["net_benefit"]


def test_abstaining_trades_coverage_for_accuracy():
    rows = metrics.Curve(ACTUAL == 0, CHANCES[:, 0], None, WEIGHTS, counts=REPEATS)
    point = metrics.abstention_curve(ACTUAL, list(CHANCES.T), rows).at(0.7)
    sure, mass = CHANCES.max(axis=1) >= 0.7, WEIGHTS * REPEATS
    assert point.flagged_rate == approx(np.average(sure, weights=mass))
    right = CHANCES.argmax(axis=1) == ACTUAL
    assert point.precision == approx(np.average(right[sure], weights=mass[sure]))
