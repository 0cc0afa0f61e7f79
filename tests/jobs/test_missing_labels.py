"""Files with some labels or none, through the commands."""

import numpy as np
import pytest
from labelled import frame, reviewed, world
from samples import cells, count

import threshold_tuner as tt
from threshold_tuner.jobs.evaluating import evaluate
from threshold_tuner.model import Plan, Thresholds
from threshold_tuner.reading import sample_of

Y, SCORES = world(distance=2.4)
RANDOM = np.random.default_rng(5)
REGION, HAS_LABEL = RANDOM.choice(["north", "south"], len(Y)), reviewed(SCORES)
DATE = np.datetime64("2026-01-01") + RANDOM.integers(0, 100, len(Y)).astype("m8[D]")


@pytest.fixture
def part(write):
    return write(frame(Y, SCORES, HAS_LABEL, region=REGION, date=DATE))


def test_the_matrix_is_exact_and_the_estimate_is_named(part, result, cli):
    found = result("evaluate", part, "--threshold", 2)
    assert cells(found) == count(Y[HAS_LABEL], SCORES[HAS_LABEL] >= 2)
    assert cells(found["estimated"]) == pytest.approx(count(Y, SCORES >= 2), rel=0.2)
    assert (found["flagged"], found["unlabelled_rows"]) == (np.sum(SCORES >= 2), np.sum(~HAS_LABEL))
    assert found["lines"]["used"] == found["rows"] == HAS_LABEL.sum()
    assert "depends on 'score'" in found["warnings"][0]
    assert "Estimated for all the rows" in cli("evaluate", part).out


@pytest.mark.parametrize(
    "words, column, most",
    [
        ("--max-flagged 3000", "flagged", 3000),
        ("--max-flagged 10% --by region", "flagged", 2000),
        ("--max-flagged 50 --volume 1000", "flagged", 1000),
        ("--cost-fp 1 --cost-fn 5 --max-review 400", "review", 400),
    ],
)
def test_limits_hold_when_the_decision_is_applied(words, column, most, part, result, tmp_path):
    result("tune", part, *words.split(), "--output", saved := tmp_path / "decision.json")
    applied = result("apply", saved, part, "--output", tmp_path / "flagged.csv")
    assert 0.9 * most < applied["reviewed" if column == "review" else column] <= most
    assert tt.Decision.load(saved).to_json() == saved.read_text()


def test_test_rows_take_their_share_of_the_unlabelled(part, result):
    found = result("tune", part, "--min-recall", 0.8, "--test-share", 0.3, "--date", "none")
    assert found["test"]["unlabelled_rows"] == round(0.3 * np.sum(~HAS_LABEL))
    assert np.mean(SCORES[Y] >= found["threshold"]) >= 0.8


def test_labels_that_follow_the_model_in_use_are_weighted_by_it():
    old = SCORES + RANDOM.normal(scale=1.5, size=len(Y)) + 2 * Y
    data = tt.read(frame(Y, SCORES, reviewed(old, alert=2.5), old_score=old), score="score")
    found = tt.evaluate(data, 2.0)
    assert "depends on 'old_score'" in found["warnings"][0]
    low, high = found["intervals"]["precision"]
    assert low < Y[SCORES >= 2].mean() < high


def test_with_only_alerts_labelled_recall_is_unknown(write, cli, result):
    path = write(frame(Y, SCORES, reviewed(SCORES, below=0)))
    found = result("evaluate", path, "--threshold", 2)
    assert "recall" in found["undefined"] and found["estimated"]["fn"] is None
    assert found["metrics"]["precision"] == pytest.approx(Y[SCORES >= 2].mean(), abs=0.02)
    assert "Recall is unknown" in found["warnings"][0]
    for words in ([], ["--min-recall", 0.8], ["--cost-fp", 1, "--cost-fn", 5]):
        done = cli("tune", path, *words)
        assert done.status == 1 and "threshold-tuner label" in done.err


@pytest.mark.parametrize("has_label", [None, np.zeros(len(Y), bool)], ids=["no column", "empty"])
def test_a_file_with_no_labels_opens(has_label, write, result, refusal, tmp_path):
    path = write(frame(Y, SCORES, has_label, region=REGION, date=DATE))
    found = result("evaluate", path)
    assert found["rows"] == 0 and len(found["flags"]) == 10
    assert all(each["flagged"] == np.sum(each["threshold"] <= SCORES) for each in found["flags"])
    result("tune", path, "--max-flagged", 500, "--output", saved := tmp_path / "decision.json")
    assert tt.Decision.load(saved).predict(SCORES).sum() == 500
    assert result(
        "check", saved, write(frame(Y, SCORES, Y | True), "later.csv"), "--positive", "fraud"
    )["passed"]
    result("report", path, "--threshold", 1, "--output", tmp_path / "report.html")
    assert "threshold-tuner label" in refusal("tune", path)


def test_a_column_that_could_be_the_labels_is_still_a_question(write, refusal, result):
    path = write(frame(Y, SCORES, weekend=RANDOM.integers(0, 2, len(Y))))
    assert "--label none" in refusal("evaluate", path)
    assert result("evaluate", path, "--label", "none")["label_column"] is None


def test_a_contests_unlabelled_test_rows_do_not_get_in_the_way():
    is_train = np.arange(len(Y)) < 5000
    table = frame(Y, SCORES, is_train, split=np.where(is_train, "train", "test"))
    assert tt.tune(tt.read(table)).threshold == tt.tune(tt.Curve(Y[:5000], SCORES[:5000])).threshold


def test_labels_that_follow_a_region_are_weighted_by_it():
    scores = SCORES - 1.5 * Y * (REGION == "south")
    has_label = RANDOM.random(len(Y)) < np.where(REGION == "south", 0.05, 0.6)
    status = np.where(has_label, "reviewed", "pending")
    data = tt.read(frame(Y, scores, has_label, status=status, region=REGION))
    assert "'region': the chance" in tt.evaluate(data)["warnings"][0]
    assert np.mean(scores[Y] >= tt.tune(data, min_recall=0.8).threshold) >= 0.8


@pytest.mark.parametrize("by", [None, "region"])
def test_rows_that_were_skipped_flatter_no_promise_and_no_verdict(by):
    is_asked = RANDOM.random(len(Y)) < 0.5
    table = frame(Y, SCORES, is_asked, region=REGION)
    table.loc[is_asked & ~Y & (SCORES > 1), "label"] = "(skipped)"
    threshold = tt.tune(tt.read(table), min_precision=0.9, by=by).threshold
    assert Y[threshold <= SCORES].mean() >= 0.9
    loose = tt.tune(tt.Curve(Y, SCORES - 0.8 * ~Y), min_precision=0.9)
    assert Y[loose.predict(SCORES)].mean() < 0.8
    assert tt.check(loose, table, positive="fraud")["verdict"] == "cannot tell"


def test_groups_at_one_threshold_give_the_flags_the_interval_of_all_the_rows():
    y, scores = world(4000)
    table = frame(
        y, scores, reviewed(scores, 0.9, 0.2), shop=["a", "b"] * 2000, user_id=np.arange(4000) // 8
    )
    data, plan = tt.read(table), Plan(by_hand=True, by="shop")
    sample, at = sample_of(data, plan), Thresholds(1.0)
    by_group = evaluate(sample.rule(at, {"a": at, "b": at}), sample, plan).total.point
    assert by_group.intervals["flagged_rate"] == pytest.approx(
        data.curve.at(1.0).intervals["flagged_rate"]
    )
