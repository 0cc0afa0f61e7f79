"""Several models on the same rows, each at its own best threshold."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from itertools import combinations

from threshold_tuner.metrics import (
    METRICS,
    Curve,
    Goal,
    GoalNotMet,
    InputError,
    Ledger,
    Point,
    auc_difference,
    auc_interval,
    choose,
    cost_difference,
    disagreements,
    matching_points,
    metric_difference,
    placements,
)
from threshold_tuner.reading import Ambiguous, Score
from threshold_tuner.reading.problems import MAX_MODELS, quoted
from threshold_tuner.reading.tables.table import unique_names

from .study import Result, Study, describe_on


def model_studies(study: Study) -> dict[str, Study]:
    scores: list[Score] = [study.dataset.target.score, *study.dataset.roles.rivals]
    names = unique_names([score.column for score in scores])
    return {name: study.with_score(score) for name, score in zip(names, scores, strict=True)}


def _keeping(old: Curve, at: Point, new: Curve) -> Result:
    kept: Result = {}
    for name, point in matching_points(at, new).items():
        kept[name] = point and point.to_dict()
        if point:
            only_old, only_new = disagreements(old, at.threshold, new, point.threshold)
            kept[name] |= {"only_old": len(only_old), "only_new": len(only_new)}
    return kept


def replacement(old: str, curve: Curve, threshold: float, new: Mapping[str, Curve]) -> Result:
    """Where each new model keeps the old one's alert volume, recall or precision."""
    at = curve.at(threshold)
    kept = {name: _keeping(curve, at, other) for name, other in new.items()}
    return {"old": old, "point": at.to_dict(), "keeping": kept}


def compare(
    curves: Mapping[str, Curve],
    goal: Goal,
    ledgers: Mapping[str, Ledger] | None = None,
    old_threshold: float | None = None,
) -> Result:
    """The first model is the old one, at `old_threshold` or else at its best for the goal."""
    if not 2 <= len(curves) <= MAX_MODELS:
        raise InputError(
            f"Give from 2 to {MAX_MODELS} models to compare, each with --score or as a file."
        )
    placed = {name: placements(curve) for name, curve in curves.items()}
    models: Result = {}
    points: dict[str, Point] = {}
    for name, curve in curves.items():
        models[name] = {"roc_auc": curve.roc_auc, "average_precision": curve.average_precision}
        try:
            points[name] = choose(curve, goal, ledgers[name] if ledgers else None).point
            models[name] = describe_on([curve], [points[name]])[0]
            models[name] |= ledgers[name].to_dict(points[name].threshold) if ledgers else {}
        except GoalNotMet as error:
            models[name]["goal_not_met"] = str(error)
        models[name]["roc_auc_interval"] = auc_interval(curve, placed[name])
    metric = goal.metric or METRICS["flagged_rate"]
    pairs = []
    for a, b in combinations(curves, 2):
        auc = auc_difference(curves[a], curves[b], placed[a], placed[b])
        pair: Result = {"a": a, "b": b, "p_value": auc.p_value}
        pair |= {"roc_auc_difference": auc.value, "roc_auc_difference_interval": auc.interval}
        if a in points and b in points:
            if ledgers:
                change = cost_difference(ledgers[a], points[a], ledgers[b], points[b])
            else:
                change = metric_difference(curves[a], points[a], curves[b], points[b], metric)
            pair |= {"metric": "cost" if ledgers else metric.name, "difference": change.value}
            pair["difference_interval"] = change.interval
        pairs.append(pair)
    result = {
        "goal": asdict(goal) | {"lowest_cost": bool(ledgers)},
        "models": models,
        "pairs": pairs,
    }
    new = dict(curves)
    old = next(iter(new))
    if (
        today := models[old].get("threshold") if old_threshold is None else old_threshold
    ) is not None:
        result["replacing"] = replacement(old, new.pop(old), today, new)
    return result


def compare_study(
    study: Study,
    goal: Goal,
    old_threshold: float | None = None,
    studies: Mapping[str, Study] | None = None,
) -> Result:
    if not study.dataset.roles.is_focused:
        classes = list(study.dataset.roles.classes)
        raise Ambiguous("Models are compared on one class against the rest.", "positive", classes)
    studies = studies or model_studies(study)
    ledgers = {name: s.ledger for name, s in studies.items() if s.ledger and not goal.maximize}
    curves = {name: each.curve for name, each in studies.items()}
    result = study.dataset.describe() | compare(curves, goal, ledgers, old_threshold)
    result["warnings"] += [
        f"{quoted(name)} ranks worse than chance (ROC AUC {curve.roc_auc:.3f})."
        for name, curve in list(curves.items())[1:]
        if curve.roc_auc < 0.5
    ]
    return result
