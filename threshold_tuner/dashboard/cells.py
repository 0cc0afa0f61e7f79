"""The rows behind a cell of the matrix."""

from dataclasses import replace

import streamlit as st

from threshold_tuner.jobs.outcomes import outcome_rows
from threshold_tuner.model import Rule, Thresholds
from threshold_tuner.text.figures import threshold_text
from threshold_tuner.text.sentences import OUTCOMES

from . import show
from .session import reach_the_browser
from .view import View

CLOSEST = "Closest to the threshold"


def blocking_alone(rule: Rule) -> Rule:
    """As the two-by-two matrix counts a band."""
    own = {name: Thresholds(thresholds.flag) for name, thresholds in rule.own.items()}
    return replace(rule, shared=rule.shared and Thresholds(rule.shared.flag), own=own)


@st.dialog("The rows in this cell", width="large")
def dialog(view: View, cell: str) -> None:
    rule, at = blocking_alone(view.rule), f" at threshold {threshold_text(view.thresholds.flag)}"
    show.text(OUTCOMES[cell] + (", in all groups" if rule.grouping else at), "lead")
    furthest = "Most confidently wrong" if cell in ("fp", "fn") else "Most confident"
    order = st.segmented_control("First", [CLOSEST, furthest], default=CLOSEST, required=True)
    with st.spinner("Ranking the rows…"):
        rows = outcome_rows(rule, view.dataset, cell, view.question)
    show.rows(view.dataset.table, rows if order == CLOSEST else rows[::-1], f"rows-{cell}")
    reach_the_browser("dialog")
