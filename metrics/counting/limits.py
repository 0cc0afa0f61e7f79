"""A limit on rows: a number of them, or a share such as "10%"."""

import math
import re
from numbers import Real

from ..messages import InputError

Limit = float | str
_SHARE = re.compile(r"\d+(\.\d+)?(e-\d+)?%")


def check_limit(limit: Limit, doing: str) -> None:
    if isinstance(limit, str) and _SHARE.fullmatch(limit):
        is_sound = float(limit[:-1]) <= 100
    else:
        is_sound = isinstance(limit, Real) and 0 <= float(limit) < math.inf
    if not is_sound:
        raise InputError("bad limit", doing=doing, value=limit)


def rows_allowed(limit: Limit, total: float) -> float:
    """
    >>> rows_allowed("10%", 250), rows_allowed(10, 250)
    (25.0, 10)
    """
    return float(limit[:-1]) * total / 100 if isinstance(limit, str) else limit
