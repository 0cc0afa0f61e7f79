"""Why should we move the threshold? For a room."""

import streamlit as st

from threshold_tuner.dashboard import live
from threshold_tuner.dashboard.session import current_view
from threshold_tuner.dashboard.work import LANGUAGE
from threshold_tuner.panel.present import PresentPanel
from threshold_tuner.text.languages import language

view = current_view()
words, test = language(view.work.chosen(LANGUAGE) or "en"), view.test_sample
confirming = (
    test.moving(view.rule, view.plan, view.segment) if test and not view.saw_test_rows else None
)
with st.container(key="tt-presenting"):
    panel = view.panel(PresentPanel, view.subject.without_costs, words, confirming)
    live.threshold_panel(view, panel, alert="")
