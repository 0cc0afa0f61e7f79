"""A frozen decision on other rows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import InputError, flagged_shift
from threshold_tuner.model import ALL, Decision, Message
from threshold_tuner.reading import Dataset, Options, Table, sample_for
from threshold_tuner.reading.detect.amounts import plain_count
from threshold_tuner.reading.filters import filter_mask
from threshold_tuner.reading.reader import with_amounts
from threshold_tuner.reading.rows import TableRows
from threshold_tuner.reading.splits import mention_splits

from .describing import describe, with_warnings
from .evaluating import evaluate
from .matching import filter_warnings, is_same_data, label_column, read_as_decided, with_columns
from .results import Flagging, Result


def on_scale(decision: Decision, dataset: Dataset) -> Dataset:
    """Without the rows that `apply` would leave undecided for their scores."""
    off_scale = decision.rule.off_scale(TableRows(dataset.table, dataset.rows))
    return dataset.without(off_scale) if off_scale else dataset


def confirm(decision: Decision, dataset: Dataset) -> Result:
    """The verdict of rows that did not choose the rule."""
    rule, plan, before = decision.rule, decision.plan, decision.evaluation
    dataset = on_scale(decision, dataset)
    sample = sample_for(dataset, rule, plan, before.segments)
    result = describe(dataset, sample, plan, rule, evaluate(rule, sample, plan, before))
    return replace(result, is_checked=True)


def _without_labels(decision: Decision, table: Table, options: Options, why: Message) -> Flagging:
    saved = decision.provenance.count_column
    count = with_amounts(options, table, None, saved).count or plain_count(table)
    size = table[count].numbers if count and count != "none" else np.ones(len(table))
    is_asked = filter_mask(table, options)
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
    label = label_column(decision, table, options)
    if label is None:
        return _without_labels(decision, table, options, Message("unlabelled", table=table.name))
    if not table[label].classes.names:
        return _without_labels(decision, table, options, Message("labels empty", column=label))
    dataset = read_as_decided(decision, table, options, label)
    unscored = sum(len(rows) for why, rows in dataset.left_out.items() if why.kind == "no score")
    if unscored > max(len(dataset.curve.scores), 20):
        raise InputError("mostly unscored", table=table.name)
    is_same = is_same_data(decision, dataset)
    return with_warnings(
        replace(confirm(decision, dataset), reuses_rows=is_same),
        *mention_splits(dataset),
        *([Message("same data")] if is_same else []),
        *filter_warnings(decision, options.where),
    )
