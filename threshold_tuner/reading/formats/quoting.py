"""Quotes in delimited text, settled before the parser sees them.

Every parser lets a stray quote swallow the lines after it, and none reports that.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from threshold_tuner.metrics import Array, Message
from threshold_tuner.reading.tables.arrow import matches

from .marks import after, between_pairs, line_starts, places, unpacked

MAX_CELL_BYTES = 64 << 20
_DOUBLED = rb'"((?:[^"]++|"")*+)'
_ESCAPED = rb'(?s)"((?:[^"\\]++|\\.)*+)'  # as Spark writes it
_NUMBERS = (r"(0|-?[1-9]\d*)%?", r"[-+]?(\d*[.,]\d+([eE][-+]?\d+)?%?|\d+e-\d+|[01])")
_NOTHING = r"$.^"
_COLUMNS_COMPARED = 300
_LOOK_AHEAD = 1 << 16  # bytes
_FEW_LINES = 10  # so few can have a row's number of fields by chance
_MANY_LINES = 50  # so many rows like the table's own are not pasted into a cell


class BadLine(Exception):
    """Its arguments are the line's number within a block, from 0, and a `Message` of its fault."""


@dataclass(frozen=True)
class Block:
    """Whole rows, with standard quoting."""

    text: bytes
    size: int  # of the text as it was written
    continued: int = 0  # line breaks inside cells
    stray: int | None = None  # the first line with an unclosed quote that was kept as text


@dataclass(frozen=True)
class Shape:
    """Patterns for a line that is a whole row. Until they are known, no line passes for one."""

    width: int = 0
    loose: str = _NOTHING  # any number may be missing
    strict: str = _NOTHING

    @classmethod
    def of(cls, delimiter: str, width: int, rows: Sequence[Sequence[str]]) -> Shape:
        def form_of(cells: Sequence[str]) -> str | None:
            shares = {
                f: np.mean([bool(re.fullmatch(f, c.strip())) for c in cells]) for f in _NUMBERS
            }
            return next((form for form, share in shares.items() if share >= 0.8), None)

        def pattern(ending: str) -> str:
            text = rf'("[^"]*"|[^{delimiter}]*)'
            cells = (rf' *"?({form}{ending})"? *' if form else text for form in forms)
            return "^" + f"[{delimiter}]".join(cells) + r"\s*$" * (len(forms) == width)

        forms = list(map(form_of, list(zip(*rows[:20], strict=True))[:_COLUMNS_COMPARED]))
        if width < 2 or not forms:
            return cls(width)
        is_telling = any(forms) or delimiter == "\t"
        return cls(
            width, pattern(r"|(?i:na|nan|null|none)?"), pattern("") if is_telling else _NOTHING
        )


