import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import awkward, cells, count
from scipy.stats import binomtest
from sklearn import metrics as sk

import threshold_tuner as tt
from threshold_tuner.metrics import rows_in_cell

ORACLES = {
    "accuracy": sk.accuracy_score,
    "precision": sk.precision_score,
    "recall": sk.recall_score,
    "f1": sk.f1_score,
    "specificity": lambda *a, **k: sk.recall_score(*a, pos_label=False, **k),
    "npv": lambda *a, **k: sk.precision_score(*a, pos_label=False, **k),
    "balanced_accuracy": sk.balanced_accuracy_score,
    "mcc": sk.matthews_corrcoef,
    "kappa": sk.cohen_kappa_score,
    "youden": lambda *a, **k: sk.balanced_accuracy_score(*a, adjusted=True, **k),
}


@pytest.fixture(params=[3, 1 << 15], ids=["small chunks", "one chunk"])
def _chunk(request, monkeypatch):
    monkeypatch.setattr("threshold_tuner.metrics.counting.cuts.CHUNK", request.param)


@pytest.mark.parametrize("seed", range(24))
def test_metrics_agree_with_scikit_learn(seed):
    y, scores, weights = awkward(seed)
    threshold = float(np.median(scores))
    point, flagged = tt.Curve(y, scores, sample_weight=weights).at(threshold), scores >= threshold
    assert cells(point) == approx(sk.confusion_matrix(y, flagged, sample_weight=weights).ravel())
    for name in set(ORACLES) - set(point.undefined):
        assert getattr(point, name) == approx(ORACLES[name](y, flagged, sample_weight=weights)), (
            name
        )
    assert point.fbeta(2) == approx(sk.fbeta_score(y, flagged, beta=2, sample_weight=weights))


@pytest.mark.usefixtures("_chunk")
@pytest.mark.parametrize("seed", range(24))
def test_areas_and_table_agree_with_scikit_learn(seed):
    y, scores, weights = awkward(seed)
    curve = tt.Curve(y, scores, sample_weight=weights)
    assert curve.roc_auc == approx(sk.roc_auc_score(y, scores, sample_weight=weights))
    expected = sk.average_precision_score(y, scores, sample_weight=weights)
    assert curve.average_precision == approx(expected)
    table = curve.to_frame()
    assert len(table) == len(np.unique(scores if weights is None else scores[weights > 0]))
    assert table["recall"].is_monotonic_increasing
    for row in table.itertuples():
        assert cells(row) == approx(count(y, scores >= row.threshold, weights))


@pytest.mark.parametrize("seed", range(24))
def test_chosen_thresholds_flag_the_same_rows_however_they_are_applied(seed):
    y, scores, _ = awkward(seed)
    cuts = [*np.unique(scores), np.inf]
    for cut, threshold in zip(cuts, tt.Curve(y, scores).shorten(cuts), strict=True):
        for values in (scores.astype("f8"), scores.astype("f4")):
            assert ((values >= threshold) == (scores >= cut)).all()
            assert ((values > threshold) == (scores >= cut)).all()


@pytest.mark.parametrize(
    "scores",
    [[1e-300, 2e-300], [1e300, 1.5e308], [-1e20, 1e20], [5, 5.000001], [0, 1], [1e9, 1e9 + 1]],
)
def test_extreme_scales(scores):
    curve = tt.Curve([0, 1], scores)
    flagged = [curve.at(t).flagged for t in curve.shorten([-np.inf, scores[1], np.inf])]
    assert flagged == [2, 1, 0]


def test_counts_equal_repeated_rows():
    y, scores, _ = awkward(6)
    repeats = np.random.default_rng(0).integers(1, 9, len(y))
    counted = tt.Curve(y, scores, counts=repeats).at(0.5)
    assert (
        counted.to_dict() == tt.Curve(y.repeat(repeats), scores.repeat(repeats)).at(0.5).to_dict()
    )


def test_intervals_are_wilson_and_weights_do_not_narrow_them():
    y, scores, _ = awkward(0, 200)
    point = tt.Curve(y, scores).at(0.5)
    wilson = binomtest(point.tp, point.tp + point.fp).proportion_ci(method="wilson")
    assert point.intervals["precision"] == approx(list(wilson))
    heavy = tt.Curve(y, scores, sample_weight=np.full(len(y), 1000)).at(0.5)
    scaled = tt.Curve(y, scores).in_production(0.01, 1e6).at(0.5)
    assert heavy.intervals["precision"] == approx(point.intervals["precision"])
    assert scaled.intervals["recall"] == approx(point.intervals["recall"])


