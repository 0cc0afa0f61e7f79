"""The Costs page's fields."""

from dataclasses import replace
from typing import Any

import streamlit as st

from threshold_tuner.analysis.economics import Economics
from threshold_tuner.analysis.tuning import find_band
from threshold_tuner.metrics import Goal

from . import show, widgets
from .columns_form import survey_of
from .state import State

_LABELS = {
    "fp": "A false alarm costs",
    "fn": "A miss costs",
    "tp": "A catch costs",
    "tn": "A right pass costs",
}
_FIXED = "(the same for every row)"


def _set(state: State, shown: Economics, **changes: Any) -> None:
    state.set_economics(**vars(replace(shown, **changes)))


def price(state: State, shown: Economics, cell: str) -> None:
    value = getattr(shown, cell)
    if isinstance(value, str):
        widgets.pick(
            _LABELS[cell],
            [value],
            value,
            print,
            key=f"{cell} column shown",
            disabled=True,
            width=170,
        )
    else:
        widgets.number(
            _LABELS[cell],
            value,
            lambda new: _set(state, shown, **{cell: new or 0.0}),
            placeholder="0",
            width=170,
        )


def amounts(state: State, shown: Economics) -> None:
    show.text(
        "Take a cost from a column, such as the amount of each payment. A gain is a negative cost.",
        "quiet",
    )
    numeric = survey_of(state).numeric
    for cell, label in _LABELS.items():
        value = getattr(shown, cell)
        gains = [f"-{name}" for name in numeric if cell in ("tp", "tn") or value == f"-{name}"]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            widgets.pick(
                f"{label} this column",
                [_FIXED, *numeric, *gains],
                value if isinstance(value, str) else _FIXED,
                lambda name, cell=cell: _set(
                    state, shown, **{cell: 1.0 if name == _FIXED else name}
                ),  # type: ignore[misc]
                width=230,
            )
            if cell in ("tp", "tn"):
                price(state, shown, cell)


def production(state: State) -> None:
    economics = state.economics
    show.text(
        "Validation data is often rebalanced. These figures then apply on every page.", "quiet"
    )
    widgets.percentage(
        "True share of positives, %",
        economics.prevalence,
        lambda share: state.set_economics(prevalence=share),
        placeholder="as in the data",
    )
    widgets.number(
        "Rows a day",
        economics.volume,
        lambda rows: state.set_economics(volume=rows or None),
        min_value=0.0,
        placeholder="as in the data",
    )
    show.text("The team's capacity goes in the sidebar, as the most flags a day.", "quiet")


def _find_band(state: State, shown: Economics, **changes: Any) -> None:
    _set(state, shown, **changes)
    state.rule = "band"
    found = find_band(state.bench.study.ledger, Goal(), state.economics.max_review)
    state.review_threshold, state.chosen = found.review_threshold, found.threshold


def band(state: State, shown: Economics) -> None:
    def switch(is_on: bool) -> None:
        state.rule = "single"
        if is_on:
            usual = shown.fp / 4 if isinstance(shown.fp, float) else 1.0
            most = state.targets.max_flagged if shown.max_review is None else shown.max_review
            _find_band(
                state,
                shown,
                review=usual if shown.review is None else shown.review,
                max_review=most,
            )

    widgets.bound(st.toggle, "Send doubtful rows to a person", state.rule == "band", switch)
    if state.rule == "band":
        widgets.number(
            "A review costs",
            shown.review,
            lambda cost: _find_band(state, shown, review=cost or 0.0),
            min_value=0.0,
        )
        widgets.limit(
            "Most rows to review",
            shown.max_review,
            lambda most: _find_band(state, shown, max_review=most),
            placeholder="no limit",
        )
        st.button("Find the cheapest band", on_click=_find_band, args=(state, shown))
