"""Promises for several groups or classes, which hold together at the stated confidence."""

import math
from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import PASSING_RATES, Curve, Goal
from threshold_tuner.model import ALL, SHARING, Plan, Rule, Sample, Segment, Thresholds

_OF_NEGATIVES = ("specificity", "npv")  # the rates whose right answers are negatives


def could_miss(curve: Curve, goal: Goal) -> bool:
    """Whether these rows could pull a rate below its target."""
    return any(
        len(curve.positive if name in PASSING_RATES else curve.negative) for name in goal.rates
    )


def _most_promises(curves: list[Curve], goal: Goal) -> int:
    """Groups that are too small for a promise whatever their scores make one, together."""
    evidence = np.min(
        [
            [
                -math.log(target) * (c.negative if name in _OF_NEGATIVES else c.positive).rows(0)
                for c in curves
            ]
            for name, target in goal.rates.items()
        ],
        axis=0,
    )
    promises = np.arange(1, len(curves) + 1)
    too_small = np.sort(evidence).searchsorted(np.log(promises / goal.risk) - 1e-9)
    return int(promises[len(curves) - too_small + (too_small > 0) <= promises][0])


def for_each_part(sample: Sample, plan: Plan) -> Plan:
    """The plan with the part of the risk that each group or class may take."""
    if not (plan.goal.is_confident and (segments := sample.segments(plan))):
        return plan
    assert plan.confidence
    curves = [segment.curve for segment in segments.values()]
    parts = (
        sum(curve.has_both_classes for curve in curves)
        if plan.per_class
        else _most_promises(curves, plan.goal)
    )
    return replace(plan, confidence=1 - (1 - plan.confidence) / parts) if parts > 1 else plan


def promised_parts(
    rule: Rule, sample: Sample, plan: Plan
) -> tuple[Goal, dict[str, tuple[Segment, Thresholds]]]:
    """The rate targets, and each set of rows that has to meet them, with its thresholds."""
    if not rule.own:
        return plan.goal.only(*plan.goal.rates), {ALL: (sample.whole(plan), rule.thresholds())}
    goal, segments = for_each_part(sample, plan).goal.only(*plan.goal.rates), sample.segments(plan)
    parts = {name: (segments[name], own) for name, own in rule.own.items() if name in segments}
    if rule.grouping:
        if rest := [name for name in segments if name not in rule.own]:
            parts[SHARING] = sample.pooled(rest, plan), rule.thresholds()
        parts = {name: part for name, part in parts.items() if could_miss(part[0].curve, goal)}
    return goal, parts
