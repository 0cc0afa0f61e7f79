"""Every way of saving one table gives one result."""

import csv
import gzip
import io
import json
import pickle
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from samples import cells, count, npy, predictions

import threshold_tuner as tt

TABLE = predictions(60)
EXPECTED = count(TABLE.label, TABLE.score >= 0.5)


def text(row="{y},{s}", header="label,score", names=("0", "1")):
    lines = [
        row.format(
            i=i,
            y=names[y],
            s=s,
            comma=str(s).replace(".", ","),
            rest=round(1 - s, 6),
            percent=f"{100 * s:.4f}",
        )
        for i, (y, s) in enumerate(zip(TABLE.label, TABLE.score, strict=True))
    ]
    return "\n".join([*filter(None, [header]), *lines]) + "\n"


def workbook(sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


ROWS = [["label", "score"], *TABLE.to_numpy().tolist()]
RUSSIAN = text("{y};{comma}", "метка;вероятность", ("норма", "брак"))
SHAPES = {
    "clean": text(),
    "semicolons and decimal commas": text("{y};{comma}", "label;score"),
    "quoted decimal commas": text('{y},"{comma}"'),
    "tabs": text("{y}\t{s}", "label\tscore"),
    "pipes": text("{y}|{s}", "label|score"),
    "spaces": text("{y} {s}", "# label score".replace("# ", "")),
    "aligned with spaces": text("   {y}    {s}", "label   score"),
    "space after separator": text('{i}, "{y}", {s}', "id, label, score"),
    "percentages": text("{y},{percent}%"),
    "byte order mark": "\ufeff" + text(),
    "byte order mark and no header": "\ufeff" + text(header=""),
    "utf-16": text("{y}\t{s}", "label\tscore").encode("utf-16"),
    "windows russian": RUSSIAN.encode("cp1251"),
    "windows western": text("{y};{comma}", "étiquette;probabilité", ("bon", "défaut")).encode(
        "cp1252"
    ),
    "tajik": text("{y},{s}", "нишона,эҳтимолият", ("не", "ҳа")),
    "windows line ends": text().replace("\n", "\r\n"),
    "old mac line ends": text().replace("\n", "\r"),
    "title": "Validation report, May\n\n" + text(),
    "title with more commas than the header": "Fraud model, May, final\n" + text(),
    "comment with commas": "# run 5, seed a, final\n" + text(),
    "markdown table": text("| {y} | {s} |", "| label | score |\n|---|--:|"),
    "a control character": text("{y},{s},a b", "label,score,note").replace("a b", "a\vb", 1),
    "decimal commas below a title with commas": "May, final\nRisk, EU\n"
    + text("{y};{comma}", "label;score"),
    "padded title": "Report,\n,\n" + text(),
    "metadata": "# exported today\nmodel,xgb\nthreshold,0.5\n\n"
    + text("{i},{y},{s}", "id,label,score"),
    "separator hint": "sep=;\n" + text("{y};{s}", "label;score"),
    "total row": text("{i},{y},{s}", "id,label,score") + "Total,19,18.2\n",
    "russian total row": RUSSIAN + "Итого;18,2\n;\n",
    "blank lines": text().replace("\n", "\n\n", 5).replace("\n", "\n   \n", 1) + "\n\n",
    "code fence": "```csv\n" + text() + "```\n",
    "no header": text(header=""),
    "no header, words": text("{s},{y}", "", ("ok", "spam")),
    "column named after its value": text(header="spam,score", names=("ham", "spam")),
    "numbered header": text("{y}.0,{s}", "0,1"),
    "numbered probabilities": text("{i},{rest},{s},{y}", ",0,1,truth"),
    "unnamed index": text("{i},{y},{s}", ",label,score"),
    "row names without a header": text('"r{i}",{y},{s}', '"label","score"'),
    "repeated names": text("{y},{s},{y},{s}", "label,score,label,score"),
    "trailing separator": text("{y},{s},", "label,score,"),
    "trailing separator in rows only": text("{y},{s},"),
    "short rows": text("{y},{s}", "label,score,remark"),
    "line breaks in text": text('"a, b\nc",{y},{s}', "text,label,score"),
    "savetxt": text("{y}.000000000000000000e+00,{s}", "# label,score"),
    "exponents": text("{y}E+00,{s}", "label,score"),
    **{
        f"labels {negative} and {positive}": text(names=(negative, positive))
        for negative, positive in [
            ("0.0", "1.0"),
            ("-1", "+1"),
            ("1", "2"),
            ("False", "True"),
            ("no", "yes"),
            ("-", "+"),
            (" Ham ", "SPAM"),
            ("zebra", "apple"),
            ("none", "crack"),
            ("нет", "да"),
            ("tensor(0)", "tensor(1)"),
        ]
    },
    "mixed spellings": text(names=("no", "yes")).replace("yes", " YES", 3).replace("no", "N", 4),
    "numpy cells": text("{y},[{rest} {s}]"),
    "list cells": text('{y},"[{rest}, {s}]"'),
    "numpy scalars in lists": text('{y},"[np.float32({rest}), np.float32({s})]"'),
    "one-element cells": text("{y},[{s}]"),
    "tensor cells": text("{y},tensor({s})"),
    "tensor cells with a device": text("""{y},"tensor({s}, device='cuda:0')\""""),
    "tensor lists": text('{y},"tensor([{rest}, {s}])"'),
    "gzip": gzip.compress(text().encode()),
    "parquet": TABLE.to_parquet(),
    "parquet float32": TABLE.astype({"score": "f4", "label": "bool"}).to_parquet(),
    "parquet categories": TABLE.assign(
        label=TABLE.label.map({0: "ok", 1: "bad"}).astype("category")
    ).to_parquet(),
    "parquet lists": TABLE.assign(score=[[1 - s, s] for s in TABLE.score]).to_parquet(),
    "parquet spark vector": pd.DataFrame(
        {
            "label": TABLE.label,
            "probability": [{"type": 1, "values": [1 - s, s]} for s in TABLE.score],
        }
    ).to_parquet(),
    **{
        f"json {o}": TABLE.to_json(orient=o)
        for o in ("records", "columns", "split", "index", "table", "values")
    },
    "json below a comment": "// made in May\n" + TABLE.to_json(orient="records"),
    "json lists": json.dumps(TABLE.to_dict("list"), indent=1),
    "json wrapped": json.dumps({"model": "x", "predictions": TABLE.to_dict("records")}),
    "json lines": TABLE.to_json(orient="records", lines=True),
    "json lines with old mac line ends": TABLE.to_json(orient="records", lines=True).replace(
        "\n", "\r"
    ),
    "json lines with mixed types": TABLE.to_json(orient="records", lines=True).replace(
        '"label":0', '"label":"0"', 1
    ),
    "excel": workbook({"Sheet1": ROWS}),
    "excel with a title, a total and notes": workbook(
        {"Notes": [["About"], ["Made in May"]], "Data": [["Report"], [], *ROWS, ["Total", 18.2]]}
    ),
    "npy": npy(TABLE.to_numpy()),
    "npy records": npy(TABLE.to_records(index=False)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_same_result_as_a_clean_file(shape, write, result):
    found = result("evaluate", write(SHAPES[shape], "данные 1.dat"), "--threshold", 0.5)
    assert (cells(found), found["dropped_rows"]) == (EXPECTED, 0)


def test_names_come_through_a_code_page(write, result):
    found = result("evaluate", write(SHAPES["windows russian"]))
    assert (found["label_column"], found["positive_label"]) == ("метка", "брак")


@pytest.mark.parametrize(
    "frame",
    [
        TABLE,
        pl.DataFrame(TABLE.to_dict("list")),
        TABLE.convert_dtypes(),
        TABLE.to_dict("list"),
        pl.DataFrame(TABLE.to_dict("list")).with_columns(
            pl.col("label").cast(pl.String).cast(pl.Categorical)
        ),
    ],
)
def test_frames(frame):
    assert cells(tt.read(frame).curve.at(0.5)) == EXPECTED


def test_folder_of_parquet_parts(tmp_path, result):
    TABLE.assign(day=np.arange(60) % 3).to_parquet(tmp_path, partition_cols=["day"])
    (tmp_path / "_SUCCESS").touch()
    found = result("evaluate", tmp_path, "--by", "day")
    assert (cells(found), len(found["groups"])) == (EXPECTED, 3)


def test_standard_input(monkeypatch, result):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text().encode())))
    assert cells(result("evaluate", "-")) == EXPECTED


