"""Which class is the one to flag."""

import numpy as np

from threshold_tuner.metrics import InputError, Message
from threshold_tuner.reading.options import Options
from threshold_tuner.reading.problems import Ambiguous
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.labels import (
    conventional_positive,
    is_ordinary,
    is_whole_number,
    polarity,
)

from .answers import shows_lower_is_positive
from .evidence import Evidence
from .reading import Reading
from .survey import Survey


def named_class(evidence: Evidence, label: str, wanted: str, known: list[str]) -> str:
    classes = evidence.classes(label)
    if (index := classes.find(wanted)) is not None:
        return classes.names[index]
    if wanted in known or (
        len(classes.names) == 1
        and (polarity(wanted) is None) == (polarity(classes.names[0]) is None)
    ):
        return wanted
    raise InputError("no such class", column=label, name=wanted, found=classes.names)


def _sizes(evidence: Evidence, label: str) -> list[Message]:
    found = evidence.classes(label)
    ranked = sorted(zip(found.sizes.tolist(), found.names, strict=True), reverse=True)
    shown = ranked if len(ranked) <= 5 else [*ranked[:3], *ranked[-2:]]
    return [Message("class size", name=name, rows=size) for size, name in shown]


def _guess(
    survey: Survey, evidence: Evidence, label: str, score: str | None, flip: bool
) -> tuple[str, Message]:
    """The positive class of one or two, and why. `score` is None if it serves both classes."""
    classes = evidence.classes(label)
    found = classes.names
    words = [name for name in found if not is_whole_number(name)]
    mentioned = names.class_in(score, words) if score else None
    if positive := conventional_positive(found):
        if score and mentioned and mentioned[0] != positive and not flip:
            apart = evidence.separation(label, score)
            if apart.is_clear and found[apart.auc > 0.5] == mentioned[0]:
                return mentioned[0], Message("named by the score")
        return positive, Message("by convention")
    if len(found) == 1 and (side := polarity(found[0])) is not None:
        opposite = {"false": "true", "no": "yes"}.get(found[0].casefold(), "1")
        return found[0] if side else opposite, Message("by convention")
    if mentioned:
        return mentioned[0], Message("named by the score")
    if len(found) == 2:
        if score:
            apart = evidence.separation(label, score)
            low, high = found[:: 1 if apart.auc > 0.5 else -1]
            # An outlier detector's answers are coded, and its scores are high for the ordinary.
            answer = is_ordinary(high, low) and shows_lower_is_positive(
                survey, evidence, label, score, low
            )
            if (
                answer
                and evidence.classes(answer).find(low) is None
                and not evidence.is_within(score, 0, 1)
            ):
                return low, Message("other is ordinary", other=high)
            if apart.is_clear or apart.strength >= 0.5:
                why = Message("scores lower") if flip else Message("scores higher")
                return found[(apart.auc > 0.5) != flip], why
        for name, other in (found, found[::-1]):
            if is_ordinary(other, name) and not score:
                return name, Message("other is ordinary", other=other)
        if found == ["1", "2"]:
            return "2", Message("higher code")
        if not score and classes.sizes.min() <= 0.4 * classes.sizes.sum():
            return found[classes.sizes.argmin()], Message("rarer class")
    raise Ambiguous(Message("which class", column=label), "positive", found)


def find_positive(
    survey: Survey, evidence: Evidence, reading: Reading, options: Options
) -> tuple[str, Message]:
    """The positive class, and why."""
    label, classes = reading.label, evidence.classes(reading.label).names
    if options.positive:
        return named_class(evidence, label, options.positive, []), Message("as given")
    if len(classes) > 2:
        codes, scores = evidence.codes(label, label), np.nan_to_num(reading.scores)
        means = np.bincount(codes, scores, len(classes)) / np.bincount(
            codes, None, len(classes)
        ).clip(1)
        sizes = _sizes(evidence, label)
        raise Ambiguous(
            Message("one score for many", column=label, classes=len(classes), sizes=sizes),
            "positive",
            [classes[code] for code in np.argsort(means if options.flip else -means)],
        )
    serves_both = reading.predicted or (reading.classes and not options.scores)
    score = None if serves_both else next(iter(options.scores), reading.column)
    return _guess(survey, evidence, label, score, bool(options.flip))
