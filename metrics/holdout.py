"""Setting rows aside for a test."""

from __future__ import annotations

import numpy as np

from .counts import Array
from .errors import InputError


def held_out_counts(strata: Array, counts: Array | None, share: float, seed: int) -> Array:
    """How many of each row's observations go to the test set: `share` of each stratum."""
    if not 0 < share < 1:
        raise InputError(f"The test share must be between 0 and 1, not {share:g}.")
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
