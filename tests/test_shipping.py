"""`apply`, the snippets and `check` all follow the decision."""

import csv

import duckdb
import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from samples import cells, class_predictions, count, predictions

import threshold_tuner as tt
from threshold_tuner.analysis.study import Study
from threshold_tuner.export import outcomes, snippets, sql

HOSTILE = 'a\'b"c`d\\ {x} %s; DROP TABLE t; -- """ <b>'
BASE = predictions(300)
RANDOM = np.random.default_rng(1)
ANSWER = np.where(BASE.score >= 0.5, HOSTILE, "ok")
LABELS, CHANCES, LOGITS = class_predictions(names=("bird", "cat", HOSTILE))
CASES = {
    "plain": (BASE, {}, {}),
    "float32": (BASE.astype({"score": "f4"}), {}, {}),
    "hostile names": (
        pd.DataFrame({"label": np.where(BASE.label, HOSTILE, "ok"), HOSTILE: BASE.score}),
        {},
        {},
    ),
    "flipped": (BASE.assign(score=-100 * BASE.score), {"flip": True}, {}),
    "confidence": (
        pd.DataFrame(
            {
                "label": np.where(BASE.label, HOSTILE, "ok"),
                "predicted": ANSWER,
                "score": np.maximum(BASE.score, 1 - BASE.score),
            }
        ),
        {"positive": HOSTILE},
        {},
    ),
    "list": (BASE.assign(score=[[1 - s, s] for s in BASE.score]), {}, {}),
    "band": (BASE, {}, {"costs": tt.Costs(fp=2, fn=5, review=0.5)}),
    "groups": (
        BASE.assign(g=RANDOM.choice(np.array([HOSTILE, "North", None]), 300)),
        {},
        {"by": "g"},
    ),
    "coded groups": (BASE.assign(g=RANDOM.choice([1, 2, np.nan], 300)), {}, {"by": "g"}),
    "padded codes": (BASE.assign(g=RANDOM.choice(["001", "010"], 300)), {}, {"by": "g"}),
    "ranges": (BASE.assign(age=RANDOM.uniform(18, 90, 300)), {}, {"by": "age"}),
    "classes": (pd.DataFrame({"label": LABELS, "probs": CHANCES.tolist()}), {}, {}),
    "logits": (pd.DataFrame({"label": LABELS, "logits": LOGITS.tolist()}), {}, {}),
}


def run_pandas(decision, frame):
    scope = {"df": frame.copy()}
    exec(snippets.pandas_snippet(decision), scope)
    return scope["df"]


def run_sql(decision, frame):
    with duckdb.connect() as database:
        database.register("predictions", frame)
        return database.sql(sql.sql_snippet(decision)).df()


@pytest.mark.parametrize("case", CASES)
def test_every_route_flags_the_rows_that_were_counted(case, write, result, tmp_path):
    frame, reading, goal = CASES[case]
    tt.tune(tt.read(frame, **reading), **goal).save(tmp_path / "d.json")
    decision = tt.Decision.load(tmp_path / "d.json")
    file = write(frame.to_parquet(), "in.parquet")
    result("apply", tmp_path / "d.json", file, "--output", tmp_path / "out.parquet")
    applied = pd.read_parquet(tmp_path / "out.parquet")
    added = list(applied.columns[len(frame.columns) :])
    for other in (run_pandas(decision, frame), run_sql(decision, frame)):
        assert other[added].to_numpy(object).tolist() == applied[added].to_numpy(object).tolist()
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
    applied = run_pandas(decision, frame)
    action = applied.get("action", applied.flagged.map({True: "block", False: "pass"}))
    expected = {"tn": (0, "pass"), "fp": (0, "block"), "fn": (1, "pass"), "tp": (1, "block")}
    expected |= {"reviewed-negative": (0, "review"), "reviewed-positive": (1, "review")}
    found = {
        o: outcomes.outcome_rows(decision, Study(data), o)
        for o in outcomes.outcome_titles(decision)
    }
    assert sum(map(len, found.values())) == len(frame)
    for outcome, rows in found.items():
        assert set(zip(frame.label[rows], action[rows], strict=True)) == {expected[outcome]}


