"""Writing files without losing any."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from threshold_tuner.metrics import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    if str(path) == "-":
        yield sys.stdout.buffer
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
        raise InputError(f"Cannot write {os.fspath(path)!r}: {error.strerror or error}.") from error


def refuse_overwriting(output: Path | None, inputs: Iterable[str | Path | None]) -> None:
    for source in (Path(name).expanduser() for name in inputs if name and output):
        assert output is not None
        is_same = output.exists() and source.exists() and output.samefile(source)
        if is_same or (source.is_dir() and output.resolve().is_relative_to(source.resolve())):
            raise InputError(
                f"{os.fspath(output)!r} would overwrite an input. Choose another name."
            )
