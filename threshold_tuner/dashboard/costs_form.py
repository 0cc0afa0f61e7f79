"""The Costs page's fields."""

from dataclasses import replace
from functools import partial

import streamlit as st

from threshold_tuner.jobs.planning import typed_limit
from threshold_tuner.model import Plan, Price

from . import actions, show, widgets
from .view import View
from .work import Step

_LABELS = {
    "fp": "A false alarm costs",
    "fn": "A miss costs",
    "tp": "A catch costs",
    "tn": "A right pass costs",
}
_FIXED = "(the same for every row)"


def _set(cell: str, view: View, price: Price | None) -> Step:
    return actions.set_cost(view, cell, 1.0 if price == _FIXED else price)


def price(shown: Plan, cell: str) -> None:
    value = shown.prices.get(cell)
    if isinstance(value, str):
        st.text_input(_LABELS[cell], value, key=f"{cell} is {value}", disabled=True, width=170)
    else:
        widgets.figure(
            _LABELS[cell], widgets.written(value), partial(_set, cell), placeholder="0", width=170
        )


def amounts(view: View, shown: Plan) -> None:
    show.text(
        "Take a cost from a column, such as the amount of each payment. A gain is a negative cost.",
        "quiet",
    )
    numeric = view.survey.numeric
    for cell, label in _LABELS.items():
        value = shown.amounts.get(cell, _FIXED)
        gains = [f"-{name}" for name in numeric if cell in ("tp", "tn")]
        options = list(dict.fromkeys([_FIXED, *numeric, *gains, value]))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            widgets.pick(f"{label} this column", options, value, partial(_set, cell), width=230)
            if cell in ("tp", "tn"):
                price(shown, cell)


def production() -> None:
    show.text(
        "Validation data is often rebalanced. These figures then apply on every page.", "quiet"
    )
    widgets.setting(
        "True share of positives, %", "prevalence", in_percent=True, placeholder="as in the data"
    )
    widgets.setting("Rows a day", "volume", placeholder="as in the data")
    show.text("The team's capacity goes in the sidebar, as the most flags a day.", "quiet")


def band(view: View) -> None:
    plan = view.plan
    widgets.switch("Send doubtful rows to a person", plan.is_band, actions.set_band)
    if plan.is_band:
        widgets.figure(
            "A review costs",
            widgets.written(plan.cost_review or None),
            lambda view, cost: actions.set_plan(view, cost_review=cost or 0.0),
            placeholder="0",
        )
        widgets.figure(
            "Most rows to review",
            widgets.written(plan.max_review),
            lambda view, most: actions.set_plan(
                view, max_review=most, cost_review=view.plan.cost_review or 0.0
            ),
            typed_limit,
            placeholder="no limit",
        )
        widgets.button("Find the cheapest band", lambda view: actions.set_aim(view, actions.COST))


def cheapest(view: View) -> float | None:
    """Where the button of that name goes, and so within any targets."""
    plan = replace(view.plan, by_hand=False, maximize=None, beta=1.0)
    return view.of(replace(view.work, plan=plan)).answered
