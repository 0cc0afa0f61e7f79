"""Every line of a file is a row, part of one, or named as something else."""

import csv
import io
from functools import partial
from unittest.mock import patch

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from awkward import SEEDED, raw_line, spark_line, standard_line, tables, texts
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import cells, count, predictions

import threshold_tuner as tt
from threshold_tuner.export.results_json import as_json
from threshold_tuner.jobs.results import Source
from threshold_tuner.reading import Upload, open_source
from threshold_tuner.reading.formats import delimited
from threshold_tuner.text.messages import words

TABLE = predictions(60)
EXPECTED = count(TABLE.label, TABLE.score >= 0.5)
STRAYS = st.sampled_from(['"Wait', 'a 9" nail', '"Hi" she said', 'say "a" or "b" now', "\\"])
# Spark's files are known by a backslash before a quote, so one without any quote would be unclear.
WRITERS = {
    "standard": (standard_line, texts),
    "all quoted": (partial(standard_line, quoting=csv.QUOTE_ALL), texts),
    "spark": (spark_line, texts.map(lambda text: text + '"x' if "\\" in text else text)),
    "raw": (raw_line, STRAYS),
}


def read(content, **options):
    return tt.read(
        Upload("data", content.encode() if isinstance(content, str) else content), **options
    )


def lines_of(dataset):
    return {kind: size for kind, size in as_json(Source.of(dataset))["lines"].items() if size}


