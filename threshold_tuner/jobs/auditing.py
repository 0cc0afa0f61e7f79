"""Checking a shipped decision on new rows that have to be labelled first."""

from __future__ import annotations

from dataclasses import replace

from threshold_tuner.metrics import (
    FORGIVEN_DROP,
    Auditing,
    Finding,
    InputError,
    Progress,
    auditing,
)
from threshold_tuner.model import Decision, Message
from threshold_tuner.reading import Dataset, Options, Table, sample_for
from threshold_tuner.reading.batches import read_batch

from . import checking
from .checking import confirm, on_scale
from .describing import with_warnings
from .labelling import labelled, starting_point
from .matching import label_column, read_as_decided, with_columns
from .results import Flagging, Result

LEAST_BUDGET, MOST_UNASKED = 50, 5000


def rows_to_audit(decision: Decision, table: Table, options: Options) -> tuple[Decision, Dataset]:
    decision = with_columns(decision, table, options)
    options = replace(options, weight=options.weight or "none")
    label = label_column(decision, table, options) or ""
    return decision, on_scale(decision, read_as_decided(decision, table, options, label))


def _targets(decision: Decision) -> dict[str, float]:
    """What `check` has to be sure of. With no target, that is that nothing has dropped far."""
    goal, total = decision.plan.goal, decision.evaluation.total
    if goal.targets or not total:
        return goal.rates
    before = {"precision": total.point.precision, "recall": total.held.recall}
    return {name: was - FORGIVEN_DROP for name, was in before.items() if was > FORGIVEN_DROP}


def start(
    decision: Decision, dataset: Dataset, progress: Progress, sets_budget: bool = False
) -> Auditing:
    """With `sets_budget`, the budget is what the audit should take."""
    rule, total = decision.rule, decision.evaluation.total
    if rule.is_per_class or not total:
        raise InputError("audit one class")
    curve, hand_picked = starting_point(dataset, progress)
    sent = sample_for(dataset, rule, decision.plan).sent(rule, "reviewed or blocked")
    audit = auditing(curve, sent, _targets(decision), total.held, progress, hand_picked)
    if sets_budget and (needed := audit.needs.labels):
        return audit.at(progress.with_budget(min(max(needed, LEAST_BUDGET), MOST_UNASKED)))
    return audit


def _whatever_they_are(seen: Finding, worst: Finding | None, best: Finding | None) -> Finding:
    if seen.status == "broken" and not (best and best.status == "broken"):
        return replace(seen, status="within noise")
    return replace(seen, is_confirmed=seen.is_confirmed and bool(worst and worst.is_confirmed))


def verdict(decision: Decision, dataset: Dataset, audit: Auditing) -> Result:
    """One that holds whatever the skipped rows are. The figures leave them out."""
    seen = confirm(decision, labelled(dataset, audit))
    if not (skipped := len(audit.progress.skipped)):
        return seen

    def findings(are_right: bool) -> dict[object, Finding]:
        rows = labelled(dataset, audit, lambda rows: audit.is_flagged[rows] == are_right)
        return {c.subject: c.finding for c in confirm(decision, rows).evaluation.checks}

    worst, best = findings(False), findings(True)
    checks = [
        replace(c, finding=_whatever_they_are(c.finding, worst.get(c.subject), best.get(c.subject)))
        for c in seen.evaluation.checks
    ]
    seen = replace(seen, evaluation=replace(seen.evaluation, checks=checks))
    return with_warnings(seen, Message("skips in an audit", rows=skipped))


def check(
    decision: Decision, table: Table, options: Options, batch: Table | None
) -> Result | Flagging:
    """By the table's own labels, or by a filled batch, in which a blank counts as skipped."""
    if batch is None:
        return checking.check(decision, table, options)
    decision, dataset = rows_to_audit(decision, table, options)
    found = read_batch(batch, dataset)
    progress = Progress.start(len(found.rows)).with_batch(found.rows, [])
    progress = progress.with_answers(dict.fromkeys(found.rows) | found.answers)
    return verdict(decision, dataset, start(decision, dataset, progress))
