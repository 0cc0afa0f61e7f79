"""Spreadsheets."""

import io
import math
import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, BinaryIO

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum
lazy from xlsxwriter import Workbook
lazy from xlsxwriter.worksheet import Worksheet

from threshold_tuner.metrics import InputError, Message
from threshold_tuner.reading.problems import Ambiguous
from threshold_tuner.reading.tables.arrow import Cells, from_numpy, from_strings
from threshold_tuner.reading.tables.contents import Contents
from threshold_tuner.reading.tables.labels import label_key
from threshold_tuner.reading.tables.lines import Lines
from threshold_tuner.reading.tables.table import MemoryTable, Table
from threshold_tuner.reading.tables.values import ErrorCell, Number, text_of, values_of

from .footer import find_footer
from .layout import ROWS_EXAMINED, find_layout

EXCEL_ROWS = 1_048_575
EXCEL_CELL = 32_767
_PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def _value(cell: Any) -> Any:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if isinstance(cell, CellError):
        return ErrorCell(cell.value)
    return None if cell == "" else cell


def _texts(cells: Sequence[Any]) -> list[str]:
    return [cell if isinstance(cell, str) else text_of(_value(cell)) or "" for cell in cells]


def _column(cells: Sequence[Any]) -> Cells:
    if set(map(type, cells)) <= {float, int}:
        return from_numpy(np.array(cells, float))
    return from_strings(_texts(cells))


def _shared_values(grid: list[list[Any]], merged: Any) -> list[Any]:
    """The merged ranges, but not those that only make one record two rows high.

    Such a record has all its numbers merged, and none of its own in the lower row.
    """
    lower_rows = {
        ((top, left), (bottom, right)): range(top + 1, min(bottom + 1, len(grid)))
        for (top, left), (bottom, right) in merged
        if top < len(grid) and left < len(grid[0])
    }
    continuing = {
        row
        for ((top, left), _), rows in lower_rows.items()
        for row in rows
        if isinstance(grid[top][left], float) and float not in map(type, grid[row])
    }
    return [each for each, rows in lower_rows.items() if not (rows and continuing.issuperset(rows))]


def _fill_merged(grid: list[list[Any]], merged: Any, first_row: int) -> None:
    """Each cell of a merged range has its value. A title or a heading is only filled downwards."""
    for (top, left), (bottom, right) in merged:
        is_heading = top < first_row or (left == 0 and right + 1 >= len(grid[0]))
        for row in grid[top : bottom + 1]:
            for column in range(left, left + 1 if is_heading else min(right + 1, len(row))):
                row[column] = grid[top][left]


class SheetTable(MemoryTable):
    def __init__(self, name: str, grid: list[list[Any]], merged: Any) -> None:
        """`grid` starts at the sheet's first cell."""
        merged = _shared_values(grid, merged)
        _fill_merged(grid, merged, len(grid))
        filled = [n for n, row in enumerate(grid) if row.count("") < len(row)]
        left = min(
            (c for n in filled[:ROWS_EXAMINED] for c, v in enumerate(grid[n]) if v != ""), default=0
        )
        left = 0 if any(any(cell != "" for cell in row[:left]) for row in grid if left) else left
        first = [_texts(grid[n][left:]) for n in filled[:ROWS_EXAMINED]]
        layout = find_layout(first)
        start = filled[layout.first_row - 1] + 1 if layout.first_row else 0
        last = [_texts(row[left:]) for row in grid[start:][-ROWS_EXAMINED:]]
        is_whole = len(last) == len(grid) - start
        footer = find_footer(first[layout.first_row :], last, len(layout.header), is_whole)
        end = len(grid) - footer.rows
        _fill_merged(grid, merged, start)
        body = [grid[n] for n in filled if start <= n < end]
        self._cells = list(zip(*body, strict=True))[left:] or [() for _ in layout.header]
        super().__init__(name, Contents(layout.header, list(map(_column, self._cells))))
        self.has_header, self.notes = bool(layout.header_rows), footer.notes
        self.margins = Lines(
            title=start - layout.header_rows,
            header=layout.header_rows,
            footer=footer.rows,
            blank=end - start - len(body),
        )

    def read_contents(self) -> Contents:
        return Contents(self.header, [list(map(_value, cells)) for cells in self._cells])


