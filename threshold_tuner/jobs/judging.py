"""A verdict on each thing that a rule was meant to do."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from threshold_tuner.metrics import (
    FALSE_ALARM_RISK,
    METRICS,
    PASSING_RATES,
    Finding,
    Limit,
    Metric,
    Scored,
    judge_drop,
    judge_limit,
    judge_scored,
    judge_silence,
    judge_target,
    rows_allowed,
)
from threshold_tuner.model import ALL, SHARING, Check, Counted, Evaluation, Outcome, Plan, Rule

Test = tuple[str, Counted, Callable[[float], Finding | None]]  # which waits for its risk
_RATES = [METRICS["precision"], METRICS["recall"]]


def _lower_edge(is_band: bool) -> Counted:
    return "reviewed or blocked" if is_band else "flagged"


def limits_of(plan: Plan, is_band: bool) -> list[tuple[Counted, Limit]]:
    """Each limit, with the rows that count against it."""
    limits: dict[Counted, Limit | None] = {_lower_edge(is_band): plan.max_flagged}
    limits["reviewed"] = plan.max_review if is_band else None
    return [(rows, limit) for rows, limit in limits.items() if limit is not None]


def _watched(plan: Plan) -> list[Metric]:
    """What must not drop, when the goal has no targets."""
    if plan.goal.is_equal_error or (plan.prices and not plan.maximize):
        return [METRICS["recall"], METRICS["specificity"]]
    return _RATES if plan.by_hand or not plan.goal.metric else [plan.goal.metric]


def tuned_in(rule: Rule, plan: Plan, segment: str) -> int:
    """How many thresholds were fitted to the rows of a segment.

    A part counts as several: of many small ones, the luckiest is flattered well above the average.
    """
    return 0 if plan.by_hand else max(len(rule.own), 1) if segment == ALL else min(len(rule.own), 4)


def _tests_of(
    name: str, before: Outcome | None, new: Outcome, rule: Rule, plan: Plan
) -> Iterator[Test]:
    lower = _lower_edge(new.lower is not None)
    for rate, target in plan.goal.rates.items():
        rows = lower if rate in PASSING_RATES else "flagged"
        # A segment that was set to flag nothing made no promise about what it flags.
        if not (name and before and rate == "precision" and not before.point.flagged):
            was = before.counting(rows) if before and not plan.goal.is_confident else None
            yield name, rows, partial(judge_target, METRICS[rate], target, was, new.counting(rows))
    if before and not plan.goal.targets:
        for rows in dict.fromkeys(("flagged", lower)):
            points = before.counting(rows), new.counting(rows)
            for metric in _watched(plan):
                yield name, rows, partial(judge_drop, metric, *points, tuned_in(rule, plan, name))


def _sharing(rule: Rule, evaluation: Evaluation) -> Outcome | None:
    rest = [outcome for name, outcome in evaluation.segments.items() if name not in rule.own]
    return Outcome.sum(rest, rule.thresholds()) if rest and rule.grouping and rule.own else None


def _tests(rule: Rule, plan: Plan, before: Evaluation | None, new: Evaluation) -> Iterator[Test]:
    if new.total and not rule.is_per_class:
        yield from _tests_of(ALL, before.total if before else None, new.total, rule, plan)
    limited = {ALL: (before.total if before else None, new.total)}
    if before and not before.total:  # in a version 1 file, each class had the limit to itself
        limited = {name: (before.segments[name], new.segments[name]) for name in rule.own}
    for name, (was, now) in limited.items():
        for rows, limit in limits_of(plan, rule.is_band):
            assert now
            earlier, point = was.counting(rows) if was else None, now.counting(rows)
            # A limit in rows is for a day, or else for as many as chose it.
            size = plan.volume or (earlier or point).counts.size
            yield name, rows, partial(judge_limit, rows_allowed(limit, size) / size, earlier, point)
    if before:
        for name in rule.own:
            if name in new.segments:
                yield from _tests_of(
                    name, before.segments.get(name), new.segments[name], rule, plan
                )
        if sharing := _sharing(rule, new):
            yield from _tests_of(SHARING, _sharing(rule, before), sharing, rule, plan)


def _alarms(rule: Rule, before: Evaluation, new: Evaluation) -> Iterator[Test]:
    """What no rate shows: a segment that flags nothing now, and positives that have no score."""
    pairs = {name: (before.segments.get(name), now) for name, now in new.segments.items()}
    if new.total and not rule.is_per_class:
        pairs[ALL] = before.total, new.total
    lower = _lower_edge(rule.is_band)
    for name, (was, now) in pairs.items():
        if was:
            yield name, lower, partial(judge_silence, was.counting(lower), now.counting(lower))
    for name, scored in (new.scored or {}).items():
        # Where that was not recorded, the negatives show what is usual.
        usual = Scored(*[scored.negatives, scored.scored_negatives] * 2)
        recorded = usual if before.scored is None else before.scored.get(name)
        yield name, "flagged", partial(judge_scored, recorded, scored)


def _in_units(check: Check, rule: Rule, plan: Plan, chosen_on: Evaluation) -> Check:
    """A limit that was given in rows is reported in rows."""
    limit = dict(limits_of(plan, rule.is_band)).get(check.rows)
    outcome = chosen_on.total or chosen_on.segments.get(check.segment)
    if check.finding.kind != "at most" or isinstance(limit, str) or not outcome:
        return check
    return replace(
        check, out_of=plan.volume or outcome.point.counts.size, is_daily=bool(plan.volume)
    )


def checks(rule: Rule, plan: Plan, before: Evaluation | None, new: Evaluation) -> list[Check]:
    """The targets and, on new rows, each segment. They share one risk of a false alarm.

    The whole rule keeps half of it, so that many small segments cannot hide its shortfall.
    """
    tests = list(_tests(rule, plan, before, new))
    sizes = Counter(name == ALL for name, _, _ in tests)
    found = {}
    for name, rows, test in [*tests, *(_alarms(rule, before, new) if before else ())]:
        sharers = sizes[name == ALL] or max(len(new.segments), 1)
        risk = FALSE_ALARM_RISK / (max(len(sizes), 1) * sharers)
        # A small segment may have nothing to judge.
        if (finding := test(risk)) and not (name and finding.status == "undefined"):
            key = name, rows, finding.metric, finding.kind
            if key not in found or finding.status == "broken":
                found[key] = _in_units(
                    Check(finding, name, rows, is_of_grey_zone=plan.is_grey_zone),
                    rule,
                    plan,
                    before or new,
                )
    return list(found.values())


def drops(before: Outcome, new: Outcome, tuned: int, checked: list[Check]) -> list[Finding]:
    """Real falls in precision or recall that none of the checks is about."""
    covered = {check.finding.metric for check in checked if check.segment == ALL}
    edges: dict[str, Counted] = {"precision": "flagged", "recall": "reviewed or blocked"}
    found = (
        judge_drop(
            METRICS[name], before.counting(rows), new.counting(rows), tuned, FALSE_ALARM_RISK / 2
        )
        for name, rows in edges.items()
        if name not in covered
    )
    return [finding for finding in found if finding and finding.status == "broken"]
