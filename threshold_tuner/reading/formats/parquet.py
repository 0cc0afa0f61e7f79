"""Parquet: one file, or a folder of parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from threshold_tuner.metrics import InputError
from threshold_tuner.reading.problems import check_unpacked_size, quoted
from threshold_tuner.reading.tables.arrow import Cells
from threshold_tuner.reading.tables.table import SAMPLE_ROWS, Table, flattened

from .decoding import Opener


def check_folder(name: str, folder: Path) -> None:
    if any(b'"remove"' in log.read_bytes() for log in folder.glob("_delta_log/*.json")):
        raise InputError(
            f"{quoted(name)} is a Delta table, and its folder still holds rows that were removed. "
            "Export the table as Parquet."
        )
    if any(folder.rglob("*.csv*")) and not any(folder.rglob("*.parquet")):
        raise InputError(
            f"{quoted(name)} is a folder of CSV files. Name one of them, or save them as Parquet."
        )


class ParquetTable(Table):
    def __init__(self, name: str, opener: Opener, is_upload: bool) -> None:
        """`opener` gives the file, or the path of a folder."""
        self.name, self._open = name, opener
        with self._opened() as source:
            if not isinstance(source, pq.ParquetFile):
                first_rows = source.head(SAMPLE_ROWS)
            else:
                if is_upload:
                    groups = map(source.metadata.row_group, range(source.num_row_groups))
                    unpacked = sum(group.total_byte_size for group in groups)
                    check_unpacked_size(max(unpacked, 8 * source.metadata.num_rows))
                batches = list(islice(source.iter_batches(SAMPLE_ROWS), 1))
                first_rows = pa.Table.from_batches(batches, source.schema_arrow)
        flat = flattened(first_rows)
        super().__init__(name, flat.column_names, flat.columns)
        self._top_level = first_rows.column_names

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        try:
            if isinstance(source := self._open(), Path):
                import pyarrow.dataset as ds

                yield ds.dataset(source, format="parquet", partitioning="hive")
            else:
                with source:
                    yield pq.ParquetFile(source, pre_buffer=False)
        except (pa.ArrowException, OSError) as error:
            raise InputError(
                f"{quoted(self.name)} cannot be read as Parquet. It may be damaged or cut off "
                f"({str(error).strip()[:200]})."
            ) from error

    def read(self, columns: list[str], verbatim: bool) -> list[Cells]:
        titles = [self.header[self.stored_names.index(name)] for name in columns]
        wanted = [
            top for top in self._top_level if any(f"{t}.".startswith(f"{top}.") for t in titles)
        ]
        table = flattened(self._read_top_level(wanted))
        return [table.column(table.column_names.index(title)) for title in titles]

    def as_stored(self) -> Any:
        return self._read_top_level(self._top_level)

    def _read_top_level(self, wanted: list[str]) -> Any:
        with self._opened() as source:
            if isinstance(source, pq.ParquetFile):
                return pa.Table.from_batches(list(source.iter_batches(1 << 20, columns=wanted)))
            return source.to_table(wanted)
