"""The live panel as a Streamlit component."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest
from typing import Any

import streamlit as st

from threshold_tuner.metrics import GoalNotMet, Region, checked_threshold
from threshold_tuner.model import Named
from threshold_tuner.panel import STYLES, Panel, asset
from threshold_tuner.panel.scripts import panel_script
from threshold_tuner.text import sentences

from . import actions, cells, header, show, widgets
from .actions.thresholds import read_threshold
from .server import PLOTLY_URL
from .session import current
from .view import SEGMENT, View
from .work import LANGUAGE, Step

Event = dict[str, Any]


@dataclass
class _Browser:
    """What is known of the visitor's browser."""

    session: str = field(default_factory=secrets.token_hex)
    held: list[str] = field(default_factory=list)  # the tables that it need not be sent
    answered: int = 0  # the last event taken
    cell: str | None = None  # whose rows it asked for
    is_leaving: bool = False  # present mode


def _browser() -> _Browser:
    found: _Browser = st.session_state.setdefault("browser", _Browser())
    return found


def _subject(view: View, moves: str) -> str:
    """An event is dropped if by its turn the slider stands for something else."""
    return f"{hash(view.work.request)} {view.segment} {moves}"


def _moved(event: Event) -> str | None:
    return event["handle"] if "value" in event else None


def mount(
    panel: Panel,
    thresholds: Mapping[str, float | None],
    react: Callable[[View, Event], Step],
    region: Region | None = None,
    marks: Sequence[Named] = (),
    moves: str = "the rule",
    **extra: Any,
) -> None:
    """Show a panel. `react` turns each thing that the user did there into a step."""
    key, visit, browser = f"live {panel.kind}", current(), _browser()

    def if_current(view: View, event: Event) -> Step:
        return (
            react(view, event) if event.get("subject") == _subject(view, moves) else Step(view.work)
        )

    def receive(message: Event | None) -> bool:
        if not message or message.get("session") != browser.session:
            return False
        events = [event for event in message["events"] if event["serial"] > browser.answered]
        for event, following in zip_longest(events, events[1:]):
            browser.held, browser.answered = message["held"], event["serial"]
            is_overtaken = following and _moved(event) and _moved(event) == _moved(following)
            if "open" in event:
                browser.cell = event["open"]
            elif event.get("action") == "leave":
                browser.is_leaving = True
            elif event.get("action") != "resend" and not is_overtaken:
                visit.do(if_current, event)
        return bool(events)

    def on_message() -> None:
        receive(st.session_state[key].get("message"))

    # Registered on each run, because the registry belongs to the running server.
    component = st.components.v2.component(
        "threshold_panel",
        css="".join(map(asset, STYLES)),
        js=panel_script() + asset("streamlit.js"),
        isolate_styles=False,
    )
    data = panel.state(thresholds, region, marks) | extra | {"plotly": PLOTLY_URL}
    data |= {
        "session": browser.session,
        "answered": browser.answered,
        "subject": _subject(visit.view, moves),
    }
    data["table"] = None if panel.id in browser.held else panel.table
    held = component(key=key, data=data, on_message_change=on_message)
    if receive(held.get("message")):  # a newer run cut the callback short
        st.rerun()
    if browser.is_leaving:
        browser.is_leaving = False
        st.switch_page("pages/tune.py")
    if cell := browser.cell:
        browser.cell = None
        cells.dialog(visit.view, cell)


_NAMING: dict[str, Callable[[View, str], Step]] = {
    "name": actions.name,
    "go": actions.go_to_mark,
    "forget": actions.forget,
    "today": lambda view, text: actions.set_current(view, checked_threshold(text)),
    "language": lambda view, code: actions.remember(view, LANGUAGE, code),
}


def _step(view: View, event: Event) -> Step:
    is_lower, action = event.get("handle") == "lower", event.get("action")
    if "value" in event:
        return actions.move(view, event["value"], is_lower)
    if "text" in event:
        return actions.type_threshold(view, str(event["text"]), is_lower)
    if action in _NAMING:
        return _NAMING[action](view, str(event["name"]))
    if action in ("f1", actions.COST):
        return actions.set_aim(view, action)
    return actions.follow(view) if action == "goal" else Step(view.work)


def _react(view: View, event: Event, shows_the_test: bool) -> Step:
    step = _step(view, event)
    is_watched = shows_the_test and step.work.standing and view.of(step.work).rule != view.rule
    return actions.move_in_view_of_the_test(step) if is_watched else step


def _alert(view: View) -> str:
    """Said under the slider, because the sidebar may be closed or scrolled."""
    if isinstance(view.answer, GoalNotMet):
        return "No threshold meets the goal. The sidebar says why."
    if view.plan.is_one_threshold:
        return ""
    if not view.meets_goal:
        return sentences.unmet_text(view.decision)
    return header.off_the_answer(view) if view.plan.is_band and not view.plan.by else ""


def segment_picker(view: View) -> None:
    """With thresholds per group or class, the slider moves one at a time."""
    rule = view.rule
    if not rule.own:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.pick(
            "The slider moves",
            view.segments,
            view.segment,
            lambda view, name: actions.remember(view, SEGMENT, name),
            lambda name: name or "The groups that share one",
            label_visibility="collapsed",
            width=230,
        )
        if rule.grouping:
            words = f"Each {rule.grouping.column} has its threshold, and the slider moves this one."
            show.text(f"{words} The figures are for all of them together.", "info")
        else:
            show.text(
                "Each class has its threshold. The slider and the figures are for this one.", "info"
            )


def threshold_panel(view: View, panel: Panel, shows_the_test: bool = False, **extra: Any) -> None:
    """A panel for the rule that all pages share."""
    plan, choice = view.plan, view.choice
    handles = {"threshold": view.thresholds.flag, "lower": view.thresholds.review}
    mount(
        panel,
        handles | {"goal": view.answered},
        partial(_react, shows_the_test=shows_the_test),
        choice.region if choice and choice.goal.targets else None,
        view.marks,
        **{"alert": _alert(view)} | extra,
        knowsBest=plan.is_one_threshold and not plan.goal.targets and not plan.steady,
    )


def side_panel(
    view: View, panel: Panel, choice: str, usual: float, marks: Sequence[Named] = ()
) -> float:
    """A panel whose threshold is no part of the rule, and is remembered as a `choice`."""

    def react(view: View, event: Event) -> Step:
        if event.get("action") == "go":
            event = {"value": marks[0].thresholds.flag}
        elif "handle" not in event:
            return Step(view.work)
        at = event["value"] if "value" in event else read_threshold(event["text"], panel.curve)
        return actions.remember(view, choice, str(checked_threshold(at)))

    at = panel.curve.on_grid(checked_threshold(view.work.chosen(choice) or usual))
    mount(panel, {"threshold": at}, react, None, marks, choice)
    return at
