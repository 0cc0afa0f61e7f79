"""From a goal to a decision."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from threshold_tuner.decision import ADDED_NAMES, ClassRule, Decision
from threshold_tuner.metrics import (
    Band,
    Choice,
    Goal,
    GoalNotMet,
    Group,
    InputError,
    Ledger,
    Limit,
    Point,
    best_band,
    choose,
    combine,
    expected_counts,
    tune_each,
)
from threshold_tuner.reading.grouping import Grouping, grouping_for
from threshold_tuner.reading.problems import listed, quoted
from threshold_tuner.reading.recipe import storage_of

from .evaluating import class_curves, describe_classes, describe_groups, evaluate
from .study import Result, Study


@dataclass(frozen=True)
class Tuned:
    decision: Decision
    result: Result


def decide(
    study: Study, point: Point | None, goal: Goal | None, review_threshold: float | None = None
) -> Decision:
    """The decision to use this point on data like this."""
    dataset = study.dataset
    targets = [dataset.target] if point else dataset.roles.classes.values()
    headings = dict.fromkeys(path[0] for path in dataset.table.paths.values())
    return Decision(
        shared=point,
        positive_label=dataset.target.positive_label if point else None,
        negative_label=dataset.target.negative_name if point else None,
        target=dataset.target if point else None,
        weight_column=dataset.options.weight,
        count_column=dataset.options.count,
        filters=dataset.options.where,
        held_out=dataset.held_out,
        is_float32=dataset.curve.scores.dtype == np.float32,
        has_both_signs=bool(dataset.curve.lowest < 0 < dataset.curve.highest),
        storage=storage_of(dataset.table, [target.score for target in targets]),
        taken_names=tuple(h for h in headings if h.strip().lower().startswith(ADDED_NAMES)),
        goal=goal,
        economics=study.economics,
        fingerprint=dataset.fingerprint,
        review=None if review_threshold is None else study.curve.at(review_threshold),
    )


def describe_choice(choice: Choice) -> Result:
    """The alternatives to a choice, and what to expect from it."""
    goal = choice.goal
    result: Result = {"goal": asdict(goal) | {"lowest_cost": choice.ledger is not None}}
    if goal.is_confident:
        result["observed"] = choice.observed.to_dict()
    else:
        result["expected"] = Point.of(choice.point.threshold, expected_counts(choice)).to_dict()
    if goal.steady and choice.has_trade_off:
        result |= {"exact": choice.exact.to_dict(), "about_as_good": choice.about_as_good}
    if choice.ledger and (ratios := choice.ledger.ratio_range(choice.point.threshold)):
        low, high, is_best = (value.item() for value in ratios)
        result["cost_ratio"] = {
            "given": choice.ledger.miss_to_alarm,
            "low": low,
            "high": None if np.isinf(high) else high,
            "is_best": is_best,
        }
    return result


def find_band(ledger: Ledger | None, goal: Goal, capacity: Limit | None) -> Band:
    if ledger is None:
        raise InputError("A review band needs the costs of errors: --cost-fp and --cost-fn.")
    if goal.targets or goal.maximize or goal.steady:
        raise InputError(
            "A review band is chosen by cost and --max-review alone, with no other goal."
        )
    return best_band(ledger, capacity)


def at_own_thresholds(
    study: Study, groups: Sequence[Group], points: Sequence[Point], shared: Point
) -> Result:
    """The groups at these points, and their sum under `combined`."""
    combined = combine(points, shared.threshold)
    result = describe_groups(study, groups, points, combined)
    result["combined"] = combined.to_dict() | {"threshold": None}
    if study.costs:
        result["combined"]["cost"] = sum(group["cost"] for group in result["groups"].values())
    return result


def tune_groups(study: Study, goal: Goal, grouping: Grouping, one: Tuned, costs: bool) -> Tuned:
    """A threshold for each group that can have one. The others keep the shared threshold."""
    shared = one.decision.point
    groups = study.groups(grouping)
    outcomes = tune_each(groups, goal, study.costs if costs else None)
    found = dict(zip((group.name for group in groups), outcomes, strict=True))
    own = {name: point for name, point in found.items() if isinstance(point, Point)}
    points = [own.get(group.name) or group.curve.at(shared.threshold) for group in groups]
    result = at_own_thresholds(study, groups, points, shared)
    for name, entry in result["groups"].items():
        entry["own_threshold"] = name in own
        if name not in own:
            entry["warnings"] = [f"It keeps the shared threshold, because {found[name]}."]
    combined = combine(points, shared.threshold)
    decision = replace(one.decision, grouping=grouping, groups=own, combined=combined, goal=goal)
    return Tuned(decision, one.result | result)


def _tune_classes(study: Study, goal: Goal) -> Tuned:
    curves, costs = class_curves(study), None if goal.maximize else study.costs
    points: dict[str, Point] = {}
    failures: list[str] = []
    for name, curve in curves.items():
        try:
            if curve.has_both_classes:
                ledger = Ledger(curve, costs) if costs else None
                points[name] = choose(curve, goal, ledger, explain=len(failures) < 5).point
        except GoalNotMet as error:
            failures.append(f"{quoted(name)}: {error}")
    if failures:
        summary = f"The goal is not met for {len(failures)} of {len(curves)} classes."
        raise GoalNotMet([summary, *failures[:5]])
    if not points:
        raise InputError("No class has both positive and negative rows, so none can be tuned.")
    result = describe_classes(study, curves, points)
    result["goal"] = asdict(goal) | {"lowest_cost": costs is not None}
    if absent := [name for name in curves if name not in points]:
        result["warnings"].append(
            f"No threshold for {listed(absent)}: the rows are all of one kind."
        )
    rules = {name: ClassRule(study.dataset.roles.classes[name], p) for name, p in points.items()}
    return Tuned(replace(decide(study, None, goal), classes=rules), result)


def tune_study(study: Study, goal: Goal, by: str | None = None) -> Tuned:
    """Raises `GoalNotMet`. Costs are minimised unless the goal names a metric."""
    wants_band = study.economics.wants_band
    if (by or wants_band) and not study.dataset.roles.is_focused:
        raise InputError("Groups and review bands apply to one class. Choose it with --positive.")
    if by and wants_band:
        raise InputError("A review band cannot be combined with a threshold per group.")
    if not study.dataset.roles.is_focused:
        return _tune_classes(study, goal)
    if wants_band:
        band = find_band(study.ledger, goal, study.economics.max_review)
        decision = decide(study, study.curve.at(band.threshold), goal, band.review_threshold)
        result = evaluate(study, band.threshold, review_threshold=band.review_threshold)
        return Tuned(decision, result)
    choice = choose(study.curve, goal, None if goal.maximize else study.ledger)
    decision = decide(study, choice.point, goal)
    result = study.summary(choice.point) | describe_choice(choice)
    if not choice.point.flagged:
        result["warnings"].append("The best answer to this goal is to flag nothing.")
    if not choice.point.tn + choice.point.fn:
        result["warnings"].append("The best answer to this goal is to flag every row.")
    tuned = Tuned(decision, result)
    if by:
        grouping = grouping_for(study.dataset, by)
        tuned = tune_groups(study, goal, grouping, tuned, choice.ledger is not None)
        if kept := [name for name in tuned.result["groups"] if name not in tuned.decision.groups]:
            tuned.result["warnings"].append(
                f"The goal could not be met separately for {listed(kept)}, which keep the shared "
                "threshold."
            )
    return tuned
