"""What whole columns say about each other."""

import math
from dataclasses import dataclass

import numpy as np

from threshold_tuner.metrics import Array, Curve, InputError
from threshold_tuner.reading.problems import MAX_CLASSES
from threshold_tuner.reading.tables.column import Categories
from threshold_tuner.reading.tables.labels import find_strays
from threshold_tuner.reading.tables.table import Table

ROWS_PER_CLASS = 5000
CLEAR = 3.0  # standard errors


@dataclass(frozen=True)
class Separation:
    """How well a score tells the second of two classes from the first."""

    auc: float = 0.5
    z: float = 0.0

    @property
    def strength(self) -> float:
        return abs(2 * self.auc - 1)

    @property
    def is_clear(self) -> bool:
        return self.z >= CLEAR

    @property
    def is_perfect(self) -> bool:
        return self.strength == 1

    @property
    def could_be_truth(self) -> bool:
        """The score follows the classes well, but not so well that it must have made them."""
        return self.is_clear and self.strength >= 0.4 and not self.is_perfect


def separation(is_second: Array, scores: Array, counts: Array | None = None) -> Separation:
    known = np.isfinite(scores)
    counts = None if counts is None else counts[known]
    first, second = np.bincount(is_second[known], counts, 2).tolist()
    if not first or not second:
        return Separation()
    auc = Curve(is_second[known], scores[known], counts=counts).roc_auc
    return Separation(auc, abs(auc - 0.5) / math.sqrt((first + second + 1) / (12 * first * second)))


def _spaced(is_member: Array) -> Array:
    """About `ROWS_PER_CLASS` of the members, from all over the file."""
    step = int(np.count_nonzero(is_member)) // ROWS_PER_CLASS + 1
    starts = np.arange(0, len(is_member) - step + 1, step)
    # A fixed step could miss a class whose rows come at fixed intervals.
    rows = starts + np.arange(len(starts)) * 2654435761 // 65536 % step
    return np.asarray(rows[is_member[rows]])


class Evidence:
    """Measures on the rows that pass the filters, using a fair share of each class."""

    def __init__(self, table: Table, rows: Array | None, count: str | None = None) -> None:
        self.table, self.rows, self._count = table, rows, count
        self._classes: dict[str, Categories] = {}
        self._probes: dict[str, Array] = {}
        self._ranges: dict[str, tuple[float, float]] = {}

    def classes(self, name: str) -> Categories:
        """A column's classes, without typos or a header that is repeated further down."""
        if name not in self._classes:
            column = self.table[name]
            if column.distinct > 2 * MAX_CLASSES or len(column.classes.names) > MAX_CLASSES:
                raise InputError(
                    "too many classes", column=name, found=column.distinct, limit=MAX_CLASSES
                )
            found = column.classes.take(self.rows)
            if len(found.names) > 2:
                found = found.recoded([None if n == name else n for n in found.names])
                typos = find_strays(found.names, found.sizes.tolist())
                found = found.recoded([None if n in typos else n for n in found.names])
            self._classes[name] = found
        return self._classes[name]

    def is_binary(self, name: str) -> bool:
        # The sample comes first, because listing a long column's distinct scores is slow.
        has_few = self.table.sample[name].distinct <= 50 and self.table[name].distinct <= 50
        return has_few and len(self.classes(name).names) == 2

    def probe(self, label: str) -> Array:
        """Evenly spaced rows of each class, however rare it is and however the file is sorted."""
        if label not in self._probes:
            classes = self.classes(label)
            if len(classes.names) > 2:
                parts = [classes.codes >= 0]
            else:
                parts = [classes.codes == code for code in (0, 1)]
            self._probes[label] = np.concatenate(list(map(_spaced, parts)))
        return self._probes[label]

    def codes(self, name: str, label: str) -> Array:
        return self.classes(name).codes[self.probe(label)]

    def numbers(self, name: str, label: str) -> Array:
        probe = self.probe(label)
        return self.table[name].numbers[probe if self.rows is None else self.rows[probe]]

    def separation(self, label: str, score: str) -> Separation:
        return self.apart(label, self.numbers(score, label))

    def apart(self, label: str, scores: Array, code: int = 1) -> Separation:
        """How well scores of the rows in the probe tell one class from the others."""
        return separation(self.codes(label, label) == code, scores, self._counts(label))

    def _counts(self, label: str) -> Array | None:
        if self._count is None:
            return None
        return np.nan_to_num(self.numbers(self._count, label), posinf=0).clip(0, 1e12).round()

    def weights(self, label: str) -> Array:
        """How many rows each one in the probe stands for."""
        codes, counts = self.codes(label, label), self._counts(label)
        sizes = self.classes(label).sizes
        weights: Array = (sizes / np.bincount(codes, minlength=len(sizes)).clip(1))[codes]
        return weights if counts is None else weights * counts

    def agreement(self, label: str, other: str) -> Separation:
        """How well one two-class column predicts another."""
        codes = self.codes(other, label)
        return self.apart(label, np.where(codes < 0, np.nan, codes))

    def is_within(self, name: str, low: float, high: float) -> bool:
        first = self.table.sample[name].numbers
        if self.rows is None and ((first < low) | (first > high)).any():
            return False
        if name not in self._ranges:
            values = self.table[name].numbers
            values = values if self.rows is None else values[self.rows]
            self._ranges[name] = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        return bool(self._ranges[name][0] >= low and self._ranges[name][1] <= high)
