"""How far a labelling has come. It is all that has to be kept, and holds nothing but numbers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, takewhile
from numbers import Integral

from ..messages import InputError

Answer = bool | None  # None: the person could not say
MOST_LABELS = 100_000
# Shares of the risk, set by simulation of someone who takes every chance to stop or to go on.
LEAST_EARLY, EARLY_POWER, AFTER_A_LOOK = 0.03, 12, 0.12


def checked_budget(budget: object) -> int:
    if (
        isinstance(budget, bool)
        or not isinstance(budget, Integral)
        or not 0 < int(budget) <= MOST_LABELS
    ):
        raise InputError("bad budget", value=budget, most=MOST_LABELS)
    return int(budget)


@dataclass(frozen=True, eq=False)
class Progress:
    """Rows are positions among the scored rows."""

    budget: int
    planned: int  # the budget at which the promise may take most of the risk
    seed: int = 0
    batches: tuple[tuple[int, ...], ...] = ()  # the rows in the order drawn
    answers: Mapping[int, Answer] = field(default_factory=dict)
    spared: tuple[int, ...] = ()  # those that had a label already, and so cost nothing

    @classmethod
    def start(cls, budget: int, seed: int = 0) -> Progress:
        if isinstance(seed, bool) or not isinstance(seed, Integral) or seed < 0:
            raise InputError("bad seed", value=seed)
        return cls(checked_budget(budget), checked_budget(budget), int(seed))

    @cached_property
    def asked(self) -> list[int]:
        return [row for batch in self.batches for row in batch]

    @cached_property
    def pending(self) -> list[int]:
        return [row for row in self.asked if row not in self.answers]

    @cached_property
    def settled(self) -> list[int]:
        """Those before the first that waits. A person may leave the hard rows for last."""
        return self.asked[: self.asked.index(self.pending[0])] if self.pending else self.asked

    @property
    def answered(self) -> int:
        """By a person, so these and the rows that wait are what the budget is spent on."""
        return len(self.asked) - len(self.pending) - len(self.spared)

    @property
    def left(self) -> int:
        return self.budget - self.answered - len(self.pending)

    @cached_property
    def given_in_turn(self) -> list[int]:
        spared = set(self.spared)
        return [row for row in self.settled if row not in spared]

    @property
    def skipped(self) -> list[int]:
        return [row for row in self.asked if self.answers.get(row, True) is None]

    def with_batch(
        self, rows: Sequence[int], known: Mapping[int, Answer] | None = None
    ) -> Progress:
        """`known` are the labels that some of the rows have already."""
        spared = {row: known[row] for row in known or () if known and row not in self.answers}
        drawn = replace(self, batches=(*self.batches, tuple(rows)), spared=(*self.spared, *spared))
        return drawn.with_answers(spared)

    def with_answers(self, answers: Mapping[int, Answer]) -> Progress:
        return replace(self, answers={**self.answers, **answers})

    def without_answers(self, rows: list[int]) -> Progress:
        gone = set(rows)
        return replace(self, answers={r: a for r, a in self.answers.items() if r not in gone})

    def with_budget(self, labels: object) -> Progress:
        """The plan moves with it only while too little is known to pick a lucky moment."""
        budget, asked = checked_budget(labels), self.asked
        # Only the last rows are let go. One that was passed over may be a hard one.
        last = takewhile(lambda row: row not in self.answers, reversed(asked))
        dropped = set(islice(last, max(self.budget - self.left - budget, 0)))
        batches = (tuple(row for row in batch if row not in dropped) for batch in self.batches)
        budget = max(budget, self.budget - self.left - len(dropped))
        is_early = 2 * (len(self.answers) - len(self.spared)) <= min(self.planned, budget)
        planned = budget if is_early else self.planned
        return replace(self, budget=budget, planned=planned, batches=tuple(filter(None, batches)))

    def share_of_risk(self, labels: int) -> float:
        """For a look after so many labels. Each look is one more chance to be lucky."""
        if labels <= self.planned:
            return max(float((labels / self.planned) ** EARLY_POWER), LEAST_EARLY)
        return AFTER_A_LOOK / (1 + math.log2(labels / self.planned))
