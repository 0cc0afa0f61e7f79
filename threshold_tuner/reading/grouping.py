"""Any column as a manageable set of groups."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from threshold_tuner.metrics import InputError, shortest_between

from .dataset import Dataset
from .detect.survey import Survey
from .problems import MAX_GROUPS, quoted
from .spelling import DATE, LOST_KEYS, Key, lookalikes, value_key
from .storage import Stored, stored_names, stored_numbers
from .tables.column import Categories, Column
from .tables.labels import YES_OR_NO, label_key, polarity
from .tables.names import is_code
from .tables.table import Table

MISSING_GROUP = "(missing)"
MOST_PLAIN_NUMBERS = 12
RANGES = 5


@dataclass(frozen=True)
class Grouping:
    """By each value of a column or, with `edges`, by the ranges between them."""

    column: str
    edges: tuple[float, ...] = ()
    stored: Stored | None = None
    lookalikes: tuple[str, ...] = ()  # groups that must not be taken for a respelling of another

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

    def recognise(self, names: Sequence[str], known: Collection[str]) -> list[str | None]:
        """Which of the `known` groups each name is, however it is spelled; None for no such."""
        seen = dict.fromkeys([*known, *self.lookalikes])
        shortest_last = sorted(seen, key=lambda name: (len(name), name), reverse=True)
        # Matching by value is safe only where the lookalikes were recorded.
        has_times = any(re.match(DATE, name) for name in known)  # whose text varies with the format
        key_of = value_key if self.stored or has_times else label_key
        by_key: dict[Key, str] = dict.fromkeys(LOST_KEYS if self.stored else (), MISSING_GROUP)
        by_key |= {key_of(name): name for name in shortest_last}
        named = [name for name in known if name != MISSING_GROUP]
        by_side = {polarity(name): name for name in named if len(named) <= 2}
        for word in YES_OR_NO:
            if polarity(word) in by_side:
                by_key.setdefault(key_of(word), by_side[polarity(word)])
        found = (name if name in seen else by_key.get(key_of(name)) for name in names)
        return [name if name in known else None for name in found]


def _by_value(table: Table, name: str) -> Grouping:
    names = Grouping(name).assign(table[name]).names
    return Grouping(name, (), stored_names(table, name), lookalikes(names))


def grouping_for(dataset: Dataset, name: str) -> Grouping:
    """Ranges for a measurement; one group per value for anything else, numeric codes included."""
    name = dataset.table.resolve(name)
    sample = dataset.table.sample[name]
    if sample.distinct <= MOST_PLAIN_NUMBERS or name not in Survey(dataset.table).numeric:
        return _by_value(dataset.table, name)
    values = dataset.numbers(name)
    values = values[np.isfinite(values)].astype(float)
    if not (values % 1).any() and is_code(name):
        return _by_value(dataset.table, name)
    shares = np.arange(1, RANGES) / RANGES
    lows, highs = (np.quantile(values, shares + shift, method="lower") for shift in (-0.02, 0.02))
    edges = {
        shortest_between(low, high) for low, high in zip(lows.tolist(), highs.tolist(), strict=True)
    }
    return Grouping(name, tuple(sorted(edges)), stored_numbers(dataset.table, name))


def group_columns(dataset: Dataset) -> list[str]:
    """The columns to offer for grouping, those with a few named values first."""
    taken = set(dataset.roles.columns)
    survey = Survey(dataset.table)
    unlikely = {*survey.ids, *survey.dates, *survey.predicted, survey.split}
    names = [name for name in dataset.table.names if name not in taken]
    return sorted(
        names, key=lambda n: (n in unlikely, n not in survey.few_valued, n in survey.numeric)
    )
