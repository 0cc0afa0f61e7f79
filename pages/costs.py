"""What does it cost in production?"""

from dataclasses import replace

import streamlit as st

from threshold_tuner.dashboard import costs_form, header, live
from threshold_tuner.dashboard.actions import STARTING_COSTS
from threshold_tuner.dashboard.session import current_view
from threshold_tuner.panel import BandPanel, CostsPanel, Panel

view = shown = current_view()
if not header.lacks_labels(view, "The cost of misses takes"):
    if not view.plan.prices:  # the same rule, at costs that are only a demonstration
        shown = view.of(
            replace(view.work, plan=replace(view.plan, **STARTING_COSTS), standing=view.rule)
        )

    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            costs_form.price(shown.plan, "fp")
            costs_form.price(shown.plan, "fn")
            with st.popover("Amounts and gains"):
                costs_form.amounts(view, shown.plan)
            with st.popover("Production"):
                costs_form.production()
            with st.popover("Review band"):
                costs_form.band(view)
        live.segment_picker(view)
        if view.plan.is_band:
            panel: Panel = shown.panel(BandPanel, shown.subject)
        else:
            panel = shown.panel(CostsPanel, shown.subject, costs_form.cheapest(shown))
    live.threshold_panel(view, panel)
