"""Writing files without losing any."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal

from threshold_tuner.metrics import InputError, Message
from threshold_tuner.reading import Table
from threshold_tuner.reading.formats.opening import open_tables
from threshold_tuner.reading.formats.writing import check_format, write_table
from threshold_tuner.reading.tables.contents import Contents

Kind = Literal["decision", "report", "table", "code"]
CODE_MARK = "Written by Threshold Tuner."
_SIGNATURES = {
    "decision": rb'(?s)\W*\{.*"format":\s*"threshold-tuner decision"',
    "report": rb"(?is)\s*<!doctype html>.*\.tt-",
    "code": rb"\W*" + CODE_MARK.encode(),
}
# What apply, rows and thresholds write.
_OUR_HEADER = re.compile(r"\bflagged|^row\b|^threshold\b.* tp\b")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    if str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            with path.open("wb") as file:
                yield file
            return
        real = path.resolve()
        draft = real.with_name(f".{real.name[:100]}.{secrets.token_hex(4)}")
        try:
            with draft.open("xb") as file:
                if real.exists():
                    shutil.copymode(real, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            "cannot write", path=os.fspath(path), cause=error.strerror or error
        ) from error


def _is_same_file(output: Path, source: str | Path) -> bool:
    if str(source) == "-":
        with suppress(OSError, ValueError):  # standard input need not be a file
            return os.path.samestat(output.stat(), os.fstat(sys.stdin.fileno()))
        return False
    source = Path(source).expanduser()
    if source.is_dir():
        return output.resolve().is_relative_to(source.resolve())
    return output.exists() and source.exists() and output.samefile(source)


def _is_of_kind(path: Path, kind: Kind) -> bool:
    with path.open("rb") as file:
        start = file.read(1 << 16)
    found = next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, start)), None)
    if found or kind != "table":
        return found == kind
    try:
        table = open_tables(path)[0]
    except InputError:
        return b"\n" not in start.strip() and b"\0" not in start  # no rows to lose
    return len(table.sheets) < 2 and bool(_OUR_HEADER.search(" ".join(table.header)))


def refuse_inputs(output: Path, inputs: Iterable[str | Path | None]) -> None:
    if any(_is_same_file(output, source) for source in inputs if source):
        raise InputError(f"{os.fspath(output)!r} would overwrite an input. Choose another name.")


def refuse_overwriting(
    output: Path | None, kind: Kind, inputs: Iterable[str | Path | None] = ()
) -> None:
    """An output may replace only an earlier output of its kind."""
    if output is None or str(output) == "-":
        return
    refuse_inputs(output, inputs)
    shown = repr(os.fspath(output))
    if output.is_file() and output.stat().st_size and not _is_of_kind(output, kind):
        raise InputError(
            f"{shown} would overwrite a file of another kind. Choose another name, or delete it."
        )


def check_report(output: Path, inputs: Iterable[str | Path | None]) -> None:
    refuse_overwriting(output, "report", inputs)
    if output.suffix.lower() not in (".html", ".htm", ""):
        raise InputError(
            "The report is an HTML file, so end its name in .html. A browser prints it."
        )


def save_table(contents: Contents, output: Path, like: Table | None = None) -> list[Message]:
    """In the format that its name asks for. Returns what the user should know about the file."""
    suffix, manner = (
        check_format(output.name),
        (like.delimiter, like.wants_bom) if like is not None else (),
    )
    with replacing(output) as stream:
        return write_table(contents, stream, suffix, *manner)
