"""Changes to the plan."""

from dataclasses import replace
from typing import Any

import numpy as np

from threshold_tuner.dashboard.view import View
from threshold_tuner.dashboard.work import Step, Work
from threshold_tuner.jobs.planning import make_plan
from threshold_tuner.metrics import RATE_TARGETS, GoalNotMet, InputError
from threshold_tuner.model import Message, Plan, Price

COST, HAND, TARGETS = "cost", "hand", "targets"  # the aims that are not metrics
STARTING_COSTS: dict[str, Any] = {"cost_fp": 1.0, "cost_fn": 5.0}
USUAL_BETA, USUAL_TARGET = 2.0, 0.9

_DEFAULT = Plan()
_ASKS_FOR_A_GOAL = (*(f"min_{name}" for name in RATE_TARGETS), "max_flagged", "maximize")
_BAND, _GREY_ZONE = ("cost_review", "max_review"), ("min_recall", "min_specificity")
_SHAPES = ("by", "per_class", "cost_review", "max_review")
# When a plan is refused for this reason, those of these settings that were not just set give way.
_GIVES_WAY: dict[str, list[tuple[str, ...]]] = {
    "band with a metric": [("maximize", "beta"), ("steady",), ("cost_review", "max_review")],
    "needs one class": [("per_class",), ("by",), ("cost_review", "max_review"), ("prevalence",)],
}


def aim_of(plan: Plan) -> str:
    if plan.by_hand:
        return HAND
    return plan.maximize or (COST if plan.prices else TARGETS if plan.goal.targets else "f1")


def _is_set(plan: Plan, name: str) -> bool:
    return bool(getattr(plan, name) != getattr(_DEFAULT, name))


def _with_room(old: Plan, changes: dict[str, Any]) -> tuple[Plan, list[Message]]:
    try:
        return make_plan(old, **changes), []
    except InputError as error:
        pairs = _GIVES_WAY.get(error.message.kind, ())
        in_the_way = [
            names
            for names in pairs
            if changes.keys().isdisjoint(names) and any(_is_set(old, name) for name in names)
        ]
        if "per_class" not in changes and error.message.kind == "needs one class":
            in_the_way = in_the_way[:1]
        if not in_the_way:
            raise
        cleared = {name: getattr(_DEFAULT, name) for names in in_the_way for name in names}
        plan, told = _with_room(old, changes | cleared)
        settings = [names[0] for names in in_the_way]
        return plan, [Message("gave way", settings=settings, why=error.message), *told]


def with_a_goal(plan: Plan) -> tuple[Plan, list[Message]]:
    """A plan that asks for nothing is by hand or, as groups and classes need a goal, best F1."""
    if plan.by_hand or plan.maximize or plan.goal.targets or plan.prices:
        return plan, []
    if plan.is_one_threshold:
        return replace(plan, by_hand=True), []
    return replace(plan, maximize="f1"), [Message("goal is f1")]


def _is_same_goal(old: Plan, new: Plan) -> bool:
    """Whether only costs, production figures or test rows differ."""
    shapes = ((p.goal, p.by_hand, p.by, p.per_class, p.is_band, p.max_review) for p in (old, new))
    return len(set(shapes)) == 1


def settled(view: View, work: Work, told: list[Message]) -> Step:
    """The thresholds stay where they were for as long as the goal cannot be met."""
    before, told = view.work, list(told)
    if work.standing is None and isinstance(view.of(work).answer, GoalNotMet):
        work = replace(work, standing=before.standing or view.rule, is_entered=before.is_entered)
    after = view.of(work)
    if before.is_entered and work.standing is None and (view.absent or after.rule != view.rule):
        told.append(Message("hand gave way", threshold=view.curve.as_written(view.thresholds.flag)))
    elif before.is_entered and (view.plan.by, view.plan.per_class) != (
        work.plan.by,
        work.plan.per_class,
    ):
        told.append(Message("carried over"))
    if work.standing and work.plan.test_share:
        is_new_draw = not np.array_equal(
            np.asarray(view.dataset.rows), np.asarray(after.dataset.rows)
        )
        return Step(replace(work, saw_test_rows=view.saw_test_rows or is_new_draw), tuple(told))
    return Step(replace(work, saw_test_rows=False), tuple(told))


def set_plan(view: View, *, follow: bool = False, **changes: Any) -> Step:
    """Thresholds set by hand stay, unless the goal or the shape changes, or with `follow`."""
    work, old = view.work, view.plan
    switched_on = {
        name for name, value in changes.items() if value is not None and value is not False
    }
    new_shapes = [name for name in _SHAPES if name in switched_on and not _is_set(old, name)]
    if new_shapes or not switched_on.isdisjoint(_ASKS_FOR_A_GOAL):
        changes["by_hand"] = False
    is_one_cut = old.is_grey_zone and any(changes.get(name, 1) is None for name in _GREY_ZONE)
    plan, told = _with_room(old, {**dict.fromkeys(_BAND * is_one_cut), **changes})
    told += [Message("grey zone off")] * is_one_cut
    plan, more = with_a_goal(plan)
    if plan.minimises_cost and not old.minimises_cost and "maximize" not in changes:
        more.append(Message("goal is cost"))
    if plan.by_hand:  # nothing else would keep them in place
        work = replace(work, standing=work.standing or (None if old.by_hand else view.rule))
    elif follow or not work.is_entered or not _is_same_goal(old, plan):
        work = replace(work, standing=None, is_entered=False)
    return settled(view, replace(work, plan=plan), [*told, *more])


def _costs_in_view(plan: Plan) -> dict[str, Any]:
    """The starting costs are only a demonstration. They join the plan once they are acted on."""
    return {} if plan.prices else STARTING_COSTS


def set_aim(view: View, aim: str) -> Step:
    if aim == HAND:
        return set_plan(view, by_hand=True, maximize=None, beta=1.0)
    beta = 1.0 if aim != "fbeta" else view.plan.beta if view.plan.maximize == aim else USUAL_BETA
    metric = None if aim in (COST, TARGETS) else aim
    costs = _costs_in_view(view.plan) if aim == COST else {}
    return set_plan(view, follow=True, by_hand=False, maximize=metric, beta=beta, **costs)


def set_cost(view: View, cell: str, price: Price | None) -> Step:
    costs: dict[str, Any] = _costs_in_view(view.plan) | {f"cost_{cell}": price}
    return set_plan(view, **costs)


def set_band(view: View, is_on: bool) -> Step:
    if not is_on:
        return set_plan(view, cost_review=None, max_review=None)
    costs = _costs_in_view(view.plan)
    alarm = costs.get("cost_fp", view.plan.cost_fp)
    return set_plan(view, **costs, cost_review=alarm / 4 if isinstance(alarm, float) else 1.0)


def set_grey_zone(view: View, is_on: bool) -> Step:
    """A target that is not set yet starts at a usual one."""
    if not is_on:
        return set_band(view, False)
    plan = view.plan
    no_costs: dict[str, Any] = {f"cost_{cell}": None for cell in plan.prices}
    rates: dict[str, Any] = {name: getattr(plan, name) or USUAL_TARGET for name in _GREY_ZONE}
    step = set_plan(view, **no_costs | rates, cost_review=0.0)
    return Step(step.work, (*[Message("costs dropped")] * bool(no_costs), *step.told))
