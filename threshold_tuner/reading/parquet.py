"""Parquet: one file, or a folder of parts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from threshold_tuner.metrics import InputError

from .arrow import Cells
from .problems import check_unpacked_size, quoted
from .table import SAMPLE_ROWS, Table, flattened


class ParquetTable(Table):
    def __init__(self, name: str, source: Path | bytes) -> None:
        self.name, self._source = name, source
        with self._explained():
            if isinstance(source, Path) and source.is_dir():
                first_rows = self._folder().head(SAMPLE_ROWS)
            else:
                with self._file() as file:
                    if isinstance(
                        source, bytes
                    ):  # a path is the user's own; bytes may be a visitor's
                        groups = map(file.metadata.row_group, range(file.num_row_groups))
                        check_unpacked_size(sum(group.total_byte_size for group in groups))
                        check_unpacked_size(8 * file.metadata.num_rows)
                    batch = next(file.iter_batches(SAMPLE_ROWS), None)
                    first_rows = pa.Table.from_batches([batch] if batch else [], file.schema_arrow)
        flat = flattened(first_rows)
        super().__init__(name, flat.column_names, flat.columns)
        self._top_level = first_rows.column_names

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError) as error:
            raise InputError(
                f"{quoted(self.name)} cannot be read as Parquet. It may be damaged or cut off "
                f"({str(error).strip()[:200]})."
            ) from error

    def _file(self) -> Any:
        source = self._source
        return pq.ParquetFile(
            pa.BufferReader(source) if isinstance(source, bytes) else source, pre_buffer=False
        )

    def _folder(self) -> Any:
        import pyarrow.dataset as ds

        return ds.dataset(self._source, format="parquet", partitioning="hive")

    def read(self, columns: list[str], verbatim: bool) -> list[Cells]:
        titles = [self.header[self.stored_names.index(name)] for name in columns]
        wanted = [
            top for top in self._top_level if any(f"{t}.".startswith(f"{top}.") for t in titles)
        ]
        with self._explained():
            if isinstance(self._source, Path) and self._source.is_dir():
                table = self._folder().to_table(wanted)
            else:
                with self._file() as file:
                    table = pa.Table.from_batches(list(file.iter_batches(1 << 20, columns=wanted)))
        table = flattened(table)
        return [table.column(table.column_names.index(title)) for title in titles]
