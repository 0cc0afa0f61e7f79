"""The paper's files: for Word, Markdown and LaTeX, with its figures."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from threshold_tuner.export.files import refuse_inputs, replacing
from threshold_tuner.jobs.publishing import Publication
from threshold_tuner.metrics import InputError
from threshold_tuner.text.paper import paper

from .markup import latex, markdown
from .seals import is_untouched, sealed
lazy from .figures import figure_files
lazy from .word import word_file

# The kinds of picture that go beside each document. Word holds its own.
_PICTURES = {".docx": (), ".md": ("png",), ".tex": ("pdf",)}
_EVERY_PICTURE = ("pdf", "svg", "png")


def _prefix(stem: str) -> str:
    """For the names of a document's figures: safe in LaTeX and in a link, and its own."""
    plain = re.sub(r"[^A-Za-z0-9_]+", "-", stem).strip("-")
    return (
        f"{plain}-" if plain == stem else f"{plain or 'paper'}-{zlib.crc32(os.fsencode(stem)):08x}-"
    )


def paper_files(found: Publication, stem: str = "paper", only: str = "") -> dict[str, bytes]:
    """Each file by name: all of them, or the document with the suffix `only` and its figures."""
    text = paper(found)
    kinds = _PICTURES[only] or ("png",) if only else _EVERY_PICTURE
    prefix = _prefix(stem) if only else ""
    pictures = figure_files(found, kinds)
    makers: dict[str, Callable[[], bytes]] = {
        ".docx": lambda: word_file(text, pictures),
        ".md": lambda: markdown(text, prefix).encode(),
        ".tex": lambda: latex(text, prefix).encode(),
    }
    files = {stem + s: sealed(make(), s) for s, make in makers.items() if only in ("", s)}
    return files | ({} if only == ".docx" else {prefix + n: p for n, p in pictures.items()})


def paper_zip(found: Publication) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in paper_files(found).items():
            archive.writestr(name, content)
    return sealed(packed.getvalue(), ".zip")


def check_output(output: Path) -> str:
    """Its suffix; empty for a folder."""
    suffix = "" if output.is_dir() else output.suffix.lower()
    if suffix not in ("", ".zip", *_PICTURES):
        raise InputError("paper format", suffix=suffix)
    return suffix


def save_paper(
    found: Publication, output: Path, inputs: Iterable[str | Path | None] = ()
) -> list[Path]:
    """People edit these files, so one is replaced only if it is still as it was written."""
    suffix, inputs = check_output(output), list(inputs)
    if suffix == ".zip":
        files = {output: paper_zip(found)}
    elif suffix:
        document, *pictures = paper_files(found, output.stem, suffix).items()
        files = {output: document[1]} | {output.with_name(name): each for name, each in pictures}
    else:
        files = {output / name: content for name, content in paper_files(found).items()}
    try:
        for path in files:
            refuse_inputs(path, inputs)
            if path.is_file() and not is_untouched(path.read_bytes(), path.suffix.lower()):
                raise InputError("paper was edited", path=str(path))
        if not suffix:
            output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError("cannot write", path=str(output), cause=error.strerror) from error
    for path, content in files.items():
        with replacing(path) as file:
            file.write(content)
    return list(files)
