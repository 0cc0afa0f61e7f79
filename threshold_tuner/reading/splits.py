"""Which rows choose the threshold, and which only confirm it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from threshold_tuner.metrics import (
    Array,
    InputError,
    Message,
    Remedy,
    first_test_day,
    held_out_counts,
    held_out_units,
    share_rows,
)

from .dataset import Dataset
from .detect.survey import Survey
from .joining import positions_in
from .labels import labels_in
from .options import Options
from .problems import Ambiguous
from .reader import lacking_weights, read_dataset, with_amounts, with_design
from .tables.arrow import take
from .tables.names import label_rank, split_kind
from .tables.table import Table


@dataclass(frozen=True)
class Split:
    validation: Dataset
    test: Dataset | None = None
    story: Sequence[Message] = ()
    warnings: Sequence[Message] = ()
    reuses_rows: bool = False  # the test rows helped to choose, so they confirm nothing

    @property
    def history(self) -> Dataset:
        """The rows of the first file that choose or confirm."""
        is_one_file = self.test and self.test.table is self.validation.table
        return (
            _together(self.validation, self.test) if self.test and is_one_file else self.validation
        )


def split_column(dataset: Dataset) -> str | None:
    """The split column, unless it was switched off or a filter already picks from it."""
    name = dataset.options.split
    is_filtered = any(name == column for column, _ in dataset.options.where)
    return None if name in (None, "none") or is_filtered else name


def mention_splits(dataset: Dataset) -> list[Message]:
    """For a command that counts every row."""
    name = split_column(dataset)
    if not name or len(values := dataset.categories(name).names) < 2:
        return []
    return [Message("splits all counted", column=name, found=values, choose=Remedy("where"))]


def _part(dataset: Dataset, in_part: Array) -> Dataset | None:
    """The rows in use for which the whole-table mask holds."""
    keep = np.flatnonzero(dataset.take(in_part))
    left_out = {
        why: rows[in_part[rows]] for why, rows in dataset.left_out.items() if in_part[rows].any()
    }
    return dataset.subset(keep, left_out=left_out) if len(keep) else None


def _by_column(dataset: Dataset) -> Split:
    name = split_column(dataset)
    if not name or len(present := dataset.categories(name).names) < 2:
        return Split(dataset)
    found = dataset.table[name].categories
    if dataset.has_label is not None:  # as in a contest's file, whose test rows have no labels
        labelled = found.take(dataset.table_rows(np.flatnonzero(dataset.has_label))).names
        if len(labelled) == 1 and split_kind(labelled[0]) != "validation":
            return Split(_part(dataset, found.codes == found.find(labelled[0])) or dataset)
        if not labelled and "validation" not in map(split_kind, present):
            return Split(dataset)
    kinds = np.array([*map(split_kind, found.names), None])
    validation, test = (
        _part(dataset, (kinds == kind)[found.codes]) for kind in ("validation", "test")
    )
    if validation is None:
        question = Message("no validation rows", column=name, use_all=Remedy("split", "none"))
        raise Ambiguous(question, "where", [f"{name}={value}" for value in present])
    told = Message("its test rows", rows=test.scored_rows) if test else None
    return Split(
        validation,
        test,
        [Message("validation rows", rows=validation.scored_rows, column=name, test=told)],
    )


def _together(first: Dataset, second: Dataset) -> Dataset:
    assert first.rows is not None and second.rows is not None
    counts = None if first.counts is None else np.append(first.counts, np.asarray(second.counts))
    return replace(first, rows=np.append(first.rows, second.rows), split_counts=counts)


def _held_out(dataset: Dataset, share: float, seed: int) -> tuple[Array, Message]:
    """How many of each row's observations are test rows: the latest, or else a random draw."""
    days, counts, units = dataset.days, dataset.counts, dataset.curve.units
    sizes = np.ones(len(dataset.curve.scores), np.int64) if counts is None else counts
    if days is not None and (day := first_test_day(days, counts, share)) is not None:
        held = sizes * (days >= day)
        undo = Remedy("date", "none")
        return held, Message("latest set aside", rows=held.sum(), day=day, undo=undo)
    strata = dataset.take(labels_in(dataset.table, dataset.target).codes).astype(np.int32)
    strata = np.where(strata < 0, strata.max() + 1, strata)
    if units:
        held = sizes * held_out_units(strata, units.codes, share, seed)
        return held, Message("units set aside", rows=held.sum(), share=share, seed=seed)
    held = held_out_counts(strata, counts, share, seed)
    return held, Message("set aside", rows=held.sum(), share=share, seed=seed)


