"""What happens at given thresholds: overall, per group and per class."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import (
    Array,
    Counts,
    Curve,
    Group,
    InputError,
    Ledger,
    Point,
    against_the_rest,
    band_at,
    by_gap,
    classification_report,
    confusion_matrix,
    default_threshold,
    largest_gaps,
    plain_number,
    split_into_groups,
    top_class,
)
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.grouping import grouping_for

from .study import Result, Study, describe_on


def _reading_keys(dataset: Dataset) -> Result:
    target = dataset.target
    return {
        "label_column": target.label_column,
        "score_column": target.score.column,
        "positive_label": target.positive_label,
        "dropped_rows": 0,
        "warnings": [],
    }


def describe_groups(
    study: Study, groups: Sequence[Group], points: Sequence[Point], overall: Point
) -> Result:
    """The groups, furthest from the overall rates first, and the largest gaps between them."""
    described = describe_on([group.curve for group in groups], points)
    for entry, group, point in zip(described, groups, points, strict=True):
        entry |= _reading_keys(study.dataset) | {"too_small": group.is_too_small}
        if study.costs:
            entry["cost"] = float(
                Ledger(group.curve, study.costs.subset(group.rows)).total(point.threshold)
            )
    return {
        "groups": {groups[i].name: described[i] for i in by_gap(groups, points, overall)},
        "gaps": [
            {**vars(gap), "metric": gap.metric.name, "title": gap.metric.title, "size": gap.size}
            for gap in largest_gaps(groups, points)
        ],
    }


def class_curves(study: Study) -> dict[str, Curve]:
    """Each class against the rest."""
    if study.economics.prevalence is not None:
        raise InputError("A prevalence describes one class. Choose that class with --positive.")
    classes = study.dataset.roles.classes
    curves = study.dataset.curves(list(classes.values()))
    return dict(zip(classes, map(study.in_production, curves), strict=True))


def class_answers(dataset: Dataset) -> tuple[Array, list[Array]]:
    """For a multiclass file: each row's true class by position, and each class's scores."""
    targets = list(dataset.roles.classes.values())
    actual = np.zeros(len(dataset.curve.scores), int)
    for index, target in enumerate(targets):
        actual[dataset.is_positive(target)] = index
    return actual, dataset.scores([target.score for target in targets])


def _top_class_points(dataset: Dataset, any_curve: Curve) -> tuple[list[Point], Result]:
    """Each class's counts when every row goes to its highest-scoring class."""
    actual, scores = class_answers(dataset)
    matrix = confusion_matrix(actual, top_class(scores)[0], len(scores), any_curve.row_mass())
    mass = any_curve.row_mass()
    # Rows are weighed alike in every cell here, so one typical weight serves the intervals.
    weight = float(
        np.sum(mass**2 / np.maximum(1 if dataset.counts is None else dataset.counts, 1))
        / mass.sum()
    )
    points = [
        Point.of(0.0, Counts(tn, fp, fn, tp, (weight, weight, weight, weight)))
        for tn, fp, fn, tp in zip(*against_the_rest(matrix).cells, strict=True)
    ]
    return points, {
        "matrix": {
            "classes": list(dataset.roles.classes),
            "counts": [list(map(plain_number, row)) for row in matrix.tolist()],
        },
        "accuracy": float(np.trace(matrix) / matrix.sum()),
    }


def describe_classes(
    study: Study, curves: Mapping[str, Curve], points: Mapping[str, Point] | None
) -> Result:
    """Each class at its point or, with no points, where it has the highest score."""
    dataset = study.dataset
    result = dataset.describe() | {"threshold": None, "kind": dataset.roles.kind}
    result |= {"score_column": None, "positive_label": None}
    by_top_class = points is None
    if dataset.roles.kind == "multiclass":
        top_points, matrix = _top_class_points(dataset, next(iter(curves.values())))
        result |= matrix
        points = points or dict(zip(curves, top_points, strict=True))
    assert points is not None
    described = describe_on([curves[name] for name in points], list(points.values()))
    for (name, point), entry in zip(points.items(), described, strict=True):
        entry |= _reading_keys(dataset.focused(dataset.roles.classes[name]))
        if by_top_class:
            entry["threshold"] = None
        elif study.costs:
            entry["cost"] = float(Ledger(curves[name], study.costs).total(point.threshold))
    return (
        result
        | {"classes": dict(zip(points, described, strict=True))}
        | classification_report(points)
    )


def _evaluate_classes(study: Study, threshold: float | None, by: str | None) -> Result:
    dataset, curves = study.dataset, class_curves(study)
    if threshold is None and dataset.roles.kind == "multilabel":
        threshold = default_threshold(dataset.curve)[0]
    points = None if threshold is None else {name: c.at(threshold) for name, c in curves.items()}
    result = describe_classes(study, curves, points) | {"threshold": threshold}
    if by:
        found = grouping_for(dataset, by).assign(dataset.table[by])
        result["groups"] = {
            group.name: _evaluate_classes(
                replace(study, dataset=dataset.subset(group.rows)), threshold, None
            )
            for group in split_into_groups(dataset.curve, dataset.take(found.codes), found.names)
        }
    return result


def evaluate(
    study: Study,
    threshold: float | None = None,
    by: str | None = None,
    review_threshold: float | None = None,
) -> Result:
    if not study.dataset.roles.is_focused:
        return _evaluate_classes(study, threshold, by)
    threshold, why = (threshold, None) if threshold is not None else default_threshold(study.curve)
    point = study.curve.at(threshold)
    result = study.summary(point) | ({"threshold_reason": why} if why else {})
    if review_threshold is not None:
        band = band_at(study.curve, review_threshold, threshold, study.ledger)
        result["band"] = band.to_dict()
        result |= {"cost": band.cost} if study.ledger else {}
    if by:
        groups = study.groups(grouping_for(study.dataset, by))
        result |= describe_groups(study, groups, [g.curve.at(threshold) for g in groups], point)
    return result
