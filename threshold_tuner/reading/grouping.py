"""Choosing how to cut any column into a manageable set of groups."""

import numpy as np

from threshold_tuner.metrics import shortest_between
from threshold_tuner.model import Grouping

from .dataset import Dataset
from .detect.survey import Survey
from .rows import assign
from .spelling import lookalikes
from .storage import stored_names, stored_numbers
from .tables.names import is_code
from .tables.table import Table

MOST_PLAIN_NUMBERS = 12
RANGES = 5


def _by_value(table: Table, name: str) -> Grouping:
    names = assign(Grouping(name), table[name]).names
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
