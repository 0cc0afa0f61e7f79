"""A frozen decision on other rows."""

from __future__ import annotations

from dataclasses import asdict

import numpy as np

from threshold_tuner.decision import Decision
from threshold_tuner.metrics import (
    METRICS,
    Finding,
    Goal,
    InputError,
    Metric,
    Point,
    combine,
    flagged_shift,
    judge,
    reviewed,
)
from threshold_tuner.reading import Options, Split, Table
from threshold_tuner.reading.detect.amounts import plain_count
from threshold_tuner.reading.problems import quoted
from threshold_tuner.reading.reader import filter_mask, with_amounts
from threshold_tuner.reading.splits import mention_splits

from .evaluating import class_curves, describe_classes, evaluate
from .matching import filter_warnings, label_column, read_as_decided, with_columns
from .study import Result, Study
from .tuning import Tuned, at_own_thresholds


def _watched(decision: Decision) -> list[Metric]:
    """What must not drop, when the goal has no targets."""
    goal = decision.goal
    if goal and goal.metric and (goal.maximize or not decision.economics.prices):
        return [goal.metric]
    names = ("recall", "specificity") if decision.economics.prices else ("precision", "recall")
    return [METRICS[name] for name in names]


def _verdict(findings: list[tuple[str | None, Finding]]) -> Result:
    return {
        "passed": not any(finding.fails for _, finding in findings),
        "findings": [asdict(finding) | {"of": part} for part, finding in findings],
    }


def _band_tests(
    decision: Decision, review: Point, study: Study
) -> list[tuple[str, Goal, Point, Point]]:
    """A band also fails when more slips under it, or when it outgrows the reviewers."""
    lower, upper = map(study.curve.at, (review.threshold, decision.threshold))
    tests = [("reviewed or blocked", Goal(), review, lower)]
    if (capacity := decision.economics.max_review) is not None:
        tests.append(("reviewed", Goal(max_flagged=capacity), review, reviewed(lower, upper)))
    return tests


def assess(decision: Decision, study: Study) -> Result:
    """The decision's result on these rows, with `passed` and the `findings` behind it."""
    goal, watched = decision.goal or Goal(), _watched(decision)
    decision.check_scale(study.curve.scores)
    pairs: list[tuple[str | None, Point, Point]]
    if decision.classes:
        curves = class_curves(study)
        points = {
            name: curves[name].at(rule.point.threshold) for name, rule in decision.classes.items()
        }
        result = describe_classes(study, curves, points)
        pairs = [
            (n, decision.classes[n].point, p)
            for n, p in points.items()
            if curves[n].has_both_classes
        ]
    else:
        result = evaluate(study, decision.threshold, review_threshold=decision.review_threshold)
        overall = study.curve.at(decision.threshold)
        pairs = [(None, decision.point, overall)]
    if decision.grouping:
        groups = study.groups(decision.grouping)
        thresholds = decision.thresholds_of([group.name for group in groups])
        at = {g.name: g.curve.at(t) for g, t in zip(groups, thresholds, strict=True)}
        result |= at_own_thresholds(study, groups, list(at.values()), overall)
        together = combine(list(at.values()), decision.threshold)
        pairs = [(None, decision.combined or decision.point, together)]
        pairs += [
            (name, before, at[name]) for name, before in decision.groups.items() if name in at
        ]
    tests = [(part, goal, before, new) for part, before, new in pairs]
    if decision.review:
        tests += _band_tests(decision, decision.review, study)
    findings = [
        (part, finding)
        for part, wanted, before, new in tests
        for finding in judge(wanted, watched, before, new, len(tests))
        if part is None or finding.status != "undefined"  # a small group may have nothing to judge
    ]
    return result | _verdict(findings)


def confirmed(tuned: Tuned, split: Split) -> Result:
    """A tuned result, with the same frozen decision on the test rows under `test`."""
    result = tuned.result | {"split": split.story}
    result["warnings"] = [*result["warnings"], *split.warnings]
    limit = tuned.decision.goal and tuned.decision.goal.max_flagged
    is_part = split.test and split.test.table is split.validation.table
    if isinstance(limit, int | float) and is_part and tuned.decision.economics.volume is None:
        result["split"] += f" The limit of {limit:,g} flagged is for the rows that choose."
    if split.test:
        result["test"] = assess(tuned.decision, Study(split.test, tuned.decision.economics))
    return result


def _without_labels(decision: Decision, table: Table, options: Options, why: str) -> Result:
    count = with_amounts(options, table, None, decision.count_column).count or plain_count(table)
    size = table[count].numbers if count and count != "none" else np.ones(len(table))
    is_asked = filter_mask(table, options.where)
    size = np.nan_to_num(size) * is_asked
    shifts = {}
    for name, flags in decision.flags(table).items():
        used, flagged = size[flags.has_score].sum(), size[flags.has_score & flags.flagged].sum()
        scored = int(np.count_nonzero(flags.has_score & is_asked))
        if not used:
            raise InputError(f"No row of {quoted(table.name)} has a score.")
        before = decision.classes[name].point if name else decision.combined or decision.point
        shift = flagged_shift(before, flagged, used)
        shifts[name] = asdict(shift) | {"is_real": shift.is_real, "flagged": int(flagged)}
    return {
        "threshold": decision.shared and decision.threshold,
        "rows": int(used),
        "dropped_rows": int(size.sum() - used),
        "lines": table.lines(scored, int(is_asked.sum()) - scored).to_dict(),
        "warnings": [f"{why}, so only the flagged rate is checked."],
        "passed": True,
        **({"flagged_rate": shifts[""]} if "" in shifts else {"class_flagged_rates": shifts}),
    }


def check(decision: Decision, table: Table, options: Options) -> Result:
    """Check a saved decision on a new file, with or without labels."""
    result = _checked(decision, table, options)
    result["warnings"] += filter_warnings(decision, options.where)
    return result


def _checked(decision: Decision, table: Table, options: Options) -> Result:
    decision = with_columns(decision, table, options)
    label = label_column(decision, table, options)
    if label is None:
        return _without_labels(decision, table, options, f"{quoted(table.name)} has no labels")
    if not table[label].classes.names:
        return _without_labels(decision, table, options, f"Column {quoted(label)} is empty")
    study = read_as_decided(decision, table, options, label)
    dataset = study.dataset
    left_out = np.concatenate([np.empty(0, int), *dataset.left_out.values()])
    unscored = ~np.isfinite(table[dataset.target.score.column].numbers[left_out])
    if unscored.sum() > max(len(dataset.curve.scores), 20):
        raise InputError(f"Most rows of {quoted(table.name)} have no score, so it proves nothing.")
    result = assess(decision, study)
    result["warnings"] += mention_splits(dataset)
    if dataset.fingerprint == decision.fingerprint:
        result["warnings"].append(
            "This is the data that the threshold was chosen on, so it proves nothing new."
        )
    return result