def test_float32_parquet_agrees_with_its_csv(write, result):
    frame = pd.DataFrame({"label": [1, 0], "score": np.float32([0.7, 0.1])})
    for file in (write(frame), write(frame.to_parquet(), "a.parquet")):
        assert result("evaluate", file, "--threshold", 0.7)["tp"] == 1


def test_two_plausible_sheets_are_a_question(write, result, refusal):
    file = write(workbook({"May": ROWS, "June": ROWS[:11]}))
    assert "--sheet: 'May', 'June'" in refusal("evaluate", file)
    assert result("evaluate", file, "--sheet", "june")["rows"] == 10


@pytest.mark.parametrize("seed", range(40))
def test_generated_tables_survive_any_dialect(seed, write):
    random = np.random.default_rng(seed)

    def any_of(*choices):
        return choices[random.integers(len(choices))]

    table = predictions(int(random.integers(25, 1500)), seed)
    scores = (table.score * any_of(1, 1, 1000) - any_of(0, 0, 3)).round(any_of(2, 4, 6))
    delimiter, names = (
        any_of(",", ";", "\t", "|"),
        any_of(("0", "1"), ("нет", "да"), ("a, b", 'c "d"')),
    )
    mark = any_of(".", ",")
    columns = {
        "Label": [names[y] for y in table.label],
        "Score": [str(s).replace(".", mark) for s in scores],
        "note": [any_of("", "x;y", "it's", "две\nстроки") for _ in scores],
        "id": range(len(scores)),
    }
    order = random.permutation(list(columns))
    file = io.StringIO()
    writer = csv.writer(
        file,
        delimiter=delimiter,
        quoting=any_of(csv.QUOTE_ALL, csv.QUOTE_MINIMAL),
        lineterminator=any_of("\n", "\r\n"),
    )
    writer.writerows(
        [
            *any_of([], [["Report"], []]),
            order,
            *zip(*(columns[name] for name in order), strict=True),
        ]
    )
    curve = tt.read(
        write(file.getvalue().encode(any_of("utf-8", "utf-8-sig", "utf-16", "cp1251")))
    ).curve
    assert curve.scores.tolist() == scores.tolist()
    assert curve.is_positive.tolist() == (table.label == 1).tolist()


