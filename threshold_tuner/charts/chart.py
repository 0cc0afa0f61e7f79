"""A figure with what moves over it, and the data that its download holds.

A term names a column of the panel's stops, so the browser looks its value up.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypedDict

import numpy as np

from threshold_tuner.reading.formats.delimited import as_fields

from .style import Figure, literal


class Marker(TypedDict, total=False):
    """A dot at `x` and `y`, a vertical line at `x` alone, or a dot in a named `row`."""

    x: str | float
    y: str
    row: str
    low: str  # the ends of its interval
    high: str
    colour: str


class Term(NamedTuple):
    name: str


Cell = str | float | Term


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Figure
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]] | None = None  # by default the header's terms, at every stop
    markers: Sequence[Marker] = ()

    def to_json(self) -> dict[str, Any]:
        rows = [self.header, *(self.rows or ())]
        texts = list({cell for row in rows for cell in row if isinstance(cell, str)})
        fields = dict(zip(texts, as_fields(texts), strict=True))

        def written(cell: Cell) -> object:
            if isinstance(cell, str | Term):
                return fields[cell] if isinstance(cell, str) else {"term": cell.name}
            return f"{cell:.15g}" if np.isfinite(cell) else ""

        return {
            "title": literal(self.title),
            "figure": self.figure,
            "markers": self.markers,
            "rows": [list(map(written, row)) for row in rows],
            "isByStop": self.rows is None,
        }
