"""Named candidates side by side, and the rows that flip between two of them."""

from functools import partial

import numpy as np
import streamlit as st

from threshold_tuner.reading.rows import TableRows
from threshold_tuner.text import grids
from threshold_tuner.text.figures import count, threshold_text

from . import actions, show, widgets
from .session import current
from .view import View


def _flips(view: View, tried: dict[str, View]) -> None:
    with st.container(horizontal=True):
        first = widgets.remembered("Rows that flip from", list(tried), width=220)
        second = widgets.remembered("to", [name for name in tried if name != first], width=220)
    a, b = tried[first].outcome.point, tried[second].outcome.point
    change = "stop being flagged" if b.flagged < a.flagged else "become flagged"
    show.text(
        f"{count(abs(a.flagged - b.flagged))} rows {change}; {count(abs(a.tp - b.tp))} of them "
        f"are {view.class_names[1]}."
    )
    if st.toggle("Show these rows"):
        dataset = view.dataset
        rows = TableRows(dataset.table, dataset.rows)
        one, other = (
            tried[name].rule.apply(rows).flagged[view.question] for name in (first, second)
        )
        show.rows(dataset.table, dataset.table_rows(np.flatnonzero(one != other)), "flipped-rows")


def render(view: View) -> None:
    visit, named = current(), {each.name: each for each in view.work.shortlist}
    with (
        st.form("shortlist", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input(
            "Name", placeholder="today, cautious…", key="candidate", max_chars=30, width=220
        )
        st.form_submit_button(
            f"Save {threshold_text(view.thresholds.flag)} to the shortlist",
            key="save candidate",
            on_click=lambda: visit.click(
                partial(actions.name, given=st.session_state["candidate"])
            ),
            disabled=len(named) >= actions.MOST_NAMED,
        )
    if not named:
        return
    tried = {
        name: view.of(actions.go_to_named(view, each).work)
        for name, each in named.items()
        if actions.can_try(view, each)
    }
    if tried:
        grid = grids.side_by_side(
            {name: each.outcome for name, each in tried.items()}, with_thresholds=False
        )
        places = (named[name] for name in tried)
        line = [
            threshold_text(n.thresholds.flag) + f" ({n.segment})" * bool(n.segment) for n in places
        ]
        show.blocks([grids.Grid("", grid.header, [["Threshold", *line], *grid.rows])])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = widgets.remembered("Candidate", list(named), width=220)
        widgets.button(
            "Go to it",
            lambda view: actions.go_to_named(view, named[name]),
            disabled=name not in tried,
        )
        widgets.button("Remove it", lambda view: actions.forget(view, name))
    if len(tried) > 1:
        _flips(view, tried)
