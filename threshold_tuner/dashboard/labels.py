"""The labels that visitors give. They are kept on disk by the rows that they are for."""

import os
from dataclasses import replace
from pathlib import Path

import click

from threshold_tuner.export.journal import Journal, Purpose, Saved
from threshold_tuner.jobs import labelling
from threshold_tuner.jobs.outlook import decides, goal_to_label_for
from threshold_tuner.jobs.resuming import resume
from threshold_tuner.metrics import Auditing, InputError, Seeking
from threshold_tuner.model import Decision, Plan
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.batches import identity

from .loading import CachedSplit

FOLDER_VARIABLE = "THRESHOLD_TUNER_LABELS"


def journal_of(dataset: Dataset, purpose: Purpose) -> Journal:
    folder = os.environ.get(FOLDER_VARIABLE) or Path(click.get_app_dir("threshold-tuner"), "labels")
    name = f"{identity(dataset).partition(':')[2][:20]}-{purpose}.jsonl"
    return Journal.of(dataset, Path(folder, name), purpose)


def rows_for(data: CachedSplit, purpose: Purpose) -> Dataset | None:
    return data.split.validation if purpose == "choose" else data.split.test


def saved_for(data: CachedSplit, purpose: Purpose) -> Saved | None:
    """The same value for as long as the file is the same."""
    if (dataset := rows_for(data, purpose)) is None or dataset.has_label is None:
        return None
    journal = journal_of(dataset, purpose)
    try:
        state = journal.path.stat()
    except OSError:
        return None
    return data.journals.get(
        (purpose, state.st_ino, state.st_mtime_ns, state.st_size), journal.read
    )


def can_label_for(plan: Plan) -> bool:
    return plan.goal.is_confident and 1 not in plan.goal.rates.values()


def rounds_for(data: CachedSplit, aim: Plan | Decision, saved: Saved | None) -> Seeking | Auditing:
    """The rows are ranked once, however many labels follow."""
    is_plan, progress = isinstance(aim, Plan), saved.progress if saved else None
    dataset = rows_for(data, "choose" if is_plan else "audit")
    assert dataset
    key = (
        goal_to_label_for(aim)
        if isinstance(aim, Plan)
        else (aim.rule, aim.plan, aim.evaluation.total)
    )
    first = data.lotteries.get(
        (key, progress and progress.seed), lambda: resume(dataset, aim, progress)
    )
    return data.labellings.get((key, progress), lambda: first.at(progress)) if progress else first


def with_labels(data: CachedSplit, plan: Plan) -> CachedSplit:
    """With those that were given for the rows that choose."""
    dataset = data.split.validation
    if plan.per_class or not (saved := saved_for(data, "choose")):
        return data
    aim = plan if can_label_for(plan) or not saved.goal else Plan.of(saved.goal)
    try:
        rounds = rounds_for(data, aim, saved)
    except InputError:  # the rows have since been given weights, and the Label page says so
        return data
    assert isinstance(rounds, Seeking)
    # Labels that follow another column say more than these, except on the labelling's own goal.
    is_poorer = rounds.hand_picked is not None and dataset.curve.rows
    if not saved.progress.answered or (
        is_poorer and not (plan.is_one_threshold and decides(rounds, plan))
    ):
        return data

    def build() -> CachedSplit:
        split = replace(data.split, validation=labelling.with_labels(dataset, rounds))
        return CachedSplit(data.whole, split)

    return data.labellings.get(rounds, build)
