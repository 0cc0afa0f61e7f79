"""Columns that plainly say how many rows a row stands for, or how much it weighs."""

import re

import numpy as np

from threshold_tuner.reading.tables.names import words
from threshold_tuner.reading.tables.table import Table

from .survey import Survey, has_fractions

_WEIGHT = re.compile(
    r"(sample|sampling|instance|case|example|row|observation|obs|audit|survey|design|ipw"
    r"|inverse probability) ?(weights?|wt)|ipw"
)
_COUNT = re.compile(r"(row|record) ?count|(n|num|number of) ?(rows|records)")
_MAYBE_COUNT = re.compile(r"count|counts|n|cnt|freq|frequency|count star|count 1|количество")
_ANY_COUNT = re.compile(r"(n|num|number of) \w+|\w+ count|total|size")


def _named(table: Table, pattern: re.Pattern[str]) -> list[str]:
    found = [name for name in table.names if pattern.fullmatch(" ".join(words(name)))]
    return [name for name in found if np.mean(table.sample[name].numbers >= 0) > 0.5]


def _is_grouped(table: Table, count: str, most_columns: int) -> bool:
    """In a grouped table no row comes twice, yet no column tells the rows apart."""
    survey = Survey(table, [count])
    others = [c for n, c in table.sample.items() if n != count and not n.startswith("Unnamed: ")]
    size = len(table.sample[count])
    if not 2 <= len(others) <= most_columns or any(
        column.distinct > 0.75 * size for column in others
    ):
        return False
    is_unique = np.unique([column.spellings.codes for column in others], axis=1).shape[1] == size
    return is_unique and sum(column.name in survey.numeric for column in others) <= 2


def is_weight_name(name: str) -> bool:
    return bool(_WEIGHT.fullmatch(" ".join(words(name))))


def plain_weight(table: Table) -> str | None:
    found = _named(table, _WEIGHT)
    return found[0] if len(found) == 1 else None


def possible_weight(table: Table) -> str | None:
    """A plain `weight` with as few values as the strata of an audit. A body's weight has many."""
    found = _named(table, re.compile("weights?"))
    return next((name for name in found if 1 < table.sample[name].distinct <= 8), None)


def plain_count(table: Table) -> str | None:
    found = _named(table, _COUNT) or [
        name
        for pattern, most_columns in ((_MAYBE_COUNT, 4), (_ANY_COUNT, 2))
        for name in _named(table, pattern)
        if _is_grouped(table, name, most_columns)
    ]
    is_whole = len(found) == 1 and not has_fractions(table.sample[found[0]].numbers)
    return found[0] if is_whole else None
