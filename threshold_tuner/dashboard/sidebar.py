"""The data and the goal, which every page shares."""

from collections import Counter
from functools import partial
from pathlib import Path

import streamlit as st

from threshold_tuner.examples import EXAMPLES
from threshold_tuner.jobs.today import doubts
from threshold_tuner.metrics import EQUAL_ERROR, RATE_TARGETS, SEARCHABLE
from threshold_tuner.text.figures import TITLES

from . import actions, goal_status, show, widgets
from .actions import COST, HAND, TARGETS
from .actions.thresholds import read_threshold
from .loading import offered
from .view import View
from .visit import Visit
from .work import Request, Step, Work


def _data(visit: Visit) -> None:
    """Each upload and each offer, with the work on it as it was left."""
    history = visit.history
    known = {work.request.name: work for work in (*history.shelf, history.work)}
    works = [work for work in (history.work, *history.shelf) if not work.request.name]
    works += [
        known.get(n) or Work.start(offered[n]) for n in sorted(offered, key=lambda n: n in EXAMPLES)
    ]
    by_title, seen = {}, Counter[str]()
    for work in works:
        name = work.request.name
        title = EXAMPLES[name].title if name in EXAMPLES else work.request.source.name
        seen[title] += 1
        by_title[title if seen[title] == 1 else f"{title} ({seen[title]})"] = work

    def switch(view: View, title: str) -> Step:
        work = by_title[title]
        return (
            actions.open_request(view, work.request)
            if work == Work.start(work.request)
            else actions.go_to(view, work)
        )

    now = next(title for title, work in by_title.items() if work is history.work)
    widgets.pick("Data", list(by_title), now, switch)
    widgets.upload(
        "Open your predictions", lambda view, file: actions.open_request(view, Request(file))
    )


def _today(view: View) -> None:
    widgets.figure(
        "Threshold today",
        ""
        if view.plan.current is None
        else widgets.written(view.curve.as_written(view.plan.current)),
        actions.set_current,
        partial(read_threshold, curve=view.curve),
        placeholder="to see what would change",
    )
    show.messages(doubts(view.sample, view.plan), "warning")


def _aim(view: View) -> None:
    plan, aims = view.plan, {}
    if not plan.goal.targets:
        aims[HAND] = "Choose by hand"
    elif not plan.prices:
        aims[TARGETS] = "Meet my targets"
    aims |= {name: f"Best {TITLES[name]}" for name in sorted(SEARCHABLE, key=lambda n: n[0] != "f")}
    aims[EQUAL_ERROR] = "Equal error rates"
    aims[COST] = "Lowest cost"
    widgets.pick("Goal", list(aims), actions.aim_of(plan), actions.set_aim, aims.__getitem__)
    if plan.maximize == "fbeta":
        widgets.figure(
            "Recall matters this many times more",
            widgets.written(plan.beta),
            lambda view, beta: actions.set_plan(
                view, maximize="fbeta", beta=1.0 if beta is None else beta
            ),
        )


def _clinical_targets(view: View) -> None:
    plan = view.plan
    in_use = [f"NPV ≥ {100 * plan.min_npv:g}%"] if plan.min_npv else []
    in_use += ["Grey zone"] * plan.is_grey_zone
    with st.popover(
        ", ".join(in_use) or "NPV, rule out and rule in", type="tertiary", key="tt-clinical"
    ):
        widgets.setting("NPV ≥ %", "min_npv", in_percent=True, placeholder="any")
        widgets.switch("Two cuts, with a grey zone", plan.is_grey_zone, actions.set_grey_zone)
        show.text(
            "One rules out at your recall (sensitivity) target, and the other rules in at your "
            "specificity target.",
            "quiet",
        )


def _targets(view: View) -> None:
    plan = view.plan
    fields = [*st.columns(2, gap="xsmall"), *st.columns(2, gap="xsmall")]
    for name, place in zip(RATE_TARGETS[:3], fields, strict=False):
        with place:
            hint = "sensitivity" if name == "recall" else "any"
            widgets.setting(f"{TITLES[name]} ≥ %", f"min_{name}", in_percent=True, placeholder=hint)
    with fields[3]:
        widgets.setting("Flags ≤", "max_flagged", placeholder="200 or 5%")
    _clinical_targets(view)
    for share in plan.goal.rates.values():
        if share <= 0.01:
            show.text(f"That is {100 * share:g}%. Did you mean {1e4 * share:g}?", "warning")
    if isinstance(plan.max_flagged, int | float):
        widgets.setting("Out of how many rows a day", "volume", placeholder="the rows in this data")
    if plan.goal.rates:
        widgets.switch(
            f"Hold on new data ({100 * (plan.confidence or 0.95):g}% sure)",
            plan.confidence is not None,
            lambda view, is_on: actions.set_plan(view, confidence=0.95 if is_on else None),
            help=(
                "Off, a target only has to be met on this data, and new data misses it about "
                "half the time."
            ),
        )
    if plan.steady or (view.choice and view.choice.has_trade_off):
        widgets.switch(
            "Steady pick",
            plan.steady,
            lambda view, is_on: actions.set_plan(view, steady=is_on),
            help=(
                "The exact best follows this sample's noise. The steady pick usually does better "
                "on new data."
            ),
        )


def render(visit: Visit) -> None:
    st.logo(Path(__file__).with_name("logo.svg"), size="large")
    with st.container(gap="xsmall"):
        _data(visit)
        with st.container(horizontal=True, horizontal_alignment="right", key="tt-undo"):
            st.button("Undo", on_click=visit.undo, disabled=not visit.history.past, type="tertiary")
        _today(visit.view)
        _aim(visit.view)
        _targets(visit.view)
        goal_status.render(visit.view)
