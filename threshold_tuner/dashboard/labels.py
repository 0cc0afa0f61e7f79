"""The labels that visitors give. They are kept on disk by the rows that they are for."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

import click

from threshold_tuner.export.journal import Journal, Purpose, Saved
from threshold_tuner.jobs import auditing, labelling
from threshold_tuner.jobs.outlook import goal_to_label_for
from threshold_tuner.metrics import Auditing, InputError, Progress, Seeking
from threshold_tuner.model import Decision, Plan
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.batches import identity

from .loading import CachedSplit

FOLDER_VARIABLE = "THRESHOLD_TUNER_LABELS"


def journal_of(dataset: Dataset, purpose: Purpose) -> Journal:
    folder = os.environ.get(FOLDER_VARIABLE) or Path(click.get_app_dir("threshold-tuner"), "labels")
    name = f"{identity(dataset).partition(':')[2][:20]}-{purpose}.jsonl"
    return Journal.of(dataset, Path(folder, name), purpose)


def saved_for(dataset: Dataset | None, purpose: Purpose) -> Saved | None:
    """The same value for as long as the file is the same."""
    if dataset is None or dataset.has_label is None:
        return None
    journal = journal_of(dataset, purpose)
    try:
        state = journal.path.stat()
    except OSError:
        return None
    return dataset.journals.get(
        (purpose, state.st_ino, state.st_mtime_ns, state.st_size), journal.read
    )


def can_label_for(plan: Plan) -> bool:
    return plan.goal.is_confident and 1 not in plan.goal.rates.values()


def seeking(data: CachedSplit, plan: Plan, progress: Progress) -> Seeking:
    goal, dataset = goal_to_label_for(plan), data.split.validation
    first = data.lotteries.get(
        (goal, progress.seed), lambda: labelling.start(dataset, plan, progress)
    )
    return data.labellings.get((goal, progress), lambda: first.at(progress))


def audit(data: CachedSplit, decision: Decision, saved: Saved | None) -> Auditing:
    test = data.split.test
    assert test
    progress = saved.progress if saved else Progress.start(labelling.USUAL_BUDGET)
    key = decision.rule, decision.plan, decision.evaluation.total, saved is None
    first = data.lotteries.get(key, lambda: auditing.start(decision, test, progress, saved is None))
    return first.at(progress) if saved else first


def with_labels(data: CachedSplit, plan: Plan) -> CachedSplit:
    """With those that were given for the rows that choose."""
    dataset = data.split.validation
    if plan.per_class or not (saved := saved_for(dataset, "choose")) or not saved.progress.answered:
        return data
    if not can_label_for(plan):
        assert saved.goal
        plan = Plan(**vars(saved.goal))
    try:
        rounds = seeking(data, plan, saved.progress)
    except InputError:  # the rows have since been given weights, and the Label page says so
        return data

    def build() -> CachedSplit:
        split = replace(data.split, validation=labelling.with_labels(dataset, rounds))
        return CachedSplit(data.whole, split)

    return data.labellings.get(rounds, build)
