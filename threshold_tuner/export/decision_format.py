"""The keys of the decision file, and the migration from version 1.

A later feature adds a key with a default, so that a file without it still says the same.
"""

from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt, model_validator

from threshold_tuner.metrics import (
    CELLS,
    Bill,
    Census,
    Goal,
    Limit,
    Point,
    Scored,
    Spread,
    describe,
)
from threshold_tuner.model import (
    Filters,
    Grouping,
    Label,
    Moved,
    Named,
    Outcome,
    Price,
    ScoreRange,
    Stored,
    Target,
)

Size = NonNegativeInt | NonNegativeFloat


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class AllRows(_Strict):
    """Where some rows had no label: the flags among them all, and any estimate of their cells."""

    flagged: Size
    total: Size
    squares: Size
    blind_flagged: Size
    blind_passed: Size
    estimated: tuple[Size, Size, Size, Size] | None

    @classmethod
    def of(cls, point: Point) -> Self | None:
        if not point.census:
            return None
        values: dict[str, Any] = point.census._asdict() | {"estimated": point.estimated}
        return cls(**{name: values[name] for name in cls.model_fields})


class Evidence(_Strict):
    """The counts at a threshold. The metrics and intervals beside them are for readers."""

    tn: Size
    fp: Size
    fn: Size
    tp: Size
    row_weight: tuple[Size, Size, Size, Size]
    unseen: tuple[Size, Size, Size, Size] | None = None
    overlap: tuple[Size, Size, Size, Size, Size, Size] | None = None
    fixed_prevalence: bool
    is_probability: bool
    all_rows: AllRows | None = None
    metrics: dict[str, float]
    undefined: list[str]
    intervals: dict[str, list[float]]

    @classmethod
    def of_each(cls, points: list[Point]) -> dict[Point, Self]:
        """Described in one pass, as a rule may have thousands."""
        found = {}
        for point, entry in zip(points, describe(points), strict=True):
            values = entry | vars(point) | point.spread._asdict()
            values["all_rows"] = AllRows.of(point)
            found[point] = cls(**{name: values[name] for name in cls.model_fields})
        return found

    @model_validator(mode="after")
    def _has_rows(self) -> Self:
        if not (
            any(getattr(self, cell) for cell in CELLS) or (self.all_rows and self.all_rows.total)
        ):
            raise ValueError("all four counts are zero")
        return self

    def at(self, threshold: float) -> Point:
        unseen = self.unseen or (self.row_weight if self.overlap else None)
        spread = Spread(self.row_weight, unseen, self.overlap)
        cells = self.tn, self.fp, self.fn, self.tp
        point = Point(threshold, *cells, spread, self.fixed_prevalence, self.is_probability)
        if not (rows := self.all_rows):
            return point
        census = Census(**rows.model_dump(exclude={"estimated"}))
        return replace(point, census=census, estimated=rows.estimated)


class Part(_Strict):
    """Thresholds, and what they did."""

    threshold: float
    evidence: Evidence
    review_threshold: float | None = None
    review_evidence: Evidence | None = None
    reviewed_evidence: Evidence | None = None  # of the rows between the two, where ids repeat
    cost: Bill | None = None

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if (self.review_threshold is None) != (self.review_evidence is None):
            raise ValueError("a review threshold and its evidence go together")
        if self.review_threshold is not None and self.review_threshold > self.threshold:
            raise ValueError("the review threshold is above the threshold")
        return self

    @property
    def outcome(self) -> Outcome:
        lower = (
            self.review_evidence.at(self.review_threshold or 0.0) if self.review_evidence else None
        )
        between = (
            self.reviewed_evidence.at(lower.threshold) if lower and self.reviewed_evidence else None
        )
        return Outcome(self.evidence.at(self.threshold), lower, self.cost, between)


class ClassPart(Part):
    columns: Target
    scale: ScoreRange | None = None


class Groups(_Strict):
    by: Grouping
    unseen: Literal["shared threshold"]
    thresholds: dict[str, Part]
    evidence: Evidence
    sharing: dict[str, Part] = {}  # the groups that were seen, and use the shared thresholds
    one_threshold: Part | None = None


class HeldOut(_Strict):
    share: float
    seed: int = 0


class Economics(_Strict):
    fp: Price | None = None
    fn: Price | None = None
    tp: Price | None = None
    tn: Price | None = None
    review: float | None = None
    max_review: Limit | None = None
    prevalence: float | None = None
    volume: float | None = None


class File(_Strict):
    format: Literal["threshold-tuner decision"]
    version: Literal[1, 2]
    threshold: float | None
    operator: Literal[">="]
    review_threshold: float | None
    positive_label: Label | None
    negative_label: Label | None
    note: str
    columns: Target | None
    scale: ScoreRange | None = None
    weight_column: str | None
    count_column: str | None
    cluster_column: str | None = None
    date_column: str | None = None
    since: str | None = None
    until: str | None = None
    rows_a_day: float | None = None
    drew_rows: bool = False
    filters: Filters
    split_column: str | None = None
    sheet: str | None = None
    held_out: HeldOut | None
    float32_scores: bool
    storage: dict[str, Stored] = {}
    taken_names: tuple[str, ...] = ()
    goal: Goal | None
    meets_goal: bool
    drift: Moved | None = None
    economics: Economics
    current: float | None = None
    at_current: Part | None = None
    named_thresholds: tuple[Named, ...] = ()
    fingerprint: str
    evidence: Evidence | None
    review_evidence: Evidence | None
    reviewed_evidence: Evidence | None = None
    cost: Bill | None = None
    scored: dict[str, Scored] | None = None
    groups: Groups | None
    classes: dict[str, ClassPart] | None
    any_class: Evidence | None = None

    @property
    def whole(self) -> Part | None:
        if self.threshold is None:
            return None
        return Part(**{name: getattr(self, name) for name in Part.model_fields})

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if not (self.threshold is None) == (self.evidence is None) == bool(self.classes):
            raise ValueError("it needs either a threshold with its evidence, or classes")
        if self.classes and (
            self.groups or self.review_threshold is not None or "" in self.classes
        ):
            raise ValueError("classes need names, and cannot have groups or a review band")
        parts = [*filter(None, [self.whole]), *(self.classes or {}).values()]
        parts += (
            [*self.groups.thresholds.values(), *self.groups.sharing.values()] if self.groups else []
        )
        if any((p.review_threshold is None) != (self.review_threshold is None) for p in parts):
            raise ValueError("either every threshold has a review band, or none has")
        if self.groups and list(self.groups.by.edges) != sorted(self.groups.by.edges):
            raise ValueError("the edges of the groups are not in order")
        return self


def _scale_in_version_1(evidence: Evidence, columns: Target | None) -> ScoreRange | None:
    """It recorded only whether the scores, once flipped, were probabilities."""
    if not evidence.is_probability:
        return None
    return ScoreRange(-1.0, 0.0) if columns and columns.score.flip else ScoreRange(0.0, 1.0)


def from_version_1(old: File) -> File:
    """There, with groups, the top `evidence` was that of the shared threshold on every row."""
    new = old.model_copy(deep=True, update={"version": 2})
    if old.evidence:
        new.scale = _scale_in_version_1(old.evidence, old.columns)
    for part in (new.classes or {}).values():
        part.scale = _scale_in_version_1(part.evidence, part.columns)
    if old.held_out:  # its test rows were drawn one by one, whatever their ids and dates
        new.drew_rows = True
    if new.groups:
        new.groups.one_threshold, new.evidence = old.whole, new.groups.evidence
    return new
