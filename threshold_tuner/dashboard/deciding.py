"""The visitor's work as a decision, and a decision file as the visitor's work."""

from dataclasses import replace

from threshold_tuner.analysis import checking, evaluating, tuning
from threshold_tuner.analysis.study import Study
from threshold_tuner.analysis.tuning import Tuned
from threshold_tuner.decision import ClassRule, Decision
from threshold_tuner.export.decision_file import parse
from threshold_tuner.metrics import Goal, GoalNotMet, InputError
from threshold_tuner.reading import Options, Upload
from threshold_tuner.reading.grouping import grouping_for
from threshold_tuner.reading.problems import listed

from .state import COST, State


def _tuning_goal(state: State) -> Goal:
    """The goal for groups and classes, which need one even when the visitor has none."""
    return state.goal or Goal(maximize="f1")


def per_class(state: State) -> Tuned:
    bench, goal = state.bench if state.aim == COST else state.plain, _tuning_goal(state)
    study, dataset = bench.study.unfocused(), bench.study.dataset
    if state.restored and state.restored.classes:
        curves = evaluating.class_curves(study)
        points = {
            name: curves[name].at(rule.point.threshold)
            for name, rule in state.restored.classes.items()
        }
        rules = {
            name: ClassRule(dataset.roles.classes[name], point) for name, point in points.items()
        }
        decision = replace(tuning.decide(study, None, state.goal), classes=rules)
        return Tuned(decision, evaluating.describe_classes(study, curves, points))
    try:
        return bench.get(
            ("classes", goal), lambda: tuning.tune_study(study, goal), "Tuning each class"
        )
    except GoalNotMet as error:
        raise InputError("\n".join(error.reasons)) from error


def per_group(state: State, study: Study, shared: Tuned) -> Tuned:
    if (restored := state.restored) and restored.grouping:
        kept = {name: getattr(restored, name) for name in ("grouping", "groups", "combined")}
        decision = replace(shared.decision, **kept)
        assessed = checking.assess(decision, study)
        return Tuned(
            decision, shared.result | {key: assessed[key] for key in ("groups", "gaps", "combined")}
        )
    grouping = grouping_for(study.dataset, str(state.group_column))
    return tuning.tune_groups(study, _tuning_goal(state), grouping, shared, state.aim == COST)


def _decide(state: State) -> Tuned:
    if state.rule == "classes":
        return per_class(state)
    study, threshold, choice, goal = state.bench.study, state.threshold, state.choice, state.goal
    lower = state.lower_threshold if state.rule == "band" else None
    result = evaluating.evaluate(study, threshold, review_threshold=lower)
    if state.rule == "band":
        goal, choice = None, None
    elif (
        goal and study.economics.prices and state.aim != COST and not goal.maximize and goal.metric
    ):
        goal = replace(goal, maximize=goal.metric.name)  # or it would read as the lowest cost
    if choice and choice.point.threshold == threshold:
        result |= state.bench.get(
            ("advice", choice.goal, state.aim), lambda: tuning.describe_choice(choice)
        )
    meets = not state.excess_reviews and (
        not goal
        or not goal.targets
        or bool(choice and choice.region.holds(choice.curve, threshold))
    )
    decision = replace(
        tuning.decide(study, study.curve.at(threshold), goal, lower), meets_goal=meets
    )
    shared = Tuned(decision, result)
    return per_group(state, study, shared) if state.rule == "groups" else shared


def current_decision(state: State) -> Tuned:
    """The decision as it stands, and its result with the test rows under `test`."""

    def build() -> Tuned:
        tuned = _decide(state)
        return Tuned(tuned.decision, checking.confirmed(tuned, state.loaded.split))

    key = (
        state.threshold,
        state.goal,
        state.aim,
        state.rule,
        state.review_threshold,
        state.group_column,
    )
    tuned = (
        build()
        if state.restored
        else state.bench.at(("decision", key), build, "Putting the decision together")
    )
    return Tuned(replace(tuned.decision, note=state.note), tuned.result)


def _read_as_decided(state: State, decision: Decision) -> None:
    table, target = state.opened.table, decision.target
    if decision.classes:
        if missing := [
            name for name in decision.classes if name not in state.loaded.dataset.roles.classes
        ]:
            raise InputError(f"The decision has classes that this data lacks: {listed(missing)}.")
        target = None
    options = Options(
        weight=decision.weight_column or "none",
        count=decision.count_column or "none",
        where=tuple(pair for pair in decision.filters if table.has(pair[0])),
        split=state.request.options.split,
    )
    if target:
        request = replace(state.request, options=options, target=target)
        state.ask_for(replace(request, held_out=decision.held_out))
        state.settle()
    if state.attempt and state.attempt.error:
        error, state.attempt = state.attempt.error, None
        raise InputError(f"The decision does not fit this data. Open its data first. {error}")


def restore(state: State, file: Upload) -> None:
    decision = parse(file.name, file.content)
    _read_as_decided(state, decision)
    economics, goal = decision.economics, decision.goal
    if not economics.has_amounts_in(state.opened.table):
        state.notices.append(
            ("Its per-row costs are not in this data, so its costs were left out.", "warning")
        )
        economics = economics.without_costs()
    state.set_economics(**vars(economics))
    state.targets = replace(goal, maximize=None, beta=1.0) if goal else Goal()
    unnamed = COST if economics.prices else None if state.targets.targets else "f1"
    state.aim = (goal.maximize or unnamed) if goal else None
    state.beta = goal.beta if goal and goal.maximize == "fbeta" else state.beta
    state.chosen = decision.threshold if decision.shared else None
    state.note, state.review_threshold = decision.note, decision.review_threshold
    state.group_column = decision.grouping.column if decision.grouping else None
    state.rule = (
        "classes"
        if decision.classes
        else "groups"
        if decision.grouping
        else "single"
        if decision.review_threshold is None
        else "band"
    )
    state.restored = decision if decision.classes or decision.grouping else None
    if decision.fingerprint == state.plain.study.dataset.fingerprint:
        state.notices.append(
            ("The decision is restored, on the same data that it was made on.", "good")
        )
    else:
        words = "The decision is restored, but this data differs from the data that it was made on."
        state.notices.append((words, "warning"))