def read_sheets(name: str, content: bytes, sheet: str | None) -> list[Table]:
    """The named sheet, or else every visible one."""
    has_merges = b"opendocument" not in content[:100]  # calamine knows none in .ods
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = workbook.sheet_names
        wanted = [
            each.name
            for each in workbook.sheets_metadata
            if (
                each.visible == SheetVisibleEnum.Visible
                if sheet is None
                else label_key(each.name) == label_key(sheet)
            )
        ]
        tables: list[Table] = []
        for title in wanted:
            found = workbook.get_sheet_by_name(title, load_merged_cells=has_merges)
            grid = found.to_python(skip_empty_area=False, preserve_errors=True)
            tables.append(SheetTable(name, grid, found.merged_cell_ranges if has_merges else ()))
            tables[-1].sheets, tables[-1].sheet = titles, title
            if len(titles) > 1:
                tables[-1].origin = Message("from sheet", sheet=title, sheets=len(titles))
    except CalamineError as error:
        raise InputError("damaged workbook", file=name, cause=str(error)) from error
    if not tables:
        raise InputError("no such sheet", file=name, sheet=sheet, found=titles)
    hidden = [title for title in titles if title not in wanted] if sheet is None else []
    columns = (column for table in tables for column in table.sample.values())
    if hidden and not any(np.isfinite(column.numbers).sum() > 1 for column in columns):
        raise Ambiguous(Message("only hidden sheets"), "sheet", hidden)
    return tables


class _AllDigits(float):
    """XlsxWriter formats a number to 16 digits, and a float can need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self))


def _as_number(value: Any) -> float | None:
    """A value that loses nothing by being a number in Excel, which shows 15 digits."""
    try:
        number = float(value)
    except ValueError, OverflowError:
        return None
    if isinstance(value, str) and not isinstance(value, Number):
        is_same = value in (repr(number), f"{number:.15g}")
    else:
        is_same = isinstance(value, float) or Decimal(repr(number)) == Decimal(value)
    is_long = abs(number) >= 1e15 and not isinstance(value, float) and "e" not in str(value)
    return _AllDigits(number) if is_same and math.isfinite(number) and not is_long else None


def _needs_text(values: list[Any]) -> bool:
    """With 007 or 2.50 kept as text, a sum over the column's other numbers would mislead."""
    texts = (value for value in values if type(value) is str and _PLAIN_NUMBER.fullmatch(value))
    return any(_as_number(text) is None for text in texts)


def _fits_calendar(value: Any) -> bool:
    """Excel has no time zones, no days before March 1900 and nothing below a millisecond."""
    if isinstance(value, timedelta):
        return value >= timedelta() and not value % timedelta(milliseconds=1)
    fraction = getattr(value, "microsecond", 0) % 1000 + getattr(value, "nanosecond", 0)
    is_early = isinstance(value, date) and (value.year, value.month) < (1900, 3)
    return not (fraction or is_early or getattr(value, "tzinfo", None))


def write_excel(contents: Contents, file: BinaryIO) -> None:
    class Sheet(Worksheet):  # type: ignore[misc]
        def _xml_formula_element(self, _: str, error: str, attributes: Any) -> None:
            """XlsxWriter writes an error only as a formula's result, and we write no formulas."""
            self.fh.write(f'<c r="{dict(attributes)["r"]}" t="e"><v>{error}</v></c>')

    if len(contents) > EXCEL_ROWS:
        raise InputError("too many rows for Excel", limit=EXCEL_ROWS)
    flat, packed = contents.flat(), io.BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet(worksheet_class=Sheet)
        formats = {kind: book.add_format({"num_format": text}) for kind, text in _FORMATS.items()}
        whole = book.add_format({"num_format": "0"})  # or Excel shows 4.47701E+11
        for column, (name, cells) in enumerate(zip(flat.header, flat.columns, strict=True)):
            values = values_of(cells)
            numeric = (Number if _needs_text(values) else str, int, float, Decimal)
            for row, value in enumerate([name, *values]):
                is_numeric = row and isinstance(value, numeric)
                kind = next((kind for kind in formats if isinstance(value, kind)), None)
                if isinstance(value, bool):
                    sheet.write_boolean(row, column, value)
                elif isinstance(value, ErrorCell):
                    sheet.write_formula(row, column, value, None, value)
                elif is_numeric and (number := _as_number(value)) is not None:
                    is_long = 1e11 <= abs(number) < 1e15 and number.is_integer()
                    sheet.write_number(row, column, number, whole if is_long else None)
                elif kind and _fits_calendar(value):
                    sheet.write_datetime(row, column, value, formats[kind])
                elif (text := text_of(value)) and sheet.write_string(row, column, text):
                    raise InputError(
                        "long cell", row=row, column=name, size=len(text), limit=EXCEL_CELL
                    )
    file.write(packed.getbuffer())
