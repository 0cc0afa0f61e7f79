"""Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
lazy import pandas as pd

from threshold_tuner.metrics import InputError
from threshold_tuner.reading.problems import check_unpacked_size
from threshold_tuner.reading.tables.arrow import Cells, as_text, from_strings, to_numpy
from threshold_tuner.reading.tables.contents import Contents
from threshold_tuner.reading.tables.table import SAMPLE_ROWS, Table

from .decoding import Opener


def _with_nanoseconds(micro: Cells, nano: Cells) -> Cells:
    """An INT96 time from both readings: nanoseconds wrap around outside the years 1678 to 2261."""
    micros, nanos = (to_numpy(cells.cast(pa.int64()), 0) for cells in (micro, nano))
    if not (rest := nanos - 1000 * micros).any():
        return micro
    if (nanos // 1000 == micros).all():
        return nano
    pairs = zip(as_text(micro).to_pylist(), np.asarray(rest).tolist(), strict=True)
    return from_strings([text and f"{text}{digits:03}" for text, digits in pairs])


class ParquetTable(Table):
    def __init__(self, name: str, opener: Opener, is_upload: bool) -> None:
        self.name, self._open = name, opener
        with self._opened() as file:
            if is_upload:
                groups = map(file.metadata.row_group, range(file.num_row_groups))
                unpacked = sum(group.total_byte_size for group in groups)
                check_unpacked_size(max(unpacked, 8 * file.metadata.num_rows))
            self._schema = file.schema_arrow
        empty = pa.Table.from_batches([], self._schema)
        super().__init__(name, [path for path, _ in Contents.of(empty).leaves()])

    @contextmanager
    def _opened(self, int96_unit: str = "us") -> Iterator[Any]:
        try:
            with self._open() as file:
                yield pq.ParquetFile(file, pre_buffer=False, coerce_int96_timestamp_unit=int96_unit)
        except (pa.ArrowException, OSError) as error:
            cause = str(error).strip()[:200]
            raise InputError("damaged parquet", file=self.name, cause=cause) from error

    def _read_top_level(self, wanted: list[str] | None = None, rows: int | None = None) -> Contents:
        with self._opened() as file:
            batches = list(islice(file.iter_batches(rows or 1 << 20, columns=wanted), rows and 1))
            return Contents.of(pa.Table.from_batches(batches, None if batches else self._schema))

    def read_first_rows(self) -> list[Cells]:
        return self._read_top_level(rows=SAMPLE_ROWS).flat().columns

    def read(self, columns: list[str], verbatim: bool) -> list[Cells]:
        paths = [self.paths[name] for name in columns]
        leaves = dict(self._read_top_level(list(dict.fromkeys(p[0] for p in paths))).leaves())
        return [leaves[path] for path in paths]

    def read_contents(self) -> Contents:
        if any(b"pandas." in b"".join((field.metadata or {}).values()) for field in self._schema):
            pa.array(pd.Series([], dtype="period[D]"))  # or its periods would be read as integers
        contents = self._read_top_level()
        with self._opened("ns") as file:
            old_times = [each.path for each in file.schema if each.physical_type == "INT96"]
            for index, name in enumerate(contents.header):
                if name in old_times:
                    nano = file.read([name]).column(0)
                    contents.columns[index] = _with_nanoseconds(contents.columns[index], nano)
        return contents


def write_parquet(contents: Contents, file: BinaryIO) -> None:
    pq.write_table(contents.to_arrow(), file)
