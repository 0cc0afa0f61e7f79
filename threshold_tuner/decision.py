"""A chosen threshold, with everything needed to apply it and to defend it."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .analysis.economics import Economics
from .metrics import Array, Goal, InputError, Point, as_numbers, flag
from .reading import Table, Target, open_source
from .reading.dataset import HeldOut
from .reading.grouping import Grouping
from .reading.recipe import compute_scores
from .reading.storage import Stored

Label = bool | int | float | str
ADDED_NAMES = ("flagged", "action")  # how the columns that a decision adds begin


@dataclass(frozen=True)
class ClassRule:
    target: Target
    point: Point


@dataclass(frozen=True)
class Flags:
    """One rule's outcome on each row of a table."""

    flagged: Array
    has_score: Array
    reviewed: Array | None = None


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Flag a row when `score >= threshold`.

    With `groups`, each listed group has its own threshold and any other group gets the shared one.
    With `classes`, each class has its own threshold and there is no shared one.
    """

    shared: Point | None
    positive_label: Label | None = None
    negative_label: Label | None = None
    target: Target | None = None  # None when it was tuned on arrays
    weight_column: str | None = None
    count_column: str | None = None
    filters: tuple[tuple[str, str], ...] = ()  # on the rows that it was chosen on
    held_out: HeldOut | None = None
    is_float32: bool = False
    has_both_signs: bool = False  # the scores lay on both sides of zero, as a margin does
    storage: dict[str, Stored] = field(default_factory=dict)  # of the columns that give the scores
    taken_names: tuple[str, ...] = ()  # the data's own headings that an added column could repeat
    goal: Goal | None = None
    meets_goal: bool = True
    economics: Economics = field(default_factory=Economics)
    fingerprint: str = ""
    note: str = ""
    review: Point | None = None  # at the lower threshold of a review band
    grouping: Grouping | None = None
    groups: dict[str, Point] = field(default_factory=dict)
    combined: Point | None = None  # all rows, each group at the threshold that it gets
    classes: dict[str, ClassRule] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Decision({self.shared or f'{len(self.classes)} classes'})"

    @property
    def point(self) -> Point:
        """The counts and metrics on the data it was chosen on."""
        if self.shared is None:
            raise InputError("This decision has a threshold per class: see its `classes`.")
        return self.shared

    @property
    def threshold(self) -> float:
        return self.point.threshold

    @property
    def review_threshold(self) -> float | None:
        return self.review.threshold if self.review else None

    def thresholds_of(self, names: list[str]) -> list[float]:
        """The threshold that each of these groups gets."""
        return [
            self.groups[own].threshold if own else self.threshold for own in self.own_groups(names)
        ]

    def own_groups(self, names: list[str]) -> list[str | None]:
        """What the decision calls each of these groups, however it is spelled; None if unseen."""
        return self.grouping.recognise(names, self.groups) if self.grouping else [None] * len(names)

    def check_scale(self, scores: Array) -> None:
        outside = np.count_nonzero((scores < 0) | (scores > 1))
        if self.shared and self.shared.is_probability and 2 * outside > max(len(scores), 20):
            raise InputError(
                "The threshold was chosen on scores from 0 to 1, but most of these lie outside "
                "that. Are they on another scale?"
            )

    def flags(self, table: Table) -> dict[str, Flags]:
        """The outcome for every row, by class; under "" when there is one shared rule."""
        if self.classes:
            scores = compute_scores(table, [rule.target.score for rule in self.classes.values()])
            return {
                name: Flags(flag(values, rule.point.threshold), np.isfinite(values))
                for (name, rule), values in zip(self.classes.items(), scores, strict=True)
            }
        if self.target is None:
            raise InputError("This decision was made on arrays, so pass the scores, not a frame.")
        (values,) = compute_scores(table, [self.target.score])
        self.check_scale(values)
        thresholds: Any = self.threshold
        if self.grouping:
            found = self.grouping.assign(table[self.grouping.column])
            thresholds = np.array(self.thresholds_of(found.names))[found.codes]
        flagged = flag(values, thresholds)
        reviewed = (
            None
            if self.review_threshold is None
            else flag(values, self.review_threshold) & ~flagged
        )
        return {"": Flags(flagged, np.isfinite(values), reviewed)}

    def predict(self, scores: ArrayLike) -> Array:
        """True for each row to flag, from the score column's values or from a whole data frame.

        With a threshold per class, the result has one column per class.
        """
        if hasattr(scores, "columns") or isinstance(scores, dict):
            outcomes = list(self.flags(open_source(scores)).values())
            if not all(outcome.has_score.all() for outcome in outcomes):
                raise InputError("Some rows have no score, so they cannot be decided.")
            flagged = np.column_stack([outcome.flagged for outcome in outcomes])
            return flagged if self.classes else flagged[:, 0]
        if self.classes or self.grouping or (self.target and len(self.target.score.columns) > 1):
            raise InputError("This decision reads several columns, so pass the whole data frame.")
        values = as_numbers(np.atleast_1d(scores), "scores")
        return flag(-values if self.target and self.target.score.flip else values, self.threshold)

    def snippet(self, language: str | None = None, dialect: str | None = None) -> str:
        """The rule as code: "pandas", "sql", "spark" or "sklearn". A `dialect` implies "sql".

        Raises `InputError`, with the reason, where the code could not flag the same rows.
        """
        from .export.languages import snippet

        return snippet(self, language, dialect)

    def to_json(self) -> str:
        from .export.decision_file import dump

        return dump(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the decision file. It replaces only another one, and only once it is complete."""
        from .export.files import refuse_overwriting, replacing

        refuse_overwriting(Path(path), "decision")
        with replacing(Path(path)) as file:
            file.write(self.to_json().encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Decision:
        from .export.decision_file import MAX_BYTES, parse

        try:
            with Path(path).open("rb") as file:
                return parse(Path(path).name, file.read(MAX_BYTES + 1))
        except OSError as error:
            raise InputError(f"Cannot open {os.fspath(path)!r}: {error.strerror}.") from error
