"""Numbers as people and libraries write them: 0,93 and 93% and tensor(0.93) are all 0.93."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from threshold_tuner.metrics import Array, InputError, Message
from threshold_tuner.reading.problems import Ambiguous

from .arrow import Cells, from_numpy, from_strings, matches, to_numpy

_PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$|^[+-]?(?i:inf|infinity)$"
_WRAPPER = r"^(?:[A-Za-z_][\w.]*\(|\[|\s)+([^\s\[\](),]+)[\s\]]*(?:,\s*\w+=.*)?[\])\s]+$"
# 1,234 is a thousand and more in London, and a little over one in Moscow.
_EITHER = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_COMMA_DECIMAL = (
    r"^[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+),\d+([eE][+-]?\d+)?$|^[+-]?\d{1,3}(\.\d{3}){2,}$"
)
_POINT_DECIMAL = (
    r"^[+-]?(\d*|[1-9]\d{0,2}(,\d{3})+)\.\d+([eE][+-]?\d+)?$|^[+-]?\d{1,3}(,\d{3}){2,}$"
)
_FRACTION = re.compile(r"-?0([.,])\d+")
_TIDYING = (
    (r"^['\"*]|['\"]$", ""),
    (_WRAPPER, r"\1"),
    ("[−–]", "-"),
    (r"\p{Sc}\s*|\s*\p{Sc}", ""),
    (r"(?i)\s*(руб|р|сом|сомонӣ|смн|usd|eur|gbp|rub|tjs)\.?$", ""),
    (r"^\(([\d., ]+)\)$|^([\d., ]+)-$", r"-\1\2"),
    (r"(\d)[ '’](\d{3})\b", r"\1\2"),
    (r"(\d)[ '’](\d{3})\b", r"\1\2"),  # again, because neighbouring matches overlap
)


def _cast(texts: Cells) -> Array | None:
    try:
        return to_numpy(texts.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def _where(mask: Array, changed: Cells, texts: Cells) -> Cells:
    return pc.if_else(from_numpy(mask), changed, texts) if mask.any() else texts


def _with_decimal_points(texts: Cells, name: str, decimal: str | None) -> Cells:
    """Cells that could be read either way follow the rest of their column."""
    if not pc.any(pc.match_substring(texts, ",")).as_py() and decimal != ",":
        return texts
    either = matches(texts, _EITHER)
    by_comma = matches(texts, _COMMA_DECIMAL) & ~either
    by_point = matches(texts, _POINT_DECIMAL) & ~either
    if by_comma.any() != by_point.any():
        decimal = "," if by_comma.any() else "."
    if either.any() and decimal is None:
        cell = texts[int(either.argmax())].as_py()
        raise Ambiguous(
            Message("which decimal mark", column=name, cell=cell), "decimal", [".", ","]
        )
    by_comma |= either & (decimal == ",")
    by_point |= either & (decimal == ".")
    swapped = pc.replace_substring(pc.replace_substring(texts, ".", ""), ",", ".")
    return _where(by_comma, swapped, _where(by_point, pc.replace_substring(texts, ",", ""), texts))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that a table's fractions use, if they show it and agree."""
    marks = {found[1] for cell in cells if (found := _FRACTION.fullmatch(cell))}
    return marks.pop() if len(marks) == 1 else None


def parse_numbers(texts: Cells, name: str = "", decimal: str | None = None) -> Array:
    """Strings as floats, and NaN where a cell holds no number.

    `decimal` is the mark to assume when the column itself does not show it.
    """
    if (plain := _cast(texts)) is not None and not (
        decimal == "," and matches(texts, _EITHER).any()
    ):
        return plain
    texts = pc.utf8_trim_whitespace(texts)
    if matches(texts, r"[^\d.,eE+%-]|\d-$").any():
        texts = pc.utf8_normalize(texts, "NFKC")
        for pattern, replacement in _TIDYING:
            texts = pc.replace_substring_regex(texts, pattern, replacement)
    is_percent = to_numpy(pc.ends_with(texts, "%"))
    texts = _with_decimal_points(pc.utf8_rtrim(texts, "% "), name, decimal)
    if is_percent.any():  # by the exponent, because 29 / 100 is not always the float 0.29
        shift = is_percent & ~matches(texts, "[eE]")
        end = 1 << 30
        texts = _where(shift, pc.binary_replace_slice(texts, end, end, "e-2"), texts)
        is_percent &= ~shift
    is_number = matches(texts, _PLAIN)
    numbers = np.full(len(texts), np.nan)
    numbers[is_number] = to_numpy(texts.filter(from_numpy(is_number)).cast(pa.float64()))
    numbers[is_percent] /= 100
    return numbers


def typed_number(text: str, decimal: str | None = None) -> float:
    """One number that a person typed, such as 0.9, 0,9 or 90%."""
    try:
        (value,) = parse_numbers(from_strings([text]), decimal=decimal).tolist()
    except Ambiguous as error:
        raise InputError("unclear number", text=text) from error
    if np.isnan(value):
        raise InputError("not a number", text=text)
    return float(value)
