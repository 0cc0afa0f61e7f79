"""The rows that are used, as a curve, with an account of those that are not."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from threshold_tuner.metrics import Array, Curve, InputError, as_weights, fingerprint

from .detect.roles import Roles
from .options import Options
from .problems import quoted, rows_text
from .recipe import Score, Target, compute_scores
from .tables.column import Categories
from .tables.lines import Lines
from .tables.table import Table

STEP_COLUMN = "score_step"  # written by the query of `threshold-tuner sql`


@dataclass(frozen=True)
class HeldOut:
    """A random draw of test rows, which can be repeated."""

    share: float
    seed: int = 0


def _strays(curve: Curve) -> int:
    """A few scores that stand well apart from probabilities, as -999 does."""
    above = curve.flagged_rows(curve.locate([-0.99, 0, 1.0001, 5]))
    outside = int(curve.rows - (above[1] - above[2]))
    is_apart = above[0] == above[1] and above[2] == above[3]
    return outside if is_apart and 10 * outside <= curve.rows else 0


@dataclass(frozen=True, eq=False)
class Dataset:
    """Labelled, scored rows of a table."""

    table: Table
    roles: Roles
    options: Options
    rows: Array | None  # the table rows in use; None for all of them
    left_out: dict[str, Array] = field(default_factory=dict)  # reason -> table rows
    notes: tuple[str, ...] = ()
    split_counts: Array | None = None  # when counted rows were divided between two sets
    held_out: HeldOut | None = None  # the draw that took test rows away from these

    def take(self, values: Array) -> Array:
        """A whole-table array, for the rows in use."""
        if self.rows is None:
            return values
        taken = values[self.rows]
        taken.flags.writeable = False
        return taken

    def table_rows(self, positions: Array) -> Array:
        return positions if self.rows is None else self.rows[positions]

    def numbers(self, name: str) -> Array:
        return self.take(self.table[name].numbers)

    def categories(self, name: str) -> Categories:
        return self.table[name].categories.take(self.rows)

    @property
    def target(self) -> Target:
        return self.roles.target

    @property
    def names(self) -> tuple[str, str]:
        """What to call the negative and the positive class."""
        if self.roles.has_label_per_class:
            name = self.target.label_column.removesuffix(" (labels)")
            return f"not {name}", name
        return self.target.negative_name, self.target.positive_label

    @cached_property
    def weights(self) -> Array | None:
        name = self.options.weight
        return (
            None
            if name is None
            else as_weights(values := self.numbers(name), f"Column {quoted(name)}", len(values))
        )

    @cached_property
    def counts(self) -> Array | None:
        name = self.options.count
        if name is None or self.split_counts is not None:
            return self.split_counts
        values = self.numbers(name)
        return as_weights(values, f"Column {quoted(name)}", len(values), whole=True)

    def is_positive(self, target: Target) -> Array:
        classes = self.table[target.label_column].classes
        index = classes.find(target.positive_label)
        codes = self.take(classes.codes)
        return np.zeros(len(codes), bool) if index is None else np.asarray(codes == index)

    def scores(self, scores: list[Score]) -> list[Array]:
        return [self.take(values) for values in compute_scores(self.table, scores)]

    def curves(self, targets: list[Target]) -> list[Curve]:
        step = (
            float(self.table.sample[STEP_COLUMN].numbers[0])
            if STEP_COLUMN in self.table.sample
            else None
        )
        curves = []
        for target, scores in zip(targets, self.scores([t.score for t in targets]), strict=True):
            if step and (target.score.flip or not step > 0):
                raise InputError(
                    f"Scores rounded to a {STEP_COLUMN} cannot be flipped. Flip them in the query."
                )
            curve = Curve(
                self.is_positive(target), scores, None, self.weights, counts=self.counts, step=step
            )
            curve.pos_label, curve.neg_label = target.positive_label, target.negative_name
            curves.append(curve)
        return curves

    @cached_property
    def curve(self) -> Curve:
        return self.curves([self.target])[0]

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.curve)

    def subset(
        self, keep: Array, counts: Array | None = None, left_out: dict[str, Array] | None = None
    ) -> Dataset:
        """Some of the rows in use, by position."""
        if counts is None and self.split_counts is not None:
            counts = self.split_counts[keep]
        return replace(
            self, rows=self.table_rows(keep), split_counts=counts, left_out=left_out or {}
        )

    def focused(self, target: Target) -> Dataset:
        return replace(self, roles=replace(self.roles, target=target, is_focused=True))

    def class_sizes(self) -> dict[str, float]:
        """How many rows each class or label has, and how many there are in all under ""."""
        counts = 1 if self.counts is None else self.counts
        sizes = {
            name: float(np.sum(self.is_positive(t) * counts))
            for name, t in self.roles.classes.items()
        }
        sides = (self.curve.negative, self.curve.positive)
        return (sizes or {n: float(s.rows(0)) for n, s in zip(self.names, sides, strict=True)}) | {
            "": self.curve.rows
        }

    def size_of(self, table_rows: Array) -> int:
        """How many observations some table rows stand for."""
        if self.options.count is None:
            return len(table_rows)
        return int(
            np.nan_to_num(
                self.table[self.options.count].numbers[table_rows], nan=1, posinf=1, neginf=1
            ).sum()
        )

    @property
    def dropped_rows(self) -> int:
        return sum(map(self.size_of, self.left_out.values()))

    @property
    def lines(self) -> Lines:
        used = len(self.table if self.rows is None else self.rows)
        return self.table.lines(used, sum(map(len, self.left_out.values())))

    @cached_property
    def warnings(self) -> list[str]:
        """What the user should know before trusting the numbers."""
        found = [
            f"{rows_text(self.size_of(rows))} left out: {why}."
            for why, rows in self.left_out.items()
        ]
        return [*found, *self.notes, *(self._ranking_warnings() if self.roles.is_focused else [])]

    def _ranking_warnings(self) -> list[str]:
        curve, score = self.curve, self.target.score
        if not curve.has_both_classes:
            return ["Every row is of one class, so some metrics are undefined."]
        found = []
        ends = curve.gaps([curve.highest])[0][0], curve.highest
        if curve.lowest == curve.highest:
            found.append("Every row has the same score, so no threshold can tell them apart.")
        elif ends[0] == curve.lowest and all(float(end).is_integer() for end in ends):
            found.append(
                f"Column {quoted(score.column)} holds only {ends[0]:g} and {ends[1]:g}: hard "
                "predictions, with no threshold left to tune. Use the model's probabilities."
            )
        elif (
            curve.lowest >= 0.5
            and curve.highest <= 1
            and curve.rows >= 20
            and not score.predicted_column
        ):
            found.append(
                "No score is below 0.5. If it is the confidence in the predicted class, add that "
                "class as a column named prediction_label, and it will be converted."
            )
        if strays := _strays(curve):
            found.append(
                f"Column {quoted(score.column)} lies from 0 to 1, but for {rows_text(strays)} far "
                "outside. They were counted; remove them if they are totals or codes for missing."
            )
        if curve.roc_auc < 0.5:
            found.append(
                f"The ranking is worse than chance (ROC AUC {curve.roc_auc:.3f}). Check the "
                "positive class, or flip the scores (--flip) if lower means positive."
            )
        return found

    def describe(self) -> dict[str, Any]:
        """How the file was read, under the public JSON keys."""
        return {
            "label_column": self.target.label_column,
            "score_column": self.target.score.column,
            "positive_label": self.target.positive_label,
            "rows": self.curve.rows,
            "dropped_rows": self.dropped_rows,
            "filters": [list(pair) for pair in self.options.where],
            "lines": self.lines.to_dict(),
            "warnings": list(self.warnings),
            "reading": f"{self.roles.story} {self.table.origin}".strip(),
        }
