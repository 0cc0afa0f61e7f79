"""The thresholds at which the handle can rest, and every number shown at each."""

import base64
from itertools import pairwise
from typing import Any

import numpy as np

from threshold_tuner.charts.scale import Scale
from threshold_tuner.metrics import (
    CELLS,
    EVERYDAY,
    FALSE_POSITIVE_RATE,
    METRICS,
    Amount,
    Array,
    Counts,
    Curve,
    Metric,
    beside,
    interval,
    lift,
    majority_accuracy,
    spread_cuts,
    threshold_in_gap,
)
from threshold_tuner.text.changes import change_values
from threshold_tuner.text.figures import rounded

from .subject import Subject

EVERY_CUT = 3000
WHEN_THINNED = 1600
ROUND_NUMBERS = 500
NEIGHBOURS = 30
ENDS = ("", "_low", "_high")


def choose_stops(curve: Curve, scale: Scale) -> Array:
    """Ascending thresholds: one between each pair of cuts, and round numbers between those."""
    spread = (spread_cuts(each, EVERY_CUT, WHEN_THINNED) for each in {curve, curve.as_scored})
    cuts = np.unique(np.concatenate([each.scores[1:] for each in spread])).tolist()
    between = [threshold_in_gap(low, high, curve.scores.dtype) for low, high in pairwise(cuts)]
    stops = [scale.low, *between, *curve.shorten(np.inf), *scale.round_numbers(ROUND_NUMBERS)]
    return np.unique([curve.on_grid(stop) for stop in stops])


def neighbours(curve: Curve, threshold: float) -> list[float]:
    """The cuts on both sides of a threshold, so that the arrow keys skip none."""
    curve = curve.as_scored
    here, near = curve.locate(threshold), [np.array([np.inf])]
    for side, position in ((curve.positive, here.positive), (curve.negative, here.negative)):
        near.append(side.scores[max(position - NEIGHBOURS, 0) : position + NEIGHBOURS])
    cuts = np.unique(np.concatenate(near))
    middle = int(np.searchsorted(cuts, curve.gaps(threshold)[1]))
    return curve.shorten(cuts[max(middle - NEIGHBOURS, 0) : middle + NEIGHBOURS])


def _as_shown(values: Amount) -> Array:
    with np.errstate(over="ignore"):
        return rounded(values).astype(np.float32)


def rate_columns(name: str, metric: Metric, counts: Counts) -> dict[str, Array]:
    """A metric and its interval."""
    values = metric(counts), *interval(metric, counts)
    return {name + end: _as_shown(each) for end, each in zip(ENDS, values, strict=True)}


def _class_shares(counts: Counts) -> dict[str, Array]:
    known = Counts(*counts.known)
    return {cell: known.share_of_class(cell) for cell in CELLS}


def columns_at(subject: Subject, scale: Scale, thresholds: Array) -> dict[str, Array]:
    curve, ledger, counts = subject.curve, subject.ledger, subject.counts(thresholds)
    columns = dict(zip(CELLS, counts.matrix, strict=True))
    estimates = zip(CELLS, counts.known, strict=True)
    columns |= {f"all_{name}": np.round(cell) for name, cell in estimates}
    columns |= {"threshold": thresholds, "flagged": counts.flagged}
    columns |= {"above": curve.gaps(thresholds)[1]}  # the lowest score that is flagged
    columns |= {"position": scale.position(thresholds).astype(np.float32)}
    # What a band's lower edge sees: the other groups' reviews come on top of their flags.
    lower = counts
    if subject.rest and subject.rest.lower:
        lower = beside(curve.counts(thresholds), subject.rest.lower)
    wide = zip((*CELLS, "flagged"), (*lower.matrix, lower.flagged), strict=True)
    columns |= {f"wide_{name}": values for name, values in wide}
    shown = {"false_positive_rate": FALSE_POSITIVE_RATE(counts), "lift": lift(counts)}
    lead = METRICS["accuracy"](counts) - majority_accuracy(subject.counts(np.inf))
    shown["lead_over_guessing"] = np.where(lead > 1e-12, lead, np.nan)
    shown |= {f"share_{cell}": share for cell, share in _class_shares(counts).items()}
    if subject.is_band:  # unrounded, as a review's share is a difference
        shown["wide_recall"] = METRICS["recall"](lower)
        for prefix, each in (("part", counts), ("wide_part", lower)):
            columns |= {f"{prefix}_{cell}": share for cell, share in _class_shares(each).items()}
    for name, metric in EVERYDAY.items():
        columns |= rate_columns(name, metric, counts)
    if subject.today:  # a band's saving depends on both handles, so it is left to a sum of columns
        columns |= change_values(subject.today.change(thresholds, with_costs=not subject.is_band))
    if ledger:
        money, rest, (nothing, everything) = (
            subject.money(thresholds),
            subject.rest_bill,
            subject.extremes,
        )
        by_lower, by_upper = ledger.band_parts(curve.locate(thresholds))
        columns |= {f"cost_{cell}": cost for cell, cost in zip(CELLS, money.cells, strict=True)}
        columns |= {
            "cost": money.total,
            "lower_part": by_lower + rest.total,
            "upper_part": by_upper,
            "cost_wide_reviews": ledger.review * (lower.tp + lower.fp),
            "cost_reviews": ledger.review * (counts.tp + counts.fp),
            "saved_on_nothing": nothing - money.total,
            "saved_on_everything": everything - money.total,
        }
        if ratios := ledger.ratio_range(thresholds):
            low, high, is_best = ratios
            # Of three sentences, the panel shows the one whose number is defined.
            shown |= {
                "ratio_low": low,
                "ratio_high": np.where(is_best & (high > 0), high, np.nan),
                "ratio_implied": np.where(~is_best & (high > 0), low, np.nan),
                "ratio_none": np.where(high > 0, np.nan, 0),
            }
    return columns | {name: _as_shown(values) for name, values in shown.items()}


def packed(columns: dict[str, Array]) -> dict[str, Any]:
    """Columns as typed arrays in base64, in 32 bits where that loses nothing."""
    encoded = {}
    for name, values in columns.items():
        with np.errstate(over="ignore"):
            narrow = values.astype("<f4")
        exact = narrow if np.array_equal(narrow, values, equal_nan=True) else values.astype("<f8")
        encoded[name] = [exact.itemsize, base64.b64encode(exact.tobytes()).decode()]
    return encoded
