"""What does it cost in production?"""

from dataclasses import replace

import streamlit as st

from threshold_tuner.dashboard import costs_form, live
from threshold_tuner.dashboard.state import STARTING_COSTS, current

state = current()
# The starting costs are only a demonstration. They join the decision once the user acts on them.
economics = (
    state.economics if state.economics.prices else replace(state.economics, **STARTING_COSTS)
)

with st.container(gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="bottom"):
        costs_form.price(state, economics, "fp")
        costs_form.price(state, economics, "fn")
        with st.popover("Amounts and gains"):
            costs_form.amounts(state, economics)
        with st.popover("Production"):
            costs_form.production(state)
        with st.popover("Review band"):
            costs_form.band(state, economics)
    bench = state.bench if state.economics.prices else state.bench_for(economics)
    panel = bench.panel("band" if state.rule == "band" else "costs")

live.threshold_panel(state, panel)
