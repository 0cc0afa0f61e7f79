"""A table as the rows that a rule decides."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from threshold_tuner.metrics import Array, InputError
from threshold_tuner.model import MISSING_GROUP, Grouping, Membership, Score, compute_scores

from .problems import MAX_GROUPS
from .spelling import DATE, LOST_KEYS, Key, value_key
from .tables.column import Categories, Column
from .tables.labels import YES_OR_NO, label_key, polarity
from .tables.table import Table


def answers_in(column: Column, score: Score) -> Array:
    predicted = column.classes
    positive = predicted.find(score.predicted_positive)
    if positive is None and len(predicted.names) > 1:
        raise InputError(
            "answer never given",
            column=score.predicted_column,
            found=predicted.names,
            answer=score.predicted_positive,
        )
    return np.where(predicted.codes < 0, np.int8(-1), predicted.codes == positive)


def assign(grouping: Grouping, column: Column) -> Categories:
    """Every row's group. A missing value is a group too."""
    if grouping.edges:
        values = column.numbers
        codes = np.where(
            np.isnan(values), -1, np.searchsorted(grouping.edges, values, side="right")
        )
        found = Categories(codes, grouping.range_names)
    elif column.distinct > MAX_GROUPS:
        raise InputError(
            "too many groups", column=grouping.column, found=column.distinct, limit=MAX_GROUPS
        )
    else:
        found = column.categories
    codes = np.where(found.codes < 0, len(found.names), found.codes.astype(np.int32))
    return Categories(codes, [*found.names, MISSING_GROUP])


def recognise(grouping: Grouping, names: Sequence[str], known: Collection[str]) -> list[str | None]:
    """Which of the `known` groups each name is, however it is spelled; None for no such."""
    seen = dict.fromkeys([*known, *grouping.lookalikes])
    shortest_last = sorted(seen, key=lambda name: (len(name), name), reverse=True)
    # Matching by value is safe only where the lookalikes were recorded.
    has_times = any(re.match(DATE, name) for name in known)  # whose text varies with the format
    key_of = value_key if grouping.stored or has_times else label_key
    by_key: dict[Key, str] = dict.fromkeys(LOST_KEYS if grouping.stored else (), MISSING_GROUP)
    by_key |= {key_of(name): name for name in shortest_last}
    named = [name for name in known if name != MISSING_GROUP]
    by_side = {polarity(name): name for name in named if len(named) <= 2}
    for word in YES_OR_NO:
        if polarity(word) in by_side:
            by_key.setdefault(key_of(word), by_side[polarity(word)])
    found = (name if name in seen else by_key.get(key_of(name)) for name in names)
    return [name if name in known else None for name in found]


def respelled(grouping: Grouping, names: Sequence[str], *known: Collection[str]) -> list[str]:
    """Each name as the first of the `known` collections to recognise it spells it."""
    seen = {MISSING_GROUP}.union(*known)
    if seen.issuperset(names):
        return list(names)
    found = [recognise(grouping, names, each) for each in known]
    return [next(filter(None, spellings)) for spellings in zip(*found, names, strict=True)]


def merged(grouping: Grouping, found: Categories, names: Sequence[str]) -> Membership:
    """The groups under these names, with those of one name as one."""
    position = {name: index for index, name in enumerate(dict.fromkeys(names))}
    codes = found.codes
    if len(position) < len(names):
        codes = np.array([position[name] for name in names])[codes]
    return Membership(grouping, codes, list(position))


@dataclass(frozen=True)
class TableRows:
    table: Table
    rows: Array | None = None  # all of them

    def _take(self, values: Array) -> Array:
        return values if self.rows is None else values[self.rows]

    def numbers(self, columns: Sequence[str]) -> list[Array]:
        self.table.load(columns)
        return [self._take(self.table[name].numbers) for name in columns]

    def answers(self, score: Score) -> Array:
        return self._take(answers_in(self.table[str(score.predicted_column)], score))

    def groups(self, grouping: Grouping, known: Iterable[str]) -> Membership:
        found = assign(grouping, self.table[grouping.column])
        groups = merged(grouping, found, respelled(grouping, found.names, dict.fromkeys(known)))
        return replace(groups, codes=self._take(groups.codes))


def scores_in(table: Table, scores: Sequence[Score]) -> list[Array]:
    table.load(column for score in scores for column in score.columns)
    return compute_scores(TableRows(table), scores)
