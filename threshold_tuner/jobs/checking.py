"""A frozen decision on other rows."""

from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import InputError, flagged_shift
from threshold_tuner.model import ALL, Decision, Evaluation, Message, Remedy, Rule, Sample
from threshold_tuner.reading import Dataset, Options, Table, sample_for
from threshold_tuner.reading.detect.amounts import plain_count
from threshold_tuner.reading.filters import filter_mask
from threshold_tuner.reading.reader import with_amounts
from threshold_tuner.reading.rows import TableRows
from threshold_tuner.reading.splits import mention_splits

from .describing import describe, with_warnings
from .drifting import with_latest
from .evaluating import evaluate
from .matching import (
    filter_warnings,
    is_same_data,
    label_column,
    read_as_decided,
    with_columns,
    with_saved_design,
)
from .results import Flagging, Result
from .skipping import whatever_was_skipped
from .workload import at_real_volume


def on_scale(rule: Rule, dataset: Dataset) -> Dataset:
    """Without the rows that `apply` would leave undecided for their scores."""
    off_scale = rule.off_scale(TableRows(dataset.table, dataset.rows))
    return dataset.without(off_scale) if off_scale else dataset


def confirm(decision: Decision, dataset: Dataset, reuses_rows: bool = False) -> Result:
    """The verdict of other rows. Those that helped to choose a rule can break it, and no more."""
    dataset = on_scale(decision.rule, dataset)
    rule, plan, before = decision.rule, at_real_volume(decision, dataset.curve), decision.evaluation
    sample = sample_for(dataset, rule, plan, before.segments)

    def judged(rows: Sample) -> Evaluation:
        return with_latest(rule, rows, plan, before, evaluate(rule, rows, plan, before))

    found = whatever_was_skipped(judged, rule, sample)
    if reuses_rows:
        open_ = (replace(c.finding, is_confirmed=False, growth=None) for c in found.checks)
        checks = [replace(c, finding=f) for c, f in zip(found.checks, open_, strict=True)]
        found = replace(found, checks=checks)
    result = replace(
        describe(dataset, sample, plan, rule, found), is_checked=True, reuses_rows=reuses_rows
    )
    if plan.volume == decision.plan.volume:
        return result
    return with_warnings(result, Message("busier", now=plan.volume, was=decision.plan.volume))


def _without_labels(decision: Decision, table: Table, options: Options, why: Message) -> Flagging:
    saved = decision.provenance.count_column
    count = with_amounts(options, table, None, saved).count or plain_count(table)
    size = table[count].numbers if count and count != "none" else np.ones(len(table))
    is_asked = filter_mask(table, with_saved_design(options, decision, table))
    size, actions = np.nan_to_num(size) * is_asked, decision.rule.apply(TableRows(table))
    used, scored = size[actions.decided].sum(), int(np.count_nonzero(actions.decided & is_asked))
    if not used:
        raise InputError("no scores at all", table=table.name)
    flagged = {name: int(size[flags].sum()) for name, flags in actions.flagged.items()}
    before = {**decision.evaluation.segments, ALL: decision.evaluation.total}
    off_scale = (
        Message("left out", rows=size[rows].sum(), why=reason)
        for reason, rows in actions.off_scale.items()
    )
    return Flagging(
        rule=decision.rule,
        rows=int(used),
        dropped_rows=int(size.sum() - used),
        lines=table.lines(scored, int(is_asked.sum()) - scored),
        warnings=[why, *off_scale, *filter_warnings(decision, options.where)],
        flagged=flagged,
        shifts={
            name: flagged_shift(outcome.point, rows, used)
            for name, rows in flagged.items()
            if (outcome := before[name])
        },
    )


def check(decision: Decision, table: Table, options: Options) -> Result | Flagging:
    """Check a saved decision on a new file, with or without labels."""
    decision = with_columns(decision, table, options)
    label, audit = label_column(decision, table, options), Remedy("labelling")
    if label is None:
        return _without_labels(
            decision, table, options, Message("unlabelled", table=table.name, how=audit)
        )
    if not table[label].classes.names:
        return _without_labels(
            decision, table, options, Message("labels empty", column=label, how=audit)
        )
    dataset = read_as_decided(decision, table, options, label)
    unscored = sum(len(rows) for why, rows in dataset.left_out.items() if why.kind == "no score")
    if unscored > max(len(dataset.curve.scores), 20):
        raise InputError("mostly unscored", table=table.name)
    is_same = is_same_data(decision, dataset)
    return with_warnings(
        confirm(decision, dataset, is_same),
        *mention_splits(dataset),
        *([Message("same data")] if is_same else []),
        *filter_warnings(decision, options.where),
    )
