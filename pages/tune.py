"""What happens at this threshold, and which threshold meets my goal?"""

import streamlit as st

from threshold_tuner.dashboard import live, shortlist, show
from threshold_tuner.dashboard.header import for_the_page
from threshold_tuner.dashboard.state import current
from threshold_tuner.examples import EXAMPLES
from threshold_tuner.text import grids, sentences

state = current()
study, split = state.plain.study, state.loaded.split
example = EXAMPLES.get(state.request.name or "")
is_untouched = example and state.request.options == example.options
story = (
    f"{example.about} {split.story}" if example and is_untouched else sentences.reading_text(split)
)

with st.container(gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.text(for_the_page(story), "quiet")
        st.page_link("pages/data.py", label="Change")
    for warning in study.dataset.warnings:
        show.text(for_the_page(warning), "warning")
    if state.rule != "single":
        show.text(sentences.WIDER_RULES[state.rule], "info")
    panel = state.plain.panel("tune")

live.threshold_panel(state, panel)

st.subheader("Shortlist")
shortlist.render(state)

report = st.expander("Classification report", key="report", on_change="rerun")
if report.open:
    with report:
        show.blocks([grids.report(study.summary(study.curve.at(state.threshold)))])
