"""Whether a score of 0.8 means 80%."""

from dataclasses import dataclass

import numpy as np

from ..counting.counts import Array, Counts
from ..counting.curve import Curve
from ..counting.definitions import METRICS
from ..counting.intervals import interval
from ..counting.point import Point, stack
from ..counting.spread import Spread
from ..counting.thresholds import flag
from ..messages import InputError

BINS = 10


@dataclass(frozen=True)
class Calibration:
    """For each tenth of the scale that has rows: the mean score and the share of positives."""

    brier: float
    brier_of_guessing: float  # always answering the prevalence
    mean_score: Array
    observed: Array
    low: Array
    high: Array
    rows: Array
    is_off: Array  # beyond chance, allowing for the number of bins


def calibration(curve: Curve) -> Calibration:
    if not curve.is_probability:
        raise InputError("not probabilities")
    curve = curve.labelled_alone
    cuts = curve.locate([*np.arange(BINS) / BINS, np.inf])
    sums, rows, masses, weights, squared_error = np.zeros(BINS), np.zeros(BINS), [], [], 0.0
    sides = ((curve.positive, cuts.positive, 1.0), (curve.negative, cuts.negative, 0.0))
    for (side, edges, truth), scale in zip(sides, curve.scale, strict=True):
        scores = side.scores.astype(float)
        sums = sums - np.diff(side.running(scores)[edges]) * scale
        masses.append(-np.diff(side.mass(edges)) * scale)
        weights.append(side.unit * scale)
        rows = rows - np.diff(side.rows(edges))
        squared_error += side.running((scores - truth) ** 2)[0] * scale
    used = rows > 0
    positives, negatives = (mass[used] for mass in masses)
    # A bin's share of positives is the precision of flagging that bin alone.
    bins = Counts(0, negatives, 0, positives, Spread((weights[1],) * 2 + (weights[0],) * 2))
    if not curve.is_plain:
        codes = BINS - 1 - sum(~flag(curve.scores, edge) for edge in cuts.scores[1:-1])
        parts = curve.split(np.asarray(codes), BINS).values()
        bins = stack([Point.of(0.0, part.counts(-np.inf)) for _, part in parts])
    mean_score = sums[used] / bins.flagged
    precision = METRICS["precision"]
    wide_low, wide_high = interval(precision, bins, 1 - 0.05 / used.sum())
    total = curve.positives + curve.negatives
    return Calibration(
        float(squared_error / total),
        curve.positives * curve.negatives / total**2,
        mean_score,
        precision(bins),
        *interval(precision, bins),
        rows[used],
        (mean_score < wide_low) | (mean_score > wide_high),
    )
