"""A threshold for each class, under one goal."""

from threshold_tuner.metrics import (
    ROUNDING,
    GoalNotMet,
    InputError,
    Limit,
    Sharing,
    any_class,
    rows_allowed,
)
from threshold_tuner.model import Message, Plan, Rule, Sample, Segment, Thresholds

from .picking import menu, pick, steadied, steady_as_it_is, too_low
from .promising import for_each_part

MOST_EXPLAINED = 5
ROUNDS = 8


def _within_limit(classes: dict[str, Segment], plan: Plan, limit: Limit) -> list[float]:
    """The limit is on rows, and a row that two classes flag is one row.

    So the number of flags that are shared out is raised for as long as their rows fit.
    """
    curves = [segment.curve for segment in classes.values()]
    most = rows_allowed(limit, curves[0].size)
    sharing = Sharing([menu(segment, plan) for segment in classes.values()])
    flags, fitting, too_many = max(most, sharing.fewest), 0.0, len(curves) * most
    best: list[float] = []
    for _ in range(ROUNDS):
        thresholds = [flag for _, flag in sharing.within(flags) or ()]
        rows = any_class(curves, thresholds).flagged
        if rows > most * (1 + ROUNDING):
            if not best:
                raise too_low(rows, limit)
            too_many = flags
        elif rows in (0, most):
            return thresholds
        else:
            best, fitting = thresholds, flags
        guess = flags * most / rows
        flags = guess if fitting < guess < too_many else (fitting + max(too_many, fitting)) / 2
    return best


def choose_by_class(sample: Sample, plan: Plan) -> Rule:
    asked, every, plan = plan, sample.segments(plan), for_each_part(sample, plan)
    classes = {name: segment for name, segment in every.items() if segment.curve.has_both_classes}
    if not classes:
        raise InputError("no class to tune")
    own, failures = {}, list[Message]()
    for name, segment in classes.items():
        try:
            own[name] = pick(segment, plan, limited=False, explain=len(failures) < MOST_EXPLAINED)
        except GoalNotMet as error:
            failures.append(Message("for class", name=name, reasons=error.reasons))
    if failures:
        shared = None if plan == asked else Message("risk is shared")
        summary = Message(
            "classes not met", failed=len(failures), classes=len(every), shared=shared
        )
        raise GoalNotMet([summary, *failures[:MOST_EXPLAINED]])
    if plan.max_flagged is not None and not steady_as_it_is(sample.rule(None, own), sample, plan):
        found = map(Thresholds, _within_limit(classes, plan, plan.max_flagged))
        own = {n: steadied(classes[n], plan, t) for n, t in zip(classes, found, strict=True)}
    return sample.rule(None, own)
