"""The decision file: small, strict, versioned JSON."""

from __future__ import annotations

import json
from typing import Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    NonNegativeFloat,
    NonNegativeInt,
    ValidationError,
    model_validator,
)

from threshold_tuner.analysis.economics import Economics
from threshold_tuner.decision import ClassRule, Decision, Label
from threshold_tuner.metrics import CELLS, Goal, InputError, Point
from threshold_tuner.reading import Target
from threshold_tuner.reading.dataset import HeldOut
from threshold_tuner.reading.grouping import Grouping
from threshold_tuner.reading.problems import quoted
from threshold_tuner.reading.storage import Stored

FORMAT = "threshold-tuner decision"
VERSION: Literal[2] = 2
MAX_BYTES = 1 << 30
Size = NonNegativeInt | NonNegativeFloat


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class _Evidence(_Strict):
    """The counts at a threshold. The metrics and intervals beside them are for readers."""

    tn: Size
    fp: Size
    fn: Size
    tp: Size
    row_weight: tuple[float, float, float, float]
    fixed_prevalence: bool
    is_probability: bool
    metrics: dict[str, float]
    undefined: list[str]
    intervals: dict[str, list[float]]

    @classmethod
    def of(cls, point: Point) -> Self:
        described = point.to_dict() | vars(point)
        return cls(**{name: described[name] for name in cls.model_fields})

    @model_validator(mode="after")
    def _has_rows(self) -> Self:
        if not any(getattr(self, cell) for cell in CELLS):
            raise ValueError("all four counts are zero")
        return self

    def at(self, threshold: float) -> Point:
        return Point(threshold, **self.model_dump(exclude={"metrics", "undefined", "intervals"}))


class _Rule(_Strict):
    threshold: float
    evidence: _Evidence


class _ClassRule(_Rule):
    columns: Target


class _Groups(_Strict):
    by: Grouping
    unseen: Literal["shared threshold"]
    thresholds: dict[str, _Rule]
    evidence: _Evidence


class _File(_Strict):
    format: Literal["threshold-tuner decision"]
    version: Literal[1, 2]  # version 2 only adds to version 1
    threshold: float | None
    operator: Literal[">="]
    review_threshold: float | None
    positive_label: Label | None
    negative_label: Label | None
    note: str
    columns: Target | None
    weight_column: str | None
    count_column: str | None
    filters: tuple[tuple[str, str], ...]
    held_out: HeldOut | None
    float32_scores: bool
    scores_of_both_signs: bool = False
    storage: dict[str, Stored] = {}
    taken_names: tuple[str, ...] = ()
    goal: Goal | None
    meets_goal: bool
    economics: Economics
    fingerprint: str
    evidence: _Evidence | None
    review_evidence: _Evidence | None
    groups: _Groups | None
    classes: dict[str, _ClassRule] | None

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if not (self.threshold is None) == (self.evidence is None) == bool(self.classes):
            raise ValueError("it needs either a threshold with its evidence, or classes")
        if (self.review_threshold is None) != (self.review_evidence is None):
            raise ValueError("a review threshold and its evidence go together")
        if self.held_out and self.held_out.seed < 0:
            raise ValueError("the seed is negative")
        if sum((bool(self.classes), bool(self.groups), self.review_threshold is not None)) > 1:
            raise ValueError("classes, groups and a review band cannot be combined")
        if self.review_threshold is not None and self.review_threshold > (self.threshold or 0):
            raise ValueError("the review threshold is above the threshold")
        if self.groups and list(self.groups.by.edges) != sorted(self.groups.by.edges):
            raise ValueError("the edges of the groups are not in order")
        return self


def dump(decision: Decision) -> str:
    shared = decision.shared
    groups = (
        None
        if decision.grouping is None
        else _Groups(
            by=decision.grouping,
            unseen="shared threshold",
            evidence=_Evidence.of(decision.combined or decision.point),
            thresholds={
                name: _Rule(threshold=point.threshold, evidence=_Evidence.of(point))
                for name, point in decision.groups.items()
            },
        )
    )
    classes = {
        name: _ClassRule(
            threshold=rule.point.threshold, evidence=_Evidence.of(rule.point), columns=rule.target
        )
        for name, rule in decision.classes.items()
    }
    file = _File(
        format="threshold-tuner decision",
        version=VERSION,
        threshold=shared.threshold if shared else None,
        operator=">=",
        review_threshold=decision.review_threshold,
        positive_label=decision.positive_label,
        negative_label=decision.negative_label,
        note=decision.note,
        columns=decision.target,
        weight_column=decision.weight_column,
        count_column=decision.count_column,
        filters=decision.filters,
        held_out=decision.held_out,
        float32_scores=decision.is_float32,
        scores_of_both_signs=decision.has_both_signs,
        storage=decision.storage,
        taken_names=decision.taken_names,
        goal=decision.goal,
        meets_goal=decision.meets_goal,
        economics=decision.economics,
        fingerprint=decision.fingerprint,
        evidence=_Evidence.of(shared) if shared else None,
        review_evidence=_Evidence.of(decision.review) if decision.review else None,
        groups=groups,
        classes=classes or None,
    )
    document = file.model_dump()
    text = json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False, default=float) + "\n"
    content = text.encode(errors="replace")
    parse("The decision", content)  # whatever saves must load
    return content.decode()


def parse(name: str, content: bytes) -> Decision:
    if len(content) > MAX_BYTES:
        raise InputError(
            f"{quoted(name)} is over the limit of {MAX_BYTES >> 20:,} MB for a decision."
        )
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{quoted(name)} is damaged, or is not a decision file: {error}."
        ) from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{quoted(name)} is not a Threshold Tuner decision file.")
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InputError(
            f"{quoted(name)} has format version {version}, which is newer than this release can "
            f"read ({VERSION}). Upgrade Threshold Tuner."
        )
    try:
        file = _File.model_validate_json(json.dumps(document))
    except ValidationError as error:
        first = error.errors()[0]
        place = f" at {quoted('.'.join(map(str, first['loc'])))}" if first["loc"] else ""
        raise InputError(f"{quoted(name)} is damaged{place}: {first['msg']}.") from error
    own, review = file.groups.thresholds if file.groups else {}, file.review_evidence
    return Decision(
        shared=file.evidence.at(file.threshold or 0.0) if file.evidence else None,
        positive_label=file.positive_label,
        negative_label=file.negative_label,
        target=file.columns,
        weight_column=file.weight_column,
        count_column=file.count_column,
        filters=file.filters,
        held_out=file.held_out,
        is_float32=file.float32_scores,
        has_both_signs=file.scores_of_both_signs,
        storage=file.storage,
        taken_names=file.taken_names,
        goal=file.goal,
        meets_goal=file.meets_goal,
        economics=file.economics,
        fingerprint=file.fingerprint,
        note=file.note,
        review=review.at(file.review_threshold or 0.0) if review else None,
        grouping=file.groups.by if file.groups else None,
        groups={group: rule.evidence.at(rule.threshold) for group, rule in own.items()},
        combined=file.groups.evidence.at(file.threshold or 0.0) if file.groups else None,
        classes={
            label: ClassRule(rule.columns, rule.evidence.at(rule.threshold))
            for label, rule in (file.classes or {}).items()
        },
    )
