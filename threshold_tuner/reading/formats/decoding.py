"""Bytes to UTF-8 text."""

import codecs
import re
from collections.abc import Callable
from typing import Any

import chardet
import pyarrow as pa

from threshold_tuner.metrics import InputError, Remedy

Opener = Callable[[], Any]  # gives a new seekable pyarrow file
DETECTED = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1251 cp1252 cp1250 cp866 koi8-r"
).split()
ENCODING_BYTES = 4 << 20
# ASCII that is no part of another word, with any stray control character in it.
_PLAIN_STRETCH = re.compile(
    rb"(?<![A-Za-z\x80-\xff])[ -~\t\r\n]{4,}"
    rb"(?:[\0-\x08\x0b\x0c\x0e-\x1f\x7f]{1,2}(?:[ -~\t\r\n]+|\Z))*(?![A-Za-z\x80-\xff])"
)
_CYRILLIC_WORD = re.compile(rb"[ -@](?!\xff\xfe|\xfe\xff)[\xc0-\xff]{2,}(?![\x80-\xff])")
_OTHER_CASE = bytes(code ^ 0x20 if code >= 0xC0 else code for code in range(256))


def _telling_words(text: bytes) -> bytes:
    """One Russian heading would be lost among the numbers.

    Words come in both cases, because capitals in cp1251 are the small letters of KOI8-R.
    """
    words = _PLAIN_STRETCH.sub(b" ", text).strip(b" ")[:100_000]
    return words + b"".join(_CYRILLIC_WORD.findall(b" " + words)).translate(_OTHER_CASE)


def as_utf8(name: str, opener: Opener, encoding: str | None) -> tuple[Opener, str, bool]:
    """The text in UTF-8, its own encoding, and whether it was stored as Excel expects."""
    with opener() as file:
        start = file.read(ENCODING_BYTES)
    encoding = (
        encoding
        or chardet.detect(
            _telling_words(start), include_encodings=DETECTED, no_match_encoding=None
        )["encoding"]
    )
    if encoding is None:
        raise InputError("binary data", file=name, choose=Remedy("encoding"))
    try:
        if (codec := codecs.lookup(encoding).name) in ("ascii", "utf-8", "utf-8-sig"):
            return opener, "utf-8", start.startswith(codecs.BOM_UTF8)
        with opener() as file:
            content = file.read().decode(codec).encode()
    except (LookupError, UnicodeError) as error:
        raise InputError(
            "wrong encoding", file=name, encoding=encoding, cause=str(error)
        ) from error
    return lambda: pa.BufferReader(content), codec, True
