"""The rows behind a cell of the matrix."""

from dataclasses import replace

import streamlit as st

from threshold_tuner.jobs.outcomes import outcome_rows
from threshold_tuner.jobs.today import changed_rows
from threshold_tuner.metrics import Array
from threshold_tuner.model import Rule, Thresholds
from threshold_tuner.text.sentences import OUTCOMES, REVIEWED

from . import show
from .session import reach_the_browser
from .view import View

CLOSEST, MOST_WRONG, MOST_SURE = (
    "Closest to the threshold",
    "Most confidently wrong",
    "Most confident",
)


def blocking_alone(rule: Rule) -> Rule:
    """As the two-by-two matrix counts a band."""
    own = {name: Thresholds(thresholds.flag) for name, thresholds in rule.own.items()}
    return replace(rule, shared=rule.shared and Thresholds(rule.shared.flag), own=own)


def _in_a_cell(view: View, opened: str) -> tuple[Array, str]:
    cell = opened.removeprefix("blocking ")
    rule = view.rule if cell == opened else blocking_alone(view.rule)
    at = "" if rule.is_band else f" at threshold {view.words.threshold(view.thresholds.flag)}"
    show.text((OUTCOMES | REVIEWED)[cell] + (", in all groups" if rule.grouping else at), "lead")
    furthest = {"fp": MOST_WRONG, "fn": MOST_WRONG, "tp": MOST_SURE, "tn": MOST_SURE}.get(
        cell, "Furthest from it"
    )
    order = st.segmented_control("First", [CLOSEST, furthest], default=CLOSEST, required=True)
    with st.spinner("Ranking the rows…"):
        rows = outcome_rows(rule, view.dataset, cell, view.question)
    return rows if order == CLOSEST else rows[::-1], f"rows-{cell}"


@st.dialog("The rows behind this number", width="large")
def dialog(view: View, opened: str) -> None:
    """`opened` is a cell, one of a band's "blocking" alone, or "changed"."""
    if opened != "changed":
        show.rows(view.dataset.table, *_in_a_cell(view, opened))
    elif view.plan.current is not None:
        show.text(
            f"The rows that change sides from today's {view.words.threshold(view.plan.current)}",
            "lead",
        )
        rows = changed_rows(view.rule, view.dataset, view.sample, view.plan, view.question)
        show.rows(view.dataset.table, rows, "rows-changed")
    reach_the_browser("dialog")
