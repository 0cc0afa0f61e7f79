"""A batch of rows to label, as a table that goes out to a person and comes back."""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from threshold_tuner.metrics import Answer, Array, InputError, Remedy, rows_fingerprint

from .answers import answer_in, as_words, label_heading
from .dataset import Dataset
from .detect.survey import Survey
from .tables.arrow import from_strings
from .tables.contents import Contents
from .tables.labels import label_key
from .tables.names import label_rank, score_rank
from .tables.table import Table, unique_names

KEY = "batch_key"
_BLANKS = frozenset({"", "nan", "null", "<na>"})


class Batch(NamedTuple):
    """Rows are positions in the dataset."""

    rows: list[int]
    answers: dict[int, Answer]
    has_notes: bool  # in columns that were added to it
    whole: int | None  # how many rows it went out with, if they were a whole sample


def identity(dataset: Dataset) -> str:
    return dataset.memo.get("identity", lambda: rows_fingerprint(dataset.curve.scores))


def _key(rows_are: str, row: int) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number or a date."""
    return f"k{row}-{hashlib.sha256(f'{rows_are} {row}'.encode()).hexdigest()[:8]}"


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


def batch_contents(
    dataset: Dataset, rows: Sequence[int], labels: Array, is_whole: bool = False
) -> Contents:
    """`labels` has one for each row in use. The keys of a whole sample say how large it is."""
    size = f"-of-{len(rows)}" * is_whole
    keys = from_strings([_key(identity(dataset), row) + size for row in rows])
    added = Contents([label_heading(dataset), KEY], [as_words(labels[list(rows)], dataset), keys])
    return shown_rows(dataset, rows).beside(added)


def is_batch(table: Table) -> bool:
    return table.has(KEY)


def _label_column(batch: Table, dataset: Dataset, added: list[str]) -> str:
    if batch.has(heading := label_heading(dataset)):
        return batch.resolve(heading)
    named = [name for name in added if label_rank(name) > 0] or added
    if len(named) != 1:
        raise InputError("batch lacks labels", table=batch.name, column=heading)
    return named[0]


def _row_of(key: str, batch: Table, dataset: Dataset) -> int:
    if not (found := re.fullmatch(r"k(\d{1,12})-[0-9a-f]{8}(-of-\d{1,9})?", key.lower())):
        raise InputError("bad batch key", table=batch.name, key=key, column=KEY)
    if key.lower().partition("-of-")[0] != _key(identity(dataset), int(found[1])):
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
    added = [
        n for n in batch.stored_names if label_key(n) not in ours and not n.startswith("Unnamed: ")
    ]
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
    sizes = [int(size) for key in keys if (size := (key or "").lower().partition("-of-")[2])]
    return Batch(
        list(dict.fromkeys(rows)), answers, bool(set(added) - {column}), max(sizes, default=None)
    )
