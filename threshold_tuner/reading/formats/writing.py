"""A table as a file, in the format that its name asks for."""

import io
from pathlib import PurePath
from typing import BinaryIO

from threshold_tuner.metrics import InputError, Message
from threshold_tuner.reading.tables.contents import Contents

lazy from .delimited import write_delimited
lazy from .excel import write_excel
lazy from .json import write_json_lines
lazy from .parquet import write_parquet

FORMATS = (".csv", ".tsv", ".txt", ".parquet", ".jsonl", ".xlsx")


def check_format(name: str) -> str:
    suffix = PurePath(name).suffix.lower() or ".txt"
    if suffix not in FORMATS:
        raise InputError("format not written", suffix=suffix, known=FORMATS)
    return suffix


def write_table(
    contents: Contents,
    file: BinaryIO,
    suffix: str = ".csv",
    delimiter: str = ",",
    bom: bool = False,
) -> list[Message]:
    """Returns what the user should know about the file."""
    if suffix == ".parquet":
        write_parquet(contents, file)
    elif suffix == ".xlsx":
        write_excel(contents, file)
    elif suffix == ".jsonl":
        write_json_lines(contents, file)
    else:
        usual = {".tsv": "\t", ".csv": delimiter.replace("\t", ",")}
        return write_delimited(contents, file, usual.get(suffix, delimiter), bom)
    return []


def as_csv(contents: Contents) -> bytes:
    """For a download, with the mark that makes Excel read it as UTF-8 where that matters."""
    file = io.BytesIO()
    write_table(contents, file)
    content = file.getvalue()
    return content if content.isascii() else b"\xef\xbb\xbf" + content
