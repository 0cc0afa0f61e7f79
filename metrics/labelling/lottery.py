"""Every row has a ticket from 0 to 1, and rows are asked for by ticket, the lowest first.

So the rows above any cut, up to the lowest ticket there that still waits, are a plain random
sample of that cut, whatever led to their being asked for.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..counting.counts import Array
from ..counting.coverage import NO_LABEL
from ..counting.curve import Curve
from ..counting.ranked import argsort, run_starts

CUT_RATIO = 1.015  # of the rows that two neighbouring cuts flag
CUTS_A_BAND, FIRST_BAND = 4, 10


class Samples(NamedTuple):
    """For each cut: how many independent rows its sample is worth, and the false ones."""

    rows: Array
    errors: Array


class Lottery:
    """A rank counts from the highest score. `cuts` and `bands` are ranks that split no tie."""

    def __init__(self, curve: Curve, seed: int | tuple[int, ...], most_flagged: float) -> None:
        self.curve, size = curve, len(curve.scores)
        self.rows = argsort(curve.scores)[::-1]
        steps = np.geomspace(1, size, int(math.log(size) / math.log(CUT_RATIO)) + 2).round()
        limit = self._before_tie(int(most_flagged)) if most_flagged < size else size
        self.cuts = np.unique([*map(self._after_tie, np.unique(steps).astype(int)), limit or size])
        self.limit = limit
        self.bands = np.unique([*self._thinned(), limit or size, size])
        self.tickets = np.random.default_rng(seed).random(size, np.float32)
        self.given = self._given_labels()
        self._open = self.tickets.copy()
        self._open[self.given] = np.inf

    def _score_at(self, rank: int) -> float:
        return float(self.curve.scores[self.rows[rank]])

    def _after_tie(self, flagged: int) -> int:
        last = -self._score_at(flagged - 1)
        return bisect_right(range(len(self.rows)), last, flagged, key=lambda r: -self._score_at(r))

    def _before_tie(self, flagged: int) -> int:
        first = -self._score_at(flagged)
        return bisect_left(range(flagged), first, key=lambda rank: -self._score_at(rank))

    def _thinned(self) -> list[int]:
        kept = [FIRST_BAND / CUT_RATIO**CUTS_A_BAND]
        for cut in self.cuts.tolist():
            if cut >= kept[-1] * CUT_RATIO ** (CUTS_A_BAND - 0.5):
                kept.append(cut)
        return list(map(int, kept[1:]))

    def _given_labels(self) -> Array:
        """The ranks of the rows that came with a label. They get the lowest tickets of a score."""
        if not (coverage := self.curve.coverage):
            return np.arange(len(self.rows))
        was_asked = coverage.labels != NO_LABEL
        if not was_asked.any():
            return np.empty(0, int)
        chances = was_asked.mean() if coverage.chances is None else coverage.chances[self.rows]
        was_asked, chances = was_asked[self.rows], np.asarray(chances, "f4")
        low = self.tickets * np.where(chances > 0, chances, 1)  # a stray label waits for its turn
        self.tickets = np.where(was_asked, low, 1 - self.tickets * (1 - chances))
        return np.flatnonzero(was_asked)

    @cached_property
    def _ranks(self) -> Array:
        ranks = np.empty(len(self.rows), np.min_scalar_type(-len(self.rows)))
        ranks[self.rows] = np.arange(len(ranks), dtype=ranks.dtype)
        return ranks

    def ranks(self, rows: Sequence[int]) -> Array:
        return self._ranks[list(rows)].astype(int) if len(rows) else np.empty(0, int)

    def lowest_score(self, flagged: int) -> float:
        return self._score_at(flagged - 1)

    def waiting(self, taken: Array) -> Array:
        """By rank, the ticket of each row that has no label and is not taken; else infinity."""
        tickets = self._open.copy()
        tickets[taken] = np.inf
        return tickets

    def draw(self, taken: Array, rates: Array, rows: int) -> Array:
        """The ranks of the next rows, when each band is sampled in proportion to its rate."""
        if not len(used := np.flatnonzero(rates)):
            return np.empty(0, int)
        ends = self.bands[: used[-1] + 1]
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = rates[: len(ends)].astype("f4").repeat(np.diff(ends, prepend=0))
            turns = self.waiting(taken)[: ends[-1]] / spread
        first = np.argpartition(turns, rows)[:rows] if rows < len(turns) else np.arange(len(turns))
        first = first[np.isfinite(turns[first])]
        return np.asarray(first[np.argsort(turns[first], kind="stable")])

    @cached_property
    def _rows_a_unit(self) -> Array:
        """At each cut, how many flagged rows share the id of a typical flagged row."""
        units = self.curve.unit_codes
        if units is None:
            return np.ones(len(self.cuts))
        keys = np.sort(units[self.rows].astype(np.int64) << 32 | np.arange(len(units)))
        starts, earlier = run_starts(keys >> 32), np.empty(len(keys))
        earlier[keys & 0xFFFFFFFF] = np.arange(len(keys)) - starts.repeat(
            np.diff(starts, append=len(keys))
        )
        return np.asarray((2 * earlier + 1).cumsum()[self.cuts - 1] / self.cuts)

    def samples(self, ranks: Array, is_false: Array) -> Samples:
        """From all the rows that have a label, those that came with one included."""
        starts = np.append(0, self.cuts[:-1])
        reached = np.minimum.accumulate(np.minimum.reduceat(self.waiting(ranks), starts))
        # A row is in the samples from the first cut that flags it to the last that reached it.
        first = self.cuts.searchsorted(ranks, "right")
        end = np.maximum((-reached).searchsorted(-self.tickets[ranks]), first)
        size = len(self.cuts) + 1
        rows, errors = (
            (np.bincount(first, each, size) - np.bincount(end, each, size)).cumsum()[:-1]
            for each in (None, is_false)
        )
        # Rows of one id are taken to be all right or all wrong.
        alike = 1 + rows / self.cuts * (self._rows_a_unit - 1)
        return Samples(rows / alike, errors / alike)
