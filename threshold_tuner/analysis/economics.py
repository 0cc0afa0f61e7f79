"""Costs and production figures, as the user states them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from threshold_tuner.metrics import CELLS, Limit, check_limit
from threshold_tuner.reading import Table
from threshold_tuner.reading.tables.numbers import typed_number

PER_ROW = "(one amount per row)"  # stands for an array that was passed in Python


def parse_price(text: str) -> float | str:
    """A number, or else the name of a column."""
    try:
        return float(text)
    except ValueError:
        return text


def parse_limit(given: Limit | None, volume: float | None) -> Limit | None:
    """A limit on rows as it was given. Less than one row is a share, unless it is per day.

    >>> parse_limit("2,5 %", None), parse_limit(0.1, None), parse_limit("0.1", volume=50)
    ('2.5%', '10%', 0.1)
    """
    if given is None:
        return None
    number = typed_number(given) if isinstance(given, str) else given
    is_share = "%" in str(given) or (volume is None and np.ndim(number) == 0 and 0 < number < 1)
    return f"{100 * number:.12g}%" if is_share else number


@dataclass(frozen=True, kw_only=True)
class Economics:
    """Each outcome's cost is a number, the name of a column, or minus that name for a gain."""

    fp: float | str | None = None
    fn: float | str | None = None
    tp: float | str | None = None
    tn: float | str | None = None
    review: float | None = None
    max_review: Limit | None = None
    prevalence: float | None = None
    volume: float | None = None

    def __post_init__(self) -> None:
        if self.max_review is not None:
            check_limit(self.max_review, "review")

    @property
    def prices(self) -> dict[str, float | str]:
        return {cell: price for cell in CELLS if (price := getattr(self, cell)) is not None}

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(p.removeprefix("-") for p in self.prices.values() if isinstance(p, str))

    @property
    def wants_band(self) -> bool:
        return self.review is not None or self.max_review is not None

    @property
    def is_production(self) -> bool:
        return self.prevalence is not None or self.volume is not None

    def has_amounts_in(self, table: Table) -> bool:
        return all(name != PER_ROW and table.has(name) for name in self.columns)

    def without_costs(self) -> Economics:
        return Economics(prevalence=self.prevalence, volume=self.volume)
