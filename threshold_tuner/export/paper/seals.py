"""A mark by which a file is known to be ours, and unchanged since."""

import io
import zipfile
import zlib

from threshold_tuner.export.files import CODE_MARK

_COMMENTS = {".md": "\n<!-- {} -->\n", ".tex": "% {}\n", ".svg": "<!-- {} -->\n"}
_ARCHIVES = (".docx", ".zip")


def _seal(checksum: int) -> str:
    return f"{CODE_MARK} {checksum:08x}"


def _seal_of(archive: zipfile.ZipFile) -> bytes:
    return _seal(
        zlib.crc32(repr([(i.filename, i.CRC) for i in archive.infolist()]).encode())
    ).encode()


def sealed(content: bytes, suffix: str) -> bytes:
    if suffix not in _ARCHIVES:
        return content + _COMMENTS[suffix].format(_seal(zlib.crc32(content))).encode()
    with zipfile.ZipFile(packed := io.BytesIO(content), "a") as archive:
        archive.comment = _seal_of(archive)
    return packed.getvalue()


def is_untouched(content: bytes, suffix: str) -> bool:
    """A PNG or PDF names its maker, and another program that saves one names itself."""
    if not content:
        return True
    if suffix in _COMMENTS:
        return sealed(content[: -len(sealed(b"", suffix))], suffix) == content
    if suffix not in _ARCHIVES:
        return CODE_MARK.encode() in content
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return archive.comment == _seal_of(archive)
    except zipfile.BadZipFile:
        return False
