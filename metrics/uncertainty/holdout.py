"""Setting rows aside for a test, and telling whether test rows are really other rows."""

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


def held_out_units(strata: Array, units: Array, share: float, seed: int) -> Array:
    """Whether each row goes to the test set, with all of its unit. A unit's rarest class counts."""
    rarity = np.argsort(np.argsort(-np.bincount(strata)))
    of_unit = np.full(units.max() + 1, -1)
    np.maximum.at(of_unit, units, rarity[strata])
    is_held = np.zeros(len(of_unit), bool)
    is_held[of_unit >= 0] = held_out_counts(of_unit[of_unit >= 0], None, share, seed)
    return is_held[units]


def first_test_day(days: Array, counts: Array | None, share: float) -> np.datetime64 | None:
    """The day from which about that share of the rows lies. None if no day comes close."""
    is_dated = ~np.isnat(days)
    numbers = days[is_dated].view(np.int64)
    if not len(numbers):
        return None
    daily = np.bincount(numbers - numbers.min(), None if counts is None else counts[is_dated])
    seen, total = np.flatnonzero(daily), len(days) if counts is None else counts.sum()
    errors = np.abs(daily[::-1].cumsum()[::-1][seen] / total - share)
    is_close = errors.min() <= min(share, 1 - share) / 2
    return np.datetime64(int(numbers.min() + seen[errors.argmin()]), "D") if is_close else None


def _matches(ascending: Array, among: Array) -> Array:
    """For an even choice of the values, how many of `among` equal each at float32 precision."""
    with np.errstate(over="ignore"):
        probes, among = ascending[:: len(ascending) // PROBES + 1].astype("f4"), among.astype("f4")
    return np.asarray(among.searchsorted(probes, "right") - among.searchsorted(probes, "left"))


def share_rows(a: Curve, b: Curve) -> bool:
    """Whether most rows of the smaller curve are in the other too, going by label and score.

    How often the larger one repeats its own scores says how often a new row would match by chance.
    """
    small, large = sorted((a, b), key=lambda curve: len(curve.scores))
    sides = ((small.positive, large.positive), (small.negative, large.negative))
    found = np.concatenate([_matches(ours.scores, theirs.scores) > 0 for ours, theirs in sides])
    repeats = np.concatenate([_matches(theirs.scores, theirs.scores) > 1 for _, theirs in sides])
    return bool(min(len(found), len(repeats)) >= 20 and found.mean() - repeats.mean() > 0.5)
