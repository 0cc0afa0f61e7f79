"""What a job found, under the public JSON keys. Messages are worded as for the command line."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from threshold_tuner.jobs.results import (
    Advice,
    Backtest,
    Comparison,
    Extremes,
    Finished,
    Flagging,
    Kept,
    Labelled,
    Present,
    Ranking,
    Result,
    Round,
    Source,
    Standing,
    Today,
)
from threshold_tuner.jobs.sizing import Sizing
from threshold_tuner.jobs.studying import Study
from threshold_tuner.metrics import CELLS, Bill, GoalNotMet, describe
from threshold_tuner.model import ALL, Check, Message, Outcome, Plan, Rule, Target
from threshold_tuner.text.changes import change_text
from threshold_tuner.text.languages import words_for
from threshold_tuner.text.messages import paragraph, words
from threshold_tuner.text.over_time import backtest_text, present_text
from threshold_tuner.text.sentences import rule_text
from threshold_tuner.text.verdicts import part_text

Json = dict[str, Any]
_FINDING = ("metric", "kind", "reference", "value", "status", "verdict")


def _columns(target: Target | None) -> Json:
    return {
        "label_column": (target and target.label_column) or None,
        "score_column": target and target.score.column,
        "positive_label": target and target.positive_label,
    }


def _source(source: Source) -> Json:
    return _columns(source.target) | {
        "positive_label": source.target.positive_label if source.target else source.class_names[1],
        "rows": source.rows,
        "effective_rows": source.effective_rows,
        "cluster_column": source.cluster_column,
        "date_column": source.date_column,
        "dropped_rows": source.dropped_rows,
        "unlabelled_rows": source.unlabelled_rows,
        "filters": [list(pair) for pair in source.filters],
        "lines": source.lines.to_dict(),
        "warnings": list(map(words, source.warnings)),
        "reading": paragraph(source.story),
        **({} if source.split is None else {"split": paragraph(source.split)}),
    }


def _band(outcome: Outcome) -> Json:
    point, lower, between = outcome.point, outcome.held, outcome.reviewed
    return {
        "review_threshold": lower.threshold,
        "threshold": point.threshold,
        "negatives": [lower.tn, between.fp, point.fp],
        "positives": [lower.fn, between.tp, point.tp],
        "cost": outcome.bill.total if outcome.bill else None,
        "workload": between.flagged,
    }


def _area_intervals(ranking: Ranking) -> Json:
    return {
        f"{name}_interval": ranking.intervals.get(name) for name in ("roc_auc", "average_precision")
    }


def _estimate(found: Iterable[float]) -> Json:
    value, *ends = found
    return {"value": value, "interval": ends}


def _study(study: Study) -> Json:
    found: Json = {}
    if study.choices:
        names = ["review_threshold_interval"] * (len(study.choices) - 1) + ["threshold_interval"]
        found |= dict(zip(names, study.intervals, strict=True))
    if study.tied:
        found["tied_thresholds"] = [point.threshold for point in study.tied]
    if folds := study.folds:
        own = folds.own_thresholds
        pooled = describe([fold.pooled for fold in folds.each])
        found["folds"] = {
            "column": folds.column,
            "threshold_range": [min(own), max(own)] if own else None,
            "each": {
                fold.name: entry | {"own_threshold": fold.own}
                for fold, entry in zip(folds.each, pooled, strict=True)
            },
        }
    if study.partial_auc:
        stretch, area = study.partial_auc
        standardised = _estimate(map(stretch.standardised, area))
        found["partial_auc"] = asdict(stretch) | _estimate(area) | {"standardised": standardised}
    if equal := study.equal_error:
        found |= {"equal_error_rate": equal.value, "equal_error_rate_interval": list(equal[1:])}
    if study.miss_rates:
        found["miss_rates"] = [
            {"false_alarm_rate": rate, "threshold": point.threshold} | _estimate(estimate)
            for rate, point, estimate in study.miss_rates
        ]
    return found


def _sizing(found: Sizing) -> Json:
    needs = [need._asdict() for need in found.needs]
    return {"positives": found.positives, "rows": found.rows} | vars(found) | {"needs": needs}


def described(outcomes: Sequence[Outcome], rankings: Sequence[Ranking] = ()) -> list[Json]:
    entries = describe([outcome.point for outcome in outcomes])
    for entry, outcome in zip(entries, outcomes, strict=True):
        entry |= {"band": _band(outcome)} if outcome.lower else {}
        entry |= {"review_threshold": outcome.lower.threshold} if outcome.lower else {}
        entry |= {"cost": outcome.bill.total} if outcome.bill else {}
    for entry, ranking in zip(entries, rankings, strict=False):
        entry["undefined"] += ranking.undefined
        entry |= {name: getattr(ranking, name) for name in ("rows", "roc_auc", "average_precision")}
        entry |= _area_intervals(ranking)
    return entries


def _costs(outcome: Outcome, extremes: Extremes | None) -> Json:
    bill: Bill | None = outcome.bill
    if not (bill and extremes):
        return {}
    parts = [*CELLS, "review"] if outcome.lower else CELLS
    return {
        "cost_by_cell": {name: getattr(bill, name) for name in parts},
        "cost_flagging_nothing": extremes.nothing,
        "cost_flagging_everything": extremes.everything,
    }


def _goal(plan: Plan) -> Json:
    return {"goal": asdict(plan.goal) | {"lowest_cost": plan.minimises_cost}}


def _advice(advice: Advice) -> Json:
    points = {"observed": advice.observed, "expected": advice.expected, "exact": advice.exact}
    found: Json = {name: point.to_dict() for name, point in points.items() if point}
    found |= {"about_as_good": list(advice.about_as_good)} if advice.about_as_good else {}
    return found | ({"cost_ratio": advice.cost_ratio._asdict()} if advice.cost_ratio else {})


def _today(today: Today | None, result: Result, positive: str) -> Json:
    if not today:
        return {}
    change: Json = {"rows": today.change.rows, "weeks": today.weeks, "intervals": {}}
    for name in ("caught", "flagged", "saved"):
        estimate = getattr(today.change, name)
        is_known = estimate and not math.isnan(estimate.value)
        change[name] = estimate.value if is_known else None
        change["intervals"] |= {name: [estimate.low, estimate.high]} if is_known else {}
    change["text"] = change_text(today, positive, result.plan, words_for(result.rule, result.plan))
    return {"current": described([today.outcome])[0], "change": change}


def _segments(result: Result) -> dict[str, Json]:
    segments, classes = result.segments, result.classes
    entries = described(list(segments.values()), [result.rankings[name] for name in segments])
    for name, entry in zip(segments, entries, strict=True):
        entry |= _columns(classes.targets[name] if classes else result.source.target)
        entry |= {"dropped_rows": 0, "warnings": []}
        entry |= _today(result.today.get(name) if classes else None, result, name)
    return dict(zip(segments, entries, strict=True))


def _groups(result: Result) -> Json:
    groups, own = _segments(result), result.rule.own if result.rule else {}
    is_tuned = result.is_decision or result.is_checked
    for name, entry in groups.items():
        entry["too_small"] = result.rankings[name].is_too_small
        if is_tuned:
            entry["own_threshold"] = name in own
            entry["warnings"] = [] if name in own else [words(Message("keeps the shared"))]
    gaps = [
        vars(gap) | {"metric": gap.metric.name, "title": gap.metric.title, "size": gap.size}
        for gap in result.gaps
    ]
    found: Json = {"groups": groups, "gaps": gaps}
    if is_tuned:
        found["combined"] = described([result.total])[0] | {"threshold": None}
    if result.one_threshold:
        found["one_threshold"] = described([result.one_threshold])[0]
    return found


def _one_class(result: Result) -> Json:
    total, plan, target = result.total, result.plan, result.source.target
    found = described([total], [result.rankings[ALL]])[0] | _source(result.source)
    found |= {"at_review_threshold": total.lower.to_dict()} if total.lower else {}
    found["class_names"] = dict(
        zip(("negative", "positive"), result.source.class_names, strict=True)
    )
    found["score_name"] = target and target.score.title
    found["rule"] = result.rule and rule_text(result.rule, plan)
    found |= _study(result.study) if result.study else {}
    found |= _today(result.today.get(ALL), result, result.source.class_names[1])
    if result.unscaled:
        sample = {cell: getattr(result.unscaled, cell) for cell in CELLS}
        found["production"] = {
            "prevalence": plan.prevalence,
            "volume": plan.volume,
            "sample": sample,
        }
    if result.flags:
        found["flags"] = [{"threshold": p.threshold, "flagged": p.flagged} for p in result.flags]
    if result.threshold_reason:
        found["threshold_reason"] = words(result.threshold_reason)
    return found | _costs(total, result.extremes) | (_groups(result) if result.segments else {})


def _every_class(result: Result) -> Json:
    classes, entries, rule = result.classes, _segments(result), result.rule
    assert classes
    for entry in () if rule else entries.values():
        entry["threshold"] = None
    is_one_for_all = rule and not (result.is_decision or result.is_checked)
    found = _source(result.source) | {"score_column": None, "positive_label": None}
    found |= {"threshold": next(iter(entries.values()))["threshold"] if is_one_for_all else None}
    found |= {"kind": classes.kind, "classes": entries}
    if classes.matrix:
        matrix = {"classes": list(classes.targets), "counts": classes.matrix}
        found |= {"matrix": matrix, "accuracy": classes.accuracy}
    if result.evaluation.total:
        found["flagged"] = result.evaluation.total.point.flagged
    if classes.by_group:
        found["groups"] = {name: _result(group) for name, group in classes.by_group.items()}
    return found


def _finding(check: Check) -> Json:
    finding = check.finding
    found = {name: getattr(finding, name) for name in _FINDING}
    found |= {"interval": list(finding.interval), "of": part_text(check), "since": check.since}
    if size := check.out_of:
        found["in_rows"] = {
            "out_of": size,
            "is_daily": check.is_daily,
            "reference": finding.reference * size,
            "value": finding.value * size,
            "interval": [end * size for end in finding.interval],
        }
    return found


def _thresholds(rule: Rule | None) -> Json:
    shared = rule and rule.shared
    found: Json = {"threshold": shared.flag if shared else None}
    found |= {"review_threshold": shared.review} if shared and rule and rule.is_band else {}
    return found | ({"own": {n: t.flag for n, t in rule.own.items()}} if rule and rule.own else {})


def _drift(found: Present) -> Json:
    ours, theirs = (o and described([o])[0] for o in (found.latest, found.whole_period_latest))
    return {
        **asdict(found.moved),
        "latest": ours,
        "whole_period": _thresholds(found.whole_period) | {"latest": theirs},
        "text": present_text(found),
    }


def _round(each: Round) -> Json:
    found = {"period": each.period, "rows": each.rows, "reasons": list(map(words, each.reasons))}
    if each.next:
        found |= described([each.next.total])[0] if each.next.total else {}
        found["findings"] = list(map(_finding, each.next.checks))
    verdicts = [evaluation and evaluation.verdict for evaluation in each.later]
    return (
        found
        | _thresholds(each.rule)
        | {"verdict": next(iter(verdicts), None), "later": verdicts[1:]}
    )


def _backtest(found: Backtest) -> Json:
    summary = {"period": found.period, "lasts": found.lasts, "text": backtest_text(found)[0]}
    return (
        _source(found.source)
        | _goal(found.plan)
        | summary
        | {"rounds": list(map(_round, found.rounds))}
    )


def _result(result: Result) -> Json:
    found, report = (_every_class if result.classes else _one_class)(result), result.class_report
    found["report"] = {name: asdict(scores) for name, scores in report.classes.items()}
    found["averages"] = report.averages
    if result.is_decision and not result.plan.by_hand:
        found |= _goal(result.plan)
    if result.advice:
        found |= _advice(result.advice)
    if result.is_checked:
        found |= {"passed": result.evaluation.passed, "reuses_rows": result.reuses_rows}
        found |= {"verdict": result.verdict, "rows_needed": result.rows_needed}
        found["findings"] = list(map(_finding, result.evaluation.checks))
    if result.present:
        found["drift"] = _drift(result.present)
    if result.loads:
        found["daily_load"] = {rows: asdict(load) for rows, load in result.loads.items()}
    return found | ({"test": _result(result.test)} if result.test else {})


def _flagging(flagging: Flagging) -> Json:
    shared = flagging.rule.shared
    found: Json = {
        "threshold": shared.flag if shared else None,
        "rows": flagging.rows,
        "dropped_rows": flagging.dropped_rows,
        "lines": flagging.lines.to_dict(),
        "warnings": list(map(words, flagging.warnings)),
    }
    if not flagging.shifts:
        reviewed = {} if flagging.reviewed is None else {"reviewed": flagging.reviewed}
        return found | {"flagged": flagging.flagged[ALL]} | reviewed
    shifts = {
        name: asdict(shift)
        | {
            "interval": list(shift.interval),
            "is_real": shift.is_real,
            "flagged": flagging.flagged[name],
        }
        for name, shift in flagging.shifts.items()
    }
    found |= {"passed": True, "verdict": "cannot tell"}
    return found | ({"flagged_rate": shifts[ALL]} if shared else {"class_flagged_rates": shifts})


def _kept(kept: Kept | None) -> Json | None:
    if kept is None:
        return None
    return kept.point.to_dict() | {"only_old": kept.only_old, "only_new": kept.only_new}


def _comparison(comparison: Comparison) -> Json:
    models: Json = {}
    for name, model in comparison.models.items():
        if model.outcome:
            entry = described([model.outcome], [model.ranking])[0]
            entry |= _costs(model.outcome, model.extremes)
        else:
            entry = {
                area: getattr(model.ranking, area) for area in ("roc_auc", "average_precision")
            }
            entry["goal_not_met"] = paragraph(model.reasons)
        models[name] = entry | _area_intervals(model.ranking)
    pairs = []
    for pair in comparison.pairs:
        entry = {
            "a": pair.a,
            "b": pair.b,
            "p_value": pair.auc.p_value,
            "adjusted_p_value": pair.adjusted_p,
        }
        entry |= {
            "roc_auc_difference": pair.auc.value,
            "roc_auc_difference_interval": pair.auc.interval,
        }
        if pair.change:
            entry |= {"metric": pair.metric, "difference": pair.change.value}
            entry["difference_interval"] = pair.change.interval
        pairs.append(entry)
    found = _source(comparison.source) | _goal(comparison.plan) | {"models": models, "pairs": pairs}
    if replaced := comparison.replacement:
        keeping = {
            name: {what: _kept(kept) for what, kept in each.items()}
            for name, each in replaced.keeping.items()
        }
        found["replacing"] = {
            "old": replaced.old,
            "point": replaced.point.to_dict(),
            "keeping": keeping,
        }
    return found


def standing_json(standing: Standing) -> Json:
    counted = ("budget", "answered", "skipped", "waiting", "given")
    found = {name: getattr(standing, name) for name in counted}
    found |= {
        "finished": standing.is_finished,
        "outlook": standing.outlook and words(standing.outlook),
    }
    return {"labelling": found | {"promised": standing.promised and standing.promised.threshold}}


def as_json(found: Finished) -> Json:
    if isinstance(found, Result):
        return _result(found)
    if isinstance(found, Labelled):
        return as_json(found.result or found.source) | standing_json(found.standing)
    if isinstance(found, Flagging):
        return _flagging(found)
    if isinstance(found, Sizing):
        return _sizing(found)
    if isinstance(found, Backtest):
        return _backtest(found)
    return _source(found) if isinstance(found, Source) else _comparison(found)


def unmet_as_json(source: Source, error: GoalNotMet) -> Json:
    return _source(source) | {
        "closest": error.closest,
        "more_positives": error.more_positives,
        "more_labels": error.more_labels,
        "goal_met": False,
        "reasons": list(map(words, error.reasons)),
        "observed": error.observed.to_dict() if error.observed else None,
    }
