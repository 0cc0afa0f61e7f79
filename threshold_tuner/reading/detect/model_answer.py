"""Pipelines write their own answer under the name "label". This finds the truth beside it."""

from __future__ import annotations

import numpy as np

from threshold_tuner.reading.problems import MAX_CLASSES
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import label_key

from .class_columns import find_class_columns
from .evidence import Evidence, separation
from .survey import Survey


def _have_same_classes(evidence: Evidence, a: str, b: str) -> bool:
    if evidence.table[b].distinct > MAX_CLASSES:
        return False
    first, second = (set(map(label_key, evidence.classes(name).names)) for name in (a, b))
    return first == second


def _is_highest_scoring_class(survey: Survey, evidence: Evidence, label: str) -> bool:
    found = find_class_columns(survey, evidence, label)
    if not found:
        return False
    scores = [evidence.numbers(name, label) for name in found.columns.values()]
    highest = np.array(list(found.columns))[np.argmax(scores, axis=0)]
    written = np.array(evidence.classes(label).names)[evidence.codes(label, label)]
    return bool((highest == written).all())


def _mostly_agrees(evidence: Evidence, label: str, other: str) -> bool:
    """As the truth does with a model's answer: beyond chance, but not always."""
    if not _have_same_classes(evidence, label, other):
        return False
    if evidence.is_binary(label):
        apart = evidence.agreement(label, other)
        return apart.is_clear and 0.4 <= apart.strength < 1
    same = np.mean(evidence.codes(other, label) == evidence.codes(label, label))
    return bool(1.5 / len(evidence.classes(label).names) < same < 1)


def _fits_a_confidence(evidence: Evidence, label: str, other: str, score: str) -> bool:
    """Whether `other` agrees with the answer, and does so most where the score is high."""
    if not evidence.is_binary(other):
        return False
    apart = evidence.agreement(label, other)
    is_same = evidence.codes(label, label) == evidence.codes(other, label)
    sure = separation(is_same == (apart.auc > 0.5), evidence.numbers(score, label))
    is_alike = _have_same_classes(evidence, label, other) or (sure.is_clear and sure.auc > 0.5)
    return names.label_rank(other) >= 3 or (apart.is_clear and is_alike)


def truths_behind(survey: Survey, evidence: Evidence, label: str, scores: list[str]) -> list[str]:
    """The columns that could be the truth, if `label` is really the model's answer."""
    others = [name for name in survey.labels if name != label]
    if names.words(label) not in (("label",), ("class",)) or not others:
        return []
    named = [name for name in scores if names.score_rank(name) > 0 and evidence.is_binary(label)]
    if confidence := next((name for name in named if evidence.is_within(name, 0.5, 1)), None):
        evidence.table.load(others)
        return [name for name in others if _fits_a_confidence(evidence, label, name, confidence)]
    if _is_highest_scoring_class(survey, evidence, label):
        evidence.table.load(others)
        return [name for name in others if _mostly_agrees(evidence, label, name)]
    return []
