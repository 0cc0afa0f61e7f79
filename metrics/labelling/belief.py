"""A guess at how the share of positives falls with the rank. It steers, and is never evidence."""

from functools import lru_cache
from itertools import product

import numpy as np
lazy from scipy.special import expit, ndtri

from ..counting.counts import Array

DRAWS = 40
CENTRES, SLOPES = 70, (1.5, 2.3, 3.4, 5.0, 7.5, 12.0, 22.0)
# The false share among the very highest scores, with its weight beforehand.
FLOORS = {0.002: 0.56, 0.015: 0.18, 0.04: 0.12, 0.08: 0.07, 0.16: 0.04, 0.35: 0.03}


@lru_cache(2)
def _curves(bands: tuple[int, ...]) -> tuple[Array, Array, Array, Array]:
    """Logistic in the normal quantile of the rank: the false shares, two logarithms, the prior."""
    ends, size = np.array(bands), bands[-1]
    place = ndtri((ends - np.diff(ends, prepend=0) / 2) / size)
    centres = np.linspace(ndtri(min(10 / size, 0.1)), 1.3, CENTRES)
    centre, slope, floor = np.array(list(product(centres, SLOPES, FLOORS))).T[..., None]
    false = floor + (1 - floor) * 0.9999 * expit((place - centre) * slope)
    prior = -0.5 * ((centre + 1.4) / 1.1) ** 2 - 0.5 * (np.log(slope / 5) / 0.7) ** 2
    prior = prior[:, 0] + np.log(np.resize(list(FLOORS.values()), len(prior)))
    # One stray positive far down must not rule a curve out.
    return false, np.log(false), np.log(1.002 - false), prior


def likely_false_shares(bands: Array, labels: Array, errors: Array) -> Array:
    """Curves that fit these labels in each band, evenly spread over all that do."""
    false, if_false, if_true, prior = _curves(tuple(bands.tolist()))
    fit = prior + if_false @ errors + if_true @ (labels - errors)
    weights = np.exp(fit - fit.max()).cumsum()
    return np.asarray(false[weights.searchsorted((np.arange(DRAWS) + 0.5) / DRAWS * weights[-1])])
