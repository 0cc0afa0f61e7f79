"""How numbers are rounded and written."""

import math
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Context

import numpy as np

from threshold_tuner.metrics import (
    FALSE_POSITIVE_RATE,
    METRICS,
    PASSING_RATES,
    SCORED,
    Amount,
    Array,
    Limit,
    Point,
)
from threshold_tuner.reading.tables.labels import is_whole_number, polarity

TITLES = {metric.name: metric.title for metric in (*METRICS.values(), FALSE_POSITIVE_RATE)} | {
    "fbeta": "F-beta",
    "cost": "Cost",
    "roc_auc": "ROC AUC",
    "average_precision": "Average precision",
    SCORED: "Share of positives with a score",
}


WITH_REVIEWS = (*PASSING_RATES, "flagged_rate")  # which, in a band, go by its lower threshold


def band_title(name: str, is_grey_zone: bool) -> str:
    """A rate, with the cut of a band that it goes by."""
    is_lower = name in WITH_REVIEWS
    if is_grey_zone:
        title = "Sensitivity" if name == "recall" else TITLES[name]
        return f"{title} of ruling {'out' if is_lower else 'in'}"
    return TITLES[name] + (", with reviews" if is_lower else " of blocking")


def is_percentage(name: str) -> bool:
    shares = ("balanced_accuracy", FALSE_POSITIVE_RATE.name, SCORED)
    return name in shares or (name in METRICS and METRICS[name].share is not None)


def rounded(values: Amount) -> Array:
    """Three decimals, and up to six close to 0 and 1, so that 99.96% never reads as 100%."""
    values = np.asarray(values, float)
    margin = np.minimum(np.abs(values), np.abs(1 - values))
    with np.errstate(divide="ignore", invalid="ignore"):
        scale = 10.0 ** np.clip(np.nan_to_num(-np.floor(np.log10(margin))), 3, 6)
    return np.asarray(np.floor(values * scale + 0.5 + 1e-9) / scale)


def _digits(value: float, fewest: int, most: int) -> str:
    text = f"{value:,.{most}f}"
    kept = len(text) - (most - fewest)
    return (text[:kept] + text[kept:].rstrip("0")).rstrip(".")


def percent(share: float) -> str:
    """
    >>> percent(0.3125), percent(0.99996), percent(1)
    ('31.3%', '99.996%', '100.0%')
    """
    return _digits(float(rounded(share)) * 100, 1, 4) + "%"


def _three_digits(value: float) -> str:
    """
    >>> _three_digits(3.2613), _three_digits(0.45), _three_digits(1234.0), _three_digits(math.inf)
    ('3.26', '0.450', '1,230', '∞')
    """
    if value >= 1e9:
        return "∞" if value == math.inf else "over a billion"
    return about(value) if value >= 99.95 or value < 1e-4 else f"{value:#.3g}"


def metric_text(name: str, value: float) -> str:
    if name in METRICS and METRICS[name].odds:
        return _three_digits(value)
    return percent(value) if is_percentage(name) else _digits(float(rounded(value)), 3, 6)


def unmeasured(point: Point) -> str:
    """What to call a metric that has no value."""
    return "unknown" if point.census and point.census.is_blind else "undefined"


def known(point: Point, name: str) -> str:
    return unmeasured(point) if name in point.undefined else metric_text(name, getattr(point, name))


def range_text(name: str, ends: Iterable[Amount]) -> str:
    return " to ".join(metric_text(name, end) for end in ends)


def count(value: float) -> str:
    """
    >>> count(1200), count(12.34), count(0.0312)
    ('1,200', '12.3', '0.031')
    """
    return (
        _digits(value, 0, 3 if abs(value) < 1 else 1)
        if abs(value) < 100
        else f"{value + 1e-9:,.0f}"
    )


def money(value: float) -> str:
    return _digits(value, 0, 2) if abs(value) < 1000 else f"{value:,.0f}"


def rough(value: float) -> str:
    """
    >>> rough(65.8), rough(0.548), rough(0.0123)
    ('66', '0.5', '0.01')
    """
    scale = 1 if abs(value) >= 10 else 10 if abs(value) >= 0.1 else 100
    return count(math.floor(value * scale + 0.5) / scale)


def share(value: float) -> str:
    return f"{100 * value:.1{'g' if 1e-9 < value < 0.001 else 'f'}}%"


def about(value: float) -> str:
    """
    >>> about(9437.5), about(-1225), about(0.04321)
    ('9,440', '-1,230', '0.0432')
    """
    return f"{Context(3, ROUND_HALF_UP).create_decimal(value).normalize():,f}"


def threshold_text(value: float) -> str:
    """Exactly the number that is compared."""
    return repr(value).removesuffix(".0")


def limit_text(limit: Limit) -> str:
    return limit if isinstance(limit, str) else f"{limit:,.10g}"


def class_noun(label: str, is_positive: bool) -> str:
    """A class name that reads well in a sentence: "1" and "True" do not."""
    bare = label.removeprefix("not ")
    if label == bare and polarity(label) is is_positive:
        return "positive" if is_positive else "negative"
    if is_whole_number(bare):
        return label.replace(bare, f"class {bare}")
    return label
