"""`apply` and `rows` add columns and change nothing else, from any format to any format."""

import csv
import io
import json
import math
import re
import zipfile
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from awkward import SEEDED, standard_line, tables
from hypothesis import given, settings
from python_calamine import CalamineWorkbook, CellError

import threshold_tuner as tt

SUFFIXES = (".csv", ".tsv", ".jsonl", ".parquet", ".xlsx")


def strict(line):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(line, parse_constant=refuse, parse_float=Decimal)


def read_back(path):
    """The columns of a file, by another reader than ours."""
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pydict()
    if path.suffix == ".xlsx":
        sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
        header, *rows = sheet.to_python(preserve_errors=True)
    elif path.suffix == ".jsonl":
        records = list(map(strict, path.read_bytes().splitlines()))
        header, rows = records[0], [record.values() for record in records]
    else:
        with path.open(newline="", encoding="utf-8-sig") as file:
            header, *rows = csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ",")
    return dict(zip(header, map(list, zip(*rows, strict=True)), strict=True))


def saved_as(suffix, header, rows):
    file = io.BytesIO()
    if suffix == ".parquet":
        pq.write_table(pa.table(list(map(list, zip(*rows, strict=True))), header), file)
    elif suffix == ".xlsx":
        with xlsxwriter.Workbook(file) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate([header, *rows]):
                sheet.write_row(number, 0, row)
    elif suffix == ".jsonl":
        return "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)
    else:
        delimiter = "\t" if suffix == ".tsv" else ","
        return "".join(standard_line(row, delimiter, "\n") for row in [header, *rows])
    return file.getvalue()


@pytest.fixture
def applied(tmp_path, write, result):
    tt.tune(tt.Curve([0, 1], [0.4, 0.6])).save(tmp_path / "d.json")

    def run(content, suffix):
        output = tmp_path / f"out{suffix}"
        result("apply", tmp_path / "d.json", write(content), "--score", "score", "--output", output)
        return output

    return run


@pytest.mark.parametrize("target", SUFFIXES)
@pytest.mark.parametrize("source", SUFFIXES)
@settings(SEEDED, max_examples=8)
@given(table=tables())
def test_awkward_text_survives_any_pair_of_formats(source, target, applied, table):
    found = read_back(applied(saved_as(source, table.header, table.rows), target))

    def text(cell):
        return "" if cell is None else f"{cell:g}" if isinstance(cell, float) else str(cell)

    def defused(cell):
        is_risky = cell[:1] in ("\t", "\r") and not re.fullmatch(r"\s*([\d, ]*\d,?)?\s*", cell)
        return f"'{cell}" if is_risky and target in (".csv", ".tsv") else cell

    assert list(found) == [*table.header, "flagged"]
    flags = ["" if s == "error" else str(int(float(s) >= 0.5)) for s in table.column("score")]
    assert list(map(text, found.pop("flagged"))) == flags
    assert [s if s == "error" else float(s) for s in found.pop("score")] == [
        s if s == "error" else float(s) for s in table.column("score")
    ]
    for name, column in found.items():
        assert list(map(text, column)) == list(map(defused, table.column(name)))


RECORDS = [
    '{"id": 12345678901234567890123, "at": "2026-01-05T10:00:00+03:00", "day": "2026-01-05", '
    '"price": 1.10, "any": 7, "meta": {"tags": ["a", null], "n": {}}, "score": 0.9',
    '{"id": 18446744073709551617, "at": "2026-01-05T07:00:00Z", "day": null, '
    '"price": 0.1234567890123456789012, "any": "7", "score": 0.1',
]


def test_json_lines_stay_as_written(applied):
    output = applied("".join(f"{record}}}\n" for record in RECORDS), ".jsonl")
    assert output.read_text().splitlines() == [
        f'{record}, "flagged": {flag}}}' for record, flag in zip(RECORDS, (1, 0), strict=True)
    ]


@pytest.mark.parametrize("target", [".csv", ".parquet", ".xlsx"])
def test_json_values_that_a_format_cannot_hold_become_text(target, applied):
    found = read_back(applied("".join(f"{record}}}\n" for record in RECORDS), target))
    assert found["id"] == ["12345678901234567890123", "18446744073709551617"]
    assert found["at"] == ["2026-01-05T10:00:00+03:00", "2026-01-05T07:00:00Z"]
    assert (found["day"][0], found["price"][1]) == ("2026-01-05", "0.1234567890123456789012")


def test_json_lines_are_grouped_and_joined_by_what_they_say(write, result):
    rows = [{"id": 2**64 + n, "day": "2026-01-05", "score": n / 4} for n in range(4)]
    scores = write("".join(json.dumps(row) + "\n" for row in rows))
    labels = write("id,label\n" + "".join(f"{2**64 + n},{n // 2}\n" for n in (3, 1, 2, 0)), "y")
    found = result("evaluate", scores, "--labels-file", labels, "--by", "day")
    assert (found["roc_auc"], list(found["groups"])) == (1, ["2026-01-05"])


def test_infinity_is_written_as_valid_json(applied):
    table = saved_as(".parquet", ["x", "in", "score"], [[-math.inf, [math.nan], 0.9]])
    for source in (table, '{"x": -Infinity, "in": [NaN], "score": 0.9}\n' * 2):
        found = read_back(applied(source, ".jsonl"))
        assert (found["x"][0], found["in"][0]) == ("-Infinity", ["NaN"])


