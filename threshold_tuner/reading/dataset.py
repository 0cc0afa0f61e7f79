"""The rows that are used, as a curve, with an account of those that are not."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from threshold_tuner.metrics import (
    NO_LABEL,
    SKIPPED,
    Array,
    Coverage,
    Curve,
    Days,
    InputError,
    Rounds,
    as_weights,
    effective_rows,
    find_coverage,
    fingerprint,
)
from threshold_tuner.model import Memo, Message, Remedy, Score, Target
from threshold_tuner.model.scale import AROUND_PROBABILITIES

from .detect.roles import Roles
from .detect.units import UnitColumn
from .labels import coded_labels, deciding_groups, deciding_scores, labelled_rows, labels_in
from .options import Options
from .rows import scores_in
from .tables.column import Categories
from .tables.lines import Lines
from .tables.table import Table

MISSING_LABELS = ("no labels yet", "labels missing")  # the kinds of warning about that
MISSING_TO_MATTER = 0.02
STEP_COLUMN = "score_step"  # written by the query of `threshold-tuner sql`


def _strays(curve: Curve) -> int:
    """A few scores that stand well apart from probabilities, as -999 does."""
    low, high = AROUND_PROBABILITIES
    above = curve.flagged_rows(curve.locate([low, 0, 1.0001, high]))
    outside = int(curve.rows - (above[1] - above[2]))
    is_apart = above[0] == above[1] and above[2] == above[3]
    return outside if is_apart and 10 * outside <= curve.rows else 0


def _days(table: Table, name: str | None, rows: Array | None) -> Array | None:
    """None if they cannot be read, which only `Dataset.why_undated` has to explain."""
    with suppress(InputError):
        if name:
            return table.days(name) if rows is None else table.days(name)[rows]
    return None


@dataclass(frozen=True, eq=False)
class Dataset:
    """The scored rows of a table, with the labels that they have."""

    table: Table
    roles: Roles
    options: Options
    rows: Array | None  # the table rows in use; None for all of them
    left_out: dict[Message, Array] = field(default_factory=dict)  # reason -> table rows
    notes: tuple[Message, ...] = ()
    units: UnitColumn | None = None
    date_column: str | None = None
    split_counts: Array | None = None  # when counted rows were divided between two sets
    drawn_share: float = 1.0  # of the usable rows, though all that were left out are listed here
    labels: Array | None = None  # for each table row, in place of the file's own
    labelling: Rounds | None = None  # which gave them, for just these rows

    @cached_property
    def memo(self) -> Memo:
        """For the samples that are made of these rows."""
        return Memo(12)

    def take(self, values: Array) -> Array:
        """A whole-table array, for the rows in use."""
        if self.rows is None:
            return values
        taken = values[self.rows]
        taken.flags.writeable = False
        return taken

    def for_the_table(self, labels: Array) -> Array:
        """The inverse of `take`, for labels."""
        found = np.full(len(self.table), NO_LABEL, np.int8)
        found[slice(None) if self.rows is None else self.rows] = labels
        return found

    def table_rows(self, positions: Array) -> Array:
        return positions if self.rows is None else self.rows[positions]

    def numbers(self, name: str) -> Array:
        return self.take(self.table[name].numbers)

    def categories(self, name: str) -> Categories:
        return self.table[name].categories.take(self.rows)

    @property
    def target(self) -> Target:
        return self.roles.target

    @property
    def names(self) -> tuple[str, str]:
        """What to call the negative and the positive class."""
        if self.roles.has_label_per_class:
            name = self.target.label_column.removesuffix(" (labels)")
            return f"not {name}", name
        return self.target.negative_name, self.target.positive_label

    @cached_property
    def weights(self) -> Array | None:
        if (name := self.options.weight) is None:
            return None
        values = self.numbers(name)
        is_given = np.isfinite(values)  # a row without a label needs none
        checked = as_weights(
            np.where(is_given, values, 0), Message("column", name=name), len(values)
        )
        return checked if is_given.all() else np.where(is_given, checked, np.nan)

    @cached_property
    def counts(self) -> Array | None:
        name = self.options.count
        if name is None or self.split_counts is not None:
            return self.split_counts
        values = self.numbers(name)
        return as_weights(values, Message("column", name=name), len(values), whole=True)

    @property
    def cluster_column(self) -> str | None:
        return self.units.name if self.units and self.units.copies is None else None

    @cached_property
    def effective_rows(self) -> int:
        return effective_rows(self.curve)

    @property
    def days(self) -> Array | None:
        return self.curve.days

    @property
    def why_undated(self) -> Message:
        try:
            if self.date_column:
                self.table.days(self.date_column)
        except InputError as error:
            return error.message
        return Message("needs dates", date=Remedy("date"))

    @cached_property
    def has_label(self) -> Array | None:
        """None if every row has one."""
        if self.labels is not None:
            found: Array | None = self.labels >= 0
        elif self.options.hand_picked:
            found = np.zeros(len(self.table), bool)
        else:
            found = labelled_rows(self.table, self.roles)
        return None if found is None or (found := self.take(found)).all() else found

    def is_positive(self, target: Target) -> Array:
        if self.labels is not None:
            return np.asarray(self.take(self.labels) == 1)
        classes = labels_in(self.table, target)
        index = classes.find(target.positive_label)
        codes = self.take(classes.codes)
        found = np.zeros(len(codes), bool) if index is None else np.asarray(codes == index)
        return found if self.has_label is None else found & self.has_label

    def _coverage(self, target: Target) -> Coverage | None:
        """The chances of a label are worked out once, so that all classes and models share them."""
        if self.has_label is None:
            return None
        if self.labelling:
            return self.labelling.curve.coverage
        labels = self.take(coded_labels(self.table, target) if self.labels is None else self.labels)
        labels = np.where(self.has_label | (labels < 0), labels, np.int8(NO_LABEL))
        return replace(
            self.memo.get("coverage", lambda: self._find_coverage(labels)), labels=labels
        )

    def _find_coverage(self, labels: Array) -> Coverage:
        # Other columns are read only if enough labels are missing, and there, for them to matter.
        is_worth_it = MISSING_TO_MATTER < np.mean(labels < 0) < 1 and self.labels is None
        tried = deciding_scores(self.table, self.roles) if is_worth_it else [self.target.score]
        found = zip(tried, self.scores(tried), strict=True)
        scores = {score.title: values for score, values in found if np.isfinite(values).all()}
        groups = deciding_groups(self.table, self.roles) if is_worth_it else {}
        groups = {name: self.take(codes) for name, codes in groups.items()}
        return find_coverage(labels, scores, groups, self.weights, self.counts)

    @property
    def labels_follow(self) -> tuple[str, ...]:
        """The score and the groups on which having a label depends."""
        return self.curve.coverage.follows if self.curve.coverage else ()

    @property
    def unlabelled(self) -> Array:
        """Their table rows."""
        return self.table_rows(np.flatnonzero([] if self.has_label is None else ~self.has_label))

    def scores(self, scores: list[Score]) -> list[Array]:
        return [self.take(values) for values in scores_in(self.table, scores)]

    def curves(self, targets: list[Target]) -> list[Curve]:
        step = (
            float(self.table.sample[STEP_COLUMN].numbers[0])
            if STEP_COLUMN in self.table.sample
            else None
        )
        curves = []
        for target, scores in zip(targets, self.scores([t.score for t in targets]), strict=True):
            if step and (target.score.flip or not step > 0):
                raise InputError("flipped steps", column=STEP_COLUMN)
            curve = Curve(
                self.is_positive(target),
                scores,
                sample_weight=self.weights,
                counts=self.counts,
                step=step,
                clusters=self.take(self.units.codes) if self.units else None,
                dates=Days(partial(_days, self.table, self.date_column, self.rows)),
                coverage=self._coverage(target),
            )
            curve.pos_label, curve.neg_label = target.positive_label, target.negative_name
            curve.is_flipped, curve.column_names = (
                target.score.flip,
                (target.label_column, target.score.name),
            )
            curves.append(curve)
        return curves

    @cached_property
    def curve(self) -> Curve:
        return self.curves([self.target])[0]

    @cached_property
    def class_curves(self) -> dict[str, Curve]:
        """Each class against the rest."""
        classes = self.roles.classes
        return dict(zip(classes, self.curves(list(classes.values())), strict=True))

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.curve)

    def subset(
        self, keep: Array, counts: Array | None = None, left_out: dict[Message, Array] | None = None
    ) -> Dataset:
        """Some of the rows in use, by position."""
        if counts is None and self.split_counts is not None:
            counts = self.split_counts[keep]
        return replace(
            self,
            rows=self.table_rows(keep),
            split_counts=counts,
            left_out=left_out or {},
            labelling=None,
        )

    def without(self, unusable: Mapping[Message, Array]) -> Dataset:
        """With more rows left out: for each reason, a mask over the rows in use."""
        keep, left_out = np.ones(len(self.curve.scores), bool), dict(self.left_out)
        for why, mask in unusable.items():
            if (bad := mask & keep).any():
                left_out[why], keep = self.table_rows(np.flatnonzero(bad)), keep & ~bad
        if not keep.any():
            raise InputError("no usable row", table=self.table.name, reasons=list(left_out))
        return self if keep.all() else self.subset(np.flatnonzero(keep), left_out=left_out)

    def focused(self, target: Target) -> Dataset:
        return replace(self, roles=replace(self.roles, target=target, is_focused=True))

    def class_sizes(self) -> dict[str, float]:
        """How many rows each class or label has, and how many there are in all under ""."""
        counts = 1 if self.counts is None else self.counts
        sizes = {
            name: float(np.sum(self.is_positive(t) * counts))
            for name, t in self.roles.classes.items()
        }
        sides = (self.curve.negative, self.curve.positive)
        return (sizes or {n: float(s.rows(0)) for n, s in zip(self.names, sides, strict=True)}) | {
            "": self.curve.rows
        }

    def sizes(self, table_rows: Array) -> Array:
        """How many observations each of some table rows stands for."""
        if self.options.count is None:
            return np.ones(len(table_rows))
        counts = self.table[self.options.count].numbers[table_rows]
        return np.asarray(np.nan_to_num(counts, nan=1, posinf=1, neginf=1))

    @property
    def unlabelled_rows(self) -> int:
        if self.has_label is None:
            return 0
        return int(np.sum(~self.has_label * (1 if self.counts is None else self.counts)))

    @property
    def scored_rows(self) -> int:
        return self.curve.rows + self.unlabelled_rows

    @property
    def dropped_rows(self) -> int:
        """All that are not in the matrix."""
        return self.unlabelled_rows + sum(int(self.sizes(r).sum()) for r in self.left_out.values())

    @property
    def lines(self) -> Lines:
        scored, blank = len(self.table if self.rows is None else self.rows), len(self.unlabelled)
        return self.table.lines(scored - blank, blank + sum(map(len, self.left_out.values())))

    @property
    def story(self) -> list[Message]:
        """What was chosen and why, and where the rows come from."""
        dated = Message("dated by", column=self.date_column) if self.date_column else None
        return [self.roles.story, *filter(None, [dated, self.table.origin]), *self.design]

    @property
    def design(self) -> list[Message]:
        """Which days the rows are from, and how many of them are independent."""
        options, found = self.options, []
        if options.since or options.until:
            since = options.since and Message("from day", day=options.since)
            until = options.until and Message("to day", day=options.until)
            found.append(Message("these days", column=self.date_column, since=since, until=until))
        if self.units and (units := self.curve.units):
            sizes = {"rows": self.curve.rows, "units": units.count, "worth": self.effective_rows}
            column, undo = self.units.name, Remedy("cluster", "none")
            if self.units.copies is not None:
                found.append(Message("stacked", **sizes, column=column, undo=undo))
            elif noun := self.units.noun:
                found.append(Message("units", **sizes, column=column, noun=noun))
            else:
                found.append(Message("unit ids", **sizes, column=column, undo=undo))
        return found

    @cached_property
    def warnings(self) -> list[Message]:
        """What the user should know before trusting the numbers."""
        found = [
            Message("left out", rows=self.sizes(rows).sum(), why=why)
            for why, rows in self.left_out.items()
        ]
        ranking = self._ranking_warnings() if self.roles.is_focused else []
        return [*self._missing_labels(), *found, *self.notes, *ranking]

    @property
    def why_unlabelled(self) -> Message:
        column = self.target.label_column if self.labels is None else None
        return Message("no label", column=column) if column else Message("no label so far")

    def _missing_labels(self) -> list[Message]:
        curve, rows, own = self.curve, self.unlabelled_rows, self.target.score
        score = tuple(own.name if name == own.title else name for name in self.labels_follow)
        if not (rows and curve.coverage):
            return []
        if not curve.rows:
            return [Message("no labels yet", rows=rows, how=Remedy("labelling"))]
        found = [Message("left out of the matrix", rows=rows, why=self.why_unlabelled)]
        if score and not curve.is_blind and (chances := curve.coverage.chances) is not None:
            low, high = np.quantile(chances[:: len(chances) // 100_000 + 1], [0.02, 0.98])
            found.append(Message("labels follow", score=score, low=low, high=high))
        if curve.scored and (blind := curve.scored.blind):
            ends = sorted(map(curve.as_written, blind.scores[[0, -1]]))
            where = {"score": score, "low": ends[0], "high": ends[1]}
            found.append(
                Message("recall unknown", rows=blind.rows(0), **where, how=Remedy("labelling"))
            )
        if skipped := np.count_nonzero(curve.labels == SKIPPED):
            found.append(Message("some skipped", rows=skipped))
        return [Message("labels missing", parts=found)]

    def _ranking_warnings(self) -> list[Message]:
        curve, score = self.curve, self.target.score
        if not curve.has_both_classes:
            return [] if curve.is_blind else [Message("only one class")]
        found = []
        low, high = curve.gaps([curve.highest])[0][0], curve.highest
        if curve.lowest == curve.highest:
            found.append(Message("one score"))
        elif low == curve.lowest and float(low).is_integer() and high.is_integer():
            ends = sorted(map(curve.as_written, (low, high)))
            found.append(
                Message("hard predictions", column=score.column, low=ends[0], high=ends[1])
            )
        elif curve.lowest >= 0.5 and high <= 1 and curve.rows >= 20 and not score.predicted_column:
            found.append(Message("perhaps a confidence"))
        if strays := _strays(curve.labelled_alone):
            found.append(Message("stray scores", column=score.column, rows=strays))
        if curve.roc_auc < 0.5 and not curve.is_blind:
            found.append(Message("worse than chance", auc=curve.roc_auc, flip=Remedy("flip", True)))
        return found
