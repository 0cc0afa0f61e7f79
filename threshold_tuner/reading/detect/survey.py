"""What each column could be, judged from its name and the first rows."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pyarrow as pa

from threshold_tuner.metrics import Array
from threshold_tuner.reading.problems import MAX_CLASSES
from threshold_tuner.reading.tables import names
from threshold_tuner.reading.tables.arrow import as_text, is_opaque, matches
from threshold_tuner.reading.tables.column import Column
from threshold_tuner.reading.tables.days import are_serial
from threshold_tuner.reading.tables.labels import is_whole_number
from threshold_tuner.reading.tables.table import Table

_DATE = (
    r"^\s*(\d{4}[-/.]\d\d?([-/.]\d\d?|$)|\d\d?[-/. ]\w+[-/. ]\d{4}|\d\d?[-/.]\w+[-/.]\d\d\b"
    r"|[A-Z][a-z]{2,8} \d\d?,? \d{4}|\d\d[A-Z]{3}\d{4})"
)


def _is_numeric(column: Column) -> bool:
    if pa.types.is_temporal(column.cells.type) or is_opaque(column.cells.type):
        return False
    numbers = np.isfinite(column.numbers).sum()
    if numbers == len(column):
        return True
    filled = matches(as_text(column.cells), r"(?i)^\s*(na|n/a|nan|null|none|\?|-)?\s*$") == 0
    return bool(2 * numbers > filled.sum() - column.cells.null_count)


def has_fractions(values: Array) -> bool:
    return bool((np.nan_to_num(values, posinf=0) % 1).any())


def is_counter(values: Array) -> bool:
    return len(values) > 3 and bool((np.diff(values) == 1).all())


def _is_index(name: str, values: Array) -> bool:
    is_unnamed = name.startswith("Unnamed: ")
    return is_counter(values) or (is_unnamed and not has_fractions(values))


def sums_to_one(columns: list[Array]) -> bool:
    """Whether nearly every row adds up to 1 (or 100), allowing for rounded cells."""
    total = np.sum(columns, axis=0, dtype=float)
    total = total[np.isfinite(total)]
    slack = min(0.006 * len(columns), 0.05)
    return len(total) > 0 and any(
        np.mean(np.abs(total / whole - 1) <= slack) > 0.98 for whole in (1, 100)
    )


class Survey:
    def __init__(
        self, table: Table, reserved: Collection[str] = (), among: Collection[str] = ()
    ) -> None:
        """The score is known to be `among` some columns, if any are given."""
        self.table, self._among = table, among
        self._cuts: dict[str, dict[str, str]] = {}
        self._free = [name for name in table.names if name not in reserved]

    @cached_property
    def numeric(self) -> list[str]:
        return [name for name in self.table.names if _is_numeric(self.table.sample[name])]

    @cached_property
    def scores(self) -> list[str]:
        """Columns that could rank the rows. A named one may be empty in the first rows."""
        sample, numeric = self.table.sample, set(self.numeric)
        return [
            name
            for name in self._among or self._free
            if names.score_rank(name) >= 0
            and name not in self.table.from_labels_file
            and (name in numeric or (names.score_rank(name) and sample[name].distinct <= 1))
            and (names.score_rank(name) or not _is_index(name, sample[name].numbers))
        ]

    @cached_property
    def score_candidates(self) -> list[str]:
        losses = [n for n in self._free if names.is_loss(n) and n in self.numeric]
        found = list(dict.fromkeys([*self.scores, *([] if self._among else losses)]))
        # Beside a real score, an unnamed yes-or-no column is a feature or the label.
        flags = {name for name in self._sides if not names.score_rank(name)} - set(self.in_runs)
        graded = [name for name in found if name not in flags]
        return graded if any(name not in self._sides for name in graded) else found

    @property
    def likeliest_scores(self) -> list[str]:
        """Those named like a score, or all of them when none is. No predicted classes."""
        graded = [name for name in self.scores if name not in self.predicted]
        return [name for name in graded if names.score_rank(name) > 0] or graded

    @cached_property
    def few_valued(self) -> list[str]:
        """Columns whose values repeat, as classes do."""

        def could_be_classes(name: str) -> bool:
            column = self.table.sample[name]
            is_named = names.label_rank(name) >= 3
            most = MAX_CLASSES if is_named else max(2, min(len(column) // 2, 200))
            if column.distinct > most + 10 or len(classes := column.classes.names) > most:
                return False
            is_measured = name in numeric and not pa.types.is_boolean(column.cells.type)
            return not is_measured or sum(not is_whole_number(c) for c in classes) * 2 < max(
                len(classes), 1
            )

        numeric = set(self.numeric)
        return [name for name in self._free if name != self.split and could_be_classes(name)]

    @cached_property
    def label_candidates(self) -> list[str]:
        found = [name for name in self.few_valued if name not in self.in_runs]
        return [n for n in self.few_valued if n in self.table.from_labels_file] or found

    @cached_property
    def labels(self) -> list[str]:
        """The candidates whose names do not speak against them."""
        joined = self.table.from_labels_file
        return [n for n in self.label_candidates if names.label_rank(n) >= 0 or n in joined]

    @cached_property
    def predicted(self) -> list[str]:
        """Columns that hold the model's answer, not its score."""
        return [name for name in self.few_valued if names.is_prediction(name)]

    @cached_property
    def probability_runs(self) -> list[list[str]]:
        """Neighbouring columns that add up to 1, as one probability per class does."""
        sample, runs, start = self.table.sample, [], 0
        fractional = [
            name
            for name in self.scores
            if not (sample[name].numbers < 0).any()
            and (
                names.score_rank(name)
                or has_fractions(sample[name].numbers)
                or sample[name].distinct == 1
            )
        ]
        values = np.array([sample[name].numbers[:200] for name in fractional], float)
        while start < len(fractional) - 1:
            totals = np.nan_to_num(values[start : start + MAX_CLASSES, :30]).cumsum(axis=0)[1:]
            errors = [np.abs(totals / whole - 1).sum(axis=1) for whole in (1, 100)]
            size = int(np.minimum(*errors).argmin()) + 2
            run = fractional[start : start + size]
            is_varied = any(sample[name].distinct > 1 for name in run)
            if (
                is_varied
                and (values[start] > 0).any()
                and sums_to_one(list(values[start : start + size]))
            ):
                runs.append(run)
                start += size
            else:
                start += 1
        return runs

    @cached_property
    def in_runs(self) -> list[str]:
        return [name for run in self.probability_runs for name in run]

    def is_row_name(self, name: str) -> bool:
        return names.is_id(name) or _is_index(name, self.table.sample[name].numbers)

    @cached_property
    def _sides(self) -> dict[str, list[Array]]:
        """The rows of each class, for the two-class columns that have enough of both."""
        found = {name: self.table.sample[name].classes for name in self.few_valued}
        return {
            name: [np.flatnonzero(classes.codes == code) for code in (0, 1)]
            for name, classes in found.items()
            if len(classes.names) == 2 and classes.sizes.min() > 1 and classes.sizes.prod() > 30
        }

    def cuts_through(self, score: str) -> dict[str, str]:
        """The two-class columns that a cut through this score gives, with the class below it."""
        if score in self._cuts:
            return self._cuts[score]
        values, found = self.table.sample[score].numbers, {}
        for name, sides in self._sides.items():
            (least, most), (other_least, other_most) = (
                (np.fmin.reduce(values[rows]), np.fmax.reduce(values[rows])) for rows in sides
            )
            # A rounded score may tie across the cut.
            is_cut = most <= other_least or other_most <= least
            if is_cut and least < most and other_least < other_most:
                found[name] = self.table.sample[name].classes.names[int(other_most <= least)]
        self._cuts[score] = found
        return found

    def follows(self, name: str, score: str) -> bool:
        """Whether two columns rank the first rows much alike, as two models do."""
        values = np.array([self.table.sample[each].numbers for each in (name, score)], float)
        known = values[:, np.isfinite(values).all(axis=0)]
        ranks = np.array([np.sort(row).searchsorted(row) for row in known])
        return known.shape[1] > 10 and bool(
            ranks.any(axis=1).all() and np.ravel(np.corrcoef(ranks))[1] > 0.8
        )

    @cached_property
    def split(self) -> str | None:
        """The column that says which rows are train, validation and test."""
        for name, column in self.table.sample.items():
            if column.is_text and column.distinct <= 12:
                values = column.categories.names
                kinds = set(map(names.split_kind, values))
                is_split = None not in kinds or len(kinds) > 2
                if values and is_split and names.label_rank(name) < 3:
                    return name
        return None

    @cached_property
    def dates(self) -> list[str]:
        def is_date(name: str, column: Column) -> bool:
            if pa.types.is_timestamp(column.cells.type) or pa.types.is_date(column.cells.type):
                return True
            if column.is_text and matches(as_text(column.cells), _DATE).mean() > 0.8:
                return not _is_numeric(column)
            if names.is_day(name) and are_serial(column.numbers):
                return True
            return names.is_date(name) and bool((column.numbers > 1e7).mean() > 0.8)

        return [name for name, column in self.table.sample.items() if is_date(name, column)]

    @cached_property
    def event_date(self) -> str | None:
        """When each row happened. A date that many rows lack belongs to something else."""
        sample = self.table.sample
        found = [
            name
            for name in self.dates
            if not names.is_other_date(name)
            and sample[name].cells.null_count < len(sample[name]) / 5
        ]
        return next(iter(sorted(found, key=names.date_rank)), None)

    @cached_property
    def ids(self) -> list[str]:
        sample = self.table.sample
        return [
            name
            for name in self.table.stored_names
            if name in sample
            and names.is_id(name)
            and 2 * sample[name].distinct > len(sample[name])
        ]

    @property
    def promise(self) -> int:
        """How much the table looks like predictions, for choosing among sheets."""
        if not any(label != score for label in self.labels for score in self.scores):
            return 0
        has_label = any(names.label_rank(name) > 0 for name in self.labels)
        return 1 + has_label + any(names.score_rank(name) > 0 for name in self.scores)
