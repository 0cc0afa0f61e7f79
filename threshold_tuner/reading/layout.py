"""Where the table sits among titles, notes and totals."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from .labels import MAYBE_MISSING, MISSING

Row = Sequence[str]
ROWS_EXAMINED = 100
_NUMBER = re.compile(
    r"['\"]?(?:[\w.]+\()?[\[(\s]*[+−-]?[$€£₽]?\s?[.,]?\d[\d\s.,'eE+−-]*(?:[%$€£₽\])].*|, \w+=.*)?"
)
_TOTAL = re.compile(
    r"(?i)(grand |sub)?(totals?|sum|mean|average|итого?|всего|среднее|ҳамагӣ|ҷамъ|summe|gesamt)"
    r"( \w+)?\s*:?"
)


@dataclass(frozen=True)
class Layout:
    header: list[str]
    first_row: int  # of data
    has_numbers: bool


def is_blank(row: Row) -> bool:
    return not any(cell.strip() for cell in row)


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def _is_filled(cell: str) -> bool:
    key = cell.strip().casefold()
    return key not in MISSING and key not in MAYBE_MISSING


def is_remark(row: Row, width: int) -> bool:
    """A comment line, a code fence or Excel's `sep=` line."""
    first = row[0].strip() if row else ""
    is_comment = (
        first.startswith("#") and _is_filled(first) and sum(map(_is_filled, row)) < max(width, 2)
    )
    return is_comment or first.startswith(("```", "sep="))


def _is_index_header(row: Row, below: Sequence[Row], numeric: list[int]) -> bool:
    """pandas names columns 0, 1, 2 when nobody else has."""
    cells = [(row[column].strip(), column) for column in numeric if _is_number(row[column])]
    if not cells or [cell for cell, _ in cells] != [str(i) for i in range(len(cells))]:
        return False
    is_fractional = [all(not r[column].strip().isdecimal() for r in below) for _, column in cells]
    return all(is_fractional) or sum(is_fractional) >= 2


def find_layout(rows: Sequence[Row]) -> Layout:
    """The header and the first data row, from the first rows of a file or sheet."""
    filled = [row for row in rows[:ROWS_EXAMINED] if not is_blank(row) and not is_remark(row, 0)]
    if not filled:
        return Layout([], len(rows), False)
    widths = Counter(len(row) for row in filled)
    width = max(widths, key=lambda size: (widths[size] * (1 if size > 1 else 0.25), size))
    lines = {
        index: [*row, *[""] * (width - len(row))]
        for index, row in enumerate(rows[:ROWS_EXAMINED])
        if not is_blank(row) and not is_remark(row, width)
    }
    later = list(lines.values())[len(lines) // 2 :]
    numeric = [
        column
        for column in range(width)
        if 2 * sum(_is_number(row[column]) for row in later)
        >= max(sum(_is_filled(row[column]) for row in later), 1)
    ]
    seen = [
        Counter(row[column] for row in {tuple(r) for r in lines.values()})
        for column in range(width)
    ]

    def is_data(row: Row) -> bool:
        numbers = sum(_is_number(row[column]) for column in numeric)
        words = sum(_is_filled(row[column]) for column in numeric) - numbers
        repeats = any(
            _is_filled(row[c]) and seen[c][row[c]] > 1 for c in range(width) if c not in numeric
        )
        # One bad cell does not make a header of a row that has a fraction or a repeated value.
        is_spoiled = numbers == words == 1 and any(
            _is_number(row[c]) and (seen[c][row[c]] > 1 or "." in row[c]) for c in numeric
        )
        # A column may be named after one of its values, so a header has to have come first.
        earlier = takewhile(lambda other: other is not row, lines.values())
        has_header = any(
            sum(map(_is_filled, other)) >= sum(map(_is_filled, row)) for other in earlier
        )
        return numbers > words or (repeats and (has_header or not words)) or is_spoiled

    order = list(lines)
    if not numeric:  # a file of labels alone: its header is a value that never comes again
        top = lines[order[0]]
        has_header = not any(
            top[c] == row[c] for row in list(lines.values())[1:] for c in range(width)
        )
        return Layout(list(top) if has_header else _numbered(width), order[0] + has_header, False)
    verdicts = [is_data(row) for row in lines.values()]
    start = next((i for i in range(len(order)) if all(verdicts[i : i + 3])), len(order) - 1)
    candidates = [i for i in range(start) if not verdicts[i]]
    if _is_index_header(
        lines[order[start]], [lines[i] for i in order[start + 1 :]], numeric
    ) and start + 1 < len(order):
        candidates = [start]
    if candidates:
        best = max(candidates, key=lambda i: (sum(map(_is_filled, lines[order[i]])), i))
        header = list(lines[order[best]])
        used = sum(any(row[c].strip() for row in later) for c in range(width))
        if sum(map(_is_filled, header)) >= min(2, used - (not header[0].strip())):
            if len(rows[order[best]]) == width - 1 and any(row[-1].strip() for row in later):
                header.insert(0, header.pop())  # R gives its row names no heading
            header[0] = header[0].removeprefix("# ")  # as numpy.savetxt writes it
            return Layout(header, order[best] + 1, True)
    return Layout(_numbered(width), order[verdicts.index(True) if any(verdicts) else 0], True)


def _numbered(width: int) -> list[str]:
    return [f"column_{number}" for number in range(1, width + 1)]


def footer_length(last_rows: Sequence[Row], width: int) -> int:
    """How many of the last rows are blank, remarks or totals."""
    footer = 0
    for row in reversed(last_rows):
        words = [cell.strip() for cell in row if cell.strip() and not _is_number(cell)]
        earlier = last_rows[: len(last_rows) - footer - 1]
        # "average" can be a rating too, and then it appears more than once.
        is_total = (
            len(words) == 1
            and _TOTAL.fullmatch(words[0])
            and not any(words[0] == cell.strip() for other in earlier for cell in other)
        )
        if not (is_blank(row) or is_remark(row, width) or is_total):
            break
        footer += 1
    return footer