class Quotes:
    """The quotes in some lines that start with a row."""

    def __init__(self, text: bytes, is_last: bool, delimiter: str, shape: Shape) -> None:
        self._text, self._is_last, self._shape = text, is_last, shape
        self._mark = delimiter.encode()

    def settled(self) -> Block:
        """The rows that end within these lines, which may be none."""
        if b'"' not in self._text:
            return Block(self._text, len(self._text))
        if (block := self._as_written()) is None:
            return self._mended()
        # A lone \" near the end may close its cell or not. Only the next lines can tell.
        text, last = block.text, block.text.rfind(b'"', -_LOOK_AHEAD) - 1
        is_escape = last >= 0 and text.startswith(b"\\", last)
        if is_escape and not self._is_last and text.find(b'\\"') == last:
            above = text[: self._ends[self._ends <= last].max(initial=0)]
            return Quotes(above, False, self._mark.decode(), self._shape).settled()
        return block

    @cached_property
    def _ends(self) -> Array:
        """Where each line ends, its line break included."""
        ends = np.flatnonzero(unpacked(line_starts(self._text)))
        return np.append(ends[ends < len(self._text)], len(self._text))

    @cached_property
    def _quote_count(self) -> int:
        return self._text.count(b'"')

    @cached_property
    def _has_escapes(self) -> bool:
        return b'\\"' in self._text

    def _lines_like(self, pattern: str) -> Array:
        buffers = [None, pa.py_buffer(np.append(0, self._ends)), pa.py_buffer(self._text)]
        return matches(pa.Array.from_buffers(pa.large_binary(), len(self._ends), buffers), pattern)

    @cached_property
    def _may_be_row(self) -> Array:
        return self._lines_like(self._shape.loose)

    @cached_property
    def _is_row(self) -> Array:
        return self._lines_like(self._shape.strict)

    @cached_property
    def _breaks_in_cells(self) -> Array | None:
        """None unless each quote stands at the edge of a cell."""
        text = self._text if self._text.endswith(b"\n") else self._text + b"\n"
        quotes, breaks = places(text, b'"'), places(text, b"\n") | places(text, b"\r")
        quoted = between_pairs(quotes)
        bare = ~(quoted | quotes | breaks | places(text, self._mark))
        return None if ((after(bare) & quotes) | (after(quotes) & bare)).any() else quoted & breaks

    def _as_written(self) -> Block | None:
        """The rows, if each quote stands at the edge of a cell and no cell holds two rows."""
        if (breaks := self._breaks_in_cells) is None:
            return None
        if not breaks.any():
            return Block(self._text, len(self._text))
        is_inside = unpacked(breaks)[self._ends - 1]
        is_inside[-1] |= unpacked(breaks)[len(self._text)]
        if is_inside.all() or (self._is_last and is_inside[-1]):
            return None
        lines = len(is_inside) - int(is_inside[::-1].argmin())
        size, inner = int(self._ends[lines - 1]), np.flatnonzero(is_inside[:lines])
        if (self._may_be_row[inner] & self._may_be_row[inner + 1]).any():
            return None
        return Block(self._text[:size], size, len(inner))

    def _line(self, number: int) -> bytes:
        return self._text[self._ends[number - 1] if number else 0 : self._ends[number]]

    def _holds_rows(self, cell: bytes, first: int, last: int) -> bool:
        """Whether a cell that is closed lines later is two stray quotes with rows between."""
        lines = last - first + 1
        is_row = (self._is_row if lines < _FEW_LINES else self._may_be_row)[first : last + 1]
        has_whole_ends = all(
            self._line(n).count(self._mark) >= self._shape.width - 1 for n in (first, last)
        )
        if not has_whole_ends or is_row.sum() < max(2, lines / 2):
            return False
        has_plain_quotes = self._breaks_in_cells is None and not self._has_escapes
        is_ditto = cell.startswith(self._mark) or cell.endswith(self._mark)
        quotes_every_row = self._quote_count >= len(self._ends) - lines > 2
        if (b'""' in cell or quotes_every_row) and not (has_plain_quotes or is_ditto):
            return False
        if has_plain_quotes or lines >= _MANY_LINES:
            return True
        raise BadLine(first, Message("cell or rows", lines=lines))

    def _check_stray(self, line: int, is_closed: bool) -> None:
        """A quote can be plain text only in a line that is a whole row without it."""
        own = self._line(line)
        is_at_the_end = line == len(self._ends) - 1
        below = b"" if is_closed or is_at_the_end else self._line(line + 1)
        is_cut = is_at_the_end and not is_closed and not own.endswith((b"\r", b"\n"))
        marks = re.sub(b'(?<![^%b])"[^"]*"(?![^%b\r\n])' % (self._mark, self._mark), b"", own)
        is_whole = marks.count(self._mark) == self._shape.width - 1
        if (
            is_cut
            or not is_whole
            or (below.strip() and below.count(self._mark) < self._shape.width - 1)
        ):
            raise BadLine(line, Message("quote never closed"))

    def _styles(self) -> list[bytes]:
        """How a quote inside a cell may be written here, the likelier way first."""
        if not self._has_escapes:
            return [_DOUBLED]
        without = Quotes(
            re.sub(rb'\\["\\]', b"..", self._text), self._is_last, self._mark.decode(), self._shape
        )
        is_spark = re.search(rb'\\"[^"\r\n%b]' % self._mark, self._text) or without._as_written()
        return [_ESCAPED, _DOUBLED] if is_spark else [_DOUBLED, _ESCAPED]

    def _mended(self) -> Block:
        """Goes from one cell that starts with a quote to the next, and rewrites each as needed."""
        text, edge = self._text, self._mark + b"\r\n"
        padding = b"" if self._mark == b" " else b" *"
        opening = re.compile(b'(?<![^%b])%b"' % (edge, padding))
        closing = re.compile(b'"%b(?![^%b])' % (padding, edge))
        styles = list(map(re.compile, self._styles()))
        can_wait = not self._is_last and len(text) < MAX_CELL_BYTES
        mended, position, continued, whole = bytearray(), 0, 0, (0, 0, 0)
        stray = None
        while found := opening.search(text, position):
            start, quote = found.start(), found.end() - 1
            line = int(self._ends.searchsorted(quote, "right"))
            mended += text[position:start]
            if (row_start := self._ends[line - 1] if line else 0) >= position:
                whole = (len(mended) - (start - row_start), int(row_start), continued)
            bodies = [body for style in styles if (body := style.match(text, quote))]
            if can_wait and len(text) in (body.end() for body in bodies):
                return Block(bytes(mended[: whole[0]]), *whole[1:], stray)
            body = next((each for each in bodies if closing.match(text, each.end())), None)
            last = int(self._ends.searchsorted(body.end(), "right")) if body else line
            if body and (last == line or not self._holds_rows(body[1], line, last)):
                cell, continued = body[1], continued + last - line
                if body.re.pattern == _ESCAPED:
                    cell = re.sub(rb'\\(["\\])', rb"\1", cell).replace(b'"', b'""')
                position = next(closing.finditer(text, body.end())).end()
            else:
                cell = re.split(b"[%b]" % edge, text[start : self._ends[line]], maxsplit=1)[0]
                is_closed = cell.count(b'"') % 2 == 0
                if self._shape.width and not body:
                    self._check_stray(line, is_closed)
                stray = line if stray is None and not is_closed else stray
                position, cell = start + len(cell), cell.replace(b'"', b'""')
            mended += b'"%b"' % cell
        return Block(bytes(mended) + text[position:], len(text), continued, stray)
