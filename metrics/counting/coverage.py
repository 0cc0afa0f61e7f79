"""Which scored rows have a label, and what the labelled ones stand for."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .counts import Array
from .ranked import RankedClass
from .steps import CLEAR_STEP, MISSED_LABELS, Steps, find_steps

NO_LABEL, SKIPPED = -1, -2  # beside the labels 1 and 0. A skipped row was too hard to label.
# So few rows, or such a share of the positives, cannot move a rate, whatever they are.
HARMLESS_ROWS, HARMLESS_SHARE = 10, 0.03


@dataclass(frozen=True, eq=False)
class Coverage:
    """Each array has a value for every scored row."""

    labels: Array
    stands_for: Array  # the weight of a row that has a label, or was skipped
    flag_weights: Array | None = None  # None means 1
    # The chance of a label, where that is not the same for all: 0 in a range that has next to none.
    chances: Array | None = None
    follows: tuple[str, ...] = ()  # the score and the groups on which it depends

    @property
    def has_label(self) -> Array:
        return self.labels >= 0

    @property
    def weights(self) -> Array:
        return np.asarray(self.stands_for * self.has_label)

    @property
    def is_weighted(self) -> bool:
        return bool(self.follows)

    @property
    def is_blind(self) -> Array | None:
        return None if self.chances is None else (self.chances == 0) & ~self.has_label

    def take(self, rows: Array) -> Coverage:
        arrays: dict[str, Any] = {
            name: each[rows] for name, each in vars(self).items() if isinstance(each, np.ndarray)
        }
        return replace(self, **arrays)


@dataclass(frozen=True)
class _Rows:
    was_asked: Array
    counts: Array | None
    harmless: float
    sampled_from: float

    def total(self, codes: Array, values: Array | float = 1.0) -> Array:
        sizes = np.broadcast_to(values if self.counts is None else values * self.counts, len(codes))
        return np.bincount(codes, sizes)

    def take(self, rows: Array) -> _Rows:
        counts = None if self.counts is None else self.counts[rows]
        return replace(self, was_asked=self.was_asked[rows], counts=counts)

    @property
    def share(self) -> float:
        return float(np.average(self.was_asked, weights=self.counts))

    def steps(self, scores: Array) -> Steps | None:
        is_counted = np.ones(len(scores), bool) if self.counts is None else self.counts > 0
        rare_has_labels = bool(2 * np.count_nonzero(self.was_asked) < len(scores))
        rare = RankedClass(
            scores, (self.was_asked == rare_has_labels) & is_counted, None, self.counts
        )
        if len(rare) < 3 and self.counts is None:  # too few to show anything, so the sort is saved
            return None
        every = RankedClass(scores, is_counted, None, self.counts)
        return find_steps(every, rare, rare_has_labels, self.harmless, self.sampled_from)

    def chances(self, scores: Array, steps: Steps | None) -> Array:
        return steps.shares[steps.of(scores)] if steps else np.full(len(scores), self.share)


def _lead_of_groups(rows: _Rows, chances: Array, codes: Array) -> float:
    """By how much their labels differ from those that the chances give, beyond chance itself.

    A group with next to no labels may well be a record of the labelling, such as "pending".
    """
    seen, expected = rows.total(codes, rows.was_asked), rows.total(codes, chances)
    variance, is_large = (
        rows.total(codes, chances * (1 - chances)),
        rows.total(codes) > rows.harmless,
    )
    if (is_large & (seen < MISSED_LABELS)).any():
        return 0.0
    is_used = is_large & (variance > 0)
    return float(np.sum((seen - expected)[is_used] ** 2 / variance[is_used] - 2) - CLEAR_STEP)


def _chances_by_group(rows: _Rows, scores: Array, chances: Array, codes: Array) -> Array:
    chances = chances.copy()
    for code in np.flatnonzero(rows.total(codes, rows.was_asked) >= MISSED_LABELS):
        own = rows.take(members := np.flatnonzero(codes == code))
        chances[members] = own.chances(scores[members], own.steps(scores[members]))
    return chances


def _already_make_up(weights: Array, rows: _Rows, chances: Array) -> bool:
    """Whether the labelled rows' own weights are sampling weights, whatever their scale."""
    is_seen = rows.was_asked & (chances > 0) & (weights > 0)
    if not is_seen.any():
        return False
    own, wanted = np.log(weights[is_seen]), -np.log(chances[is_seen])
    if wanted.std() < 0.1:  # with one chance for all, only their size can tell
        return bool(abs(np.mean(own - wanted)) < min(wanted.mean() / 3, 0.25) and own.std() < 0.1)
    return bool(np.std(own - wanted) < 0.6 * wanted.std())


def find_coverage(
    labels: Array,
    scores: Mapping[str, Array],
    groups: Mapping[str, Array] | None = None,
    weights: Array | None = None,
    counts: Array | None = None,
    sampled_from: float = math.inf,
) -> Coverage:
    """Weighs by whichever of the `scores`, and of the `groups`, says most about having a label.

    A row without one may have NaN for its weight. From `sampled_from` up, every row is known to
    have had a chance.
    """
    positives = np.count_nonzero(labels == 1) if counts is None else counts[labels == 1].sum()
    rows = _Rows(
        labels != NO_LABEL, counts, max(HARMLESS_SHARE * positives, HARMLESS_ROWS), sampled_from
    )
    if weights is not None:
        weights = np.nan_to_num(
            weights, nan=np.nan_to_num(weights).sum() / max(np.isfinite(weights).sum(), 1)
        )
    plain = Coverage(
        labels, np.broadcast_to(1.0, len(labels)) if weights is None else weights, weights
    )
    if not (labels >= 0).any() or not rows.share:
        return replace(plain, chances=np.broadcast_to(0.0, len(labels)))
    tried = {name: rows.steps(values) for name, values in scores.items()}
    gains = {name: steps.gain if steps else -math.inf for name, steps in tried.items()}
    # Scores that go together explain much the same, and then the first is the one that is meant.
    score = next(name for name in gains if gains[name] >= max(gains.values()) - CLEAR_STEP)
    follows = [score] if tried[score] else []
    if not (follows or groups or weights is not None):
        return plain
    chances = rows.chances(scores[score], tried[score])
    leads = {name: _lead_of_groups(rows, chances, codes) for name, codes in (groups or {}).items()}
    if groups and leads[group := max(leads, key=leads.__getitem__)] > 0:
        chances, follows = (
            _chances_by_group(rows, scores[score], chances, groups[group]),
            [*follows, group],
        )
    if weights is not None and _already_make_up(weights, rows, chances):
        plain = replace(plain, flag_weights=None)
    elif follows:
        plain = replace(plain, stands_for=plain.stands_for / np.where(chances > 0, chances, 1))
    return replace(plain, chances=chances, follows=tuple(follows)) if follows else plain
