"""A mark by which a file is known to be ours, and unchanged since."""

import io
import zipfile
import zlib
from collections.abc import Callable

from threshold_tuner.export.files import CODE_MARK


def _png_chunk(text: bytes) -> bytes:
    body = b"tEXtComment\0" + text
    return (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)


# For each format: what its comment goes in front of, and how that is written.
_COMMENTS: dict[str, tuple[bytes, Callable[[bytes], bytes]]] = {
    ".md": (b"", lambda text: b"\n<!-- %b -->\n" % text),
    ".svg": (b"", lambda text: b"<!-- %b -->\n" % text),
    ".tex": (b"", lambda text: b"%% %b\n" % text),
    ".pdf": (b"startxref", lambda text: b"%% %b\n" % text),
    ".png": (b"\0\0\0\0IEND", _png_chunk),
}


def _seal(content: bytes) -> bytes:
    return f"{CODE_MARK} {zlib.crc32(content):08x}".encode()


def _seal_of(archive: zipfile.ZipFile) -> bytes:
    return _seal(repr([(part.filename, part.CRC) for part in archive.infolist()]).encode())


def sealed(content: bytes, suffix: str) -> bytes:
    if suffix in _COMMENTS:
        marker, comment = _COMMENTS[suffix]
        place = content.rfind(marker)
        return content[:place] + comment(_seal(content)) + content[place:]
    with zipfile.ZipFile(packed := io.BytesIO(content), "a") as archive:
        archive.comment = _seal_of(archive)
    return packed.getvalue()


def is_untouched(content: bytes, suffix: str) -> bool:
    if not content:
        return True
    if suffix in _COMMENTS:
        marker, comment = _COMMENTS[suffix]
        end = content.rfind(marker)
        return sealed(content[: end - len(comment(_seal(b"")))] + content[end:], suffix) == content
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return archive.comment == _seal_of(archive)
    except zipfile.BadZipFile:
        return False
