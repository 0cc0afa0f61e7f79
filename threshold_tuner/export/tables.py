"""Tables as files, in which a user's text stays text."""

import io
import json
from pathlib import PurePath
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threshold_tuner.metrics import Curve, InputError, spread_cuts
from threshold_tuner.reading.tables.arrow import (
    Cells,
    as_text,
    from_numpy,
    from_strings,
    is_opaque,
    matches,
)
from threshold_tuner.reading.tables.table import flattened

FORMATS = (".csv", ".tsv", ".txt", ".parquet", ".jsonl", ".xlsx")
EXCEL_ROWS = 1_048_575
_FORMULA = r"^[\t\r]|^\s*[=+\-@＝＋－＠]"
_HARMLESS = r"^\s*[+-]?([\d., ]*\d[.,]?([eE][+-]?\d+)?%?|(?i:inf|infinity))?\s*$"


def _bytes_of(texts: Cells) -> tuple[bytes, bytes]:
    """All the cells' bytes, and the first of each: searched far faster than by any pattern."""
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
    content = np.frombuffer(data or b"", np.uint8)
    return content[starts[0] : starts[-1]].tobytes(), content[
        starts[:-1][np.diff(starts) > 0]
    ].tobytes()


def _defused(cells: Cells) -> Cells:
    """A quote mark in front of text that a spreadsheet would run. Numbers are left alone."""
    runs = matches(cells, _FORMULA)
    if runs.any():
        runs &= ~matches(cells, _HARMLESS)
    return pc.if_else(from_numpy(runs), pc.binary_replace_slice(cells, 0, 0, "'"), cells)


def _field(cells: Cells, delimiter: str) -> Cells:
    """A column as it stands in a CSV file, quoted only where it must be."""
    kind = cells.type
    texts = as_text(cells)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        return texts
    content, initials = _bytes_of(texts)
    if not initials.isalnum():
        texts = _defused(texts)
    if not any(mark in content for mark in (b'"', b"\r", b"\n", delimiter.encode())):
        return texts
    needs_quotes = pc.match_substring_regex(texts, f'["\r\n{delimiter}]')
    in_quotes = pc.replace_substring_regex(
        pc.replace_substring(texts, '"', '""'), r"(?s)^(.*)$", r'"\1"'
    )
    return pc.if_else(needs_quotes, in_quotes, texts)


def _write_delimited(table: Any, file: BinaryIO, delimiter: str, bom: bool) -> None:
    # PyArrow's writer quotes every string, which would turn numbers kept as written into text.
    header = _field(from_strings(table.column_names), delimiter).to_pylist()
    file.write((("\ufeff" if bom else "") + delimiter.join(header) + "\n").encode())
    separator = from_strings([delimiter])[0]
    for batch in table.to_batches(1 << 18):
        if batch.num_rows:
            fields = [_field(cells, delimiter) for cells in batch.columns]
            lines = pc.binary_join_element_wise(*fields, separator, null_handling="replace")
            whole = pa.LargeListArray.from_arrays(from_numpy(np.array([0, len(lines)])), lines)
            file.write(pc.binary_join(whole, from_strings(["\n"])[0])[0].as_buffer())
            file.write(b"\n")


def _write_excel(table: Any, file: BinaryIO) -> None:
    import xlsxwriter

    if table.num_rows > EXCEL_ROWS:
        raise InputError(f"Excel holds at most {EXCEL_ROWS:,} rows. Write .csv or .parquet.")
    settings = {"strings_to_formulas": False, "strings_to_urls": False, "remove_timezone": True}
    with xlsxwriter.Workbook(
        file, settings | {"default_date_format": "yyyy-mm-dd hh:mm:ss"}
    ) as book:
        sheet = book.add_worksheet()
        for column, (name, cells) in enumerate(zip(table.column_names, table.columns, strict=True)):
            sheet.write_string(0, column, name)
            for row, cell in enumerate(
                (as_text(cells) if is_opaque(cells.type) else cells).to_pylist(), 1
            ):
                if isinstance(cell, str | bytes) or cell in (np.inf, -np.inf):
                    # Only a number that reads back as the same text loses nothing by being one.
                    is_number = isinstance(cell, str) and _same_as_number(cell)
                    sheet.write_number(
                        row, column, float(cell)
                    ) if is_number else sheet.write_string(row, column, str(cell))
                elif cell is not None and cell == cell:
                    sheet.write(row, column, cell)


def _same_as_number(text: str) -> bool:
    try:
        return bool(np.isfinite(float(text))) and text in (repr(float(text)), f"{float(text):.15g}")
    except ValueError:
        return False


def check_format(name: str) -> str:
    suffix = PurePath(name).suffix.lower() or ".csv"
    if suffix not in FORMATS:
        raise InputError(f"Cannot write {suffix!r} files. Use one of: {', '.join(FORMATS)}.")
    return suffix


def write_table(
    table: Any, file: BinaryIO, suffix: str = ".csv", delimiter: str = ",", bom: bool = False
) -> None:
    table = table if suffix in (".parquet", ".jsonl") else flattened(table)
    if suffix == ".parquet":
        import pyarrow.parquet as pq

        pq.write_table(table, file)
    elif suffix == ".xlsx":
        _write_excel(table, file)
    elif suffix == ".jsonl":
        for batch in table.to_batches(1 << 16):
            for row in batch.to_pylist():
                cleaned = {key: None if value != value else value for key, value in row.items()}
                file.write(json.dumps(cleaned, ensure_ascii=False, default=str).encode() + b"\n")
    else:
        _write_delimited(table, file, "\t" if suffix == ".tsv" else delimiter, bom)


def as_csv(table: Any) -> bytes:
    """For a download, with the mark that makes Excel read it as UTF-8 where that matters."""
    file = io.BytesIO()
    write_table(table, file)
    content = file.getvalue()
    return content if content.isascii() else b"\xef\xbb\xbf" + content


def threshold_table(curve: Curve) -> Any:
    """Every threshold, or past what a spreadsheet can open, an even choice of them."""
    return pa.table(curve.table(spread_cuts(curve, EXCEL_ROWS, 100_000)))
