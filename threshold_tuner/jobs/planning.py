"""From what a person gave, in any interface, to a plan."""

import re
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from numbers import Real
from typing import Any

from threshold_tuner.metrics import (
    CELLS,
    EQUAL_ERROR,
    Goal,
    InputError,
    Limit,
    Remedy,
    Stretch,
    checked_threshold,
)
from threshold_tuner.model import Plan, Price
from threshold_tuner.reading.tables.numbers import typed_number

SETTINGS = [field.name for field in fields(Plan)]
_SYNONYMS = {
    "min_sensitivity": "min_recall",
    "min_ppv": "min_precision",
    "rule_out": "min_recall",
    "rule_in": "min_specificity",
    "equal_error": "maximize",
}
KEYWORDS = [*SETTINGS, *_SYNONYMS]  # all that `make_plan` takes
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


def typed_stretch(text: str) -> Stretch:
    """
    >>> typed_stretch("0.8"), typed_stretch("sensitivity=80%-95%").high
    (Stretch(rate='specificity', low=0.8, high=1.0), 0.95)
    """
    name, _, ends = str(text).strip().lower().rpartition("=")
    rate: Any = {"": "specificity", "recall": "sensitivity"}.get(name.strip(), name.strip())
    if not 0 < len(parts := re.split(r"(?<!e)[-–:]", ends)) < 3 or not all(map(str.strip, parts)):
        raise InputError("bad stretch")
    return Stretch(rate, *sorted(typed_number(part.strip()) for part in parts))


# How each setting is read from text, where that is not as a plain number.
READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(LIMITS, typed_limit),
    **dict.fromkeys(_PRICES, typed_price),
    "volume": typed_rows,
}


def names_a_goal(given: Mapping[str, Any]) -> bool:
    usual = vars(Goal()) | dict.fromkeys(_SYNONYMS, False)
    return any(given.get(name) not in (None, value) for name, value in usual.items())


def _without_synonyms(given: dict[str, Any]) -> dict[str, Any]:
    found, said_as = {name: given[name] for name in given if name in SETTINGS}, dict[str, str]()
    for synonym, name in _SYNONYMS.items():
        if (value := given.get(synonym)) is None or value is False:
            continue
        value = EQUAL_ERROR if name == "maximize" else value
        if found.get(name) not in (None, value):
            first = Remedy(said_as.get(name, name))
            raise InputError("said twice", first=first, second=Remedy(synonym))
        found[name], said_as[name] = value, synonym
    if None not in (given.get("rule_out"), given.get("rule_in")):
        if any(given.get(name) for name in _PRICES) and given.get("cost_review") is None:
            raise InputError("grey zone with costs", review=Remedy("cost_review"))
        found["cost_review"] = given.get("cost_review") or 0.0
    return found


def make_plan(base: Plan | None = None, /, **given: Any) -> Plan:
    """`base` with these settings. A limit of less than one row is a share, unless it is per day.

    >>> make_plan(max_flagged=0.1).max_flagged, make_plan(beta=2).maximize
    ('10%', 'fbeta')
    """
    if unknown := [name for name in given if name not in KEYWORDS]:
        raise InputError("unknown setting", name=unknown[0])
    given = _without_synonyms(given)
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
