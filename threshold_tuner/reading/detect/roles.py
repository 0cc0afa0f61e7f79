"""Settling the label, the score and the positive class, and saying why."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from threshold_tuner.metrics import InputError
from threshold_tuner.reading.options import Options
from threshold_tuner.reading.problems import Ambiguous, listed, quoted, rows_text
from threshold_tuner.reading.recipe import Score, Target
from threshold_tuner.reading.tables.labels import is_whole_number, label_key, polarity
from threshold_tuner.reading.tables.names import class_in, score_rank
from threshold_tuner.reading.tables.table import Table

from .class_columns import ClassColumns, find_class_columns
from .evidence import Evidence
from .guess_label import guess_label, likeliest_labels, likeliest_scores
from .guess_score import as_confidence, guess_positive, guess_score, predicted_class_column
from .multilabel import find_multilabel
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


def columns_to_fetch(survey: Survey, options: Options) -> list[str]:
    """The columns that will most likely be needed, so that the file is read only once."""
    labels = [options.label] if options.label else likeliest_labels(survey)
    scores = list(options.scores) or likeliest_scores(survey)
    return [
        *labels,
        *scores,
        *survey.predicted,
        *(name for run in survey.probability_runs for name in run),
    ]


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


def _binary(
    survey: Survey,
    evidence: Evidence,
    label: str,
    why: str,
    found: ClassColumns | None,
    options: Options,
) -> Roles:
    classes = evidence.classes(label).names
    column, column_why, predicted = None, GIVEN, None
    if options.scores:
        column = options.scores[0]
    elif not found:
        column, column_why = guess_score(survey, evidence, label)
    if column and not found and len(classes) == 2 and not options.raw_score:
        predicted = predicted_class_column(survey, evidence, label, column)
    if options.positive:
        positive, positive_why = _named_class(evidence, label, options.positive, []), GIVEN
    elif len(classes) > 2:
        raise Ambiguous(
            f"Column {quoted(label)} has {len(classes)} classes ({_sizes(evidence, label)}) but "
            "there "
            "is one score. Correct any stray label, or say which class the score stands for.",
            "positive",
            classes,
        )
    else:
        positive, positive_why = guess_positive(
            evidence, label, None if predicted else column, options.flip
        )
    if found and not column:
        score, column_why = found.score(positive), found.story
    elif column and predicted:
        score = as_confidence(evidence, label, column, predicted, positive)
        column_why = (
            f"it is the confidence in {quoted(predicted)}, so it was converted to the probability "
            f"of {quoted(positive)}; --raw-score keeps it as it is"
        )
    else:
        score = Score(column=str(column))
    others = [name for name in classes if name != positive]
    target = Target(
        label_column=label,
        positive_label=positive,
        negative_label=others[0] if len(others) == 1 else None,
        score=score,
    )
    story = (
        f"Labels from {quoted(label)} ({why}), scores from {quoted(score.column)} ({column_why})"
        f"{', flipped' if options.flip else ''}, positive class {quoted(positive)} "
        f"({positive_why})."
    )
    return Roles(target, story)


def find_roles(survey: Survey, evidence: Evidence, options: Options) -> Roles:
    """`options` must name columns exactly."""
    if not options.label and not options.scores and (pairs := find_multilabel(survey, evidence)):
        roles = _multilabel(survey.table, *pairs, options)
    else:
        label, why = (
            (options.label, GIVEN)
            if options.label
            else guess_label(survey, evidence, list(options.scores), options.positive)
        )
        if label in options.scores:
            raise InputError(f"Column {quoted(label)} cannot be both the label and the score.")
        if not evidence.classes(label).names:
            raise InputError(f"Column {quoted(label)} holds no labels: every cell is empty.")
        found = find_class_columns(survey, evidence, label, next(iter(options.scores), None))
        if found and not options.scores and _has_better_score(survey, evidence, label, found):
            found = None
        if found and len(found.columns) > 2:
            roles = _multiclass(evidence, label, why, found, options)
        else:
            roles = _binary(survey, evidence, label, why, found, options)

    def flipped(target: Target) -> Target:
        return replace(target, score=replace(target.score, flip=options.flip))

    return replace(
        roles,
        target=flipped(roles.target),
        classes={name: flipped(target) for name, target in roles.classes.items()},
        rivals=tuple(Score(column=name, flip=options.flip) for name in options.scores[1:]),
    )


def _has_better_score(survey: Survey, evidence: Evidence, label: str, found: ClassColumns) -> bool:
    """Features can add up to 1 too, and a list of numbers can be an embedding or a box."""
    columns, classes = list(found.columns.values()), evidence.classes(label).names
    is_worded = found.matched == "by name" and not any(map(is_whole_number, classes))
    if len(classes) != 2 or is_worded or any(score_rank(name) > 0 for name in columns):
        return False
    named = [
        name
        for name in survey.scores
        if score_rank(name) > 0 and name not in (label, *columns, *survey.predicted)
    ]
    evidence.table.load([*named, *columns])
    own = evidence.separation(label, found.columns[classes[1]]).strength
    is_probability = any(columns[0] in run for run in survey.probability_runs)
    return any(
        evidence.separation(label, name).strength > own
        or (score_rank(name) > 1 and not is_probability)
        for name in named
    )
