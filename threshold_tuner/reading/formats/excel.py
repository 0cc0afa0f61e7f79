"""Spreadsheets."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook

from threshold_tuner.metrics import InputError
from threshold_tuner.reading.detect.survey import Survey
from threshold_tuner.reading.problems import Ambiguous, listed, quoted
from threshold_tuner.reading.tables.arrow import Cells, from_numpy, from_strings
from threshold_tuner.reading.tables.labels import label_key
from threshold_tuner.reading.tables.table import MemoryTable, Table

from .layout import ROWS_EXAMINED, TOTALS_SKIPPED, find_layout, footer_length


def _text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _column(cells: Sequence[Any]) -> Cells:
    if set(map(type, cells)) <= {float, int}:
        return from_numpy(np.array(cells, float))
    return from_strings(list(map(_text, cells)))


def _table(name: str, rows: list[list[Any]]) -> Table:
    rows = [row for row in rows if row.count("") < len(row)]
    layout = find_layout([list(map(_text, row)) for row in rows[:ROWS_EXAMINED]])
    footer = footer_length([list(map(_text, row)) for row in rows[-50:]], len(layout.header))
    body = rows[layout.first_row : len(rows) - footer]
    table = MemoryTable(name, layout.header, [_column(cells) for cells in zip(*body, strict=True)])
    table.notes += [TOTALS_SKIPPED] if footer else []
    return table


def read_workbook(name: str, content: bytes, sheet: str | None) -> Table:
    """The named sheet, or the only one that looks like predictions."""
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = workbook.sheet_names
        wanted = [s for s in sheets if sheet is None or label_key(s) == label_key(sheet)]
        grids = {
            title: workbook.get_sheet_by_name(title, load_merged_cells=False).to_python()
            for title in wanted
        }
    except CalamineError as error:
        raise InputError(
            f"{quoted(name)} cannot be opened as a workbook. It may be cut off, protected by a "
            f"password, or another kind of document ({error})."
        ) from error
    if not grids:
        raise InputError(f"{quoted(name)} has no sheet {quoted(sheet)}, only {listed(sheets)}.")
    tables = {title: _table(name, rows) for title, rows in grids.items() if len(rows) > 1}
    if not tables:
        raise InputError(f"{quoted(name)} has no data rows.")
    promise = {title: Survey(table).promise for title, table in tables.items()}
    usable = [title for title in tables if promise[title] == max(promise.values())]
    if len(usable) > 1:
        raise Ambiguous("Several sheets could hold the predictions.", "sheet", usable)
    table = tables[usable[0]]
    table.sheets, table.sheet = sheets, usable[0]
    return table
