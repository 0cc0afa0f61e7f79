"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
lazy import pyarrow.json as arrow_json

from threshold_tuner.metrics import InputError, Message
from threshold_tuner.reading.problems import check_width
from threshold_tuner.reading.tables.arrow import to_numpy
from threshold_tuner.reading.tables.contents import Contents
from threshold_tuner.reading.tables.lines import Lines
from threshold_tuner.reading.tables.table import MemoryTable
from threshold_tuner.reading.tables.values import ABSENT, Number, json_of, values_of

from .marks import count_lines

_VALUE = rb'\s*(?:\{\s*["}]|\[\s*[\[{\]"]|\[[\d\s.,eE+-]*(?:\]\s*)?\Z)'
_RECORD = rb'\{\s*"[^"].*\}[ \t]*[\r\n]'
_ABOVE_A_VALUE = rb'(?:\s*(?://|#).*\n)*|[^"]*?```\w*[ \r]*\n'  # comments, or a Markdown fence
# JSON Lines may stand below any title, as long as no quoted CSV cell has begun there.
START = re.compile(
    rb'(?:\xef\xbb\xbf)?(?:(?:%b)(?=%b)|[^"]*?\n(?=%b))' % (_ABOVE_A_VALUE, _VALUE, _RECORD)
)


def _from_columns(name: str, columns: Iterable[tuple[Any, Any]]) -> Contents:
    return Contents.named(name, ((title, list(values)) for title, values in columns))


def _table_in(name: str, document: Any, absent: Any) -> Contents:
    """Records, columns, rows, any of pandas' layouts, or one of those wrapped in an object."""
    if isinstance(document, dict):
        lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
        records = [value for value in lists.values() if isinstance(value[0], dict)]
        if {"columns", "data"} <= set(lists) and not records:
            if set(map(len, lists["data"])) != {len(lists["columns"])}:
                raise InputError("uneven JSON rows", file=name)
            columns = zip(*lists["data"], strict=True)
            return _from_columns(name, zip(lists["columns"], columns, strict=True))
        if len(records) == 1:
            return _table_in(name, records[0], absent)
        if lists and not records:
            longest = max(map(len, lists.values()))
            # A short list beside the columns is metadata, such as the class names.
            return _from_columns(name, [(k, v) for k, v in lists.items() if 2 * len(v) > longest])
        if document and all(isinstance(value, dict) for value in document.values()):
            inner = list(dict.fromkeys(key for value in document.values() for key in value))
            if len(inner) < len(document) and not all(key.isdecimal() for key in inner):
                rows = [{"id": key, **value} for key, value in document.items()]
                return _table_in(name, rows, absent)
            return _from_columns(name, [(k, map(v.get, inner)) for k, v in document.items()])
    elif isinstance(document, list):
        if all(isinstance(row, dict) for row in document):
            titles = dict.fromkeys(key for row in document for key in row)
            check_width(len(titles))
            return _from_columns(name, [(t, [r.get(t, absent) for r in document]) for t in titles])
        return _from_columns(name, [("values", document)])
    raise InputError("no table in JSON", file=name)


def _is_one_record(document: Any) -> bool:
    """As against a table that is wrapped in an object, perhaps with some notes beside it."""
    items = list(document.values()) if isinstance(document, dict) else []
    lists = [item for item in items if isinstance(item, list)]
    has_rows = any(isinstance(row, dict | list) for each in lists for row in each[:1])
    return len(lists) < 2 and not has_rows and not all(isinstance(i, list | dict) for i in items)


def _without_times(kind: Any) -> Any:
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, _without_times(field.type)) for field in kind])
    if pa.types.is_list(kind):
        return pa.list_(_without_times(kind.value_type))
    return pa.string() if pa.types.is_timestamp(kind) else kind


def _read_typed_lines(text: bytes) -> Contents | None:
    """JSON Lines at Arrow's speed; None where its types would not hold the values."""
    with suppress(pa.ArrowException):
        first = arrow_json.read_json(pa.BufferReader(text[: text.find(b"\n", 1 << 14) + 1 or None]))
        dated = [
            (f.name, _without_times(f.type)) for f in first.schema if "timestamp" in str(f.type)
        ]
        options = arrow_json.ParseOptions(explicit_schema=pa.schema(dated))
        table = arrow_json.read_json(pa.BufferReader(text), parse_options=options)
        contents = Contents.of(
            table.select(list(dict.fromkeys([*first.column_names, *table.column_names])))
        )
        floats = (c for c in contents.flat().columns if pa.types.is_floating(c.type))  # type: ignore[union-attr]
        if not any((np.abs(to_numpy(cells)) >= 2**53).any() for cells in floats):
            return contents
    return None


class JsonTable(MemoryTable):
    def __init__(self, name: str, content: bytes, start: int) -> None:
        """`start` is where the JSON begins, after any title."""
        self.name, self._title = name, count_lines(content[:start].removeprefix(b"\xef\xbb\xbf"))
        end = content.find(b"\n```", start) + 1 if b"```" in content[:start] else 0
        self._text, below = content[start : end or None], content[end:] if end else b""
        if below.count(b"```") > 1:
            raise InputError("several code blocks", file=name)
        self._is_lines = bool(re.match(rb"\s*\{[^\r\n]*\}\s*[\r\n]\s*[^\s,\]}]", self._text))
        typed = _read_typed_lines(self._text) if self._is_lines else None
        super().__init__(name, typed or self._parsed(float, None))
        self.margins = Lines(title=self._title, footer=count_lines(below))
        if self._is_lines:
            blank = count_lines(self._text) - len(self._given)
            self.margins += Lines(blank=max(blank, 0))

    def _parsed(self, number: type, absent: Any) -> Contents:
        decoder = json.JSONDecoder(parse_float=number)
        try:
            text, values, end = self._text.decode().rstrip(), [], 0
            while end < len(text):
                while text[end].isspace():
                    end += 1
                value, end = decoder.raw_decode(text, end)
                values.append(value)
            is_lines = values[1:] or (self._text.endswith(b"\n") and _is_one_record(values[0]))
            return _table_in(self.name, values if is_lines else values[0], absent)
        except json.JSONDecodeError as error:
            line = Message("line", number=error.lineno + self._title, file=self.name)
            cause = error.msg.removesuffix(" at")
            raise InputError("invalid JSON", line=line, cause=cause, column=error.colno) from error
        except InputError:
            raise
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError("unreadable JSON", file=self.name, cause=str(error)) from error

    def read_contents(self) -> Contents:
        return self._parsed(Number, ABSENT)


def write_json_lines(contents: Contents, file: BinaryIO) -> None:
    keys = list(map(json_of, contents.keys))
    for start in range(0, len(contents), 1 << 16):
        columns = [
            [
                None if v is ABSENT else f"{key}: {json_of(v)}"
                for v in values_of(cells[start : start + (1 << 16)])
            ]
            for key, cells in zip(keys, contents.columns, strict=True)
        ]
        lines = (f"{{{', '.join(filter(None, row))}}}\n" for row in zip(*columns, strict=True))
        file.write("".join(lines).encode(errors="backslashreplace"))
