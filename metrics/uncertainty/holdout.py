"""Setting rows aside for a test, and telling whether test rows are really other rows."""

from __future__ import annotations

import numpy as np

from ..counting.counts import Array
from ..counting.curve import Curve

PROBES = 2000


def held_out_counts(strata: Array, counts: Array | None, share: float, seed: int) -> Array:
    """How many of each row's observations go to the test set: `share` of each stratum."""
    random = np.random.default_rng(seed)
    held = np.zeros(len(strata), np.int64)
    for stratum in np.unique(strata):
        rows = np.flatnonzero(strata == stratum)
        if counts is None:
            held[random.choice(rows, round(share * len(rows)), replace=False)] = 1
        elif (sizes := counts[rows].astype(np.int64)).sum() < 10**9:  # NumPy's limit
            held[rows] = random.multivariate_hypergeometric(sizes, round(share * sizes.sum()))
        else:
            held[rows] = random.binomial(sizes, share)
    return held


def _matches(ascending: Array, among: Array) -> Array:
    """For an even choice of the values, how many of `among` equal each at float32 precision."""
    with np.errstate(over="ignore"):
        probes, among = ascending[:: len(ascending) // PROBES + 1].astype("f4"), among.astype("f4")
    return among.searchsorted(probes, "right") - among.searchsorted(probes, "left")


def share_rows(a: Curve, b: Curve) -> bool:
    """Whether most rows of the smaller curve are in the other too, going by label and score.

    How often the larger one repeats its own scores says how often a new row would match by chance.
    """
    small, large = sorted((a, b), key=lambda curve: len(curve.scores))
    sides = ((small.positive, large.positive), (small.negative, large.negative))
    found = np.concatenate([_matches(ours.scores, theirs.scores) > 0 for ours, theirs in sides])
    repeats = np.concatenate([_matches(theirs.scores, theirs.scores) > 1 for _, theirs in sides])
    return bool(len(found) >= 20 and found.mean() - repeats.mean() > 0.5)
