"""Several models on the same rows, each at its own best threshold."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from threshold_tuner.metrics import (
    FALSE_ALARM_RISK,
    Array,
    Blocks,
    Curve,
    Entrant,
    GoalNotMet,
    InputError,
    Matching,
    Point,
    auc_difference,
    disagreements,
    find_drift,
    holm,
    judged_by,
    placements,
    tuned_difference,
)
from threshold_tuner.model import Message, Plan, Remedy, Sample, Segment
from threshold_tuner.reading import Ambiguous, Dataset, divide, sample_of
from threshold_tuner.reading.problems import MAX_MODELS
from threshold_tuner.reading.tables.table import unique_names

from .describing import extremes
from .evaluating import measure
from .picking import ledger_to_choose_by, pick
from .results import Comparison, Kept, Model, Pair, Ranking, Replacement, Source


def model_datasets(dataset: Dataset) -> dict[str, Dataset]:
    """The same rows, by each model's scores."""
    if not dataset.roles.is_focused:
        raise Ambiguous(Message("compare one class"), "positive", list(dataset.roles.classes))
    if (units := dataset.units) and units.copies is not None and units.is_by_rank:
        # Ranks pair the copies for one model only, so a difference would look too certain.
        first = np.flatnonzero(dataset.take(units.copies) == 0)
        notes = (*dataset.notes, Message("first copy", column=units.name))
        dataset = replace(dataset.subset(first, left_out=dataset.left_out), notes=notes)
    rivals = dataset.roles.rivals
    names = unique_names([score.column for score in (dataset.target.score, *rivals)])
    # Each names all the others, so that they all allow for missing labels in the same way.
    dataset = replace(dataset, roles=replace(dataset.roles, rivals=(dataset.target.score, *rivals)))
    others = (dataset.focused(replace(dataset.target, score=score)) for score in rivals)
    return dict(zip(names, (dataset, *others), strict=True))


def _kept(old: Curve, at: Point, new: Curve, point: Point) -> Kept:
    only_old, only_new = disagreements(old, at.threshold, new, point.threshold)
    return Kept(point, len(only_old), len(only_new))


def replacement(old: str, curve: Curve, threshold: float, new: Mapping[str, Curve]) -> Replacement:
    at = curve.at(threshold)
    keeping = {
        name: {
            what: _kept(curve, at, other, point) if point else None
            for what, point in Matching(other).points(at).items()
        }
        for name, other in new.items()
    }
    return Replacement(old, at, keeping)


def _pairs(
    wholes: Mapping[str, Segment],
    models: Mapping[str, Model],
    placed: Mapping[str, Array],
    plan: Plan,
    day: np.datetime64 | None,
) -> list[Pair]:
    """With several pairs, the verdicts on all of them share one risk of a false difference."""
    blocks, names = Blocks(next(iter(wholes.values())).curve), list(combinations(wholes, 2))
    entrants = {
        name: Entrant(
            whole.curve,
            outcome.point.threshold,
            plan.goal,
            ledger_to_choose_by(whole, plan),
            blocks,
            day,
        )
        for name, whole in wholes.items()
        if (outcome := models[name].outcome)
    }
    metric = "cost" if plan.minimises_cost else judged_by(plan.goal).name
    level = 1 - FALSE_ALARM_RISK / max(math.comb(len(entrants), 2), 1)
    aucs = [
        auc_difference(wholes[a].curve, wholes[b].curve, placed[a], placed[b]) for a, b in names
    ]
    adjusted = holm([auc.p_value or 0.0 for auc in aucs])
    return [
        Pair(a, b, auc, p, metric, tuned_difference(entrants[a], entrants[b], level))
        if a in entrants and b in entrants
        else Pair(a, b, auc, p)
        for (a, b), auc, p in zip(names, aucs, adjusted, strict=True)
    ]


def compare(samples: Mapping[str, Sample], plan: Plan, source: Source) -> Comparison:
    """The first model is the old one, at the plan's `current` threshold or else at its best."""
    if not 2 <= len(samples) <= MAX_MODELS:
        raise InputError("number of models", most=MAX_MODELS, each=Remedy("score"))
    wholes = {name: sample.whole(plan) for name, sample in samples.items()}
    curves = {name: whole.curve for name, whole in wholes.items()}
    if next(iter(curves.values())).is_blind:
        raise InputError("comparing needs recall")
    placed = {name: placements(curve) for name, curve in curves.items()}
    models = {}
    for name, whole in wholes.items():
        ranking = Ranking.of(whole.curve)
        try:
            models[name] = Model(ranking, measure(whole, pick(whole, plan)), extremes(whole.ledger))
        except GoalNotMet as error:
            models[name] = Model(ranking, None, None, error.reasons)
    points = {name: model.outcome.point for name, model in models.items() if model.outcome}
    (old, old_curve), *new = curves.items()
    today = points[old].threshold if plan.current is None and old in points else plan.current
    warnings = [
        Message("model worse than chance", name=name, auc=curve.roc_auc)
        for name, curve in (new if source.target else curves.items())
        if curve.roc_auc < 0.5
    ]
    rates = plan.goal.rates.items() if plan.goal.is_confident else ()
    drifts = (find_drift(c, *rate, plan.goal.risk) for c in curves.values() for rate in rates)
    day = max((drift.latest for drift in drifts if drift), default=None)
    warnings += [] if day is None else [Message("compared lately", day=day)]
    return Comparison(
        replace(source, warnings=[*source.warnings, *warnings]),
        plan,
        models,
        _pairs(wholes, models, placed, plan, day),
        None if today is None else replacement(old, old_curve, today, dict(new)),
    )


def compare_in(dataset: Dataset, plan: Plan) -> Comparison:
    """A dataset's own score and its rivals, on its validation rows."""
    split = divide(dataset)
    models = model_datasets(split.validation)
    samples = {name: sample_of(rows, plan) for name, rows in models.items()}
    return compare(samples, plan, Source.of(next(iter(models.values())), split.story))
