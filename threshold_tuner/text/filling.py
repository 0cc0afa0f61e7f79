"""Sentences whose numbers are filled in later: here from one set of values, or live in the panel.

`terms` name a value, or a sum such as "a -b". A last one such as "/4" divides it.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Format = Literal["count", "money", "percent", "ratio", "about", "threshold", "rough", "share"]


@dataclass(frozen=True)
class Number:
    terms: str
    format: Format = "count"


@dataclass(frozen=True)
class Forms:
    """One of several wordings: by the plural category of a count, or by the sign of a value."""

    terms: str
    by: Literal["plural", "sign"]
    forms: Mapping[str, Sentence]


@dataclass(frozen=True)
class Aside:
    """Words that a page sets in smaller type, and keeps on one line."""

    aside: Sentence


Piece = str | Number | Forms | Aside
Sentence = tuple[Piece, ...]


def negated(terms: str) -> str:
    """
    >>> negated("a -b /4")
    '-a b /4'
    """
    return " ".join({"-": term[1:], "/": term}.get(term[0], f"-{term}") for term in terms.split())


def value_of(terms: str, values: Mapping[str, float]) -> float:
    added, _, divisor = terms.partition("/")
    return sum(-values[t[1:]] if t[0] == "-" else values[t] for t in added.split()) / float(
        divisor or 1
    )


def sign_of(value: float) -> str:
    if math.isnan(value):
        return "unknown"
    return "more" if value > 1e-9 else "fewer" if value < -1e-9 else "same"


def by_sign(terms: str, **forms: Sentence) -> Sentence:
    """With the forms `more`, `fewer`, `same` and `unknown`; `other` stands for any not given."""
    return (Forms(terms, "sign", forms),)
