"""The places at which sorted scores can be split."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .counts import Array
from .ranked import CHUNK, run_starts


class Cuts(NamedTuple):
    """Ways to split the rows: the lowest value flagged, and each class's position there."""

    scores: Array
    positive: Array
    negative: Array

    def take(self, index: Any) -> Cuts:
        return Cuts(self.scores[index], self.positive[index], self.negative[index])

    @staticmethod
    def joined(parts: Iterable[Cuts]) -> Cuts:
        return Cuts(*map(np.concatenate, zip(*parts, strict=True)))


def chunks_of_cuts(positive: Array, negative: Array, positives_only: bool) -> Iterator[Cuts]:
    """From both classes' ascending scores, every cut from the highest down."""
    pivots = [positive[::CHUNK]] if positives_only else [positive[::CHUNK], negative[::CHUNK]]
    scores = np.array(
        sorted({math.inf, *(p for each in pivots for p in each.tolist())}), positive.dtype
    )
    edges = Cuts(scores, positive.searchsorted(scores), negative.searchsorted(scores))
    for index in reversed(range(len(edges.scores) - 1)):
        first, first_negative = edges.positive[index], edges.negative[index]
        ours = positive[first : edges.positive[index + 1]]
        theirs = negative[first_negative : edges.negative[index + 1]]
        if positives_only:
            below = run_starts(ours)
            scores = ours[below]
            below_negative = np.searchsorted(theirs, scores)
        else:
            both = np.concatenate([ours, theirs])
            order = np.argsort(both, kind="stable")  # merges the two sorted runs
            merged = both[order]
            starts = run_starts(merged)
            is_ours = order < len(ours)
            scores, below = merged[starts], (np.cumsum(is_ours) - is_ours)[starts]
            below_negative = starts - below
        cuts = Cuts(scores.astype(float), first + below, first_negative + below_negative)
        yield cuts.take(slice(None, None, -1))
