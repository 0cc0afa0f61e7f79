"""Checks on the arrays that callers pass in."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .counts import Array
from .errors import InputError


def as_column(values: ArrayLike, name: str, length: int | None = None) -> Array:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} must hold one value per row.") from error
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(
            f"{name} must hold one value per row, but has the shape {array.shape}. "
            "From predict_proba, pass the positive class's column."
        )
    if length is not None and len(array) != length:
        raise InputError(f"{name} has {len(array):,} values for {length:,} rows.")
    return array


def as_numbers(values: ArrayLike, name: str, length: int | None = None) -> Array:
    """One finite float per row. Narrow floats stay narrow, because they compare differently."""
    array = as_column(values, name, length)
    if array.dtype.kind in "cMm":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}.")
    if array.dtype.kind != "f":
        try:
            array = array.astype(float)
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} must hold numbers only: {error}") from error
    if not (finite := np.isfinite(array)).all():
        raise InputError(
            f"{name} is missing or infinite in {np.count_nonzero(~finite):,} of {len(array):,} "
            f"rows, first at position {finite.argmin()}."
        )
    return array


def as_weights(values: ArrayLike, name: str, length: int, whole: bool = False) -> Array:
    array = as_numbers(values, name, length).astype(float)
    if (negative := array < 0).any():
        raise InputError(
            f"{name} is negative in {np.count_nonzero(negative):,} of {length:,} rows "
            f"(such as {array[negative][0]:g}). Weights and counts cannot be negative."
        )
    if whole and (array != np.floor(array)).any():
        raise InputError(f"{name} must hold whole numbers. Use weights for fractions.")
    return array


def _distinct(labels: Array) -> list[Any]:
    """The distinct labels. Two comparisons settle the usual case without a sort or a hash."""
    try:
        other = labels != labels[0]
        second = other.argmax()
        if not other[0] and not (other & (labels != labels[second])).any():
            return list(labels[sorted({0, int(second)})].tolist())
    except TypeError:  # pandas.NA has no truth value
        return [None]
    return list(dict.fromkeys(labels.tolist()))


def as_classes(y_true: ArrayLike, pos_label: Any) -> tuple[Array, Any, Any]:
    """Which rows are positive, the positive label and the negative label."""
    labels = as_column(y_true, "y_true")
    if not len(labels):
        raise InputError("There are no rows.")
    found = _distinct(labels)
    if any(label is None or label != label for label in found):
        raise InputError("y_true has missing values. Leave those rows out.")
    shown = ", ".join(map(repr, found[:6]))
    if pos_label is None:
        if not (set(found) <= {0, 1} or set(found) <= {-1, 1}):
            raise InputError(f"y_true holds {shown}. Name the positive class with pos_label.")
        pos_label = True if labels.dtype == bool else 1
    others = [label for label in found if label != pos_label]
    if len(others) == len(found):
        if len(found) > 1 or isinstance(found[0], str) != isinstance(pos_label, str):
            raise InputError(f"pos_label {pos_label!r} is not in y_true, which holds {shown}.")
        return np.zeros(len(labels), bool), pos_label, found[0]
    negative = others[0] if len(others) == 1 else f"not {pos_label}"
    return labels == pos_label, pos_label, negative
