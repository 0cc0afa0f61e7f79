"""Flagging the rows of a new file."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from threshold_tuner.analysis.matching import Filters, filter_warnings
from threshold_tuner.analysis.study import Result
from threshold_tuner.decision import Decision
from threshold_tuner.metrics import ACTIONS, flagged_shift
from threshold_tuner.reading import Table
from threshold_tuner.reading.problems import listed, quoted, rows_text
from threshold_tuner.reading.reader import filter_mask
from threshold_tuner.reading.tables.arrow import from_numpy, from_strings, take
from threshold_tuner.reading.tables.contents import Contents
from threshold_tuner.reading.tables.table import unique_names
from threshold_tuner.wording.sentences import shift_text


def _doubts(decision: Decision, table: Table, result: Result) -> Iterator[str]:
    if decision.grouping:
        found = decision.grouping.assign(table[decision.grouping.column])
        groups = zip(found.names, found.sizes, decision.own_groups(found.names), strict=True)
        if shared := {name: size for name, size, own in groups if size and not own}:
            yield f"{rows_text(sum(shared.values()))} got the shared threshold: {listed(shared)}."
    elif decision.shared and result["rows"] >= 100:
        shift = flagged_shift(decision.point, result["flagged"], result["rows"])
        if shift.is_real and not shift.before / 2 < shift.now < 2 * shift.before:
            yield shift_text(asdict(shift) | {"is_real": True})


def apply(decision: Decision, table: Table, where: Filters = ()) -> tuple[Contents, Result]:
    """The table as it was written, plus `flagged`: 1, 0, or empty for a row with no score.

    A band adds `action`, and each class of a per-class decision adds `flagged_<class>`.
    Rows outside `where` are kept, and get no decision.
    """
    outcomes = decision.flags(table)
    decided = np.logical_and.reduce([outcome.has_score for outcome in outcomes.values()])
    is_asked = filter_mask(table, where)
    no_score = np.count_nonzero(~decided & is_asked)
    decided = decided & is_asked
    flagged = np.logical_or.reduce([outcome.flagged for outcome in outcomes.values()]) & decided
    added = {"flagged": from_numpy(flagged.view(np.int8), decided)}
    result: Result = {
        "threshold": decision.shared and decision.threshold,
        "rows": int(decided.sum()),
        "dropped_rows": int(no_score),
        "lines": table.lines(int(decided.sum()), int(no_score)).to_dict(),
        "flagged": int(flagged.sum()),
        "warnings": [
            *table.notes,
            *([f"{rows_text(no_score)} without a score got no decision."] if no_score else []),
        ],
    }
    result["warnings"] += [
        *filter_warnings(decision, where),
        *_doubts(decision, table, result),
    ]
    for name, outcome in outcomes.items():
        if name:
            added[f"flagged_{name}"] = from_numpy(outcome.flagged.view(np.int8), decided)
        if outcome.reviewed is not None:
            action = np.where(decided, outcome.reviewed + 2 * outcome.flagged, -1)
            added["action"] = take(from_strings(ACTIONS), action)
            result["reviewed"] = int((action == 1).sum())
    names = unique_names([*dict.fromkeys([*table.contents.header, *table.header]), *added])[
        -len(added) :
    ]
    for name, wanted in zip(names, added, strict=True):
        if name != wanted:
            result["warnings"].append(
                f"The file already has {quoted(wanted)}, so the new column is {quoted(name)}."
            )
    return table.contents.beside(Contents(names, list(added.values()))), result
