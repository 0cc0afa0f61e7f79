"""CSV and its relatives. The shape comes from the first lines, and PyArrow reads the rest."""

from __future__ import annotations

import codecs
import csv
import io
import re
from functools import cached_property
from itertools import chain, islice
from typing import Any

import pyarrow as pa
import pyarrow.csv as arrow_csv

from threshold_tuner.metrics import InputError
from threshold_tuner.reading.problems import check_width, quoted
from threshold_tuner.reading.tables.arrow import Cells, from_strings, matches
from threshold_tuner.reading.tables.numbers import decimal_mark
from threshold_tuner.reading.tables.table import SAMPLE_ROWS, Table

from .decoding import Opener
from .layout import TOTALS_SKIPPED, Row, find_layout, footer_length, is_blank, is_remark

HEAD_BYTES = 1 << 20
TAIL_BYTES = 1 << 16
ONE_COLUMN = "\x1f"  # a separator that never occurs
csv.field_size_limit(HEAD_BYTES)


def _find_delimiter(lines: list[str]) -> str:
    sample = [line[:2000].replace("\0", "").rstrip() for line in lines[:30] if line.strip()]
    # Spaces are in any text, so they separate columns only where nothing else does.
    usual = [mark for mark in ",;\t|" if 2 * sum(mark in line for line in sample) >= len(sample)]
    if len(usual) == 1:
        return usual[0]
    import clevercsv  # a third of a short run's time

    dialect = clevercsv.Detector().detect(
        "\n".join(sample) + "\n", delimiters=usual or list(",;\t| ")
    )
    return (dialect and dialect.delimiter) or ONE_COLUMN


