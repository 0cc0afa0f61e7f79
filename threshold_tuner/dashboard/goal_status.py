"""Whether the goal is met and, if it is not, the ways on."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from threshold_tuner.metrics import Choice, GoalNotMet
from threshold_tuner.model import Message
from threshold_tuner.text import over_time, sentences
from threshold_tuner.text.phrases import rate_name

from . import actions, show, widgets
from .view import View

_LACKING_LABELS = ("goal needs recall", "goal needs labels", "not yet")
_LIMITS = {"flagged": ("max_flagged", "flags"), "reviewed": ("max_review", "reviews")}


def _is_out_of_reach(reason: Message) -> bool:
    """Not for want of evidence, so dropping the promise alone would not help."""
    inner = reason.values.get("reasons", ())
    return reason.kind in ("out of reach", "all out of reach") or any(map(_is_out_of_reach, inner))


def ways_on(view: View, error: GoalNotMet) -> Iterator[tuple[str, dict[str, Any]]]:
    """A label and the changes to the plan, the nearest to what was asked first."""
    plan = view.plan
    is_out_of_reach = any(map(_is_out_of_reach, error.reasons))
    lacks_labels = any(reason.kind in _LACKING_LABELS for reason in error.reasons)
    if plan.goal.is_confident and not (is_out_of_reach or lacks_labels):
        at = (
            f"Use {view.words.threshold(error.observed.threshold)}, with no promise"
            if error.observed
            else ""
        )
        yield at or "Drop the promise", {"confidence": None}
    unsure = {"confidence": None} if is_out_of_reach and plan.goal.is_confident else {}
    ending = ", with no promise" * bool(unsure)
    for name, value in error.closest.items():
        if name in _LIMITS:
            setting, rows = _LIMITS[name]
            yield (
                f"Allow {math.ceil(value):,} {rows}{ending}",
                {setting: float(math.ceil(value)), **unsure},
            )
        elif share := math.floor(value * 1000 + 1e-9) / 1000:
            yield (
                f"Aim for {100 * share:g}% {rate_name(name)}{ending}",
                {f"min_{name}": share, **unsure},
            )
    if plan.goal.targets:
        cleared = [f"min_{name}" for name in plan.goal.rates] + ["max_flagged"]
        yield "Remove the targets", dict.fromkeys(cleared)


def _not_met(view: View, error: GoalNotMet) -> None:
    show.messages(error.reasons[:1], "warning")
    show.way_to_label()
    for label, changes in ways_on(view, error):
        widgets.button(label, partial(actions.set_plan, **changes))
    show.messages(error.reasons[1:], "quiet")


def _one_threshold(view: View, choice: Choice) -> None:
    answer = choice.point
    if view.is_answer and view.present:
        show.text(f"Goal met at {view.words.threshold(answer.threshold)}.", "good")
    elif view.is_answer:
        show.text(*sentences.goal_met(choice.goal, answer, view.words))
    else:
        holds = view.meets_goal
        where = "" if holds else " Your threshold misses the targets."
        show.text(
            f"The goal's answer is {view.words.threshold(answer.threshold)}.{where}",
            "info" if holds else "warning",
        )
    if view.sample.labelling and choice.goal.is_confident:
        return
    if choice.goal.is_confident and not view.present:
        show.text(sentences.safety_cost(answer, choice.observed, view.words), "quiet")
        if any(answer.intervals[name][0] < target for name, target in choice.goal.rates.items()):
            show.text(
                "The promise guards one side only, so a 95% range can dip just below it.", "quiet"
            )
    elif choice.goal.rates and not choice.goal.is_confident:
        promised = view.of(replace(view.work, plan=replace(view.plan, confidence=0.95))).choice
        show.text(
            sentences.promised_text(promised.point if promised else None, view.words), "quiet"
        )
    if choice.has_trade_off:
        with st.spinner("Finding the steady pick…"):
            ends = choice.about_as_good
        show.text(
            sentences.steady_text(
                choice.exact.threshold, choice.steady.threshold, ends, view.words
            ),
            "quiet",
        )


def _wider_rule(view: View) -> None:
    if view.is_answer:
        is_unsure = view.plan.goal.rates and not view.plan.goal.is_confident
        if is_unsure:
            show.text(
                "The whole rule meets the goal on this data, with no promise for new data.", "info"
            )
        else:
            show.text("Goal met by the whole rule.", "good")
    else:
        if view.meets_goal:
            show.text("Your thresholds are not the goal's answer.", "info")
        else:
            show.text(sentences.unmet_text(view.decision), "warning")
        widgets.button("Back to the goal's answer", actions.follow)
    show.text(sentences.goal_text(view.plan), "quiet")


def render(view: View) -> None:
    if isinstance(view.answer, GoalNotMet):
        _not_met(view, view.answer)
    elif choice := view.choice:
        _one_threshold(view, choice)
    elif view.answer:
        _wider_rule(view)
    if view.present:
        show.text(over_time.present_text(view.present), "info")
    show.messages(view.hints, "info")
    for text in over_time.load_texts(view.loads):
        show.text(text, "quiet")
