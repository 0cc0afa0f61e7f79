"""The rows that the user asks for, by value and by date."""

from collections import defaultdict

import numpy as np

from threshold_tuner.metrics import Array, InputError, Remedy

from .detect.survey import Survey
from .options import Options
from .tables.days import typed_days
from .tables.labels import label_key
from .tables.table import Table


def date_column(survey: Survey, options: Options) -> str | None:
    if options.date is None:
        return survey.event_date
    return None if options.date == "none" else survey.table.resolve(options.date)


def _in_period(table: Table, options: Options) -> Array:
    if not (name := date_column(Survey(table), options)):
        raise InputError("needs dates", date=Remedy("date"))
    days = table.days(name)
    keep = ~np.isnat(days)
    if options.since:
        keep &= days >= typed_days(options.since)[0]
    if options.until:
        keep &= days <= typed_days(options.until)[1]
    if not keep.any():
        raise InputError("no such days", column=name, first=np.nanmin(days), last=np.nanmax(days))
    return np.asarray(keep)


def filtered_rows(table: Table, options: Options) -> Array | None:
    """The rows that pass every filter. Several values for one column mean any of them."""
    wanted: dict[str, list[str]] = defaultdict(list)
    for name, value in options.where:
        wanted[table.resolve(name)].append(value)
    keep = _in_period(table, options) if options.since or options.until else None
    for name, values in wanted.items():
        found = table[name].categories
        codes = [found.find(value) if label_key(value) else -1 for value in values]
        if None in codes:
            value = values[codes.index(None)]
            raise InputError("value never there", column=name, value=value, found=found.names)
        passes = np.isin(found.codes, np.array(codes))
        keep = passes if keep is None else keep & passes
    if keep is not None and not keep.any():
        raise InputError("filters leave nothing")
    return None if keep is None else np.flatnonzero(keep)


def filter_mask(table: Table, options: Options) -> Array:
    """Whether each row passes every filter."""
    rows = filtered_rows(table, options)
    passes = np.full(len(table), rows is None)
    if rows is not None:
        passes[rows] = True
    return passes
