"""An evaluation of a dataset, with what is shown beside it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from threshold_tuner.metrics import (
    Array,
    Choice,
    Counts,
    Curve,
    InputError,
    Ledger,
    Metric,
    Point,
    against_the_rest,
    by_gap,
    confusion_matrix,
    correlation_of_groups,
    default_threshold,
    expected_counts,
    largest_gaps,
    plain_number,
    quantiles,
    top_class,
)
from threshold_tuner.model import (
    ALL,
    Evaluation,
    Message,
    Outcome,
    Plan,
    Remedy,
    Rule,
    Sample,
    Thresholds,
)
from threshold_tuner.reading import Dataset, sample_of
from threshold_tuner.reading.dates import in_date_order
from threshold_tuner.reading.splits import mention_splits

from .evaluating import count
from .results import Advice, Classes, CostRatio, Extremes, Ranking, Result, Source
from .studying import Study
from .today import against_today, doubts, weeks_of


def with_warnings(result: Result, *warnings: Message) -> Result:
    source = result.source
    return replace(result, source=replace(source, warnings=[*source.warnings, *warnings]))


def extremes(ledger: Ledger | None) -> Extremes | None:
    return Extremes(*ledger.total([np.inf, -np.inf]).tolist()) if ledger else None


def advice(choice: Choice) -> Advice:
    goal, threshold, ratio = choice.goal, choice.threshold, None
    if choice.ledger and (ratios := choice.ledger.ratio_range(threshold)):
        low, high, is_best = (value.item() for value in ratios)
        ratio = CostRatio(
            choice.ledger.miss_to_alarm, low, None if np.isinf(high) else high, is_best
        )
    is_steady = goal.steady and choice.has_trade_off
    return Advice(
        observed=choice.observed if goal.is_confident else None,
        expected=None
        if goal.is_confident or choice.curve.is_blind
        else Point.of(threshold, expected_counts(choice)),
        exact=choice.exact if is_steady else None,
        about_as_good=choice.about_as_good if is_steady else (),
        cost_ratio=ratio,
    )


def class_answers(dataset: Dataset) -> tuple[Array, list[Array]]:
    """For a multiclass file: each row's true class by position, and each class's scores."""
    targets = list(dataset.roles.classes.values())
    actual = np.zeros(len(dataset.curve.scores), int)
    for index, target in enumerate(targets):
        actual[dataset.is_positive(target)] = index
    return actual, dataset.scores([target.score for target in targets])


def _classes(dataset: Dataset, any_curve: Curve) -> Classes:
    found = Classes(kind=dataset.roles.kind, targets=dataset.roles.classes)
    if found.kind != "multiclass":
        return found
    actual, scores = class_answers(dataset)
    matrix = confusion_matrix(actual, top_class(scores)[0], len(scores), any_curve.row_mass())
    rows = [list(map(plain_number, row)) for row in matrix.tolist()]
    return replace(found, matrix=rows, accuracy=float(np.trace(matrix) / matrix.sum()))


def _at_top_class(dataset: Dataset, classes: Classes, any_curve: Curve) -> Evaluation:
    """Each class's counts when every row goes to its highest-scoring class."""
    if any_curve.is_plain and any_curve.positive.unit == any_curve.negative.unit:
        spread = any_curve.spread(any_curve.locate(0))
        cells = zip(*against_the_rest(np.array(classes.matrix)).cells, strict=True)
        points = [Point.of(0.0, Counts(tn, fp, fn, tp, spread)) for tn, fp, fn, tp in cells]
    else:
        actual, scores = class_answers(dataset)
        predicted = top_class(scores)[0]
        points = [any_curve.under_flags(predicted == i, actual == i) for i in range(len(scores))]
    return Evaluation(
        total=None, segments=dict(zip(classes.targets, map(Outcome, points), strict=True))
    )


def _correlations(
    rule: Rule, sample: Sample, plan: Plan
) -> Callable[[Metric, str, str], float] | None:
    if not (curve := sample.curve(plan)).units:
        return None
    flagged = sample.sent(rule, "flagged")
    return lambda metric, a, b: correlation_of_groups(
        curve, flagged, metric, sample.group_rows(a), sample.group_rows(b)
    )


def _spread_of_flags(curve: Curve) -> list[Point]:
    shares = 1 - np.array([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1])
    thresholds = curve.shorten(quantiles(curve.as_scored.positive, shares))
    return list(map(curve.at, dict.fromkeys(thresholds)))


