"""`apply` and `check` follow the decision."""

import csv

import duckdb
import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from samples import cells, class_predictions, count, predictions
from shapes import BASE, CASES, HOSTILE

import threshold_tuner as tt
from threshold_tuner.jobs import applying, outcomes


@pytest.mark.parametrize("case", CASES)
def test_apply_flags_the_rows_that_were_counted(case, write, result, tmp_path):
    frame, reading, goal = CASES[case]
    tt.tune(tt.read(frame, **reading), **goal).save(tmp_path / "d.json")
    decision = tt.Decision.load(tmp_path / "d.json")
    file = write(frame.to_parquet(), "in.parquet")
    result("apply", tmp_path / "d.json", file, "--output", tmp_path / "out.parquet")
    applied = pd.read_parquet(tmp_path / "out.parquet")
    for name, rule in decision.classes.items():
        assert count(frame.label == name, applied[f"flagged_{name}"]) == cells(rule.point)
    if not decision.classes:
        points = list(decision.groups.values()) or [decision.point]
        expected = tuple(np.sum([cells(point) for point in points], axis=0))
        assert (
            count(frame.label.astype(str) == decision.positive_label, applied.flagged) == expected
        )
        assert decision.predict(frame).tolist() == applied.flagged.astype(bool).tolist()
    assert result("check", tmp_path / "d.json", file)["passed"]


@pytest.mark.parametrize("case", ["plain", "band", "groups"])
def test_the_rows_of_each_outcome_follow_the_whole_rule(case):
    frame, _, goal = CASES[case]
    data = tt.read(frame)
    decision = tt.tune(data, **goal)
    applied = applying.apply(decision, data.table)[0].to_arrow().to_pandas()
    action = applied.get("action", applied.flagged.map({1: "block", 0: "pass"}))
    expected = {"tn": (0, "pass"), "fp": (0, "block"), "fn": (1, "pass"), "tp": (1, "block")}
    expected |= {"reviewed-negative": (0, "review"), "reviewed-positive": (1, "review")}
    found = {
        o: outcomes.outcome_rows(decision.rule, data, o)
        for o in expected
        if "-" not in o or case == "band"
    }
    assert sum(map(len, found.values())) == len(frame)
    for outcome, rows in found.items():
        assert set(zip(frame.label[rows], action[rows], strict=True)) == {expected[outcome]}


def test_a_rule_per_group_is_checked_against_its_own_result():
    frame = CASES["groups"][0]
    found = tt.check(tt.tune(tt.read(frame), by="g"), frame)
    overall = found["findings"][0]
    assert overall["reference"] == overall["value"] == found["metrics"]["f1"]


@pytest.fixture
def saved(tmp_path, write, result):
    def save(*goal, table=None):
        table = predictions(4000, distance=2.5) if table is None else table
        result("tune", write(table, "validation.csv"), *goal, "--output", tmp_path / "d.json")
        return tmp_path / "d.json"

    return save


NEW = '''id;=name;score;sum
007;=1+1;0,99;-5
008;"a;b ""c""";;-1,5e3
009;@x;0,010;+ 1
010;-2+3;oops;
'''


def test_apply_keeps_every_cell_and_defuses_formulas(saved, write, result, tmp_path):
    found = result("apply", saved(), write(NEW), "--output", tmp_path / "out.csv")
    assert list(csv.reader((tmp_path / "out.csv").read_text().splitlines(), delimiter=";")) == [
        ["id", "'=name", "score", "sum", "flagged"],
        ["007", "'=1+1", "0,99", "-5", "1"],
        ["008", 'a;b "c"', "", "-1,5e3", ""],
        ["009", "'@x", "0,010", "+ 1", "0"],
        ["010", "'-2+3", "oops", "", ""],
    ]
    assert (found["flagged"], found["dropped_rows"]) == (1, 2)


def test_apply_keeps_records_nested_and_odd_types(saved, result, tmp_path):
    file, output = str(tmp_path / "in.parquet"), str(tmp_path / "out.parquet")
    duckdb.sql("SELECT uuid() AS id, {'k': 1} AS meta, 0.99::DOUBLE AS score").write_parquet(file)
    result("apply", saved(), file, "--output", output)
    assert duckdb.read_parquet(output).fetchall() == [(*duckdb.read_parquet(file).fetchall()[0], 1)]
    assert result("apply", saved(), file, "--output", tmp_path / "out.xlsx")["flagged"] == 1


