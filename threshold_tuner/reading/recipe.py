"""How a file's columns become labels and scores. A decision file stores this."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from threshold_tuner.metrics import Array, InputError, complement, softmax

from .problems import listed, quoted
from .storage import Stored, stored_names, stored_numbers
from .tables.column import Column
from .tables.table import Table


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
    def title(self) -> str:
        """What the threshold is compared with."""
        name = self.column
        if self.predicted_column:
            name = f"P({self.predicted_positive})"
        elif self.softmax_columns:
            name = f"softmax({name})"
        return f"-{name}" if self.flip else name

    def predicted_sides(self, column: Column) -> Array:
        """1 where the model answered with the positive class, 0 for another, -1 for no answer."""
        predicted = column.classes
        positive = predicted.find(self.predicted_positive)
        if positive is None and len(predicted.names) > 1:
            raise InputError(
                f"Column {quoted(self.predicted_column)} holds {listed(predicted.names)}, "
                f"and never {quoted(self.predicted_positive)}."
            )
        return np.where(predicted.codes < 0, np.int8(-1), predicted.codes == positive)


def storage_of(table: Table, scores: list[Score]) -> dict[str, Stored]:
    """How each column that these scores are made from is stored."""
    predicted = {score.predicted_column for score in scores}
    return {
        name: stored_names(table, name, tuple(table[name].classes.names))
        if name in predicted
        else stored_numbers(table, name)
        for name in dict.fromkeys(name for score in scores for name in score.columns)
    }


def compute_scores(table: Table, scores: list[Score]) -> list[Array]:
    """Each score for every row, with NaN where it is missing."""
    table.load(column for score in scores for column in score.columns)
    softmaxes = {
        logits: dict(zip(logits, softmax([table[name].numbers for name in logits]), strict=True))
        for logits in {score.softmax_columns for score in scores} - {()}
    }
    computed = []
    for score in scores:
        values = table[score.column].numbers
        if score.softmax_columns:
            values = softmaxes[score.softmax_columns][score.column]
        if score.predicted_column:
            sides = score.predicted_sides(table[score.predicted_column])
            values = np.where(sides == 1, values, complement(values))
            values[sides < 0] = np.nan
        values = -values if score.flip else values
        values.flags.writeable = False
        computed.append(values)
    return computed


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
