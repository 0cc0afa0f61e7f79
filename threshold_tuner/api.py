"""The functions that Python users call."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import metrics
from .decision import Decision
from .export.results_json import Json, as_json
from .jobs import auditing, backtesting, comparing, deciding
from .jobs.choosing import choose
from .jobs.describing import look_at
from .jobs.planning import make_plan
from .jobs.results import Source
from .jobs.today import with_current
from .metrics import CELLS, Costs, InputError, Limit
from .model import ALL, PER_ROW, Plan, Sample
from .reading import OPENING, Dataset, Options, divide, open_source, read_dataset
from .reading.batches import is_batch
from .reading.dates import PERIODS
from .reading.tables.lines import Lines
lazy from .export.report import notebook_html


class Curve(metrics.Curve):
    __doc__ = metrics.Curve.__doc__

    def _repr_html_(self) -> str:
        """In a notebook, a curve is the live panel."""
        return notebook_html(self)


def _several(values: object) -> tuple[str, ...]:
    return tuple(map(str, values if isinstance(values, list | tuple | set) else [values]))


def _options(
    score: object = (), where: Mapping[str, object] | None = None, **others: Any
) -> Options:
    """Columns and classes may be numbers in a frame, but are always text here."""
    for name, value in others.items():
        if np.ndim(value):
            raise InputError(f"{name} must name a column, not hold its values.")
        others[name] = (
            value if value is None or name in ("flip", "raw_score", "hand_picked") else str(value)
        )
    pairs = [
        (str(column), each) for column, values in (where or {}).items() for each in _several(values)
    ]
    return Options(scores=() if score is None else _several(score), where=tuple(pairs), **others)


def read(
    source: Any,
    *,
    labels_file: Any = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    **options: Any,
) -> Dataset:
    """Read a path or a data frame as the command line does. `.curve` is the result's `Curve`.

    `options` are `label`, `score`, `positive`, `weight`, `count`, `cluster`, `date`, `since`,
    `until`, `where` (a dict), `split`, `flip`, `raw_score` and `hand_picked`.
    """
    return read_dataset(
        open_source(source, labels_file, sheet, encoding, decimal), _options(**options)
    )


def plan_of(costs: Costs | None, **settings: Any) -> Plan:
    """The plan for these keywords."""
    if not isinstance(costs, Costs | None):
        raise InputError("Give costs as tt.Costs(fp=..., fn=...).")
    for cell in CELLS if costs else ():
        price = getattr(costs, cell)
        is_array = not isinstance(price, str | int | float) and np.ndim(price)
        settings[f"cost_{cell}"] = (
            PER_ROW if is_array else price if isinstance(price, str) else float(price)
        )
    if costs and costs.review is not None:
        settings["cost_review"] = float(costs.review)
    # Costs of nothing but the review are no costs of errors.
    if costs and costs.review is not None and not any(settings[f"cost_{c}"] for c in CELLS):
        settings |= {f"cost_{cell}": None for cell in CELLS}
    return make_plan(**settings)


def sample_of_arrays(curve: metrics.Curve, costs: Costs | None, plan: Plan) -> Sample:
    if named := [price for price in plan.amounts.values() if price != PER_ROW]:
        raise InputError(f"A Curve has no column {named[0]!r}. Give that cost as an array.")
    return Sample({ALL: curve}, amounts={cell: getattr(costs, cell) for cell in plan.amounts})


def tune(
    data: metrics.Curve | Dataset,
    *,
    maximize: str | None = None,
    beta: float = 1.0,
    min_precision: float | None = None,
    min_recall: float | None = None,
    min_specificity: float | None = None,
    max_flagged: Limit | None = None,
    confidence: float | None = 0.95,
    steady: bool = False,
    costs: Costs | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
    max_review: Limit | None = None,
    by: str | None = None,
    current: float | None = None,
    note: str = "",
) -> Decision:
    """Choose the threshold that meets a goal; with no goal, the exact best F1.

    A rate target holds on new data with `confidence`; None takes it as observed. `max_review` or
    a review cost asks for a review band. A limit is a number of rows, or a share such as "10%".
    `by` needs data from `read`. `current` is the threshold in use today. Raises `GoalNotMet`.

    >>> tune(Curve([0, 0, 1, 1, 0], [0.001, 0.002, 0.003, 0.004, 0.9])).point
    Point(threshold=0.0025, tn=2, fp=1, fn=0, tp=2)
    """
    if not isinstance(data, Dataset) and (by or not isinstance(data, metrics.Curve)):
        raise InputError(
            "Pass a Curve, or data from `read`. A threshold per group needs the latter."
        )
    if isinstance(data, metrics.Curve) and prevalence is None and volume is None:
        prevalence, volume = data.prevalence, data.volume
    plan = plan_of(
        costs,
        maximize=maximize,
        beta=beta,
        min_precision=min_precision,
        min_recall=min_recall,
        min_specificity=min_specificity,
        max_flagged=max_flagged,
        confidence=confidence,
        steady=steady,
        prevalence=prevalence,
        volume=volume,
        max_review=max_review,
        by=None if by is None else str(by),
        current=current,
    )
    if isinstance(data, Dataset):
        found = deciding.tune(divide(data).validation, deciding.for_dataset(plan, data))
    else:
        sample = sample_of_arrays(data, costs, plan)
        found = deciding.decide(
            choose(sample, plan), sample, plan, deciding.provenance_of_arrays(data)
        )
    return Decision(**vars(replace(found, note=note) if note else found))


def evaluate(
    data: Dataset,
    threshold: float | None = None,
    *,
    by: str | None = None,
    review_threshold: float | None = None,
    current: float | None = None,
    costs: Costs | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
) -> Json:
    """What `threshold-tuner evaluate --json` prints, for data from `read`."""
    if not isinstance(data, Dataset):
        raise InputError("Pass data from `read`. For a Curve, use its `at` method.")
    plan = plan_of(
        costs, by_hand=True, by=by, current=current, prevalence=prevalence, volume=volume
    )
    return as_json(look_at(data, plan, threshold, review_threshold))


def compare(
    y_true: ArrayLike,
    scores: Mapping[str, ArrayLike],
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    dates: ArrayLike | None = None,
    threshold: float | None = None,
    current: float | None = None,
    costs: Costs | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
    **goal: Any,
) -> Json:
    """What `threshold-tuner compare --json` prints. `goal` is as for `tune`.

    `current`, or `threshold`, is the first model's threshold today.
    """
    if not hasattr(scores, "items"):
        raise InputError(
            "Give the scores by model, such as {'old': old_scores, 'new': new_scores}."
        )
    plan = plan_of(
        costs and replace(costs, review=None),
        prevalence=prevalence,
        volume=volume,
        current=threshold if current is None else current,
        **goal,
    )
    if not plan.is_one_threshold:
        raise InputError("Models are compared at one threshold each, with no band or groups.")
    curves = {
        name: Curve(y_true, values, pos_label, sample_weight, clusters=clusters, dates=dates)
        for name, values in scores.items()
    }
    if not curves:
        raise InputError("There are no scores to compare.")
    first = next(iter(curves.values()))
    names = str(first.neg_label), str(first.pos_label)
    source = Source(
        class_names=names,
        rows=first.rows,
        effective_rows=metrics.effective_rows(first),
        lines=Lines(used=len(first.scores)),
        split=(),
    )
    samples = {name: sample_of_arrays(curve, costs, plan) for name, curve in curves.items()}
    return as_json(comparing.compare(samples, plan, source))


def backtest(
    data: Dataset, *, period: str | None = None, costs: Costs | None = None, **goal: Any
) -> Json:
    """What `threshold-tuner backtest --json` prints, for dated data from `read`.

    `period` is "day", "week", "month" or "year", and `goal` is as for `tune`.
    """
    if not isinstance(data, Dataset):
        raise InputError("Pass data from `read`, with a date column.")
    if period not in (None, *PERIODS):
        raise InputError(f"period must be one of {', '.join(PERIODS)}.")
    plan = deciding.for_dataset(plan_of(costs, **goal), data)
    return as_json(backtesting.backtest(divide(data).history, plan, period))


def check(
    decision: Decision | str | os.PathLike[str],
    source: Any,
    *,
    current: float | None = None,
    **options: Any,
) -> Json:
    """What `threshold-tuner check --json` prints. `options` are as for `read`."""
    labels, *opening = (options.pop(k, None) for k in ("labels_file", *OPENING))
    batch = None if labels is None else open_source(labels, None, None, *opening[1:])
    if batch is not None and not is_batch(batch):
        labels, batch = batch, None
    table = open_source(source, labels if batch is None else None, *opening)
    saved = decision if isinstance(decision, Decision) else Decision.load(decision)
    return as_json(auditing.check(with_current(saved, current), table, _options(**options), batch))
