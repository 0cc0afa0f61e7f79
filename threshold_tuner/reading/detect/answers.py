"""The model's own answers, which stand beside its scores and can pass for labels or scores."""

import numpy as np

from threshold_tuner.metrics import InputError, Message, Remedy
from threshold_tuner.reading.problems import MAX_CLASSES
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.column import Categories
from threshold_tuner.reading.tables.labels import is_ordinary, label_key, polarity

from .class_columns import ClassColumns
from .evidence import Evidence, separation
from .survey import Survey


def _have_same_classes(evidence: Evidence, a: str, b: str) -> bool:
    if evidence.table[b].distinct > MAX_CLASSES:
        return False
    first, second = (set(map(label_key, evidence.classes(name).names)) for name in (a, b))
    return first == second


def is_hard(survey: Survey, evidence: Evidence, label: str, column: str) -> bool:
    """Whether a numeric column holds classes, and not a score."""
    if column not in survey.few_valued or evidence.table[column].distinct > MAX_CLASSES:
        return False
    return len(evidence.classes(column).names) <= 2 or _have_same_classes(evidence, label, column)


def _is_highest_scoring_class(evidence: Evidence, label: str, found: ClassColumns) -> bool:
    scores = [evidence.numbers(name, label) for name in found.columns.values()]
    highest = np.array(list(found.columns))[np.argmax(scores, axis=0)]
    written = np.array(evidence.classes(label).names)[evidence.codes(label, label)]
    return bool((highest == written).all())


def is_cut_from(evidence: Evidence, label: str, score: str) -> bool:
    """Scores crowd up to a cut from both sides, where a perfect model would leave a gap."""
    if not evidence.is_binary(label) or not evidence.separation(label, score).is_perfect:
        return False
    values, codes = evidence.numbers(score, label), evidence.codes(label, label)
    low, high = sorted((values[codes == code] for code in (0, 1)), key=np.nanmax)
    gap, span = np.nanmin(high) - np.nanmax(low), np.nanmax(high) - np.nanmin(low)
    return bool(gap < 0.2 * span)


def _mostly_agrees(evidence: Evidence, label: str, other: str) -> bool:
    """As the truth does with a model's answer: beyond chance, but not always."""
    if evidence.is_binary(label):
        return evidence.is_binary(other) and evidence.agreement(label, other).could_be_truth
    if not _have_same_classes(evidence, label, other):
        return False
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


def doubt_about(
    evidence: Evidence, label: str, score: str, found: ClassColumns | None, others: list[str]
) -> float:
    """Points against a label that looks like the model's answer, with the truth among `others`.

    Pipelines write their answer under the name "label", so that name counts for nothing then.
    """
    is_bare = names.words(label) in (("label",), ("class",))
    if not others:
        return 0
    if is_bare and not found and evidence.is_binary(label) and evidence.is_within(score, 0.5, 1):
        evidence.table.load(others)
        return -9 * any(_fits_a_confidence(evidence, label, name, score) for name in others)
    is_top_class = found is not None and _is_highest_scoring_class(evidence, label, found)
    if not (is_top_class or is_cut_from(evidence, label, score)):
        return 0
    evidence.table.load(others)
    truths = [name for name in others if _mostly_agrees(evidence, label, name)]
    is_close = not evidence.is_binary(label) or is_cut_from(evidence, label, score)
    if is_bare and is_top_class and any(_have_same_classes(evidence, label, n) for n in truths):
        return -9 if is_close else -5
    # xgb_label beside xgb_score is named after the model, not the score after the label.
    is_namesake = set(names.own_words(label)) == set(names.own_words(score)) != set()
    is_named_truth = names.label_rank(label) >= 2 and names.words(label) != ("label",)
    return (-11 if is_namesake else -4.5 if is_named_truth else -9) * (bool(truths) and is_close)


