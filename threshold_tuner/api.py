"""The functions that Python users call."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import metrics
from .analysis import checking, comparing, evaluating, tuning
from .analysis.economics import PER_ROW, Economics, parse_limit
from .analysis.study import Result, Study
from .decision import Decision
from .metrics import CELLS, Costs, Goal, InputError, Ledger, Limit, choose, fingerprint
from .reading import Dataset, Options, divide, open_source, read_dataset


class Curve(metrics.Curve):
    __doc__ = metrics.Curve.__doc__

    def _repr_html_(self) -> str:
        """In a notebook, a curve is the live panel."""
        from .export.report import notebook_html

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
        others[name] = value if value is None or name in ("flip", "raw_score") else str(value)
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

    `options` are `label`, `score`, `positive`, `weight`, `count`, `where` (a dict), `split`,
    `flip` and `raw_score`.
    """
    return read_dataset(
        open_source(source, labels_file, sheet, encoding, decimal), _options(**options)
    )


def _economics(costs: Costs | None, **figures: Any) -> Economics:
    """Costs in the form that a decision keeps."""

    def stated(price: Any) -> float | str:
        return price if isinstance(price, str) else PER_ROW if np.ndim(price) else float(price)

    if not isinstance(costs, Costs | None):
        raise InputError("Give costs as tt.Costs(fp=..., fn=...).")
    prices: dict[str, Any] = {cell: stated(getattr(costs, cell)) for cell in CELLS} if costs else {}
    return Economics(**prices, review=(costs.review or None) if costs else None, **figures)


def _study(dataset: Dataset, economics: Economics) -> Study:
    if PER_ROW in economics.columns:
        raise InputError("With data from `read`, give a per-row cost as the name of its column.")
    return Study(dataset, economics)


def _plain(label: Any) -> Any:
    value = label.item() if isinstance(label, np.generic) else label
    return value if isinstance(value, bool | int | float | str) else str(value)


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
    note: str = "",
) -> Decision:
    """Choose the threshold that meets a goal; with no goal, the exact best F1.

    A rate target holds on new data with `confidence`; None takes it as observed. `max_review` or
    a review cost asks for a review band. A limit is a number of rows, or a share such as "10%".
    `by` needs data from `read`. Raises `GoalNotMet`.

    >>> tune(Curve([0, 0, 1, 1, 0], [0.001, 0.002, 0.003, 0.004, 0.9])).point
    Point(threshold=0.0025, tn=2, fp=1, fn=0, tp=2)
    """
    per_day = volume or getattr(data, "volume", None)
    max_review = parse_limit(max_review, per_day)
    goal = Goal(
        maximize=maximize or ("fbeta" if beta != 1 else None),
        beta=beta,
        min_precision=min_precision,
        min_recall=min_recall,
        min_specificity=min_specificity,
        max_flagged=parse_limit(max_flagged, per_day),
        confidence=confidence,
        steady=steady,
    )
    economics = _economics(costs, prevalence=prevalence, volume=volume, max_review=max_review)
    if isinstance(data, Dataset):
        study = _study(divide(data).validation, economics)
        return replace(tuning.tune_study(study, goal, by).decision, note=note)
    if not isinstance(data, metrics.Curve) or by:
        raise InputError(
            "Pass a Curve, or data from `read`. A threshold per group needs the latter."
        )
    curve = data.in_production(prevalence, volume) if economics.is_production else data
    ledger = Ledger(curve, costs) if costs else None
    band = tuning.find_band(ledger, goal, max_review) if economics.wants_band else None
    return Decision(
        shared=curve.at(band.threshold)
        if band
        else choose(curve, goal, None if goal.maximize else ledger).point,
        positive_label=_plain(curve.pos_label),
        negative_label=_plain(curve.neg_label),
        is_float32=curve.scores.dtype == np.float32,
        has_both_signs=bool(curve.lowest < 0 < curve.highest),
        goal=goal,
        economics=replace(economics, prevalence=curve.prevalence, volume=curve.volume),
        fingerprint=fingerprint(curve),
        note=note,
        review=curve.at(band.review_threshold) if band else None,
    )


def evaluate(
    data: Dataset,
    threshold: float | None = None,
    *,
    by: str | None = None,
    review_threshold: float | None = None,
    costs: Costs | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
) -> Result:
    """What `threshold-tuner evaluate --json` prints, for data from `read`."""
    if not isinstance(data, Dataset):
        raise InputError("Pass data from `read`. For a Curve, use its `at` method.")
    study = _study(data, _economics(costs, prevalence=prevalence, volume=volume))
    return evaluating.evaluate(study, threshold, by, review_threshold)


def compare(
    y_true: ArrayLike,
    scores: Mapping[str, ArrayLike],
    *,
    pos_label: Any = None,
    sample_weight: ArrayLike | None = None,
    threshold: float | None = None,
    costs: Costs | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
    **goal: Any,
) -> Result:
    """What `threshold-tuner compare --json` prints. `goal` is as for `tune`."""
    if not hasattr(scores, "items"):
        raise InputError(
            "Give the scores by model, such as {'old': old_scores, 'new': new_scores}."
        )
    curves = {
        name: Curve(y_true, values, pos_label, sample_weight).in_production(prevalence, volume)
        for name, values in scores.items()
    }
    ledgers = {name: Ledger(curve, costs) for name, curve in curves.items() if costs}
    goal["max_flagged"] = parse_limit(goal.get("max_flagged"), volume)
    return comparing.compare(curves, Goal(**goal), ledgers, threshold)


def check(decision: Decision | str | os.PathLike[str], source: Any, **options: Any) -> Result:
    """What `threshold-tuner check --json` prints. `options` are as for `read`."""
    table = open_source(
        source, *(options.pop(key, None) for key in ("labels_file", "sheet", "encoding", "decimal"))
    )
    saved = decision if isinstance(decision, Decision) else Decision.load(decision)
    return checking.check(saved, table, _options(**options))
