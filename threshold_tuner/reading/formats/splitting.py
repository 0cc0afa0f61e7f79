"""Delimited text into cells: one way to find the delimiter, and one parser."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from threshold_tuner.metrics import Message, Remedy
from threshold_tuner.reading.problems import check_width
from threshold_tuner.reading.tables.arrow import take

from .layout import is_blank, is_remark
from .marks import count_breaks
from .quoting import BadLine

ONE_COLUMN = "\x1f"  # a delimiter that never occurs
_QUOTED = re.compile(
    r'(?s)(?<![^\t;|, \r\n])"(?:(?:[^"]++|"")*+|(?:[^"\\]++|\\.)*+)"(?![^\t;|, \r\n])'
)
_CUT_CELL = re.compile(r'(?<=[\t;|,\r\n])"(?:[^"]++|"")*+\Z')
_DECIMAL_COMMA = re.compile(r"(?:^|(?<=[\t;|]))[-+ ]*[\d. ]+,\d[^\t;|,]*(?=[\t;|]|$)")


def find_delimiter(text: str, is_whole: bool) -> str:
    """The mark that most lines hold equally often. Spaces count only where nothing else does."""
    text = _QUOTED.sub("q", text)
    text = text if is_whole else _CUT_CELL.sub("", text)
    lines = [line.strip(" ") for line in re.split(r"[\r\n]+", text, maxsplit=100)]
    lines = list(filter(None, lines[:100]))
    lines = [line for line in lines if not is_remark([line], 2)] or lines
    lines = [_DECIMAL_COMMA.sub("0", line) if re.search("[\t;|]", line) else line for line in lines]

    def fit(mark: str) -> tuple[bool, int]:
        counts = Counter(line.count(mark) for line in lines if mark in line)
        return 2 * counts.total() >= len(lines) > 0, max(counts.values(), default=0)

    best = max("\t;|,", key=fit)
    if not fit(best)[0]:
        has_numbers = any(re.search(r"(^| )[-+.]*\d[\d.eE+-]*( |$)", line) for line in lines[1:])
        return " " if fit(" ")[0] and has_numbers else ONE_COLUMN
    is_split_number = all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[1:])
    return ONE_COLUMN if is_split_number and best not in lines[0] else best


def _parse(
    text: bytes,
    delimiter: str,
    names: Sequence[str],
    convert: Any = None,
    uneven: list[Any] | None = None,
    keep_blank: bool = False,
) -> Any:
    """A row of another length is an error, unless there is a list of `uneven` ones to add it to."""

    def set_aside(row: Any) -> str:
        (uneven if uneven is not None else []).append(row)
        return "skip"

    return arrow_csv.read_csv(
        pa.BufferReader(text or b"\n"),
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
        arrow_csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=not keep_blank,
            invalid_row_handler=None if uneven is None else set_aside,
        ),
        convert or arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )


def _squeezed(text: bytes, delimiter: str) -> bytes:
    """Columns that are lined up with spaces, with one space between them."""
    if delimiter != " ":
        return text
    return re.sub(rb'("[^"\r\n]*")|(?<![^\r\n]) +| +(?![^ \r\n])', rb"\1", text)


def _padded(row: Any, delimiter: str, width: int) -> bytes:
    extra = row.actual_columns - width
    text: str = row.text.rsplit(delimiter, extra)[0] if extra > 0 else row.text
    return f"{text}{delimiter * -extra}\n".encode()


def split_rows(text: bytes, delimiter: str) -> list[list[str]]:
    """The cells of a few rows of any lengths, blank ones included."""
    uneven: list[Any] = []
    text = _squeezed(text, delimiter).decode(errors="replace").encode()
    single = _parse(text, delimiter, ["0"], uneven=uneven, keep_blank=True)
    rows = [[cell] for cell in single.column(0).to_pylist()]
    check_width(width := max((row.actual_columns for row in uneven), default=1))
    padded = b"".join(_padded(row, delimiter, width) for row in uneven)
    columns = _parse(padded, delimiter, list(map(str, range(width)))).to_pydict().values()
    for row, cells in zip(uneven, zip(*columns, strict=True), strict=True):
        rows.insert(row.number - 1, list(cells[: row.actual_columns]))
    return rows


def _is_remark(row: Any, delimiter: str, width: int) -> bool:
    return not row.text.strip() or is_remark(row.text.split(delimiter), width)


def _check_uneven(row: Any, text: bytes, delimiter: str, width: int) -> None:
    extra = row.actual_columns - width
    if extra > 0 and not is_blank(row.text.rsplit(delimiter, extra)[1:]):
        advice = Message("quote the separator")
    elif extra < 0 and delimiter == " ":
        advice = Message("gap among spaces")
    elif extra < 0 and text.endswith(row.text.encode()):
        raise BadLine(count_breaks(text), Message("stops in mid-row"))
    else:
        return
    start = next(re.finditer(b"(?<![^\r\n])%b(?![^\r\n])" % re.escape(row.text.encode()), text))
    raise BadLine(
        count_breaks(text[: start.start()]),
        Message("uneven row", fields=row.actual_columns, width=width, text=row.text, advice=advice),
    )


def split_table(
    text: bytes, delimiter: str, names: Sequence[str], convert: Any = None
) -> tuple[Any, int]:
    """Rows under these names, short ones padded, and how many comments were passed over."""
    width = len(names)
    keep_blank = width == 1  # there it is a missing value, and keeps the rows aligned
    try:
        return _parse(text, delimiter, names, convert, keep_blank=keep_blank), 0
    except pa.ArrowInvalid:
        text = _squeezed(text, delimiter)  # not sooner, as two spaces may hold an empty cell
    try:
        text.decode()
    except UnicodeDecodeError as error:
        fault = Message("not UTF-8", choose=Remedy("encoding"))
        raise BadLine(count_breaks(text[: error.start]), fault) from error
    uneven: list[Any] = []
    even = _parse(text, delimiter, names, convert, uneven, keep_blank)
    places = np.ones(even.num_rows + len(uneven), bool)
    places[[row.number - 1 for row in uneven]] = False
    rows = [row for row in uneven if not _is_remark(row, delimiter, width)]
    for row in rows:
        _check_uneven(row, text, delimiter, width)
    padded = _parse(
        b"".join(_padded(row, delimiter, width) for row in rows), delimiter, names, convert
    )
    order = np.concatenate([np.flatnonzero(places), [row.number - 1 for row in rows]]).argsort()
    return take(pa.concat_tables([even, padded]), order), len(uneven) - len(rows)
