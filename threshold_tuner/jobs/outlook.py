"""Where a labelling stands, and what more it would take."""

from dataclasses import replace

from threshold_tuner.metrics import Auditing, Goal, GoalNotMet, Rounds, Seeking, SeekingByAudit
from threshold_tuner.model import Message, Plan, Remedy

MISSES_FOR_RECALL = 12  # a recall promise takes about the labels in which its target allows so many


def goal_to_label_for(plan: Plan) -> Goal:
    """The plan's targets, with a daily limit as its share of the rows."""
    goal = plan.goal.only(*plan.goal.targets)
    if plan.volume is None or not isinstance(limit := plan.max_flagged, int | float):
        return goal
    return replace(goal, max_flagged=f"{min(100 * limit / plan.volume, 100):.12g}%")


def decides(labelling: Seeking, plan: Plan) -> bool:
    """Whether its own test answers the plan. Any other takes its labels as it would a file's."""
    asks_more = plan.maximize or plan.minimises_cost or plan.prevalence is not None
    return not asks_more and labelling.goal == goal_to_label_for(plan)


def _for_recall(labelling: Seeking) -> Message | None:
    """Any budget gives some threshold or none, so the question is what a good one takes."""
    progress, needs = labelling.progress, labelling.needs
    if needs.is_guess:
        if not (target := labelling.goal.rates.get("recall")):
            return None
        labels = round(10 * MISSES_FOR_RECALL / (1 - target))
        return Message("recall takes", labels=labels, rare=10 * labels)
    if needs.labels is None or progress.answered + needs.labels <= progress.budget:
        return None if labelling.choice else _for_a_promise(labelling)
    budget = Remedy("budget", progress.answered + needs.labels)
    return Message("good threshold takes", more=needs.labels, budget=budget)


def _for_a_promise(rounds: Rounds) -> Message | None:
    progress, (more, is_guess) = rounds.progress, rounds.needs
    if more is None:
        return (
            Message("audit cannot confirm")
            if isinstance(rounds, Auditing)
            else Message("labels unlikely")
        )
    if (in_all := progress.answered + more) <= progress.budget:
        return Message("budget is enough", labels=in_all) if more else None
    if is_guess:
        return Message("try more labels", more=more, budget=Remedy("budget", in_all))
    return Message("more labels", more=more, budget=Remedy("budget", in_all))


def what_it_takes(rounds: Rounds) -> Message | None:
    """None if there is nothing to warn of or to plan for."""
    if not isinstance(rounds, Seeking):
        return _for_a_promise(rounds)
    progress = rounds.progress
    if not progress.answered and rounds.without_asking:
        return Message(
            "promised already", threshold=rounds.curve.as_written(rounds.without_asking.threshold)
        )
    if isinstance(rounds, SeekingByAudit):
        return _for_recall(rounds)
    is_under_way = not rounds.is_finished and progress.answered < progress.planned
    return None if rounds.choice or is_under_way else _for_a_promise(rounds)


def not_promised(labelling: Seeking) -> GoalNotMet:
    goal, progress = labelling.goal, labelling.progress
    asked = {"labels": progress.answered, "targets": goal.rates, "confidence": goal.confidence}
    reasons = [
        Message("not with these labels", **asked)
        if labelling.is_finished
        else Message("not yet", **asked)
    ]
    reasons += filter(None, [what_it_takes(labelling)])
    reasons += [Message("skips count", rows=len(progress.skipped))] if progress.skipped else []
    return GoalNotMet(
        reasons, more_labels=labelling.needs.labels if labelling.is_finished else None
    )