class DelimitedTable(Table):
    def __init__(self, name: str, opener: Opener, decimal: str | None) -> None:
        self.name, self._open = name, opener
        with opener() as file:
            size = file.size()
            head = file.read(HEAD_BYTES)
            file.seek(max(size - TAIL_BYTES, 0))
            tail = file.read().splitlines(keepends=True)
        raw_lines = head.splitlines(keepends=True)[: -1 if size > HEAD_BYTES else None]
        if not raw_lines:
            raise InputError(f"The first line of {quoted(name)} is longer than the limit of 1 MB.")
        lines = [line.decode("utf-8-sig", "replace") for line in raw_lines[: 5 * SAMPLE_ROWS]]
        self._separator = _find_delimiter(lines)
        rows, ends = self._first_rows(lines)
        check_width(max(map(len, rows)))
        layout = find_layout(rows)
        if self._is_one_column(rows, layout.first_row, layout.has_numbers):
            self._separator = ONE_COLUMN
            rows, ends = self._first_rows(lines)
            layout = find_layout(rows)
        self._width = len(layout.header)
        self._lines_skipped = ends[layout.first_row - 1] if layout.first_row else 0
        self._start = sum(map(len, raw_lines[: self._lines_skipped]))
        if not self._start and head.startswith(codecs.BOM_UTF8):
            self._start = len(codecs.BOM_UTF8)
        last_rows = [self._cells(line.decode("utf-8-sig", "replace")) for line in tail[1:][-50:]]
        footer = footer_length(last_rows, self._width)
        self._end = size - sum(map(len, tail[len(tail) - footer :]))
        self._is_cut_short = not footer and not tail[-1].endswith((b"\n", b"\r"))
        # PyArrow takes a quote after a space as text, and lets an unclosed one swallow rows.
        is_unclosed = (size <= HEAD_BYTES and head.count(b'"') % 2) or tail[-1].count(b'"') % 2
        self._is_padded = any(f'{self._separator} "' in line for line in lines)
        self._needs_care = is_unclosed or self._is_padded
        self._is_quoted = b'"' in head
        is_whole = len(rows) < SAMPLE_ROWS and size <= HEAD_BYTES
        body = rows[layout.first_row : len(rows) - footer if is_whole else None]
        super().__init__(name, layout.header, self._columns_of(filter(self._is_data, body)))
        self.delimiter = self._separator if self._separator in ";\t|" else ","
        is_european = self._separator == ";" and any(re.search(r"\d,\d", line) for line in lines)
        self.decimal = decimal or decimal_mark(chain(*body[:50])) or ("," if is_european else None)
        skipped = last_rows[len(last_rows) - footer :]
        if any(not is_blank(row) and not is_remark(row, self._width) for row in skipped):
            self.notes.append(TOTALS_SKIPPED)

    def _reader(self, lines: Any, strict: bool = False, trim: bool = True) -> Any:
        return csv.reader(lines, delimiter=self._separator, skipinitialspace=trim, strict=strict)

    def _cells(self, line: str) -> list[str]:
        return list(next(self._reader([line]), []))

    def _first_rows(self, lines: list[str]) -> tuple[list[list[str]], list[int]]:
        """The first records, and the line on which each ends."""
        reader = self._reader(lines)
        found = [(row, reader.line_num) for row in islice(reader, SAMPLE_ROWS)]
        return [row for row, _ in found], [end for _, end in found]

    def _is_one_column(self, rows: list[list[str]], first_row: int, has_numbers: bool) -> bool:
        """Whether the separator is really a space in a label, or a decimal comma."""
        if self._separator == " ":
            return not has_numbers
        is_split_number = all(
            len(r) <= 2 and "".join(r).lstrip("-").isdecimal() for r in rows[1:] if r
        )
        return self._separator == "," and first_row == 1 and len(rows[0]) == 1 and is_split_number

    def _is_data(self, row: Row) -> bool:
        if self._width == 1:  # here a blank line is a missing value, and keeps the rows aligned
            return True
        return not (len(row) < self._width and (is_blank(row) or is_remark(row, self._width)))

    def _columns_of(self, rows: Any) -> list[Cells]:
        padded = [[*row, *[""] * (self._width - len(row))][: self._width] for row in rows]
        return [from_strings(cells) for cells in zip(*padded, strict=True)]

    def _types(self, names: list[str]) -> tuple[dict[str, Any], str]:
        """The cheapest type that the sample allows for each column, and the decimal mark."""

        def all_match(name: str, mark: str) -> bool:
            cells = self.sample[name].cells
            pattern = rf"^(-?\d+([{mark}]\d+)?([eE][+-]?\d+)?|NA|NaN|nan|)$"
            is_doubtful = "," in (mark, self.decimal)
            shows_mark = rf"^-?0[{mark}]|[{mark}](\d\d?|\d{{4,}})$" if is_doubtful else ""
            return bool(matches(cells, pattern).all() and matches(cells, shows_mark).any())

        few = [n for n in names if n in self.sample and self.sample[n].distinct <= 30]
        many = [n for n in names if n in self.sample and n not in few]
        marked = [n for n in many if matches(self.sample[n].cells, ",").any() and all_match(n, ",")]
        mark = "," if marked else "."
        types = dict.fromkeys(names, pa.string())
        types |= dict.fromkeys(few, pa.dictionary(pa.int32(), pa.string()))
        fractional = [n for n in many if matches(self.sample[n].cells, rf"[{mark}]").any()]
        return types | {name: pa.float64() for name in fractional if all_match(name, mark)}, mark

    def _read_fast(self, names: list[str], types: dict[str, Any], mark: str) -> list[Cells]:
        def on_odd_row(row: Any) -> str:
            return "error" if self._is_data(self._cells(row.text)) else "skip"

        with self._open() as file:
            table = arrow_csv.read_csv(
                file.get_stream(self._start, self._end - self._start),
                arrow_csv.ReadOptions(column_names=self.stored_names, block_size=4 << 20),
                arrow_csv.ParseOptions(
                    delimiter=self._separator,
                    newlines_in_values=self._is_quoted,
                    ignore_empty_lines=self._width > 1,
                    invalid_row_handler=on_odd_row,
                ),
                arrow_csv.ConvertOptions(
                    include_columns=names, column_types=types, decimal_point=mark
                ),
            )
        return list(table.columns)

    @cached_property
    def _read_slowly(self) -> dict[str, Cells]:
        """Rows of uneven length, which PyArrow refuses: short ones are padded."""
        with self._open() as file:
            content = file.get_stream(self._start, self._end - self._start).read()
        try:
            text = content.decode()
        except UnicodeDecodeError as error:
            line = self._lines_skipped + content.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"Line {line:,} of {quoted(self.name)} is not UTF-8 text. "
                "Name the file's encoding with --encoding, such as cp1251."
            ) from error
        trim = self._is_padded or self._separator == " "
        reader = self._reader(io.StringIO(text, newline=""), strict=True, trim=trim)

        def fault(cause: str) -> InputError:
            line = self._lines_skipped + reader.line_num
            return InputError(f"Line {line:,} of {quoted(self.name)} {cause}")

        rows = []
        try:
            for row in filter(self._is_data, reader):
                if not is_blank(row[self._width :]):
                    raise fault(
                        f"has {len(row)} fields, and the table has {self._width}: "
                        f"{quoted(self.delimiter.join(row))}. Put quotes around a value that "
                        "holds the separator."
                    )
                rows.append(row)
        except csv.Error as error:
            raise fault(
                f"has a stray or unclosed quote ({error}). Was the file cut off?"
            ) from error
        if self._is_cut_short and len(rows[-1]) < self._width:
            raise fault("stops in the middle of a row. The file looks cut off.")
        return dict(zip(self.stored_names, self._columns_of(rows), strict=True))

    def read(self, columns: list[str], verbatim: bool) -> list[Cells]:
        attempts = [(dict.fromkeys(columns, pa.string()), ".")]
        if not verbatim:
            attempts.insert(0, self._types(columns))
        for types, mark in [] if self._needs_care else attempts:
            try:
                return self._read_fast(columns, types, mark)
            except pa.ArrowInvalid:  # something further down contradicts the sample
                continue
        return [self._read_slowly[name] for name in columns]
