"""What a rule does on a sample: validation rows, test rows and next month's file alike."""

from dataclasses import replace

from threshold_tuner.metrics import Point, any_class, flag
from threshold_tuner.model import (
    ALL,
    Counted,
    Evaluation,
    Outcome,
    Plan,
    Rule,
    Sample,
    Segment,
    Thresholds,
)

from .judging import checks, drops, tuned_in


def measure(segment: Segment, thresholds: Thresholds) -> Outcome:
    curve, ledger, review = segment.curve, segment.ledger, thresholds.review
    outcome = Outcome(
        curve.at(thresholds.flag),
        None if review is None else curve.at(review),
        ledger.bill(thresholds.flag, review) if ledger else None,
    )
    if review is None or not curve.units:
        return outcome
    is_between = flag(curve.scores, review) & ~flag(curve.scores, thresholds.flag)
    spread = curve.under_flags(is_between).spread
    return replace(outcome, between=replace(outcome.reviewed, spread=spread))


def _total(rule: Rule, sample: Sample, plan: Plan, groups: list[Outcome]) -> Outcome:
    """The groups' sum, with the noise of all the rows: a unit can have rows in several."""
    total, curve = Outcome.sum(groups, rule.thresholds()), sample.curve(plan)

    def whole(rows: Counted) -> Point:
        point = total.counting(rows)
        spread = curve.under_flags(sample.sent(rule, rows)).spread if curve.units else point.spread
        census = point.census and point.census._replace(squares=curve.scored_squares)
        return replace(
            point, spread=spread, census=census, fixed_prevalence=curve.has_fixed_prevalence
        )

    lower = total.lower and whole("reviewed or blocked")
    between = whole("reviewed") if lower and curve.units else None
    return Outcome(whole("flagged"), lower, total.bill, between)


def count(rule: Rule, sample: Sample, plan: Plan) -> Evaluation:
    """An evaluation without its verdicts."""
    if not (rule.grouping or rule.is_per_class):
        return Evaluation(
            total=measure(sample.whole(plan), rule.thresholds()), scored=sample.scored
        )
    segments, total = sample.segments(plan), None
    names = list(rule.own if rule.is_per_class else segments)
    outcomes = {name: measure(segments[name], rule.thresholds(name)) for name in names}
    if not rule.is_per_class:
        total = (
            _total(rule, sample, plan, list(outcomes.values()))
            if rule.own
            else measure(sample.whole(plan), rule.thresholds())
        )
    elif plan.max_flagged is not None:
        curves = [segments[name].curve for name in names]
        total = Outcome(any_class(curves, [rule.own[name].flag for name in names]))
    return Evaluation(total=total, segments=outcomes, scored=sample.scored)


def evaluate(
    rule: Rule, sample: Sample, plan: Plan, before: Evaluation | None = None
) -> Evaluation:
    """`before` is the rule's evaluation on the rows that chose it, when these are other rows."""
    found = count(rule, sample, plan)
    if not (before or plan.goal.targets or plan.max_review is not None):
        return found
    checked, fallen = checks(rule, plan, before, found), []
    if before and before.total and found.total and not rule.is_per_class:
        fallen = drops(before.total, found.total, tuned_in(rule, plan, ALL), checked)
    return replace(found, checks=checked, drops=fallen)
