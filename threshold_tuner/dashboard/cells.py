"""The rows behind a cell of the matrix."""

import streamlit as st

from threshold_tuner.text.figures import threshold_text
from threshold_tuner.text.sentences import OUTCOMES

from . import show
from .state import State

CLOSEST = "Closest to the threshold"


@st.dialog("The rows in this cell", width="large")
def dialog(state: State, cell: str) -> None:
    show.text(f"{OUTCOMES[cell]} at threshold {threshold_text(state.threshold)}", "lead")
    furthest = "Most confidently wrong" if cell in ("fp", "fn") else "Most confident"
    order = st.segmented_control("First", [CLOSEST, furthest], default=CLOSEST, required=True)
    with st.spinner("Ranking the rows…"):
        rows = state.plain.study.cell_rows(state.threshold, cell)
    rows = rows if order == CLOSEST else rows[::-1]
    show.rows(state.plain.study.dataset.table, rows, f"rows-{cell}")
