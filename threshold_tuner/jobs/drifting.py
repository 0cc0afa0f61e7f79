"""What is said about a rule when the rates have moved over time."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import (
    RATE_TARGETS,
    Drift,
    GoalNotMet,
    InputError,
    find_change,
    find_drift,
)
from threshold_tuner.model import (
    ALL,
    Counted,
    Evaluation,
    Message,
    Moved,
    Plan,
    Remedy,
    Rule,
    Sample,
)
from threshold_tuner.reading import Dataset

from .choosing import choose, for_the_present
from .evaluating import count, evaluate
from .promising import promised_parts
from .results import Present

WORTH_A_HINT = 0.03  # of a rate


def _drifts(rule: Rule, sample: Sample, plan: Plan) -> list[tuple[Drift, str, str]]:
    """With its rate and its segment, the one that matters most first."""
    if not plan.goal.is_confident or sample.any_curve.days is None:
        return []
    goal, parts = promised_parts(rule, sample, plan)
    found = [
        (drift, rate, name)
        for name, (segment, _) in parts.items()
        for rate, target in goal.rates.items()
        if (drift := find_drift(segment.curve, rate, target, goal.risk))
    ]
    return sorted(found, key=lambda each: (each[0].is_worse, each[0].latest), reverse=True)


def moved(rule: Rule, sample: Sample, plan: Plan) -> Moved | None:
    found = _drifts(rule, sample, plan)
    return next((Moved(rate, str(d.latest), d.is_worse) for d, rate, _ in found), None)


def _on_latest(sample: Sample, day: np.datetime64, plan: Plan) -> tuple[Sample, Plan]:
    """A set prevalence needs both classes, which a few days may lack."""
    latest = sample.since(day)
    has_both = all(curve.has_both_classes for curve in latest.curves.values())
    return latest, plan if has_both else replace(plan, prevalence=None)


def present(rule: Rule, sample: Sample, plan: Plan) -> Present | None:
    """For the answer to a promise, if it had to allow for a change."""
    if not (change := moved(rule, sample, plan)):
        return None
    names = list(dict.fromkeys(name for _, _, name in _drifts(rule, sample, plan) if name != ALL))
    latest, counting = _on_latest(sample, np.datetime64(change.since), plan)
    undated = replace(sample, curves={name: c.undated for name, c in sample.curves.items()})
    try:
        whole_period = choose(undated, plan)
    except GoalNotMet, InputError:
        whole_period = None
    return Present(
        moved=change,
        segments=names if rule.is_per_class or len(names) < len(rule.own) else [],
        latest_rows=latest.any_curve.rows,
        latest=None if rule.is_per_class else count(rule, latest, counting).total,
        whole_period=whole_period,
        whole_period_latest=count(whole_period, latest, counting).total if whole_period else None,
    )


def hints(rule: Rule, dataset: Dataset, sample: Sample, plan: Plan) -> Iterator[Message]:
    """A goal with no promise is met on all the rows, so the user is told if they have changed."""
    if not dataset.curve.rows:
        return
    if dataset.days is None:
        if dataset.date_column and plan.goal.is_confident:
            yield Message("dates unused", why=dataset.why_undated)
        return
    if tightened := for_the_present(sample, plan)[1]:
        yield tightened
    if tightened or plan.goal.is_confident or rule.is_per_class:
        return
    flags = sample.as_flags(rule, plan) if rule.own else sample.curve(plan)
    for rate in ("precision", "recall"):
        cut = 0.5 if rule.own else rule.thresholds().flag
        if (day := find_change(flags, rate, cut, either_way=True)) is not None:
            totals = (count(rule, each, Plan()).total for each in (sample, sample.since(day)))
            was, now = (getattr(total.point, rate) for total in totals if total)
            if abs(now - was) >= WORTH_A_HINT:
                since = Remedy("since", str(day))
                yield Message("rates moved", rate=rate, was=was, now=now, day=day, since=since)
                return


def _worse_since(rule: Rule, sample: Sample, plan: Plan, found: Evaluation) -> np.datetime64 | None:
    """The latest day from which something that is checked has been worse."""
    watched: dict[tuple[str, Counted, str], None] = {}
    for check in found.checks:
        if check.segment == ALL or rule.is_per_class:
            name = check.finding.metric
            is_rate = name in (*RATE_TARGETS, "flagged_rate")
            for rate in [name] if is_rate else ["precision", "recall"]:
                watched[check.segment, check.rows, rate] = None
    days = (
        find_change(sample.curves[name], rate, rule.thresholds(name).flag)
        if name
        else find_change(sample.as_flags(rule, plan, rows), rate, 0.5)
        for name, rows, rate in watched
    )
    return max((day for day in days if day is not None), default=None)


def with_latest(
    rule: Rule, sample: Sample, plan: Plan, before: Evaluation, found: Evaluation
) -> Evaluation:
    """New rows that have got worse as they went are judged by their latest days too."""
    is_dated = sample.any_curve.days is not None
    if not is_dated or (day := _worse_since(rule, sample, plan, found)) is None:
        return found
    late = evaluate(rule, *_on_latest(sample, day, plan), before).checks
    kept = (
        c for c in late if c.finding.status != "undefined" and (rule.is_per_class or not c.segment)
    )
    return replace(found, checks=[*found.checks, *(replace(c, since=str(day)) for c in kept)])
