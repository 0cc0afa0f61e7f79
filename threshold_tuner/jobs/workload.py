"""A day's flags and reviews, beside a daily limit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import (
    Curve,
    Load,
    daily_load,
    daily_swing,
    find_change,
    rows_allowed,
    since,
)
from threshold_tuner.model import Counted, Decision, Plan, Rule, Sample

from .judging import limits_of

BUSIER = 1.1  # so many times the rows a day are more than a calendar's accidents


def daily_limits(rule: Rule, plan: Plan) -> Iterator[tuple[Counted, float]]:
    for rows, limit in limits_of(plan, rule.is_band) if plan.volume else ():
        yield rows, rows_allowed(limit, plan.volume or 0)


def present_flags(
    rule: Rule, sample: Sample, plan: Plan, rows: Counted
) -> tuple[Curve, np.datetime64 | None]:
    """Which rows count against a limit. If their share has changed, only from the day given."""
    flags = sample.as_flags(rule, plan, rows).as_scored
    if (day := find_change(flags, "flagged_rate", 0.5, either_way=True)) is None:
        return flags, None
    latest = since(flags, day)
    is_set = plan.prevalence is not None and latest.has_both_classes
    return latest.in_production(plan.prevalence if is_set else None, plan.volume), day


def daily_loads(rule: Rule, sample: Sample, plan: Plan) -> dict[Counted, Load]:
    found = {}
    for rows, limit in daily_limits(rule, plan):
        flags, day = present_flags(rule, sample, plan, rows)
        load = daily_load(flags.at(0.5), limit, daily_swing(flags, flags.scores > 0))
        found[rows] = replace(load, since=None if day is None else str(day))
    return found


def rows_a_day(curve: Curve, plan: Plan) -> float | None:
    """On the days that have any, where a limit makes that matter."""
    if not (plan.volume and limits_of(plan, plan.is_band)) or curve.days is None:
        return None
    dated = curve.days[~np.isnat(curve.days)].view(np.int64)
    days = np.count_nonzero(np.bincount(dated - dated.min())) if len(dated) else 0
    return curve.as_scored.rows * len(dated) / len(curve.scores) / days if days else None


def at_real_volume(decision: Decision, curve: Curve) -> Plan:
    """New rows may be a sample of each day, so their dates can only show that there are more."""
    plan, now = decision.plan, rows_a_day(curve, decision.plan)
    if not (now and plan.volume):
        return plan
    growth = now / max(plan.volume, decision.provenance.rows_a_day or 0)
    return replace(plan, volume=float(round(plan.volume * growth))) if growth > BUSIER else plan
