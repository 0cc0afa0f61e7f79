"""From scores to a decision, by way of the labels that are worth having."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import (
    NO_LABEL,
    Answer,
    Array,
    Curve,
    InputError,
    Progress,
    Rounds,
    Seeking,
    seeking,
)
from threshold_tuner.model import Message, Plan, Remedy
from threshold_tuner.reading import Ambiguous, Dataset, Options, Table, read_dataset

from .outlook import goal_to_label_for, what_it_takes
from .results import Standing

USUAL_BUDGET = 300


def read_to_label(table: Table, options: Options) -> Dataset:
    """Here blanks beside a single class are rows that nobody has looked at."""
    try:
        return read_dataset(table, options)
    except InputError as error:
        if error.message.kind != "one label and blanks":
            raise
        return read_dataset(table, replace(options, hand_picked=True))


def check_labellable(dataset: Dataset) -> None:
    options = dataset.options
    if dataset.roles.classes and not dataset.roles.is_focused:
        raise Ambiguous(Message("label one class"), "positive", list(dataset.roles.classes))
    for name in ("weight", "count"):
        if column := getattr(options, name):
            raise InputError("labelling weighted rows", column=column, undo=Remedy(name, "none"))


def _without_asked(curve: Curve, progress: Progress) -> Curve:
    """Labels that this labelling gave, and that were copied into the file, must not count twice."""
    labels = curve.labels
    if (labels[progress.asked] < 0).all():
        return curve
    labels[progress.asked] = NO_LABEL
    return curve.relabelled(labels)


def starting_point(dataset: Dataset, progress: Progress) -> tuple[Curve, Array | None]:
    """The curve with the labels that are a fair sample of each score, and any others."""
    check_labellable(dataset)
    curve, follow = dataset.curve, dataset.labels_follow
    if dataset.options.hand_picked or follow not in (None, dataset.target.score.title):
        blank = np.full(len(curve.scores), NO_LABEL, np.int8)
        return curve.relabelled(blank), dataset.own_labels(dataset.target)
    return _without_asked(curve, progress), None


def resumed(
    saved: Progress | None, budget: int | None, seed: int | None, answers: Mapping[int, Answer]
) -> Progress:
    """The answers come first, because they decide whether a new budget follows a look."""
    if saved and seed not in (None, saved.seed):
        raise InputError("seed is set", seed=saved.seed)
    progress = saved or Progress.start(USUAL_BUDGET if budget is None else budget, seed or 0)
    progress = progress.with_answers(answers)
    return progress if budget in (None, progress.budget) else progress.with_budget(budget)


def start(dataset: Dataset, plan: Plan, progress: Progress) -> Seeking:
    curve, hand_picked = starting_point(dataset, progress)
    return seeking(curve, goal_to_label_for(plan), progress, hand_picked)


def labelled(
    dataset: Dataset, rounds: Rounds, skipped_as: Callable[[Array], Array] | None = None
) -> Dataset:
    """The dataset that `rounds` started from, with its labels."""
    labels = np.full(len(dataset.table), NO_LABEL, np.int8)
    labels[slice(None) if dataset.rows is None else dataset.rows] = rounds.labels(skipped_as)
    return replace(dataset, labels=labels, labelling=rounds)


def with_labels(dataset: Dataset, labelling: Seeking) -> Dataset:
    """Each skipped row is an error of the threshold that can be promised."""
    choice = labelling.choice
    return labelled(dataset, labelling, choice.curve.is_positive.take if choice else None)


def standing(rounds: Rounds) -> Standing:
    progress, choice = rounds.progress, rounds.choice if isinstance(rounds, Seeking) else None
    return Standing(
        goal=rounds.goal if isinstance(rounds, Seeking) else None,
        budget=progress.budget,
        answered=progress.answered,
        skipped=len(progress.skipped),
        waiting=len(progress.pending),
        given=len(rounds.lottery.given) + len(progress.spared),
        is_finished=rounds.is_finished,
        promised=choice.point if choice else None,
        outlook=what_it_takes(rounds),
    )
