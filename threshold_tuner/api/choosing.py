"""Choosing a threshold, counting at one, and sizing a study."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

from numpy.typing import ArrayLike

from threshold_tuner.decision import Decision
from threshold_tuner.jobs import (
    deciding,
    reporting,
)
from threshold_tuner.jobs.checking import confirm
from threshold_tuner.jobs.choosing import choose
from threshold_tuner.jobs.describing import look_at
from threshold_tuner.jobs.sizing import size_study
from threshold_tuner.metrics import Costs, Curve, Limit, checked_threshold
from threshold_tuner.summary import Summary

from .call import Call, sample_of_arrays
from .data import Column, is_table, warn


def tune(
    data: Any = None,
    y_score: ArrayLike | None = None,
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
    rule_out: float | None = None,
    rule_in: float | None = None,
    max_review: Limit | None = None,
    by: Column | ArrayLike | None = None,
    test: Any = None,
    test_share: float | None = None,
    seed: int = 0,
    current: float | None = None,
    note: str = "",
    label: Column | None = None,
    score: Column | None = None,
    positive: object = None,
    pos_label: Any = None,
    flip: bool | None = None,
    y_true: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> Decision:
    """Choose the threshold that meets a goal; with no goal, the exact best F1.

    `data` is the labels, beside `y_score`; or a `Curve`, a data frame, a path or data from `read`.
    A rate target holds on new data with `confidence`; None takes it as observed. A limit is a
    number of rows, or a share such as "10%". `rule_out` with `rule_in` asks for a grey zone, and
    `max_review` or a review cost for a review band. `test` rows only confirm, and their verdict is
    the decision's `test`. `current` is the threshold in use today. Raises `GoalNotMet`.

    >>> tune([0, 0, 1, 1, 0], [0.001, 0.002, 0.003, 0.004, 0.9]).point
    Point(threshold=0.0025, tn=2, fp=1, fn=0, tp=2)
    """
    call = Call(locals())
    rows = call.data
    if (
        isinstance(rows, Curve)
        and not rows.is_flipped
        and all(x is None for x in (by, test, test_share))
    ):
        sample = sample_of_arrays(rows, costs, plan := call.plan())
        found = deciding.decide(
            choose(sample, plan), sample, plan, deciding.provenance_of_arrays(rows)
        )
        return Decision(**vars(replace(found, note=note) if note else found))
    dataset, plan = call.prepared()
    split = call.split(dataset, plan)
    found = reporting.chosen(split, plan, note)
    if isinstance(rows, Curve):  # whose classes keep their types
        found = replace(found, provenance=replace(found.provenance, **deciding.labels_of(rows)))
    decision = Decision(**vars(found))
    if is_table(data):  # which the caller has had no chance to look at
        warn(dataset.warnings)
    if split.test and split.test.curve.rows and (test is not None or test_share):
        warn(split.warnings)
        vars(decision)["test"] = Summary.of(confirm(decision, split.test, split.reuses_rows))
    return decision


def evaluate(
    data: Any = None,
    y_score: ArrayLike | Decision | None = None,
    threshold: float | Decision | None = None,
    *,
    review_threshold: float | None = None,
    by: Column | ArrayLike | None = None,
    current: float | None = None,
    costs: Costs | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
    all: bool = False,
    partial_auc: str | float | None = None,
    false_alarm_rate: float | Sequence[float] | None = None,
    fold: Column | ArrayLike | None = None,
    label: Column | None = None,
    score: Column | None = None,
    positive: object = None,
    pos_label: Any = None,
    flip: bool | None = None,
    y_true: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> Summary:
    """What `threshold-tuner evaluate --json` prints. `data` is as for `tune`.

    The threshold may come second, where `data` holds the scores. With a decision in its place, this
    is what `tune --json` prints, such as how stable the threshold is.

    >>> evaluate([0, 1, 1], [0.2, 0.5, 0.9], 0.5).tp, evaluate(Curve([0, 1], [1, 2]), 3).recall
    (2, 0.0)
    """
    given = locals()
    if threshold is None and isinstance(y_score, Real | Decision):
        given |= {"threshold": y_score, "y_score": None}
    call, at = Call(given), given["threshold"]
    if isinstance(at, Decision):
        result = call.reported(at, None).result
    else:
        at = None if at is None else checked_threshold(at)
        result = look_at(*call.prepared(by_hand=True), at, review_threshold)
    return Summary.of(result.asking(call.asked), all)


def plan(
    *,
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    min_ppv: float | None = None,
    min_npv: float | None = None,
    min_recall: float | None = None,
    min_precision: float | None = None,
    width: float | None = None,
    sensitivity: float | None = None,
    specificity: float | None = None,
    ppv: float | None = None,
    npv: float | None = None,
    prevalence: float | None = None,
    confidence: float = 0.95,
    power: float = 0.8,
) -> Summary:
    """How many positives and rows a study needs, to confirm targets or for an interval's `width`.

    `sensitivity`, `specificity`, `ppv` and `npv` are what you expect them to be.

    >>> plan(min_sensitivity=0.9, prevalence=0.1).rows
    290
    """
    given = locals()
    return Summary.of(size_study(given, given.pop("confidence"), given.pop("power")))
