"""Where quotes and line ends stand in a text, as one bit for each byte.

Checked this way, a block of text takes a fraction of the time that parsing it does.
"""

import re

import numpy as np

from threshold_tuner.metrics import Array


def places(text: bytes, mark: bytes) -> Array:
    """Ends in at least one spare bit, which is not set."""
    packed = np.packbits(np.frombuffer(text, np.uint8) == ord(mark), bitorder="little")
    return np.append(packed, np.zeros(8 - len(packed) % 8, np.uint8)).view("<u8")


def after(bits: Array) -> Array:
    """The places just after these."""
    moved = bits << 1
    moved[1:] |= bits[:-1] >> 63
    return moved


def between_pairs(bits: Array) -> Array:
    """From the first place up to the second, from the third up to the fourth, and so on."""
    for shift in (1, 2, 4, 8, 16, 32):
        bits = bits ^ bits << shift
    bits[1:] ^= -np.bitwise_xor.accumulate(bits[:-1] >> 63)
    return bits


def unpacked(bits: Array) -> Array:
    return np.unpackbits(bits.view(np.uint8), bitorder="little").view(bool)


def line_starts(text: bytes) -> Array:
    """The place after each LF, CRLF or lone CR."""
    feeds = places(text, b"\n")
    return after(feeds) | (after(places(text, b"\r")) & ~feeds if b"\r" in text else 0)


def count_breaks(text: bytes) -> int:
    return int(np.bitwise_count(line_starts(text)).sum())


def count_empty_lines(text: bytes) -> int:
    """Counting those of spaces alone."""
    return len(re.findall(rb"(?:\A|(?<=\n)|(?<=\r)(?!\n)) *(?:\r\n?|\n)", text))


def count_lines(text: bytes) -> int:
    return count_breaks(text) + (text[-1:] not in b"\r\n")
