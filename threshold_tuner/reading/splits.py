"""Which rows choose the threshold, and which only confirm it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from threshold_tuner.metrics import Array, InputError, held_out_counts

from .dataset import Dataset, HeldOut
from .detect.survey import Survey
from .joining import positions_in
from .options import Options
from .problems import Ambiguous, listed, quoted, rows_text
from .reader import lacking_weights, read_dataset, with_amounts
from .tables.arrow import take
from .tables.names import split_kind
from .tables.table import Table


@dataclass(frozen=True)
class Split:
    validation: Dataset
    test: Dataset | None = None
    story: str = ""
    warnings: list[str] = field(default_factory=list)


def split_column(dataset: Dataset) -> str | None:
    """The split column, unless it was switched off or a filter already picks from it."""
    name = dataset.options.split
    is_filtered = any(name == column for column, _ in dataset.options.where)
    return None if name in (None, "none") or is_filtered else name


def mention_splits(dataset: Dataset) -> list[str]:
    """For a command that counts every row."""
    name = split_column(dataset)
    if not name or len(values := dataset.categories(name).names) < 2:
        return []
    return [
        f"Column {quoted(name)} splits the rows into {listed(values)}, and all are counted. "
        "Use --where to count one."
    ]


def _part(dataset: Dataset, in_part: Array) -> Dataset | None:
    """The rows in use for which the whole-table mask holds."""
    keep = np.flatnonzero(dataset.take(in_part))
    left_out = {
        why: rows[in_part[rows]] for why, rows in dataset.left_out.items() if in_part[rows].any()
    }
    return dataset.subset(keep, left_out=left_out) if len(keep) else None


def _by_column(dataset: Dataset) -> Split:
    name = split_column(dataset)
    if not name or len(present := dataset.categories(name).names) < 2:
        return Split(dataset)
    found = dataset.table[name].categories
    kinds = np.array([*map(split_kind, found.names), None])
    validation, test = (
        _part(dataset, (kinds == kind)[found.codes]) for kind in ("validation", "test")
    )
    if validation is None:
        raise Ambiguous(
            f"Column {quoted(name)} splits the rows, and none are validation rows. Which should "
            "choose the threshold? (--split none uses them all.)",
            "where",
            [f"{name}={value}" for value in present],
        )
    story = f"Tuning on the {validation.curve.rows:,} validation rows of {quoted(name)}"
    return Split(
        validation,
        test,
        story + (f"; its {test.curve.rows:,} test rows only confirm." if test else "."),
    )


def _at_random(dataset: Dataset, draw: HeldOut) -> Split:
    share, seed = draw.share, draw.seed
    strata = dataset.take(dataset.table[dataset.target.label_column].classes.codes)
    held = held_out_counts(strata, dataset.counts, share, seed)
    kept = (1 if dataset.counts is None else dataset.counts) - held
    if not held.any() or not kept.any():
        raise InputError(f"There are too few rows to set {share:.0%} of them aside.")
    validation, test = (
        dataset.subset(
            np.flatnonzero(part), None if dataset.counts is None else part[part > 0], left_out
        )
        for part, left_out in ((kept, dataset.left_out), (held, None))
    )
    story = (
        f"{rows_text(test.curve.rows)} ({share:.0%} of each class, seed {seed}) are set aside to "
        "confirm."
    )
    return Split(replace(validation, held_out=draw), test, story)


def _shared_ids(validation: Dataset, test: Dataset) -> list[str]:
    for name in Survey(validation.table).ids:
        if name in test.table.stored_names:
            whole = validation.table.text(name)
            ours, theirs = (
                ids if part.rows is None else take(ids, part.rows)
                for part, ids in (
                    (validation, whole),
                    (test, whole if test.table is validation.table else test.table.text(name)),
                )
            )
            if shared := np.count_nonzero(positions_in(theirs, ours) >= 0):
                return [
                    f"{rows_text(shared)} of the test set have a {quoted(name)} that is also in "
                    "the validation set, so the test may look better than new data will."
                ]
    return []


def read_like(dataset: Dataset, table: Table) -> Dataset:
    """Read a second file in the same way as the first."""
    given = dataset.options
    where = tuple((name, value) for name, value in given.where if name != given.split)
    options = with_amounts(Options(where=where, split="none"), table, given.weight, given.count)
    if not table.has(label := dataset.target.label_column):
        raise InputError(
            f"{quoted(table.name)} needs its labels in a column {quoted(label)}, as in the first "
            "file."
        )
    found = read_dataset(table, options, dataset.roles)
    return replace(found, notes=(*found.notes, *lacking_weights(table, given.weight)))


def divide(dataset: Dataset, test: Table | None = None, held_out: HeldOut | None = None) -> Split:
    """Use the split column if there is one, then a test file or a random share if given."""
    split = _by_column(dataset)
    if test is not None:
        story = (
            f"Tuning on {rows_text(split.validation.curve.rows)}; {quoted(test.name)} only "
            "confirms."
        )
        split = Split(split.validation, read_like(dataset, test), story)
    elif held_out:
        return _at_random(split.validation, held_out)
    if split.test:
        return replace(split, warnings=_shared_ids(split.validation, split.test))
    return split
