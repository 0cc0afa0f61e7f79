"""CSV and its relatives. The shape comes from the first lines, and the rest is read in blocks."""

import codecs
import re
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import chain, takewhile
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import ConvertOptions

from threshold_tuner.metrics import InputError, Message
from threshold_tuner.reading.tables.arrow import Cells, from_numpy, from_strings, matches
from threshold_tuner.reading.tables.contents import Contents
from threshold_tuner.reading.tables.lines import Lines
from threshold_tuner.reading.tables.numbers import decimal_mark
from threshold_tuner.reading.tables.table import SAMPLE_ROWS, Table
from threshold_tuner.reading.tables.values import texts_of

from .decoding import Opener
from .footer import Footer, find_footer
from .layout import ROWS_EXAMINED, Layout, find_layout
from .marks import count_empty_lines, count_lines
from .quoting import BadLine, Block, Quotes, Shape
from .splitting import find_delimiter, split_rows, split_table

BLOCK_BYTES = 1 << 20
HEAD_BYTES = 1 << 15
_FORMULA = r"^[\t\r]|^\s*[=+\-@＝＋－＠]"
_HARMLESS = r"^\s*[+-]?([\d., ]*\d[.,]?([eE][+-]?\d+)?%?|(?i:inf|infinity))?\s*$"


def _has_paired_quotes(line: bytes) -> bool:
    return line.count(b'"') % 2 == 0 and b'\\"' not in line


class DelimitedTable(Table):
    _has_stray = False

    def __init__(self, name: str, opener: Opener, decimal: str | None) -> None:
        self.name, self._open, self._shape = name, opener, Shape()
        with opener() as file:
            self._end, start = file.size(), file.read(8 * HEAD_BYTES)
        self._start = len(codecs.BOM_UTF8) * start.startswith(codecs.BOM_UTF8)
        self._mark = find_delimiter(start.decode("utf-8-sig", "replace"), len(start) == self._end)
        self.delimiter = self._mark if self._mark in ";\t|" else ","
        layout, body, above = self._pass_header()
        super().__init__(name, [(cell,) for cell in layout.header])
        footer = self._stop_at_footer(body)
        self.has_header, self.notes = bool(layout.header_rows), footer.notes
        self.margins = self._around = above + Lines(footer=footer.rows)
        self._shape = Shape.of(self._mark, len(self.header), body)
        is_european = self._mark == ";" and re.search(rb"\d,\d", start)
        self.decimal = decimal or decimal_mark(chain(*body)) or ("," if is_european else None)

    def _lines_at(self, start: int, size: int) -> list[bytes]:
        with self._open() as file:
            return bytes(file.read_at(size, start)).splitlines(keepends=True)

    def _pass_header(self) -> tuple[Layout, list[list[str]], Lines]:
        """Moves the start to the first row. Gives the first rows too, and the lines above them."""
        head = self._head(ROWS_EXAMINED)
        lines = self._lines_at(self._start, sum(block.size for block in head))
        rows = self._rows_in(lines[: ROWS_EXAMINED + sum(block.continued for block in head)])
        layout = find_layout(rows)
        heights = [count_lines(f"{' '.join(row)} ".encode()) for row in rows[: layout.first_row]]
        self._start += sum(map(len, lines[: sum(heights)]))
        header = sum(heights[len(heights) - layout.header_rows :])
        body = [row for row in rows[layout.first_row :] if len(row) == len(layout.header)]
        return layout, body, Lines(title=sum(heights) - header, header=header)

    def _stop_at_footer(self, first_rows: list[list[str]]) -> Footer:
        start = max(self._end - 2 * HEAD_BYTES, self._start)
        # The first line may be a piece of one, and a line with half a quote belongs to a cell.
        lines = self._lines_at(start, self._end - start)[start > self._start :]
        last = list(takewhile(_has_paired_quotes, lines[: -ROWS_EXAMINED - 1 : -1]))[::-1]
        is_whole = start == self._start and last == lines
        footer = find_footer(first_rows, self._rows_in(last), len(self.header), is_whole)
        self._end -= sum(map(len, last[len(last) - footer.rows :]))
        return footer

    def _rows_in(self, lines: list[bytes]) -> list[list[str]]:
        text = Quotes(b"".join(lines), True, self._mark, Shape()).settled().text
        return split_rows(text, self._mark) if text else []

    def _line_number(self, start: int, line: int) -> Message:
        with self._open() as file:
            above = count_lines(file.read(start).removeprefix(codecs.BOM_UTF8))
        return Message("line", number=above + line + 1, file=self.name)

    @contextmanager
    def _naming_lines(self, start: int) -> Iterator[None]:
        try:
            yield
        except BadLine as error:
            line, fault = error.args
            raise InputError("bad line", line=self._line_number(start, line), fault=fault) from None

    def _blocks(self, usual_size: int) -> Iterator[tuple[int, Block]]:
        """Whole rows, each lot with its place in the file."""
        start, size = self._start, usual_size
        with self._open() as file:
            while start < self._end:
                text = file.read_at(min(size, self._end - start), start)
                if not (is_last := start + size >= self._end):
                    text = text[: (text.rfind(b"\n") + 1) or text.rfind(b"\r", 0, -1) + 1]
                with self._naming_lines(start):
                    block = Quotes(text, is_last, self._mark, self._shape).settled()
                if block.size:
                    yield start, block
                start, size = start + block.size, usual_size if block.size else 2 * size

    def _head(self, rows: int) -> list[Block]:
        head, size = [], 0
        for _, block in self._blocks(HEAD_BYTES):
            head.append(block)
            rows, size = rows - count_lines(block.text) + block.continued, size + block.size
            if rows <= 0 or (size > BLOCK_BYTES and len(head) > 3):
                break
        return head

    def _split(self, start: int, block: Block, convert: Any) -> tuple[Any, Lines]:
        with self._naming_lines(start):
            rows, comments = split_table(block.text, self._mark, self.stored_names, convert)
            blank = count_lines(block.text) - rows.num_rows - block.continued
            if blank != comments and not 0 < blank - comments <= count_empty_lines(block.text):
                raise BadLine(0, Message("lines do not add up"))
        return rows, Lines(continued=block.continued, blank=blank)

    def read_first_rows(self) -> list[Cells]:
        text = b"".join(block.text for block in self._head(SAMPLE_ROWS))
        # Bytes of another encoding matter only in a column that is used.
        with self._naming_lines(self._start):
            rows, _ = split_table(
                text.decode(errors="replace").encode(), self._mark, self.stored_names
            )
        return list(rows[: SAMPLE_ROWS if text else 0].columns)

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

    def _read_as(self, types: dict[str, Any], mark: str = ".") -> list[Cells]:
        convert = ConvertOptions(
            include_columns=list(types), column_types=types, decimal_point=mark
        )
        parts: list[tuple[Any, Lines]] = []
        waiting: deque[Future[tuple[Any, Lines]]] = deque()
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            for start, block in self._blocks(BLOCK_BYTES):
                if block.stray is not None and not self._has_stray:
                    self._has_stray, line = True, self._line_number(start, block.stray)
                    self.notes.append(Message("stray quote", line=line))
                waiting.append(pool.submit(self._split, start, block, convert))
                if len(waiting) > 2 * pa.cpu_count():  # or the whole text would pile up
                    parts.append(waiting.popleft().result())
            parts += [each.result() for each in waiting]
        self.margins = sum((lines for _, lines in parts), self._around)
        empty = pa.schema(types).empty_table
        return list((pa.concat_tables([rows for rows, _ in parts]) if parts else empty()).columns)

    def read(self, columns: list[str], verbatim: bool) -> list[Cells]:
        with suppress(pa.ArrowInvalid):  # a cell further down is not the number that it should be
            if not verbatim:
                return self._read_as(*self._types(columns))
        return self._read_as(dict.fromkeys(columns, pa.string()))


