"""NPV targets, the grey zone, folds, and a marker where low is bad."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import awkward, cells, count, dated, every_flagging, predictions, repeated
from scipy.stats import binom

import threshold_tuner as tt

TABLE = predictions(3000, distance=2.2)
ALBUMIN = pd.DataFrame({"label": TABLE.label, "albumin": (5 - 3 * TABLE.score).round(2)})
NEGATED = re.compile(r"-albumin|(?<![\w.])[-−][2-5](\.\d+)?\b(?![.\d%])")


@pytest.mark.parametrize("seed", range(24))
def test_an_observed_npv_target_flags_the_fewest(seed):
    y, scores, weights = awkward(seed)
    every = (count(y, flags, weights) for flags in every_flagging(scores))
    met = [fp + tp for tn, fp, fn, tp in every if tn and tn / (tn + fn) >= 0.8 - 1e-12]
    try:
        flagged = tt.tune(
            y, scores, sample_weight=weights, min_npv=0.8, confidence=None
        ).point.flagged
    except tt.GoalNotMet:
        flagged = None
    assert flagged == (approx(min(met)) if met else None)


@pytest.mark.parametrize("kind", ["plain", "clusters", "sample_weight", "prevalence"])
def test_an_npv_promise_is_a_precision_promise_about_the_rows_that_pass(kind):
    y, scores, ids = repeated(500, distance=1.8)
    more = {"clusters": {"clusters": ids}, "sample_weight": {"sample_weight": 1 + ids % 3}}.get(
        kind, {}
    )
    ours, theirs = (0.2, 0.8) if kind == "prevalence" else (None, None)
    found = tt.tune(tt.Curve(y, scores, **more), min_npv=0.92, prevalence=ours).point
    mirror = tt.tune(tt.Curve(~y, -scores, **more), min_precision=0.92, prevalence=theirs).point
    assert found.tn == approx(mirror.tp) and 0.92 < found.npv < 0.97


def test_an_npv_promise_is_for_the_present_and_is_checked(write, result, cli, tmp_path):
    table, saved = dated(12_000), tmp_path / "d.json"
    moved = table.assign(score=table.score - 1.2 * table.label * (table.date >= "2026-03-25"))
    found = result("tune", write(moved), "--min-npv", 0.97)
    assert found["drift"]["rate"] == "npv" and found["drift"]["latest"]["metrics"]["npv"] > 0.97
    result("tune", write(table), "--min-npv", 0.97, "--output", saved)
    done = cli("check", saved, write(moved))
    assert done.status == 1 and "NPV" in done.out


def test_clinical_names_are_the_same_targets(write, result, refusal):
    file = write(TABLE)
    for clinical, usual in (("sensitivity", "recall"), ("ppv", "precision")):
        assert result("tune", file, f"--min-{clinical}", 0.9) == result(
            "tune", file, f"--min-{usual}", 0.9
        )
    said = refusal("tune", file, "--min-recall", 0.9, "--rule-out", 0.95)
    assert "--min-recall and --rule-out" in said
    assert "--maximize and --equal-error" in refusal(
        "tune", file, "--maximize", "f1", "--equal-error"
    )


def test_a_grey_zone_is_the_narrowest_that_both_exact_tests_allow(write, result, tmp_path):
    file, saved = write(TABLE), tmp_path / "d.json"
    found = result("tune", file, "--rule-out", 0.98, "--rule-in", 0.98, "--output", saved)
    sick, well = (TABLE.score[TABLE.label == label] for label in (1, 0))
    errors = (sick < found["review_threshold"]).sum(), (well >= found["threshold"]).sum()
    for wrong, size in zip(errors, (len(sick), len(well)), strict=True):
        assert binom.cdf(wrong, size, 0.02) <= 0.025 < binom.cdf(wrong + 1, size, 0.02)
    assert found["at_review_threshold"]["fn"] == errors[0] and "grey zone" in found["rule"]
    assert found["review_threshold_interval"][1] < found["threshold_interval"][0]
    result("apply", saved, file, "--output", tmp_path / "out.csv")
    assert (pd.read_csv(tmp_path / "out.csv").action == "review").sum() == found["band"]["workload"]
    checked = result("check", saved, write(predictions(20_000, 1, distance=2.2)))
    assert {f["metric"]: f["verdict"] for f in checked["findings"]} == dict.fromkeys(
        ("recall", "specificity"), "confirmed"
    )


def test_a_good_test_needs_no_grey_zone(write, result):
    found = result("tune", write(TABLE), "--rule-out", 0.6, "--rule-in", 0.6)
    assert (
        found["review_threshold"] == found["threshold"] and "no grey zone" in found["warnings"][0]
    )


def test_each_fold_has_its_own_threshold_and_the_pooled_counts(write, result, cli):
    table = TABLE.assign(cv_fold=np.arange(3000) % 12, fold_change=np.arange(3000) % 3)
    found = result("tune", file := write(table), "--maximize", "youden")
    each = found["folds"]["each"]
    assert list(each) == list(map(str, range(12)))
    for name, part in table.groupby("cv_fold"):
        assert (
            each[str(name)]["own_threshold"]
            == tt.tune(part.label, part.score, maximize="youden").threshold
        )
        assert cells(each[str(name)]) == count(part.label, part.score >= found["threshold"])
    assert "12 folds of 'cv_fold'" in cli("tune", file, "--all").out
    assert "folds" not in result("tune", file, "--fold", "none")
    assert "folds" not in result("tune", write(table.drop(columns="cv_fold")))
    assert len(result("tune", write(table), "--fold", "fold_change")["folds"]["each"]) == 3


def test_a_plain_tune_prints_none_of_it(write, cli):
    file, extras = (
        write(TABLE.assign(fold=np.arange(3000) % 5)),
        ("LR+", "AUC", "fold", "Equal error", "best threshold"),
    )
    assert [word for word in extras if word in cli("tune", file).out] == []
    assert [word for word in extras if word not in cli("tune", file, "--all").out] == []


@pytest.mark.parametrize(
    "words",
    [
        ("--all", "--steady", "--current=-3.5"),
        ("--min-recall", 0.9, "--test-share", 0.3),
        ("--rule-out", 0.98, "--rule-in", 0.98, "--all"),
        ("--cost-fp", 4, "--cost-fn", 9, "--cost-review", 1, "--by", "site"),
        ("--min-recall", 0.9995),
    ],
)
def test_a_flipped_rule_is_printed_as_it_is_written(words, write, cli):
    file = write(ALBUMIN.assign(site=np.arange(3000) % 2))
    done = cli("tune", file, "--score", "albumin", "--flip", *words)
    assert ("albumin ≤ " in done.out or done.status == 1) and done.status < 2
    assert NEGATED.findall(done.out + done.err) == []


def test_its_numbers_keep_their_sign_in_commands_json_and_files(write, result, cli, tmp_path):
    flipped, saved = (write(ALBUMIN), "--score", "albumin", "--flip"), tmp_path / "d.json"
    found = result("tune", *flipped, "--output", saved)
    written = -found["threshold"]
    assert cells(found) == count(ALBUMIN.label, ALBUMIN.albumin <= written)
    assert json.loads(saved.read_text())["threshold"] == -written
    assert f"score <= {written}" in cli("snippet", saved).out
    assert f'"albumin" AS DOUBLE) <= {written}' in cli("snippet", saved, "--dialect", "duckdb").out
    assert cells(result("evaluate", *flipped, f"--threshold={-written}")) == cells(found)
    assert (
        f"give {-written}." in result("evaluate", *flipped, "--threshold", written)["warnings"][0]
    )
