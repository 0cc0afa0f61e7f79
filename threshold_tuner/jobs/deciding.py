"""A rule as a decision, and all that is reported about one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from threshold_tuner.metrics import Curve, fingerprint
from threshold_tuner.model import Decision, Label, Message, Plan, Provenance, Rule, Sample
from threshold_tuner.reading import Dataset, Split, sample_for, sample_of
from threshold_tuner.reading.detect.survey import Survey
from threshold_tuner.reading.storage import storage_of

from .checking import confirm
from .choosing import choose, single_choice
from .describing import advice, describe, with_warnings
from .drifting import hints, moved, present
from .evaluating import count, evaluate, measure
from .groups import goal_value, one_for_all
from .results import Result
from .studying import edges_of
from .today import at_current
from .workload import daily_loads, rows_a_day

ADDED_NAMES = ("flagged", "action")  # how the columns that a decision adds begin


def _plain(label: object) -> Label:
    value = label.item() if isinstance(label, np.generic) else label
    return value if isinstance(value, bool | int | float | str) else str(value)


def labels_of(curve: Curve) -> dict[str, Any]:
    return {"positive_label": _plain(curve.pos_label), "negative_label": _plain(curve.neg_label)}


def provenance_of_arrays(curve: Curve) -> Provenance:
    return Provenance(
        fingerprint=fingerprint(curve),
        is_float32=curve.scores.dtype == np.float32,
        **labels_of(curve),
    )


def provenance_of(dataset: Dataset, per_class: bool) -> Provenance:
    table, options, target = dataset.table, dataset.options, dataset.target
    targets = dataset.roles.classes.values() if per_class else [target]
    headings = dict.fromkeys(path[0] for path in table.paths.values())
    return Provenance(
        fingerprint=dataset.fingerprint,
        positive_label=None if per_class else target.positive_label,
        negative_label=None if per_class else target.negative_name,
        weight_column=options.weight,
        count_column=options.count,
        cluster_column=options.cluster or dataset.cluster_column,
        date_column=options.date or dataset.date_column,
        since=options.since,
        until=options.until,
        filters=options.where,
        split_column=options.split if options.split != "none" or Survey(table).split else None,
        sheet=table.sheet if len(table.sheets) > 1 else None,
        is_float32=dataset.curve.scores.dtype == np.float32,
        storage=storage_of(table, [each.score for each in targets]),
        taken_names=tuple(h for h in headings if h.strip().lower().startswith(ADDED_NAMES)),
    )


def decide(rule: Rule, sample: Sample, plan: Plan, provenance: Provenance) -> Decision:
    one = one_for_all(sample, plan) if plan.by and not plan.by_hand else None
    return Decision(
        rule=rule,
        plan=plan,
        evaluation=count(rule, sample, plan),
        provenance=replace(provenance, rows_a_day=rows_a_day(sample.any_curve, plan)),
        drift=moved(rule, sample, plan),
        at_current=at_current(sample, plan),
        one_threshold=measure(sample.whole(plan), one) if one else None,
    )


def for_dataset(plan: Plan, dataset: Dataset) -> Plan:
    """The plan with the shape that the data asks for, and its columns spelled as they are there."""
    by = plan.by and dataset.table.resolve(plan.by)
    return replace(plan, per_class=not dataset.roles.is_focused, by=by)


def tune(dataset: Dataset, plan: Plan) -> Decision:
    """Raises `GoalNotMet`."""
    sample = sample_of(dataset, plan)
    return decide(choose(sample, plan), sample, plan, provenance_of(dataset, plan.per_class))


def remarks(decision: Decision, classes: list[str]) -> Iterator[Message]:
    """What is surprising about a chosen rule."""
    rule, total, segments = decision.rule, decision.evaluation.total, decision.evaluation.segments
    if total and not rule.is_per_class:
        if not total.held.flagged:
            yield Message("flags nothing")
        if total.point.flagged == total.point.counts.size:
            yield Message("flags everything")
    if decision.plan.is_grey_zone and total and not total.reviewed.flagged:
        yield Message("no grey zone")
    if decision.plan.is_grey_zone and total and total.held.flagged == total.held.counts.size:
        yield Message("rules out nothing")
    if decision.plan.is_grey_zone and total and total.held.flagged and not total.point.flagged:
        yield Message("rules in nothing")
    if rule.is_per_class and (absent := [name for name in classes if name not in rule.own]):
        yield Message("classes not tuned", names=absent)
    if sharing := [name for name in segments if name not in rule.own]:
        yield Message("groups that share", names=sharing)
    one, plan = decision.one_threshold, decision.plan
    is_comparable = plan.minimises_cost or not plan.is_band
    if one and total and is_comparable and goal_value(one, plan) > goal_value(total, plan) + 1e-9:
        yield Message("one does better")
    own = ((name, segments[name]) for name in rule.own if name in segments)
    if (silent := [name for name, each in own if not each.held.flagged]) and not plan.min_npv:
        yield Message("silent segments", names=silent)


def report(decision: Decision, split: Split, is_answer: bool = False) -> Result:
    """The decision on the validation rows, and frozen on the test rows.

    With `is_answer`, its rule is the one that its plan gives on these rows.
    """
    dataset, rule, plan = split.validation, decision.rule, decision.plan
    sample = sample_for(dataset, rule, plan, decision.evaluation.segments)
    evaluation = decision.evaluation if is_answer else evaluate(rule, sample, plan)
    result = describe(dataset, sample, plan, rule, evaluation)
    story, test = list(split.story), None
    if split.test and split.test.curve.rows:
        test = confirm(decision, split.test, split.reuses_rows)
        is_rows = isinstance(plan.max_flagged, int | float) and plan.volume is None
        if is_rows and split.test.table is dataset.table:
            story.append(Message("limit is for choosing", limit=plan.max_flagged))
    if is_answer:
        result = with_warnings(result, *remarks(decision, list(sample.curves)))
        result = with_warnings(result, *hints(rule, dataset, sample, plan))
        result = replace(result, present=present(rule, sample, plan))
        if result.study and not sample.labelling:  # whose few labels fit no other cut
            choices = edges_of(result.study.curve, plan, rule)
            if plan.is_one_threshold:
                choices = [single_choice(sample, plan)]
                result = replace(result, advice=advice(choices[0]))
            result = replace(result, study=result.study and replace(result.study, choices=choices))
    result = with_warnings(result, *split.warnings)
    return replace(
        result,
        source=replace(result.source, split=story),
        is_decision=True,
        is_answer=is_answer,
        one_threshold=decision.one_threshold,
        loads=daily_loads(rule, sample, plan),
        test=test,
    )
