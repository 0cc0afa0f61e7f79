"""The column that names a repeating unit, such as a patient. A region, site or fold is none."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from threshold_tuner.metrics import Array
from threshold_tuner.reading.tables.arrow import as_text, matches
from threshold_tuner.reading.tables.ids import may_repeat, unit_codes
from threshold_tuner.reading.tables.table import Table
from threshold_tuner.reading.tables.unit_names import (
    OTHER_ID,
    ROW_NUMBER,
    UnitName,
    is_stacking,
    repeat_name,
    unit_name,
)

from .survey import has_fractions

_FOLDS = r"(?i)^\s*(fold|rep|resample|boot|split|slice)"
LEAST_REPEATED = 0.05  # of the rows share their id with another
MOST_CANDIDATES = 4
UNEVEN_COPIES = 0.01  # by this share a copy may have lost rows


@dataclass(frozen=True, eq=False)
class UnitColumn:
    name: str
    codes: Array  # for every row of the table
    copies: Array | None = None  # if the column is no id, but says which copy a row is of
    is_by_rank: bool = False  # nothing showed which rows of the copies belong together

    @property
    def noun(self) -> str | None:
        return (named := unit_name(self.name)) and named.noun


def _could_be_ids(table: Table, name: str) -> bool:
    sample = table.sample[name]
    if name.startswith("Unnamed: ") and sample.distinct == len(sample):
        # A frame's index is only worth reading in full beside a sign of stacked parts.
        return any(map(is_stacking, table.names))
    return not (
        has_fractions(sample.numbers) or matches(as_text(sample.cells), _FOLDS).mean() > 0.5
    )


def unit_candidates(table: Table, taken: Collection[str] = ()) -> dict[str, UnitName]:
    """By their names and first rows, the likeliest first."""
    names = (name for name in table.stored_names if name in table.sample and name not in taken)
    found = [(n, named) for n in names if (named := unit_name(n)) and _could_be_ids(table, n)]
    return dict(sorted(found, key=lambda each: each[1].rank)[:MOST_CANDIDATES])


def _fewest_units(table: Table, name: str, named: UnitName) -> int:
    """The vaguer the name, the more values it takes to show that they are no categories."""
    if named.rank >= OTHER_ID:
        return 8 if named.is_marked else 25 if named.rank == ROW_NUMBER else 100
    if named.rank == OTHER_ID - 1:
        return 10 if named.is_marked or named.noun == "image" else 25
    if named.is_marked:
        return 3
    is_plain = named.rank == 0 or named.noun in ("customer", "client", "user", "speaker")
    if is_plain and matches(as_text(table.sample[name].cells), r"^\D*\d+$").mean() > 0.5:
        return 4
    return 25


def _sizes(codes: Array, rows: Array | None, counts: Array | None = None) -> Array:
    if rows is not None:
        codes, counts = codes[rows], None if counts is None else counts[rows]
    return np.bincount(codes, counts)


def find_units(
    table: Table,
    names: dict[str, UnitName],
    labels: Array,
    counts: Array | None,
    rows: Array | None,
) -> UnitColumn | None:
    """Of these candidates, the likeliest that repeats among the rows, and then the coarsest."""
    found = {}
    for name, named in names.items():
        # Beside counts, a plain id is only the key of its row.
        own_counts = counts if named.noun else None
        if own_counts is None and not may_repeat(table, name):
            continue
        codes, real = unit_codes(table, name)
        sizes = _sizes(codes, rows, own_counts)
        units = np.count_nonzero(sizes[:real])
        is_repeated = sizes[:real][sizes[:real] > 1].sum() >= LEAST_REPEATED * sizes.sum()
        if not is_repeated or units < _fewest_units(table, name, named):
            continue
        # A row's number also repeats where parts were each numbered from 0, but not with its label.
        with_labels = _sizes(codes * 2 + labels, rows) if named.rank == ROW_NUMBER else sizes
        if np.count_nonzero(with_labels) == np.count_nonzero(sizes):
            found[named.rank, units] = UnitColumn(name, codes)
    return found[min(found)] if found else None


def repeat_columns(table: Table) -> list[str]:
    return [name for name in table.names if repeat_name(name) is not None]


def _are_in_step(labels: Array, scores: Array) -> bool:
    """Whether copies, one in each row of these, list the same cases in the same order."""
    if (labels != labels[0]).any():
        return False
    ranks = np.nan_to_num(scores[:2]).argsort(axis=1).argsort(axis=1).astype(float)
    for is_member in (labels[0], ~labels[0]):
        ranks[:, is_member] -= ranks[:, is_member].mean(axis=1, keepdims=True)
    sizes = np.linalg.norm(ranks, axis=1)
    return bool(ranks[0] @ ranks[1] > max(0.3, 3 / len(labels[0]) ** 0.5) * sizes.prod())


def find_copies(
    table: Table, name: str, labels: Array, scores: Array, rows: Array | None
) -> UnitColumn | None:
    """The same rows stacked over repeats, with no id to pair them by.

    Unless they are in the same order, they are paired by rank within each class, which makes the
    copies as alike as they can be.
    """
    rows = np.arange(len(labels)) if rows is None else rows
    copies, codes = np.zeros((2, len(labels)), np.int64)
    copies[rows] = copy = np.unique(table[name].encoded[0][rows], return_inverse=True)[1]
    sizes = np.bincount(2 * copy + labels[rows], minlength=2 * copy.max() + 2).reshape(-1, 2)
    most = sizes.max(axis=0)
    if len(sizes) < 2 or not sizes.all() or (most - sizes > np.ceil(UNEVEN_COPIES * most)).any():
        return None
    if (sizes == most).all():
        in_order = rows[np.argsort(copy, kind="stable")].reshape(len(sizes), -1)
        if _are_in_step(labels[in_order], scores[in_order]):
            codes[in_order] = np.arange(most.sum())
            return UnitColumn(name, codes, copies)
    if not repeat_name(name):
        return None
    by_rank = rows[np.lexsort((scores[rows], labels[rows], copy))]
    starts = np.cumsum(sizes) - sizes.ravel()
    codes[by_rank] = np.arange(len(rows)) - starts.repeat(sizes.ravel()) + most[0] * labels[by_rank]
    return UnitColumn(name, codes, copies, is_by_rank=True)
