"""Settling the label, the score and the positive class, and saying why."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from threshold_tuner.metrics import InputError
from threshold_tuner.reading.options import Options
from threshold_tuner.reading.problems import Ambiguous, listed, quoted, rows_text
from threshold_tuner.reading.recipe import Score, Target
from threshold_tuner.reading.tables.labels import label_key, polarity
from threshold_tuner.reading.tables.names import class_in
from threshold_tuner.reading.tables.table import Table

from .answers import answer_for, shows_lower_is_positive, top_class_confidence
from .class_columns import ClassColumns
from .clues import Clue
from .evidence import Evidence
from .multilabel import find_multilabel
from .positive import guess_positive
from .reading import Reading
from .search import Search
from .settling import settle
from .survey import Survey

Kind = Literal["binary", "multiclass", "multilabel"]
GIVEN = "as given"


@dataclass(frozen=True)
class Roles:
    target: Target  # the question being tuned
    story: str  # what was chosen and why, in one line
    kind: Kind = "binary"
    classes: dict[str, Target] = field(default_factory=dict)  # every class or label, if several
    rivals: tuple[Score, ...] = ()  # other models' scores
    is_focused: bool = True  # False when `target` is just one of `classes` to start with

    @property
    def columns(self) -> list[str]:
        """The label and score columns of the target and of every class."""
        targets = [self.target, *self.classes.values()]
        return [name for t in targets for name in (t.label_column, *t.score.columns)]

    @property
    def has_label_per_class(self) -> bool:
        return len({target.label_column for target in self.classes.values()}) > 1


def _named_class(evidence: Evidence, label: str, wanted: str, known: list[str]) -> str:
    classes = evidence.classes(label)
    if (index := classes.find(wanted)) is not None:
        return classes.names[index]
    if wanted in known or (
        len(classes.names) == 1
        and (polarity(wanted) is None) == (polarity(classes.names[0]) is None)
    ):
        return wanted
    raise InputError(
        f"Column {quoted(label)} has no class {quoted(wanted)}, only {listed(classes.names)}."
    )


def _multilabel(table: Table, targets: dict[str, Target], how: str, options: Options) -> Roles:
    chosen = [
        name
        for name in targets
        if options.positive and label_key(name) == label_key(options.positive)
    ]
    if options.positive and not chosen and polarity(options.positive) is not True:
        raise InputError(f"There is no label {quoted(options.positive)}, only {listed(targets)}.")
    story = f"{len(targets)} labels ({listed(targets, 4)}), matched to score columns {how}."
    first = targets[chosen[0] if chosen else next(iter(targets))]
    columns = ((table[target.label_column].classes, target) for target in targets.values())
    per_row = np.sum([found.codes == found.find(t.positive_label) for found, t in columns], axis=0)
    if (per_row != 1).any():
        return Roles(first, story, "multilabel", targets, is_focused=bool(chosen))
    story += " Each row has exactly one, so they are classes."
    if len(targets) == 2:
        target = first if chosen else list(targets.values())[1]
        return Roles(target, f"{story} The positive one is {quoted(target.label_column)}.")
    return Roles(first, story, "multiclass", targets, is_focused=bool(chosen))


def _multiclass(
    evidence: Evidence, label: str, why: str, found: ClassColumns, options: Options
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
            else [_named_class(evidence, label, options.positive, list(targets))]
        )
    story = f"Labels from {quoted(label)} ({why}), with {len(targets)} classes; {found.story}."
    first = targets[chosen[0] if chosen else evidence.classes(label).names[0]]
    if options.scores and options.scores[0] != first.score.column:
        first = replace(first, score=Score(column=options.scores[0]))
    return Roles(first, story, "multiclass", targets, is_focused=bool(chosen))


def _sizes(evidence: Evidence, label: str) -> str:
    found = evidence.classes(label)
    ranked = sorted(zip(found.sizes.tolist(), found.names, strict=True), reverse=True)
    shown = ranked if len(ranked) <= 5 else [*ranked[:3], *ranked[-2:]]
    return ", ".join(f"{quoted(name)} in {rows_text(size)}" for size, name in shown)


def _why(clues: list[Clue], otherwise: str) -> str:
    best = max(clues, key=lambda clue: clue.points if clue.reason else -np.inf)
    return best.reason if best.points > 1 and best.reason else otherwise


def _positive(
    survey: Survey, evidence: Evidence, reading: Reading, options: Options
) -> tuple[str, str]:
    label, classes = reading.label, evidence.classes(reading.label).names
    if options.positive:
        return _named_class(evidence, label, options.positive, []), GIVEN
    if len(classes) > 2:
        by_score = (
            sorted(range(len(classes)), key=lambda c: -evidence.apart(label, reading.scores, c).auc)
            if len(classes) <= 20
            else range(len(classes))
        )
        raise Ambiguous(
            f"Column {quoted(label)} has {len(classes)} classes ({_sizes(evidence, label)}) but "
            "there is one score. Correct any stray label, or say which class the score stands for.",
            "positive",
            [classes[code] for code in by_score],
        )
    serves_both = (reading.predicted and not options.raw_score) or (
        reading.classes and not options.scores
    )
    score = None if serves_both else next(iter(options.scores), reading.column)
    return guess_positive(survey, evidence, label, score, bool(options.flip))


def _binary(search: Search, evidence: Evidence, reading: Reading, why: str) -> Roles:
    survey, options, label = search.survey, search.options, reading.label
    column = next(iter(options.scores), reading.column)
    if (
        not options.raw_score
        and not options.scores
        and (answer := top_class_confidence(survey, evidence, label, column))
    ):
        raise InputError(
            f"Column {quoted(column)} looks like the confidence in the class that {quoted(answer)} "
            "names, and with more than two classes that says nothing of the others. Save a "
            "probability for each class, or keep it as it is with --raw-score."
        )
    positive, positive_why = _positive(survey, evidence, reading, options)
    score, flipped = Score(column=column), ", flipped" * bool(options.flip)
    column_why = (
        GIVEN
        if options.scores
        else max(reading.score_clues, key=lambda c: (bool(c.reason), c.points)).reason
    )
    if reading.classes and not options.scores:
        score = reading.classes.score(positive)
    elif (predicted := reading.predicted) and not options.raw_score:
        answer = answer_for(evidence, label, predicted, positive)
        score = Score(column=column, predicted_column=predicted, predicted_positive=answer)
        column_why = (
            f"it is the confidence in {quoted(predicted)}, so it was converted to the probability "
            f"of {quoted(positive)}; --raw-score keeps it as it is"
        )
    elif (
        options.flip is None
        and not options.scores[1:]
        and (shown_by := shows_lower_is_positive(survey, evidence, label, column, positive))
    ):
        score = replace(score, flip=True)
        flipped = (
            f", flipped (lower means positive, as {quoted(shown_by)} shows; --no-flip keeps it)"
        )
    others = [name for name in evidence.classes(label).names if name != positive]
    target = Target(
        label_column=label,
        positive_label=positive,
        negative_label=others[0] if len(others) == 1 else None,
        score=score,
    )
    story = (
        f"Labels from {quoted(label)} ({why}), scores from {quoted(score.column)} ({column_why})"
        f"{flipped}, positive class {quoted(positive)} ({positive_why})."
    )
    return Roles(target, story)


def find_roles(search: Search, evidence: Evidence) -> Roles:
    survey, options = search.survey, search.options
    if options.label and options.label in options.scores:
        raise InputError(f"Column {quoted(options.label)} cannot be both the label and the score.")
    if not options.label and not options.scores and (pairs := find_multilabel(survey, evidence)):
        roles = _multilabel(survey.table, *pairs, options)
    else:
        reading = settle(search, evidence)
        why = _why(
            reading.label_clues,
            "the scores follow it best" if reading.fit else "the only column that fits",
        )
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
