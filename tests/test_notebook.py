"""The calls that people try first."""

import inspect
import json
import pickle
import re
import sys

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import polars as pl
import pytest
from notebooks import run_example
from pytest import approx
from samples import cells, count, predictions
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import threshold_tuner as tt
from threshold_tuner.cli.commands import command_line

TABLE = predictions(1500).assign(shop=list("ab") * 750, amount=np.arange(1500) % 9 + 1.0)
Y, P = TABLE.label, TABLE.score
KINDS = {
    "list": list,
    "array": np.array,
    "pandas": lambda s: s,
    "polars": lambda s: pl.Series(s.to_numpy()),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_five_calls(kind, tmp_path):
    y, p = map(KINDS[kind], (Y, P))
    curve = tt.Curve(y, np.column_stack([1 - P, P]))
    assert tt.tune(y, p, min_npv=0.9).threshold == tt.tune(curve, min_npv=0.9).threshold
    for found in (
        tt.evaluate(curve, 0.5),
        tt.evaluate(y, p, 0.5),
        tt.evaluate(y, p, threshold=0.5),
    ):
        assert cells(found) == count(Y, P >= 0.5) and found.recall == curve.at(0.5).recall
    assert isinstance(curve.plot("roc"), go.Figure)
    assert tt.report(curve, tmp_path / "r.html").threshold == tt.tune(y, p).threshold
    assert "tt-panel" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "names", [(0, 1), (1, 0), (1, -1), ("ok", "fraud"), (9, 10), (False, True)]
)
def test_the_positive_class_has_its_column_of_predict_proba(names):
    y, features = np.array(names)[Y], P.to_frame()
    model = LogisticRegression().fit(features, y)
    chances = model.predict_proba(features)
    headed = pd.DataFrame(chances, columns=[f"p_{c}" for c in model.classes_]).iloc[:, ::-1]
    for given in (chances, headed, pl.DataFrame(chances)):
        assert tt.Curve(y, given, names[1]).roc_auc == approx(roc_auc_score(Y, P))
    decision = tt.tune(y, chances, pos_label=names[1])
    assert count(Y, decision.predict(chances)) == cells(decision.point)


def test_two_columns_that_are_no_probabilities_are_refused():
    with pytest.raises(tt.InputError, match="predict_proba"):
        tt.Curve(Y, TABLE[["score", "amount"]])
    with pytest.raises(tt.InputError, match="which class"):
        tt.Curve(Y, pd.DataFrame({"sick": P, "well": 1 - P}))


@pytest.mark.parametrize(
    "call",
    [
        lambda other: tt.tune(Y, other),
        lambda other: tt.evaluate(Y, P, 0.5, sample_weight=other),
        lambda other: tt.tune(Y, P, by=other > 0.5),
        lambda other: tt.tune(tt.Curve(Y, P), costs=tt.Costs(fp=1, fn=other)),
        lambda other: tt.Curve(Y.to_numpy(), P, clusters=other),
        lambda other: tt.compare(Y.to_numpy(), {"a": P, "b": other}),
        lambda other: tt.read({"label": Y, "score": other}),
        lambda other: tt.Labelling(other, labels=Y, min_precision=0.9),
    ],
)
def test_different_indexes_are_never_paired_by_position(call):
    assert call(P) is not None
    with pytest.raises(tt.InputError, match=r"indexes.*to_numpy"):
        call(P.sort_values())


@pytest.mark.parametrize("kind", ["roc", "pr", "det", "scores", "metrics", "calibration"])
def test_each_plot_is_a_figure_that_marks_the_threshold(kind):
    curve = tt.read(TABLE).curve
    bare, marked = curve.plot(kind), curve.plot(kind, 0.3)
    assert json.loads(bare.to_json())["data"] and (marked != bare) == (kind != "calibration")
    if kind == "roc":
        point = curve.at(0.3)
        assert (*marked.data[-1].x, *marked.data[-1].y) == approx(
            (1 - point.specificity, point.recall), abs=1e-5
        )


