"""Every cell of a table as it was stored, for writing it out again."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from threshold_tuner.metrics import Array, InputError

from .arrow import Cells, take
from .values import ABSENT, Values, exact_column, texts_of, values_of

_VIEWS = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}


def numbered_repeats(header: Sequence[str]) -> list[str]:
    """
    >>> numbered_repeats(["a", "a", "a.1"])
    ['a', 'a.1', 'a.1.1']
    """
    names: list[str] = []
    used: Counter[str] = Counter()
    for stem in header:
        name = stem
        while used[name]:
            name = f"{stem}.{used[stem]}"
            used[stem] += 1
        used[name] += 1
        names.append(name)
    return names


def _supported(cells: Cells) -> Cells:
    """Polars' string views are a type that most of Arrow's kernels lack."""
    if pa.types.is_dictionary(cells.type) and cells.type.value_type in _VIEWS:
        return cells.cast(pa.dictionary(pa.int32(), _VIEWS[cells.type.value_type]))
    return cells.cast(_VIEWS[cells.type]) if cells.type in _VIEWS else cells


def _leaves(path: tuple[str, ...], column: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    inner = []
    if isinstance(column, list):
        if all(isinstance(cell, dict) or cell is None or cell is ABSENT for cell in column):
            records = [cell if isinstance(cell, dict) else {} for cell in column]
            keys = dict.fromkeys(key for record in records for key in record)
            inner = [(key, [record.get(key) for record in records]) for key in keys]
    elif pa.types.is_struct(column.type):
        inner = list(zip(column.type.names, column.flatten(), strict=True))
    for key, part in inner:
        yield from _leaves((*path, key), part)
    if not inner:
        yield path, column if isinstance(column, list) else _supported(column)


def stacked(parts: Sequence[Any], sizes: Sequence[int]) -> Any:
    """One column from several parts of a table. None stands for a part that lacks it."""
    pairs = list(zip(parts, sizes, strict=True))
    if any(isinstance(part, list) for part in parts):
        return [v for p, size in pairs for v in ([ABSENT] * size if p is None else values_of(p))]
    columns = [pa.nulls(size) if part is None else part for part, size in pairs]
    if {pa.float32(), pa.float64()} <= {cells.type for cells in columns}:  # so that 0.7 stays 0.7
        columns = [texts_of(c).cast(pa.float64()) if c.type == pa.float32() else c for c in columns]
    try:
        tables = [pa.table([cells], ["cells"]) for cells in columns]
        return pa.concat_tables(tables, promote_options="permissive").column(0)
    except pa.ArrowException:  # no one type holds them all
        return stacked(list(map(texts_of, columns)), sizes)


@dataclass(frozen=True)
class Contents:
    """Columns under the file's own header, with nested records still nested.

    A column is an Arrow array or, where each cell has its own type, a list.
    """

    header: list[str]
    columns: list[Cells | Values]
    schema: Any = None  # of a Parquet file, whose writer keeps notes in it

    @classmethod
    def of(cls, table: Any) -> Contents:
        return cls(table.column_names, table.columns, table.schema)

    @classmethod
    def named(cls, source: str, columns: Iterable[tuple[Any, Any]]) -> Contents:
        pairs = list(columns)
        if len({len(cells) for _, cells in pairs}) > 1:
            raise InputError("uneven columns", table=source)
        return cls([str(title) for title, _ in pairs], [cells for _, cells in pairs])

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @property
    def keys(self) -> list[str]:
        """The header, for a format in which no name may come twice."""
        return numbered_repeats(self.header)

    def leaves(self) -> list[tuple[tuple[str, ...], Cells | Values]]:
        """Each column that is not a record, with the keys that lead to it."""
        named = zip(self.header, self.columns, strict=True)
        return [leaf for name, column in named for leaf in _leaves((name,), column)]

    def flat(self) -> Contents:
        """Nested records as columns named `outer.inner`."""
        leaves = self.leaves()
        return Contents([".".join(path) for path, _ in leaves], [column for _, column in leaves])

    def take(self, rows: Array) -> Contents:
        """A negative row number gives an empty row."""
        columns = [
            [None if row < 0 else column[row] for row in rows.tolist()]
            if isinstance(column, list)
            else take(_supported(column), rows)
            for column in self.columns
        ]
        return replace(self, columns=columns)

    def beside(self, other: Contents) -> Contents:
        header, columns = [*self.header, *other.header], [*self.columns, *other.columns]
        return Contents(header, columns, self.schema or other.schema)

    def to_arrow(self) -> Any:
        columns = [exact_column(c) if isinstance(c, list) else c for c in self.columns]
        notes = {field.name: field.metadata for field in self.schema or ()}
        fields = [
            pa.field(key, cells.type, metadata=notes.get(key))
            for key, cells in zip(self.keys, columns, strict=True)
        ]
        return pa.table(columns, schema=pa.schema(fields, self.schema and self.schema.metadata))