def test_apply_writes_to_standard_output(saved, write, cli):
    assert (
        cli("apply", saved(), write("score\n0.99\n"), "--output", "-").out
        == "score,flagged\n0.99,1\n"
    )


def test_the_command_line_gives_what_the_export_page_does(saved, write, cli, result, tmp_path):
    path, file, output = saved("--note", "Agreed", table=BASE), write(BASE), tmp_path / "o.csv"
    decision, scope = tt.Decision.load(path), {"df": BASE.copy()}
    exec(cli("snippet", path).out, scope)
    assert count(BASE.label, scope["df"].flagged) == cells(decision.point)
    assert cli("snippet", path, "--language", "sql").out == decision.snippet("sql")
    result("thresholds", file, "--output", output)
    assert pd.read_csv(output).f1.max() == pytest.approx(decision.point.f1)
    result("rows", file, "--cell", "fp", "--threshold", "50%", "--output", output)
    alarms = BASE.score[(BASE.label == 0) & (BASE.score >= 0.5)]
    assert pd.read_csv(output).score.tolist() == sorted(alarms)
    reported = result("report", file, "--decision", path, "--output", tmp_path / "r.html")
    assert cells(reported) == cells(decision.point)
    assert "Agreed" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_a_report_on_a_saved_decision_repeats_its_test_draw(saved, write, result, tmp_path):
    path, output = saved("--test-share", 0.3, table=BASE), ("--output", tmp_path / "r.html")
    found = result("report", write(BASE), "--decision", path, *output)
    assert (cells(found), found["warnings"]) == (cells(tt.Decision.load(path).point), [])
    assert found["test"]["rows"] == 90
    tt.tune(tt.Curve(BASE.label[:200], BASE.score[:200])).save(path)
    assert "differ" in result("report", write(BASE), "--decision", path, *output)["warnings"][0]