def test_a_curve_a_frame_and_a_file_give_the_commands_result(write, result):
    words = (
        "--min-recall",
        0.8,
        "--by",
        "shop",
        "--cost-fp",
        2,
        "--cost-fn",
        "amount",
        "--test-share",
        0.3,
    )
    expected, shared = (
        result("tune", file := write(TABLE), *words),
        {"min_recall": 0.8, "test_share": 0.3},
    )
    for data, by, amount in (
        (tt.Curve(Y, P), TABLE.shop, TABLE.amount),
        (pl.from_pandas(TABLE), "shop", "amount"),
        (file, "shop", "amount"),
    ):
        decision = tt.tune(data, by=by, costs=tt.Costs(fp=2, fn=amount), **shared)
        assert (cells(decision.point), cells(decision.test)) == (
            cells(expected),
            cells(expected["test"]),
        )
    everything = result("tune", file, "--all")
    found = tt.evaluate(Y, P, tt.tune(Y, P), all=True)
    assert [key for key in everything if found[key] != everything[key]] == ["lines", "reading"]


def test_apply_check_rows_and_backtest_take_what_a_notebook_has():
    decision, shuffled = (
        tt.tune(TABLE, rule_out=0.95, rule_in=0.95),
        TABLE.sample(frac=1, random_state=0),
    )
    flagged = tt.apply(decision, shuffled)
    assert flagged.drop(columns=["flagged", "action"]).equals(shuffled)
    assert flagged.flagged.tolist() == (shuffled.score >= decision.threshold).tolist()
    assert (
        tt.apply(decision, pl.from_pandas(shuffled))["action"].to_list() == flagged.action.tolist()
    )
    assert (
        cells(tt.check(decision, Y, P))
        == cells(tt.check(decision, tt.Curve(Y, P)))
        == cells(decision.point)
    )
    assert set(tt.rows(TABLE, "fp", 0.5).row - 1) == set(TABLE.index[(Y == 0) & (P >= 0.5)])
    days = np.datetime64("2026-01-01") + (np.arange(1500) // 15).astype("m8[D]")
    assert (
        tt.backtest(tt.Curve(Y, P, dates=days), period="month").to_frame().rows.sum()
        == 1500 - 31 * 15
    )


def test_results_show_as_tables_and_convert_to_frames():
    decision = tt.tune(Y.map({0: "<ok>", 1: "$bad$"}), P, pos_label="$bad$")
    point = decision.point
    for shown in (decision, point, tt.evaluate(Y, P, decision.threshold)):
        assert f"{point.tp} TP" in str(shown) and len(str(shown).splitlines()) < 20
        assert "<table>" in shown._repr_html_() and "<ok>" not in shown._repr_html_()
        (row,) = shown.to_frame().itertuples()
        assert (row.tp, [row.recall_low, row.recall_high]) == (point.tp, point.intervals["recall"])
        assert pickle.loads(pickle.dumps(shown)) == shown
    assert tt.tune(TABLE, by="shop").to_frame().index.tolist() == ["a", "b"]
    assert tt.Point(0, 5, 0, 1, 4).to_frame().lr_positive.item() == np.inf
    assert "flip=True" in repr(tt.tune(Y, -P))


def test_rows_that_a_frame_loses_are_warned_of():
    with pytest.warns(UserWarning, match="3 rows left out") as caught:
        tt.tune(TABLE.assign(score=P.mask(P.index < 3)))
    assert caught[0].filename == __file__


def test_signatures_spell_out_every_option_of_their_command():
    elsewhere = {
        "as_json",
        "file",
        "files",
        "decision_file",
        "observed",
        "strict",
        "scores",
        "output",
        "test_sheet",
    }
    elsewhere |= {
        "test_labels_file",
        *(f"cost_{name}" for name in ("fp", "fn", "tp", "tn", "review")),
    }
    elsewhere |= set(inspect.signature(tt.read).parameters)
    in_evaluate = {"every_metric", "partial_auc", "false_alarm_rate"}
    for name in command_line.commands.keys() & {*tt.__all__}:
        keywords = inspect.signature(getattr(tt, name)).parameters
        assert {
            option.name for option in command_line.commands[name].params
        } - elsewhere - in_evaluate <= set(keywords)
    for function in (getattr(tt, name) for name in tt.__all__ if "Error" not in name):
        kinds = (
            {each.kind for each in inspect.signature(function).parameters.values()}
            if function is not tt.Summary
            else ()
        )
        assert inspect.Parameter.VAR_KEYWORD not in kinds, function


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tt.tune(Y), "scores"),
        (lambda: tt.tune(P, Y), "labels come first"),
        (lambda: tt.backtest(tt.Curve(Y, P)), "dates="),
        (lambda: tt.compare({"a": tt.Curve(Y, P), "b": tt.Curve(1 - Y, P)}), "same labels"),
        (lambda: tt.tune(Y, P, by="shop"), "by as an array"),
        (lambda: tt.tune(TABLE, by=TABLE.shop), "name of a column"),
        (lambda: tt.tune(tt.Curve(Y, P), flip=True), "flip"),
        (lambda: tt.tune(Y, P, min_ppv=0.8, min_precision=0.9), "min_precision= and min_ppv="),
        (
            lambda: tt.tune(TABLE.assign(label=Y.map({0: "a", 1: "b"}), fold=1), score="nope"),
            "nope",
        ),
        (lambda: tt.tune(TABLE, min_recall=0.9999), "confidence=None"),
        (
            lambda: tt.report(TABLE, "r.html", threshold=0.5, min_recall=0.9),
            "threshold=, decision=",
        ),
        (lambda: tt.evaluate(Y, P, partial_auc="most"), "most"),
        (lambda: tt.Curve(Y, P).plot("lift"), "'roc'"),
        (lambda: tt.check(TABLE, TABLE), "decision first"),
        (lambda: tt.plan(), "min_sensitivity=0.9"),
    ],
)
def test_errors_name_keywords(call, cause):
    with pytest.raises((tt.InputError, tt.GoalNotMet), match=re.escape(cause)) as error:
        call()
    assert "--" not in str(error.value)


