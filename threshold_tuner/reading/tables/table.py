"""A table whose columns are read when they are first needed."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from threshold_tuner.metrics import Array, InputError
from threshold_tuner.reading.problems import check_width, listed, quoted

from .arrow import Cells, as_text, from_numpy, take
from .column import Column
from .compound import find_compounds
from .labels import label_key, tidy

SAMPLE_ROWS = 1000


def unique_names(header: Sequence[str]) -> list[str]:
    """Blank and repeated names made usable, the way pandas does it."""
    names: list[str] = []
    used: Counter[str] = Counter()
    for position, cell in enumerate(header):
        name = stem = tidy(cell) or f"Unnamed: {position}"
        while used[name]:
            name = f"{stem}.{used[stem]}"
            used[stem] += 1
        used[name] += 1
        names.append(name)
    return names


class Table:
    """Subclasses give the first rows and a way to read whole columns.

    A column of lists also appears as one column per position: `probs[0]`, `probs[1]`.
    """

    delimiter = ","  # for writing the table out again
    wants_bom = False
    decimal: str | None = None
    sheets: Sequence[str] = ()
    sheet: str | None = None
    from_labels_file: frozenset[str] = frozenset()
    joined = ""  # how a second file was lined up with this one

    def __init__(self, name: str, header: Sequence[str], first_rows: Sequence[Cells]) -> None:
        check_width(len(header))
        if not first_rows or not len(first_rows[0]):
            raise InputError(f"{quoted(name)} has no data rows.")
        self.name, self.header, self.first_rows = name, list(header), list(first_rows)
        self.stored_names = unique_names(header)
        self.notes: list[str] = []
        first = dict(zip(self.stored_names, first_rows, strict=True))
        self._compounds = find_compounds(first)
        self.vectors = {
            stored: [stored + suffix for suffix in compound.suffixes]
            for stored, compound in self._compounds.items()
        }
        self._parts = {part: stored for stored, parts in self.vectors.items() for part in parts}
        self._loaded: dict[str, Column] = {}
        self._lock = threading.RLock()  # visitors to a served file share one table
        self.sample: dict[str, Column] = {}
        for stored in self.stored_names:
            # A sample is only surveyed, so a doubt about its decimal mark can wait.
            self.sample |= self._columns_in(stored, first, ".")
        self.names = list(self.sample)

    def _sources(self, stored: str) -> list[str]:
        compound = self._compounds.get(stored)
        return [stored, compound.named_by] if compound and compound.named_by else [stored]

    def _columns_in(
        self, stored: str, read: Mapping[str, Cells], decimal: str | None
    ) -> dict[str, Column]:
        if stored not in self._compounds:
            return {stored: Column(stored, read[stored], decimal)}
        parts = self._compounds[stored].split(*(read[name] for name in self._sources(stored)))
        return {n: Column(n, part) for n, part in zip(self.vectors[stored], parts, strict=True)}

    def read(self, columns: list[str], verbatim: bool) -> list[Cells]:
        """Whole stored columns. Unless `verbatim`, text may already be parsed into numbers."""
        raise NotImplementedError

    def resolve(self, name: str) -> str:
        """The column that a user means, whatever its case and spacing."""
        if name in self.sample:
            return name
        same = [known for known in self.names if label_key(known) == label_key(name)]
        if len(same) == 1:
            return same[0]
        close = get_close_matches(name, self.names, 1)
        hint = f" Did you mean {quoted(close[0])}?" if close else ""
        raise InputError(
            f"{quoted(self.name)} has no column {quoted(name)}.{hint} "
            f"Its columns are {listed(self.names, 12)}."
        )

    def has(self, name: str) -> bool:
        return any(label_key(known) == label_key(name) for known in self.names)

    def load(self, names: Iterable[str]) -> None:
        """Read these columns in one pass over the file."""
        with self._lock:
            wanted = [name for name in map(self.resolve, names) if name not in self._loaded]
            stored = list(dict.fromkeys(self._parts.get(name, name) for name in wanted))
            sources = list(dict.fromkeys(name for each in stored for name in self._sources(each)))
            read = dict(zip(sources, self.read(sources, False) if sources else [], strict=True))
            for name in stored:
                self._loaded |= self._columns_in(name, read, self.decimal)
                del read[name]
                pa.default_memory_pool().release_unused()

    def __getitem__(self, name: str) -> Column:
        self.load([name])
        return self._loaded[self.resolve(name)]

    def __len__(self) -> int:
        return len(next(iter(self._loaded.values()), None) or self[self.names[0]])

    def text(self, name: str) -> Cells:
        """A stored column as trimmed strings, with leading zeros kept."""
        return pc.utf8_trim_whitespace(as_text(self.read([name], verbatim=True)[0]))

    @cached_property
    def verbatim(self) -> Any:
        """Every stored column as it was written, as a pyarrow table."""
        return pa.Table.from_arrays(self.read(self.stored_names, True), self.stored_names)

    def as_stored(self) -> Any:
        """The whole table under its own header, with any nested records still nested."""
        return self.verbatim.rename_columns(self.header)

    def preview(self) -> Any:
        """The first rows, without reading the file again."""
        return pa.Table.from_arrays([cells[:100] for cells in self.first_rows], self.stored_names)

    def rows(self, numbers: Array) -> Any:
        """Some rows as they were written, each led by its number among the data rows."""
        title = unique_names([*self.stored_names, "row"])[-1]
        return take(self.verbatim, numbers).add_column(0, title, from_numpy(numbers + 1))


class MemoryTable(Table):
    """A table that is already in memory."""

    _nested: Any = None

    def __init__(self, name: str, header: Sequence[str], columns: Sequence[Cells]) -> None:
        super().__init__(name, header, [cells[:SAMPLE_ROWS] for cells in columns])
        self._columns = dict(zip(self.stored_names, columns, strict=True))

    @classmethod
    def from_arrow(cls, name: str, table: Any) -> MemoryTable:
        flat = flattened(table)
        opened = cls(name, flat.column_names, flat.columns)
        opened._nested = table
        return opened

    def as_stored(self) -> Any:
        return super().as_stored() if self._nested is None else self._nested

    def read(self, columns: list[str], verbatim: bool) -> list[Cells]:
        return [self._columns[name] for name in columns]


def flattened(table: Any) -> Any:
    """Nested records as columns named `outer.inner`, in types that every kernel supports."""
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    plain = {pa.string_view(): pa.large_string()}
    for index, kind in enumerate(table.schema.types):
        if pa.types.is_dictionary(kind) and kind.value_type in plain:
            plain[kind] = pa.dictionary(pa.int32(), pa.large_string())
        if kind in plain:
            name = table.column_names[index]
            table = table.set_column(index, name, table.column(index).cast(plain[kind]))
    return table
