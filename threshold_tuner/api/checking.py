"""A decision on other rows, and models or periods side by side."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
lazy import pandas as pd

from threshold_tuner import metrics
from threshold_tuner.export.files import refuse_overwriting, save_table
from threshold_tuner.jobs import (
    applying,
    auditing,
    backtesting,
    comparing,
    deciding,
    matching,
)
from threshold_tuner.jobs.results import Result, Source
from threshold_tuner.jobs.today import with_current
from threshold_tuner.metrics import Costs, Curve, InputError, Limit, shared_index
from threshold_tuner.model import Plan, Sample
from threshold_tuner.reading import Dataset, divide, open_source
from threshold_tuner.reading.batches import is_batch
from threshold_tuner.reading.dates import PERIODS
from threshold_tuner.reading.tables.lines import Lines
from threshold_tuner.summary import Summary
lazy from threshold_tuner.reading.models import read_models

from .call import Call, Saved, loaded, sample_of_arrays
from .data import (
    Column,
    as_pandas,
    as_table,
    curve_for,
    is_table,
    options_in,
    overridden,
    paths_among,
    warn,
)


def _curves(given: Mapping[str, Any]) -> Mapping[str, Curve]:
    labels, scores = given["y_true"], given["scores"]
    if _are_curves(labels):
        first, *others = labels.values()
        for other in others:
            if not np.array_equal(first.labels, other.labels):
                raise InputError("other labels")
            shared_index(
                first.index, another=None if other.index is None else other.index.to_series()
            )
        return dict(labels)
    if not (hasattr(scores, "items") or hasattr(scores, "columns")):
        raise InputError(
            "Give the scores by model, such as {'old': old_scores, 'new': new_scores}."
        )
    if not (columns := {name: scores[name] for name in getattr(scores, "columns", scores)}):
        raise InputError("There are no scores to compare.")
    shared_index(**{repr(name): column for name, column in columns.items()})
    shared = {name: given[name] for name in ("pos_label", "sample_weight", "clusters", "dates")}
    return {
        name: Curve(labels, values, **shared, flip=bool(given["flip"]))
        for name, values in columns.items()
    }


def _are_curves(given: object) -> bool:
    return isinstance(given, Mapping) and {type(each) for each in given.values()} == {Curve}


def _of_arrays(call: Call, plan: Plan) -> tuple[dict[str, Sample], Source]:
    given, curves = call.given, _curves(call.given)
    first = next(iter(curves.values()))
    source = Source(
        class_names=(str(first.neg_label), str(first.pos_label)),
        rows=first.rows,
        effective_rows=metrics.effective_rows(first),
        lines=Lines(used=len(first.scores)),
        split=(),
    )
    return {name: sample_of_arrays(c, given["costs"], plan) for name, c in curves.items()}, source


def compare(
    y_true: Any,
    scores: Mapping[str, ArrayLike] | Sequence[Column] | pd.DataFrame | None = None,
    *,
    maximize: str | None = None,
    beta: float = 1.0,
    equal_error: bool = False,
    min_precision: float | None = None,
    min_recall: float | None = None,
    min_specificity: float | None = None,
    min_npv: float | None = None,
    min_sensitivity: float | None = None,
    min_ppv: float | None = None,
    max_flagged: Limit | None = None,
    confidence: float | None = 0.95,
    steady: bool = False,
    costs: Costs | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
    current: float | None = None,
    threshold: float | None = None,
    label: Column | None = None,
    pos_label: Any = None,
    flip: bool | None = None,
    sample_weight: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    dates: ArrayLike | None = None,
) -> Summary:
    """What `threshold-tuner compare --json` prints. The goal is as for `tune`.

    Give the labels and each model's scores by name; each model's `Curve` by name; or a frame, a
    path or data from `read`, and the names of its score columns.
    `current`, or `threshold`, is the first model's threshold today.
    """
    call = Call(
        locals() | {"costs": replace(costs, review=None) if isinstance(costs, Costs) else costs}
    )
    plan = call.plan(current=threshold if current is None else current)
    if _are_curves(y_true) or not (
        isinstance(y_true, Dataset) or (is_table(y_true) and isinstance(scores, Sequence | None))
    ):
        samples, source = _of_arrays(call, plan)
        return Summary.of(comparing.compare(samples, plan, source))
    if any(each is not None for each in (sample_weight, clusters, dates)):
        raise InputError("arrays or a table")
    named = options_in({"score": scores, "label": label, "positive": pos_label, "flip": flip})
    table, own = (
        (y_true.table, y_true.options)
        if isinstance(y_true, Dataset)
        else (open_source(y_true), named)
    )
    return Summary.of(comparing.compare_in(read_models(table, overridden(own, named)), plan))


def backtest(
    data: Any,
    *,
    period: str | None = None,
    maximize: str | None = None,
    beta: float = 1.0,
    equal_error: bool = False,
    min_precision: float | None = None,
    min_recall: float | None = None,
    min_specificity: float | None = None,
    min_npv: float | None = None,
    min_sensitivity: float | None = None,
    min_ppv: float | None = None,
    max_flagged: Limit | None = None,
    confidence: float | None = 0.95,
    steady: bool = False,
    costs: Costs | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
    rule_out: float | None = None,
    rule_in: float | None = None,
    max_review: Limit | None = None,
    by: Column | ArrayLike | None = None,
    label: Column | None = None,
    score: Column | None = None,
    positive: object = None,
    pos_label: Any = None,
    flip: bool | None = None,
) -> Summary:
    """What `threshold-tuner backtest --json` prints, for data with dates.

    `period` is "day", "week", "month" or "year", and the rest is as for `tune`.
    """
    dataset, plan = Call(locals()).prepared()
    if isinstance(data, Curve) and data.days is None:
        raise InputError("curve needs dates")
    if period not in (None, *PERIODS):
        raise InputError(f"period must be one of {', '.join(PERIODS)}.")
    plan = deciding.for_dataset(plan, dataset)
    return Summary.of(backtesting.backtest(divide(dataset).history, plan, period))


def check(
    decision: Saved,
    source: Any,
    y_score: ArrayLike | None = None,
    *,
    current: float | None = None,
    all: bool = False,
    partial_auc: str | float | None = None,
    false_alarm_rate: float | Sequence[float] | None = None,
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
) -> Summary:
    """What `threshold-tuner check --json` prints.

    `source` is as `data` for `tune`, and the keywords from `label` on are those of `read`.
    """
    given, saved = locals(), with_current(loaded(decision), current)
    if y_score is not None:
        wanted = saved.provenance.positive_label if positive is None else positive
        source = curve_for(source, y_score, wanted)
    batch = None if labels_file is None else open_source(labels_file, None, None, encoding, decimal)
    labels, batch = (None, batch) if batch is not None and is_batch(batch) else (batch, None)
    found = auditing.check(saved, *as_table(source, given, labels), batch)
    return Summary.of(found.asking(Call(given).asked) if isinstance(found, Result) else found, all)


def apply(
    decision: Saved,
    source: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    score: Column | None = None,
    where: Mapping[Column, object] | None = None,
    date: Column | None = None,
    since: object = None,
    until: object = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Any:
    """A frame or a file with `flagged` added, and for a band `action`: missing if the score is.

    A pandas or polars frame comes back as one, and a path as pandas. With `output` it is written
    there instead, and the result is what the command prints.
    """
    table, options = as_table(source, locals())
    if output is not None:
        refuse_overwriting(Path(output), "table", [*paths_among(decision, source)])
    saved = matching.with_columns(loaded(decision), table, options)
    flagged, found = applying.apply(saved, table, options)
    if output is not None:
        notes = save_table(flagged, Path(output), table)
        return Summary.of(replace(found, warnings=[*found.warnings, *notes]))
    warn(found.warnings)
    whole = flagged.to_arrow()
    if not hasattr(source, "dtypes"):
        return as_pandas(whole)
    added = whole.select(range(len(table.contents.header), whole.num_columns))
    if hasattr(source, "iloc"):
        return pd.concat([source, as_pandas(added).set_axis(source.index)], axis=1)
    return source.hstack(type(source)(added))