def _wrong_signs(rule: Rule, sample: Sample, plan: Plan) -> list[Message]:
    """A flipped score's cut-off that was given as it is written."""
    name, question = next(iter(rule.questions.items()))
    curve, given = sample.curves[name], [rule.thresholds(name).flag] * plan.by_hand + [plan.current]
    return [
        Message("flip negates", score=question.score.name, value=value, negated=-value)
        for value in given
        if curve.is_flipped and value
        if curve.lowest <= -value <= curve.highest and not curve.lowest <= value <= curve.highest
    ]


def describe(
    dataset: Dataset, sample: Sample, plan: Plan, rule: Rule | None, evaluation: Evaluation | None
) -> Result:
    """With no rule and evaluation, each row of a multiclass file takes its highest score."""
    source, segments, today = Source.of(dataset), sample.segments(plan), {}
    if rule and plan.current is not None:
        weeks = weeks_of(dataset, plan)
        found = {name: against_today(rule, sample, plan, name, weeks) for name in rule.questions}
        today = {name: each for name, each in found.items() if each}
        source = replace(source, warnings=[*source.warnings, *doubts(sample, plan)])
    if rule and (hints := _wrong_signs(rule, sample, plan)):
        source = replace(source, warnings=[*source.warnings, *hints])
    if plan.per_class:
        first = next(iter(segments.values())).curve
        classes = _classes(dataset, first)
        evaluation = evaluation or _at_top_class(dataset, classes, first)
        rankings = {name: Ranking.of(segments[name].curve) for name in evaluation.segments}
        return Result(
            source=source,
            plan=plan,
            rule=rule,
            evaluation=evaluation,
            rankings=rankings,
            classes=classes,
            today=today,
        )
    assert rule and evaluation and evaluation.total
    whole, gaps = sample.whole(plan), []
    rankings = {name: Ranking.of(segment.curve) for name, segment in segments.items()}
    if points := {name: outcome.point for name, outcome in evaluation.segments.items()}:
        small = {name for name, ranking in rankings.items() if ranking.is_too_small}
        order = in_date_order(points) or by_gap(points, evaluation.total.point, small)
        rankings = {name: rankings[name] for name in order}
        judged = {name: point for name, point in points.items() if name not in small}
        gaps = largest_gaps(judged, _correlations(rule, sample, plan))
    real = count(rule, sample, Plan()).total if plan.is_production else None
    return Result(
        source=source,
        plan=plan,
        rule=rule,
        evaluation=evaluation,
        rankings={ALL: Ranking.of(whole.curve), **rankings},
        gaps=gaps,
        today=today,
        extremes=extremes(whole.ledger),
        unscaled=real.point if real else None,
        study=Study(
            dataset, whole.curve, None if rule.own or rule.is_band else rule.thresholds().flag
        ),
        flags=() if whole.curve.rows else _spread_of_flags(whole.curve),
    )


def _look_at_classes(dataset: Dataset, plan: Plan, threshold: float | None) -> Result:
    sample = sample_of(dataset, plan)
    if threshold is None and dataset.roles.kind == "multiclass":
        return describe(dataset, sample, plan, None, None)
    at = Thresholds(default_threshold(dataset.curve)[0] if threshold is None else threshold)
    rule = sample.rule(None, dict.fromkeys(sample.curves, at))
    return describe(dataset, sample, plan, rule, count(rule, sample, plan))


def look_at(
    dataset: Dataset, plan: Plan, threshold: float | None = None, review: float | None = None
) -> Result:
    """What `evaluate` reports: the same thresholds for every group of the plan, or every class."""
    if dataset.roles.is_focused:
        sample, why = sample_of(dataset, plan), None
        if threshold is None:
            threshold, why = default_threshold(sample.curve(plan))
        rule = sample.rule(Thresholds(threshold, review))
        result = describe(dataset, sample, plan, rule, count(rule, sample, plan))
        return with_warnings(replace(result, threshold_reason=why), *mention_splits(dataset))
    if review is not None:
        raise InputError("needs one class", choose=Remedy("positive"))
    per_class = replace(plan, per_class=True, by=None, cost_review=None)
    result = with_warnings(
        _look_at_classes(dataset, per_class, threshold), *mention_splits(dataset)
    )
    if result.classes and (groups := sample_of(dataset, plan).groups if plan.by else None):
        at = next(iter(result.rule.own.values())).flag if result.rule else None
        by_group = {
            groups.names[code]: _look_at_classes(dataset.subset(rows), per_class, at)
            for code, (rows, _) in dataset.curve.split(groups.codes, len(groups.names)).items()
        }
        by_group = {name: by_group[name] for name in in_date_order(by_group) or by_group}
        result = replace(result, classes=replace(result.classes, by_group=by_group))
    return result