LONG = predictions(3000).to_csv(index=False)


@pytest.mark.parametrize(
    ("last_line", "rows", "dropped"),
    [
        ("1,93%", 3001, 0),
        ('1,"0,93"', 3001, 0),
        (" 1.0 ,0.9", 3001, 0),
        ("1,oops", 3000, 1),
        ("1,inf", 3000, 1),
        (",0.5", 3000, 1),
        ("1", 3000, 1),
        ("label,score", 3000, 1),
    ],
)
def test_a_value_far_below_the_sample(last_line, rows, dropped, write, result):
    found = result("evaluate", write(f"{LONG}{last_line}\n"))
    assert (found["rows"], found["dropped_rows"], found["positive_label"]) == (rows, dropped, "1")


def test_a_class_that_only_appears_far_down(write, result):
    table = predictions(5000, prevalence=0.01).sort_values("label")
    found = result("evaluate", write(table.set_axis(["churned", "p"], axis=1)))
    assert cells(found) == count(table.label, table.score >= 0.5)


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["1,234.5", "987"], [1234.5, 987]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1\u00a0234,5", "1,234"], [1234.5, 1.234]),
        (["−1.5", "(2.5)"], [-1.5, -2.5]),
        (["$5", "29%"], [5, 0.29]),
        (["０．５", "1e-3"], [0.5, 0.001]),
    ],
)
def test_numbers_as_people_write_them(written, numbers):
    assert tt.read({"label": [0, 1], "score": written}).curve.scores.tolist() == numbers


def test_an_unclear_decimal_mark_is_a_question(write, result, refusal):
    file = write('label,score\n1,"1,234"\n0,987\n')
    assert "--decimal" in refusal("evaluate", file)
    assert result("evaluate", file, "--decimal", ".")["roc_auc"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"label,score\n", "no data rows"),
        (b"# only, a comment\n", "no data rows"),
        (bytes(range(256)) * 9, "binary"),
        (pickle.dumps(TABLE), "pickle"),
        (npy(np.array([{}], object)), "pickle"),
        (SHAPES["npy"][:-40], "cut off"),
        (SHAPES["parquet"][:-40], "cut off"),
        (SHAPES["gzip"][:-40], "cut-off"),
        (SHAPES["excel"][:-400], "cut off"),
        (SHAPES["json records"][:-9], "cut off"),
        (SHAPES["json lines"][:-9], "cut off"),
        (text() + "1", "cut off"),
        (text() + '1,"0.5', "cut off"),
        (text() + "1,0,5\n0,0.1\n", "Line 62"),
        (",".join(f"c{i}" for i in range(10_001)) + "\n" + "1," * 10_000 + "1\n", "limit"),
        (text("{y},{comma}"), "has 3 fields"),
        ('{"a": 1}', "no single table"),
        ("just some words\nand more words\n", "labels"),
    ],
    ids=lambda value: "" if len(value) > 16 else None,
)
def test_bad_files_name_the_cause(content, cause, write, refusal):
    assert cause in refusal("evaluate", write(content))


def test_unpacking_stops_at_the_limit(write, refusal, monkeypatch):
    monkeypatch.setattr("threshold_tuner.reading.problems.MAX_UNPACKED_BYTES", 100)
    for shape in ("gzip", "excel"):
        assert "limit" in refusal("evaluate", write(SHAPES[shape]))


def test_missing_file(tmp_path, refusal):
    assert "No such file" in refusal("evaluate", tmp_path / "nothing.csv")


@pytest.mark.parametrize("save", [pd.DataFrame.to_csv, pd.DataFrame.to_parquet])
def test_a_file_that_changes_while_open_is_not_mixed_with_its_old_self(save, tmp_path):
    save(TABLE.assign(shop="a"), tmp_path / "data")
    dataset = tt.read(tmp_path / "data")
    save(TABLE.assign(shop="other"), tmp_path / "data")
    with pytest.raises(tt.InputError, match="has changed"):
        tt.evaluate(dataset, by="shop")
