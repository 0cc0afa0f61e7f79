"""How well a label and a score fit together, by their values."""

import math
from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import Array, Message, complement, softmax
from threshold_tuner.reading.tables import names

from . import answers
from .class_columns import ClassColumns
from .clues import Clue
from .evidence import Evidence, Separation
from .reading import BEST_FIT, Reading
from .survey import Survey

CALIBRATED = 1.8
BACKWARDS = 0.55  # the share of its points that a fit keeps if it runs the wrong way
CLASSES_TRIED = 8


def _points(apart: Separation, tries: int = 1) -> float:
    """Past a good fit, a better one does not say which model is meant."""
    points = min(3 + 4 * apart.strength, BEST_FIT - 0.1 * (1 - apart.strength))  # still in order
    beyond_chance = apart.z - math.sqrt(2 * math.log(tries))
    return min(max((beyond_chance - 1.5) / 1.5, 0), 1) * points


def _calibration(is_positive: Array, chances: Array, weights: Array) -> float:
    """From 0 to 1: whether positives come as often, and as surely, as the scores say."""
    known = np.isfinite(chances) & (weights > 0)
    truth, chances, weights = is_positive[known], chances[known], weights[known]
    if len(chances) < 20 or chances.min() < 0 or chances.max() > 1:
        return 0
    share, expected_share, error, expected_error = (
        np.average(values, weights=weights)
        for values in (truth, chances, (truth - chances) ** 2, chances * (1 - chances))
    )
    slack = 0.15 * min(share, 1 - share) + 3 * math.sqrt(expected_error / len(chances)) + 1e-9
    is_as_sure = 0.6 * expected_error < error < 1.6 * expected_error
    return float(is_as_sure * np.clip(1.5 * (1 - abs(share - expected_share) / slack), 0, 1))


def _fitted(evidence: Evidence, reading: Reading, code: int, points: float) -> Reading:
    label = reading.label
    is_own = evidence.codes(label, label) == code
    share = _calibration(is_own, reading.scores, evidence.weights(label))
    return replace(reading, fit=points, calibration=share * CALIBRATED * points / BEST_FIT)


def _largest_classes(evidence: Evidence, label: str) -> list[int]:
    return list(np.argsort(-evidence.classes(label).sizes)[:CLASSES_TRIED].tolist())


def try_class_columns(evidence: Evidence, reading: Reading, found: ClassColumns) -> Reading:
    """Each class's rows should score high in its own column."""
    label, classes = reading.label, evidence.classes(reading.label).names
    values = [evidence.numbers(name, label) for name in found.columns.values()]
    scores = dict(zip(found.columns, softmax(values) if found.are_logits else values, strict=True))
    aparts = [
        evidence.apart(label, scores[classes[c]], c) for c in _largest_classes(evidence, label)
    ]
    points = float(np.mean([_points(apart) * (apart.auc > 0.5) for apart in aparts]))
    own = next(name for name, column in found.columns.items() if column == reading.column)
    code = classes.index(own) if own in classes else -1
    return _fitted(evidence, replace(reading, scores=scores[own]), code, points)


def _as_what_it_is(
    survey: Survey, evidence: Evidence, reading: Reading, positive: str | None
) -> Reading:
    """A column may hold nothing, predicted classes, a confidence, or a plain score."""
    label, column = reading.label, reading.column
    reading = replace(reading, scores=(scores := evidence.numbers(column, label)))
    if not np.isfinite(scores).any():
        return replace(reading, score_clues=[Clue(-10)])
    if answers.is_hard(survey, evidence, label, column):
        clue = Clue(-2 if names.is_prediction(column) else -5, Message("only prediction"))
        return replace(reading, score_clues=[clue], is_hard=True)
    if evidence.is_binary(label) and (
        name := answers.confidence_in(survey, evidence, label, column)
    ):
        answer = answers.answer_for(
            evidence, label, name, positive or evidence.classes(label).names[1]
        )
        is_positive = evidence.codes(name, label) == evidence.classes(name).find(answer)
        return replace(
            reading, predicted=name, scores=np.where(is_positive, scores, complement(scores))
        )
    return reading


def try_one_column(
    survey: Survey, evidence: Evidence, reading: Reading, positive: str | None, flip: bool
) -> Reading:
    """With no `positive` class known, it is whichever the score points to."""
    reading = _as_what_it_is(survey, evidence, reading, positive)
    label, classes = reading.label, evidence.classes(reading.label).names
    codes = [classes.index(positive)] if positive else _largest_classes(evidence, label)
    aparts = {code: evidence.apart(label, reading.scores, code) for code in codes}
    code = max(codes, key=lambda each: math.copysign(aparts[each].z, aparts[each].auc - 0.5))
    points = _points(aparts[code], len(codes) if len(classes) > 2 else 1)
    is_backwards = positive and not reading.predicted and (aparts[code].auc < 0.5) != flip
    reading = replace(reading, strength=aparts[code].strength)
    return _fitted(evidence, reading, code, points * (BACKWARDS if is_backwards else 1))
