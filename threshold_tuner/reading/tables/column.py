"""One column, seen as numbers or as categories."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threshold_tuner.metrics import Array

from .arrow import Cells, as_text, from_numpy, is_opaque, is_text, to_numpy
from .labels import (
    MAYBE_MISSING,
    MISSING,
    is_whole_number,
    label_key,
    polarity,
    tidy,
    without_number,
)
from .numbers import parse_numbers


@dataclass(frozen=True)
class Categories:
    """Each row's index into `names`; -1 where the value is missing."""

    codes: Array
    names: list[str]

    @cached_property
    def sizes(self) -> Array:
        if len(self.names) <= 4:  # bincount would first widen every code
            return np.array([np.count_nonzero(self.codes == i) for i in range(len(self.names))])
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.names))

    def find(self, value: object) -> int | None:
        """The index of a value, however it is spelled: True finds 1, and 1.0 finds 1."""
        keys = [label_key(name) for name in self.names]
        if (key := label_key(value)) in keys:
            return keys.index(key)
        if key in (unnumbered := list(map(without_number, keys))):
            return unnumbered.index(key)
        sides = [polarity(name) for name in self.names]
        side = polarity(key)
        is_binary = len(keys) <= 2 and None not in sides and side is not None
        return sides.index(side) if is_binary and side in sides else None

    def recoded(self, names: list[str | None]) -> Categories:
        """With each value renamed. Values given one name merge, and None means missing."""
        kept = sorted({name for name in names if name is not None}, key=_natural_order)
        index = {name: position for position, name in enumerate(kept)}
        mapping = [-1 if name is None else index[name] for name in names]
        narrow = np.min_scalar_type(-len(kept) - 1)
        if mapping == list(range(len(names))):
            return Categories(self.codes.astype(narrow, copy=False), kept)
        return Categories(np.array([*mapping, -1], narrow)[self.codes], kept)

    def take(self, rows: Array | None) -> Categories:
        """These rows, without the names that none of them has."""
        if rows is None:
            return self
        part = Categories(self.codes[rows], self.names)
        return part.recoded(
            [n if size else None for n, size in zip(self.names, part.sizes, strict=True)]
        )


def _natural_order(name: str) -> tuple[int, int, str]:
    return (0, int(name), "") if is_whole_number(name) and len(name) < 100 else (1, 0, name)


class Column:
    def __init__(self, name: str, cells: Cells, decimal: str | None = None) -> None:
        self.name, self.cells, self._decimal = name, cells, decimal
        if pa.types.is_floating(cells.type):  # keep one copy of a large column, not two
            self.cells = from_numpy(self.numbers)

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def numbers(self) -> Array:
        """Floats, with NaN for a cell that is empty or not a number."""
        kind = self.cells.type
        if pa.types.is_floating(kind):
            values = to_numpy(self.cells)
        elif pa.types.is_integer(kind) or pa.types.is_boolean(kind):
            values = to_numpy(self.cells.cast(pa.float64(), safe=False))
        elif pa.types.is_dictionary(kind):
            codes, texts = self.encoded
            values = np.append(parse_numbers(texts, self.name, self._decimal), np.nan)[codes]
        else:
            values = parse_numbers(as_text(self.cells), self.name, self._decimal)
        values.flags.writeable = False
        return values

    @cached_property
    def encoded(self) -> tuple[Array, Cells]:
        """Each row's index into the different cells, or -1; and those cells as text."""
        cells = (
            self.cells
            if isinstance(self.cells, pa.ChunkedArray)
            else pa.chunked_array([self.cells])
        )
        if is_opaque(cells.type) or pa.types.is_null(cells.type):
            cells = pa.chunked_array([as_text(cells.combine_chunks())])
        if not len(cells):
            return np.empty(0, np.int8), as_text(cells)
        # Encoding gives all chunks one dictionary. Unifying would go through it for each of them.
        is_encoded = pa.types.is_dictionary(cells.type)
        cells = cells.unify_dictionaries() if is_encoded else pc.dictionary_encode(cells)
        texts = as_text(cells.chunks[-1].dictionary)
        narrow = pa.from_numpy_dtype(np.min_scalar_type(-len(texts) - 1))
        indices = pa.chunked_array([chunk.indices.cast(narrow) for chunk in cells.chunks])
        codes = to_numpy(indices, -1)
        if not pa.types.is_dictionary(self.cells.type):
            return codes, texts
        # A categorical column may list values that no row has. Most show them all at once.
        is_used = np.zeros(len(texts) + 1, bool)
        for rows in (codes[:10_000], codes):
            is_used[rows] = True
            if is_used[:-1].all():
                return codes, texts
        renumbered = np.append(is_used[:-1].cumsum() - 1, -1).astype(codes.dtype)
        return renumbered[codes], texts.filter(from_numpy(is_used[:-1]))

    @property
    def distinct(self) -> int:
        """How many different cells there are, before spellings are merged."""
        return len(self.encoded[1])

    @property
    def is_text(self) -> bool:
        return is_text(getattr(self.cells.type, "value_type", self.cells.type))

    @cached_property
    def spellings(self) -> Categories:
        """Every different cell as its own category, exactly as written."""
        codes, texts = self.encoded
        return Categories(codes, [text or "" for text in texts.to_pylist()])

    def _merged(self, missing: frozenset[str]) -> Categories:
        shown: dict[str, str] = {}
        names: list[str | None] = []
        for text in self.spellings.names:
            key = label_key(text)
            if text.strip().isdecimal() and text.strip().startswith("0"):
                key = tidy(text)  # 007 is a code, not the number 7
            name = key if is_whole_number(key) else tidy(text)
            names.append(
                None if key in missing or key.endswith(":?") else shown.setdefault(key, name)
            )
        return self.spellings.recoded(names)

    @cached_property
    def categories(self) -> Categories:
        """The values with case and spacing ignored. "NA" may be a region, so it is kept."""
        return self._merged(frozenset({"", "nan", "null", "<na>", "nat"}))

    @cached_property
    def classes(self) -> Categories:
        """The values as class labels, where Yes, Y and true in one column are one class."""
        found = self._merged(MISSING)
        names: list[str | None] = list(found.names)
        if len(real := [n for n in found.names if label_key(n) not in MAYBE_MISSING]) == 2:
            names = [name if name in real else None for name in names]
        sides = {name: polarity(name) for name in names if name is not None}
        if len(sides) > 2 and None not in sides.values() and not {"0", "-1"} <= set(sides):
            first = {side: name for name, side in reversed(sides.items())}
            names = [None if name is None else first[sides[name]] for name in names]
        return found.recoded(names)
