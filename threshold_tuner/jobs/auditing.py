"""Checking a shipped decision on new rows that have to be labelled first."""

from dataclasses import replace

from threshold_tuner.metrics import (
    FORGIVEN_DROP,
    Auditing,
    InputError,
    Progress,
    Rounds,
    auditing,
)
from threshold_tuner.model import Decision, Remedy
from threshold_tuner.reading import Dataset, Options, Table, sample_for
from threshold_tuner.reading.batches import read_batch

from . import checking
from .checking import on_scale
from .labelling import starting_point, with_labels
from .matching import label_column, read_as_decided, with_columns
from .results import Flagging, Result


def rows_to_audit(decision: Decision, table: Table, options: Options) -> tuple[Decision, Dataset]:
    decision = with_columns(decision, table, options)
    options = replace(options, weight=options.weight or "none")
    label = label_column(decision, table, options) or ""
    return decision, on_scale(decision.rule, read_as_decided(decision, table, options, label))


def _targets(decision: Decision) -> dict[str, float]:
    """What `check` has to be sure of. With no target, that is that nothing has dropped far."""
    goal, total = decision.plan.goal, decision.evaluation.total
    if goal.targets or not total:
        return goal.rates
    before = {"precision": total.point.precision, "recall": total.held.recall}
    return {name: was - FORGIVEN_DROP for name, was in before.items() if was > FORGIVEN_DROP}


def start(decision: Decision, dataset: Dataset, progress: Progress) -> Auditing:
    rule, total = decision.rule, decision.evaluation.total
    if rule.is_per_class or not total:
        raise InputError("audit one class")
    curve, hand_picked = starting_point(dataset, progress)
    sent = sample_for(dataset, rule, decision.plan).sent(rule, "reviewed or blocked")
    score = dataset.target.score.title
    return auditing(curve, sent, _targets(decision), total.held, progress, hand_picked, score)


def verdict(decision: Decision, dataset: Dataset, audit: Rounds) -> Result:
    return checking.confirm(decision, with_labels(dataset, audit))


def check(
    decision: Decision, table: Table, options: Options, batch: Table | None
) -> Result | Flagging:
    """By the table's own labels, or by a filled batch, in which a blank counts as skipped."""
    if batch is None:
        return checking.check(decision, table, options)
    decision, dataset = rows_to_audit(decision, table, options)
    found = read_batch(batch, dataset)
    if found.whole != len(found.rows):
        raise InputError("not a whole audit", table=batch.name, how=Remedy("labelling"))
    progress = Progress(len(found.rows), len(found.rows)).with_batch(found.rows)
    progress = progress.with_answers(dict.fromkeys(found.rows) | found.answers)
    return verdict(decision, dataset, start(decision, dataset, progress))