def test_apply_to_excel_writes_text_as_text(saved, write, result, tmp_path):
    result("apply", saved(), write(NEW), "--output", tmp_path / "out.xlsx")
    rows = (
        CalamineWorkbook.from_path(tmp_path / "out.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert rows[1] == ["007", "=1+1", "0,99", -5, 1]


def test_apply_never_overwrites_its_input(saved, write, refusal, tmp_path):
    file = write(NEW)
    (tmp_path / "link.csv").symlink_to(file)
    for output in (file, tmp_path / "link.csv"):
        assert "overwrite" in refusal("apply", saved(), file, "--output", output)
    assert file.read_text() == NEW


def test_apply_keeps_an_existing_flagged_column(saved, write, result, tmp_path):
    result(
        "apply",
        saved(),
        write("score,flagged\n0.99,old\n0.01,older\n"),
        "--output",
        tmp_path / "o.csv",
    )
    assert (tmp_path / "o.csv").read_text() == "score,flagged,flagged.1\n0.99,old,1\n0.01,older,0\n"


def test_a_decision_from_arrays_applies_to_a_file(write, result, tmp_path):
    decision = tt.tune(tt.Curve(BASE.label, BASE.score))
    decision.save(tmp_path / "d.json")
    assert (
        result("apply", tmp_path / "d.json", write(BASE), "--output", tmp_path / "o.csv")["flagged"]
        == decision.point.flagged
    )
    assert cells(result("check", tmp_path / "d.json", write(BASE))) == cells(decision.point)


@pytest.mark.parametrize(
    "goal", [["--min-recall", 0.9], ["--maximize", "f1"], ["--cost-fp", 1, "--cost-fn", 4]]
)
def test_check_fails_on_a_real_drop_only(goal, saved, write, cli):
    decision = saved(*goal)
    assert cli("check", decision, write(predictions(2000, 1, distance=2.5))).status == 0
    worse = predictions(2000, 1, distance=2.5).pipe(lambda t: t.assign(score=t.score / 8))
    done = cli("check", decision, write(worse), "--json")
    assert done.status == 1 and "broken" in [finding["status"] for finding in done.json["findings"]]


def test_check_calls_a_small_shortfall_noise(saved, write, result):
    found = result(
        "check",
        saved("--min-recall", 0.9),
        write("label,score\n" + "1,0.99\n" * 8 + "1,0\n1,0\n0,0\n"),
    )
    assert found["findings"][0]["status"] == "within noise"


def test_check_scales_a_capacity_to_the_new_file(saved, write, cli):
    decision = saved("--max-flagged", 400)
    assert cli("check", decision, write(predictions(20_000, 1, distance=2.5))).status == 0
    assert cli("check", decision, write(predictions(1000, 1, 0.7, 2.5))).status == 1


def test_check_without_labels_reports_the_shift(saved, write, result, refusal):
    decision, busier = saved(), predictions(2000, 1, 0.6, 2.5)
    shift = result("check", decision, write(busier[["score"]]))["flagged_rate"]
    assert (
        shift["is_real"]
        and shift["now"] == (busier.score >= tt.Decision.load(decision).threshold).mean()
    )
    assert "--label" in refusal(
        "check", decision, write(busier.rename(columns={"label": "y_true"}))
    )


def test_check_never_passes_labels_by_unread(saved, write, result, refusal):
    decision, new = saved(), predictions(2000, 1, distance=2.5)
    renamed = write(new.rename(columns={"label": "chargeback"}))
    assert "chargeback" in refusal("check", decision, renamed)
    assert result("check", decision, renamed, "--label", "chargeback")["findings"]
    assert "findings" not in result("check", decision, renamed, "--label", "none")
    decoys = new[["score"]].assign(weekend=new.index % 2, alert=(new.score > 0.5) * 1)
    assert "findings" not in result("check", decision, write(decoys))


def test_check_on_classes_takes_a_renamed_label_but_no_new_class(write, tmp_path, result, refusal):
    actual, chances, _ = class_predictions()
    table = pd.DataFrame(chances, columns=["p_bird", "p_cat", "p_dog"])
    result("tune", write(table.assign(label=actual)), "--output", decision := tmp_path / "d.json")
    assert result("check", decision, write(table.assign(pet=actual)), "--label", "pet")["findings"]
    unseen = table.assign(label=np.where(table.index < 30, "owl", actual))
    assert "'owl'" in refusal("check", decision, write(unseen))


def test_check_refuses_a_broken_scoring_job(saved, write, refusal):
    decision = saved("--min-recall", 0.8)
    assert "scale" in refusal("check", decision, write(BASE.assign(score=100 * BASE.score + 1)))
    assert "no score" in refusal("check", decision, write(BASE.assign(score=BASE.score[:20])))


def test_check_watches_both_edges_of_a_band_and_its_workload(saved, write, cli):
    decision = saved("--cost-fp", 20, "--cost-fn", 20, "--cost-review", 1, "--max-review", 500)
    band, new = tt.Decision.load(decision), predictions(4000, 1, distance=2.5)

    def broken(rows, score):
        changed = write(new.assign(score=new.score.mask(rows, score)))
        findings = cli("check", decision, changed, "--json").json["findings"]
        return {(f["of"], f["metric"]) for f in findings if f["status"] == "broken"}

    unblocked = new.score < band.threshold
    assert broken(new.score < 0, 0) == set()
    assert broken(unblocked & (new.label == 1), 0) == {("reviewed or blocked", "recall")}
    assert ("reviewed", "flagged_rate") in broken(unblocked, band.review_threshold)


def test_apply_notices_scores_and_groups_that_do_not_fit(saved, write, result, refusal, tmp_path):
    output = ("--output", tmp_path / "out.csv")
    assert "another scale" in refusal("apply", saved(), write(BASE * 100), *output)
    by_group = saved("--by", "vip", table=BASE.assign(vip=[True, False] * 150))
    assert (
        result("apply", by_group, write(BASE.assign(vip=[1, 0] * 150)), *output)["warnings"] == []
    )
    assert (
        "300 rows got the shared"
        in result("apply", by_group, write(BASE.assign(vip="?")), *output)["warnings"][0]
    )


def test_another_score_column_is_not_converted_as_a_confidence(saved, write, result, tmp_path):
    frame = CASES["confidence"][0]
    decision = saved("--positive", HOSTILE, table=frame)
    found = result(
        "apply",
        decision,
        write(frame.assign(p=BASE.score)),
        "--score",
        "p",
        "--output",
        tmp_path / "o.csv",
    )
    assert found["flagged"] == tt.Decision.load(decision).point.flagged
