"""A folder whose files are the parts of one table."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from threshold_tuner.metrics import InputError, Message
from threshold_tuner.reading.tables.arrow import Cells, from_strings, take
from threshold_tuner.reading.tables.contents import Contents, stacked
from threshold_tuner.reading.tables.lines import Lines
from threshold_tuner.reading.tables.table import SAMPLE_ROWS, Table

from .delimited import DelimitedTable

_HIDDEN = re.compile(r"(^|/)[._~][^=/]*(/|$)")
_TABLE = re.compile(r"(?i)(\.(parquet|pq|csv|tsv|jsonl|\d+)(\.gz|\.zip)?|(^|/)[^./]+(\.gz)?)$")
_MAYBE_TABLE = re.compile(r"(?i)\.(json|txt|gz|zip|dat|xlsx?)$")
_ABOUT_THE_PARTS = re.compile(r"(?i)(^|/)(readme|license|manifest)(\.\w+)?$|-manifest\.csv$")


def parts_in(name: str, folder: Path) -> tuple[list[str], list[str]]:
    """The files that hold rows, with part.2 before part.10, and the other visible files."""
    if any(b'"remove"' in log.read_bytes() for log in folder.glob("_delta_log/*.json")):
        raise InputError("delta table", folder=name)
    paths = (Path(root, file) for root, _, files in os.walk(folder) for file in files)
    names = [path.relative_to(folder).as_posix() for path in paths if path.stat().st_size]
    names = [text for text in names if not _HIDDEN.search(text)]
    names.sort(key=lambda text: re.sub(r"\d+", lambda digits: digits[0].zfill(40), text))
    plain = [text for text in names if not _ABOUT_THE_PARTS.search(text)]
    parts = list(filter(_TABLE.search, plain)) or list(filter(_MAYBE_TABLE.search, plain)) or plain
    return parts, sorted(set(names) - set(parts))


def _partition_columns(parts: Sequence[Table]) -> dict[str, Cells]:
    """From folders such as day=3, a value for each part."""
    found = [dict(re.findall(r"([^/=]+)=([^/]*)/", part.name)) for part in parts]
    columns = {}
    for key in dict.fromkeys(key for values in found for key in values):
        texts = [unquote(values.get(key, "__HIVE_DEFAULT_PARTITION__")) for values in found]
        known = [None if text == "__HIVE_DEFAULT_PARTITION__" else text for text in texts]
        is_whole = all(text is None or re.fullmatch(r"0|-?[1-9]\d{0,8}", text) for text in known)
        columns[unquote(key)] = from_strings(known).cast(pa.int32() if is_whole else pa.string())
    return columns


class FolderTable(Table):
    def __init__(self, name: str, parts: Sequence[Table], others: list[str]) -> None:
        """Each part is named by its path in the folder. Only CSV parts must all have one header."""
        self._all_parts = parts
        self._parts_with_rows = parts = [part for part in parts if not part.is_empty] or parts[:1]
        first, must_match = parts[0], any(isinstance(p, DelimitedTable) for p in self._all_parts)

        def paths_of(part: Table) -> dict[tuple[str, ...], str]:
            # Only the first piece of a file that was cut into pieces has the header.
            is_piece = not part.has_header and len(part.header) == len(first.header)
            paths = (first if is_piece else part).paths.values()
            return dict(zip(paths, part.stored_names, strict=True))

        self._paths_in = list(map(paths_of, parts))
        for part, paths in zip(parts, self._paths_in, strict=True):
            shared = set(paths) & set(self._paths_in[0])
            is_alike = len(shared) == len(paths) == len(first.paths) if must_match else shared
            if type(part) is not type(first) or not is_alike:
                raise InputError(
                    "unlike parts",
                    folder=name,
                    first=Message("part has", file=first.name, columns=first.header),
                    other=Message("part has", file=part.name, columns=part.header),
                    how=None if type(part) is type(first) else Message("in another format"),
                )
        own = dict.fromkeys(path for paths in self._paths_in for path in paths)
        self._partitions = {k: v for k, v in _partition_columns(parts).items() if (k,) not in own}
        super().__init__(name, [*own, *((key,) for key in self._partitions)])
        self.delimiter, self.wants_bom, self.decimal = (
            first.delimiter,
            first.wants_bom,
            first.decimal,
        )
        self.encoding = first.encoding
        self.origin = Message("from parts", parts=len(parts), first=first.name)
        self._skipped = [Message("not parts", files=others)] if others else []

    def _gathered(
        self, columns: list[str], read: Callable[[Table, list[str]], list[Cells]]
    ) -> list[Cells]:
        paths = [self.paths[name] for name in columns]

        def read_part(part: Table, known: dict[tuple[str, ...], str]) -> dict[object, Cells]:
            present = [path for path in paths if path in known] or [next(iter(known))]
            return dict(zip(present, read(part, [known[path] for path in present]), strict=True))

        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            found = list(pool.map(read_part, self._parts_with_rows, self._paths_in))
        sizes = [len(next(iter(each.values()))) for each in found]
        return [
            self._partition(path[0], sizes)
            if path[0] in self._partitions
            else stacked([each.get(path) for each in found], sizes)
            for path in paths
        ]

    def _partition(self, key: str, sizes: list[int]) -> Cells:
        return take(self._partitions[key], np.repeat(np.arange(len(sizes), dtype=np.int32), sizes))

    def read_first_rows(self) -> list[Cells]:
        """Each part gives some, because the parts may differ in their columns or their classes."""
        share = -(-SAMPLE_ROWS // len(self._parts_with_rows))
        return self._gathered(
            self.stored_names, lambda part, names: [part.first_rows[n][:share] for n in names]
        )

    def read(self, columns: list[str], verbatim: bool) -> list[Cells]:
        found = self._gathered(columns, lambda part, names: part.read(names, verbatim))
        notes = (Message("in part", file=p.name, note=n) for p in self._all_parts for n in p.notes)
        self.notes = [*self._skipped, *notes]
        self.margins = sum((part.margins for part in self._all_parts), Lines())
        return found

    def read_contents(self) -> Contents:
        parts = [part.read_contents() for part in self._parts_with_rows]
        found = [
            dict(zip((each if part.has_header else parts[0]).keys, each.columns, strict=True))
            for each, part in zip(parts, self._parts_with_rows, strict=True)
        ]
        keys, sizes = (
            list(dict.fromkeys(key for each in found for key in each)),
            list(map(len, parts)),
        )
        columns = [stacked([each.get(key) for each in found], sizes) for key in keys]
        columns += [self._partition(key, sizes) for key in self._partitions]
        return Contents([*keys, *self._partitions], columns)
