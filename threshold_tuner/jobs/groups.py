"""Thresholds for each group, such that the rule as a whole meets the goal."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from threshold_tuner.metrics import GoalNotMet
from threshold_tuner.model import Message, Outcome, Plan, Rule, Sample, Segment, Thresholds

from .evaluating import measure
from .picking import pick, steady_as_it_is, try_pick, within_limits
from .promising import could_miss, for_each_part

ENOUGH_POSITIVES = 30  # to tell a group whose scores are weak from one that is only small


@dataclass(frozen=True)
class _Layout:
    own: dict[str, Thresholds]
    pool: Segment | None = None  # the other groups' rows
    shared: Thresholds | None = None  # None when no target rests on the pool
    silenced: tuple[str, ...] = ()  # those of `own` that flag nothing


def _pooled(
    sample: Sample, plan: Plan, own: dict[str, Thresholds], rest: list[str]
) -> _Layout | None:
    """One threshold for the `rest`. Ever more of the smallest other groups join until it holds."""
    if not rest:
        return _Layout(own)
    if not could_miss((pool := sample.pooled(rest, plan)).curve, plan.goal):
        return _Layout(own, pool)
    groups = sample.segments(plan)
    by_size = sorted(own, key=lambda name: groups[name].curve.rows)
    for joining in sorted({min(2**step // 2, len(own)) for step in range(16)}):
        pool = sample.pooled([*rest, *by_size[:joining]], plan)
        if shared := try_pick(pool, plan):
            staying = set(by_size[joining:])
            return _Layout({name: own[name] for name in own if name in staying}, pool, shared)
    return None


def _layouts(sample: Sample, plan: Plan) -> Iterator[_Layout]:
    """The ways found to meet the rate targets."""
    groups = sample.segments(plan)
    own = {name: found for name, group in groups.items() if (found := try_pick(group, plan))}
    rest = [name for name in groups if name not in own]
    if layout := _pooled(sample, plan, own, rest):
        yield layout
    weak = tuple(name for name in rest if groups[name].curve.positive.rows(0) >= ENOUGH_POSITIVES)
    can_silence = plan.goal.rates and not plan.goal.edges[0].rates and not plan.is_band
    if not (own and weak and can_silence) or (layout and layout.own == own):
        return
    if quiet := _pooled(sample, plan, own, [name for name in rest if name not in weak]):
        nothing = {name: Thresholds(groups[name].curve.shorten(np.inf)[0]) for name in weak}
        yield _Layout({**quiet.own, **nothing}, quiet.pool, quiet.shared, weak)


def _value(layout: _Layout, groups: dict[str, Segment], plan: Plan) -> float:
    parts = [measure(groups[name], thresholds) for name, thresholds in layout.own.items()]
    parts += [measure(layout.pool, layout.shared)] if layout.pool and layout.shared else []
    return goal_value(Outcome.sum(parts, Thresholds(0.0)), plan)


def goal_value(total: Outcome, plan: Plan) -> float:
    """Higher is better."""
    metric = plan.goal.metric
    if plan.minimises_cost and total.bill:
        return -total.bill.total
    return float(metric(total.point.counts)) if metric else -total.point.flagged


def _limited(sample: Sample, plan: Plan, layout: _Layout, shared: Thresholds) -> Rule:
    groups, whole = sample.segments(plan), sample.curve(plan)
    names = [name for name in layout.own if name not in layout.silenced]
    segments, flagged, reviewed = [groups[name] for name in names], 0.0, 0.0
    if layout.pool and layout.shared:
        segments.append(layout.pool)
    elif layout.pool:
        settled = measure(layout.pool, shared)
        flagged, reviewed = settled.held.flagged, settled.reviewed.flagged
    found = within_limits(segments, plan, whole.size, flagged, reviewed)
    own = layout.own | dict(zip(names, found, strict=False))
    return sample.rule(found[-1] if layout.shared else shared, own)


def one_for_all(sample: Sample, plan: Plan) -> Thresholds | None:
    """The best that the goal allows without groups."""
    return sample.memo.get(("one", plan), lambda: try_pick(sample.whole(plan), plan, limited=True))


def choose_by_group(sample: Sample, plan: Plan) -> Rule:
    each_part = for_each_part(sample, plan)
    groups, layouts = sample.segments(plan), list(_layouts(sample, each_part))
    if not any(layout.own for layout in layouts):
        try:
            return sample.rule(pick(sample.whole(plan), plan))
        except GoalNotMet as error:
            reasons = [Message("not by group", column=plan.by), *error.reasons]
            raise GoalNotMet(reasons, None, error.closest, error.more_positives) from None
    best = max(layouts, key=lambda each: _value(each, groups, plan)) if layouts[1:] else layouts[0]
    # Unless some rows here need it, the shared threshold is only for groups that were not seen.
    shared = best.shared or one_for_all(sample, plan)
    if shared is None:
        tuned = (name for name in best.own if name not in best.silenced)
        shared = best.own[max(tuned, key=lambda name: groups[name].curve.rows)]
    unlimited = sample.rule(shared, best.own)
    if (plan.max_flagged, plan.max_review) == (None, None) or steady_as_it_is(
        unlimited, sample, plan
    ):
        return unlimited
    try:
        return _limited(sample, each_part, best, shared)
    except GoalNotMet:  # targets in every group can take more rows than targets in all together
        if one := one_for_all(sample, plan):
            return sample.rule(one)
        raise