def confidence_in(survey: Survey, evidence: Evidence, label: str, score: str) -> str | None:
    """The column of predicted classes, if `score` is the confidence in whichever class it names."""
    is_high = evidence.is_within(score, 0.5, 1)
    candidates = [
        n
        for n in survey.few_valued
        if n not in (label, score) and (is_high or n in survey.predicted)
    ]
    if not candidates or not evidence.is_within(score, 0, 1):
        return None
    is_answer = {
        n: names.is_prediction(n)
        or names.words(n) in (("label",), ("class",))
        or all(set(names.words(label)) < set(names.words(each)) for each in (n, score))
        for n in candidates
    }
    evidence.table.load(candidates)
    confidence = evidence.numbers(score, label)
    raw = evidence.apart(label, confidence)
    for name in sorted(filter(evidence.is_binary, candidates), key=lambda n: not is_answer[n]):
        if not is_answer[name] and evidence.classes(name).names != evidence.classes(label).names:
            continue
        answers = evidence.codes(name, label) == 1
        chances = np.where(answers, confidence, 1 - confidence)
        converted = evidence.apart(label, chances)
        # A true probability decides the predicted class as it stands. A confidence does so only
        # once converted, and it dips below a half if the model's own threshold was moved.
        if evidence.separation(name, score).is_perfect and converted.strength <= raw.strength:
            continue
        decides = separation(answers, chances).auc > 0.9999 and converted.strength > raw.strength
        # A language model states its confidence itself, and now and then below a half.
        is_mostly_high = (
            np.mean(confidence < 0.5) < 0.15 and converted.strength > raw.strength + 0.3
        )
        if not (is_high or decides or is_mostly_high):
            continue
        if is_answer[name] or (converted.is_clear and converted.strength > raw.strength + 0.2):
            return name
    return None


def check_convertible(survey: Survey, evidence: Evidence, label: str, score: str) -> None:
    """Refuses a confidence in the predicted class that cannot be made into a score."""
    classes = len(evidence.classes(label).names)
    answer = next((n for n in survey.predicted if _have_same_classes(evidence, label, n)), None)
    if not answer or classes < 2 or answer in survey.cuts_through(score):
        return
    if classes > 2 and evidence.is_within(score, 1 / classes - 0.005, 1):
        cure = Message("says nothing of the others")
    elif evidence.is_within(score, 100 / classes - 0.5, 100) and names.is_prediction(score):
        cure = Message("write as a share") if classes == 2 else Message("save each class")
    else:
        return
    keep = Remedy("raw_score", True)
    raise InputError("unusable confidence", column=score, answer=answer, cure=cure, keep=keep)


def answer_for(evidence: Evidence, label: str, predicted: str, positive: str) -> str:
    """What the predictions call a class."""
    answers = evidence.classes(predicted)
    index = answers.find(positive)
    if index is None:  # spelled differently, as LABEL_1 is: go by agreement
        is_second = evidence.classes(label).find(positive) == 1
        index = int((evidence.agreement(label, predicted).auc >= 0.5) == is_second)
    return answers.names[index]


def _flags_low_scores(
    survey: Survey, answer: str, low: str, truth: Categories, positive: str
) -> bool:
    answers = survey.table.sample[answer].classes
    (high,) = set(answers.names) - {low}
    if low == "-1" and low not in truth.names:  # as scikit-learn's outlier detectors answer
        return True
    if answers.find(positive) is not None:
        return answers.find(positive) == answers.find(low)
    return is_ordinary(high, low) or (polarity(low) is True and truth.find(low) is None)


def shows_lower_is_positive(
    survey: Survey, evidence: Evidence, label: str, score: str, positive: str
) -> str | None:
    """The column of the model's answers that flags the low scores, if the labels agree."""
    truth = evidence.classes(label)
    cuts = {name: low for name, low in survey.cuts_through(score).items() if name != label}
    if not cuts or (code := truth.find(positive)) is None:
        return None
    if evidence.apart(label, evidence.numbers(score, label), code).auc >= 0.5:
        return None
    # A copy of the labels is no answer.
    found = (n for n, low in cuts.items() if _flags_low_scores(survey, n, low, truth, positive))
    return next(
        (n for n in found if n in survey.predicted or not evidence.agreement(label, n).is_perfect),
        None,
    )
