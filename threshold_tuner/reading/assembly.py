"""Leaving out the rows that cannot be used, each for a stated reason."""

import numpy as np

from threshold_tuner.metrics import Array, InputError, Message, Remedy
from threshold_tuner.model.scale import codes_among_probabilities

from .dataset import Dataset
from .detect.roles import Roles
from .detect.survey import Survey
from .detect.units import UnitColumn, find_copies, find_units, repeat_columns, unit_candidates
from .filters import date_column
from .labels import labelled_rows, labels_in
from .options import Options
from .rows import scores_in
from .tables.arrow import take
from .tables.ids import unit_codes
from .tables.labels import find_strays, is_blank
from .tables.table import Table


def _unusable(table: Table, roles: Roles, options: Options) -> list[tuple[Message, Array]]:
    """Each reason for leaving rows out, with the rows that it applies to."""
    targets = [roles.target, *roles.classes.values()]
    scores = [*(target.score for target in targets), *roles.rivals]
    reasons, is_labelled = [], labelled_rows(table, roles)
    for name in filter(None, dict.fromkeys(target.label_column for target in targets)):
        classes = table[name].classes
        if len(classes.names) > 2 and roles.kind != "multiclass":
            for stray, what in find_strays(classes.names, classes.sizes.tolist()).items():
                why = Message("stray label", label=stray, what=what)
                reasons.append((why, classes.codes == classes.names.index(stray)))
    for name in dict.fromkeys(filter(None, (score.predicted_column for score in scores))):
        reasons.append((Message("no predicted class", column=name), table[name].classes.codes < 0))
    numeric = [*(score.column for score in scores), *roles.target.score.softmax_columns]
    for name in dict.fromkeys([*numeric, *filter(None, (options.weight, options.count))]):
        column = table[name]
        if (bad := ~np.isfinite(column.numbers)).any():
            cells = take(column.cells, np.flatnonzero(bad)[:1000]).to_pylist()
            odd = [cell for cell in cells if not is_blank(cell)]
            example = Message("such as", cell=odd[0]) if odd else None
            if name in numeric:
                reasons.append((Message("no score", column=name, example=example), bad))
            else:  # an audit gives weights only to the rows that it labels
                needs_one = (
                    is_labelled if name == options.weight and is_labelled is not None else True
                )
                reasons.append(
                    (Message("no weight", column=name, example=example), bad & needs_one)
                )
    for name in dict.fromkeys(score.column for score in scores if not score.softmax_columns):
        if (is_code := codes_among_probabilities(numbers := table[name].numbers)) is not None:
            codes = np.unique(numbers[is_code]).tolist()
            reasons.append((Message("coded score", column=name, codes=codes), is_code))
    return reasons


def _check_classes(
    table: Table, roles: Roles, options: Options, rows: Array | None
) -> list[Message]:
    """Refuses labels that the roles do not expect, and says when several count as negative."""
    target = roles.target
    place = {"column": target.label_column, "table": table.name}
    classes = labels_in(table, target)
    is_lone = len(classes.names) == 1 and not options.hand_picked
    if is_lone and len(classes.codes) - classes.sizes[0] > max(classes.sizes[0], 9):
        picked = Remedy("hand_picked", True)
        raise InputError("one label and blanks", **place, found=classes.names, picked=picked)
    present = classes.take(rows)
    known = [target.negative_label] if target.negative_label else list(roles.classes)
    known = list(dict.fromkeys([target.positive_label, *known]))
    expected = {present.find(name) for name in known}
    strange = [name for index, name in enumerate(present.names) if index not in expected]
    is_absent = classes.find(target.positive_label) is None and strange == present.names
    if strange and (len(known) > 1 or is_absent):
        hint = Message("name the class", positive=Remedy("positive")) if is_absent else None
        raise InputError("strange labels", **place, found=strange, known=known, hint=hint)
    if len(strange) < 2:
        return []
    return [
        Message("several negatives", found=strange, name=target.negative_name, keep=Remedy("where"))
    ]


def _units(table: Table, roles: Roles, options: Options, rows: Array | None) -> UnitColumn | None:
    if name := options.cluster:
        return None if name == "none" else UnitColumn(name, unit_codes(table, name)[0])
    taken = [*roles.columns, *(score.column for score in roles.rivals)]
    ids = unit_candidates(table, [*taken, *filter(None, (options.weight, options.count))])
    repeats = [name for name in repeat_columns(table) if name not in taken]
    if not (ids or repeats):
        return None
    classes = labels_in(table, roles.target)
    labels = classes.codes == classes.find(roles.target.positive_label)
    counts = table[options.count].numbers if options.count else None
    if (found := find_units(table, ids, labels, counts, rows)) or not repeats:
        return found
    (scores,) = scores_in(table, [roles.target.score])
    return next(filter(None, (find_copies(table, n, labels, scores, rows) for n in repeats)), None)


def assemble(
    table: Table, roles: Roles, options: Options, rows: Array | None, notes: list[Message]
) -> Dataset:
    """Keep those of `rows` that have a score."""
    keep: Array | None = None
    left_out = {}
    if rows is not None:
        keep = np.zeros(len(table), bool)
        keep[rows] = True
    for why, bad in _unusable(table, roles, options):
        if (bad := bad if keep is None else bad & keep).any():
            left_out[why] = np.flatnonzero(bad)
            keep = ~bad if keep is None else keep & ~bad
    if keep is not None and not keep.any():
        raise InputError("no usable row", table=table.name, reasons=list(left_out))
    rows = None if keep is None else np.flatnonzero(keep)
    notes = [*notes, *_check_classes(table, roles, options, rows)]
    design = _units(table, roles, options, rows), date_column(Survey(table), options)
    return Dataset(table, roles, options, rows, left_out, (*table.notes, *notes), *design)
