"""What ships: how each row gets its action."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import and_, or_

import numpy as np

from threshold_tuner.metrics import Array, InputError, Message, flag

from .columns import Grouping, Membership, Rows, Score, Target, compute_scores
from .scale import ScoreRange

ALL = ""  # the name of the one question of a two-class rule, and of all its rows
ACTIONS = ("pass", "review", "block")


@dataclass(frozen=True)
class Thresholds:
    """Flag from `flag` up. With `review` it is a band, and the rows between them are reviewed."""

    flag: float
    review: float | None = None

    def __post_init__(self) -> None:
        if self.review is not None and self.review > self.flag:
            raise InputError("band upside down", review=self.review, flag=self.flag)

    @property
    def lowest(self) -> float:
        return self.flag if self.review is None else self.review


@dataclass(frozen=True)
class Question:
    """One yes-or-no question that a rule answers."""

    target: Target | None = None  # None for scores that came as an array
    scale: ScoreRange | None = None  # None if it was not recorded

    @property
    def score(self) -> Score:
        return self.target.score if self.target else Score(column="score")


@dataclass(frozen=True, eq=False)
class RowActions:
    """What a rule does with each row. A row that is not `decided` has no action."""

    decided: Array
    flagged: Mapping[str, Array]  # by question
    reviewed: Array | None
    off_scale: Mapping[Message, Array]
    groups: Membership | None

    @property
    def any_flagged(self) -> Array:
        return reduce(or_, self.flagged.values())


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A segment is all rows, a group or a class. It has its `own` thresholds, or the `shared` ones.

    With classes there is a question for each, and nothing is shared.
    """

    questions: Mapping[str, Question]
    shared: Thresholds | None
    own: Mapping[str, Thresholds] = field(default_factory=dict)
    grouping: Grouping | None = None

    def __hash__(self) -> int:
        return hash((self.shared, *self.own.values()))

    @property
    def is_per_class(self) -> bool:
        return ALL not in self.questions

    @property
    def is_band(self) -> bool:
        return self.shared is not None and self.shared.review is not None

    @property
    def is_flipped(self) -> bool:
        return any(question.score.flip for question in self.questions.values())

    @property
    def targets(self) -> dict[str, Target]:
        """The columns that each question reads."""
        return {name: q.target for name, q in self.questions.items() if q.target}

    @property
    def is_from_arrays(self) -> bool:
        return not all(question.target for question in self.questions.values())

    def thresholds(self, segment: str = ALL) -> Thresholds:
        found = self.own.get(segment) or self.shared
        assert found, segment
        return found

    def moves_with(self, segment: str, group: str) -> bool:
        """Whether a group goes by a segment's thresholds. Those of ALL are the shared ones."""
        return group == segment if segment else group not in self.own

    def with_thresholds(self, segment: str, thresholds: Thresholds) -> Rule:
        if segment == ALL:
            return replace(self, shared=thresholds)
        return replace(self, own={**self.own, segment: thresholds})

    def off_scale(self, rows: Rows) -> dict[Message, Array]:
        """The rows whose scores cannot be on the rule's scale, under the reason."""
        asked = [q for q in self.questions.values() if q.scale and not q.score.softmax_columns]
        found = {}
        for question, values in zip(
            asked, rows.numbers([q.score.column for q in asked]), strict=True
        ):
            if question.scale and (is_off := question.scale.far_off(values)) is not None:
                examples = np.unique(values[is_off])[:3].tolist()
                found[Message("off scale", column=question.score.column, values=examples)] = is_off
        return found

    def apply(self, rows: Rows) -> RowActions:
        scores = compute_scores(rows, [question.score for question in self.questions.values()])
        off_scale = self.off_scale(rows)
        decided = reduce(and_, [*map(np.isfinite, scores), *map(np.invert, off_scale.values())])
        groups = rows.groups(self.grouping, self.own) if self.grouping else None

        def reaches(name: str, values: Array, edge: str) -> Array:
            cuts = np.array(
                [getattr(self.thresholds(n), edge) for n in (groups.names if groups else [name])]
            )
            return np.asarray(flag(values, cuts[groups.codes if groups else 0]) & decided)

        flagged = {
            name: reaches(name, values, "flag")
            for name, values in zip(self.questions, scores, strict=True)
        }
        reviewed = reaches(ALL, scores[0], "review") & ~flagged[ALL] if self.is_band else None
        return RowActions(decided, flagged, reviewed, off_scale, groups)
