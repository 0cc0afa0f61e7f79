"""Ids, dates and weights through the whole of a job."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import cells, count, dated, predictions, repeated
from scipy.stats import norm, poisson

import threshold_tuner as tt
from threshold_tuner.metrics import Goal, best_threshold, calibration, expected_counts
from threshold_tuner.reading import divide

STEP = dated(path=lambda way: 0.7 * (way > 0.7))


def patients(units, **settings):
    y, scores, ids = repeated(units, **settings)
    return pd.DataFrame({"patient_id": ids, "label": y.astype(int), "score": scores.round(4)})


def test_a_dozen_patients_are_refused_a_promise_and_told_what_it_takes(write, cli):
    frame = patients(12, prevalence=0.6, distance=6)
    done = cli("tune", write(frame), "--min-recall", 0.9, "--json")
    positives = frame[frame.label == 1]
    assert done.status == 1 and f"is only {positives.patient_id.nunique()}." in done.err
    rows_each = len(positives) / positives.patient_id.nunique()
    assert 29 <= (len(positives) + done.json["more_positives"]) / rows_each < 50
    assert cli("tune", write(frame), "--min-recall", 0.9, "--cluster", "none").status == 0


def test_no_patient_is_on_both_sides_of_a_random_split():
    data = tt.read(frame := patients(50))
    for seed in range(5):
        split = divide(data, None, 0.3, seed)
        kept, held = (frame.iloc[part.rows] for part in (split.validation, split.test))
        assert set(kept.patient_id).isdisjoint(held.patient_id) and len(kept) + len(held) == len(
            frame
        )
        assert held.patient_id.nunique() == approx(15, abs=1) and held.label.nunique() == 2


def test_patients_on_both_sides_of_a_split_column_are_named(write, result):
    frame = patients(50)
    frame["split"] = np.where(frame.index % 3, "validation", "test")
    assert "'patient_id' that is also" in result("tune", write(frame))["warnings"][0]


def test_cross_validation_and_calibration_go_by_unit():
    by_unit, by_row, ends = [], [], []
    for seed in range(25):
        y, scores, ids = repeated(60, 0.99, 1.5, seed)
        for found, clusters in ((by_unit, ids), (by_row, None)):
            choice = best_threshold(tt.Curve(y, scores, clusters=clusters), Goal())
            found.append(choice.point.f1 - tt.Point.of(0, expected_counts(choice)).f1)
        curves = (tt.Curve(y, norm.cdf(scores - 1), clusters=each) for each in (ids, None))
        ends.append([np.mean(c.high - c.low) for c in map(calibration, curves)])
    assert np.mean(by_unit) > 2 * np.mean(by_row) and np.divide(*np.mean(ends, axis=0)) > 1.4


def test_the_whole_of_a_rule_by_group_counts_a_unit_once_across_groups(write, result):
    frame = patients(200, shared=0.95)
    frame["view"] = np.array(["front", "side", "top"])[frame.index % 3]
    found = result("tune", write(frame), "--by", "view")
    flagged = frame.score >= frame.view.map({n: g["threshold"] for n, g in found["groups"].items()})
    alone = tt.Curve(frame.label, flagged, clusters=frame.patient_id).at(0.5)
    assert found["intervals"]["recall"] == approx(alone.intervals["recall"])


def test_a_threshold_for_each_unit_is_about_that_units_rows():
    frame = predictions(3000, distance=3).assign(customer_id=np.arange(3000) % 3 + 100)
    assert len(tt.tune(tt.read(frame), by="customer_id", min_recall=0.8).groups) == 3


def test_promises_for_eight_groups_hold_together():
    missed = 0
    for seed in range(60):
        random = np.random.default_rng(seed)
        label = random.random(4000) < 0.4
        frame = {"label": label, "score": random.normal(2 * label), "shop": np.arange(4000) % 8}
        groups = tt.tune(tt.read(frame), by="shop", min_recall=0.9).groups
        assert len(groups) == 8
        missed += any(norm.sf(point.threshold - 2) < 0.9 for point in groups.values())
    assert missed <= 6


def test_a_change_is_told_with_what_the_whole_period_would_have_given(write, result, cli):
    file = write(STEP)
    found, undated = (
        result("tune", file, "--min-precision", 0.9, *w) for w in ([], ["--date", "none"])
    )
    drift, latest = found["drift"], STEP[STEP.date >= found["drift"]["since"]]
    assert found["threshold"] > undated["threshold"] == drift["whole_period"]["threshold"]
    assert cells(found) == count(STEP.label, STEP.score >= found["threshold"])
    assert cells(drift["latest"]) == count(latest.label, latest.score >= found["threshold"])
    assert drift["whole_period"]["latest"]["metrics"]["precision"] < 0.87
    assert drift["text"] in cli("tune", file, "--min-precision", 0.9).out and "drift" not in undated


def test_a_change_in_one_group_is_named(write, result):
    frame = pd.concat([STEP.assign(shop="a"), dated(40_000, seed=1).assign(shop="b")])
    found = result("tune", write(frame), "--min-precision", 0.9, "--by", "shop")
    assert found["groups"]["a"]["threshold"] > found["groups"]["b"]["threshold"] + 0.4
    assert "for 'a'," in found["drift"]["text"]


def test_a_goal_without_a_promise_stays_exact_and_mentions_the_change(write, result):
    found = result("tune", write(STEP))
    assert found["threshold"] == tt.tune(tt.Curve(STEP.label, STEP.score)).threshold
    assert (
        "--since 2026-03" in found["warnings"][0]
        and not result("tune", write(dated(seed=1)))["warnings"]
    )


@pytest.mark.parametrize(
    "name", ["date_of_birth", "signup_date", "DOB", "account_created_at", "model_version"]
)
def test_a_date_that_is_not_the_rows_own_is_left_alone(name):
    assert tt.read(STEP.rename(columns={"date": name})).date_column is None


@pytest.mark.parametrize(
    "written",
    [
        lambda days: days.dt.strftime("%d/%m/%Y"),
        lambda days: days.dt.strftime("%m/%d/%y"),
        lambda days: days.dt.strftime("%d-%b-%Y"),
        lambda days: days.dt.strftime("%b %d, %Y"),
        lambda days: days.dt.strftime("%Y-%m-%dT13:05:00Z"),
        lambda days: days.dt.tz_localize("Asia/Tokyo"),
        lambda days: days.dt.date,
        lambda days: (days - pd.Timestamp("1899-12-30")).dt.days + 0.25,
        lambda days: days.dt.strftime("%d%b%Y").str.upper(),
        lambda days: days.dt.as_unit("ms").astype("int64"),
        lambda days: days.dt.as_unit("ns").astype("int64"),
    ],
)
def test_dates_give_one_answer_however_they_are_written(written):
    frame = STEP.assign(date=written(STEP.date)).sample(frac=1, random_state=0)
    expected = tt.tune(tt.read(STEP), min_precision=0.9).threshold
    assert tt.tune(tt.read(frame), min_precision=0.9).threshold == expected


def test_dates_that_cannot_be_read_stop_only_those_who_ask_for_them(write, result, refusal):
    file = write(STEP.assign(date=np.where(STEP.index % 2, "01/02/2026", "03/04/2026")))
    assert "day or the month" in result("tune", file, "--min-recall", 0.8)["warnings"][0]
    assert "day or the month" in refusal("evaluate", file, "--date", "date")
    assert "holds no dates" in refusal("evaluate", write(STEP.assign(note="x")), "--date", "note")


def test_since_and_until_keep_whole_days_and_account_for_the_rest(write, result, refusal, tmp_path):
    file, saved = write(STEP), tmp_path / "d.json"
    found = result("tune", file, "--since", "2026-02-10", "--until", "2026-03", "--output", saved)
    rows = STEP.date.between("2026-02-10", "2026-03-31").sum()
    assert (found["rows"], found["lines"]["set_aside"]) == (rows, len(STEP) - rows)
    again = result("report", file, "--decision", saved, "--output", tmp_path / "r.html")
    assert again["rows"] == rows and again["warnings"] == found["warnings"]
    assert (
        result("check", saved, file, "--until", "2026-01")["rows"] == (STEP.date < "2026-02").sum()
    )
    assert (
        tt.read(STEP, since=pd.Timestamp("2026-04-01")).curve.rows == (STEP.date >= "2026-04").sum()
    )
    assert "runs from 2026-01-01 to 2026-04-30" in refusal("evaluate", file, "--since", "2027")
    assert "not a date such as" in refusal("evaluate", file, "--since", "last week")
    assert "--date" in refusal("evaluate", write(predictions()), "--since", "2026")


def test_with_dates_the_test_rows_are_the_latest():
    frame = STEP.sample(frac=1, random_state=0)
    split = divide(tt.read(frame), None, 0.25)
    assert split.validation.days.max() < split.test.days.min()
    assert split.test.curve.rows == approx(1500, abs=40)
    drawn = divide(tt.read(frame, date="none"), None, 0.25)
    assert frame.date.iloc[drawn.test.rows].min() < pd.Timestamp("2026-01-05")


def test_a_backtest_chooses_on_the_past_alone():
    found = tt.backtest(tt.read(STEP), period="month", min_precision=0.9)
    assert [each["period"] for each in found["rounds"]] == [
        "2026-02-01",
        "2026-03-01",
        "2026-04-01",
    ]
    for each in found["rounds"]:
        past = tt.read(STEP[STEP.date < each["period"]])
        rows = STEP[STEP.date.dt.strftime("%Y-%m-01") == each["period"]]
        assert each["threshold"] == tt.tune(past, min_precision=0.9).threshold
        assert cells(each) == count(rows.label, rows.score >= each["threshold"])
    assert found["rounds"][0]["verdict"] != "broken" == found["rounds"][0]["later"][-1]


def test_a_backtest_says_how_long_a_rule_lasts(write, result, refusal):
    words = ("--min-precision", 0.9, "--period", "week")
    steady = result("backtest", write(dated(30_000)), *words)
    creeping = result("backtest", write(dated(30_000, lambda way: 1.2 * way)), *words)
    assert steady["lasts"] is None and 0 < creeping["lasts"] < 6
    assert "tune again at least every" in creeping["text"]
    assert "at least two periods" in refusal("backtest", write(STEP), "--period", "year")
    assert "--date" in refusal("backtest", write(predictions()))


def flagging(share, rows):
    label = np.arange(rows) % 2
    return pd.DataFrame(
        {"label": label, "score": np.where(np.arange(rows) < share * rows, 0.999, 0.001)}
    )


@pytest.mark.parametrize(
    ("new", "verdict", "statuses"),
    [
        (flagging(0.02, 8000), "confirmed", (0, 0)),
        (flagging(0.031, 1000), "cannot tell", (0, 1)),
        (flagging(0.04, 8000), "broken", (1, 1)),
    ],
    ids=range(3),
)
def test_check_has_three_verdicts_in_the_users_units(new, verdict, statuses, write, cli, tmp_path):
    saved, file = tmp_path / "d.json", write(new, "new.csv")
    cli("tune", write(predictions(6000)), "--max-flagged", 25, "--volume", 1000, "--output", saved)
    done, strict = cli("check", saved, file, "--json"), cli("check", saved, file, "--strict")
    assert (done.json["verdict"], done.status, strict.status) == (verdict, *statuses)
    a_day = 1000 * (new.score > 0.5).mean()
    assert done.json["findings"][0]["in_rows"]["value"] == approx(a_day)
    assert f"flags a day are {a_day:g}, against a limit of 25" in strict.out
    assert (done.json["rows_needed"] is not None) == (verdict == "cannot tell")


def test_strict_is_not_met_without_labels_or_on_the_rows_that_chose(write, cli, tmp_path):
    saved, frame = tmp_path / "d.json", predictions(3000)
    cli("tune", write(frame), "--min-recall", 0.8, "--output", saved)
    for rows in (frame, frame[["score"]]):
        statuses = [cli("check", saved, write(rows), *more).status for more in ([], ["--strict"])]
        assert statuses == [0, 1]


def test_check_uses_the_units_of_the_new_file(tmp_path):
    frame = patients(400)
    tt.tune(
        tt.read(frame.rename(columns={"patient_id": "eye"}), cluster="eye"), min_recall=0.8
    ).save(saved := tmp_path / "d.json")
    new = patients(10, seed=1, distance=9, prevalence=0.7).rename(columns={"patient_id": "eye"})
    assert json.loads(saved.read_text())["cluster_column"] == "eye"
    assert tt.check(saved, new)["verdict"] == "cannot tell"
    assert tt.check(saved, new, cluster="none")["verdict"] == "confirmed"
    assert tt.Decision.load(saved).point.spread.overlap is not None


def test_a_days_load_is_poisson_and_wider_when_days_differ(write, result):
    words = ("--max-flagged", 40, "--volume", 500)
    load = result("tune", write(predictions(40_000)), *words)["daily_load"]["flagged"]
    assert [load["low"], load["high"]] == approx(poisson.ppf([0.05, 0.95], load["mean"]), abs=1)
    assert load["share_over"] == approx(poisson.sf(40, load["mean"]), abs=0.02)
    frame = dated(80_000)
    frame = frame[(frame.date.dt.day_of_week < 4) | (frame.index % 2 == 0)]
    found = result("tune", write(frame), "--max-flagged", 40, "--volume", len(frame) // 120)
    daily = (frame.score >= found["threshold"]).groupby(frame.date).sum()
    load = found["daily_load"]["flagged"]
    assert daily.between(load["low"], load["high"]).mean() == approx(0.9, abs=0.06)


def test_the_date_of_the_event_wins_and_is_named(write, result):
    frame = STEP.rename(columns={"date": "txn_time"})
    frame.insert(0, "label_date", frame.txn_time[::-1].to_numpy())
    assert "Dates from 'txn_time'" in result("tune", write(frame), "--label", "label")["reading"]


def test_a_mistyped_year_is_no_period():
    frame = STEP.assign(date=STEP.date.where(STEP.index != 7, pd.Timestamp("2062-01-01")))
    assert len(tt.backtest(tt.read(frame), min_precision=0.9)["rounds"]) == 3


def test_a_decision_says_that_it_was_chosen_for_the_present(tmp_path):
    tt.tune(tt.read(STEP), min_precision=0.9).save(saved := tmp_path / "d.json")
    drift = tt.Decision.load(saved).drift
    assert (drift.rate, drift.is_worse) == ("precision", True) and drift.since > "2026-03-20"
    assert tt.tune(tt.read(STEP, date="none"), min_precision=0.9).drift is None


def test_check_does_not_confirm_what_the_latest_rows_break():
    decision = tt.tune(tt.read(dated(3000)), min_precision=0.85, confidence=0.999)
    new = dated(30_000, lambda way: 0.7 * (way > 0.93), seed=1)
    assert tt.check(decision, new, date="none")["verdict"] == "confirmed"
    found = tt.check(decision, new)
    assert found["verdict"] == "broken" and found["findings"][-1]["since"] > "2026-04-15"


@pytest.mark.parametrize(
    "shape", [(), ("--by", "shop"), ("--max-review", 60, "--cost-fn", 9, "--cost-fp", 9)]
)
def test_a_daily_limit_is_met_on_the_latest_rows(shape, write, result):
    frame = dated(30_000, lambda way: 0.9 * (way > 0.7)).assign(shop=lambda rows: rows.index % 2)
    limit = () if "--max-review" in shape else ("--max-flagged", 70)
    found = result("tune", write(frame), "--volume", 250, *limit, *shape)
    (load,) = found["daily_load"].values()
    assert 0.9 * load["limit"] < load["mean"] <= load["limit"] and load["since"] > "2026-03-20"
    assert any("load has risen" in warning for warning in found["warnings"])
    if not shape:
        latest = frame[frame.date >= load["since"]]
        assert 250 * (latest.score >= found["threshold"]).mean() == approx(load["mean"])


def test_check_sees_that_the_days_have_become_busier():
    for chosen_on, passed in ((dated(12_000), False), (dated(36_000), True)):
        decision = tt.tune(tt.read(chosen_on), max_flagged=20, volume=100)
        assert tt.check(decision, dated(36_000, seed=1))["passed"] == passed


def test_models_are_compared_on_the_present():
    frame = dated(12_000)
    noise = np.random.default_rng(1).normal(0, 0.3, (2, 12_000))
    worsening = (frame.label == 0) * (frame.date > "2026-03-25") * 1.2
    scores = {"a": frame.score + noise[0] + worsening, "b": frame.score + noise[1]}
    found = tt.compare(frame.label, scores, dates=frame.date, min_precision=0.9)
    assert found["pairs"][0]["difference_interval"][1] < -0.15 and "moved" in found["warnings"][0]


def test_a_gap_between_the_same_patients_is_seen_and_not_imagined():
    seen = np.zeros(2)
    for seed in range(40):
        frame = patients(400, shared=0.95, seed=seed)
        frame["view"] = np.where(frame.index % 2, "front", "side")
        for index, shift in enumerate((0, 0.25)):
            rows = frame.assign(score=frame.score - shift * frame.label * (frame.view == "side"))
            gaps = tt.evaluate(tt.read(rows), 2.5, by="view")["gaps"]
            seen[index] += next(gap["is_real"] for gap in gaps if gap["metric"] == "recall")
    assert seen[0] <= 5 and seen[1] >= 32


@pytest.mark.parametrize("column", ["patient_id", "sample_weight"])
def test_the_reviewed_share_has_the_noise_of_its_own_rows(column, tmp_path):
    frame = patients(400)
    if column == "sample_weight":
        frame = frame.drop(columns="patient_id").assign(
            sample_weight=np.where(frame.score > 1.5, 1, 9)
        )
    data = tt.read(frame)
    tt.tune(data, max_review="10%", costs=tt.Costs(fp=1, fn=1)).save(saved := tmp_path / "d.json")
    decision = tt.Decision.load(saved)
    between = frame.score.between(decision.review_threshold, decision.threshold).to_numpy()
    expected = data.curve.under_flags(between).intervals["flagged_rate"]
    assert decision.evaluation.total.reviewed.intervals["flagged_rate"] == approx(
        expected, rel=0.02
    )


def test_version_1_finds_its_own_test_rows_and_still_sees_the_ids_of_new_ones(result, tmp_path):
    folder = Path(__file__).parents[1] / "fixtures"
    saved, file = folder / "decision-v1-held-out.json", folder / "visits.csv"
    found = result("report", file, "--decision", saved, "--output", tmp_path / "r.html")
    assert (
        cells(found) == cells(json.loads(saved.read_text())["evidence"]) and not found["warnings"]
    )
    assert tt.check(saved, patients(30).assign(score=0.7))["cluster_column"] == "patient_id"


def test_weights_that_are_not_used_or_not_there_are_named(write, result, refusal, tmp_path):
    frame, saved = predictions(), tmp_path / "d.json"
    audit = write(frame.assign(weight=np.where(frame.score > 0.5, 2, 20)), "audit.csv")
    assert "--weight weight" in result("evaluate", audit)["warnings"][0]
    assert not result("tune", audit, "--weight", "weight", "--output", saved)["warnings"]
    assert "--weight none" in refusal("check", saved, write(frame))
