"""Where the table sits below any titles and comments."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import MAYBE_MISSING, MISSING

Row = Sequence[str]
ROWS_EXAMINED = 100
_NUMBER = re.compile(
    r"['\"*]?(?:[\w.]+\()?[\[(\s]*[+−-]?[$€£₽]?\s?[.,]?\d[\d\s.,'eE+−-]*(?:[%$€£₽\])].*|, \w+=.*)?"
)
_FURNITURE = re.compile(r"```\w*|sep=.?|\(\d+ rows?\)")
_RULE = re.compile(r"[|+: ]*-{3,}[-|+: ]*")


@dataclass(frozen=True)
class Layout:
    header: list[str]
    first_row: int  # of data
    header_rows: int  # 0 if there is no header


def is_blank(row: Row) -> bool:
    return not any(cell.strip() for cell in row)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def _is_filled(cell: str) -> bool:
    key = cell.strip().casefold()
    return key not in MISSING and key not in MAYBE_MISSING


def _is_rule(row: Row) -> bool:
    """The line of dashes below the header of a table in Markdown, or from psql or Spark."""
    return bool(_RULE.fullmatch("|".join(row)))


def is_remark(row: Row, width: int) -> bool:
    """A comment, a rule, a code fence, Excel's `sep=` line, or psql's count of rows.

    #1200 and #tag are cells, and so is anything in a line as wide as the table.
    """
    first, rest = row[0].strip() if row else "", row[1:]
    if is_blank(rest) and (_FURNITURE.fullmatch(first) or re.match(r"#+\s", first)):
        return True
    is_comment = first.startswith("#") and (
        first == "#" or (" " in first and not any(map(is_number, rest)))
    )
    return (is_comment and len(row) != width) or _is_rule(row)


def _is_marked(row: Row, width: int) -> bool:
    """numpy.savetxt writes the header as a comment."""
    return row[0] == "#" and len(row) == width + 1


def _filled_cells(row: Row) -> int:
    return sum(map(_is_filled, row))


class _Head:
    """The first lines that hold something, padded to the table's width."""

    def __init__(self, rows: Sequence[Row], width: int) -> None:
        self.numbers = [
            i
            for i, row in enumerate(rows)
            if not is_blank(row) and (_is_marked(row, width) or not is_remark(row, width))
        ]
        self.lines = [[*rows[i], *[""] * (width - len(rows[i]))] for i in self.numbers]
        self.width, self.later = width, self.lines[len(self.lines) // 2 :]
        self.numeric = [
            column
            for column in range(width)
            if 2 * sum(is_number(row[column]) for row in self.later)
            >= max(sum(_is_filled(row[column]) for row in self.later), 1)
        ]
        distinct = set(map(tuple, self.lines))
        self._seen = [Counter(row[column] for row in distinct) for column in range(width)]
        # pandas leaves the heading of its index blank.
        self._sizes = [_filled_cells(line) + (not line[0].strip()) for line in self.lines]

    def is_data(self, index: int) -> bool:
        row, numeric = self.lines[index], self.numeric
        numbers = [column for column in numeric if is_number(row[column])]
        words = sum(_is_filled(row[column]) for column in numeric) - len(numbers)
        if len(numbers) > words:
            return True
        repeated = {
            c for c in range(self.width) if _is_filled(row[c]) and self._seen[c][row[c]] > 1
        }
        # One bad cell does not make a header of a row with a fraction or a repeated number.
        if len(numbers) == words == 1 and (numbers[0] in repeated or "." in row[numbers[0]]):
            return True
        # A column may be named after one of its values, so a header has to have come first.
        has_header = max(self._sizes[:index], default=0) >= self._sizes[index]
        return bool(repeated - set(numeric)) and (has_header or not words)

    def likeness_to_header(self, index: int) -> tuple[int, ...]:
        """A first row whose score is "error" is like a header too, but less than the real one."""
        row = self.lines[index]
        cells = [row[column] for column in self.numeric if _is_filled(row[column])]
        words = sum(-1 if is_number(cell) else 1 for cell in cells)
        roles = sum(names.score_rank(cell) > 0 or names.label_rank(cell) > 0 for cell in cells)
        with_digits = sum(any(map(str.isdigit, cell)) for cell in row)
        return min(self._sizes[index], self.width), roles, words, -with_digits, index

    def is_index_header(self, index: int) -> bool:
        """pandas names columns 0, 1, 2 when nobody else has."""
        row, below = self.lines[index], self.lines[index + 1 :]
        columns = [column for column in self.numeric if is_number(row[column])]
        if (
            not columns
            or not below
            or [row[c].strip() for c in columns] != list(map(str, range(len(columns))))
        ):
            return False
        is_fractional = [
            all(not r[column].strip().isdecimal() for r in below) for column in columns
        ]
        return all(is_fractional) or sum(is_fractional) >= 2

    def header_from(self, row: Row) -> list[str] | None:
        """A row as column names, or None if it is only a title."""
        used = [c for c in range(self.width) if any(line[c].strip() for line in self.later)]
        if _filled_cells(row) < min(2, len(used) - (not row[0].strip())):
            return None
        header = (
            list(row[1:]) if _is_marked(row, self.width) else [row[0].removeprefix("# "), *row[1:]]
        )
        if len(header) > used[-1]:
            return [*header, *[""] * (self.width - len(header))]
        # R gives its row names no heading. Any other extra field is a fault for the reader to name.
        has_row_names = len(header) == self.width - 1 and max(self._seen[0].values()) == 1
        return ["", *header] if has_row_names else header


def find_layout(rows: Sequence[Row]) -> Layout:
    """The header and the first data row, from the first rows of a file or sheet."""
    rows = rows[:ROWS_EXAMINED]
    widths = Counter(len(row) for row in rows if not is_blank(row) and not is_remark(row, 0))
    if not widths:
        return Layout([], len(rows), False)
    width = max(widths, key=lambda size: (widths[size] * (1 if size > 1 else 0.25), size))
    head = _Head(rows, width)
    lines, numbers = head.lines, head.numbers
    if not head.numeric:  # a file of labels alone: its header is a value that never comes again
        has_header = not any(lines[0][c] == row[c] for row in lines[1:] for c in range(width))
        return Layout(
            lines[0] if has_header else _numbered(width), numbers[0] + has_header, int(has_header)
        )
    is_data = [head.is_data(index) for index in range(len(lines))]
    start = next((i for i in range(len(lines)) if all(is_data[i : i + 3])), len(lines) - 1)
    candidates = (
        [start] if head.is_index_header(start) else [i for i in range(start) if not is_data[i]]
    )
    best = max(candidates, key=head.likeness_to_header, default=None)
    if best is not None and (header := head.header_from(rows[numbers[best]])):
        height = 1 + any(map(_is_rule, rows[numbers[best] + 1 :][:1]))
        return Layout(header, numbers[best] + height, height)
    return Layout(_numbered(width), numbers[is_data.index(True) if any(is_data) else 0], 0)


def _numbered(width: int) -> list[str]:
    return [f"column_{number}" for number in range(1, width + 1)]
