"""Whatever a caller has, as a curve or a dataset."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
lazy import pandas as pd

from threshold_tuner.metrics import Curve, InputError, Message, as_column
from threshold_tuner.reading import OPENING, Dataset, Options, Table, open_source, read_dataset
from threshold_tuner.reading.curves import dataset_of
from threshold_tuner.reading.tables.labels import label_key
from threshold_tuner.text.messages import words

Column = str | int  # a frame's headings may be numbers
_SWITCHES = ("flip", "raw_score", "hand_picked")
_OPTIONS = [
    field.name for field in fields(Options) if field.name not in ("scores", "where", "also")
]
DIRECT = (
    "label",
    "score",
    "positive",
    "pos_label",
    "flip",
)  # of these, the ones that need no `read`


def _several(values: object) -> tuple[str, ...]:
    return tuple(map(str, values if isinstance(values, list | tuple | set) else [values]))


def options_in(given: Mapping[str, Any]) -> Options:
    """Columns and classes may be numbers in a frame, but are always text here."""
    named = {name: given[name] for name in _OPTIONS if given.get(name) is not None}
    score, where = given.get("score"), given.get("where") or {}
    for name, value in (
        named | {"score": None if isinstance(score, list | tuple) else score}
    ).items():
        if value is not None and np.ndim(value):
            raise InputError(f"{name} must name a column, not hold its values.")
    return Options(
        scores=() if score is None else _several(score),
        where=tuple((str(c), each) for c, values in where.items() for each in _several(values)),
        **{name: value if name in _SWITCHES else str(value) for name, value in named.items()},  # type: ignore[arg-type]
    )


def overridden(own: Options, given: Options) -> Options:
    """A dataset's options, but for those that the caller has set."""
    return replace(own, **{name: value for name, value in vars(given).items() if value})


def read(
    source: Any,
    *,
    label: Column | None = None,
    score: Column | Sequence[Column] | None = None,
    positive: object = None,
    weight: Column | None = None,
    count: Column | None = None,
    cluster: Column | None = None,
    date: Column | None = None,
    fold: Column | None = None,
    since: object = None,
    until: object = None,
    where: Mapping[Column, object] | None = None,
    split: Column | None = None,
    flip: bool | None = None,
    raw_score: bool = False,
    hand_picked: bool = False,
    labels_file: Any = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Dataset:
    """Read a path or a data frame as the command line does. `.curve` is the result's `Curve`.

    Each keyword is the command's option of that name. Whatever is left out is worked out.
    """
    options = options_in(locals())
    return read_dataset(open_source(source, labels_file, sheet, encoding, decimal), options)


def is_table(data: object) -> bool:
    return isinstance(data, str | os.PathLike | Mapping) or hasattr(data, "columns")


def warn(messages: Iterable[Message]) -> None:
    inside = (str(Path(__file__).parent.parent),)
    for message in messages:
        warnings.warn(words(message, "python"), skip_file_prefixes=inside, stacklevel=2)


def positive_in(given: Mapping[str, Any]) -> Any:
    """Under the command's name for it, or scikit-learn's."""
    return given.get("pos_label") if given.get("positive") is None else given["positive"]


def _read_directly(source: Any, given: Mapping[str, Any]) -> Dataset:
    named: dict[str, Any] = {name: given.get(name) for name in ("label", "score", "flip", "fold")}
    try:
        return read(source, positive=positive_in(given), **named)
    except InputError as error:
        if {remedy.setting for remedy in error.message.remedies} <= set(DIRECT):
            raise
        raise InputError("sentences", parts=[error.message, Message("through read")]) from error


def opened(given: Mapping[str, Any]) -> Curve | Dataset:
    """`data` is a curve, a dataset, a frame or a path, or else the labels beside a `y_score`."""
    data, scores = given["data"], given.get("y_score")
    if given.get("y_true") is not None:
        if data is not None:
            raise InputError("already read", name="y_true")
        data = given["y_true"]
    said = [name for name in (*DIRECT, "sample_weight") if given.get(name) is not None]
    if isinstance(data, Curve | Dataset):
        if scores is not None:
            raise InputError("has scores already")
        if said:
            raise InputError("already read", name=said[0])
        return data
    if scores is None and not is_table(data):
        raise InputError("scores lacking")
    if scores is None and "sample_weight" not in said:
        return _read_directly(data, given)
    if (
        scores is None
        or isinstance(scores, str)
        or isinstance(data, str | os.PathLike)
        or {"label", "score"} & {*said}
    ):
        raise InputError("arrays or a table")
    return Curve(
        data,
        scores,
        positive_in(given),
        given.get("sample_weight"),
        flip=bool(given.get("flip")),
    )


def curve_for(labels: Any, scores: Any, positive: object, flip: bool = False) -> Curve:
    """For a class that may be known as text: a file has "1" where an array has 1."""
    seen = dict.fromkeys(as_column(labels, "y_true").tolist())
    spelled = (each for each in seen if label_key(each) == label_key(positive))
    return Curve(labels, scores, next(spelled, positive), flip=flip)


def as_table(source: Any, given: Mapping[str, Any], labels: Any = None) -> tuple[Table, Options]:
    """For a decision to read. A curve or a dataset brings its own options."""
    options = options_in(given)
    if not isinstance(source, Curve | Dataset):
        return open_source(source, labels, *map(given.get, OPENING)), options
    dataset = dataset_of(source, {})[0] if isinstance(source, Curve) else source
    own, target = dataset.options, dataset.target
    if dataset.roles.is_focused and not dataset.roles.classes:
        label, flip = target.label_column or "none", target.score.flip or None
        own = replace(own, label=label, scores=(target.score.column,), flip=flip)
    return dataset.table, overridden(own, options)


def paths_among(*given: object) -> list[Path]:
    """The inputs that an output must not replace."""
    read = (path for each in given if isinstance(each, Dataset) for path in each.table.files)
    return [*read, *(Path(each) for each in given if isinstance(each, str | os.PathLike))]


def as_pandas(table: Any) -> pd.DataFrame:
    """Flags stay whole numbers, though some are missing."""
    frame: pd.DataFrame = table.to_pandas(types_mapper={pa.int8(): pd.Int8Dtype()}.get)
    return frame
