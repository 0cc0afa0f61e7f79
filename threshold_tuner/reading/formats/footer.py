"""Totals, signatures and notes below a table. A word such as "average" is never enough."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from threshold_tuner.metrics import Array
from threshold_tuner.reading.tables.arrow import from_strings
from threshold_tuner.reading.tables.numbers import parse_numbers

from .layout import Row, is_blank, is_number, is_remark

MOST_LINES_OF_TEXT = 12
_SUM = re.compile(
    r"(?i)\b((sub|grand)?tota(l|ls|le|ux|al)|sum[ma]?[ae]?|count|итог[ои]?|всего|сумма|разом|"
    r"ҳамагӣ|ҷамъ\w*|gesamt\w*|ergebnis|razem|celkem|toplam|总计|合计|合計|総計|합계)\b"
)
_MEAN = re.compile(
    r"(?i)\b(mean|average|avg|overall|средн\w+|миёна|mittelwert|moyenne|promedio|m[eé]dia|平均)\b"
)


@dataclass(frozen=True)
class Footer:
    rows: int = 0
    with_text: int = 0

    @property
    def notes(self) -> list[str]:
        lines = "1 line" if self.with_text == 1 else f"{self.with_text} lines"
        return [f"Skipped {lines} of totals or notes below the table."] if self.with_text else []


class _Column:
    """A column's cells in the rows above a possible footer."""

    def __init__(self, cells: Sequence[str], is_whole: bool) -> None:
        self.cells, self._is_whole = [cell.strip() for cell in cells], is_whole
        self.is_numeric = 2 * sum(map(is_number, self.cells)) > sum(map(bool, self.cells))
        self.is_few_valued = 4 * len(set(self.cells)) <= len(self.cells)

    @cached_property
    def _numbers(self) -> Array:
        numbers = parse_numbers(from_strings(self.cells), decimal=".")
        return numbers[np.isfinite(numbers)]

    def is_summed_up_by(self, cell: str, is_sum: bool) -> bool:
        """Whether the cell is this column's sum or mean, as far as these rows can show."""
        if not (self.is_numeric and is_number(cell)) or len(above := self._numbers) < 3:
            return False
        (value,) = parse_numbers(from_strings([cell]), decimal=".")
        if (np.diff(np.append(above[-10:], value)) == 1).all():  # the next id
            return False
        if value % 1 and not (above % 1).any() and len(above) >= 10:
            return True
        rounding = 0.51 * 10.0 ** -len(f"{value:.12g}".partition(".")[2])
        if not is_sum:
            noise = 0 if self._is_whole else 3 * above.std() / np.sqrt(len(above))
            return bool(value % 1 and abs(value - above.mean()) <= min(rounding, 0.0051) + noise)
        is_far_beyond = len(above) >= 10 and abs(value) > max(3 * np.abs(above).max(), 1)
        return bool(is_far_beyond or (value > 1 and abs(value - above.sum()) <= rounding))


def _is_total(row: Row, columns: list[_Column]) -> bool:
    words = [(i, cell) for i, cell in enumerate(row) if cell and not is_number(cell)]
    if not words or any(len(cell.split()) > 3 for _, cell in words):
        return False
    place, word = words[0]
    is_sum = bool(_SUM.search(word))
    is_first = not any(row[:place])
    if not (is_sum or (is_first and _MEAN.search(word))) or word in columns[place].cells:
        return False
    if is_first and columns[place].is_numeric:  # it stands where an id would
        return True
    pairs = list(zip(row, columns, strict=True))
    has_gap = any(not cell and all(column.cells) for cell, column in pairs)
    if is_first and is_sum and has_gap and len(words) == 1 and columns[place].is_few_valued:
        return True
    summaries = [column.is_summed_up_by(cell, is_sum) for cell, column in pairs if is_number(cell)]
    return len(words) == 1 and 2 * sum(summaries) >= len(summaries) > 0


def _is_note(row: Row, columns: list[_Column], is_apart: bool) -> bool:
    """A sentence on a line of its own, which is set apart or stands where no sentence belongs."""
    cells = [(cell, column) for cell, column in zip(row, columns, strict=True) if cell]
    if len(cells) != 1 or len(row) == 1:
        return False
    ((cell, column),) = cells
    is_misplaced = column.is_numeric or column.is_few_valued
    is_sentence = " " in cell and not is_number(cell) and cell not in column.cells
    return is_sentence and (is_apart or is_misplaced)


def find_footer(first: Sequence[Row], last: Sequence[Row], width: int, is_whole: bool) -> Footer:
    """Which of the `last` rows are below the table. With `is_whole`, they are all of its rows."""

    def is_empty(row: Row) -> bool:
        return is_blank(row) or is_remark(row, width)

    def fitted(row: Row) -> list[str]:
        cells = [cell.strip() for cell in row]
        if any(cells[width:]):  # a note with a comma in it
            cells = [" ".join(cells)]
        return [*cells, *[""] * width][:width]

    filled = [index for index, row in enumerate(last) if not is_empty(row)]
    start = filled[-1] + 1 if filled else 0
    earlier = [] if is_whole else [row for row in first if row not in last]
    has_only_words = True  # below the row in hand: a signature may follow totals in any shape
    for index in filled[: -MOST_LINES_OF_TEXT - 1 : -1]:
        row, is_apart = fitted(last[index]), index > 0 and is_blank(last[index - 1])
        if sum(map(bool, row)) > 1 and not (
            _SUM.search(text := " ".join(row)) or _MEAN.search(text)
        ):
            if sum(map(is_number, row)) >= max(1, sum(map(is_number, last[filled[0]]))):
                break
            has_only_words = has_only_words and not any(map(is_number, row))
            continue
        above = [fitted(other) for other in (*earlier, *(last[i] for i in filled if i < index))]
        if not above:
            break
        columns = [_Column(cells, is_whole) for cells in zip(*above, strict=True)]
        is_next = all(map(is_empty, last[index + 1 : start]))
        is_total = (is_next or has_only_words) and _is_total(row, columns)
        if is_total or (is_next and _is_note(row, columns, is_apart)):
            start = index
        elif any(is_number(cell) for cell in row):
            break
    while start and is_empty(last[start - 1]):
        start -= 1
    return Footer(len(last) - start, sum(index >= start for index in filled))
