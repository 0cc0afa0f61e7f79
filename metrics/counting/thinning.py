"""A few thousand cuts that stand in for all of them, for drawing and for resampling."""

import numpy as np

from .counts import Array
from .curve import Curve
from .cuts import Cuts
from .ranked import RankedClass

NEAR = 40  # further cuts on each side of a threshold, in each class


def quantiles(side: RankedClass, shares: Array) -> Array:
    """The scores below which these shares of a class's rows lie."""
    if not len(side):
        return np.empty(0)
    if np.ndim(side.row_counts):
        running = np.cumsum(side.row_counts)
        positions = np.searchsorted(running, np.floor(shares * running[-1]), side="right")
    else:
        positions = (shares * len(side)).astype(int)
    return np.asarray(side.scores.take(positions, mode="clip"), float)


def spread_cuts(curve: Curve, most: int, thinned: int | None = None) -> Cuts:
    """Every cut if there are at most `most`, else cuts dense where either class's errors change.

    There are at most `thinned` of those. The first flags nothing and the last flags everything.
    """
    found = []
    for cuts in curve.sweep():
        found.append(cuts.scores)
        if sum(map(len, found)) > most:
            size = thinned or most
            tail = np.geomspace(1 / curve.rows, 0.1, size // 16)
            shares = np.concatenate([np.linspace(0, 1, 3 * size // 8 - 1), tail, 1 - tail])
            found = [quantiles(side, shares) for side in (curve.positive, curve.negative)]
            break
    return curve.locate(np.unique(np.concatenate([*found, [np.inf]]))[::-1])


def rank_cuts(curve: Curve, most: int) -> Cuts:
    """Like `spread_cuts`, but blind to the labels, so that resampling between them is fair."""
    fine = spread_cuts(curve, 8 * most)
    if len(fine.scores) <= most:
        return fine
    flagged = curve.flagged_rows(fine)
    # Even on the log-odds of the rank, because a rare class lives in one tail.
    reach = np.log(curve.rows)
    wanted = curve.rows / (1 + np.exp(-np.linspace(-reach, reach, most)))
    index = np.searchsorted(flagged, wanted).clip(max=len(flagged) - 1)
    return fine.take(np.unique([0, *index, len(flagged) - 1]))


def cuts_around(curve: Curve, *thresholds: float) -> Cuts:
    """A few hundred cuts that are densest at these thresholds."""
    scores = [rank_cuts(curve, 200).scores, np.array(thresholds)]
    for here in map(curve.locate, thresholds):
        for side, position in ((curve.positive, here.positive), (curve.negative, here.negative)):
            steps = np.geomspace(1, len(side), NEAR).astype(int)
            scores.append(side.scores.take(position + np.append(steps, -steps), mode="clip"))
    return curve.locate(np.unique(np.concatenate(scores))[::-1])


def rows_between(curve: Curve, cuts: Cuts) -> tuple[Array, Array]:
    """The real positive and negative rows that each cut adds to the one before."""
    return (
        np.diff(curve.positive.rows(cuts.positive)).astype(float),
        np.diff(curve.negative.rows(cuts.negative)).astype(float),
    )