@pytest.fixture
def workbook():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["phone", "when", "ok", "ratio", "score"])
        for row, (when, form) in enumerate(
            [(date(2026, 1, 5), "yyyy-mm-dd"), (datetime(2026, 1, 5, 9, 30), "yyyy-mm-dd hh:mm")], 1
        ):
            sheet.write_row(row, 0, [447700900123, None, row == 1, 1.5, 0.9])
            sheet.write_datetime(row, 1, when, book.add_format({"num_format": form}))
        sheet.write_formula(2, 3, "=1/0", None, "#DIV/0!")
    return file.getvalue()


def test_cells_from_excel(workbook, applied):
    expected = {
        ".csv": [["447700900123"] * 2, ["2026-01-05", "2026-01-05 09:30:00"], ["true", "false"]],
        ".jsonl": [[447700900123] * 2, ["2026-01-05", "2026-01-05 09:30:00"], [True, False]],
        ".parquet": [
            [447700900123] * 2,
            [datetime(2026, 1, 5), datetime(2026, 1, 5, 9, 30)],
            [True, False],
        ],
        ".xlsx": [
            [447700900123] * 2,
            [date(2026, 1, 5), datetime(2026, 1, 5, 9, 30)],
            [True, False],
        ],
    }
    for target, columns in expected.items():
        found = read_back(output := applied(workbook, target))
        assert [found[name] for name in ("phone", "when", "ok")] == columns
        error = found["ratio"][1]
        assert (error.value if isinstance(error, CellError) else error) == "#DIV/0!"
    assert isinstance(error, CellError) and found["ok"][0] is True
    with zipfile.ZipFile(output) as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    ("value", "kept"),
    [
        (1234567890123456789, "1234567890123456789"),
        ("1234567890123456", "1234567890123456"),
        (123456789012345, 123456789012345),
        (0.1 + 0.2, 0.1 + 0.2),
        ("0.30000000000000004", 0.1 + 0.2),
        (Decimal("1.50"), 1.5),
        (Decimal("0.12345678901234567890"), "0.12345678901234567890"),
        (math.inf, "Infinity"),
        (date(1850, 1, 1), "1850-01-01"),
        (datetime(2026, 1, 5, 9, tzinfo=UTC), "2026-01-05 09:00:00+00:00"),
        (datetime(2026, 1, 5, 9, 0, 0, 1), "2026-01-05 09:00:00.000001"),
        (time(9, 30), time(9, 30)),
        (timedelta(hours=26), timedelta(hours=26)),
        (b"\xff", "b'\\xff'"),
        ([1, 2], "[1, 2]"),
    ],
    ids=str,
)
def test_cells_to_excel(value, kept, applied):
    table = saved_as(".parquet", ["x", "score"], [[value, 0.9]])
    assert read_back(applied(table, ".xlsx"))["x"] == [kept]


def test_a_column_from_csv_is_all_numbers_or_all_text_in_excel(applied):
    found = read_back(applied("code,score\n2.50,0.25\n1.25,0.5\n", ".xlsx"))
    assert (found["code"], found["score"]) == (["2.50", "1.25"], [0.25, 0.5])


def test_a_cell_too_long_for_excel_is_named(applied, write, refusal, tmp_path):
    file = write(f"note,score\nshort,0.1\n{'x' * 40_000},0.9\n")
    words = refusal("apply", tmp_path / "d.json", file, "--output", tmp_path / "o.xlsx")
    assert "row 2 of column 'note' has 40,000" in words and not (tmp_path / "o.xlsx").exists()


@pytest.mark.parametrize(
    "moments",
    [
        pa.array([datetime(9999, 12, 31), None]),
        pa.array([1_700_000_000_123_456_789, 0], pa.timestamp("ns")),
    ],
)
def test_int96_times(moments, applied):
    file = io.BytesIO()
    table = pa.table({"at": moments, "score": [0.9, 0.1]})
    pq.write_table(table, file, use_deprecated_int96_timestamps=True, store_schema=False)
    assert pq.read_table(applied(file.getvalue(), ".parquet"))["at"].chunk(0) == moments
    assert (
        read_back(applied(file.getvalue(), ".csv"))["at"][0] == moments.cast(pa.string())[0].as_py()
    )


def test_periods_and_durations(applied):
    frame = pd.DataFrame(
        {
            "month": pd.PeriodIndex(["2026-01", None], freq="M"),
            "wait": pd.to_timedelta(["1 days 02:00:00.000000001", None]),
            "score": [0.9, 0.1],
        },
        index=pd.Index(["a", "b"], name="key"),
    )
    kept = pd.read_parquet(applied(frame.to_parquet(), ".parquet"))
    pd.testing.assert_frame_equal(kept.drop(columns="flagged"), frame)
    for target in (".csv", ".jsonl", ".xlsx"):
        found = read_back(applied(frame.to_parquet(), target))
        assert (found["month"][0], found["wait"][0]) == ("2026-01", "1 days 02:00:00.000000001")


@pytest.mark.parametrize("target", [".jsonl", ".parquet"])
def test_a_repeated_heading_loses_no_column(target, applied):
    found = read_back(applied("a,a, b ,score\n1,2,3,0.9\n", target))
    assert found == {"a": ["1"], "a.1": ["2"], " b ": ["3"], "score": ["0.9"], "flagged": [1]}


def test_rows_keeps_cells_too(write, result, tmp_path):
    file = write("".join(f'{r}, "label": {n}}}\n' for n, r in enumerate(RECORDS)))
    words = ["--cell", "fp", "--threshold", 0.5, "--score", "score"]
    result("rows", file, *words, "--output", tmp_path / "o.jsonl")
    assert (tmp_path / "o.jsonl").read_text() == f'{{"row": 1, {RECORDS[0][1:]}, "label": 0}}\n'