def test_a_rule_per_group_is_checked_against_its_own_result():
    frame = CASES["groups"][0]
    found = tt.check(tt.tune(tt.read(frame), by="g"), frame)
    overall = found["findings"][0]
    assert overall["reference"] == overall["value"] != found["metrics"]["f1"]


def test_unseen_groups_get_the_shared_threshold_and_missing_scores_nothing():
    decision = tt.tune(tt.read(CASES["groups"][0]), by="g")
    new = pd.DataFrame(
        {"g": "Mars", "score": [decision.threshold, decision.threshold - 1e-9, None]}
    )
    assert decision.predict(new[:2]).tolist() == [True, False]
    for frame in (run_pandas(decision, new), run_sql(decision, new)):
        assert frame.flagged[:2].tolist() == [True, False] and frame.flagged.isna()[2]


def test_the_pandas_snippet_reads_lists_that_were_saved_as_text(write):
    file = write(CASES["list"][0])
    decision = tt.tune(tt.read(file))
    assert count(BASE.label, run_pandas(decision, pd.read_csv(file)).flagged) == cells(
        decision.point
    )


def test_a_typed_threshold_on_float32_scores():
    from threshold_tuner.analysis.tuning import decide

    frame = pd.DataFrame({"label": [1, 0], "score": np.float32([0.7, 0.1])})
    study = Study(tt.read(frame))
    decision = decide(study, study.curve.at(0.7), None)
    assert run_sql(decision, frame).flagged[0] and run_pandas(decision, frame).flagged[0]


@pytest.mark.parametrize("method", ["predict_proba", "decision_function"])
@pytest.mark.parametrize(("negative", "positive"), [(0, 1), (False, True), ("ok", HOSTILE)])
def test_scikit_learn_snippet(negative, positive, method):
    from sklearn.linear_model import LogisticRegression

    x, y = BASE[["score"]].to_numpy(), np.where(BASE.label, positive, negative)
    model = LogisticRegression().fit(x, y)
    side = list(model.classes_).index(positive)
    scores = (
        model.predict_proba(x)[:, side]
        if method == "predict_proba"
        else model.decision_function(x) * (2 * side - 1)
    )
    decision = tt.tune(tt.read({"label": y, "score": scores}))
    scope = {"model": model}
    exec(snippets.sklearn_snippet(decision), scope)
    assert count(BASE.label, scope["classifier"].predict(x) == positive) == cells(decision.point)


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
    assert cli("snippet", path, "--language", "sql").out == sql.sql_snippet(decision)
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


@pytest.mark.parametrize("scale", [1, -7])
def test_counting_query_is_exact_at_the_thresholds_offered(scale, write, cli, result, refusal):
    on_the_grid = np.arange(101) / 100
    edges = np.concatenate(
        [on_the_grid, np.nextafter(on_the_grid, 0), np.nextafter(on_the_grid, 1)]
    )
    raw = pd.concat(
        [predictions(3000), pd.DataFrame({"label": 1, "score": edges})], ignore_index=True
    )
    raw["score"] = raw.score if scale == 1 else raw.score * 14 + scale
    query = cli("sql", "--table", "raw", "--label", "label", "--score", "score", "--digits", 2).out
    with duckdb.connect() as database:
        database.register("raw", raw)
        file = write(database.sql(query).df())
    curve = tt.read(file).curve
    for threshold in [*on_the_grid.tolist(), result("tune", file)["threshold"]]:
        assert cells(curve.at(threshold)) == count(raw.label, raw.score >= threshold)
    assert "Use 0.51" in refusal("evaluate", file, "--threshold", 0.505)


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
