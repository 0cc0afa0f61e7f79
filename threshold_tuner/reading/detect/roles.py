"""Settling the label, the score and the positive class, and saying why."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from threshold_tuner.metrics import InputError, Message, Remedy
from threshold_tuner.model import Score, Target
from threshold_tuner.reading.options import Options
from threshold_tuner.reading.tables.labels import label_key, polarity
from threshold_tuner.reading.tables.names import class_in
from threshold_tuner.reading.tables.table import Table

from .answers import answer_for, check_convertible, shows_lower_is_positive
from .class_columns import ClassColumns
from .clues import reason
from .evidence import Evidence
from .multilabel import find_multilabel
from .positive import find_positive, named_class
from .reading import Reading
from .search import Search
from .settling import settle
from .unlabelled import empty_label_column, without_labels

Kind = Literal["binary", "multiclass", "multilabel"]


@dataclass(frozen=True)
class Roles:
    target: Target  # the question being tuned
    story: Message  # what was chosen and why, in one line
    kind: Kind = "binary"
    classes: dict[str, Target] = field(default_factory=dict)  # every class or label, if several
    rivals: tuple[Score, ...] = ()  # other models' scores
    is_focused: bool = True  # False when `target` is just one of `classes` to start with

    @property
    def columns(self) -> list[str]:
        """The label and score columns of the target and of every class."""
        targets = [self.target, *self.classes.values()]
        return [name for t in targets for name in (t.label_column, *t.score.columns) if name]

    @property
    def has_label_per_class(self) -> bool:
        return len({target.label_column for target in self.classes.values()}) > 1


def _multilabel(table: Table, targets: dict[str, Target], how: Message, options: Options) -> Roles:
    chosen = [
        name
        for name in targets
        if options.positive and label_key(name) == label_key(options.positive)
    ]
    if options.positive and not chosen and polarity(options.positive) is not True:
        raise InputError("no such label", name=options.positive, found=list(targets))
    story = Message("read as labels", labels=len(targets), names=list(targets), how=how)
    first = targets[chosen[0] if chosen else next(iter(targets))]
    columns = ((table[target.label_column].classes, target) for target in targets.values())
    per_row = np.sum([found.codes == found.find(t.positive_label) for found, t in columns], axis=0)
    if (per_row != 1).any():
        return Roles(first, story, "multilabel", targets, is_focused=bool(chosen))
    story = Message("labels are classes", story=story)
    if len(targets) == 2:
        target = first if chosen else list(targets.values())[1]
        return Roles(target, Message("positive label", story=story, column=target.label_column))
    return Roles(first, story, "multiclass", targets, is_focused=bool(chosen))


def _multiclass(
    evidence: Evidence, label: str, why: Message, found: ClassColumns, options: Options
) -> Roles:
    targets = {
        name: Target(label_column=label, positive_label=name, score=found.score(name))
        for name in found.columns
    }
    chosen = [name for name, column in found.columns.items() if options.scores[:1] == (column,)]
    if options.positive:
        by_column = [n for n, c in found.columns.items() if class_in(c, [options.positive])]
        is_value = evidence.classes(label).find(options.positive) is not None
        chosen = (
            by_column
            if len(by_column) == 1 and not is_value
            else [named_class(evidence, label, options.positive, list(targets))]
        )
    story = Message("read as classes", label=label, why=why, classes=len(targets), how=found.story)
    first = targets[chosen[0] if chosen else evidence.classes(label).names[0]]
    if options.scores and options.scores[0] != first.score.column:
        first = replace(first, score=Score(column=options.scores[0]))
    return Roles(first, story, "multiclass", targets, is_focused=bool(chosen))


def _one_score(
    search: Search, evidence: Evidence, reading: Reading, positive: str
) -> tuple[Score, Message]:
    """The score of a two-class question, and how it is read."""
    options, label = search.options, reading.label
    column = next(iter(options.scores), reading.column)
    score, flipped = Score(column=column), Message("flipped") if options.flip else None
    why = reason(reading.score_clues) or reading.score_clues[0].reason
    can_flip = options.flip is None and not options.scores[1:]
    if reading.classes and not options.scores:
        score, why = reading.classes.score(positive), reading.classes.story
    elif predicted := reading.predicted:
        answer = answer_for(evidence, label, predicted, positive)
        score = Score(column=column, predicted_column=predicted, predicted_positive=answer)
        undo = Remedy("raw_score", True)
        why = Message("converted", answer=predicted, positive=positive, undo=undo)
    elif can_flip and (
        name := shows_lower_is_positive(search.survey, evidence, label, column, positive)
    ):
        score = Score(column=column, flip=True)
        flipped = Message("flipped as shown", answer=name, undo=Remedy("flip", False))
    return score, Message("scores from", column=score.column, why=why, flipped=flipped)


def _binary(search: Search, evidence: Evidence, reading: Reading, why: Message) -> Roles:
    survey, options, label = search.survey, search.options, reading.label
    if options.raw_score:
        reading = replace(reading, predicted=None)
    elif not reading.classes and not (options.scores and len(evidence.classes(label).names) > 2):
        check_convertible(survey, evidence, label, reading.column)
    positive, positive_why = find_positive(survey, evidence, reading, options)
    score, how = _one_score(search, evidence, reading, positive)
    others = [name for name in evidence.classes(label).names if name != positive]
    target = Target(
        label_column=label,
        positive_label=positive,
        negative_label=others[0] if len(others) == 1 else None,
        score=score,
    )
    story = Message(
        "read as binary", label=label, why=why, scores=how, positive=positive, reason=positive_why
    )
    if passed_over := [] if options.scores else search.other_models(reading):
        story = Message("other scores", story=story, columns=passed_over, choose=Remedy("score"))
    return Roles(target, story)


def find_roles(search: Search, evidence: Evidence) -> Roles:
    survey, options = search.survey, search.options
    if options.label and options.label in options.scores:
        raise InputError("label is the score", column=options.label)
    empty = None if options.label == "none" else empty_label_column(search, evidence)
    if empty or options.label == "none":
        roles = Roles(*without_labels(search, empty))
    elif not options.label and not options.scores and (pairs := find_multilabel(survey, evidence)):
        roles = _multilabel(survey.table, *pairs, options)
    elif not (reading := settle(search, evidence)):
        roles = Roles(*without_labels(search, None))
    else:
        by_values = Message("scores follow it") if reading.fit else Message("only one fits")
        why = reason(reading.label_clues) or by_values
        if reading.classes and len(reading.classes.columns) > 2:
            roles = _multiclass(evidence, reading.label, why, reading.classes, options)
        else:
            roles = _binary(search, evidence, reading, why)

    def flipped(target: Target) -> Target:
        return replace(target, score=replace(target.score, flip=True)) if options.flip else target

    return replace(
        roles,
        target=flipped(roles.target),
        classes={name: flipped(target) for name, target in roles.classes.items()},
        rivals=tuple(Score(column=name, flip=bool(options.flip)) for name in options.scores[1:]),
    )
