"""Named candidates side by side, and the rows that flip between two of them."""

import streamlit as st

from threshold_tuner.metrics import disagreements
from threshold_tuner.text import grids
from threshold_tuner.text.figures import count, threshold_text

from . import show, widgets
from .state import State

MOST = 8


def _add(state: State) -> None:
    name = st.session_state["candidate name"].strip()
    if name or state.threshold not in state.shortlist.values():
        state.shortlist[name or f"at {threshold_text(state.threshold)}"] = state.threshold


def _flips(state: State, names: list[str]) -> None:
    study = state.plain.study
    with st.container(horizontal=True):
        first = widgets.remembered("Rows that flip from", names, width=220)
        second = widgets.remembered("to", [name for name in names if name != first], width=220)
    a, b = (study.curve.at(study.curve.on_grid(state.shortlist[name])) for name in (first, second))
    change = "stop being flagged" if b.threshold > a.threshold else "become flagged"
    show.text(
        f"{count(abs(a.flagged - b.flagged))} rows {change}; {count(abs(a.tp - b.tp))} of them "
        f"are {study.dataset.names[1]}."
    )
    if st.toggle("Show these rows"):
        rows = max(disagreements(study.curve, a.threshold, study.curve, b.threshold), key=len)
        show.rows(study.dataset.table, study.dataset.table_rows(rows), "flipped-rows")


def render(state: State) -> None:
    names, study = list(state.shortlist), state.bench.study
    with (
        st.form("shortlist", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input(
            "Name", placeholder="today, cautious…", key="candidate name", max_chars=30, width=220
        )
        st.form_submit_button(
            f"Save {threshold_text(state.threshold)} to the shortlist",
            on_click=_add,
            args=(state,),
            disabled=len(names) >= MOST,
        )
    if not names:
        return
    points = {name: study.curve.at(study.curve.on_grid(t)) for name, t in state.shortlist.items()}
    show.blocks([grids.side_by_side("", {name: study.summary(p) for name, p in points.items()})])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = widgets.remembered("Candidate", names, width=220)
        st.button("Go to it", on_click=setattr, args=(state, "chosen", state.shortlist[name]))
        st.button("Remove it", on_click=state.shortlist.__delitem__, args=(name,))
    if len(names) > 1:
        _flips(state, names)
