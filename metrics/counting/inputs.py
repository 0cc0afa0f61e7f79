"""Checks on the arrays that callers pass in."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from ..messages import InputError, Message
from .counts import Array

FEW_IDS = 1 << 20  # sorting so many is quicker than importing pandas to hash them


def as_column(values: ArrayLike, name: str | Message, length: int | None = None) -> Array:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError("ragged", name=name) from error
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError("wrong shape", name=name, shape=array.shape)
    if length is not None and len(array) != length:
        raise InputError("wrong length", name=name, values=len(array), rows=length)
    return array


def name_of(values: object) -> str | None:
    """Of a pandas or polars column."""
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name else None


def shared_index(known: Any = None, /, **columns: Any) -> Any:
    """The index of those that come from pandas. Rows are paired by position, so it must be one."""
    first = "the curve"
    for name, column in columns.items():
        if not hasattr(column, "iloc"):
            continue
        if known is None:
            first, known = name, column.index
        elif len(known) == len(column) and not known.equals(column.index):
            raise InputError("other index", first=first, second=name)
    return known


def _class_order(labels: Iterable[Any]) -> list[Any]:
    found = set(labels)
    for pair in ({0, 1}, {-1, 1}):  # a sample may lack one of them
        found = pair if len(found) == 1 and found < pair else found
    return sorted(found, key=lambda label: (isinstance(label, str), label))


def _is_heading_of(heading: str, label: object) -> bool:
    """
    >>> _is_heading_of("p1", 1.0), _is_heading_of("prob_yes", "yes"), _is_heading_of("p_-1", 1)
    (True, True, False)
    """
    name = re.escape(str(label).removesuffix(".0"))
    start = r"(?<![-\d])" if name[:1].isdigit() else r"(?<![^\W_])"
    return bool(re.search(rf"{start}{name}(\.0)?\)?$", heading))


def class_column(scores: Any, labels: ArrayLike, positive: Any) -> Any:
    """Of a probability for each class, the positive one's: by heading, or else in sorted order."""
    try:
        table = np.asarray(scores)
    except ValueError:  # which `as_column` explains
        return scores
    if table.ndim != 2 or table.shape[1] < 2 or table.dtype.kind not in "fiu":
        return scores
    classes = _class_order(_distinct(as_column(labels, "y_true")))
    headings = list(map(str, getattr(scores, "columns", ())))
    named = [[i for i, h in enumerate(headings) if _is_heading_of(h, label)] for label in classes]
    adds_up = not (np.abs(table.sum(axis=1) - 1) > 0.02).any()
    if not (adds_up and len(classes) == table.shape[1] and positive in classes):
        raise InputError("not class columns", shape=table.shape, classes=len(classes))
    if sorted(named) == [[index] for index in range(len(classes))]:
        return table[:, named[classes.index(positive)][0]]
    if not all(_is_heading_of(heading, index) for index, heading in enumerate(headings)):
        raise InputError("class columns named", headings=headings)  # and so perhaps out of order
    return table[:, classes.index(positive)]


def as_numbers(values: ArrayLike, name: str | Message, length: int | None = None) -> Array:
    """One finite float per row. Narrow floats stay narrow, because they compare differently."""
    array = as_column(values, name, length)
    if array.dtype.kind in "cMm":
        raise InputError("not real", name=name, type=str(array.dtype))
    if array.dtype.kind != "f":
        try:
            array = array.astype(float)
        except (TypeError, ValueError) as error:
            raise InputError("not numbers", name=name, cause=str(error)) from error
    if not (finite := np.isfinite(array)).all():
        bad, first = np.count_nonzero(~finite), int(finite.argmin())
        raise InputError("not finite", name=name, bad=bad, rows=len(array), first=first)
    return array


def as_weights(values: ArrayLike, name: str | Message, length: int, whole: bool = False) -> Array:
    array = as_numbers(values, name, length).astype(float)
    if (negative := array < 0).any():
        bad, example = np.count_nonzero(negative), array[negative][0]
        raise InputError("negative weights", name=name, bad=bad, rows=length, example=example)
    if whole and (array != np.floor(array)).any():
        raise InputError("not whole", name=name)
    return array


def as_units(ids: Any, length: int, counts: Array | None = None) -> Array | None:
    """A number from 0 for each id, and a new one for each missing id. None if no id repeats."""
    if isinstance(ids, list) and ids and isinstance(ids[0], tuple):  # several columns make an id
        ids = np.fromiter(ids, object)
    codes = ids if hasattr(ids, "factorize") else as_column(ids, "clusters", length)
    is_whole = isinstance(codes.dtype, np.dtype) and codes.dtype.kind in "iu" and len(codes)
    if is_whole and int(codes.max()) - int(lowest := codes.min()) < 4 * length:
        codes = np.subtract(np.asarray(codes), lowest, dtype=np.int64, casting="unsafe")
    elif is_whole and length < FEW_IDS:
        codes = np.unique(codes, return_inverse=True)[1]
    else:
        codes = pd.factorize(codes)[0]
        codes[codes < 0] = codes.max(initial=-1) + 1 + np.arange(np.count_nonzero(codes < 0))
    codes = as_column(codes, "clusters", length)
    is_surely_repeated = counts is None and codes.max() < length - 1
    return codes if is_surely_repeated or np.bincount(codes, counts).max() > 1 else None


def as_days(dates: ArrayLike, length: int) -> Array:
    column = as_column(dates, "dates", length)
    if column.dtype.kind == "M":
        return column.astype("datetime64[D]")
    if column.dtype.kind not in "OU":
        raise InputError("not dates", name="dates")
    try:
        moments = pd.to_datetime(column, utc=True, format="ISO8601")
    except (TypeError, ValueError) as error:
        raise InputError("not dates", name="dates") from error
    return np.asarray(moments.tz_localize(None), "datetime64[D]")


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
        raise InputError("no rows")
    found = _distinct(labels)
    if any(label is None or label != label for label in found):
        raise InputError("missing labels")
    if pos_label is None:
        if not (set(found) <= {0, 1} or set(found) <= {-1, 1}):
            if len(found) > 2 and any(isinstance(each, float) and each % 1 for each in found):
                raise InputError("labels are scores", found=found[:3])
            raise InputError("positive unnamed", found=found[:6])
        pos_label = True if labels.dtype == bool else 1
    others = [label for label in found if label != pos_label]
    if len(others) == len(found):
        if len(found) > 1 or isinstance(found[0], str) != isinstance(pos_label, str):
            raise InputError("positive absent", label=pos_label, found=found[:6])
        return np.zeros(len(labels), bool), pos_label, found[0]
    negative = others[0] if len(others) == 1 else f"not {pos_label}"
    return labels == pos_label, pos_label, negative