def test_rows_of_a_cell_come_closest_first():
    curve = tt.Curve([1, 1, 1, 0, 0], [0.1, 0.4, 0.9, 0.8, 0.6])
    assert rows_in_cell(curve, 0.5, "fn").tolist() == [1, 0]
    assert rows_in_cell(curve, 0.3, "tp").tolist() == [1, 2]
    assert rows_in_cell(curve, 0.5, "fp").tolist() == [4, 3]


@pytest.mark.parametrize("spread", [1e-13, 1, 1e300])
def test_rows_are_ordered_exactly_however_close_their_scores(spread):
    random = np.random.default_rng(0)
    scores = np.concatenate(
        [random.normal(side, spread, 150_000) for side in (-1, 1)] + [[0.0, -0.0] * 9]
    )
    side = tt.Curve(np.ones(len(scores)), scores).positive
    assert (side.order == np.argsort(scores, kind="stable")).all()
    assert (side.scores == np.sort(scores)).all()


def test_later_edits_to_the_inputs_change_nothing():
    scores = np.array([0.1, 0.9])
    curve = tt.Curve([0, 1], scores)
    scores[:] = 0
    assert curve.scores.tolist() == [0.1, 0.9]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([], []), "no rows"),
        (([0, 1], [0.1]), "1 value for 2 rows"),
        (([0, 1], [0.1, np.nan]), "missing or infinite"),
        (([0, np.nan], [0.1, 0.2]), "missing values"),
        ((pd.Series([True, None], dtype="boolean"), [0.1, 0.2]), "missing values"),
        ((["a", "b"], [0.1, 0.2]), "pos_label"),
        (([1, 2], [0.1, 0.2]), "pos_label"),
        ((["a", "b"], [0.1, 0.2], "c"), "not in y_true"),
        (([0, 1], [[0.9, 0.7], [0.2, 0.8]]), "positive class's column"),
        (([0, 1], ["x", "y"]), "numbers only"),
        (([0, 1], [0.1, 0.2], None, [1, -1]), "negative"),
        (([0, 1], [0.1, 0.2], None, [0, 0]), "zero"),
        (([0, 1], [0.1, 0.2], None, [1]), "1 value for 2 rows"),
    ],
)
def test_bad_arrays_name_the_cause(arguments, cause):
    with pytest.raises(tt.InputError, match=cause):
        tt.Curve(*arguments)


def test_production_units_reweight_each_class():
    y, scores, weights = awkward(1)
    curve, share = tt.Curve(y, scores, sample_weight=weights), np.average(y, weights=weights)
    assert curve.average_precision > 0  # now cached, and stale at another prevalence
    for prevalence, volume in ((0.1, None), (None, 0.5), (0.1, 500)):
        wanted, scaled = prevalence or share, curve.in_production(prevalence, volume)
        mass = weights * np.where(y, wanted / share, (1 - wanted) / (1 - share))
        mass *= (volume or weights.sum()) / weights.sum()
        assert cells(scaled.at(0)) == approx(count(y, scores >= 0, mass))
        assert scaled.row_mass() == approx(mass)
        assert (scaled.prevalence, scaled.volume) == (prevalence, volume)
        assert scaled.roc_auc == approx(curve.roc_auc)
        precision = sk.average_precision_score(y, scores, sample_weight=mass)
        assert scaled.average_precision == approx(precision)
    for figures in ((0, None), (1, None), (None, 0), (None, np.inf)):
        with pytest.raises(tt.InputError):
            curve.in_production(*figures)
    with pytest.raises(tt.InputError):
        tt.Curve([0, 0], [1, 2]).in_production(0.5)


def test_the_parts_of_a_curve_count_for_what_they_did_in_it():
    y, scores, weights = awkward(1)
    codes, repeats = np.arange(len(y)) % 3, 1 + np.arange(len(y)) % 4
    weights[codes == 1] = 0
    whole = tt.Curve(np.where(y, "a", "b"), scores, "a", weights, counts=repeats, step=1)
    whole = whole.in_production(0.1, 500)
    parts = whole.split(codes, 4)
    assert list(parts) == [0, 2]
    for code, (rows, part) in parts.items():
        assert rows.tolist() == np.flatnonzero(codes == code).tolist()
        assert cells(part.at(1)) == approx(
            count(y[rows], scores[rows] >= 1, whole.row_mass()[rows])
        )
        assert (part.pos_label, part.neg_label, part.step) == ("a", "b", 1)
        assert (part.prevalence, part.volume, part.rows) == (0.1, 500, repeats[rows].sum())


