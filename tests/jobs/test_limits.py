"""A limit on rows may be a share of them."""

import pytest
from samples import cells, predictions

import threshold_tuner as tt

TABLE = predictions(500)
CURVE = tt.Curve(TABLE.label, TABLE.score)


@pytest.mark.parametrize("limit", ["10%", "10 %", "0.1", "50"])
def test_a_tenth_of_the_rows_in_every_interface(limit, write, result):
    found = result("tune", write(TABLE), "--max-flagged", limit)
    expected = tt.tune(CURVE, max_flagged=50).point
    assert 45 <= expected.flagged <= 50
    assert cells(found) == cells(tt.tune(CURVE, max_flagged=limit).point) == cells(expected)
    models = tt.compare(TABLE.label, {"a": TABLE.score, "b": TABLE.score}, max_flagged=limit)
    assert cells(models["models"]["a"]) == cells(expected)


def test_a_share_follows_the_volume_and_a_fraction_a_day_stays_rows():
    assert 900 < tt.tune(CURVE, max_flagged="10%", volume=10_000).point.flagged <= 1000
    assert 0.4 < tt.tune(CURVE, max_flagged=0.5, volume=50).point.flagged <= 0.5


def test_a_share_to_review():
    costs = tt.Costs(fp=20, fn=20, review=1)
    by_share, by_rows = (tt.tune(CURVE, costs=costs, max_review=most) for most in ("4%", 20))
    assert by_share.rule == by_rows.rule != tt.tune(CURVE, costs=costs).rule


def test_a_share_is_saved_and_checked_as_one(write, cli, result, tmp_path):
    result("tune", write(TABLE), "--max-flagged", "10%", "--output", tmp_path / "d.json")
    assert tt.Decision.load(tmp_path / "d.json").goal.max_flagged == "10%"
    assert cli("check", tmp_path / "d.json", write(TABLE)).status == 0
    assert cli("check", tmp_path / "d.json", write(predictions(500, 1, 0.8))).status == 1


@pytest.mark.parametrize("limit", ["101%", "-1", "-5%", "many", "inf"])
def test_impossible_limits(limit, write, refusal):
    assert limit in refusal("tune", write(TABLE), "--max-flagged", limit)
