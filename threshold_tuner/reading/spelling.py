"""The forms under which two spellings of a group or a class agree."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from .tables.labels import label_key, polarity

DECIMAL = r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?"
DATE = r"\d{4}-\d\d-\d\d"
# What pandas.read_csv takes for an empty cell, though NA may be a region.
LOST_BY_PANDAS = ("NA", "N/A", "n/a", "None", "#N/A", "#NA", "#N/A N/A", "-NaN", "-nan")
LOST_KEYS = frozenset(map(label_key, LOST_BY_PANDAS))
Key = str | float


def value_key(text: str) -> Key:
    """A number or a time by its value, and other text by its `label_key`.

    >>> value_key("0,50"), value_key("2026-05-01"), value_key("2026-05-01T03:00+03:00")
    (0.5, '2026-05-01 00:00:00', '2026-05-01 00:00:00+00:00')
    """
    key = label_key(text)
    # A longer whole number is an id, which a float would confuse with its neighbours.
    if re.fullmatch(DECIMAL, number := key.replace(",", ".")) and abs(float(number)) < 1e15:
        return float(number)
    with suppress(ValueError, OverflowError):
        if re.match(DATE, key):
            time = datetime.fromisoformat(key.upper())
            return str(time.astimezone(UTC) if time.tzinfo else time)
    return key


def lookalikes(names: Sequence[str]) -> tuple[str, ...]:
    """The names that could pass for another of them, or for a missing value.

    >>> lookalikes(["007", "7", "8", "NA", "n", "no"])
    ('007', '7', 'NA', 'n', 'no')
    """
    meanings = [value_key(n) if polarity(n) is None else f"Side {polarity(n)}" for n in names]
    sizes = Counter(meanings)
    pairs = zip(names, meanings, strict=True)
    return tuple(name for name, meaning in pairs if sizes[meaning] > 1 or meaning in LOST_KEYS)


def is_unusual(text: str) -> bool:
    """Whether it takes more than lower case and plain spaces to see what a cell means."""
    plain = " ".join(filter(None, text.lower().split(" ")))
    return plain != label_key(text) and not re.fullmatch(DECIMAL, plain, re.ASCII)
