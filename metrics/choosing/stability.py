"""Where the best threshold could be, going by where it falls in redrawn samples."""

import numpy as np

from ..counting.thinning import cuts_around
from ..counting.thresholds import shortest_between
from .choice import Choice
from .resampling import ScoreBins

THRESHOLD_REPLICATES = 500
TAIL = 0.025
FURTHER_ROWS = 2


def _further(bins: ScoreBins, last: int, first: int) -> list[int]:
    """Redrawn samples hold no error but those that were seen, which matters if these are few."""
    is_one_row = np.concatenate([[False], bins.positives + bins.negatives == 1, [False]])
    for _ in range(FURTHER_ROWS):
        last, first = last + int(is_one_row[last + 1]), first - int(is_one_row[first])
    return [last, first]


def threshold_interval(choice: Choice) -> list[float] | None:
    """A 95% interval for the threshold that the goal would take with endless rows.

    None if most redrawn samples cannot meet the targets.
    """
    curve = choice.curve
    if curve.is_blind:
        return None
    best = choice.observed.threshold if choice.goal.is_confident else choice.exact.threshold
    bins = ScoreBins(curve, cuts_around(curve, best), choice.goal, choice.ledger)
    values = bins.values_within_targets(*bins.redrawn(THRESHOLD_REPLICATES))
    picks = values.argmax(axis=1)[np.isfinite(values.max(axis=1))]
    if 2 * len(picks) < THRESHOLD_REPLICATES:
        return None
    ends = np.quantile(picks, 1 - TAIL, method="higher"), np.quantile(picks, TAIL, method="lower")
    cuts = bins.cuts.scores[_further(bins, *map(int, ends))]
    (below, _), (_, above) = np.transpose(curve.gaps(cuts)).tolist()
    low, high = curve.shorten(cuts)
    # The best may lie anywhere in a gap between two scores, so each end moves to the far side.
    reach = (high - low) / 40  # for the sake of a short number
    if np.isfinite(below):
        low = shortest_between(max(below - reach, curve.lowest), below + (low - below) / 8)
    if np.isfinite(above):
        high = shortest_between(above - (above - high) / 8, min(above + reach, curve.highest))
    return [min(low, best), max(high, best)]
