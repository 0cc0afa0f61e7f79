"""Whether two models really differ on the same rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..counting.counts import Array
from ..counting.curve import Curve
from .areas import around, variance_of_class_means


@dataclass(frozen=True)
class Difference:
    """The first model's value minus the second's."""

    value: float
    interval: list[float]
    p_value: float | None = None


def auc_difference(a: Curve, b: Curve, placed_a: Array, placed_b: Array) -> Difference:
    """DeLong's paired test."""
    value = a.roc_auc - b.roc_auc
    variance = variance_of_class_means(a, placed_a - placed_b)
    p_value = math.erfc(abs(value) / math.sqrt(2 * variance)) if variance else float(value == 0)
    return Difference(value, around(value, variance), p_value)


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value, allowing for how many there are.

    >>> holm([0.01, 0.04, 0.03])
    [0.03, 0.06, 0.06]
    """
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return list(adjusted.clip(max=1).tolist())
