"""Which columns a rule reads, and how they become scores and groups."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, Protocol

import numpy as np

from threshold_tuner.metrics import Array, InputError, complement, softmax

MISSING_GROUP = "(missing)"

# "text" may hold percent signs and words; "formatted" has currency or thousands marks, or the like;
# "exotic" is a type, such as a duration, that every program writes in its own way.
Kind = Literal["number", "float32", "text", "decimal commas", "formatted", "exotic"]
# "keyed" is a cell in which each score stands beside the name of its class.
Container = Literal["list", "text list", "vector", "keyed"]


@dataclass(frozen=True, kw_only=True)
class Stored:
    path: tuple[str, ...]  # the heading as written, then the keys into a record
    kind: Kind = "number"
    container: Container | None = None
    position: int = 0
    length: int | None = None
    alias: str | None = None  # what pandas calls it, where its heading is blank or repeated
    spellings: tuple[str, ...] = ()  # of groups or classes

    def __post_init__(self) -> None:
        if not self.path or self.position < 0:
            raise InputError("bad column place")

    @classmethod
    def named(cls, name: str, kind: Kind) -> Stored:
        """What a name alone tells: `probs[1]` is in a list."""
        if part := re.fullmatch(r"(.+)\[(\d+)\]", name):
            return cls(path=(part[1],), kind=kind, container="list", position=int(part[2]))
        return cls(path=(name,), kind=kind)


@dataclass(frozen=True, kw_only=True)
class Score:
    """One score per row, made from `column`."""

    column: str
    # The column is the confidence in the class named by `predicted_column`.
    predicted_column: str | None = None
    predicted_positive: str | None = None
    # The column is one of these logits, and the score is its probability.
    softmax_columns: tuple[str, ...] = ()
    # Lower values mean positive, so the score is minus the column.
    flip: bool = False

    @property
    def columns(self) -> list[str]:
        return [self.column, *self.softmax_columns, *filter(None, [self.predicted_column])]

    @property
    def name(self) -> str:
        """What a cut-off is written beside, as in "albumin ≤ 3.2"."""
        if self.predicted_column:
            return f"P({self.predicted_positive})"
        return f"softmax({self.column})" if self.softmax_columns else self.column

    def as_written(self, threshold: float) -> float:
        return 0.0 - threshold if self.flip else threshold

    @property
    def title(self) -> str:
        """What the threshold is compared with."""
        return f"-{self.name}" if self.flip else self.name


@dataclass(frozen=True, kw_only=True)
class Target:
    """One yes-or-no question: is `label_column` equal to `positive_label`, going by `score`?"""

    label_column: str
    positive_label: str
    negative_label: str | None = None  # None: every other class
    score: Score

    @property
    def negative_name(self) -> str:
        return self.negative_label or f"not {self.positive_label}"


@dataclass(frozen=True)
class Grouping:
    """By each value of a column or, with `edges`, by the ranges between them."""

    column: str
    edges: tuple[float, ...] = ()
    stored: Stored | None = None
    lookalikes: tuple[str, ...] = ()  # groups that must not be taken for a respelling of another

    @property
    def range_names(self) -> list[str]:
        edges = [f"{edge:,.10g}" for edge in self.edges]
        middle = [f"{low} to under {high}" for low, high in pairwise(edges)]
        return [f"under {edges[0]}", *middle, f"{edges[-1]} and over"]


@dataclass(frozen=True, eq=False)
class Membership:
    """Each row's group, as its position in `names`."""

    grouping: Grouping
    codes: Array
    names: Sequence[str]


class Rows(Protocol):
    """What a rule asks of the rows that it decides."""

    def numbers(self, columns: Sequence[str]) -> list[Array]:
        """With NaN for a cell that holds none."""

    def answers(self, score: Score) -> Array:
        """1 where the model answered with the positive class, 0 for another, -1 for no answer."""

    def groups(self, grouping: Grouping, known: Iterable[str]) -> Membership:
        """A respelling of a `known` group goes by that group's name."""


def compute_scores(rows: Rows, scores: Sequence[Score]) -> list[Array]:
    """Each score for every row, with NaN where it is missing."""
    softmaxes = {
        logits: dict(zip(logits, softmax(rows.numbers(logits)), strict=True))
        for logits in {score.softmax_columns for score in scores} - {()}
    }
    computed = []
    for score, values in zip(scores, rows.numbers([s.column for s in scores]), strict=True):
        if score.softmax_columns:
            values = softmaxes[score.softmax_columns][score.column]
        if score.predicted_column:
            answers = rows.answers(score)
            values = np.where(answers == 1, values, complement(values))
            values[answers < 0] = np.nan
        values = -values if score.flip else values.view()
        values.flags.writeable = False
        computed.append(values)
    return computed