def _set_aside(split: Split, share: float, seed: int) -> Split:
    """Takes from the validation rows. A split column's own test rows confirm as well."""
    dataset = split.validation
    held, told = _held_out(dataset, share, seed)
    kept = (1 if dataset.counts is None else dataset.counts) - held
    if not held.any() or not kept.any():
        raise InputError("too few to set aside", share=share)
    validation, test = (
        dataset.subset(
            np.flatnonzero(part), None if dataset.counts is None else part[part > 0], left_out
        )
        for part, left_out in ((kept, dataset.left_out), (held, None))
    )
    story = [told]
    if (units := dataset.curve.units) and (
        seen := np.isin(units.codes[held > 0], units.codes[kept > 0]).sum()
    ):
        story.append(Message("units return", rows=seen))
    if split.test:
        story.append(Message("own test rows too", rows=split.test.scored_rows))
        test = _together(split.test, test)
    return Split(replace(validation, drawn_share=1 - share), test, story)


def _is_later(validation: Dataset, test: Dataset) -> bool:
    is_dated = validation.days is not None and test.days is not None
    return is_dated and test.curve.span[0] >= validation.curve.span[1] > validation.curve.span[0]


def _shared_ids(validation: Dataset, test: Dataset) -> list[Message]:
    """Units come back in later rows, as they will in production. Anything else is a leak."""
    unit = validation.cluster_column
    names = dict.fromkeys([*filter(None, [unit]), *Survey(validation.table).ids])
    for name in names:
        if name in test.table.stored_names and not (name == unit and _is_later(validation, test)):
            whole = validation.table.text(name)
            ours, theirs = (
                ids if part.rows is None else take(ids, part.rows)
                for part, ids in (
                    (validation, whole),
                    (test, whole if test.table is validation.table else test.table.text(name)),
                )
            )
            if shared := np.count_nonzero(positions_in(theirs, ours) >= 0):
                return [Message("shared ids", rows=shared, column=name)]
    return []


def read_like(dataset: Dataset, table: Table) -> Dataset:
    """Read a second file in the same way as the first."""
    given = dataset.options
    where = tuple((name, value) for name, value in given.where if name != given.split)
    options = with_amounts(Options(where=where, split="none"), table, given.weight, given.count)
    options = with_design(options, table, given.cluster or dataset.cluster_column, given.date)
    roles, label = dataset.roles, dataset.target.label_column
    if not table.has(label):
        likely = [name for name in Survey(table).labels if label_rank(name) >= 3]
        if roles.classes or (likely and label) or likely[1:]:
            raise InputError("test lacks labels", table=table.name, column=label or likely[0])
        roles = replace(roles, target=replace(roles.target, label_column=next(iter(likely), "")))
    found = read_dataset(table, options, roles)
    return replace(found, notes=(*found.notes, *lacking_weights(table, given.weight)))


def _by_file(dataset: Dataset, split: Split, given: Table | Dataset) -> Split:
    test = given if isinstance(given, Dataset) else read_like(dataset, given)
    validation, table = split.validation, test.table
    if test.target.score.flip != dataset.target.score.flip:
        raise InputError("test flipped otherwise", flip=Remedy("flip"))
    story = [Message("test file", rows=validation.scored_rows, table=table.name)]
    story += [Message("own test rows unused", rows=split.test.scored_rows)] if split.test else []
    is_same = test.scored_rows in (validation.scored_rows, dataset.scored_rows) and (
        test.fingerprint in (validation.fingerprint, dataset.fingerprint)
    )
    reuses_rows = is_same or share_rows(validation.curve, test.curve)
    warnings = [Message("test reuses rows", table=table.name)] if reuses_rows else []
    return Split(validation, test, story, [*_shared_ids(validation, test), *warnings], reuses_rows)


def divide(
    dataset: Dataset, test: Table | Dataset | None = None, share: float | None = None, seed: int = 0
) -> Split:
    """Use the split column if there is one, then a test file or a share of the rows if given."""
    split = _by_column(dataset)
    if test is not None:
        return _by_file(dataset, split, test)
    if share is not None:
        return _set_aside(split, share, seed)
    return replace(split, warnings=_shared_ids(split.validation, split.test) if split.test else ())
