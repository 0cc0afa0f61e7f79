"""Test rows confirm a threshold, and never help to choose it."""

import numpy as np
import pandas as pd
import pytest
from samples import cells, count, predictions

import threshold_tuner as tt
from threshold_tuner.reading import divide
from threshold_tuner.reading.dates import periods

VALIDATION, TEST = predictions(500, 1), predictions(300, 2, distance=1)


def test_a_split_column_and_a_test_file_agree(write, result):
    alone = result("tune", write(VALIDATION))
    parts = [VALIDATION.assign(set="Val"), TEST.assign(set="test"), TEST.assign(set="train")]
    together = write(pd.concat(parts), "all.csv")
    for found in (
        result("tune", together),
        result("tune", write(VALIDATION), "--test", write(TEST, "t.csv")),
    ):
        assert found["threshold"] == found["test"]["threshold"] == alone["threshold"]
        assert cells(found) == cells(alone)
        assert cells(found["test"]) == count(TEST.label, TEST.score >= alone["threshold"])
        assert not found["test"]["passed"]
    counted = result("evaluate", together)
    assert counted["rows"] == 1100 and "splits the rows" in counted["warnings"][0]


def test_no_validation_rows_is_a_question(write, result, refusal):
    file = write(pd.concat([VALIDATION.assign(split="train"), TEST.assign(split="test")]))
    assert "'split=test'" in refusal("tune", file)
    assert result("tune", file, "--where", "split=test")["rows"] == 300
    assert result("tune", file, "--split", "none")["rows"] == 800


def test_random_split_is_seeded_stratified_and_disjoint():
    dataset = tt.read(VALIDATION)
    split = divide(dataset, share=0.3)
    assert sorted([*split.validation.rows, *split.test.rows]) == list(range(500))
    assert split.test.curve.positives == round(0.3 * VALIDATION.label.sum())
    assert split.test.rows.tolist() == divide(dataset, share=0.3).test.rows.tolist()
    assert split.test.rows.tolist() != divide(dataset, share=0.3, seed=1).test.rows.tolist()


def test_random_split_divides_counted_rows():
    counted = tt.read({"label": [0, 1], "score": [0.2, 0.8], "n": [1000, 1000]}, count="n")
    split = divide(counted, share=0.3)
    assert split.validation.curve.rows + split.test.curve.rows == 2000
    assert 250 < split.test.curve.positives < 350


def test_shared_ids_are_pointed_out(write, result):
    first, second = VALIDATION.assign(id=range(500)), TEST.assign(id=range(490, 790))
    found = result("tune", write(first), "--test", write(second, "test.csv"))
    assert "10 rows of the test set" in found["warnings"][0]


def test_a_test_file_with_other_labels_is_refused(write, refusal):
    other = write(TEST.assign(label=np.where(TEST.label, "cat", "dog")), "test.csv")
    assert "were expected" in refusal("tune", write(VALIDATION), "--test", other)


DAYS = pd.date_range("2026-01-01", periods=90).repeat(2)


@pytest.mark.parametrize(
    "dates",
    [
        DAYS,
        DAYS.strftime("%Y-%m-%d %H:%M"),
        DAYS.strftime("%d.%m.%Y"),
        DAYS.strftime("%m/%d/%Y"),
        DAYS.strftime("%d/%m/%Y"),
        DAYS.as_unit("s").astype(int),
        DAYS.strftime("%Y%m%d"),
    ],
)
def test_periods(dates):
    found, _ = periods(tt.read(predictions(180).assign(date=dates)), "month")
    sizes = {name: size for name, size in zip(found.names, found.sizes, strict=True) if size}
    assert sizes == {"2026-01-01": 62, "2026-02-01": 56, "2026-03-01": 62}


def test_dates_that_read_both_ways_are_refused():
    dataset = tt.read({"label": [0, 1], "score": [0.1, 0.9], "date": ["01/02/2026", "03/04/2026"]})
    with pytest.raises(tt.InputError, match="day or the month"):
        periods(dataset)
