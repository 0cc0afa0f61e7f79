"""A table whose columns are read when they are first needed."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from threshold_tuner.metrics import Array, InputError, Message
from threshold_tuner.reading.problems import check_width

from .arrow import Cells, as_text, from_numpy
from .column import Column
from .compound import Compound, find_compounds
from .contents import Contents, numbered_repeats
from .days import days_in
from .labels import label_key, tidy
from .lines import Lines
from .values import column_of

SAMPLE_ROWS = 1000


def unique_names(header: Sequence[str]) -> list[str]:
    """Blank and repeated names made usable, the way pandas does it."""
    return numbered_repeats([tidy(cell) or f"Unnamed: {i}" for i, cell in enumerate(header)])


class Table:
    """Subclasses give the first rows and a way to read whole columns.

    A column of lists also appears as one column per position: `probs[0]`, `probs[1]`.
    """

    delimiter = ","  # for writing the table out again
    wants_bom = False
    encoding: str | None = None  # of a text file
    decimal: str | None = None
    sheets: Sequence[str] = ()
    sheet: str | None = None
    has_header = True
    margins = Lines()  # the lines that are not rows; complete once a column has been read
    from_labels_file: frozenset[str] = frozenset()
    files: tuple[Path, ...] = ()  # that it was read from
    origin: Message | None = None  # which sheet, parts or second file the rows come from

    def __init__(self, name: str, paths: Sequence[tuple[str, ...]]) -> None:
        """`paths` has each column's heading as written, then the keys into a nested record."""
        check_width(len(paths))
        self.name, self.header = name, [".".join(path) for path in paths]
        self.stored_names = unique_names(self.header)
        self.paths = dict(zip(self.stored_names, paths, strict=True))
        self.notes: list[Message] = []
        self._loaded: dict[str, Column] = {}
        self._days: dict[str, Array] = {}
        self._lock = threading.RLock()  # visitors to a served file share one table

    def read(self, columns: list[str], verbatim: bool) -> list[Cells]:
        """Whole stored columns. Unless `verbatim`, text may already be parsed into numbers."""
        raise NotImplementedError

    def read_first_rows(self) -> list[Cells]:
        return [cells[:SAMPLE_ROWS] for cells in self.read(self.stored_names, True)]

    def read_contents(self) -> Contents:
        return Contents(self.header, self.read(self.stored_names, True))

    @cached_property
    def first_rows(self) -> dict[str, Cells]:
        return dict(zip(self.stored_names, self.read_first_rows(), strict=True))

    @cached_property
    def contents(self) -> Contents:
        return self.read_contents()

    @property
    def is_empty(self) -> bool:
        return not (self.header and any(map(len, self.first_rows.values())))

    @cached_property
    def _compounds(self) -> dict[str, Compound]:
        return find_compounds(self.first_rows)

    @cached_property
    def vectors(self) -> dict[str, list[str]]:
        """The names of the columns into which each column of lists is split."""
        return {
            stored: [stored + suffix for suffix in compound.suffixes]
            for stored, compound in self._compounds.items()
        }

    @cached_property
    def _parts(self) -> dict[str, str]:
        return {part: stored for stored in self._compounds for part in self.vectors[stored]}

    @cached_property
    def sample(self) -> dict[str, Column]:
        # A sample is only surveyed, so a doubt about its decimal mark can wait.
        found = (self._columns_in(stored, self.first_rows, ".") for stored in self.stored_names)
        return {name: column for columns in found for name, column in columns.items()}

    @cached_property
    def names(self) -> list[str]:
        return list(self.sample)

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

    def resolve(self, name: str) -> str:
        """The column that a user means, whatever its case and spacing."""
        if name in self.sample:
            return name
        same = [known for known in self.names if label_key(known) == label_key(name)]
        if len(same) == 1:
            return same[0]
        close = get_close_matches(name, self.names, 1)
        hint = Message("did you mean", column=close[0]) if close else None
        raise InputError("no such column", table=self.name, name=name, hint=hint, found=self.names)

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

    def days(self, name: str) -> Array:
        with self._lock:
            if name not in self._days:
                self._days[name] = days_in(self[name], self.sample[name])
            return self._days[name]

    def __len__(self) -> int:
        return len(next(iter(self._loaded.values()), None) or self[self.names[0]])

    def lines(self, used: int, left_out: int) -> Lines:
        """Every line, given what became of the rows."""
        rows = Lines(used, left_out, set_aside=len(self) - used - left_out)
        return rows + self.margins

    def text(self, name: str) -> Cells:
        """A stored column as trimmed strings, with leading zeros kept."""
        return pc.utf8_trim_whitespace(as_text(self.read([name], verbatim=True)[0]))

    def preview(self) -> Any:
        """The first rows, without reading the file again."""
        return pa.table({name: cells[:100] for name, cells in self.first_rows.items()})

    def rows(self, numbers: Array) -> Contents:
        """Some rows as they were written, each led by its number among the data rows."""
        title = unique_names([*self.stored_names, "row"])[-1]
        return Contents([title], [from_numpy(numbers + 1)]).beside(self.contents.take(numbers))


class MemoryTable(Table):
    """A table that is already in memory."""

    def __init__(self, name: str, contents: Contents) -> None:
        leaves = contents.leaves()
        super().__init__(name, [path for path, _ in leaves])
        self._given = contents
        columns = (column_of(cells) if isinstance(cells, list) else cells for _, cells in leaves)
        self._columns = dict(zip(self.stored_names, columns, strict=True))

    def read(self, columns: list[str], verbatim: bool) -> list[Cells]:
        return [self._columns[name] for name in columns]

    def read_contents(self) -> Contents:
        return self._given
