"""The rows behind a cell of the matrix."""

import streamlit as st

from threshold_tuner.analysis.study import Study
from threshold_tuner.metrics import Array, rows_in_cell
from threshold_tuner.wording.figures import threshold_text
from threshold_tuner.wording.sentences import OUTCOMES

from . import show
from .state import State

CLOSEST = "Closest to the threshold"


def table_rows(study: Study, threshold: float, cell: str, furthest_first: bool = False) -> Array:
    rows = rows_in_cell(study.curve, threshold, cell)
    return study.dataset.table_rows(rows[::-1] if furthest_first else rows)


@st.dialog("The rows in this cell", width="large")
def dialog(state: State, cell: str) -> None:
    show.text(f"{OUTCOMES[cell]} at threshold {threshold_text(state.threshold)}", "lead")
    furthest = "Most confidently wrong" if cell in ("fp", "fn") else "Most confident"
    order = st.segmented_control("First", [CLOSEST, furthest], default=CLOSEST, required=True)
    with st.spinner("Ranking the rows…"):
        rows = table_rows(state.plain.study, state.threshold, cell, order != CLOSEST)
    show.rows(state.plain.study.dataset.table, rows, f"rows-{cell}")
