"""The areas under the ROC and precision-recall curves, from one pass over the positives."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .counts import Array
from .cuts import Cuts, chunks_of_cuts
from .ranked import RankedClass


class Areas(NamedTuple):
    roc_auc: float = 0.0
    average_precision: float = 0.0
    # For each class: the variance, among its rows, of the share of the other that they outrank.
    placements: tuple[float, float] = (0.0, 0.0)


def _after_ties(negative: Array, cuts: Cuts) -> Array:
    found = cuts.negative.copy()
    if len(negative):
        tied = negative.take(found, mode="clip") == cuts.scores
        found[tied] = negative.searchsorted(cuts.scores[tied].astype(negative.dtype), "right")
    return found


def catching_cuts(positive: RankedClass, negative: RankedClass) -> Iterator[Cuts]:
    """Only cuts that catch more add to either area."""
    chunks = chunks_of_cuts(positive.scores, negative.scores, positives_only=True)
    return (cuts for cuts in chunks if len(cuts.scores))


def areas(positive: RankedClass, negative: RankedClass, scale: tuple[float, float]) -> Areas:
    if not (len(positive) and len(negative)):
        return Areas(0.0, float(bool(len(positive))))
    positives, negatives = positive.mass(0), negative.mass(0)
    odds = negatives * scale[1] / (positives * scale[0])
    roc = precision = squares = other_squares = caught = alarmed = 0.0
    for cuts in catching_cuts(positive, negative):
        recall, rate = (
            positive.mass(cuts.positive) / positives,
            negative.mass(cuts.negative) / negatives,
        )
        above = negative.mass(_after_ties(negative.scores, cuts)) / negatives
        gain, placed = np.diff(recall, prepend=caught), 1 - (rate + above) / 2
        roc += (part := gain * placed).sum()
        precision += np.sum(gain * recall / (recall + odds * rate))
        squares += np.sum(part * placed)
        # Negatives lie between two such cuts, or tie with one.
        other_squares += np.sum((above - np.append(alarmed, rate[:-1])) * (recall - gain) ** 2)
        other_squares += np.sum((rate - above) * (recall - gain / 2) ** 2)
        caught, alarmed = recall[-1], rate[-1]
    first, second = (max(float(s - roc**2), 0.0) for s in (squares, other_squares + 1 - alarmed))
    return Areas(min(float(roc), 1.0), min(float(precision), 1.0), (first, second))
