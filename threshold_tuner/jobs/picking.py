"""Thresholds for one segment, and for several that share the plan's limits."""

import math
from collections.abc import Sequence
from dataclasses import replace

from threshold_tuner.metrics import (
    ROUNDING,
    GoalNotMet,
    InputError,
    Ledger,
    Limit,
    Menu,
    Sharing,
    band_menu,
    best_band,
    best_threshold,
    costs_of_targets,
    rows_allowed,
    threshold_menu,
)
from threshold_tuner.model import Message, Plan, Rule, Sample, Segment, Thresholds

from .evaluating import count


def ledger_to_choose_by(segment: Segment, plan: Plan) -> Ledger | None:
    return segment.ledger if plan.minimises_cost else None


def _band_ledger(segment: Segment, plan: Plan) -> Ledger:
    return segment.ledger or Ledger(segment.curve, costs_of_targets(plan.goal))


def pick(segment: Segment, plan: Plan, limited: bool = True, explain: bool = True) -> Thresholds:
    """The best for these rows on their own. Raises `GoalNotMet`."""
    goal = plan.goal if limited else plan.goal.with_target("flagged", None)
    if plan.is_band:
        capacity = plan.max_review if limited else None
        review, flag = best_band(_band_ledger(segment, plan), goal, capacity, explain)
        return Thresholds(flag, review)
    choice = best_threshold(segment.curve, goal, ledger_to_choose_by(segment, plan), explain)
    return Thresholds(choice.threshold)


def try_pick(segment: Segment, plan: Plan, limited: bool = False) -> Thresholds | None:
    try:
        return pick(segment, plan, limited, explain=False)
    except GoalNotMet, InputError:  # one class, or a metric that is nowhere defined
        return None


def menu(segment: Segment, plan: Plan) -> Menu:
    if plan.is_band:
        return band_menu(_band_ledger(segment, plan), plan.goal.with_target("flagged", None))
    return threshold_menu(segment.curve, plan.goal, ledger_to_choose_by(segment, plan))


def _shared_out(
    menus: list[Menu], most: Limit, total: float, taken: float, for_reviews: bool
) -> list[list[float]]:
    """`taken` of the limit is gone already, to rows whose thresholds are settled."""
    sharing = Sharing(menus, for_reviews)
    if (found := sharing.within(rows_allowed(most, total) - taken)) is None:
        raise too_low(sharing.fewest + taken, most, for_reviews)
    return found


def steady_as_it_is(rule: Rule, sample: Sample, plan: Plan) -> bool:
    """Whether steady picks that were made with no limit keep to it anyway."""
    if not (plan.steady and (plan.maximize or plan.minimises_cost)):
        return False
    total = count(rule, sample, plan).total
    assert total and plan.max_flagged is not None
    return total.point.flagged <= rows_allowed(plan.max_flagged, total.point.counts.size)


def steadied(segment: Segment, plan: Plan, thresholds: Thresholds) -> Thresholds:
    """With the steady pick, the one that flags no more than the segment's part of a limit."""
    part = segment.curve.at(thresholds.flag).flagged if plan.steady else 0
    return pick(segment, replace(plan, max_flagged=part)) if part else thresholds


def too_low(needed: float, limit: Limit, for_reviews: bool = False) -> GoalNotMet:
    rows = math.ceil(needed - 1e-9)
    reason = Message("shared limit too low", rows=rows, limit=limit)
    return GoalNotMet([reason], closest={"reviewed" if for_reviews else "flagged": rows})


def within_limits(
    segments: Sequence[Segment], plan: Plan, total: float, flagged: float, reviewed: float
) -> list[Thresholds]:
    """The best thresholds in all. Other rows take `flagged` and `reviewed` of the limits."""
    menus, found = [menu(segment, plan) for segment in segments], []
    if plan.max_flagged is not None:
        found = _shared_out(menus, plan.max_flagged, total, flagged, False)
    if plan.max_review is not None:
        if found:  # each keeps to its part of the first limit
            parts = (m.curve.at(lower).flagged for m, (lower, _) in zip(menus, found, strict=True))
            pairs = zip(menus, parts, strict=True)
            menus = [each.flagging_at_most(part * (1 + ROUNDING)) for each, part in pairs]
        found = _shared_out(menus, plan.max_review, total, reviewed, True)
    return [
        steadied(segment, plan, Thresholds(flag, review if plan.is_band else None))
        for segment, (review, flag) in zip(segments, found, strict=True)
    ]