@pytest.mark.parametrize("writer", WRITERS)
@settings(SEEDED, max_examples=60)
@given(data=st.data())
def test_each_line_of_an_awkward_file_is_accounted_for(writer, data):
    write_line, notes = WRITERS[writer]
    table = data.draw(tables(notes))
    delimiter, end, title, footer, buffer = (
        data.draw(st.sampled_from(choices))
        for choices in (
            ",;\t|",
            ["\n", "\r\n", "\r"],
            [[], ["Report, May 2026", ""], ["# made by a script"]],
            [[], ["", ""], ["", "Prepared by the risk team"]],
            [delimited.BLOCK_BYTES, 4096, 257, 16],
        )
    )
    header, *body = (write_line(row, delimiter, end) for row in [table.header, *table.rows])
    gaps = data.draw(st.lists(st.integers(1, len(body) - 1), max_size=2))
    for gap in gaps:
        body[gap] = end + body[gap]
    text = "".join([*(line + end for line in title), header, *body, *(f + end for f in footer)])
    with patch.multiple(delimited, BLOCK_BYTES=buffer, HEAD_BYTES=max(buffer // 64, 512)):
        dataset = read(text, label="label", score="score")
        kept = dataset.table.contents.to_arrow().to_pydict()
    assert kept == {name: table.column(name) for name in table.header}
    read_rows = zip(dataset.curve.labels, dataset.curve.scores, strict=True)
    assert [(label, score) for label, score in read_rows if label >= 0] == table.usable
    expected = {
        "total": len(text.encode().splitlines()),
        "used": len(table.usable),
        "left_out": len(table.rows) - len(table.usable),
        "continued": sum(
            len(f"{note}.".encode().splitlines()) - 1 for note in table.column("note")
        ),
        "title": len(title),
        "header": 1,
        "footer": len(footer),
        "blank": len(gaps),
    }
    assert lines_of(dataset) == {kind: size for kind, size in expected.items() if size}


@pytest.mark.parametrize(
    "write_line, note",
    [
        (spark_line, 'say "\nmore\nlines'),
        (spark_line, 'a",b\nc'),
        (spark_line, 'a"\n'),
        (standard_line, "a,C:\\"),
    ],
)
def test_a_block_may_end_anywhere_after_a_backslash_and_a_quote(write_line, note):
    notes = [*["plain"] * 8, note, *["plain"] * 8]
    rows = [["note", "label", "score"], *([n, str(i % 2), "0.5"] for i, n in enumerate(notes))]
    text = "".join(write_line(row, ",", "\n") for row in rows)
    for size in range(16, len(text), 5):
        with patch.object(delimited, "BLOCK_BYTES", size):
            table = open_source(Upload("data", text.encode()))
            assert table.contents.columns[0].to_pylist() == notes


def with_notes(notes, rows, delimiter=","):
    lines = ([notes.get(row, "plain"), str(row % 2), f"0.{row:06}1"] for row in range(rows))
    return "".join(raw_line(row, delimiter, "\n") for row in [["note", "label", "score"], *lines])


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize(
    "notes",
    [
        {150_000: '"oops'},
        {7: '"oops'},
        {299_999: '"oops'},
        {600: '"Wait', 1400: 'a 9" nail'},
        {600: '"Wait', 1400: 'nail 9"'},
        {3: '"Wait', 250_000: 'nail 9"'},
        {250_000: r'"she wrote \"fine, then\""'},
        {5: '"' + "some, words\n" * 300_000 + '"'},
    ],
    ids=lambda notes: "-".join(map(str, notes)),
)
def test_quotes_far_apart_lose_no_row(notes, delimiter):
    dataset = read(with_notes(notes, 300_000, delimiter))
    assert (dataset.curve.rows, dataset.dropped_rows) == (300_000, 0)


@pytest.mark.parametrize(
    "notes",
    [{2000: '"oops, twice', 2500: '"fine, here"'}, {2000: '"a', 2001: 'b"'}, {2000: '"cut\noff'}],
)
def test_an_unclear_quote_is_refused_at_the_line_where_it_opens(notes):
    with pytest.raises(tt.InputError, match=r"Line 2,003 .* opens a quote"):
        read("Title\n" + with_notes(notes, 3000))


def test_a_long_row_is_named_by_its_own_line():
    text = with_notes({5: '"two\nlines"', 200_000: "a,b"}, 210_000)
    with pytest.raises(tt.InputError, match=r"Line 200,003 .* has 4 fields"):
        read(text)


def test_a_windows_path_keeps_its_backslashes():
    notes = {1: '"C:\\a,b\\"', 2: "D:\\\\c", 3: 'a 9" nail'}
    kept = read(with_notes(notes, 20)).table.contents.columns[0].to_pylist()
    assert kept[1:4] == ["C:\\a,b\\", "D:\\\\c", 'a 9" nail']


@pytest.mark.parametrize(
    "text",
    [
        "id,plan,score\n1,basic,0.1\n2,basic,0.2\n3,pro,0.3\n4,average,0.95\n",
        "plan,score\nbasic,0.1\nbasic,0.2\npro,0.3\naverage,0.95\n",
        "id,plan,score\n1,basic,0.1\n2,basic,0.2\n3,pro,0.3\n4,total,\n",
        "company,score\nShell,10\nBP,20\nEni,30\nTotal,950\n",
        "title,label,score\nUp,0,0.4\nIt,1,0.5\nHer,0,0.54\nMean Girls,1,0.48\n",
        "sku,score\n10,0.1\n25,0.2\n31,0.3\nTOTAL-9,0.95\n",
        "text,score,likes\na,0.1,1\nb,0.2,2\nc,0.3,3\ntotal garbage,0.95,500\n",
        "city,score\nNew York,0.1\nNew York,0.2\nNew York,0.3\nSan Jose,\n",
        "id,score,note\n#1,0.1,a\n#2,0.2,b\n#3,0.3\n#4,,\n",
        "text,score\nfine,0.1\nokay,0.2\nbad,0.3\nnot scored yet,\n",
    ],
)
def test_a_last_row_with_such_a_word_is_data(text):
    assert len(open_source(Upload("data", text.encode()))) == 4


@pytest.mark.parametrize(
    "footer",
    [
        "Общий итог,19,18.2\n",
        "Total,19,18.2\n\nSigned,A. Manager,\n",
        "Total,19,18.2\nChecked on 4 May, by the risk team, as agreed, twice\n",
        "Grand Total,19,\nAverage,0.32,0.3\n",
        "Total,19,18.2\nPrepared by,the risk team\nDate,2026-05-01\n",
        "All,19,18.2\n",
        ",19,18.2\n",
        "合计,19,18.2\n",
        "\nSource: the May export\n",
    ],
)
@pytest.mark.parametrize("ids", ["{}", "case-{}"])
def test_totals_and_signatures_are_not_data(footer, ids):
    dataset = read(TABLE.set_axis(map(ids.format, range(60))).to_csv(index_label="id") + footer)
    assert (cells(dataset.curve.at(0.5)), dataset.dropped_rows) == (EXPECTED, 0)
    assert lines_of(dataset)["footer"] == footer.count("\n")
    assert "below the table" in words(dataset.warnings[0])


@pytest.mark.parametrize("index", [range(60), [f"a{n}" for n in range(60)]])
@pytest.mark.parametrize("columns", [["score"], ["label", "score"]])
def test_a_bad_first_row_is_not_the_header(index, columns):
    table = TABLE.set_axis(index).assign(label=lambda t: t.label.map({0: "ham", 1: "spam"}))
    table["score"] = ["error", *table.score[1:]]
    opened = open_source(Upload("data", table[columns].to_csv().encode()))
    assert (opened.names[1:], len(opened)) == (columns, 60)


@pytest.mark.parametrize("encoding", ["cp866", "koi8-r", "cp1251"])
@pytest.mark.parametrize("case", [str.lower, str.title, str.upper])
def test_cyrillic_code_pages(encoding, case):
    table = TABLE.set_axis([case("метка"), case("вероятность")], axis=1).assign(shop="north")
    found = as_json(Source.of(read(table.to_csv(index=False).encode(encoding))))
    assert found["score_column"] == case("вероятность")


def test_an_empty_cell_between_spaces_is_not_filled_from_its_neighbour():
    rows = [f"{row}  {row % 2}  {'+' if row % 9 == 8 else ' '}  0.{row}1\n" for row in range(40)]
    with pytest.raises(tt.InputError, match="cannot be placed"):
        read("id label error score\n" + "".join(rows))


def test_json_lines_in_a_markdown_fence():
    records = TABLE.to_json(orient="records", lines=True)
    dataset = read(f"Here they are:\n```jsonl\n{records}\n```\nThat is all.\n")
    assert lines_of(dataset) == {"total": 65, "used": 60, "title": 2, "footer": 2, "blank": 1}
    with pytest.raises(tt.InputError, match=r"Line 62 .* not valid JSON"):
        read(f"```\n{records}...\n```\n")


def test_labels_of_types_with_habits():
    unused = pd.Categorical(TABLE.label.map({0: "ok", 1: "bad"}), ["bad", "maybe", "ok"])
    decimal = pa.array(TABLE.label, pa.int8()).cast(pa.decimal128(38, 18))
    for source in (
        Upload("categories", TABLE.assign(label=unused).to_parquet()),
        pa.table({"label": decimal, "score": TABLE.score}),
        TABLE.assign(label=list(map(str, decimal.to_pylist()))),
    ):
        assert cells(tt.read(source).curve.at(0.5)) == EXPECTED


def test_a_sheet_with_a_hidden_twin_merged_cells_and_totals():
    file = io.BytesIO()
    table = TABLE.sort_values("label")
    with xlsxwriter.Workbook(file) as book:
        hidden, sheet = book.add_worksheet("Old"), book.add_worksheet("New")
        hidden.write_column(0, 0, ["y_true", 0, 1])
        hidden.write_column(0, 1, ["y_score", 0.1, 0.9])
        sheet.activate()
        hidden.hide()
        sheet.merge_range(1, 1, 1, 2, "Results for May")
        sheet.write_row(3, 1, ["class", "xgb"])
        sheet.write_column(4, 2, [*table.score, table.score.sum()])
        negatives = int((table.label == 0).sum())
        sheet.merge_range(4, 1, 3 + negatives, 1, "ok")
        sheet.merge_range(4 + negatives, 1, 63, 1, "bad")
        sheet.write_column(64, 1, ["Общий итог", "Подпись"])
    dataset = read(file.getvalue())
    assert (dataset.table.sheet, cells(dataset.curve.at(0.5))) == ("New", EXPECTED)
    assert lines_of(dataset) == {"total": 66, "used": 60, "title": 3, "header": 1, "footer": 2}
    assert read(file.getvalue(), sheet="old").curve.rows == 2


@pytest.mark.parametrize(
    "save",
    [
        lambda part, path, first: part.to_parquet(path.with_name(f"{path.name}.parquet")),
        lambda part, path, first: part.to_csv(path.with_name(f"{path.name}.csv.gz"), index=False),
        lambda part, path, first: part.to_csv(path, index=False, header=first),
        lambda part, path, first: part.to_csv(path, index=False, header=False),
        lambda part, path, first: part.to_json(path, orient="records", lines=True),
    ],
    ids=["parquet", "gzipped csv", "one header", "no header", "json lines"],
)
def test_the_parts_of_a_folder_keep_their_order(save, tmp_path):
    folder = tmp_path / "parts" / "shop=007"
    folder.mkdir(parents=True)
    for number in range(13):  # the last one is empty
        save(TABLE[5 * number : 5 * number + 5], folder / f"part.{number}", number == 0)
    for name in ("_SUCCESS", ".part.0.crc", "README.md"):
        (folder / name).write_text("not a part")
    (folder / "metrics.json").write_text('{"auc": 0.9}')
    dataset = tt.read(folder.parent)
    assert dataset.curve.scores.tolist() == TABLE.score.tolist()
    assert "metrics.json" in words(dataset.warnings[0])
    assert dataset.table["shop"].categories.names == ["007"]
    assert dataset.table.contents.to_arrow().shape == (60, 3)


def test_parts_with_different_columns_and_types(tmp_path):
    pq.write_table(pa.table({"label": [0], "score": [0.1], "id": [1]}), tmp_path / "1.parquet")
    pq.write_table(
        pa.table({"score": [0.9], "label": [1], "id": ["b"], "x": [5]}), tmp_path / "2.parquet"
    )
    assert tt.read(tmp_path).table.contents.to_arrow().to_pydict() == {
        "label": [0, 1],
        "score": [0.1, 0.9],
        "id": ["1", "b"],
        "x": [None, 5],
    }


def test_a_folder_of_unrelated_files_is_refused(tmp_path):
    TABLE.to_csv(tmp_path / "a.csv", index=False)
    TABLE.add_suffix("_old").to_csv(tmp_path / "b.csv", index=False)
    with pytest.raises(tt.InputError, match="not parts of one table"):
        tt.read(tmp_path)


def test_the_command_line_says_what_became_of_the_lines(write, cli):
    file = write("Report\n" + TABLE.assign(shop=["a", "b"] * 30).to_csv(index=False) + ",0.5,a\n")
    assert (
        "The file has 63 lines: 30 used, 1 without a label, 30 outside the filter or in another "
        "split, 1 above the table, 1 of header."
    ) in cli("evaluate", file, "--where", "shop=a").out


def test_a_row_that_starts_with_a_hash_is_no_comment():
    text = with_notes({500: "#tag"}, 900).replace("#tag,0,0.0005001", "# second half\n#tag,0")
    assert lines_of(read(text)) == {
        "total": 902,
        "used": 899,
        "left_out": 1,
        "header": 1,
        "blank": 1,
    }
    with pytest.raises(tt.InputError, match="has 4 fields"):
        read(with_notes({500: "#tag, nice"}, 900))


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize(
    "line",
    ["{note},yes", "{note},spam,{row}%", "{row},{note},{sparse},0.{row}1", "yes,0.{row}1,{note}"],
    ids=["only text", "percent", "a column that stops", "note last"],
)
def test_two_stray_quotes_that_pair_up_in_any_shape_of_table(line, delimiter):
    notes = {600: '"Wait', 1400: 'nail 9"'}
    rows = [
        line.format(note=notes.get(n, "ok"), row=n, sparse=n if n < 50 else "") for n in range(2000)
    ]
    header = ",".join("abcd"[: line.count(",") + 1])
    table = open_source(Upload("data", "\n".join([header, *rows]).replace(",", delimiter).encode()))
    assert len(table) == 2000 and list(map(words, table.notes)) == [
        "Line 602 of 'data' opens a quote that was taken as plain text."
    ]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("lines", [2, 15, 80])
@pytest.mark.parametrize("pasted", ["1,0.25,again", "INFO,worker,started", 'say "1",0.25,x'])
def test_a_table_pasted_into_a_cell_never_becomes_rows_unannounced(pasted, lines, quoting):
    table = TABLE.assign(note="ok")
    table.loc[30, "note"] = "\n".join(["Look", *[pasted] * lines])
    is_like_the_rows = pasted.startswith("1,") and quoting == csv.QUOTE_MINIMAL
    content = table.to_csv(index=False, quoting=quoting)
    if not is_like_the_rows:
        assert read(content).curve.rows == 60
    elif lines < 50:
        with pytest.raises(tt.InputError, match="Line 32 "):
            read(content)
    else:
        assert "Line 32 " in words(read(content).warnings[0])


def test_a_note_to_the_right_of_the_table():
    assert lines_of(read(TABLE.to_csv(index=False) + ",,0,Total\n"))["footer"] == 1


def test_a_mean_below_a_short_table():
    text = "name,label,score\na,0,0.1\nb,1,0.8\nc,0,0.3\nd,1,0.6\nTotal,2,1.8\nAverage,0.5,0.45\n"
    assert lines_of(read(text)) == {"total": 7, "used": 4, "header": 1, "footer": 2}


def test_a_record_that_is_two_rows_high_counts_once():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["label", "score", "comment"])
        for number, (label, score) in enumerate(TABLE.to_numpy()):
            sheet.merge_range(2 * number + 1, 0, 2 * number + 2, 0, label)
            sheet.merge_range(2 * number + 1, 1, 2 * number + 2, 1, score)
            sheet.write_column(2 * number + 1, 2, ["first", "second"])
    assert cells(read(file.getvalue()).curve.at(0.5)) == EXPECTED


def test_parts_of_two_float_widths_and_with_odd_names(tmp_path):
    for name, kind in (("cargo_1", pa.float32()), ("cargo_manifest_2", pa.float64())):
        part = pa.table({"label": [1, 0], "score": pa.array([0.7, 0.1], kind)})
        pq.write_table(part, tmp_path / f"{name}.parquet")
    assert cells(tt.read(tmp_path).curve.at(0.7)) == (2, 0, 0, 2)


def test_a_hidden_sheet_is_offered_when_nothing_else_could_be_meant():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet("Cover").write(0, 0, "Results for May")
        hidden = book.add_worksheet("Data")
        hidden.write_column(0, 0, ["score", 0.1, 0.9])
        hidden.hide()
    with pytest.raises(tt.InputError, match="sheet=: 'Data'"):
        read(file.getvalue())
