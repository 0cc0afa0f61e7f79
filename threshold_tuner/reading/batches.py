"""A batch of rows to label, as a table that goes out to a person and comes back."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from threshold_tuner.metrics import Answer, Array, InputError, Remedy, rows_fingerprint

from .dataset import Dataset
from .detect.survey import Survey
from .labels import labels_in
from .tables.arrow import Cells, from_numpy, from_strings, take
from .tables.contents import Contents
from .tables.labels import is_ordinary, label_key, polarity
from .tables.names import label_rank, score_rank
from .tables.table import Table, unique_names

KEY = "batch_key"
SKIP = "skip"
_SKIPS = frozenset({SKIP, "s", "skipped", "?", "unsure", "unknown", "unclear", "n/a", "na"})
_BLANKS = frozenset({"", "nan", "null", "<na>"})


class Batch(NamedTuple):
    """Rows are positions in the dataset."""

    rows: list[int]
    answers: dict[int, Answer]
    has_notes: bool  # in columns that were added to it


def identity(dataset: Dataset) -> str:
    return dataset.memo.get("identity", lambda: rows_fingerprint(dataset.curve.scores))


def _key(rows_are: str, row: int) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number or a date."""
    return f"k{row}-{hashlib.sha256(f'{rows_are} {row}'.encode()).hexdigest()[:8]}"


def label_heading(dataset: Dataset) -> str:
    return dataset.target.label_column.removesuffix(" (labels)") or "label"


def shown_rows(dataset: Dataset, rows: Sequence[int]) -> Contents:
    """Without the labels and whatever the models say, which would sway the person."""
    table, survey = dataset.table, Survey(dataset.table)
    named = (name for name in survey.scores if score_rank(name) > 0)
    hidden = {
        *dataset.roles.columns,
        *named,
        *survey.predicted,
        *survey.in_runs,
        label_heading(dataset),
        KEY,
    }
    hidden |= {whole for whole, parts in table.vectors.items() if hidden & set(parts)}
    found = table.rows(dataset.table_rows(np.array(rows, int))).flat()
    kept = [i for i, name in enumerate(unique_names(found.header)) if name not in hidden]
    return Contents([found.header[i] for i in kept], [found.columns[i] for i in kept])


def _names(dataset: Dataset) -> Cells:
    return from_strings([dataset.target.negative_name, dataset.target.positive_label, SKIP])


def batch_contents(
    dataset: Dataset, rows: Sequence[int], answers: Mapping[int, Answer]
) -> Contents:
    codes = np.array(
        [{False: 0, True: 1, None: 2}[answers[r]] if r in answers else -1 for r in rows], int
    )
    keys = from_strings([_key(identity(dataset), row) for row in rows])
    added = Contents([label_heading(dataset), KEY], [take(_names(dataset), codes), keys])
    return shown_rows(dataset, rows).beside(added)


def is_batch(table: Table) -> bool:
    return table.has(KEY)


def answer_in(text: object, dataset: Dataset) -> Answer:
    """Raises `KeyError` for a word that says neither."""
    key, target = label_key(text), dataset.target
    if key in map(
        label_key,
        [target.positive_label, target.negative_name, *labels_in(dataset.table, target).names],
    ):
        return key == label_key(target.positive_label)
    if key in _SKIPS:
        return None
    # Where 0 is the class to flag, "yes" could mean either.
    if (side := polarity(key)) is not None and polarity(target.positive_label) is not False:
        return side
    if polarity(target.positive_label) is None and is_ordinary(key, target.positive_label):
        return False
    raise KeyError(key)


def _label_column(batch: Table, dataset: Dataset, added: list[str]) -> str:
    if batch.has(heading := label_heading(dataset)):
        return batch.resolve(heading)
    named = [name for name in added if label_rank(name) > 0] or added
    if len(named) != 1:
        raise InputError("batch lacks labels", table=batch.name, column=heading)
    return named[0]


def _row_of(key: str, batch: Table, dataset: Dataset) -> int:
    if not (found := re.fullmatch(r"k(\d{1,12})-[0-9a-f]{8}", key.lower())):
        raise InputError("bad batch key", table=batch.name, key=key, column=KEY)
    if key.lower() != _key(identity(dataset), int(found[1])):
        raise InputError("batch of other rows", table=batch.name, data=dataset.table.name)
    return int(found[1])


def read_batch(batch: Table, dataset: Dataset) -> Batch:
    """In any order and format. One cell that cannot be read refuses it all."""
    if not is_batch(batch):
        raise InputError("not a batch", table=batch.name, column=KEY)
    ours = {
        *map(label_key, (*dataset.table.stored_names, label_heading(dataset), KEY)),
        "row",
        "row.1",
    }
    added = [name for name in batch.stored_names if label_key(name) not in ours]
    column = _label_column(batch, dataset, added)
    keys, cells = (batch.text(name).to_pylist() for name in (batch.resolve(KEY), column))
    rows, answers, meanings = [], dict[int, Answer](), dict[str, Answer]()
    for number, (key, cell) in enumerate(zip(keys, cells, strict=True), 1):
        is_blank = label_key(cell or "") in _BLANKS
        if key or not is_blank:
            rows.append(row := _row_of(key or "", batch, dataset))
        if is_blank:
            continue
        try:
            answer = meanings[cell] = (
                meanings[cell] if cell in meanings else answer_in(cell, dataset)
            )
        except KeyError:
            names = {"positive": dataset.target.positive_label, "name": Remedy("positive")}
            raise InputError(
                "unclear answer", table=batch.name, cell=cell, number=number, **names
            ) from None
        if answers.setdefault(row, answer) != answer:
            raise InputError("answers differ", table=batch.name, key=key)
    if not rows:
        raise InputError("not a batch", table=batch.name, column=KEY)
    return Batch(list(dict.fromkeys(rows)), answers, bool(set(added) - {column}))


def with_answers(dataset: Dataset, answers: Array) -> Contents:
    """The whole table, with these labels (1, 0 or -1 for each row in use) filled in."""
    table, column = dataset.table, dataset.target.label_column
    codes = np.full(len(table), -1)
    codes[slice(None) if dataset.rows is None else dataset.rows] = answers
    cells, contents = take(_names(dataset), codes), table.contents
    names = unique_names(contents.header)
    if column not in names:
        heading = unique_names([*names, label_heading(dataset)])[-1]
        return contents.beside(Contents([heading], [cells]))
    own = table.text(column)
    filled = pc.if_else(from_numpy(codes >= 0), cells.cast(own.type), own)
    columns = [
        filled if name == column else c for name, c in zip(names, contents.columns, strict=True)
    ]
    return Contents(contents.header, columns)
