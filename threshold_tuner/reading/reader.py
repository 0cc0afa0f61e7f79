"""From a table and the user's options to a dataset."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np

from threshold_tuner.metrics import Array, InputError

from .assembly import assemble
from .dataset import STEP_COLUMN, Dataset
from .detect.evidence import Evidence
from .detect.roles import Roles, columns_to_fetch, find_roles
from .detect.survey import Survey
from .formats.opening import open_tables
from .joining import JoinedTable
from .options import Options
from .problems import MAX_MODELS, Ambiguous, listed, quoted
from .tables.labels import label_key
from .tables.names import words
from .tables.table import Table

_UNUSED = {
    "count": ({"count", "n", "cnt", "freq", "frequency"}, "If a row stands for that many rows"),
    "weight": ({"weight", "weights", "sample weight", "w"}, "If it holds sample weights"),
}


def _open_table(source: Any, sheet: str | None, encoding: str | None, decimal: str | None) -> Table:
    """Of several sheets, the one that looks most like predictions."""
    tables = (
        [source] if isinstance(source, Table) else open_tables(source, sheet, encoding, decimal)
    )
    promises = [Survey(table).promise if tables[1:] else 0 for table in tables]
    best = [table for table, each in zip(tables, promises, strict=True) if each == max(promises)]
    if best[1:]:
        sheets = [str(table.sheet) for table in best]
        raise Ambiguous("Several sheets could hold the predictions.", "sheet", sheets)
    return best[0]


def open_source(
    source: Any,
    labels_file: Any = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Open the predictions, and join the labels to them if they come separately."""
    table = _open_table(source, sheet, encoding, decimal)
    if labels_file is None:
        return table
    return JoinedTable(table, _open_table(labels_file, None, encoding, decimal))


def _resolved(table: Table, options: Options) -> Options:
    def exact(name: str | None) -> str | None:
        return None if name is None else table.resolve(name)

    label = options.label
    if label and f"{label} (labels)" in table.from_labels_file:
        label = f"{label} (labels)"
    is_counted = STEP_COLUMN in table.sample and table.has("row_count")
    return replace(
        options,
        label=exact(label),
        scores=tuple(dict.fromkeys(map(table.resolve, options.scores))),
        weight=exact(options.weight),
        count=exact(options.count or ("row_count" if is_counted else None)),
        where=tuple((table.resolve(name), value) for name, value in options.where),
        split="none" if options.split == "none" else exact(options.split),
        date=exact(options.date),
        also=tuple(map(table.resolve, options.also)),
    )


def filtered_rows(table: Table, where: tuple[tuple[str, str], ...]) -> Array | None:
    """The rows that pass every filter. Several values for one column mean any of them."""
    wanted: dict[str, list[str]] = defaultdict(list)
    for name, value in where:
        wanted[table.resolve(name)].append(value)
    keep = None
    for name, values in wanted.items():
        found = table[name].categories
        codes = [found.find(value) if label_key(value) else -1 for value in values]
        if None in codes:
            raise InputError(
                f"Column {quoted(name)} never has the value {quoted(values[codes.index(None)])}. "
                f"It has {listed(found.names)}."
            )
        passes = np.isin(found.codes, np.array(codes))
        keep = passes if keep is None else keep & passes
    if keep is not None and not keep.any():
        raise InputError("No row passes all the filters.")
    return None if keep is None else np.flatnonzero(keep)


def _unused_columns(survey: Survey, options: Options, roles: Roles) -> list[str]:
    taken = {options.weight, options.count, roles.target.label_column, roles.target.score.column}
    return [
        f"Column {quoted(name)} was not used. {condition}, choose it with --{option}."
        for option, (spellings, condition) in _UNUSED.items()
        for name in survey.numeric
        if not getattr(options, option) and name not in taken and " ".join(words(name)) in spellings
    ]


def _pooled_models(table: Table, rows: Array | None) -> list[str]:
    """A long table has each case once per model."""
    return [
        f"Column {quoted(name)} holds {listed(found.names)}, and all are counted together. If "
        "they are different classifiers, choose one with --where."
        for name, column in table.sample.items()
        if " ".join(words(name)) in ("model", "model name", "model version", "classifier")
        and column.is_text
        and 1 < len((found := table[name].categories.take(rows)).names) <= MAX_MODELS
    ]


def read_dataset(table: Table, options: Options, roles: Roles | None = None) -> Dataset:
    """Work out what `options` leave open. Given `roles`, read the table exactly that way."""
    options = _resolved(table, options)
    reserved = [*filter(None, (options.weight, options.count, options.date))]
    survey = Survey(table, reserved)
    split = survey.split if options.split is None else options.split
    options = replace(options, split=split or "none")
    needed = roles.columns if roles else []
    filters = [name for name, _ in options.where] + (
        [] if options.split == "none" else [str(split)]
    )
    table.load([*(needed or columns_to_fetch(survey, options)), *reserved, *filters, *options.also])
    rows = filtered_rows(table, options.where)
    roles = roles or find_roles(survey, Evidence(table, rows), options)
    notes = [*_unused_columns(survey, options, roles), *_pooled_models(table, rows)]
    return assemble(table, roles, options, rows, notes)
