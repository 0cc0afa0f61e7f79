"""A decision in the terms that every snippet needs: stored columns, and cuts on their values."""

import re
import textwrap
from dataclasses import dataclass

import numpy as np

from threshold_tuner.decision import Decision
from threshold_tuner.metrics import InputError, complement, flag
from threshold_tuner.reading import Score
from threshold_tuner.reading.problems import filter_text, quoted
from threshold_tuner.reading.storage import Kind, Stored

USE_APPLY = "Use `threshold-tuner apply` or `Decision.predict`."


@dataclass(frozen=True)
class Question:
    """One added column: does `score` reach `threshold`, or its group's own?"""

    column: str
    score: Score
    threshold: float


def questions(decision: Decision) -> list[Question]:
    if decision.classes:
        return [
            Question(f"flagged_{name}", rule.target.score, rule.point.threshold)
            for name, rule in decision.classes.items()
        ]
    score = decision.target.score if decision.target else Score(column="score")
    return [Question("flagged", score, decision.threshold)]


def _readable(name: str, stored: Stored) -> Stored:
    if stored.container == "keyed":
        raise InputError(
            f"{quoted(name)} is picked by its class's name out of the cells of "
            f"{quoted(stored.path[0])}, which a snippet cannot do. {USE_APPLY}"
        )
    if stored.kind == "formatted":
        raise InputError(
            f"Column {quoted(name)} has cells that mix digits with other marks, such as a currency "
            f"or a thousands mark, which a snippet would not read as `apply` does. {USE_APPLY}"
        )
    if stored.kind == "exotic":
        raise InputError(
            f"Column {quoted(name)} is not text, a number or a date, and programs differ in how "
            f"they write its values. {USE_APPLY}"
        )
    return stored


def stored_score(decision: Decision, name: str) -> Stored:
    kind: Kind = "float32" if decision.is_float32 else "number"
    return _readable(name, decision.storage.get(name) or Stored.named(name, kind))


def stored_groups(decision: Decision) -> Stored:
    assert decision.grouping
    name = decision.grouping.column
    kind: Kind = "number" if decision.grouping.edges else "text"
    return _readable(name, decision.grouping.stored or Stored.named(name, kind))


def confidence_cut(threshold: float, flip: bool, dtype: type[np.floating]) -> float:
    """The last confidence in the other class that is flagged: the highest, or flipped the lowest.

    >>> confidence_cut(0.45, False, np.float64), confidence_cut(-0.45, True, np.float64)
    (0.55, 0.55)
    """
    sign = -1 if flip else 1
    inside, outside = -sign * np.finfo(dtype).max, sign * np.finfo(dtype).max
    while (middle := dtype(inside / 2 + outside / 2)) not in (inside, outside):
        if flag(sign * complement(np.array([middle])), threshold)[0]:
            inside = middle
        else:
            outside = middle
    return float(inside)


def comment(mark: str, text: str) -> str:
    """Text as a comment from which no character of it can lead out. Python's is ASCII."""
    keeps_letters = mark != "#"
    plain = "".join(
        c if " " <= c <= "~" or (keeps_letters and c.isalnum()) else ascii(c)[1:-1] for c in text
    )
    plain = re.sub(r"coding(?=[:=])", "coding ", plain)  # Python would take it for an encoding
    lines = "".join(f"{mark} {line}\n" for line in textwrap.wrap(plain, 96))
    return lines.replace("\\\n", "\\.\n")  # Spark continues a comment after a backslash


def filter_comment(decision: Decision, mark: str) -> str:
    if not decision.filters:
        return ""
    caveat = "Like `apply` without --where, this flags every row that it is given."
    return comment(mark, filter_text(decision.filters)) + comment(mark, caveat)
