"""The data and the goal, which every page shares."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from threshold_tuner.examples import EXAMPLES
from threshold_tuner.metrics import RATE_TARGETS, SEARCHABLE, Choice, GoalNotMet
from threshold_tuner.text import sentences
from threshold_tuner.text.figures import TITLES, threshold_text

from . import show, widgets
from .loading import Request, offered
from .state import COST, State

_OWN = "own"
_AUTOMATIC = "automatic"


def _data(state: State) -> None:
    own = state.parked.get(None) if state.request.name else state

    def title(key: str) -> str:
        if key in EXAMPLES:
            return EXAMPLES[key].title
        return own.opened.table.name if own and key == _OWN else offered[key].source.name

    keys = [*([_OWN] if own else []), *sorted(offered, key=lambda key: key in EXAMPLES)]
    titles = {key: title(key) for key in keys}
    widgets.pick(
        "Data",
        keys,
        state.request.name or _OWN,
        lambda key: state.switch_to(None if key == _OWN else key),
        key=f"data {titles.get(_OWN)}",
        format_func=titles.get,
    )
    widgets.upload("Open your predictions", lambda file: state.ask_for(Request(file)))


def _goal(state: State) -> None:
    targets = state.targets
    aims = {_AUTOMATIC: "Meet my targets" if targets.targets else "Choose by hand"}
    aims |= {name: f"Best {TITLES[name]}" for name in sorted(SEARCHABLE, key=lambda n: n[0] != "f")}
    aims[COST] = "Lowest cost"
    widgets.pick(
        "Goal",
        list(aims),
        state.aim or _AUTOMATIC,
        lambda aim: state.set_aim(None if aim == _AUTOMATIC else aim),
        key=f"goal {aims[_AUTOMATIC]}",
        format_func=aims.get,
    )
    if state.aim == "fbeta":
        widgets.number(
            "Recall matters this many times more",
            state.beta,
            lambda beta: _set_beta(state, beta),
            min_value=0.01,
            max_value=100.0,
        )
    fields = [*st.columns(2, gap="xsmall"), *st.columns(2, gap="xsmall")]
    for name, place in zip(RATE_TARGETS, fields, strict=False):
        with place:
            widgets.percentage(
                f"{TITLES[name]} ≥ %",
                targets.rates.get(name),
                lambda share, name=name: state.set_targets(**{f"min_{name}": share}),  # type: ignore[misc]
                placeholder="sensitivity" if name == "recall" else "any",
            )
    with fields[3]:
        widgets.limit(
            "Flags ≤",
            targets.max_flagged,
            lambda most: state.set_targets(max_flagged=most),
            placeholder="200 or 5%",
        )
    for share in targets.rates.values():
        if share <= 0.01:
            show.text(f"That is {100 * share:g}%. Did you mean {1e4 * share:g}?", "warning")
    if isinstance(targets.max_flagged, int | float):
        widgets.number(
            "Out of how many rows a day",
            state.economics.volume,
            lambda rows: state.set_economics(volume=rows or None),
            min_value=0.0,
            placeholder="the rows in this data",
        )
    if targets.rates:
        widgets.bound(
            st.toggle,
            f"Hold on new data ({100 * (targets.confidence or 0.95):g}% sure)",
            targets.confidence is not None,
            lambda is_on: state.set_targets(confidence=0.95 if is_on else None),
            help=(
                "Off, a target only has to be met on this data, and new data misses it about "
                "half the time."
            ),
        )
    if state.choice and state.choice.has_trade_off:
        widgets.bound(
            st.toggle,
            "Steady pick",
            targets.steady,
            lambda is_on: state.set_targets(steady=is_on),
            help=(
                "The exact best follows this sample's noise. The steady pick usually does better "
                "on new data."
            ),
        )


def _set_beta(state: State, beta: float | None) -> None:
    state.beta = beta or 1.0
    state.follow_goal()


def _met(state: State, choice: Choice) -> None:
    answer = choice.point
    if state.threshold == answer.threshold:
        show.text(*sentences.goal_met(choice.goal, answer))
    else:
        holds = choice.region.holds(choice.curve, state.threshold)
        where = "" if holds else " Your threshold misses the targets."
        show.text(
            f"The goal's answer is {threshold_text(answer.threshold)}.{where}",
            "info" if holds else "warning",
        )
    if choice.goal.is_confident:
        show.text(sentences.safety_cost(answer.to_dict(), choice.observed.to_dict()), "quiet")
        if any(answer.intervals[name][0] < target for name, target in choice.goal.rates.items()):
            show.text(
                "The promise guards one side only, so a 95% range can dip just below it.", "quiet"
            )
    elif choice.goal.rates:
        promised = state.outcome_of(replace(choice.goal, confidence=0.95))
        show.text(
            sentences.promised_text(promised.point if isinstance(promised, Choice) else None),
            "quiet",
        )
    if choice.has_trade_off:
        with st.spinner("Finding the steady pick…"):
            ends = choice.about_as_good
        show.text(
            sentences.steady_text(choice.exact.threshold, choice.steady.threshold, ends), "quiet"
        )


def _not_met(state: State, error: GoalNotMet) -> None:
    first, *others = error.reasons
    show.text(first, "warning")
    if error.observed:
        label = f"Use {threshold_text(error.observed.threshold)}, with no promise"
        st.button(
            "Drop the promise for every class" if state.rule == "classes" else label,
            on_click=lambda: state.set_targets(confidence=None),
        )
    if others:
        show.text(" ".join(others), "quiet")


def render(state: State) -> None:
    st.logo(Path(__file__).with_name("logo.svg"), size="large")
    with st.container(gap="xsmall"):
        _data(state)
        st.space("xsmall")
        _goal(state)
        if state.rule == "band":
            if state.goal:
                show.text("The review band on Costs takes the place of this goal.", "info")
        elif isinstance(outcome := state.outcome, Choice):
            _met(state, outcome)
        elif outcome:
            _not_met(state, outcome)
