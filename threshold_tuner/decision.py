"""The decision as Python users hold it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from . import model
from .jobs.applying import undecided
from .metrics import Array, Goal, InputError, Message, Point, as_numbers, class_column
from .reading import open_source
from .reading.rows import TableRows
from .reading.tables.labels import is_whole_number
from .summary import Summary
lazy from .export import showing
lazy from .export.decision_file import dump, load, save
lazy from .export.languages import snippet
lazy from .text.account import Block


@dataclass(frozen=True)
class ClassRule:
    target: model.Target | None
    point: Point


@dataclass(frozen=True)
class _Scores:
    """An array as the rows of a rule that reads one column."""

    values: Array

    def numbers(self, columns: Sequence[str]) -> list[Array]:
        return [self.values for _ in columns]

    def answers(self, score: model.Score) -> Array:
        raise _needs_frame()

    def groups(self, grouping: model.Grouping, known: Iterable[str]) -> model.Membership:
        raise _needs_frame()


def _as_typed(label: model.Label | None) -> object:
    """A file's classes are text, but a model sorts those that are numbers as numbers."""
    return int(label) if isinstance(label, str) and is_whole_number(label) else label


def _needs_frame() -> InputError:
    return InputError("This decision reads several columns, so pass the whole data frame.")


class Decision(model.Decision):
    """Flag a row when `score >= threshold`.

    With `groups`, each listed group has its own threshold and any other group gets the shared one.
    With `classes`, each class has its own threshold and there is no shared one.
    """

    test: Summary | None = None  # the verdict of any test rows, just after `tune`

    def _blocks(self) -> Iterator[Block]:
        yield from showing.decision_blocks(self)
        yield from self.test.blocks if self.test else ()

    def __repr__(self) -> str:
        return showing.in_text(self._blocks())

    def _repr_html_(self) -> str:
        return showing.in_html(self._blocks())

    def to_frame(self) -> pd.DataFrame:
        """The counts and metrics in one row, or in one for each group or class."""
        return showing.decision_frame(self)

    def _point(self, outcome: model.Outcome) -> Point:
        return replace(outcome.point, is_flipped=True) if self.rule.is_flipped else outcome.point

    @property
    def point(self) -> Point:
        """The whole rule's counts and metrics, on the data that it was chosen on."""
        if self.rule.is_per_class or not self.evaluation.total:
            raise InputError("This decision has a threshold per class: see its `classes`.")
        return self._point(self.evaluation.total)

    @property
    def threshold(self) -> float:
        return self.point.threshold

    @property
    def review_threshold(self) -> float | None:
        return self.rule.shared.review if self.rule.shared else None

    @property
    def current(self) -> Point | None:
        """What the threshold in use today does on the same rows, if one was given."""
        return self._point(self.at_current) if self.at_current else None

    @property
    def groups(self) -> dict[str, Point]:
        """Of those that have a threshold of their own."""
        own = self.rule.own if self.rule.grouping else {}
        return {name: self._point(self.evaluation.segments[name]) for name in own}

    @property
    def classes(self) -> dict[str, ClassRule]:
        questions = self.rule.questions if self.rule.is_per_class else {}
        segments = self.evaluation.segments
        return {
            name: ClassRule(q.target, self._point(segments[name])) for name, q in questions.items()
        }

    @property
    def goal(self) -> Goal | None:
        return None if self.plan.by_hand else self.plan.goal

    @property
    def positive_label(self) -> model.Label | None:
        return self.provenance.positive_label

    def _rows(self, given: ArrayLike) -> model.Rows:
        questions = self.rule.questions.values()
        if hasattr(given, "columns") or isinstance(given, dict):
            if self.rule.is_from_arrays:
                raise InputError(
                    "This decision was made on arrays, so pass the scores, not a frame."
                )
            return TableRows(open_source(given))
        if self.rule.is_per_class or any(question.score.softmax_columns for question in questions):
            raise _needs_frame()
        scores, saved = np.atleast_1d(given), self.provenance
        if saved.negative_label != f"not {saved.positive_label}":  # so the model has two classes
            labels = np.array(
                [_as_typed(saved.negative_label), _as_typed(saved.positive_label)], object
            )
            scores = class_column(scores, labels, labels[1])
        return _Scores(as_numbers(scores, "scores"))

    def predict(self, scores: ArrayLike) -> Array:
        """True for each row to flag, from the scores, `predict_proba` or a whole data frame.

        With a threshold per class, the result has one column per class. Raises `InputError` if
        a score is missing, or far off the scale that the decision was made on.
        """
        actions = self.rule.apply(self._rows(scores))
        if not actions.decided.all():
            raise InputError(Message("sentences", parts=list(undecided(actions, ~actions.decided))))
        flagged = list(actions.flagged.values())
        return np.column_stack(flagged) if self.rule.is_per_class else flagged[0]

    def snippet(self, language: str | None = None, dialect: str | None = None) -> str:
        """The rule as code: "pandas", "sql", "spark" or "sklearn". A `dialect` implies "sql".

        Raises `InputError`, with the reason, where the code could not flag the same rows.
        """
        return snippet(self, language, dialect)

    def to_json(self) -> str:
        return dump(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the decision file. It replaces only another one, and only once it is complete."""
        save(self, Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Decision:
        return cls(**vars(load(path)))
