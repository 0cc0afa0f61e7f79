"""How a file's columns become labels and scores. A decision file stores this."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from threshold_tuner.metrics import Array, InputError, complement, softmax

from .problems import listed, quoted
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
            predicted = table[score.predicted_column].classes
            positive = predicted.find(score.predicted_positive)
            if positive is None and len(predicted.names) > 1:
                raise InputError(
                    f"Column {quoted(score.predicted_column)} holds {listed(predicted.names)}, "
                    f"and never {quoted(score.predicted_positive)}."
                )
            values = np.where(predicted.codes == positive, values, complement(values))
            values[predicted.codes < 0] = np.nan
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
