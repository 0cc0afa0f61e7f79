"""A decision in the terms that every snippet needs: stored columns, and cuts on their values."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from threshold_tuner.metrics import InputError, complement, flag
from threshold_tuner.model import ALL, Decision, Question, Rule, Score, ScoreRange
from threshold_tuner.model.columns import Kind, Stored
from threshold_tuner.reading.rows import recognise
from threshold_tuner.text.phrases import filter_text, quoted

USE_APPLY = "Use `threshold-tuner apply` or `Decision.predict`."


Edge = Literal["flag", "review"]


@dataclass(frozen=True)
class Added:
    """One added column: does the question's score reach `threshold`, or its group's own?"""

    column: str
    question: Question
    threshold: float

    @property
    def score(self) -> Score:
        return self.question.score

    @property
    def scale(self) -> ScoreRange | None:
        """On which the score's column must lie. A softmax takes any logits."""
        return None if self.score.softmax_columns else self.question.scale


def added_columns(rule: Rule) -> list[Added]:
    return [
        Added(f"flagged_{name}" if name else "flagged", question, rule.thresholds(name).flag)
        for name, question in rule.questions.items()
    ]


def thresholds_of(rule: Rule, names: Sequence[str], edge: Edge) -> list[float]:
    """The threshold that each of these groups gets, however it is spelled."""
    assert rule.grouping
    known = recognise(rule.grouping, names, rule.own)
    return [getattr(rule.thresholds(name or ALL), edge) for name in known]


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
    kind: Kind = "float32" if decision.provenance.is_float32 else "number"
    return _readable(name, decision.provenance.storage.get(name) or Stored.named(name, kind))


def stored_groups(decision: Decision) -> Stored:
    assert decision.rule.grouping
    name = decision.rule.grouping.column
    kind: Kind = "number" if decision.rule.grouping.edges else "text"
    return _readable(name, decision.rule.grouping.stored or Stored.named(name, kind))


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
    if not decision.provenance.filters:
        return ""
    caveat = "Like `apply` without --where, this flags every row that it is given."
    return comment(mark, filter_text(decision.provenance.filters)) + comment(mark, caveat)
