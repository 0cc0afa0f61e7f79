"""Files whose writers have habits of their own."""

import io
import zipfile

import numpy as np
import pytest
from samples import cells, count, predictions

import threshold_tuner as tt
from threshold_tuner.text.messages import words

TABLE = predictions(300)
EXPECTED = count(TABLE.label, TABLE.score >= 0.5)


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_a_zip_of_one_file_is_that_file(write, result, refusal):
    text = TABLE.to_csv(index=False)
    assert cells(result("evaluate", write(zipped(a=text)))) == EXPECTED
    assert "Unpack" in refusal("evaluate", write(zipped(a=text, b=text)))


def test_a_header_that_savetxt_wrote_as_a_comment(tmp_path, result):
    np.savetxt(tmp_path / "a.txt", TABLE.assign(other=1 - TABLE.score), header="label p1 p0")
    found = result("evaluate", tmp_path / "a.txt")
    assert (found["label_column"], found["score_column"], cells(found)) == ("label", "p1", EXPECTED)


@pytest.mark.parametrize(
    "decimal, thousands, unit", [(",", ".", ""), (".", ",", ""), (",", " ", " руб.")]
)
def test_the_scores_show_which_mark_groups_the_thousands(decimal, thousands, unit, write, result):
    amounts = 700 + 13 * np.arange(300)
    table = TABLE.assign(amount=[f"{a:,}".replace(",", thousands) + unit for a in amounts])
    file = write(table.to_csv(sep=";", decimal=decimal, index=False))
    found = result("evaluate", file, "--cost-fn", "amount", "--cost-tp", "-amount")
    assert found["cost_flagging_nothing"] == amounts[TABLE.label == 1].sum()
    assert found["cost_flagging_everything"] == -found["cost_flagging_nothing"]


def test_a_split_with_a_word_of_its_own(write, result):
    splits = np.resize(["TRAIN", "VALIDATE", "TEST", "UNASSIGNED", "VALIDATE"], 300)
    found = result("tune", write(TABLE.assign(ml_use=splits)))
    assert (found["rows"], found["test"]["rows"]) == (120, 60)


def test_a_test_file_with_its_labels_apart(write, result):
    scores, labels = write(TABLE[["score"]], "s.csv"), write(TABLE[["label"]], "l.csv")
    found = result("tune", write(TABLE), "--test", scores, "--test-labels-file", labels)
    assert cells(found["test"]) == cells(found)


@pytest.mark.parametrize(
    "table, options, told",
    [
        (TABLE.assign(score=TABLE.score.mask(TABLE.index < 5, 42.5)), {}, "5 rows far outside"),
        (TABLE.assign(score=TABLE.score.mask(TABLE.index < 5, -999)), {}, "left out: a code"),
        (TABLE.assign(model=np.resize(["a", "b"], 300)), {}, "counted together"),
        (TABLE.assign(label=TABLE.label.mask(TABLE.index < 50, -1)), {"positive": 1}, "count as"),
    ],
)
def test_doubtful_rows_are_pointed_out(table, options, told):
    assert [told in words(warning) for warning in tt.read(table, **options).warnings] == [True]


def test_ticks_and_blanks_are_not_read_as_one_class(write, refusal):
    ticks = TABLE.assign(label=np.where(TABLE.label, "x", ""))
    assert "blank" in refusal("tune", write(ticks), "--positive", "x")


def test_a_delta_folder_with_removed_rows_is_refused(tmp_path, refusal):
    TABLE.to_parquet(tmp_path / "part.parquet")
    (tmp_path / "_delta_log").mkdir()
    (tmp_path / "_delta_log" / "1.json").write_text('{"remove": {"path": "part.parquet"}}')
    assert "Delta" in refusal("evaluate", tmp_path)
