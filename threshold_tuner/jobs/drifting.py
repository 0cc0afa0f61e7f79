"""What is said about a rule when the rates have moved over time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import METRICS, Drift, GoalNotMet, InputError, find_drift
from threshold_tuner.model import ALL, Message, Plan, Remedy, Rule, Sample
from threshold_tuner.reading import Dataset, sample_for

from .choosing import choose
from .evaluating import count
from .promising import promised_parts
from .results import Present

LATEST_SHARE = 0.2  # of the rows stand for the present in what is shown
HINT_RISK = 0.01
WORTH_A_HINT = 0.03  # of a rate


def _latest_day(dataset: Dataset, since: np.datetime64) -> np.datetime64:
    days = dataset.days
    assert days is not None
    some = days[:: len(days) // 50_000 + 1]
    found = np.quantile(some[~np.isnat(some)].view(np.int64), 1 - LATEST_SHARE, method="lower")
    return max(since, np.datetime64(int(found), "D"))


def _rows_from(dataset: Dataset, day: np.datetime64, rule: Rule, plan: Plan) -> Sample:
    latest = dataset.memo.get(
        day, lambda: dataset.subset(np.flatnonzero(dataset.curve.is_since(day)))
    )
    return sample_for(latest, rule, plan)


def _drifts(rule: Rule, sample: Sample, plan: Plan) -> Iterator[tuple[str, str, Drift]]:
    goal, parts = promised_parts(rule, sample, plan)
    for name, (segment, _) in parts.items():
        for rate, target in goal.rates.items():
            if drift := find_drift(segment.curve, rate, target, goal.risk):
                yield name, rate, drift


def present(rule: Rule, dataset: Dataset, sample: Sample, plan: Plan) -> Present | None:
    """For the answer to a promise, if it had to allow for a change."""
    if not plan.goal.is_confident or not (found := list(_drifts(rule, sample, plan))):
        return None
    _, rate, drift = max(found, key=lambda each: (each[2].is_worse, each[2].since))
    names = list(dict.fromkeys(name for name, _, _ in found if name != ALL))
    day = _latest_day(dataset, drift.since)
    latest, counting = _rows_from(dataset, day, rule, plan), Plan(per_class=plan.per_class)
    curve = next(iter(latest.curves.values()))
    if curve.has_both_classes:
        counting = replace(counting, prevalence=plan.prevalence)
    undated = replace(sample, curves={name: c.undated for name, c in sample.curves.items()})
    try:
        whole_period = choose(sample.memo.get("undated", lambda: undated), plan)
    except (GoalNotMet, InputError):
        whole_period = None
    return Present(
        rate=rate,
        drift=drift,
        segments=names if rule.is_per_class or len(names) < len(rule.own) else [],
        latest_day=day,
        latest_rows=curve.rows,
        latest=count(rule, latest, counting).total,
        whole_period=whole_period,
        whole_period_latest=count(whole_period, latest, counting).total if whole_period else None,
    )


def hints(rule: Rule, dataset: Dataset, sample: Sample, plan: Plan) -> Iterator[Message]:
    """A goal with no promise is met on all the rows, so the user is told if they have changed."""
    if dataset.days is None:
        if dataset.date_column and plan.goal.is_confident:
            yield Message("dates unused", why=dataset.why_undated)
        return
    if plan.goal.is_confident or rule.is_per_class:
        return
    curve, threshold = sample.curve(plan), rule.thresholds().flag
    counts = curve.tally(curve.locate(threshold))
    for rate in ("precision", "recall"):
        value = float(METRICS[rate](counts))
        if 0 < value < 1 and (drift := find_drift(curve, rate, value, HINT_RISK)):
            day = _latest_day(dataset, drift.since)
            sets = (sample, _rows_from(dataset, day, rule, plan))
            totals = (count(rule, each, Plan()).total for each in sets)
            was, now = (getattr(total.point, rate) for total in totals if total)
            if abs(now - was) >= WORTH_A_HINT:
                since = Remedy("since", str(day))
                yield Message("rates moved", rate=rate, was=was, now=now, day=day, since=since)
                return
