"""From a plan to a rule, and whether a rule that was set by hand would do as well."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from threshold_tuner.metrics import (
    ROUNDING,
    Choice,
    Goal,
    GoalNotMet,
    InputError,
    Region,
    best_threshold,
    rows_allowed,
    search,
    unknown,
)
from threshold_tuner.model import Evaluation, Message, Plan, Rule, Sample, Segment, Thresholds

from .classes import choose_by_class
from .groups import choose_by_group
from .judging import limits_of
from .outlook import decides, not_promised
from .picking import ledger_to_choose_by, pick
from .promising import promised_parts
from .workload import daily_limits, present_flags

MOST_TIGHTENINGS = 5


def _single_choice(sample: Sample, plan: Plan) -> Choice:
    whole = sample.whole(plan)
    curve, ledger = whole.curve, ledger_to_choose_by(whole, plan)
    if (labelling := sample.labelling) and decides(labelling, plan):
        if not labelling.choice:
            raise not_promised(labelling)
        return replace(labelling.choice, curve=curve, goal=plan.goal)
    return sample.memo.get(
        (curve, plan.goal, ledger), lambda: best_threshold(curve, plan.goal, ledger)
    )


def _choose(sample: Sample, plan: Plan) -> Rule:
    # One threshold's search knows that too, and may have a labelling to speak for it.
    is_wider = plan.minimises_cost or (plan.goal.needs_recall and not plan.is_one_threshold)
    if is_wider and sample.any_curve.is_blind:
        raise unknown(sample.any_curve)
    if plan.per_class:
        return choose_by_class(sample, plan)
    if plan.by:
        return choose_by_group(sample, plan)
    if plan.is_band:
        return sample.rule(pick(sample.whole(plan), plan))
    return sample.rule(Thresholds(_single_choice(sample, plan).threshold))


def _tightened(sample: Sample, plan: Plan) -> tuple[Plan, Message | None]:
    tight, why = plan, None
    with suppress(GoalNotMet, InputError):
        for _ in range(MOST_TIGHTENINGS):
            rule, lower = _choose(sample, tight), dict[str, Any]()
            for rows, limit in daily_limits(rule, plan):
                flags, day = present_flags(rule, sample, plan, rows)
                if day is not None and (now := flags.at(0.5).flagged) > limit * (1 + ROUNDING):
                    overall = sample.as_flags(rule, plan, rows).at(0.5).flagged
                    name = "max_review" if rows == "reviewed" else "max_flagged"
                    lower[name] = float(f"{overall * limit / now * 0.995:.4g}")
                    why = Message("load has risen", day=day)
            if not lower:
                break
            tight = replace(tight, **lower)
    return tight, why


def for_the_present(sample: Sample, plan: Plan) -> tuple[Plan, Message | None]:
    """Where the load has risen, daily limits are lowered until the latest rows keep to them."""
    has_daily_limit = plan.volume and limits_of(plan, plan.is_band)
    if not has_daily_limit or sample.any_curve.days is None:
        return plan, None
    return sample.memo.get(("present", plan), lambda: _tightened(sample, plan))


def single_choice(sample: Sample, plan: Plan) -> Choice:
    """For a plan of one threshold: its answer, with the alternatives. Raises `GoalNotMet`."""
    return _single_choice(sample, for_the_present(sample, plan)[0])


def choose(sample: Sample, plan: Plan) -> Rule:
    """Raises `GoalNotMet`."""
    tight, why = for_the_present(sample, plan)
    try:
        return _choose(sample, tight)
    except GoalNotMet as error:
        if why is None:
            raise
        # What it found closest is for the lowered limit, which nobody asked for.
        raise GoalNotMet([why, Message("all out of reach", targets=plan.goal.targets)]) from error


def region(sample: Sample, segment: Segment, goal: Goal) -> Region:
    """Where a segment's rows meet the targets."""
    return sample.memo.get((segment.curve, goal), lambda: search(segment.curve, goal)[1])


def _promises(sample: Sample, segment: Segment, thresholds: Thresholds, goal: Goal) -> bool:
    curve = segment.curve
    if goal.is_confident and not curve.has_both_classes:
        return False
    edges = zip(goal.edges, (thresholds.lowest, thresholds.flag), strict=True)
    return all(region(sample, segment, edge).holds(curve, at) for edge, at in edges if edge.rates)


def meets_goal(rule: Rule, sample: Sample, plan: Plan, evaluation: Evaluation) -> bool:
    """Whether these rows support every target at the rule's thresholds, as `choose` asks."""
    if total := evaluation.total:
        for rows, limit in limits_of(for_the_present(sample, plan)[0], rule.is_band):
            point = total.counting(rows)
            if point.flagged > rows_allowed(limit, point.counts.size) * (1 + ROUNDING):
                return False
    if plan.is_one_threshold and plan.goal.targets:
        with suppress(GoalNotMet, InputError):
            choice = single_choice(sample, plan)
            return bool(choice.region.holds(choice.curve, rule.thresholds().flag))
        return False
    if not plan.goal.rates:
        return True
    goal, found = promised_parts(rule, sample, plan)
    parts = list(found.values())
    if rule.grouping and rule.own and not goal.edges[0].rates and total and total.point.flagged:
        # A group that flags nothing takes nothing from the others' precision.
        parts = [(segment, own) for segment, own in parts if segment.curve.at(own.flag).flagged]
    return all(_promises(sample, segment, own, goal) for segment, own in parts)
