"""Each row's date. A file's dates are parsed only if something asks for them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .counts import Array

STRAYS = 0.002  # of the dates at either end do not count towards their span


class Days:
    def __init__(self, source: Array | Callable[[], Array | None] | None = None) -> None:
        self._source = source

    def __reduce__(self) -> tuple[Any, ...]:
        return Days, (self.values,)

    @property
    def values(self) -> Array | None:
        """NaT for a row without a date; None if there are no dates."""
        if callable(source := self._source):
            source = self._source = source()
        return source

    def _of_rows(self, rows: Array) -> Array | None:
        return None if self.values is None else self.values[rows]

    def take(self, rows: Array) -> Days:
        return self if self._source is None else Days(partial(self._of_rows, rows))

    def span(self) -> tuple[int, int]:
        """The first and the last day, as numbers."""
        days = np.empty(0, "M8[D]") if self.values is None else self.values
        days = days[:: len(days) // 50_000 + 1]
        if not len(known := days[~np.isnat(days)].astype(np.int64)):
            return 0, 0
        first, last = np.quantile(known, [STRAYS, 1 - STRAYS], method="nearest")
        return int(first), int(last)
