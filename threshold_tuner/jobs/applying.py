"""Flagging the rows of a new file."""

from collections.abc import Iterator

import numpy as np

from threshold_tuner.metrics import Array, flagged_shift
from threshold_tuner.model import ACTIONS, ALL, Decision, Message, RowActions
from threshold_tuner.reading import Options, Table
from threshold_tuner.reading.filters import filter_mask
from threshold_tuner.reading.rows import TableRows
from threshold_tuner.reading.tables.arrow import from_numpy, from_strings, take
from threshold_tuner.reading.tables.contents import Contents
from threshold_tuner.reading.tables.table import unique_names

from .matching import filter_warnings, with_saved_design
from .results import Flagging

EVERY_ROW = Options()


def undecided(actions: RowActions, is_asked: Array) -> Iterator[Message]:
    """Why some of the rows that were asked about have no action."""
    left = is_asked & ~actions.decided
    for why, is_off in actions.off_scale.items():
        if rows := np.count_nonzero(left & is_off):
            yield Message("no decision", rows=rows, why=why)
            left = left & ~is_off
    if left.any():
        yield Message("without a score", rows=np.count_nonzero(left))


def _doubts(decision: Decision, actions: RowActions, flagged: int, rows: int) -> Iterator[Message]:
    if groups := actions.groups:
        sizes = zip(groups.names, np.bincount(groups.codes).tolist(), strict=False)
        if shared := {name: size for name, size in sizes if size and name not in decision.rule.own}:
            yield Message("got the shared", rows=sum(shared.values()), names=list(shared))
    if decision.evaluation.total and rows >= 100:
        shift = flagged_shift(decision.evaluation.total.point, flagged, rows)
        if shift.is_real and not shift.before / 2 < shift.now < 2 * shift.before:
            yield Message("rate moved", before=shift.before, now=shift.now)


def apply(
    decision: Decision, table: Table, options: Options = EVERY_ROW
) -> tuple[Contents, Flagging]:
    """The table as it was written, plus `flagged`: 1, 0, or empty for a row with no decision.

    A band adds `action`, and each class of a per-class decision adds `flagged_<class>`.
    Rows outside the filters of `options` are kept, and get no decision.
    """
    is_asked = filter_mask(table, with_saved_design(options, decision, table))
    actions = decision.rule.apply(TableRows(table))
    decided, flagged, reviewed = actions.decided & is_asked, actions.any_flagged & is_asked, None
    added = {"flagged": from_numpy(flagged.view(np.int8), decided)}
    for name in actions.flagged if decision.rule.is_per_class else ():
        added[f"flagged_{name}"] = from_numpy(actions.flagged[name].view(np.int8), decided)
    if actions.reviewed is not None:
        action = np.where(decided, actions.reviewed + 2 * flagged, -1)
        added["action"], reviewed = take(from_strings(ACTIONS), action), int((action == 1).sum())
    taken = dict.fromkeys([*table.contents.header, *table.header])
    names = unique_names([*taken, *added])[-len(added) :]
    rows, flags, asked = (int(np.count_nonzero(each)) for each in (decided, flagged, is_asked))
    warnings = [
        *table.notes,
        *undecided(actions, is_asked),
        *filter_warnings(decision, options.where),
        *_doubts(decision, actions, flags, rows),
        *(
            Message("name taken", wanted=wanted, name=name)
            for name, wanted in zip(names, added, strict=True)
            if name != wanted
        ),
    ]
    return table.contents.beside(Contents(names, list(added.values()))), Flagging(
        rule=decision.rule,
        rows=rows,
        dropped_rows=asked - rows,
        lines=table.lines(rows, asked - rows),
        warnings=warnings,
        flagged={ALL: flags},
        reviewed=reviewed,
    )
