"""A frozen decision on other rows."""

from __future__ import annotations

from dataclasses import asdict, replace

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
)
from threshold_tuner.reading import Ambiguous, Options, Score, Split, Table, Target, read_dataset
from threshold_tuner.reading.guess_label import likeliest_scores
from threshold_tuner.reading.labels import label_key, polarity
from threshold_tuner.reading.names import label_rank
from threshold_tuner.reading.problems import listed, quoted
from threshold_tuner.reading.reader import filtered_rows
from threshold_tuner.reading.roles import Roles
from threshold_tuner.reading.splits import mention_splits
from threshold_tuner.reading.survey import Survey

from .evaluating import class_curves, describe_classes, evaluate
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


def assess(decision: Decision, study: Study) -> Result:
    """The decision's result on these rows, with `passed` and the `findings` behind it."""
    goal, watched = decision.goal or Goal(), _watched(decision)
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
        pairs = [(None, decision.point, combine(list(at.values()), decision.threshold))]
        pairs += [
            (name, before, at[name]) for name, before in decision.groups.items() if name in at
        ]
    findings = [
        (part, finding)
        for part, before, new in pairs
        for finding in judge(goal, watched, before, new, len(pairs))
        if part is None or finding.status != "undefined"  # a small group may have nothing to judge
    ]
    return result | _verdict(findings)


def confirmed(tuned: Tuned, split: Split) -> Result:
    """A tuned result, with the same frozen decision on the test rows under `test`."""
    result = tuned.result | {"split": split.story}
    result["warnings"] = [*result["warnings"], *split.warnings]
    if split.test:
        result["test"] = assess(tuned.decision, Study(split.test, tuned.decision.economics))
    return result


def with_columns(decision: Decision, table: Table, options: Options) -> Decision:
    """The decision, reading the columns that `options` name in place of its own."""
    if decision.classes:
        return decision
    if decision.target is None:
        named = options.scores[0] if options.scores else _only_score(table)
        target = Target(
            label_column="", positive_label=str(decision.positive_label), score=Score(column=named)
        )
    else:
        target = decision.target
    score = target.score
    if options.flip and not score.flip:
        raise InputError("The decision says how to read the score, so --flip does not apply.")
    if options.scores and (column := table.resolve(options.scores[0])) != score.column:
        # A renamed confidence is still a confidence, but any other column is taken as it is.
        is_renamed = (
            score.predicted_column
            and not table.has(score.column)
            and not (table[column].numbers < 0.5).any()
        )
        score = (
            replace(score, column=column) if is_renamed else Score(column=column, flip=score.flip)
        )
    positive = options.positive or target.positive_label
    return replace(
        decision,
        target=replace(
            target,
            label_column=options.label or target.label_column,
            positive_label=positive,
            negative_label=None if options.positive else target.negative_label,
            score=score,
        ),
    )


def _only_score(table: Table) -> str:
    survey = Survey(table)
    found = [name for name in likeliest_scores(survey) if name not in survey.predicted]
    if len(found) != 1:
        raise Ambiguous(
            "The decision was made on arrays, so it names no column.", "score", found or table.names
        )
    return found[0]


def roles_of(decision: Decision) -> Roles:
    """How the decision reads a file."""
    story = "Read as the decision says."
    targets = {name: rule.target for name, rule in decision.classes.items()}
    if decision.target:
        return Roles(decision.target, story)
    is_one_column = len({target.label_column for target in targets.values()}) == 1
    first = next(iter(targets.values()))
    return Roles(
        first, story, "multiclass" if is_one_column else "multilabel", targets, is_focused=False
    )


def _without_labels(decision: Decision, table: Table, options: Options, why: str) -> Result:
    rows = filtered_rows(table, options.where)
    count = options.count or decision.count_column
    size = table[count].numbers if count and table.has(count) else np.ones(len(table))
    size = np.nan_to_num(size) * (1 if rows is None else np.isin(np.arange(len(table)), rows))
    shifts = {}
    for name, flags in decision.flags(table).items():
        used, flagged = size[flags.has_score].sum(), size[flags.has_score & flags.flagged].sum()
        if not used:
            raise InputError(f"No row of {quoted(table.name)} has a score.")
        before = decision.classes[name].point if name else decision.point
        if decision.groups:
            before = combine(list(decision.groups.values()), decision.threshold)
        shift = flagged_shift(before, flagged, used)
        shifts[name] = asdict(shift) | {"is_real": shift.is_real, "flagged": int(flagged)}
    return {
        "threshold": decision.shared and decision.threshold,
        "rows": int(used),
        "dropped_rows": int(size.sum() - used),
        "warnings": [f"{why}, so only the flagged rate is checked."],
        "passed": True,
        **({"flagged_rate": shifts[""]} if "" in shifts else {"class_flagged_rates": shifts}),
    }


def check(decision: Decision, table: Table, options: Options) -> Result:
    """Check a saved decision on a new file, with or without labels."""
    decision = with_columns(decision, table, options)
    roles = roles_of(decision)
    label = roles.target.label_column
    if not label or not (options.label or table.has(label)):
        survey = Survey(table)
        known = {label_key(name) for name in (decision.positive_label, decision.negative_label)}
        alike = [
            n for n in survey.labels if set(map(label_key, table.sample[n].classes.names)) == known
        ]
        is_worded = not all(polarity(name) is not None for name in known)
        likely = [
            n
            for n in survey.labels
            if label_rank(n) >= 3 or n in table.from_labels_file or (is_worded and n in alike)
        ]
        if not likely:
            doubt = f" (if one of {listed(alike)} is, name it with --label)" if alike else ""
            return _without_labels(
                decision, table, options, f"{quoted(table.name)} has no label column{doubt}"
            )
        if label or len(likely) > 1:  # passing the gate unchecked would be worse than asking
            raise Ambiguous(
                f"{quoted(table.name)} has no column {quoted(label)}. Which holds the labels?",
                "label",
                likely,
            )
        roles = replace(roles, target=replace(roles.target, label_column=likely[0]))
    if not table[roles.target.label_column].classes.names:
        return _without_labels(
            decision, table, options, f"Column {quoted(roles.target.label_column)} is empty"
        )
    economics = decision.economics
    has_amounts = economics.has_amounts_in(table)
    saved_count = decision.count_column if table.has(decision.count_column or "") else None
    options = replace(
        options, weight=options.weight or decision.weight_column, count=options.count or saved_count
    )
    dataset = read_dataset(table, options, roles)
    result = assess(
        decision, Study(dataset, economics if has_amounts else economics.without_costs())
    )
    result["warnings"] += mention_splits(dataset)
    if dataset.fingerprint == decision.fingerprint:
        result["warnings"].append(
            "This is the data that the threshold was chosen on, so it proves nothing new."
        )
    return result
