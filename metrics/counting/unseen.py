"""What a row would weigh in a cell, had the sample happened to hold one more there.

In an audit, low scores are sampled thinly and weigh a lot. No miss may have been drawn among them,
so the negatives there have to say how heavy one would be.
"""

from typing import NamedTuple

import numpy as np

from .counts import Amount
from .ranked import RankedClass
from .spread import Values

NEAREST = 5  # rows of its own class that speak for a cell that has fewer
PROBES = 200


def weight_ratio(positive: RankedClass, negative: RankedClass) -> float:
    """How much heavier a positive is than a negative of the same score."""
    last = int(positive.scores.searchsorted(negative.scores[-1], "right")) if len(negative) else 0
    if not last:
        return 1.0
    ours = np.arange(0, last, last // PROBES + 1)
    theirs = negative.scores.searchsorted(positive.scores[ours])
    heavier = positive.weight_between(*positive.tied_with(ours))
    return float(np.nanmedian(heavier / negative.weight_between(*negative.tied_with(theirs))))


class _Seen(NamedTuple):
    """A class's typical weights around a cut; NaN where it has no rows."""

    passed: Amount
    flagged: Amount
    lowest: Amount  # the passed rows, or else the few that are nearest to it
    highest: Amount
    last_flagged: Amount
    last_score: Amount


def _seen(side: RankedClass, at: Amount) -> _Seen:
    size = len(side)
    if not size:
        return _Seen(np.nan, np.nan, np.nan, np.nan, np.nan, np.inf)
    low_end, high_start = side.tied_with(NEAREST - 1)[1], side.tied_with(size - NEAREST)[0]
    return _Seen(
        side.weight_between(0, at),
        side.weight_between(at, size),
        side.weight_between(0, np.maximum(at, low_end)),
        side.weight_between(np.minimum(at, high_start), size),
        side.weight_between(at, side.tied_with(at)[1]),
        np.where(at < size, side.scores.take(at, mode="clip"), np.inf),
    )


def unseen_weights(
    positive: RankedClass, negative: RankedClass, positions: tuple[Amount, Amount], ratio: float
) -> Values:
    """For each cell, at the cuts with these positions in the positives and in the negatives."""
    ours, theirs = _seen(positive, positions[0]), _seen(negative, positions[1])
    # A cut may have only just entered a thinly sampled range, which no average shows yet.
    at_the_cut = np.where(
        theirs.last_score <= ours.last_score, theirs.last_flagged, ours.last_flagged / ratio
    )
    found = (
        np.fmax(theirs.lowest, ours.passed / ratio),
        np.fmax(np.fmax(theirs.highest, ours.flagged / ratio), at_the_cut),
        np.fmax(ours.lowest, theirs.passed * ratio),
        np.fmax(np.fmax(ours.highest, theirs.flagged * ratio), at_the_cut * ratio),
    )
    return tuple(np.nan_to_num(each, nan=1.0) for each in found)
