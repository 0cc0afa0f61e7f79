"""From scores to a decision, by way of the labels that are worth having."""

from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import (
    NO_LABEL,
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
from threshold_tuner.reading.labels import coded_labels

from .outlook import goal_to_label_for, what_it_takes
from .results import Standing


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


def starting_point(dataset: Dataset, progress: Progress) -> tuple[Curve, Array | None]:
    """The curve with the labels that are a fair sample of each score, and any others."""
    check_labellable(dataset)
    curve, score = dataset.curve, dataset.target.score.title
    if dataset.options.hand_picked or set(dataset.labels_follow) - {score}:
        own = dataset.take(coded_labels(dataset.table, dataset.target))
        return curve.relabelled(np.full_like(own, NO_LABEL), score), own
    if (curve.labels[progress.asked] == NO_LABEL).all():
        return curve, None
    labels = curve.labels.copy()  # this labelling's own were copied into the file
    labels[progress.asked] = NO_LABEL
    return curve.relabelled(labels, score), None


def start(dataset: Dataset, plan: Plan, progress: Progress) -> Seeking:
    curve, hand_picked = starting_point(dataset, progress)
    return seeking(
        curve, goal_to_label_for(plan), progress, hand_picked, dataset.target.score.title
    )


def with_labels(dataset: Dataset, rounds: Rounds) -> Dataset:
    """The dataset that `rounds` started from, with its labels."""
    return replace(dataset, labels=dataset.for_the_table(rounds.curve.labels), labelling=rounds)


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
        is_flipped=rounds.curve.is_flipped,
        outlook=what_it_takes(rounds),
    )
