"""From a path, an upload, standard input or a frame to a table. The content decides the format."""

import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
lazy import zipfile

import pyarrow as pa

from threshold_tuner.metrics import InputError, Message, shared_index
from threshold_tuner.reading.problems import check_unpacked_size
from threshold_tuner.reading.tables.table import Table

from .arrays import from_frame, read_npy
from .decoding import Opener, as_utf8
from .delimited import DelimitedTable
from .json import START, JsonTable
lazy from .excel import read_sheets
lazy from .folder import FolderTable, parts_in
lazy from .parquet import ParquetTable

_NOT_READ = {
    rb"\x80[\x02-\x05]": Message("pickle"),
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": Message("web page"),
    rb"version https://git-lfs": Message("lfs pointer"),
    rb"[^,;]*inst# +actual +predicted": Message("weka text"),
    rb"%PDF-": Message("pdf"),
    rb"ARROW1|FEA1": Message("feather"),
    rb"SQLite format 3": Message("sqlite"),
    rb"\x89HDF": Message("hdf5"),
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!": Message("other packing"),
}


@dataclass(frozen=True, eq=False)
class Upload:
    """Content that came without a path. Its name is only ever shown."""

    name: str
    content: bytes


def _gunzip(name: str, content: bytes) -> bytes:
    unpacked = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
            while block := file.read(1 << 24):
                check_unpacked_size(file.tell(), packed=len(content))
                unpacked.write(block)
        return unpacked.getvalue()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("damaged gzip", file=name, cause=str(error)) from error


def _unzip(name: str, content: bytes) -> bytes | None:
    """The one file in a zip archive. None for a workbook, which is an archive too."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_unpacked_size(sum(entry.file_size for entry in archive.infolist()), len(content))
            files = [n for n in archive.namelist() if not n.startswith("__MACOSX") and n[-1] != "/"]
            if {"[Content_Types].xml", "mimetype"} & set(files):
                return None
            if len(files) != 1:
                raise InputError("not one file in zip", file=name, found=files)
            return archive.read(files[0])
    except (zipfile.BadZipFile, RuntimeError, EOFError, zlib.error) as error:
        raise InputError("damaged zip", file=name, cause=str(error)) from error


def _opener(name: str, source: Path | bytes) -> Opener:
    """Columns are read at different times, and must all come from the same version of a file."""
    if isinstance(source, bytes):
        return lambda: pa.BufferReader(source)

    def version() -> tuple[int, int]:
        status = source.stat()
        return status.st_size, status.st_mtime_ns

    def open_unchanged() -> Any:
        if not source.exists() or version() != first:
            raise InputError("file changed", file=name)
        return pa.OSFile(os.fsencode(source))

    first = version()
    return open_unchanged


@dataclass(frozen=True)
class _Opening:
    sheet: str | None
    encoding: str | None
    decimal: str | None

    def file(self, name: str, source: Path | bytes, was_packed: bool = False) -> list[Table]:
        opener = _opener(name, source)

        def content(open_file: Opener = opener, size: int | None = None) -> bytes:
            with open_file() as file:
                return bytes(file.read(size))

        start = content(size=4096)
        if not start.removeprefix(b"\xef\xbb\xbf").strip() and len(start) < 4096:
            return []
        unpack = {b"\x1f\x8b\x08": _gunzip, b"PK\x03": _unzip}.get(start[:3])
        if unpack and (unpacked := unpack(name, content())) is not None:
            if was_packed:
                raise InputError("packed twice", file=name)
            return self.file(name, unpacked, was_packed=True)
        if start.startswith(b"PAR1") and not start[4:5].isalnum():
            return [ParquetTable(name, opener, is_upload=isinstance(source, bytes))]
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return read_sheets(name, content(), self.sheet)
        if start.startswith(b"\x93NUMPY"):
            return [read_npy(name, content())]
        for signature, what in _NOT_READ.items():
            if re.match(signature, start):
                raise InputError("format not read", file=name, what=what)
        text, encoding, wants_bom = as_utf8(name, opener, self.encoding)
        found = START.match(content(text, 4096))
        table = (
            JsonTable(name, content(text), found.end())
            if found
            else DelimitedTable(name, text, self.decimal)
        )
        table.encoding, table.wants_bom = encoding, wants_bom
        return [table]

    def folder(self, path: Path) -> list[Table]:
        names, others = parts_in(path.name, path)
        parts = [table for name in names for table in self.file(name, path / name)]
        if any(part.sheet for part in parts):
            raise InputError("folder of workbooks", folder=path.name)
        return [FolderTable(path.name, parts, others)] if parts else []

    def source(self, source: Any) -> tuple[str, list[Table]]:
        if isinstance(source, str) and source == "-":
            source = Upload("standard input", sys.stdin.buffer.read())
        if isinstance(source, Upload):
            return source.name, self.file(source.name, source.content)
        if not isinstance(source, str | os.PathLike):
            if isinstance(source, Mapping):
                shared_index(**{repr(name): column for name, column in source.items()})
            return "the data frame", [from_frame(source)]
        path = Path(source).expanduser().absolute()
        try:
            if path.is_dir():
                return path.name, self.folder(path)
            return path.name, self.file(path.name, path if path.is_file() else path.read_bytes())
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else str(error)
            raise InputError("cannot open", path=os.fspath(source), cause=cause) from error


def open_tables(
    source: Any, sheet: str | None = None, encoding: str | None = None, decimal: str | None = None
) -> list[Table]:
    """Open a path, "-" for standard input, an `Upload` or a frame. Only a workbook has several."""
    name, tables = _Opening(sheet, encoding, decimal).source(source)
    if not tables:
        raise InputError("empty file", file=name)
    if not (tables := [table for table in tables if not table.is_empty]):
        raise InputError("no data rows", file=name)
    for table in tables:
        table.decimal = decimal or table.decimal
        table.files = (Path(source),) if isinstance(source, str | os.PathLike) else ()
    return tables