def test_binned_scores_allow_only_the_edges_of_bins():
    curve = tt.Curve([0, 1, 1], [0.1, 0.15, 0.3], step=0.05)
    assert [curve.on_grid(t) for t in (0.1, 0.11, 0.15, 0.1501)] == [0.1, 0.15, 0.15, 0.2]
    assert curve.at_cut(0.15).threshold == 0.15
    with pytest.raises(tt.InputError):
        curve.at(0.12)


def test_a_cells_typical_weight_is_its_squares_over_its_mass():
    point = tt.Curve([1, 1, 1, 0], [1, 2, 3, 0], sample_weight=[1, 3, 2, 5]).at(2)
    assert point.spread.row_weight[2:] == approx((1, 13 / 5))


def test_chosen_thresholds_of_probabilities_stay_probabilities():
    assert tt.Curve([0, 1], [0.02, 0.98]).shorten([0.02, np.inf]) == [0.01, 0.99]
    assert tt.Curve([0, 1], [100, 300]).shorten([100, np.inf]) == [90, 310]
    for score, ends in ((-0.5, [-0.55, -0.45]), (200, [190, 210])):
        assert tt.Curve([0, 1], [score] * 2).shorten([-1, np.inf]) == ends


@pytest.mark.parametrize(
    ("y", "undefined", "areas"),
    [([0, 0], ["roc_auc", "average_precision"], (0, 0)), ([1, 1], ["roc_auc"], (0, 1))],
)
def test_areas_of_one_class(y, undefined, areas):
    curve = tt.Curve(y, [1, 2])
    assert (curve.undefined, (curve.roc_auc, curve.average_precision)) == (undefined, areas)
    assert tt.Curve([0, 1], [1, 2]).undefined == []


def test_the_table_names_what_is_undefined_and_keeps_counts_whole():
    table = tt.Curve([0, 1], [0.2, 0.6]).table()
    odds = "diagnostic_odds_ratio "
    assert table["undefined"].tolist() == [f"lr_positive {odds}", f"npv mcc lr_negative {odds}"]
    assert table["npv"].tolist() == [1, 0]
    assert table["tp"].dtype.kind == "i"


def test_probabilities_run_from_nought_to_one_inclusive():
    scales = ([0, 1], [0, 1.01], [-0.01, 1])
    assert [tt.Curve([0, 1], scores).is_probability for scores in scales] == [True, False, False]


def test_weights_are_uniform_when_each_class_has_one():
    for weights, is_uniform in (([2, 2, 5, 5], True), ([2, 3, 5, 5], False), ([2, 2, 5, 4], False)):
        assert tt.Curve([0, 0, 1, 1], range(4), None, weights).is_uniform is is_uniform


def test_counts_are_whole_and_one_to_a_row():
    for counts in ([1, 1.5], [1]):
        with pytest.raises(tt.InputError, match="counts"):
            tt.Curve([0, 1], [1, 2], counts=counts)


def test_signed_labels_in_a_single_column_and_a_split_with_every_code():
    curve = tt.Curve([[-1], [1], [1]], [[1], [2], [3]])
    assert cells(curve.at(3)) == (1, 0, 1, 1)
    parts = curve.split(np.array([1, 0, 1]), 2)
    assert [cells(part.at(3)) for _, part in parts.values()] == [(0, 0, 1, 0), (1, 0, 0, 1)]


def test_the_short_sweep_keeps_the_top_cut_and_each_that_catches_more():
    cuts = tt.Curve([0, 0, 1, 0, 1, 0], [6, 5, 4, 3, 2, 1]).every_cut(positives_only=True)
    assert cuts.scores.tolist() == [np.inf, 6, 4, 2]


def test_thresholds_beyond_close_scores_stay_beyond_them_in_32_bits():
    below, above = np.float32(tt.Curve([0, 1], [1e9, 1e9 + 1]).shorten([0, np.inf]))
    assert below < np.float32(1e9) < above
