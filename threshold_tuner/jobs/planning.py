"""From what a person gave, in any interface, to a plan."""

import re
from collections.abc import Callable
from dataclasses import fields, replace
from numbers import Real
from typing import Any

from threshold_tuner.metrics import CELLS, InputError, Limit, checked_threshold
from threshold_tuner.model import Plan, Price
from threshold_tuner.reading.tables.numbers import typed_number

SETTINGS = [field.name for field in fields(Plan)]
_PRICES = [f"cost_{cell}" for cell in CELLS]
LIMITS = ("max_flagged", "max_review")


def typed_rows(text: str) -> float:
    """Nobody counts rows in thousandths, so 1,200 is twelve hundred."""
    return typed_number(text, decimal=".")


def typed_limit(text: str) -> Limit:
    """
    >>> typed_limit("2,5 %"), typed_limit("1,200")
    ('2.5%', 1200.0)
    """
    return f"{100 * typed_number(text):.12g}%" if "%" in text else typed_rows(text)


def typed_price(text: str) -> Price:
    """A number, or else the name of a column."""
    is_number = re.fullmatch(r"[-+]?([\d., ]+(e[-+]?\d+)?|inf|nan)", text, re.IGNORECASE)
    return typed_number(text) if is_number else text


# How each setting is read from text, where that is not as a plain number.
READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(LIMITS, typed_limit),
    **dict.fromkeys(_PRICES, typed_price),
    "volume": typed_rows,
}


def make_plan(base: Plan | None = None, /, **given: Any) -> Plan:
    """`base` with these settings. A limit of less than one row is a share, unless it is per day.

    >>> make_plan(max_flagged=0.1).max_flagged, make_plan(beta=2).maximize
    ('10%', 'fbeta')
    """
    if unknown := [name for name in given if name not in SETTINGS]:
        raise InputError("unknown setting", name=unknown[0])
    volume = given.get("volume", base and base.volume)
    for name in LIMITS:
        if isinstance(limit := given.get(name), str):
            limit = given[name] = typed_limit(limit)
        elif isinstance(limit, Real):
            given[name] = float(limit)
        if volume is None and isinstance(limit, Real) and 0 < float(limit) < 1:
            given[name] = f"{100 * float(limit):.12g}%"
    if given.get("current") is not None:
        given["current"] = checked_threshold(given["current"])
    if given.get("beta", 1) != 1 and not given.get("maximize"):
        given["maximize"] = "fbeta"
    prices = {name: given.get(name, getattr(base, name, None)) for name in _PRICES}
    if any(prices.values()):  # beside other costs, one of nothing is the same as none
        given |= {name: None for name, price in prices.items() if price == 0}
    return replace(base, **given) if base else Plan(**given)
