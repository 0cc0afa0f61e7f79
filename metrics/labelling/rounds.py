"""What every labelling does: hand out batches, and keep count of the answers."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..counting.counts import Array
from ..counting.coverage import NO_LABEL, SKIPPED
from ..counting.curve import Curve
from .lottery import Lottery
from .progress import Progress


class Needs(NamedTuple):
    """What it would take to settle the question four times in five."""

    labels: int | None  # beyond those given so far; None if no number is likely to
    is_guess: bool = False  # there are too few labels to say


@dataclass(frozen=True, eq=False)
class Rounds:
    """`hand_picked` has labels that are no fair sample. They only spare asking for their rows."""

    lottery: Lottery
    progress: Progress
    hand_picked: Array | None = None
    score: str = "score"  # its name

    def _wanted(self, taken: Array, left: int) -> Array:
        """The ranks of the next batch: at most so many, and none when nothing would help."""
        raise NotImplementedError

    @property
    def needs(self) -> Needs:
        raise NotImplementedError

    @property
    def _sampled_from(self) -> float:
        """The score from which up every row has had its chance of a label."""
        return math.inf

    def at(self, progress: Progress) -> Self:
        return replace(self, progress=progress)

    @cached_property
    def _next(self) -> list[int]:
        progress, lottery = self.progress, self.lottery
        if progress.left <= 0:
            return []
        return list(
            lottery.rows[self._wanted(lottery.ranks(progress.asked), progress.left)].tolist()
        )

    def refilled(self, ahead: int = 0) -> Self:
        """With further batches, until more than `ahead` rows wait or there is nothing to ask."""
        rounds, picked = self, self.hand_picked
        while len(rounds.progress.pending) <= ahead and (rows := rounds._next):
            known = {} if picked is None else {r: bool(picked[r]) for r in rows if picked[r] >= 0}
            rounds = rounds.at(rounds.progress.with_batch(rows, known))
        return rounds

    @property
    def is_finished(self) -> bool:
        return not (self.progress.pending or self._next)

    def _coded(self, rows: Iterable[int]) -> Array:
        answers = self.progress.answers
        return np.array(
            [SKIPPED if answers[row] is None else answers[row] for row in rows], np.int8
        )

    def _known(self, rows: list[int]) -> tuple[Array, Array]:
        """The ranks and labels of these answered rows, and of those that came with a fair label."""
        lottery = self.lottery
        given = lottery.curve.labels[lottery.rows[lottery.given]]
        return np.append(lottery.given, lottery.ranks(rows)), np.append(given, self._coded(rows))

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

    @cached_property
    def curve(self) -> Curve:
        """With the labels as far as they are a fair sample."""
        labels = self.lottery.curve.labels.copy()
        labels[self.progress.settled] = self._coded(self.progress.settled)
        return self.lottery.curve.relabelled(labels, self.score, self._sampled_from)

    def all_answers(self) -> Array:
        """For every row, all that a person has said of it."""
        found = np.full(len(self.lottery.rows), NO_LABEL, np.int8)
        found[list(self.progress.answers)] = self._coded(self.progress.answers)
        return found
