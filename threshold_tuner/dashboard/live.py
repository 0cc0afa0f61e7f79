"""The live panel as a Streamlit component."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from threshold_tuner.metrics import CELLS, GoalNotMet, InputError, Region, checked_threshold
from threshold_tuner.panel import Panel, asset
from threshold_tuner.panel.scripts import panel_script
from threshold_tuner.text.figures import count

from . import cells
from .server import PLOTLY_URL
from .state import COST, State

Message = dict[str, Any]


def mount(
    panel: Panel,
    thresholds: Mapping[str, float | None],
    receive: Callable[[Message], None],
    region: Region | None = None,
    alert: str = "",
) -> None:
    """Show a panel. `receive` hears where the user left its handles."""
    key = f"live {panel.kind}"
    browser = st.session_state.setdefault("browser", {"held": [], "answered": 0})

    def on_message() -> None:
        message = st.session_state[key].get("message") or {}
        browser.update(held=message.get("held", []), answered=message.get("serial", 0))
        if message.get("id") == panel.id and message.get("action") != "resend":
            with suppress(InputError):
                receive(message)

    # Registered on each run, because the registry belongs to the running server.
    component = st.components.v2.component(
        "threshold_panel",
        css=asset("panel.css"),
        js=panel_script() + asset("streamlit.js"),
        isolate_styles=False,
    )
    data = panel.state(thresholds, region) | {"answered": browser["answered"], "plotly": PLOTLY_URL}
    data["alert"] = alert
    data["table"] = None if panel.id in browser["held"] else panel.table
    component(key=key, data=data, on_message_change=on_message)


def _receive(state: State, panel: Panel, message: Message) -> None:
    def number(name: str) -> float | None:
        given = message.get(name)
        return None if given is None else panel.curve.on_grid(checked_threshold(given))

    threshold, action = number("threshold"), message.get("action")
    state.pinned = number("pinned")
    if threshold != state.threshold:
        state.chosen = threshold
    if (lower := number("lower")) is not None:
        state.review_threshold = lower
    if action == "goal":
        state.chosen = None
    elif action == "best":
        state.set_targets(steady=False)
        state.chosen = None
        state.set_aim("f1" if panel.kind == "tune" else COST)
    elif action in CELLS:
        state.choices["open cell"] = action


def _alert(state: State) -> str:
    """Said under the slider, because the sidebar may be closed or scrolled."""
    if excess := state.excess_reviews:
        return f"That is {count(excess)} more to review than your limit."
    if state.rule != "band" and isinstance(state.outcome, GoalNotMet):
        return "No threshold meets the goal. The sidebar says why."
    return ""


def threshold_panel(state: State, panel: Panel) -> None:
    """The panel for the threshold that all pages share."""
    choice = state.choice if panel.kind != "band" else None
    thresholds = {
        "threshold": state.threshold,
        "lower": state.lower_threshold if panel.kind == "band" else None,
        "pinned": state.pinned if panel.kind != "band" else None,
        "goal": choice.point.threshold if choice else None,
    }
    region = choice.region if choice and choice.goal.targets else None
    mount(panel, thresholds, lambda message: _receive(state, panel, message), region, _alert(state))
    if cell := state.choices.pop("open cell", None):
        cells.dialog(state, cell)
