"""The range of a day's flags and reviews, beside a daily limit."""

from __future__ import annotations

from threshold_tuner.metrics import Load, daily_load, daily_swing, rows_allowed
from threshold_tuner.model import Counted, Evaluation, Plan, Rule
from threshold_tuner.reading import Dataset
from threshold_tuner.reading.rows import TableRows

from .judging import limits_of


def daily_loads(
    rule: Rule, dataset: Dataset, plan: Plan, evaluation: Evaluation
) -> dict[Counted, Load]:
    found = {}
    for rows, limit in limits_of(plan, rule.is_band) if plan.volume and evaluation.total else ():
        assert evaluation.total and plan.volume
        swing = None
        if dataset.days is not None:
            actions = rule.apply(TableRows(dataset.table, dataset.rows))
            is_sent = actions.any_flagged & (rows != "reviewed")
            is_sent = is_sent if actions.reviewed is None else is_sent | actions.reviewed
            swing = daily_swing(dataset.curve, is_sent)
        point = evaluation.total.counting(rows)
        found[rows] = daily_load(point, rows_allowed(limit, plan.volume), swing)
    return found