def test_the_example_notebook_runs_without_a_warning(tmp_path):
    shown = run_example(sys.executable, tmp_path)
    assert [output.output_type for output in shown if "data" not in output] == []
    assert sum("text/html" in output.data for output in shown) >= 6


def test_test_rows_keep_their_own_weights_and_must_run_the_same_way():
    other = predictions(1500, 1)
    test = tt.Curve(other.label, other.score, sample_weight=np.where(other.score < 0.3, 9, 1))
    decision = tt.tune(Y, P, min_recall=0.8, test=test)
    assert (
        cells(decision.test) == cells(test.at(decision.threshold))
        and decision.test.verdict == "broken"
    )
    assert decision.positive_label == 1
    with pytest.raises(tt.InputError, match="same flip="):
        tt.tune(Y, -P, flip=True, test=test)


def test_a_partly_labelled_curve_keeps_its_unlabelled_rows():
    data = tt.read(TABLE.assign(label=Y.mask((P < 0.3) & (TABLE.index % 5 > 0))))
    decision = tt.tune(data)
    assert cells(tt.check(decision, data.curve)) == cells(decision.point)
    assert tt.paper(data.curve) == tt.paper(data)


def test_nothing_is_silently_ignored_or_overwritten(write):
    decision = tt.tune(TABLE)
    with pytest.raises(tt.InputError, match="prevalence= does not go"):
        tt.evaluate(TABLE, decision, prevalence=0.01)
    with pytest.raises(tt.InputError, match="free grey zone"):
        tt.tune(TABLE, rule_out=0.9, rule_in=0.9, costs=tt.Costs(fp=1, fn=5))
    file = write(TABLE.assign(flagged_before="no"))
    with pytest.raises(tt.InputError, match="overwrite an input"):
        tt.apply(decision, tt.read(file), file)


def test_other_first_tries():
    curve, other = tt.Curve(Y, P), tt.Curve(Y, P.round(1))
    assert (
        tt.compare({"a": curve, "b": other}).pairs == tt.compare(Y, {"a": P, "b": P.round(1)}).pairs
    )
    assert tt.tune(y_true=Y, y_score=P) == tt.tune(curve)
    assert tt.evaluate(curve, 0.5).sensitivity == curve.at(0.5).sensitivity == curve.at(0.5).recall
    several = TABLE.rename(columns={"score": "s100b"}).assign(ndka=P.round(1))
    decision = tt.tune(several, score="s100b")
    assert cells(tt.evaluate(several, decision)) == cells(decision.point)
    flipped = tt.tune(Y, 5 - P, flip=True)
    assert f"score ≤ {-flipped.threshold} " in str(flipped.point)
