"""More than two classes: the full matrix, the classification report, and abstaining."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .counts import Array, Counts, plain_number
from .curve import Curve
from .definitions import METRICS
from .point import Point, stack
from .thresholds import flag

REPORTED = ("precision", "recall", "f1")


def softmax(logits: Sequence[Array]) -> list[Array]:
    """One column of logits per class, turned into probabilities."""
    matrix = np.array(logits, float)
    with np.errstate(invalid="ignore"):
        matrix = np.exp(matrix - matrix.max(axis=0))
    return list(matrix / matrix.sum(axis=0))


def complement(chances: Array) -> Array:
    """One minus each chance, as a person would work it out. It never rises as the chance does.

    >>> 1 - 0.55, complement(np.array([0.55])).tolist()
    (0.44999999999999996, [0.45])
    """
    digits, wide = np.finfo(chances.dtype).precision, chances.astype(float)
    with np.errstate(over="ignore", invalid="ignore"):
        is_short = wide.round(digits).astype(chances.dtype) == chances
        rest = np.where(is_short, (1 - wide).round(digits), 1 - wide)
    return np.asarray(rest, chances.dtype)


def top_class(scores: Sequence[Array]) -> tuple[Array, Array]:
    """Each row's highest-scoring class (the first, if tied) and that score."""
    best, confidence = np.zeros(len(scores[0]), int), scores[0].copy()
    for index, column in enumerate(scores[1:], 1):
        best[column > confidence] = index
        confidence = np.maximum(confidence, column)
    return best, confidence


def confusion_matrix(actual: Array, predicted: Array, size: int, mass: Array | None) -> Array:
    """Actual classes in rows, predictions in columns."""
    pairs = actual.astype(np.int64) * size + predicted
    return np.bincount(pairs, mass, size * size).reshape(size, size)


def against_the_rest(matrix: Array) -> Counts:
    """Each class's 2x2 matrix, taken from the full one."""
    tp = np.diag(matrix)
    fp, fn = matrix.sum(axis=0) - tp, matrix.sum(axis=1) - tp
    return Counts(matrix.sum() - tp - fp - fn, fp, fn, tp)


def averages(counts: Counts) -> dict[str, dict[str, float]]:
    """Macro, micro and support-weighted averages over classes; an undefined value counts as 0."""
    values = {name: np.nan_to_num(METRICS[name](counts)) for name in REPORTED}
    tn, fp, fn, tp = map(np.sum, counts.known)
    pooled = Counts(tn, fp, fn, tp)
    support = counts.positives if np.any(counts.positives) else None
    return {
        "macro": {name: float(value.mean()) for name, value in values.items()},
        "micro": {name: float(np.nan_to_num(METRICS[name](pooled))) for name in REPORTED},
        "weighted": {name: float(np.average(v, weights=support)) for name, v in values.items()},
    }


@dataclass(frozen=True)
class ClassScores:
    precision: float
    recall: float
    f1: float
    support: float
    undefined: list[str]


@dataclass(frozen=True)
class ClassReport:
    classes: dict[str, ClassScores]
    averages: dict[str, dict[str, float]]


def classification_report(points: Mapping[str, Point]) -> ClassReport:
    """Precision, recall, F1 and support for each class, with their averages."""
    counts = stack(list(points.values()))
    values = np.array([METRICS[name](counts) for name in REPORTED]).T
    classes = {}
    for label, row, support in zip(points, values, counts.positives, strict=True):
        precision, recall, f1 = np.nan_to_num(row).tolist()
        undefined = [name for name, value in zip(REPORTED, row, strict=True) if np.isnan(value)]
        classes[label] = ClassScores(precision, recall, f1, plain_number(support), undefined)
    return ClassReport(classes, averages(counts))


def both_classes(point: Point, negative: str, positive: str) -> dict[str, Point]:
    """A two-class point as seen from each class."""
    mirrored = Point(point.threshold, *point.counts.cells[::-1])
    if census := point.census:
        flipped = {"blind_flagged": census.blind_passed, "blind_passed": census.blind_flagged}
        mirrored = replace(mirrored, census=census._replace(**flipped))
    return {negative: mirrored, positive: point}


def any_class(curves: Sequence[Curve], thresholds: Sequence[float]) -> Point:
    """Rows as a whole: flagged if any class flags them, and positive if they have any class."""
    first = curves[0]
    flagged, is_positive = np.zeros((2, len(first.scores)), bool)
    for curve, threshold in zip(curves, thresholds, strict=True):
        flagged |= flag(curve.scores, threshold)
        is_positive |= curve.is_positive
    return first.under_flags(flagged, is_positive)


def abstention_curve(actual: Array, scores: Sequence[Array], rows: Curve) -> Curve:
    """Answering only confident rows: `flagged_rate` is the coverage, `precision` the accuracy.

    `rows` is any curve of the same rows, for their weights and units.
    """
    predicted, confidence = top_class(scores)
    return rows.rescored(confidence, predicted == actual)
