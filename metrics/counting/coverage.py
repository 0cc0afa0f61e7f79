"""Which scored rows have a label, and what the labelled ones stand for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .counts import Array
from .ranked import RankedClass
from .steps import Steps, find_steps

HARMLESS_SHARE, HARMLESS_ROWS = (
    0.03,
    10,
)  # of the positives: too few to move a rate, whatever they are

CLEAR_LEAD = 20.0


@dataclass(frozen=True, eq=False)
class Coverage:
    """Each array has a value for every scored row."""

    has_label: Array
    weights: Array  # in the cells, and so 0 without a label
    flag_weights: Array | None = None  # as a flag; None means 1
    is_blind: Array | None = None  # without a label, in a range of scores that has next to none
    steps: Steps | None = None  # if having a label depends on a score
    depends_on: int = 0  # which of the scores that were tried

    @property
    def is_estimate(self) -> bool:
        """Whether the labelled rows, as they are, would give other rates than all the rows."""
        return self.steps is not None or self.is_blind is not None

    def take(self, rows: Array) -> Coverage:
        return replace(
            self,
            has_label=self.has_label[rows],
            weights=self.weights[rows],
            flag_weights=None if self.flag_weights is None else self.flag_weights[rows],
            is_blind=None if self.is_blind is None else self.is_blind[rows],
        )


def _are_sampling_weights(weights: Array, has_label: Array, rows: Array) -> bool:
    """Whether the labelled rows' own weights already make up for the others."""
    if not (mass := float(weights[has_label] @ rows[has_label])):
        return False
    excess = math.log(mass / rows[has_label].sum())
    return abs(math.log(mass / rows.sum())) < min(excess / 3, 0.25)


def _steps_over(
    scores: Array, has_label: Array, is_counted: Array, counts: Array | None, *limits: float
) -> Steps | None:
    rare_has_labels = bool(2 * np.count_nonzero(has_label) < len(scores))
    rare = RankedClass(scores, (has_label == rare_has_labels) & is_counted, None, counts)
    if len(rare) < 3 and counts is None:  # too few to show anything, so the sort is saved
        return None
    return find_steps(RankedClass(scores, is_counted, None, counts), rare, rare_has_labels, *limits)


def find_coverage(
    has_label: Array,
    is_positive: Array,
    scores: Sequence[Array],
    weights: Array | None = None,
    counts: Array | None = None,
    sampled_from: float = math.inf,
) -> Coverage:
    """Weighs by whichever of the `scores` says most about having a label.

    From `sampled_from` up, every row is known to have had a chance of one.
    """
    rows = np.broadcast_to(1.0, len(has_label)) if counts is None else counts
    is_sampled = weights is not None and _are_sampling_weights(weights, has_label, rows)
    own = None if is_sampled else weights
    plain = Coverage(has_label, has_label * (1.0 if weights is None else weights), own)
    is_counted = rows > 0 if own is None else rows * own > 0
    if not (has_label & is_counted).any():
        return replace(plain, is_blind=is_counted)
    harmless = max(HARMLESS_SHARE * rows[is_positive].sum(), HARMLESS_ROWS)
    tried = [
        _steps_over(each, has_label, is_counted, counts, harmless, sampled_from) for each in scores
    ]
    gains = [each.gain if each else -math.inf for each in tried]
    # Scores that go together explain much the same, and then the first is the one that is meant.
    best = next(index for index, gain in enumerate(gains) if gain >= max(gains) - CLEAR_LEAD)
    if (steps := tried[best]) is None:
        return plain
    step = steps.of(scores[best])
    factors = 1 / np.where(steps.shares > 0, steps.shares, 1)
    return replace(
        plain,
        weights=plain.weights if is_sampled else plain.weights * factors[step],
        is_blind=None
        if steps.shares.all()
        else (steps.shares == 0)[step] & is_counted & ~has_label,
        steps=steps,
        depends_on=best,
    )
