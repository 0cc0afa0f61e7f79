"""The report's first page, for the person who signs. All of it is translated."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from threshold_tuner.jobs.results import Result
from threshold_tuner.metrics import Curve
from threshold_tuner.model import ALL, Check, Decision, Outcome, Plan, Price, Rule, Thresholds

from . import changes, verdicts
from .captions import captions
from .figures import TITLES, limit_text, metric_text
from .grids import Grid
from .languages import Language
from .sentences import band_text

MOST_CLASSES, MOST_LISTED = 5, 12


class Line(NamedTuple):
    words: str
    tone: str = "plain"


class Brief(NamedTuple):
    language: str
    kicker: str
    heading: str
    lead: Sequence[Line]
    sections: dict[str, list[Line | Grid]]
    explore: str


def _metric(words: Language, name: str) -> str:
    plain = {
        "precision": words.word("precision (flags that are right)"),
        "recall": words.word("recall (cases that are caught)"),
        "specificity": words.word("specificity (others left alone)"),
        "npv": words.word("NPV (passes that are right)"),
        "flagged_rate": words.word("the share flagged"),
        "accuracy": words.word("accuracy"),
    }
    return plain.get(name) or TITLES[name]


def _rule(words: Language, decision: Decision) -> str:
    rule = decision.rule
    if rule.is_per_class:
        return words.word("Flag each class when its score reaches its own threshold.")
    shared, score = rule.thresholds(), rule.questions[ALL].score.name
    test = words.test(score, shared.flag)
    if rule.grouping and rule.own and rule.is_band:
        return words.word(
            "Block and review by {score}, with thresholds for each value of {column}.",
            score=score,
            column=rule.grouping.column,
        )
    if rule.grouping and rule.own:
        return words.word(
            "Use a threshold on {score} for each value of {column}.",
            score=score,
            column=rule.grouping.column,
        )
    if shared.review is not None:
        return band_text(words, score, shared)
    if (current := decision.plan.current) is None:
        return words.word("Flag a row when {test}.", test=test)
    if current == shared.flag:
        return words.word("Keep the threshold: flag a row when {test}.", test=test)
    return words.word(
        "Move the threshold from {today} to {threshold}: flag a row when {test}.",
        today=words.threshold(current),
        threshold=words.threshold(shared.flag),
        test=test,
    )


def _own_thresholds(words: Language, rule: Rule) -> str:
    def edges(each: Thresholds) -> str:
        return "–".join(words.ascending(each.review, each.flag))

    listed = [f"{name}: {edges(each)}" for name, each in list(rule.own.items())[:MOST_LISTED]]
    if rule.shared:
        listed.append(words.word("any other: {threshold}", threshold=edges(rule.shared)))
    if len(rule.own) > MOST_LISTED:
        listed[MOST_LISTED:] = [words.word("the rest are listed below")]
    return "; ".join(listed) + "."


def goal_sentence(words: Language, plan: Plan) -> str:
    goal = plan.goal
    if plan.by_hand:
        return words.word("It was set by hand, with no stated goal.")
    aims = [words.word("the lowest cost")] if plan.minimises_cost else []
    if goal.is_equal_error:
        aims.append(words.word("equal rates of misses and false alarms"))
    elif goal.metric and (goal.maximize or not (goal.targets or plan.prices)):
        title = goal.metric.title if goal.maximize == "fbeta" else _metric(words, goal.metric.name)
        aims.append(words.word("the best {metric}", metric=title))
    for name, share in goal.rates.items():
        aims.append(
            words.word(
                "{metric} of at least {share}",
                metric=_metric(words, name),
                share=words.with_marks(f"{100 * share:g}%"),
            )
        )
    if plan.max_flagged is not None:
        aims.append(
            words.word(
                "at most {limit} flagged", limit=words.with_marks(limit_text(plan.max_flagged))
            )
        )
    if plan.max_review is not None:
        aims.append(
            words.word(
                "at most {limit} reviewed", limit=words.with_marks(limit_text(plan.max_review))
            )
        )
    return words.word("The goal: {aims}.", aims="; ".join(aims))


def _table(words: Language, today: Outcome, proposed: Outcome) -> Grid:
    said, both = captions(words), (today, proposed)
    caught, alarms, flags = said["tp"], said["fp"], said["flags"]
    reviewed = said["review"] if words.is_grey_zone else words.word("Reviewed")
    if words.is_grey_zone:
        caught, flags = words.word("Cases not ruled out"), said["block"]
    elif proposed.lower:
        caught, alarms, flags = (
            words.word("Caught, with reviews"),
            said["blocked"],
            words.word("Blocked"),
        )
    rows = [
        [caught, *(words.number(each.held.tp) for each in both)],
        [said["fn"], *(words.number(each.held.fn) for each in both)],
        [alarms, *(words.number(each.point.fp) for each in both)],
        [flags, *(words.number(each.point.flagged) for each in both)],
    ]
    if proposed.lower:
        rows.append([reviewed, "0", words.number(proposed.reviewed.flagged)])
    for name, title in (
        ("precision", words.word("Flags that are right")),
        ("recall", words.word("Cases that are caught")),
    ):
        points = [each.point if name == "precision" else each.held for each in both]
        rows.append(
            [
                title,
                *(
                    "—" if name in p.undefined else words.number(getattr(p, name), "percent")
                    for p in points
                ),
            ]
        )
    if today.bill and proposed.bill:
        rows.append(
            [
                words.word("Cost"),
                *(words.number(b.total, "money") for b in (today.bill, proposed.bill)),
            ]
        )
    corner = said["with a label"] * bool(proposed.point.census)
    return Grid("", [corner, words.word("Today"), words.word("Proposed")], rows)


def _changes(words: Language, result: Result) -> Iterator[Line | Grid]:
    plan, positive = result.plan, result.source.class_names[1]
    for name, today in list(result.today.items())[:MOST_CLASSES]:
        yield Line(changes.change_text(today, name or positive, plan, words))
        if not name:
            yield Line(changes.detail_text(today, words), "quiet")
            yield _table(words, today.outcome, result.total)
    if not result.today:
        shown = result.segments if result.classes else {positive: result.total}
        for name, outcome in list(shown.items())[:MOST_CLASSES]:
            yield Line(changes.outcome_text(outcome, name, plan, words))


def _figures(words: Language, check: Check) -> str:
    found = check.finding
    subject = _metric(words, found.metric) + f" ({check.segment})" * bool(check.segment)
    value, reference = (
        words.with_marks(metric_text(found.metric, v)) for v in (found.value, found.reference)
    )
    parts = {"metric": subject, "value": value, "reference": reference}
    if found.status == "undefined":
        return words.word("{metric} cannot be measured", metric=subject)
    if found.kind == "was":
        return words.word("{metric} is {value}, and was {reference}", **parts)
    return words.word("{metric} is {value}, against a target of {reference}", **parts)


def _is_broken(result: Result) -> bool:
    return bool(result.test and result.test.verdict == "broken")


def _verdict(words: Language, test: Result | None) -> Iterator[Line]:
    kind = verdicts.kind_of(test) if test else "empty"
    if not test or kind == "empty":
        yield Line(
            words.word(
                "No other rows have confirmed it yet. A threshold looks its best on the "
                "rows that chose it."
            ),
            "info",
        )
        return
    if kind == "reused":
        yield Line(
            words.word("The test rows helped to choose it, so they confirm nothing."), "warning"
        )
        return
    figures = _figures(words, test.evaluation.worst_first[0])
    yield {
        "broken": Line(
            words.word("It fails on the test rows: {figures}.", figures=figures), "error"
        ),
        "undefined": Line(
            words.word("The test rows cannot confirm it: {figures}.", figures=figures), "warning"
        ),
        "confirmed": Line(
            words.word(
                "Confirmed on test rows that played no part in the choice: {figures}.",
                figures=figures,
            ),
            "good",
        ),
        "cannot tell": Line(
            words.word(
                "The test rows are too few to confirm it or to reject it: {figures}.",
                figures=figures,
            ),
            "info",
        ),
    }[kind]
    for drop in verdicts.drops(test):
        yield Line(
            words.word(
                "Outside its goal, there is a real drop: {figures}.", figures=_figures(words, drop)
            ),
            "warning",
        )


def _intervals(words: Language, result: Result) -> Iterator[Line]:
    """From the test rows if they can tell, as the rows that chose it flatter it."""
    test = result.test
    is_tested = bool(test and verdicts.kind_of(test) in ("broken", "confirmed", "cannot tell"))
    total = test.total if test and is_tested else result.total
    titles = {name: _metric(words, name) for name in ("precision", "recall")}
    if words.is_grey_zone:
        titles = {
            "precision": words.word("PPV of ruling in"),
            "recall": words.word("sensitivity of ruling out"),
        }
    elif total.lower:
        titles = {
            "precision": words.word("precision of blocking"),
            "recall": words.word("recall, with reviews"),
        }
    ranges = []
    for name, point in (("precision", total.point), ("recall", total.held)):
        if ends := point.intervals.get(name):
            low, high = (words.number(end, "percent") for end in ends)
            ranges.append(
                words.word("{metric} from {low} to {high}", metric=titles[name], low=low, high=high)
            )
    if ranges and is_tested:
        yield Line(
            words.word("The 95% intervals, by the test rows: {ranges}.", ranges="; ".join(ranges))
        )
    elif ranges:
        yield Line(
            words.word(
                "The 95% intervals, by the rows that chose it: {ranges}.", ranges="; ".join(ranges)
            )
        )


def _sureness(words: Language, decision: Decision, result: Result) -> Iterator[Line]:
    goal, source, test = decision.plan.goal, result.source, result.test
    yield from _verdict(words, test)
    if test and (today := test.today.get(ALL)):
        change = changes.change_text(today, source.class_names[1], test.plan, words)
        yield Line(words.word("The test rows alone. {change}", change=change))
    if decision.meets_goal and goal.rates and not _is_broken(result):
        if goal.confidence:
            sure = words.with_marks(f"{100 * goal.confidence:g}%")
            yield Line(
                words.word(
                    "On the rows that chose it, it clears its targets by a margin. Going "
                    "by those, we are {sure} sure that they hold on new data like this.",
                    sure=sure,
                )
            )
        else:
            yield Line(
                words.word(
                    "Its targets are met on this data with no margin, so new data may "
                    "well miss them."
                ),
                "warning",
            )
    if not result.classes:
        yield from _intervals(words, result)
    if source.cluster_column:
        yield Line(
            words.word(
                "Rows with the same {column} are alike, and the intervals allow for that.",
                column=source.cluster_column,
            )
        )
    if decision.drift:
        yield Line(
            words.word(
                "The rates have moved over time, so it was chosen for rows like those "
                "from {day} on.",
                day=decision.drift.since,
            ),
            "info",
        )


def _price(words: Language, price: Price) -> str:
    return price if isinstance(price, str) else words.number(price, "money")


def _data(words: Language, result: Result, curve: Curve) -> Iterator[str]:
    source, plan = result.source, result.plan
    rows = words.count("{n} labelled row", "{n} labelled rows", source.rows)
    if result.classes or not source.rows:
        yield words.word("{file}: {rows}.", file=source.name, rows=rows)
    else:
        name, positives = (
            changes.class_name(source.class_names[1], True, words),
            float(curve.positive.rows(0)),
        )
        yield words.word(
            "{file}: {rows}, with {positives} of {positive}.",
            file=source.name,
            rows=rows,
            positives=words.count("{n} case", "{n} cases", positives),
            positive=name,
        )
    if source.date_column and curve.days is not None and not np.isnat(curve.days).all():
        first, last = str(np.nanmin(curve.days)), str(np.nanmax(curve.days))
        yield words.word("They run from {first} to {last}.", first=first, last=last)
    if source.filters:
        yield words.word(
            "Only rows where {filters}.",
            filters=", ".join(" = ".join(pair) for pair in source.filters),
        )
    if result.test:
        yield words.word(
            "Set aside as a test: {rows}.",
            rows=words.count("{n} row", "{n} rows", result.test.source.rows),
        )
    if source.unlabelled_rows:
        yield words.word(
            "With no label, but counted in the flags: {rows}.",
            rows=words.count("{n} row", "{n} rows", source.unlabelled_rows),
        )
    if left_out := source.dropped_rows - source.unlabelled_rows:
        yield words.word(
            "Left out as unusable: {rows}.", rows=words.count("{n} row", "{n} rows", left_out)
        )
    if plan.prevalence:
        yield words.word(
            "Counts are scaled to a true share of {share}.",
            share=words.number(plan.prevalence, "percent"),
        )
    if plan.volume:
        yield words.word(
            "Counts are scaled to {rows} a day.",
            rows=words.count("{n} row", "{n} rows", plan.volume),
        )
    prices = plan.prices | ({"review": plan.cost_review} if plan.cost_review else {})
    if prices:
        said = captions(words)
        listed = "; ".join(
            f"{said[cell].lower()}: {_price(words, p)}" for cell, p in prices.items()
        )
        yield words.word("The cost of each, as given: {prices}.", prices=listed)
    if source.warnings:
        yield words.word(
            "See {warnings} under “The data” below.",
            warnings=words.count("{n} warning", "{n} warnings", len(source.warnings)),
        )


def brief(words: Language, decision: Decision, result: Result, curve: Curve) -> Brief:
    """`curve` is that of the rows that chose."""
    lead = [Line(_rule(words, decision), "lead")]
    if decision.rule.own:
        lead.append(Line(_own_thresholds(words, decision.rule)))
    if any(warning.kind == "one does better" for warning in result.source.warnings):
        lead.append(
            Line(
                words.word("On this data, one threshold for all does better on the goal."),
                "warning",
            )
        )
    if _is_broken(result):
        lead.append(
            Line(words.word("Do not put this into use yet: it fails on the test rows."), "error")
        )
    elif not decision.meets_goal:
        lead.append(Line(words.word("This data does not show that it meets its goal."), "warning"))
    lead.append(Line(goal_sentence(words, decision.plan)))
    lead += [Line(words.word("Why: {note}", note=decision.note), "info")] if decision.note else []
    positive = changes.class_name(result.source.class_names[1], True, words)
    effect = words.word("What changes from today") if result.today else words.word("What it does")
    return Brief(
        words.code,
        words.word("Threshold Tuner report"),
        words.word("Proposed thresholds")
        if result.classes
        else words.word("Proposed threshold for flagging “{positive}”", positive=positive),
        lead,
        {
            effect: list(_changes(words, result)),
            words.word("How sure we are, and why"): list(_sureness(words, decision, result)),
            words.word("What it rests on"): [Line(" ".join(_data(words, result, curve)))],
        },
        words.word("The live chart and the detail follow, in English."),
    )
