"""Totals, signatures and notes below a table. A word such as "average" is never enough."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from threshold_tuner.metrics import Array, Message
from threshold_tuner.reading.tables.arrow import from_strings
from threshold_tuner.reading.tables.numbers import parse_numbers

from .layout import Row, is_blank, is_number, is_remark

MOST_LINES_OF_TEXT = 12
_SUM = re.compile(
    r"(?i)((grand|overall|общий|общая) ?)?((sub ?)?tota(ls?|le|ux|al)|sum(m[ea]|a)?|count|all|"
    r"итого?|всего|сумма|разом|ҳамагӣ|ҷамъ|gesamt\w*|ergebnis|razem|celkem|toplam|总计|合计|合計|"
    r"総計|합계)( (g[eé]n[eé]rale?|geral|rows|cases|(по|for|of|за) .*))? ?:?"
)
_MEAN = re.compile(
    r"(?i)(mean|average|avg|overall|среднее|миёна|mittelwert|moyenne|promedio|m[eé]dia|平均) ?:?"
)


@dataclass(frozen=True)
class Footer:
    rows: int = 0
    with_text: int = 0

    @property
    def notes(self) -> list[Message]:
        return [Message("footer skipped", lines=self.with_text)] if self.with_text else []


def _numbers(cells: Sequence[str]) -> Array:
    return parse_numbers(from_strings(cells), decimal=".")


class _Column:
    """A column's cells in the rows above a possible footer. With `is_whole`, all of them."""

    def __init__(self, cells: Sequence[str], is_whole: bool) -> None:
        self.cells, self._is_whole = cells, is_whole
        self.is_numeric = 2 * sum(map(is_number, cells)) > sum(map(bool, cells))

    @cached_property
    def _above(self) -> Array:
        numbers = _numbers(self.cells)
        return numbers[np.isfinite(numbers)]

    def meaning_of(self, cell: str) -> str:
        """Whether a number is this column's "sum", its "mean", "ordinary" or "unknown"."""
        above, (value,) = self._above, _numbers([cell])
        if len(above) < 3 or not np.isfinite(value):
            return "unknown"
        if (np.diff(np.append(above[-10:], value)) == 1).all():  # the next id
            return "ordinary"
        rounding = 0.51 * 10.0 ** -max(len(f"{value:.12g}".partition(".")[2]), 1)
        is_far_beyond = len(above) >= 10 and abs(value) > max(3 * np.abs(above).max(), 1)
        if is_far_beyond or (value > 1 and abs(value - above.sum()) <= rounding):
            return "sum"
        if not value % 1:
            return "ordinary"
        if not (above % 1).any() or (
            self._is_whole and abs(value - above.mean()) <= min(rounding, 0.0051)
        ):
            return "mean"
        return "ordinary" if self._is_whole else "unknown"


def _is_total(row: Row, columns: list[_Column]) -> bool:
    pairs = [(cell, column) for cell, column in zip(row, columns, strict=True) if cell]
    words = [(cell, column) for cell, column in pairs if not is_number(cell)]
    found = Counter(column.meaning_of(cell) for cell, column in pairs if is_number(cell))
    if not words:
        return 1 < found["sum"] == len(pairs) < len(row)
    word, column = words[0]
    if not _is_heading(word) or word in column.cells:
        return False
    if column.is_numeric and word == pairs[0][0]:  # it stands where an id would
        return True
    needed = found["sum"] if _SUM.fullmatch(word) else found["mean"]
    return len(words) == 1 and needed > 0 and found["sum"] + found["mean"] > found["ordinary"]


def _is_heading(cell: str) -> bool:
    return bool(_SUM.fullmatch(cell) or _MEAN.fullmatch(cell))


def _is_note(row: Row, columns: list[_Column], is_apart: bool) -> bool:
    """A sentence on a line of its own, which is set apart or stands where a number belongs."""
    (cell, column), *others = [pair for pair in zip(row, columns, strict=True) if pair[0]]
    is_sentence = " " in cell and not is_number(cell) and cell not in column.cells
    return is_sentence and not others and len(row) > 1 and (is_apart or column.is_numeric)


def find_footer(first: Sequence[Row], last: Sequence[Row], width: int, is_whole: bool) -> Footer:
    """Which of the `last` rows are below the table. With `is_whole`, they are all of its rows."""

    def fitted(row: Row) -> list[str]:
        cells = [cell.strip() for cell in row]
        is_note = not any(map(is_number, cells)) or not any(cells[:width])
        if any(cells[width:]) and is_note:  # one with a comma in it
            cells = [" ".join(cells).strip()]
        return [*cells, *[""] * width][:width]

    rows = {i: fitted(r) for i, r in enumerate(last) if not is_blank(r) and not is_remark(r, width)}
    earlier = [] if is_whole else [fitted(row) for row in first if row not in last]
    usual = [*earlier, *rows.values()]
    numbers = np.median([np.isfinite(_numbers(row)).sum() for row in usual[:5]]) if usual else 0
    doubtful: list[int] = []  # the rows below the last one that is plainly data
    for index in list(rows)[: -MOST_LINES_OF_TEXT - 1 : -1]:
        row = rows[index]
        is_full = all(row) or row.count("") <= usual[0].count("")
        if (
            is_full
            and np.isfinite(_numbers(row)).sum() >= numbers
            and not any(map(_is_heading, row))
        ):
            break
        doubtful.insert(0, index)
    kept = list(rows)
    if doubtful and (above := usual[: len(usual) - len(doubtful)]):
        columns = [_Column(cells, is_whole) for cells in zip(*above, strict=True)]
        total = next((index for index in doubtful if _is_total(rows[index], columns)), len(last))
        kept = [index for index in kept if index < total]
        while kept and kept[-1] in doubtful:
            is_apart = any(map(is_blank, last[max(doubtful[0] - 1, 0) : kept[-1]]))
            is_bare = len(last[kept[-1]]) != width and len(rows[kept[-1]][0].split()) > 2
            if not _is_note(rows[kept[-1]], columns, is_apart or is_bare):
                break
            kept.pop()
    return Footer(len(last) - (kept[-1] + 1 if kept else 0), len(rows) - len(kept))