def _bytes_of(texts: Cells) -> tuple[bytes, bytes]:
    """All the cells' bytes, and the first of each: searched far faster than by any pattern."""
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
    content = np.frombuffer(data or b"", np.uint8)
    initials = content[starts[:-1][np.diff(starts) > 0]]
    return content[starts[0] : starts[-1]].tobytes(), initials.tobytes()


def _field(column: Any, delimiter: str) -> tuple[Cells, int]:
    """A column as it stands in a CSV file, and how many cells a spreadsheet would have run."""
    texts, defused = texts_of(column), 0
    texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    content, initials = _bytes_of(texts)
    if not initials.isalnum() and (runs := matches(texts, _FORMULA)).any():
        runs &= ~matches(texts, _HARMLESS)
        texts = pc.if_else(from_numpy(runs), pc.binary_replace_slice(texts, 0, 0, "'"), texts)
        defused = int(runs.sum())
    if any(mark in content for mark in (b'"', b"\r", b"\n", delimiter.encode())):
        needs_quotes = pc.match_substring_regex(texts, f'["\r\n{delimiter}]')
        doubled = pc.replace_substring(texts, '"', '""')
        texts = pc.if_else(
            needs_quotes, pc.replace_substring_regex(doubled, r"(?s)^(.*)$", r'"\1"'), texts
        )
    return texts, defused


def write_delimited(contents: Contents, file: BinaryIO, delimiter: str, bom: bool) -> list[Message]:
    # PyArrow's writer quotes every string, which would turn numbers kept as written into text.
    flat = contents.flat()
    header, defused = _field(flat.header, delimiter)
    file.write((("\ufeff" if bom else "") + delimiter.join(header.to_pylist()) + "\n").encode())
    separator, line_end = from_strings([delimiter, "\n"])
    for start in range(0, len(flat), 1 << 18):
        fields = [_field(cells[start : start + (1 << 18)], delimiter) for cells in flat.columns]
        defused += sum(count for _, count in fields)
        texts = (texts for texts, _ in fields)
        lines = pc.binary_join_element_wise(*texts, separator, null_handling="replace")
        whole = pa.LargeListArray.from_arrays(from_numpy(np.array([0, len(lines)])), lines)
        file.write(pc.binary_join(whole, line_end)[0].as_buffer())
        file.write(b"\n")
    return [Message("formulas defused", cells=defused)] if defused else []


def as_fields(texts: Sequence[str]) -> list[str]:
    """Each text as it would stand between the commas of a CSV file."""
    return list(_field(from_strings(texts), ",")[0].to_pylist())
