"""What every labelling does: hand out batches, and keep count of the answers."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ..counting.counts import Array
from ..counting.curve import Curve
from ..counting.thresholds import flag
from .lottery import Lottery
from .progress import Progress

NO_LABEL = -1


class Needs(NamedTuple):
    """What it would take to settle the question four times in five."""

    labels: int | None  # beyond those given so far; None if no number is likely to
    is_guess: bool = False  # too few labels say how common the positives are


@dataclass(frozen=True, eq=False)
class Rounds:
    """`hand_picked` has labels that are no fair sample. They only spare asking for their rows."""

    lottery: Lottery
    progress: Progress
    hand_picked: Array | None = None

    def _wanted(self, taken: Array, left: int) -> Array:
        """The ranks of the next batch: at most so many, and none when nothing would help."""
        raise NotImplementedError

    @property
    def needs(self) -> Needs:
        raise NotImplementedError

    @property
    def sampled_from(self) -> float:
        """The score from which up every row has had its chance of a label."""
        return math.inf

    def at(self, progress: Progress) -> Self:
        return replace(self, progress=progress)

    def _is_spared(self, rows: Array) -> Array:
        is_known = (
            np.zeros(len(rows), bool) if self.hand_picked is None else self.hand_picked[rows] >= 0
        )
        return np.asarray(is_known)

    @cached_property
    def _next(self) -> tuple[list[int], list[int]]:
        """The rows to ask for, and those among them in the draw that need no asking."""
        progress, lottery = self.progress, self.lottery
        if (left := progress.budget - len(progress.asked)) <= 0:
            return [], []
        rows = lottery.rows[self._wanted(lottery.ranks([*progress.asked, *progress.spared]), left)]
        is_spared = self._is_spared(rows)
        return rows[~is_spared].tolist(), rows[is_spared].tolist()

    def refilled(self, ahead: int = 0) -> Self:
        """With further batches, until more than `ahead` rows wait or there is nothing to ask."""
        rounds = self
        while len(rounds.progress.pending) <= ahead and any(batch := rounds._next):
            rounds = rounds.at(rounds.progress.with_batch(*batch))
        return rounds

    @property
    def is_finished(self) -> bool:
        return not self.progress.pending and not any(self._next)

    def _known(self, rows: list[int]) -> tuple[Array, Array]:
        """These answers with every other fair label: the ranks, and 1, 0 or `NO_LABEL` for each."""
        lottery, answers, spared = self.lottery, self.progress.answers, list(self.progress.spared)
        values: list[Any] = [
            lottery.curve.is_positive[lottery.rows[lottery.given]],
            np.empty(0) if self.hand_picked is None else self.hand_picked[spared],
            [NO_LABEL if answers[row] is None else answers[row] for row in rows],
        ]
        ranks = np.concatenate([lottery.given, lottery.ranks([*spared, *rows])])
        return ranks, np.concatenate(values).astype(np.int8)

    @cached_property
    def _answered(self) -> tuple[Array, Array]:
        return self._known([row for row in self.progress.asked if row in self.progress.answers])

    def _in_bands(self, ranks: Array, values: Array | None = None) -> Array:
        bands = self.lottery.bands
        return np.bincount(bands.searchsorted(ranks, "right"), values, len(bands)).astype(float)

    def _batch_size(self, left: int, batches: int, before: int = 0) -> int:
        """So that the budget, after so many rows, lasts for that number of batches."""
        size = max(math.ceil((self.progress.budget - before) / batches), 20)
        return left if left < 1.25 * size else size

    def labels(self, skipped_as: Callable[[Array], Array] | None = None) -> Array:
        """For every row 1, 0 or `NO_LABEL`, as far as the labels are a fair sample."""
        ranks, values = self._known(self.progress.settled)
        rows = self.lottery.rows[ranks]
        if skipped_as:
            values[values < 0] = skipped_as(rows[values < 0])
        found = np.full(len(self.lottery.rows), NO_LABEL, np.int8)
        found[rows] = values
        return found

    def all_answers(self) -> Array:
        """For every row 1, 0 or `NO_LABEL`, of all that a person has said."""
        found = np.full(len(self.lottery.rows), NO_LABEL, np.int8)
        said = {row: answer for row, answer in self.progress.answers.items() if answer is not None}
        found[list(said)] = list(said.values())
        return found

    def _at_worst(self, threshold: float) -> Curve:
        """With each skipped row as an error of that threshold."""
        curve = self.lottery.curve
        return curve.relabelled(
            self.labels(lambda rows: ~flag(curve.scores[rows], threshold)), self.sampled_from
        )
