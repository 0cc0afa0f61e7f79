"""Any column as a manageable set of groups."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from threshold_tuner.metrics import InputError, shortest_between

from .dataset import Dataset
from .detect.survey import Survey
from .problems import MAX_GROUPS, quoted
from .tables.column import Categories, Column
from .tables.names import is_code

MISSING_GROUP = "(missing)"
MOST_PLAIN_NUMBERS = 12
RANGES = 5


@dataclass(frozen=True)
class Grouping:
    """By each value of a column or, with `edges`, by the ranges between them."""

    column: str
    edges: tuple[float, ...] = ()

    @property
    def range_names(self) -> list[str]:
        edges = [f"{edge:,.10g}" for edge in self.edges]
        middle = [f"{low} to under {high}" for low, high in pairwise(edges)]
        return [f"under {edges[0]}", *middle, f"{edges[-1]} and over"]

    def assign(self, column: Column) -> Categories:
        """Every row's group. A missing value is a group too."""
        if self.edges:
            values = column.numbers
            codes = np.where(
                np.isnan(values), -1, np.searchsorted(self.edges, values, side="right")
            )
            found = Categories(codes, self.range_names)
        elif column.distinct > MAX_GROUPS:
            raise InputError(
                f"Column {quoted(self.column)} has {column.distinct:,} different values, and the "
                f"limit is {MAX_GROUPS:,} groups."
            )
        else:
            found = column.categories
        codes = np.where(found.codes < 0, len(found.names), found.codes.astype(np.int32))
        return Categories(codes, [*found.names, MISSING_GROUP])


def grouping_for(dataset: Dataset, name: str) -> Grouping:
    """Ranges for a measurement; one group per value for anything else, numeric codes included."""
    name = dataset.table.resolve(name)
    sample = dataset.table.sample[name]
    if sample.distinct <= MOST_PLAIN_NUMBERS or name not in Survey(dataset.table).numeric:
        return Grouping(name)
    values = dataset.numbers(name)
    values = values[np.isfinite(values)].astype(float)
    if not (values % 1).any() and is_code(name):
        return Grouping(name)
    shares = np.arange(1, RANGES) / RANGES
    lows, highs = (np.quantile(values, shares + shift, method="lower") for shift in (-0.02, 0.02))
    edges = {
        shortest_between(low, high) for low, high in zip(lows.tolist(), highs.tolist(), strict=True)
    }
    return Grouping(name, tuple(sorted(edges)))


def group_columns(dataset: Dataset) -> list[str]:
    """The columns to offer for grouping, those with a few named values first."""
    taken = set(dataset.roles.columns)
    survey = Survey(dataset.table)
    unlikely = {*survey.ids, *survey.dates, *survey.predicted, survey.split}
    names = [name for name in dataset.table.names if name not in taken]
    return sorted(
        names, key=lambda n: (n in unlikely, n not in survey.few_valued, n in survey.numeric)
    )
