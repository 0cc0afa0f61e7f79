"""How a column lies in its file, for code that must find and read it without our reader."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threshold_tuner.model.columns import Container, Kind, Score, Stored

from .spelling import DECIMAL, is_unusual
from .tables.arrow import Cells, as_text, from_numpy, from_strings, is_list, is_text, matches
from .tables.column import Column
from .tables.contents import numbered_repeats
from .tables.labels import tidy
from .tables.table import Table

_COMMON_TYPES = r"u?int\d|double|halffloat|decimal|bool|null|date|timestamp|(large_)?string"
_SPARK_VECTOR = ("type", "size", "indices", "values")


def _alias(table: Table, name: str) -> str | None:
    position, plain = table.stored_names.index(name), [tidy(h).lower() for h in table.header]
    if table.has_header and plain[position] and plain.count(plain[position]) == 1:
        return None
    return numbered_repeats([h or f"Unnamed: {i}" for i, h in enumerate(table.header)])[position]


def _place(table: Table, name: str) -> Stored:
    whole = name if name in table.paths else next(s for s, v in table.vectors.items() if name in v)
    path = table.paths[whole]
    place = Stored(path=path, alias=_alias(table, whole))
    if whole == name:
        return place
    if not name.startswith(f"{whole}["):
        return replace(place, container="keyed")
    container: Container = "list" if is_list(table.first_rows[whole].type) else "text list"
    if {(*path[:-1], key) for key in _SPARK_VECTOR} <= set(table.paths.values()):
        container = "vector"
    parts = table.vectors[whole]
    return replace(place, container=container, position=parts.index(name), length=len(parts))


def _kind_of_type(column: Column) -> Kind:
    kind = column.cells.type
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    if pa.types.is_float32(kind):
        return "float32"
    return "number" if re.match(_COMMON_TYPES, str(kind)) else "exotic"


def _kind_of_text(texts: Cells, column: Column) -> Kind:
    with suppress(pa.ArrowInvalid):  # far faster than a pattern
        texts.cast(pa.float64())
        return "number"
    odd = texts.filter(from_numpy(~matches(texts, f"(?i)^({DECIMAL}|nan|-?inf(inity)?)?$")))
    odd = pc.replace_substring_regex(pc.drop_null(odd), r"^ +| *% *$| +$", "")
    if not len(odd):
        return "number"
    with_digits = odd.filter(from_numpy(matches(odd, r"\pN")))
    if not matches(pc.replace_substring(with_digits, ",", "."), f"(?i)^{DECIMAL}$").all():
        return "formatted"
    if not matches(with_digits, ",").any():
        return "text"
    could_be_thousands = matches(texts, r"^ *[+-]?[1-9]\d{0,2}[.,]\d{3} *$").any()
    is_large = (np.abs(column.numbers[np.isfinite(column.numbers)]) >= 1000).any()
    return "formatted" if could_be_thousands and is_large else "decimal commas"


def stored_numbers(table: Table, name: str) -> Stored:
    """For a column of scores or measurements."""
    name = table.resolve(name)
    column = table[name]
    kind = _kind_of_type(column)
    if pa.types.is_dictionary(column.cells.type):
        kind = _kind_of_text(from_strings(column.spellings.names), column)
    elif column.is_text:
        kind = _kind_of_text(as_text(column.cells), column)
    elif is_text((first := table.sample[name].cells).type):  # parsed while it was read
        kind = _kind_of_text(first, column)
    return replace(_place(table, name), kind=kind)


def stored_names(table: Table, name: str, always: tuple[str, ...] = ()) -> Stored:
    """For a column of groups or classes. Its unusual spellings are kept, beside `always`."""
    name = table.resolve(name)
    column = table[name]
    has_words = not all(re.fullmatch(DECIMAL, each) for each in column.categories.names)
    unusual = sorted(filter(is_unusual, column.spellings.names))
    return replace(
        _place(table, name),
        kind="text" if column.is_text and has_words else _kind_of_type(column),
        spellings=tuple(dict.fromkeys([*always, *unusual])),
    )


def storage_of(table: Table, scores: list[Score]) -> dict[str, Stored]:
    """How each column that these scores are made from is stored."""
    predicted = {score.predicted_column for score in scores}
    return {
        name: stored_names(table, name, tuple(table[name].classes.names))
        if name in predicted
        else stored_numbers(table, name)
        for name in dict.fromkeys(name for score in scores for name in score.columns)
    }
