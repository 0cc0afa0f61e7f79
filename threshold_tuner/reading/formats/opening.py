"""From a path, an upload, standard input or a frame to a table. The content decides the format."""

import csv
import gzip
import io
import os
import re
import sys
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from threshold_tuner.metrics import InputError
from threshold_tuner.reading.problems import check_unpacked_size, listed, quoted
from threshold_tuner.reading.tables.table import Table

from .decoding import Opener, as_utf8
from .records import from_frame, read_json, read_npy

_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*["}]|\[\s*[\[{\]"]|\[[\d\s.,eE+-]*(\]\s*)?$)')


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
        raise InputError(f"{quoted(name)} is a damaged or cut-off gzip file ({error}).") from error


def _unzip(name: str, content: bytes) -> bytes | None:
    """The one file in a zip archive. None for a workbook, which is an archive too."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_unpacked_size(sum(entry.file_size for entry in archive.infolist()), len(content))
            files = [n for n in archive.namelist() if not n.startswith("__MACOSX") and n[-1] != "/"]
            if {"[Content_Types].xml", "mimetype"} & set(files):
                return None
            if len(files) != 1:
                raise InputError(f"{quoted(name)} holds {listed(files)}. Unpack it, and open one.")
            return archive.read(files[0])
    except (zipfile.BadZipFile, RuntimeError, EOFError, zlib.error) as error:
        raise InputError(
            f"{quoted(name)} cannot be opened as a workbook or zip. It may be cut off ({error})."
        ) from error


def _opener(name: str, source: Path | bytes) -> Opener:
    """Columns are read at different times, and must all come from the same version of a file."""
    if isinstance(source, bytes):
        return lambda: pa.BufferReader(source)

    def version() -> list[tuple[int, int]]:
        files = sorted(source.rglob("*")) if source.is_dir() else [source]
        return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, files)]

    def open_unchanged() -> Any:
        if not source.exists() or version() != first:
            raise InputError(
                f"{quoted(name)} has changed or moved since it was opened. Open it again."
            )
        return source if source.is_dir() else pa.OSFile(os.fsencode(source))

    first = version()
    return open_unchanged


def _open(
    name: str,
    source: Path | bytes,
    sheet: str | None,
    encoding: str | None,
    decimal: str | None,
    was_packed: bool = False,
) -> Table:
    opener = _opener(name, source)

    def content(open_file: Opener = opener, size: int | None = None) -> bytes:
        with open_file() as file:
            return bytes(file.read(size))

    start = b"PAR1" if isinstance(source, Path) and source.is_dir() else content(size=4096)
    if not start.removeprefix(b"\xef\xbb\xbf").strip() and len(start) < 4096:
        raise InputError(f"{quoted(name)} is empty.")
    unpack = {b"\x1f\x8b\x08": _gunzip, b"PK\x03": _unzip}.get(start[:3])
    if unpack and (unpacked := unpack(name, content())) is not None:
        if was_packed:
            raise InputError(f"{quoted(name)} is packed twice. Unpack it once first.")
        return _open(name, unpacked, sheet, encoding, decimal, was_packed=True)
    if start.startswith(b"PAR1") and not start[4:5].isalnum():
        from .parquet import ParquetTable, check_folder

        if isinstance(source, Path) and source.is_dir():
            check_folder(name, source)
        return ParquetTable(name, opener, is_upload=isinstance(source, bytes))
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from .excel import read_workbook

        return read_workbook(name, content(), sheet)
    if start.startswith(b"\x93NUMPY"):
        return read_npy(name, content())
    if re.match(rb"\x80[\x02-\x05]", start):
        raise InputError(
            f"{quoted(name)} is a pickle, which is never loaded. Save it as Parquet or CSV."
        )
    text, wants_bom = as_utf8(name, opener, encoding)
    if _JSON_START.match(content(text, 4096)):
        return read_json(name, content(text))
    from .delimited import DelimitedTable

    try:
        table = DelimitedTable(name, text, decimal)
    except csv.Error as error:
        raise InputError(f"{quoted(name)} cannot be read as delimited text ({error}).") from error
    table.wants_bom = wants_bom
    return table


def open_table(
    source: Any, sheet: str | None = None, encoding: str | None = None, decimal: str | None = None
) -> Table:
    """Open a path, "-" for standard input, an `Upload` or a data frame."""
    if isinstance(source, Table):
        return source
    if isinstance(source, str) and source == "-":
        source = Upload("standard input", sys.stdin.buffer.read())
    if isinstance(source, Upload):
        table = _open(source.name, source.content, sheet, encoding, decimal)
    elif isinstance(source, str | os.PathLike):
        path = Path(source).expanduser().absolute()
        try:
            is_seekable = path.is_file() or path.is_dir()
            table = _open(
                path.name, path if is_seekable else path.read_bytes(), sheet, encoding, decimal
            )
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
            raise InputError(f"Cannot open {os.fspath(source)!r}: {cause}.") from error
    else:
        table = from_frame(source)
    table.decimal = decimal or table.decimal
    return table
