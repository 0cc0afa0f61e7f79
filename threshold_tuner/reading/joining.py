"""Lining up the rows of two files."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threshold_tuner.metrics import Array, InputError, Message

from .detect.survey import Survey, has_fractions, is_counter
from .tables import names
from .tables.arrow import Cells, from_strings, take, to_numpy
from .tables.contents import Contents
from .tables.labels import label_key
from .tables.table import Table, unique_names


def _could_be_key(table: Table, name: str) -> bool:
    column = table.sample.get(name)
    if column is None or names.label_rank(name) >= 3 or names.score_rank(name) > 0:
        return False
    is_whole = not has_fractions(column.numbers)
    return is_whole and (names.is_id(name) or column.distinct == len(column) > 2)


def shared_keys(left: Table, right: Table) -> list[tuple[str, str]]:
    """The id columns of each table that they have in common."""
    theirs = {label_key(n): n for n in right.stored_names if _could_be_key(right, n)}
    same = [
        (n, theirs[label_key(n)])
        for n in left.stored_names
        if label_key(n) in theirs and n in left.sample
    ]
    if same:
        best = max(same, key=lambda pair: (names.is_id(pair[0]), right.sample[pair[1]].distinct))
        return [pair for pair in same if names.is_id(pair[0])] or [best]
    ours, their_ids = Survey(left).ids, Survey(right).ids
    return [(ours[0], their_ids[0])] if len(ours) == len(their_ids) == 1 else []


def _keys(table: Table, columns: Sequence[str]) -> Cells:
    parts = [pc.replace_substring_regex(table.text(name), r"^(\d+)\.0$", r"\1") for name in columns]
    return pc.binary_join_element_wise(*parts, from_strings([" / "])[0])


def positions_in(keys: Cells, known: Cells) -> Array:
    """Where each key is among `known`; -1 if it is not there."""
    return to_numpy(pc.index_in(keys, value_set=known, skip_nulls=True), -1).astype(np.int64)


def _by_key(left: Table, right: Table, ours: Sequence[str], theirs: Sequence[str]) -> Array | None:
    """None if the columns turn out not to be ids of the same things."""
    known = _keys(right, theirs)
    rows, firsts = positions_in(_keys(left, ours), known), positions_in(known, known)
    in_order = np.arange(len(known))
    if np.array_equal(rows, firsts):
        return in_order
    repeated, is_index = firsts != in_order, ours[0].startswith("Unnamed: ")
    if is_index or label_key(ours[0]) != label_key(theirs[0]):
        if (rows < 0).any() or repeated.any():
            return None
        if (
            is_index
            and len(rows) == len(known)
            and any(is_counter(t.sample[ours[0]].numbers) for t in (left, right))
        ):
            raise InputError("indexes differ", left=left.name, right=right.name)
    elif repeated.any():
        key = known[int(repeated.argmax())].as_py()
        raise InputError("repeated id", key=key, columns=theirs, table=right.name)
    elif (rows < 0).all():
        raise InputError("no id in common", left=left.name, right=right.name, columns=ours)
    return rows


def align(left: Table, right: Table) -> tuple[Array, Message]:
    """For each row of `left`, its row in `right` or -1, and how they were matched."""
    if keys := shared_keys(left, right):
        ours, theirs = zip(*keys, strict=True)
        if (rows := _by_key(left, right, ours, theirs)) is not None:
            return rows, Message("joined on", table=right.name, columns=ours)
    # pandas heads an unnamed column 0, which looks just like a label.
    skipped = (
        right.names == ["column_1"]
        and len(right) == len(left) + 1
        and right["column_1"].numbers[0] == 0
    )
    if len(left) + skipped != len(right):
        raise InputError(
            "lengths differ", left=left.name, right=right.name, ours=len(left), theirs=len(right)
        )
    return np.arange(len(left)) + skipped, Message("joined in order", table=right.name)


class JoinedTable(Table):
    """A table with a second file's columns beside its own."""

    def __init__(self, left: Table, right: Table, holds_labels: bool = True) -> None:
        self._left, self._right = left, right
        self._rows, how = align(left, right)
        keys = [theirs for _, theirs in shared_keys(left, right)]
        suffix = "labels" if holds_labels else right.name
        self.renamed = {
            f"{name} ({suffix})" if left.has(name) else name: name
            for name in right.stored_names
            if name not in keys
        }
        self._keys = keys
        added = [(name,) for name in self.renamed]
        super().__init__(left.name, [*left.paths.values(), *added])
        theirs = frozenset(self.names) - frozenset(left.names)
        self.from_labels_file = theirs if holds_labels else left.from_labels_file
        self.vectors |= left.vectors
        self.delimiter, self.wants_bom = left.delimiter, left.wants_bom
        self.decimal, self.sheets, self.sheet = left.decimal, left.sheets, left.sheet
        self.origin = Message("sentences", parts=[left.origin, how]) if left.origin else how
        self.margins, self.encoding = left.margins, left.encoding or right.encoding
        self.notes = [*left.notes, *right.notes]
        if unused := len(right) - len(np.unique(self._rows[self._rows >= 0])):
            self.notes.append(Message("unmatched", rows=unused, right=right.name, left=left.name))

    def read_first_rows(self) -> list[Cells]:
        ours = list(self._left.first_rows.values())
        return [*ours, *(c[: len(ours[0])] for c in self._from_right(list(self.renamed), True))]

    def read_contents(self) -> Contents:
        theirs = self._right.contents
        names = {stored: name for name, stored in self.renamed.items()}
        kept = [
            (names.get(name, name), column)
            for name, column in zip(unique_names(theirs.header), theirs.columns, strict=True)
            if name not in self._keys
        ]
        added = Contents([name for name, _ in kept], [column for _, column in kept])
        return self._left.contents.beside(added.take(self._rows))

    def _from_right(self, columns: list[str], verbatim: bool) -> list[Cells]:
        read = (
            self._right.read([self.renamed[name] for name in columns], verbatim) if columns else []
        )
        return [
            take(cells.cast(pa.large_string()) if cells.type == pa.string() else cells, self._rows)
            for cells in read
        ]

    def read(self, columns: list[str], verbatim: bool) -> list[Cells]:
        ours = [name for name in columns if name not in self.renamed]
        theirs = [name for name in columns if name in self.renamed]
        read = [
            *(self._left.read(ours, verbatim) if ours else []),
            *self._from_right(theirs, verbatim),
        ]
        found = dict(zip([*ours, *theirs], read, strict=True))
        return [found[name] for name in columns]
